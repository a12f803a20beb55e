"""The corner: a wheel's mass between its suspension and its tyre's radial spring."""

from physics.chassis.links import contact_velocity, exert, mount_speed
from physics.chassis.rigid_body import BodyState
from physics.kernel import kernel
from physics.lanes import anywhere, where
from physics.records import Rows
from physics.vector import Vec3, clamp, dot, lerp
from physics.wheel_state import WheelState

_RIGID = 1e10  # N s/m: a damper that stands in for a hard stop
_LINEAR_SHARE = 0.6  # of the sidewall's height, past which the tyre stiffens
_RIM_STIFFENING = 10.0  # added stiffness at the rim, in linear stiffnesses


@kernel
def spring_law(wheel: WheelState, partner: WheelState, step: float) -> tuple[float, float]:
    """(a, b) in: force = a + b * compression speed, for everything but the damper.

    The springs are taken at mid-substep: at its end they would add damping that depends on the
    step, and at its start they would not be stable at every step.
    """
    now, fit, suspension = wheel.now, wheel.fit, wheel.settings.suspension
    force = fit.preload + fit.spring_rate * now.travel
    resistance = 0.5 * step * fit.spring_rate

    # The partner's speed is a substep old; with its own the bar feels no heave.
    bar = where((fit.side != partner.fit.side) & partner.enabled, suspension.anti_roll, 0.0)
    twist = now.travel - partner.now.travel
    twist -= 0.5 * step * (partner.now.travel_speed + now.travel_speed)
    force += bar * twist
    resistance += step * bar

    stop_length = min(suspension.bump_stop_length, suspension.bump_travel)
    advance = now.travel_speed * step
    crush = max(min(now.travel + advance - suspension.bump_travel, 0.0) + stop_length, 0.0)
    if anywhere(crush > 0.0):
        slope = 2.0 * suspension.bump_stop_load * fit.static_load * crush
        slope /= max(stop_length * stop_length, 1e-30)
        force += slope * (0.5 * crush - advance)
        resistance += slope * step

    # Sloping links carry part of the tyre's forces past the spring.
    force -= fit.side * fit.roll_jacking * now.across.force
    force += now.along.force * where(now.brake_torque > 0.0, -fit.dive_jacking, fit.squat_jacking)
    return force, resistance


@kernel
def tyre_law(wheel: WheelState, step: float) -> tuple[float, float]:
    """(a, b) in: load = a - b * speed away from the ground, linear about the predicted depth."""
    now, fit = wheel.now, wheel.fit
    sidewall = wheel.settings.tyre.radius - fit.rim_radius
    excess = max(now.depth - _LINEAR_SHARE * sidewall, 0.0)
    stiffening = _RIM_STIFFENING * excess / ((1.0 - _LINEAR_SHARE) * sidewall)
    rate = fit.tyre_rate * now.firmness

    # A spring taken at the end of the substep damps the wheel's hop by more than its damper does.
    # So a rolling tyre's is taken only as far toward the end as this step needs to be stable.
    stiffness = rate * now.normal.mobility * (step * step)
    lateness = where(min(now.deflection, now.depth) > 0.0, stiffness / (1.0 + stiffness), 1.0)
    load = rate * lerp(now.deflection, now.depth, lateness)
    load += 0.5 * fit.tyre_rate * stiffening * excess
    slope = (rate * lateness + fit.tyre_rate * stiffening) * step
    damping = where(now.depth > 0.0, fit.tyre_damping, 0.0)
    load += slope * now.predicted_parting
    return where(now.touching, load, 0.0), where(now.touching, slope + damping, 0.0)


@kernel
def solve_corner(
    wheel: WheelState, partner: WheelState, body: BodyState, bodies: Rows[BodyState], step: float
) -> tuple[Vec3, Vec3]:
    """Suspension force and tyre load together, implicit in the end velocities: a 2x2 system.

    Returns the impulse and moment that are still to be given to the body.
    """
    now, fit, suspension = wheel.now, wheel.fit, wheel.settings.suspension
    spring, normal = now.spring, now.normal
    spring_give, tyre_give = step * spring.mobility, step * normal.mobility
    shared_give = step * now.shared_mobility
    parting = dot(contact_velocity(wheel, body, bodies) + now.drift, normal.direction)
    parting -= shared_give * spring.force + tyre_give * normal.force
    extending = mount_speed(body, wheel) - now.lift_speed
    extending -= spring_give * spring.force + shared_give * normal.force

    tyre_force, tyre_resistance = tyre_law(wheel, step)
    tyre_force -= tyre_resistance * parting
    tyre_scale, tyre_share = 1.0 + tyre_resistance * tyre_give, tyre_resistance * shared_give
    force, resistance = spring_law(wheel, partner, step)

    # A damper slows the wheel but never turns it round, so a solve without it tells which of its
    # rates applies; the solve with it tells whether a hard stop is reached.
    support, load = 0.0, 0.0
    for attempt in range(3):
        spring_scale, spring_share = 1.0 + resistance * spring_give, resistance * shared_give
        free_force = force - resistance * extending
        load = spring_scale * tyre_force - tyre_share * free_force
        load = max(load / (spring_scale * tyre_scale - spring_share * tyre_share), 0.0)
        support = (free_force - spring_share * load) * (1.0 / spring_scale)
        compressing = -(extending + spring_give * support + shared_give * load)
        if attempt == 0:
            resistance += where(compressing > 0.0, fit.bump_damping, fit.rebound_damping)
            continue
        travel = now.travel + compressing * step
        stop = clamp(travel, -suspension.droop_travel, suspension.bump_travel)
        if not anywhere(stop != travel):
            break
        force = where(stop != travel, _RIGID * (now.travel - stop) / step, force)
        resistance = where(stop != travel, _RIGID, resistance)

    end_parting = parting + shared_give * support + tyre_give * load
    deflection = max(now.depth - step * (end_parting - now.predicted_parting), 0.0)
    on_tyre = normal.direction * ((load - normal.force) * step)
    in_spring = (support - spring.force) * step
    spring.force, normal.force, now.deflection = support, load, where(load > 0.0, deflection, 0.0)
    return exert(wheel, body, bodies, on_tyre, in_spring)
