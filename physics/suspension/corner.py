"""The quarter car: a wheel's mass between its suspension and its tyre's radial spring."""

from physics.chassis.rigid_body import BodyState
from physics.numerics import Vec3, anywhere, clamp, dot, kernel, lerp, where
from physics.suspension.elements import (
    anti_roll_force,
    bump_stop_force,
    implicit_damper_rate,
    spring_force,
)
from physics.suspension.impulses import body_speed, contact_velocity, share_impulses
from physics.suspension.kinematics import hub_position, sliding_slope
from physics.suspension.records import Suspension
from physics.tyre.radial import ForceAndSlope, load_over_substep
from physics.tyre.records import Tyre

_RIGID = 1e10  # N s/m: a damper that stands in for a hard stop
_MEAN_TIME = 1.0  # s, the time constant of `mean_force`: longer than the body takes to bounce


@kernel
def force_over_substep(
    suspension: Suspension, partner: Suspension, has_bar: bool, tyre: Tyre, step: float
) -> ForceAndSlope:
    """All but the damper, as: suspension force = force + slope * compression speed.

    The springs are taken at mid-substep: at its end they would add damping that depends on the
    step, and at its start they would not be stable at every step.
    """
    params, state = suspension.params, suspension.state
    force, rate = spring_force(params, state.travel - state.equaliser)
    slope = 0.5 * step * rate
    if anywhere(params.has_linkage):
        links = suspension.links.state
        force = where(params.has_linkage, links.force + partner.links.state.opposite_force, force)
        slope = where(params.has_linkage, links.slope, slope)

    # The bar's twist takes both wheels' last speeds, and only this wheel's change of speed is
    # implicit. So steady heave gives it no force.
    twist = state.travel - state.equaliser - (partner.state.travel - partner.state.equaliser)
    twist -= 0.5 * step * (partner.state.travel_speed + state.travel_speed)
    bar = anti_roll_force(params, twist)
    force += where(has_bar, bar.force, 0.0)
    slope += step * where(has_bar, bar.slope, 0.0)

    stop = bump_stop_force(params, state.travel, state.travel_speed * step)
    force += stop.force
    slope += stop.slope * step

    path, slip = sliding_slope(params, tyre.state.spin.brake_torque > 0.0), tyre.state.slip
    force = force - path.y * slip.lateral.force - path.x * slip.longitudinal.force
    return ForceAndSlope(force, slope)


@kernel
def solve_corner(
    suspension: Suspension,
    elastic: ForceAndSlope,
    tyre: Tyre,
    body: BodyState,
    step: float,
) -> tuple[Vec3, Vec3]:
    """Suspension force and tyre load together, implicit in the end velocities: a 2x2 system.

    `elastic` is from `force_over_substep`. Returns the impulse and moment still due to the body.
    """
    params, state, contact = suspension.params, suspension.state, tyre.state.contact
    normal = contact.normal
    spring_compliance, tyre_compliance = step * state.mobility, step * normal.mobility
    shared_compliance = step * state.shared_mobility

    # The solve's `support` leaves out the part of the tyre's load that passes through the links.
    jacking = damper_offset = 0.0 * normal.force
    damper_ratio, last_support = params.damper_motion_ratio, state.force
    if anywhere(params.has_linkage):
        links = suspension.links.state
        jacking, damper_offset = links.normal_jacking, links.damper_offset
        damper_ratio *= where(params.has_linkage, links.by_travel.damper, 1.0)
        last_support += jacking * normal.force

    # The speeds at which the tyre would leave the ground and the spring extend, with no forces.
    separation = dot(contact_velocity(suspension, contact, body), normal.direction)
    separation -= shared_compliance * last_support + tyre_compliance * normal.force
    extension = body_speed(suspension, body) - state.wheel_speed
    extension -= spring_compliance * last_support + shared_compliance * normal.force

    # Each equation is: diagonal * its own force + cross term * the other force = its free force.
    free_load, tyre_slope = load_over_substep(tyre, step)
    free_load -= tyre_slope * separation
    tyre_diagonal, tyre_cross = 1.0 + tyre_slope * tyre_compliance, tyre_slope * shared_compliance
    force, slope = elastic

    # A damper slows the wheel but never turns it round, so a solve without it tells which of its
    # rates applies; the solve with it tells whether a hard stop is reached.
    support, load = 0.0, 0.0
    for attempt in range(3):
        spring_diagonal, spring_cross = 1.0 + slope * spring_compliance, slope * shared_compliance
        free_force = force - slope * extension
        load = spring_diagonal * free_load - tyre_cross * free_force
        load = max(load / (spring_diagonal * tyre_diagonal - spring_cross * tyre_cross), 0.0)
        support = (free_force - spring_cross * load) * (1.0 / spring_diagonal)
        compression_speed = -(extension + spring_compliance * support + shared_compliance * load)
        if attempt == 0:
            through_tyre = where(load > 0.0, shared_compliance * tyre_cross / tyre_diagonal, 0.0)
            compliance = spring_compliance - through_tyre
            mobility = compliance / (1.0 + slope * compliance)
            free_speed = compression_speed + damper_offset
            damping = implicit_damper_rate(params, damper_ratio, free_speed, mobility)
            force, slope = force + damping * damper_offset, slope + damping
            continue
        travel = state.travel + compression_speed * step
        stop = clamp(travel, -params.droop_travel, params.bump_travel)
        if not anywhere(stop != travel):
            break
        force = where(stop != travel, _RIGID * (state.travel - stop) / step, force)
        slope = where(stop != travel, _RIGID, slope)

    separation_speed = separation + shared_compliance * support + tyre_compliance * load
    deflection = contact.depth - step * (separation_speed - contact.predicted_separation_speed)
    on_tyre = normal.direction * ((load - normal.force) * step)
    support -= jacking * load
    in_spring = (support - state.force) * step
    state.force, normal.force = support, load
    contact.deflection = where(load > 0.0, max(deflection, 0.0), 0.0)
    return share_impulses(suspension, contact, on_tyre, in_spring)


@kernel
def integrate_travel(suspension: Suspension, body: BodyState, step: float) -> None:
    params, state = suspension.params, suspension.state
    state.travel_speed = speed = state.wheel_speed - body_speed(suspension, body)
    state.travel = clamp(state.travel + speed * step, -params.droop_travel, params.bump_travel)
    state.hub = hub_position(params, state.travel)
    state.mean_force = lerp(state.mean_force, state.force, step / (_MEAN_TIME + step))
