"""The second half of a tick: the substeps of every awake island, in one compiled call."""

import math

from physics.chassis.rigid_body import BodyKind, BodyState
from physics.numerics import ZERO, entry_kernel, kernel, length, orthonormalised
from physics.numerics.kernels import with_fixed_types
from physics.solver.gathering import gather_group
from physics.solver.handover import check_hull_on_ground, hand_over
from physics.solver.sleep import SLEEP_DELAY, is_still
from physics.solver.state import Phase, State, skid_range
from physics.solver.substep import step_island

MAX_SUBSTEPS = 8
LONGEST_SUBSTEP = 0.05  # s
DONE, WANTS_HOOKS, WANTS_ROOM = range(3)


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
def begin_island(first: int, state: State) -> None:
    tick = state.tick[0]
    tick.wheeled_count = list_island(first, state)
    tick.hooked, tick.candidate_count = False, 1
    for row in state.members[: tick.wheeled_count]:
        tick.hooked |= state.groups[row].hooked
    rate, count = 0.0, 0
    for row in state.members[: tick.wheeled_count]:
        group = state.groups[row]
        rate = max(rate, own_rate(group.simulation.wheel_rate, tick.wheel_rate))
        count = gather_group(state.bodies[row], group, state, count)
        if group.scraping:
            group.scraping = False
            for point in state.skid_points[skid_range(group)]:
                point.impulse = point.impact_speed = point.slide_speed = 0.0
    tick.near_count = count
    tick.substeps = substep_count(rate, tick.length)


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
            body.velocity = body.angular_velocity = body.mean_angular_velocity = ZERO
            group.diverged = tick.diverged = True
        body.axes = orthonormalised(body.axes)
        body.mean_velocity = (body.position - body.start_position) * (1.0 / tick.length)
        body.mean_angular_velocity *= 1.0 / tick.length
        if body.kind == BodyKind.WHEELED:
            check_hull_on_ground(body, group, state)
        group.still_time = group.still_time + tick.length if is_still(body, group, state) else 0.0
        may_sleep &= group.still_time >= SLEEP_DELAY
    if may_sleep:
        for row in members:
            body = state.bodies[row]
            body.asleep, state.groups[row].still_time = True, 0.0
            body.velocity = body.angular_velocity = ZERO


@with_fixed_types
@entry_kernel
def advance(state: State) -> int:
    """Runs the tick on from where it stands.

    It stops for what only Python can do, and says which: Python does that and calls again.
    So only groups with a hook pay for Python.
    """
    tick = state.tick[0]
    while tick.row < tick.end_row:
        first = state.bodies[tick.row]
        if first.island == tick.row and first.is_independent == (tick.phase != Phase.SHARED):
            if not tick.paused:
                tick.substep = 0
                begin_island(tick.row, state)
                if tick.near_count > len(state.near):
                    return WANTS_ROOM
            while tick.substep < tick.substeps:
                tick.paused = tick.hooked and not tick.paused
                if tick.paused:
                    return WANTS_HOOKS
                step_island(state)
                tick.substep += 1
            end_island(state)
        tick.row += 1
        if tick.row == tick.end_row and tick.phase == Phase.INDEPENDENT:
            tick.row, tick.phase = 1, Phase.SHARED
    if tick.phase != Phase.WORKER:
        hand_over(state)
    return DONE
