"""The second half of a tick: the substeps of every awake island, in one compiled call."""

import math

from physics.chassis.rigid_body import BodyKind, BodyState, pose_at
from physics.numerics import ZERO, entry_kernel, kernel, length, orthonormalised
from physics.numerics.kernels import with_fixed_types
from physics.solver.gathering import gather_group, refresh_cache
from physics.solver.linkages import steer_linkages
from physics.solver.rigid.skittles import is_skittle
from physics.solver.rigid.stages import resolve_impacts
from physics.solver.sleep import is_ready_to_sleep
from physics.solver.state import Phase, Request, Stage, State, skid_range, wheels_of
from physics.solver.substep import apply_forces, move_island, touch_ground

MAX_SUBSTEPS = 8
LONGEST_SUBSTEP = 0.05  # s


@kernel
def own_rate(override: float, world_rate: float) -> float:
    """A group's wheel rate in Hz."""
    return override if override > 0.0 else world_rate


@kernel
def wanted_substeps(rate: float, tick: float) -> int:
    return math.ceil(rate * tick - 0.001)


@kernel
def substep_count(rate: float, tick: float) -> int:
    """Substeps in a tick of `tick` seconds, for a wheel rate in Hz."""
    safe = math.ceil(tick / LONGEST_SUBSTEP)
    return max(1, min(max(wanted_substeps(rate, tick), safe), MAX_SUBSTEPS))


@kernel
def list_island(first: int, state: State) -> int:
    """Puts the island's wheeled bodies first in `members`, and returns how many those are."""
    tick = state.tick[0]
    tick.member_count = wheeled = 0
    for wants_wheels in (True, False):
        wheeled, row = tick.member_count, first
        while row:
            if (state.bodies[row].kind == BodyKind.WHEELED) == wants_wheels:
                state.members[tick.member_count] = row
                tick.member_count += 1
            row = state.bodies[row].next_in_island
    return wheeled


@kernel
def begin_island(first: int, state: State) -> bool:
    """Returns False if it wants more room."""
    tick = state.tick[0]
    tick.wheeled_count = list_island(first, state)
    tick.hooked, tick.candidate_count, tick.speeds_count, tick.substep = False, 1, 1, 0
    tick.is_rigid = tick.wheeled_count < tick.member_count or tick.phase == Phase.PROBE
    for row in state.members[: tick.member_count]:
        refresh_cache(state.bodies[row], state)
    for row in state.members[tick.wheeled_count : tick.member_count]:
        state.bodies[row].is_skittle = tick.phase != Phase.PROBE and is_skittle(row, state)
    rate, count = 0.0 if tick.wheeled_count else tick.wheel_rate, 0
    for row in state.members[: tick.wheeled_count]:
        tick.hooked |= state.groups[row].hooked
        rate = max(rate, own_rate(state.groups[row].simulation.wheel_rate, tick.wheel_rate))
    tick.substeps = substep_count(rate, tick.length)
    for row in state.members[: tick.wheeled_count]:
        group = state.groups[row]
        count = gather_group(state.bodies[row], group, state, count)
        group.first_speeds = tick.speeds_count
        tick.speeds_count += group.wheel_count
        if group.scraping and tick.phase != Phase.PROBE:
            group.scraping = False
            for point in state.skid_points[skid_range(group)]:
                point.impulse = point.impact_speed = point.slide_speed = 0.0
    tick.near_count = count
    return count <= len(state.near) and tick.speeds_count <= len(state.wheel_speeds)


@kernel
def is_finite(body: BodyState) -> bool:
    """False too for speeds that only a diverging solve reaches."""
    return length(body.velocity) + length(body.angular_velocity) < 1e5


@kernel
def end_island(state: State) -> None:
    tick = state.tick[0]
    members = state.members[: tick.member_count]
    may_sleep = tick.may_sleep
    for row in members:
        body, group = state.bodies[row], state.groups[row]
        if not is_finite(body):
            body.position, body.axes = body.start_position, body.start_axes
            body.velocity = body.angular_velocity = ZERO
            group.diverged = tick.diverged = True
        body.axes, body.clock, body.is_skittle = orthonormalised(body.axes), 0.0, False
        may_sleep &= is_ready_to_sleep(body, group, state)
    if may_sleep:
        for row in members:
            body = state.bodies[row]
            body.asleep, body.still_time = True, 0.0
            body.velocity = body.angular_velocity = ZERO


@kernel
def step_island(state: State) -> Request:
    """Takes the substeps that are left, from the stage at which the last call stopped."""
    tick = state.tick[0]
    step = tick.length / tick.substeps
    while tick.substep < tick.substeps:
        if tick.stage == Stage.HOOKS:
            tick.stage = Stage.FORCES
            if tick.hooked and tick.phase != Phase.PROBE:
                return Request.HOOKS
        if tick.is_rigid and not resolve_impacts(state, step):
            return Request.ROOM
        if tick.stage == Stage.FORCES:
            touch_ground(state, step)
            if tick.phase == Phase.PROBE:
                break
            if apply_forces(state, step):
                tick.stage = Stage.JOLTS
                continue
        move_island(state, step)
        tick.stage, tick.substep = Stage.HOOKS, tick.substep + 1
    return Request.DONE


@kernel
def move_kinematic_bodies(state: State) -> None:
    for body in state.bodies[1 : state.tick[0].body_count]:
        if body.kind == BodyKind.KINEMATIC:
            position, axes = pose_at(body, state.tick[0].length)
            body.position, body.axes = position, orthonormalised(axes)


@with_fixed_types
@entry_kernel
def advance(state: State) -> int:
    """Runs the tick on from where it stands.

    It stops for what only Python can do, and returns that `Request`: Python does it and calls
    again. So only groups with a hook pay for Python.
    """
    tick = state.tick[0]
    if tick.phase == Phase.POSE:
        for group in state.groups[tick.row : tick.end_row]:
            if group.has_linkage:
                steer_linkages(group, wheels_of(group, state), state.linkage_nodes, True)
        return Request.DONE.value
    while tick.row < tick.end_row:
        first = state.bodies[tick.row]
        if first.island == tick.row and first.is_independent == (tick.phase != Phase.SHARED):
            if tick.stage == Stage.GATHER:
                if not begin_island(tick.row, state):
                    return Request.ROOM.value
                tick.stage = Stage.HOOKS
            request = step_island(state)
            if request != Request.DONE or tick.phase == Phase.PROBE:
                return request.value
            end_island(state)
            tick.stage = Stage.GATHER
        tick.row += 1
        if tick.row == tick.end_row and tick.phase == Phase.INDEPENDENT:
            tick.row, tick.phase = 1, Phase.SHARED
    if tick.phase != Phase.WORKER:
        move_kinematic_bodies(state)
    return Request.DONE.value
