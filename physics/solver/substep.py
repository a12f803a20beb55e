"""One substep of an island, as a table of contents, and the stages that join several parts."""

import math

from physics.chassis.aero import apply_aero
from physics.chassis.hitch import apply_joint_impulse, solve_hitch
from physics.chassis.rigid_body import (
    BodyKind,
    BodyState,
    apply_impulse,
    integrate,
    update_mobility,
)
from physics.chassis.skid import find_skid_contacts, report_scrapes, solve_skid_contacts
from physics.chassis.stand import warm_start_stand, withdraw_stand_force
from physics.numerics import (
    ZERO,
    Packs,
    abreast,
    anywhere,
    each_where,
    is_not,
    kernel,
    only,
    to_world,
    total,
)
from physics.numerics.packs.table import beside
from physics.powertrain.driveline import solve_driveline
from physics.powertrain.records import Powertrain
from physics.solver.contacts import find_contacts
from physics.solver.gathering import place_moving
from physics.solver.group_row import GroupRow
from physics.solver.look_ahead import look_ahead
from physics.solver.state import State, near_range, skid_range, wheels_of
from physics.solver.torques import set_torques
from physics.solver.wheel_row import WheelRow
from physics.suspension.corner import force_over_substep, integrate_travel, solve_corner
from physics.suspension.impulses import (
    contact_force,
    contact_velocity,
    note_reaction,
    share_impulses,
)
from physics.tyre.anchor import break_anchors, relax_anchors, update_anchors
from physics.tyre.friction import (
    commit_friction,
    contact_moment,
    measure_grip,
    report_slip,
    tune_carcass,
)
from physics.tyre.heat import age_tyre
from physics.tyre.spin import solve_spin

_MAX_DRIVELINE_ROUNDS = 12
_STEP_PER_SWEEP = 0.009  # s; one sweep of a longer substep lags, which takes away damping


@kernel
def step_island(state: State) -> None:
    """Each stage runs for all the island's groups before the next, as they push on each other."""
    tick, bodies, groups = state.tick[0], state.bodies, state.groups
    step = tick.length / tick.substeps
    members, wheeled = state.members[: tick.member_count], state.members[: tick.wheeled_count]

    look_ahead(state, 0)
    place_moving(state.near[: tick.near_count], bodies, (tick.substep + 1) * step)
    for row in members[tick.wheeled_count :]:
        update_mobility(bodies[row])
    for row in wheeled:
        find_contacts(bodies[row], groups[row], state, step)

    look_ahead(state, 1)
    for row in members:
        bodies[row].velocity += tick.gravity * step
    for row in wheeled:
        warm_start(bodies[row], groups[row], state, step)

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
            solve_skid_points(body, group, state, step)
            for wheel in abreast(wheels_of(group, state)):
                integrate_travel(wheel.suspension, body, step)
                age_tyre(wheel.tyre, step)
        integrate(body, step)


@kernel
def warm_start(body: BodyState, group: GroupRow, state: State, step: float) -> None:
    """Applies the last substep's forces along the new directions; the solves correct them."""
    apply_aero(body, group.aero, step)
    for wheel in abreast(wheels_of(group, state)):
        suspension, contact = wheel.suspension, wheel.tyre.state.contact
        if anywhere(is_not(contact.touching)):
            airborne = only(contact, is_not(contact.touching))
            airborne.normal.force = airborne.longitudinal.force = airborne.lateral.force = 0.0
            airborne.ground = 0
        on_tyre, in_spring = contact_force(contact) * step, suspension.state.force * step
        impulse, moment = share_impulses(
            suspension, contact, body, state.bodies, on_tyre, in_spring
        )
        apply_impulse(body, impulse, moment)
    coupling = group.coupling
    warm_start_stand(body, coupling, state.skid_points[skid_range(group)], step)
    if coupling.tractor:
        impulse, twist = coupling.force * step, coupling.roll_torque * step
        apply_joint_impulse(coupling, body, state.bodies[coupling.tractor], impulse, twist)


@kernel
def solve_corners(body: BodyState, group: GroupRow, state: State, step: float) -> None:
    wheels = wheels_of(group, state)
    for _ in range(math.ceil(step / _STEP_PER_SWEEP)):
        impulse, moment = ZERO, ZERO
        for wheel in abreast(wheels):
            suspension, partner = wheel.suspension, wheels[wheel.suspension.params.partner]
            has_bar = (
                suspension.params.side != partner.suspension.params.side
            ) & partner.tyre.enabled
            elastic = force_over_substep(suspension, partner.suspension, has_bar, wheel.tyre, step)
            more = solve_corner(suspension, elastic, wheel.tyre, body, state.bodies, step)
            impulse, moment = impulse + more[0], moment + more[1]
        apply_impulse(body, impulse, moment)


@kernel
def measure_grips(body: BodyState, group: GroupRow, state: State, step: float) -> None:
    for wheel in abreast(wheels_of(group, state)):
        contact = wheel.tyre.state.contact
        velocity = contact_velocity(wheel.suspension, contact, body, state.bodies)
        file, grip = (
            beside(state.tyre_files, wheel.tyre.file_row),
            state.ground.materials[contact.material].grip,
        )
        measure_grip(wheel.tyre, velocity, file, grip, step)


@kernel
def solve_spins(powertrain: Powertrain, wheels: Packs[WheelRow], step: float) -> None:
    """The wheels and the driveline in turn, until they agree."""
    tolerance = 1e9  # N m s
    for one in wheels:
        params = one.tyre.params
        tolerance = min(tolerance, params.spin.convergence_threshold * params.inertia)
    spins = wheels.tyre.state.spin
    for spin in abreast(spins):
        spin.next_speed = spin.speed + spin.change
    for attempt in range(_MAX_DRIVELINE_ROUNDS + 1):
        for wheel in abreast(wheels):
            solve_spin(wheel.tyre, (wheel.drive.params.torque_share > 0.0) | (attempt == 0), step)
        is_last = attempt == _MAX_DRIVELINE_ROUNDS or not powertrain.params.present
        if is_last or solve_driveline(powertrain, wheels.drive, spins, tolerance / step, step):
            break
    powertrain.state.engine_speed = powertrain.state.next_engine_speed


@kernel
def solve_friction(body: BodyState, group: GroupRow, state: State, step: float) -> None:
    wheels, gravity, materials = (
        wheels_of(group, state),
        state.tick[0].gravity,
        state.ground.materials,
    )
    may_be_anchored = update_anchors(wheels.tyre, group.inputs.throttle > 0.0, gravity)
    for wheel in abreast(wheels):
        tune_carcass(wheel.tyre, gravity, step)
    solve_spins(group.powertrain, wheels, step)
    for wheel in abreast(wheels):
        suspension, tyre, contact = wheel.suspension, wheel.tyre, wheel.tyre.state.contact
        on_tyre = commit_friction(tyre, materials[contact.material], step) * step
        impulse, moment = share_impulses(suspension, contact, body, state.bodies, on_tyre, 0.0)
        spin_up = total(
            wheel, suspension.state.axle * (tyre.params.inertia * tyre.state.spin.change)
        )
        report_slip(tyre, beside(state.tyre_files, tyre.file_row), step)
        moment += total(wheel, contact_moment(tyre.state)) * step
        apply_impulse(body, impulse, moment - to_world(body.axes, spin_up))
        for one in each_where(contact, contact.ground > 0):
            note_reaction(one, body, state.bodies[one.ground], step)
    if may_be_anchored:
        break_anchors(wheels.tyre)
        relax_anchors(wheels.tyre, body.axes.up, gravity, step)


@kernel
def solve_skid_points(body: BodyState, group: GroupRow, state: State, step: float) -> None:
    points, coupling = state.skid_points[skid_range(group)], group.coupling
    withdraw_stand_force(body, coupling, points, step)
    if group.near_count:
        near, is_coupled = state.near[near_range(group)], coupling.tractor > 0
        count = find_skid_contacts(
            state.skid_contacts, body, points, is_coupled, near, state.bodies, step
        )
        solve_skid_contacts(state.skid_contacts[:count], body, group.scrape_friction)
        group.scraping |= report_scrapes(state.skid_contacts[:count], body, points, coupling, step)
