"""One substep of an island, as a table of contents, and the stages that join several parts."""

import math

from physics.chassis.aero import apply_aero
from physics.chassis.hitch import apply_joint_impulse
from physics.chassis.rigid_body import (
    BodyState,
    apply_impulse,
    gyroscopic_impulse,
    integrate,
)
from physics.numerics import (
    ZERO,
    abreast,
    anywhere,
    is_not,
    kernel,
    only,
    to_world,
    total,
)
from physics.numerics.packs.table import beside
from physics.solver.contacts import find_contacts
from physics.solver.gathering import place_moving
from physics.solver.group_row import GroupRow
from physics.solver.hull_in_soil import bear_corners
from physics.solver.linkages import follow_linkages, report_steering
from physics.solver.look_ahead import look_ahead
from physics.solver.rigid.stages import carry_forces, meet_treads, solve_forces, solve_hitches
from physics.solver.spins import solve_spins
from physics.solver.state import State, wheels_of
from physics.solver.torques import set_torques
from physics.suspension.corner import force_over_substep, integrate_travel, solve_corner
from physics.suspension.impulses import (
    contact_force,
    contact_velocity,
    jack_by_friction,
    share_impulses,
)
from physics.suspension.tandem import equalise
from physics.tyre.anchor import break_anchors, relax_anchors, update_anchors
from physics.tyre.friction import (
    commit_friction,
    contact_moment,
    measure_grip,
    report_slip,
    tune_carcass,
)
from physics.tyre.heat import age_tyre

_STEP_PER_SWEEP = 0.009  # s; one sweep of a longer substep lags, which takes away damping


@kernel
def touch_ground(state: State, step: float) -> None:
    tick, bodies = state.tick[0], state.bodies
    look_ahead(state, 0)
    place_moving(state.near[: tick.near_count], bodies, (tick.substep + 1) * step)
    for row in state.members[: tick.wheeled_count]:
        find_contacts(bodies[row], state.groups[row], state, step)


@kernel
def apply_forces(state: State, step: float) -> bool:
    """Each stage runs for all the island's groups before the next, as they push on each other.

    Returns whether the rigid solver must look for impacts again.
    """
    tick, bodies, groups = state.tick[0], state.bodies, state.groups
    wheeled = state.members[: tick.wheeled_count]

    look_ahead(state, 1)
    if tick.is_rigid:
        meet_treads(state, step)
    for row in state.members[: tick.member_count]:
        bodies[row].velocity += tick.gravity * step
    for row in wheeled:
        warm_start(bodies[row], groups[row], state, step)
    if tick.is_rigid:
        carry_forces(state, step)

    for row in wheeled:
        body, group = bodies[row], groups[row]
        if group.is_near_soil:
            bear_corners(body, group, state, step)
        solve_corners(body, group, state, step)
        measure_grips(body, group, state, step)
        look_ahead(state, 2)
        set_torques(body, group, state, step)
        solve_friction(body, group, state, step)

    look_ahead(state, 3)
    if tick.is_rigid:
        return solve_forces(state, step)
    if tick.wheeled_count > 1:
        solve_hitches(state, step)
    return False


@kernel
def move_island(state: State, step: float) -> None:
    tick = state.tick[0]
    for row in state.members[: tick.member_count]:
        body, group = state.bodies[row], state.groups[row]
        wheels = wheels_of(group, state)
        for wheel in abreast(wheels):
            integrate_travel(wheel.suspension, body, step)
            age_tyre(wheel.tyre, step)
        if group.has_linkage:
            is_seen = tick.hooked or tick.substep + 1 == tick.substeps
            follow_linkages(wheels, state.linkage_nodes, is_seen)
            if is_seen:
                report_steering(body, wheels)
        if group.has_tandem:
            equalise(wheels.suspension)
        integrate(body, step)


@kernel
def warm_start(body: BodyState, group: GroupRow, state: State, step: float) -> None:
    """Applies the last substep's forces along the new directions; the solves correct them."""
    apply_aero(body, group.aero, state.tick[0].wind, step)
    for wheel in abreast(wheels_of(group, state)):
        suspension, contact = wheel.suspension, wheel.tyre.state.contact
        if anywhere(is_not(contact.touching)):
            airborne = only(contact, is_not(contact.touching))
            airborne.normal.force = airborne.longitudinal.force = airborne.lateral.force = 0.0
            airborne.ground = 0
        on_tyre, in_spring = contact_force(contact) * step, suspension.state.force * step
        impulse, moment = share_impulses(suspension, contact, on_tyre, in_spring)
        apply_impulse(body, impulse, moment)
    coupling = group.coupling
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
            more = solve_corner(suspension, elastic, wheel.tyre, body, step)
            impulse, moment = impulse + more[0], moment + more[1]
        apply_impulse(body, impulse, moment)


@kernel
def measure_grips(body: BodyState, group: GroupRow, state: State, step: float) -> None:
    for wheel in abreast(wheels_of(group, state)):
        contact = wheel.tyre.state.contact
        velocity = contact_velocity(wheel.suspension, contact, body)
        file, grip = (
            beside(state.tyre_files, wheel.tyre.file_row),
            state.ground.materials[contact.material].grip,
        )
        measure_grip(wheel.tyre, velocity, file, grip, step)


@kernel
def solve_friction(body: BodyState, group: GroupRow, state: State, step: float) -> None:
    wheels, gravity, materials = (
        wheels_of(group, state),
        state.tick[0].gravity,
        state.ground.materials,
    )
    may_be_anchored = update_anchors(wheels.tyre, group.powertrain.state.is_pulling, gravity)
    for wheel in abreast(wheels):
        tune_carcass(wheel.tyre, gravity, step)
    solve_spins(group.powertrain, wheels, step)
    # N m s in the body frame: of all that spins, and what that has gained in this substep.
    momentum, spin_up = group.powertrain.state.rotor_momentum, group.powertrain.state.rotor_spin_up
    friction, friction_moment = ZERO, ZERO
    for wheel in abreast(wheels):
        suspension, tyre, contact = wheel.suspension, wheel.tyre, wheel.tyre.state.contact
        on_tyre = commit_friction(tyre, materials[contact.material], step) * step
        in_spring = jack_by_friction(suspension, on_tyre, step)
        impulse, moment = share_impulses(suspension, contact, on_tyre, in_spring)
        report_slip(tyre, beside(state.tyre_files, tyre.file_row), step)
        friction += impulse
        friction_moment += moment + total(wheel, contact_moment(tyre.state)) * step
        axle, spin = suspension.state.axle * tyre.params.inertia, tyre.state.spin
        momentum += total(wheel, axle * spin.speed)
        spin_up += total(wheel, axle * spin.change)
    apply_impulse(body, friction, friction_moment - to_world(body.axes, spin_up))
    apply_impulse(body, ZERO, gyroscopic_impulse(body, to_world(body.axes, momentum), step))
    if may_be_anchored:
        break_anchors(wheels.tyre)
        relax_anchors(wheels.tyre, body.axes.up, gravity, step)
