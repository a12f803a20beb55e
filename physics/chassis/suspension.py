"""The corner: a wheel's mass between its suspension and its tyre's radial spring."""

from physics.chassis.links import link_speed
from physics.chassis.rigid_body import BodyState
from physics.kernel import kernel
from physics.vector import dot, lerp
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

    if fit.side != partner.fit.side and partner.enabled:
        # The partner's speed is a substep old; with its own the bar feels no heave.
        twist = now.travel - partner.now.travel
        twist -= 0.5 * step * (partner.now.travel_speed + now.travel_speed)
        force += suspension.anti_roll * twist
        resistance += step * suspension.anti_roll

    stop_length = min(suspension.bump_stop_length, suspension.bump_travel)
    advance = now.travel_speed * step
    crush = min(now.travel + advance - suspension.bump_travel, 0.0) + stop_length
    if crush > 0.0:
        slope = 2.0 * suspension.bump_stop_load * fit.static_load * crush / stop_length**2
        force += slope * (0.5 * crush - advance)
        resistance += slope * step

    # Sloping links carry part of the tyre's forces past the spring.
    pull = now.along.force
    force -= fit.side * fit.roll_jacking * now.across.force
    force += pull * (-fit.dive_jacking if now.brake_torque > 0.0 else fit.squat_jacking)
    return force, resistance


@kernel
def tyre_law(wheel: WheelState, step: float) -> tuple[float, float]:
    """(a, b) in: load = a - b * speed away from the ground, linear about the predicted depth."""
    now, fit = wheel.now, wheel.fit
    if not now.touching:
        return 0.0, 0.0
    sidewall = wheel.settings.tyre.radius - fit.rim_radius
    excess = max(now.depth - _LINEAR_SHARE * sidewall, 0.0)
    stiffening = _RIM_STIFFENING * excess / ((1.0 - _LINEAR_SHARE) * sidewall)
    rate = fit.tyre_rate * now.firmness

    # A spring taken at the end of the substep damps the wheel's hop by more than its damper does.
    # So a rolling tyre's is taken only as far toward the end as this step needs to be stable.
    lateness = 1.0
    if now.deflection > 0.0 and now.depth > 0.0:
        stiffness = rate * now.normal.mobility * step * step
        lateness = stiffness / (1.0 + stiffness)
    load = rate * lerp(now.deflection, now.depth, lateness)
    load += 0.5 * fit.tyre_rate * stiffening * excess
    slope = rate * lateness + fit.tyre_rate * stiffening
    damping = fit.tyre_damping if now.depth > 0.0 else 0.0
    return load + slope * step * now.predicted_parting, slope * step + damping


@kernel
def solve_corner(
    wheel: WheelState,
    partner: WheelState,
    body: BodyState,
    ground: BodyState,
    still: BodyState,
    sharers: int,
    step: float,
) -> None:
    """Suspension force and tyre load together, implicit in the end velocities: a 2x2 system."""
    now, suspension = wheel.now, wheel.settings.suspension
    spring, normal = now.spring, now.normal
    spring_give, tyre_give, shared_give = step * spring.mobility, 0.0, 0.0
    parting = 0.0
    if now.touching:
        of_body = dot(spring.body_linear, normal.linear) + dot(spring.body_angular, normal.angular)
        shared_give = step * (sharers * of_body - normal.lift / wheel.fit.mass)
        tyre_give = step * normal.mobility
        parting = link_speed(normal, body, wheel, ground)
        parting -= shared_give * spring.force + tyre_give * normal.force
    extending = link_speed(spring, body, wheel, still)
    extending -= spring_give * spring.force + shared_give * normal.force

    tyre_force, tyre_resistance = tyre_law(wheel, step)
    tyre_force -= tyre_resistance * parting
    tyre_scale = 1.0 + tyre_resistance * tyre_give
    spring_force, spring_resistance = spring_law(wheel, partner, step)

    # A damper slows the wheel but never turns it round, so a solve without it tells which of its
    # rates applies; the solve with it tells whether a hard stop is reached.
    force, resistance = spring_force, spring_resistance
    support, load = 0.0, 0.0
    for attempt in range(3):
        spring_scale = 1.0 + resistance * spring_give
        free_force = force - resistance * extending
        load = (spring_scale * tyre_force - tyre_resistance * shared_give * free_force) / (
            spring_scale * tyre_scale - resistance * tyre_resistance * shared_give**2
        )
        load = max(load, 0.0)
        support = (free_force - resistance * shared_give * load) / spring_scale
        compressing = -(extending + spring_give * support + shared_give * load)
        travel = now.travel + compressing * step
        if attempt == 0:
            resistance += wheel.fit.bump_damping if compressing > 0.0 else wheel.fit.rebound_damping
        elif travel > suspension.bump_travel:
            force, resistance = _RIGID * (now.travel - suspension.bump_travel) / step, _RIGID
        elif travel < -suspension.droop_travel:
            force, resistance = _RIGID * (now.travel + suspension.droop_travel) / step, _RIGID
        else:
            break
    spring.next_force, normal.next_force = support, load
    end_parting = parting + shared_give * support + tyre_give * load
    now.deflection = 0.0
    if load > 0.0:
        now.deflection = max(now.depth - step * (end_parting - now.predicted_parting), 0.0)
