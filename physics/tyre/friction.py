"""The steps round the friction solve: limits and springs before it, and results after."""

import math

from physics.chassis.links import link_speed
from physics.chassis.rigid_body import BodyState
from physics.ground.material_state import MaterialState
from physics.kernel import kernel
from physics.trig import atan
from physics.tyre.anchor import anchor_spring, meet_side_slope, release
from physics.tyre.curve import Curve
from physics.tyre.slip import ellipse_usage
from physics.vector import Vec3, lerp, norm, ramp
from physics.wheel_state import Grip, Release, WheelState

# The tread's slip damps the carcass at speed. Near rest it cannot, so the carcass has a damper of
# its own, of this many seconds times its stiffness, which fades out by this speed.
_CARCASS_DAMPING_TIME = 0.01
_CARCASS_DAMPING_SPEED = 3.0


@kernel
def measure_grip(
    wheel: WheelState, body: BodyState, ground: BodyState, material: MaterialState, step: float
) -> None:
    """The friction ellipse at this load, and the wheel's speeds over the ground."""
    now, tyre, nominal = wheel.now, wheel.settings.tyre, wheel.fit.nominal_load
    now.cooldown = now.cooldown - step if now.cooldown > step + 1e-9 else 0.0
    if now.normal.force <= 0.0:
        release(wheel, Release.AIRBORNE)
    for grip, link in ((now.along, now.rolling), (now.across, now.sideways)):
        grip.scale = grip.limit = grip.speed = grip.free_speed = grip.give = 0.0
        if now.touching:
            grip.speed = link_speed(link, body, wheel, ground)
            grip.give = step * link.mobility
            grip.free_speed = grip.speed - grip.give * grip.force
    if now.normal.force > 0.0:
        log_load = math.log(now.normal.force / nominal)
        now.along.scale = tyre.longitudinal_grip * material.grip * nominal
        now.along.scale *= math.exp(log_load * tyre.longitudinal_load_sensitivity)
        now.across.scale = tyre.lateral_grip * material.grip * nominal
        now.across.scale *= math.exp(log_load * tyre.lateral_load_sensitivity)
        now.along.limit = now.along.scale * now.friction.longitudinal.capacity
        now.across.limit = now.across.scale * now.friction.lateral.capacity


@kernel
def set_spring(grip: Grip, stiffness: float, damping: float, step: float) -> None:
    grip.stiffness = stiffness * step + damping
    grip.spring_share = stiffness * step / max(grip.stiffness, 1e-30)


@kernel
def slip_stiffness(curve: Curve, grip: float, nominal_load: float) -> float:
    """N per unit of slip entering the curve, at its origin."""
    return curve.b * curve.c * curve.d * grip * nominal_load


@kernel
def tune_carcass(wheel: WheelState, material: MaterialState, gravity: Vec3, step: float) -> None:
    """Gives each direction the anchor's spring, or the one that sets its relaxation length."""
    now, tyre, low_speed = wheel.now, wheel.settings.tyre, wheel.settings.low_speed
    if now.anchored:
        rolled = abs(now.spin) * tyre.radius * step  # fresh tread enters the patch unstretched
        now.along.carcass /= 1.0 + rolled / tyre.longitudinal_relaxation
        now.across.carcass /= 1.0 + rolled / tyre.lateral_relaxation
        stiffness, damping = anchor_spring(wheel, 1.0)
        set_spring(now.along, stiffness, damping, step)
        stiffness, damping = anchor_spring(
            wheel, wheel.settings.anchor.lateral_stiffness_multiplier
        )
        set_spring(now.across, stiffness, damping, step)
        now.saturation = 0.0
        return

    speed = norm(now.along.speed, now.across.speed)
    full = ramp(speed, 0.0, low_speed.full_force_speed)
    now.along.scale *= lerp(low_speed.min_force_scale, 1.0, full)
    now.across.scale *= lerp(low_speed.lateral_min_scale, 1.0, full)
    meet_side_slope(wheel, gravity)

    lag = _CARCASS_DAMPING_TIME * (1.0 - ramp(speed, 0.0, _CARCASS_DAMPING_SPEED))
    load = wheel.fit.nominal_load * material.grip
    stiffness = slip_stiffness(now.friction.longitudinal, tyre.longitudinal_grip, load)
    stiffness *= tyre.longitudinal_stiffness / tyre.longitudinal_relaxation
    set_spring(now.along, stiffness, stiffness * lag, step)
    stiffness = slip_stiffness(now.friction.lateral, tyre.lateral_grip, load)
    stiffness *= tyre.lateral_stiffness / tyre.lateral_relaxation
    set_spring(now.across, stiffness, stiffness * lag, step)


@kernel
def commit_friction(wheel: WheelState, material: MaterialState, step: float) -> None:
    """Takes the solved spin and forces, adds the ground's drag, and works out what is reported."""
    now, tyre = wheel.now, wheel.settings.tyre
    spin = 0.0 if now.locked else now.next_spin
    now.spin, now.spin_change = spin, spin - now.spin
    wheel.spin_angle += now.spin * step
    now.just_placed = False

    usage = ellipse_usage(wheel, now.along.next_force, now.across.next_force)
    drag = material.drag * 0.001 * now.normal.force * norm(now.along.speed, now.across.speed)
    for grip, link in ((now.along, now.rolling), (now.across, now.sideways)):
        grip.force = grip.next_force / max(usage, 1.0) if now.normal.force > 0.0 else 0.0
        grip.carcass = lerp(grip.carcass, grip.force, grip.spring_share)
        if now.normal.force <= 0.0:
            grip.carcass = 0.0
        grip.speed = grip.free_speed + grip.give * grip.force
        link.next_force = grip.force - drag * grip.speed / (1.0 + drag * grip.give)

    if now.normal.force <= 0.0:
        now.slip_ratio = now.slip_angle = now.slip_speed = 0.0
        now.saturation = now.aligning_moment = 0.0
        return
    slip = now.spin * tyre.radius - now.along.speed
    speed = max(abs(now.along.speed), wheel.settings.spin.slip_denominator_floor)
    now.slip_ratio = slip / speed
    now.slip_angle = atan(now.across.speed / speed)
    now.slip_speed = norm(slip, now.across.speed)

    # Measured against the capacities, not the anchor's limits, so that it does not jump.
    used = norm(
        now.along.force / max(now.along.scale * now.friction.longitudinal.capacity, 1e-9),
        now.across.force / max(now.across.scale * now.friction.lateral.capacity, 1e-9),
    )
    # The sliding part of the patch grows and shrinks as tread passes through, not at once.
    passed = (speed + now.slip_speed) * step / tyre.longitudinal_relaxation
    now.sliding_share = lerp(
        now.sliding_share, min(max(used, now.saturation), 1.0), passed / (1.0 + passed)
    )
    trail = tyre.radius * (tyre.pneumatic_trail * (1.0 - now.sliding_share) + tyre.mechanical_trail)
    now.aligning_moment = -now.across.force * trail
