"""The second half of a tick: the substeps of every awake island, in one compiled call."""

import math

from physics.chassis.hitch import pull, solve_hitch
from physics.chassis.rigid_body import BodyKind, BodyState, integrate, update_mobility
from physics.chassis.skid import solve_skid_points
from physics.chassis.stand import repeat_stand_force, withdraw_stand_force
from physics.collision.nearby import gather_group, place_moving
from physics.handover import check_hull_on_ground, hand_over
from physics.kernel import entry_kernel, kernel
from physics.powertrain.control import set_torques
from physics.prefetch import look_ahead
from physics.sleep import SLEEP_DELAY, is_still
from physics.state import State, Turn
from physics.substep import (
    find_contacts,
    measure_grips,
    move_wheels,
    repeat_forces,
    solve_corners,
    solve_friction,
)
from physics.vector import ZERO, length, squared_up

MAX_SUBSTEPS = 8
LONGEST_SUBSTEP = 0.05  # s
DONE, WANTS_HOOKS, WANTS_ROOM = range(3)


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
    clock = state.clock[0]
    clock.member_count = wheeled = 0
    for wants_wheels in (True, False):
        wheeled, row = clock.member_count, first
        while row:
            if (state.bodies[row].kind == BodyKind.WHEELED) == wants_wheels:
                state.members[clock.member_count] = row
                clock.member_count += 1
            row = state.bodies[row].next_in_island
    return wheeled


@kernel
def begin_island(first: int, state: State) -> None:
    clock = state.clock[0]
    clock.wheeled_count = list_island(first, state)
    clock.hooked, clock.candidate_count = False, 1
    for row in state.members[: clock.wheeled_count]:
        clock.hooked |= state.groups[row].hooked
    rate, count = 0.0, 0
    for row in state.members[: clock.wheeled_count]:
        group = state.groups[row]
        rate = max(rate, group.settings.simulation.wheel_rate or clock.wheel_rate)
        count = gather_group(state.bodies[row], group, state, count)
        if group.scraping:
            group.scraping = False
            for point in state.skid_points[group.first_skid : group.first_skid + group.skid_count]:
                point.impulse = point.impact_speed = point.slide_speed = 0.0
    clock.near_count = count
    clock.substeps = substep_count(rate, clock.tick)


@kernel
def step_island(state: State) -> None:
    """Each stage runs for all the island's groups before the next, as they push on each other."""
    clock, bodies, groups = state.clock[0], state.bodies, state.groups
    step = clock.tick / clock.substeps
    members, wheeled = state.members[: clock.member_count], state.members[: clock.wheeled_count]

    look_ahead(state, 0)
    place_moving(state.near[: clock.near_count], bodies, (clock.substep + 1) * step)
    for row in members[clock.wheeled_count :]:
        update_mobility(bodies[row])
    for row in wheeled:
        find_contacts(bodies[row], groups[row], state, step)

    look_ahead(state, 1)
    for row in members:
        bodies[row].velocity += clock.gravity * step
    for row in wheeled:
        repeat_forces(bodies[row], groups[row], state, step)
        repeat_stand_force(bodies[row], groups[row], state, step)
        coupling = groups[row].coupling
        if coupling.tractor:
            impulse, twist = coupling.force * step, coupling.roll_torque * step
            pull(coupling, bodies[row], bodies[coupling.tractor], impulse, twist)

    for row in wheeled:
        body, group = bodies[row], groups[row]
        solve_corners(body, group, state, step)
        measure_grips(body, group, state, step)
        look_ahead(state, 2)
        set_torques(body, group, state, step)
        solve_friction(body, group, state, step)
    look_ahead(state, 3)
    for row in wheeled:
        coupling = groups[row].coupling
        if coupling.tractor:
            solve_hitch(coupling, bodies[row], bodies[coupling.tractor], step)
    for row in members:
        body, group = bodies[row], groups[row]
        if body.kind == BodyKind.WHEELED:
            withdraw_stand_force(body, group, state, step)
            if group.near_count:
                solve_skid_points(body, group, state, step)
            move_wheels(body, group, state, step)
        integrate(body, step)


@kernel
def is_finite(body: BodyState) -> bool:
    return length(body.velocity) + length(body.angular_velocity) < 1e5


@kernel
def end_island(state: State) -> None:
    clock = state.clock[0]
    members = state.members[: clock.member_count]
    may_sleep = clock.may_sleep
    for row in members:
        body, group = state.bodies[row], state.groups[row]
        if not is_finite(body):
            body.position, body.axes = body.start_position, body.start_axes
            body.velocity = body.angular_velocity = body.mean_angular_velocity = ZERO
            group.diverged = clock.diverged = True
        body.axes = squared_up(body.axes)
        body.mean_velocity = (body.position - body.start_position) * (1.0 / clock.tick)
        body.mean_angular_velocity *= 1.0 / clock.tick
        if body.kind == BodyKind.WHEELED:
            check_hull_on_ground(body, group, state)
        group.still_time = group.still_time + clock.tick if is_still(body, group, state) else 0.0
        may_sleep &= group.still_time >= SLEEP_DELAY
    if may_sleep:
        for row in members:
            body = state.bodies[row]
            body.asleep, state.groups[row].still_time = True, 0.0
            body.velocity = body.angular_velocity = ZERO


@entry_kernel
def advance(state: State) -> int:
    """Runs the tick on from where it stands.

    It stops for what only Python can do, and says which: Python does that and calls again.
    So only groups with a hook pay for Python.
    """
    clock = state.clock[0]
    while clock.row < clock.end_row:
        first = state.bodies[clock.row]
        if first.island == clock.row and first.is_apart == (clock.turn != Turn.REST):
            if not clock.paused:
                clock.substep = 0
                begin_island(clock.row, state)
                if clock.near_count > len(state.near):
                    return WANTS_ROOM
            while clock.substep < clock.substeps:
                clock.paused = clock.hooked and not clock.paused
                if clock.paused:
                    return WANTS_HOOKS
                step_island(state)
                clock.substep += 1
            end_island(state)
        clock.row += 1
        if clock.row == clock.end_row and clock.turn == Turn.APART:
            clock.row, clock.turn = 1, Turn.REST
    if clock.turn != Turn.SHARE:
        hand_over(state)
    return DONE
