"""The steps round the friction solve: limits and springs before it, and results after."""

from physics.chassis.links import contact_velocity, exert
from physics.chassis.rigid_body import BodyState
from physics.elementary import atan, exp, log
from physics.ground.material_state import MaterialState
from physics.kernel import kernel
from physics.lanes import anywhere, each_where, is_not, total, where
from physics.records import Rows
from physics.tyre.anchor import anchor_spring, meet_side_slope, release
from physics.tyre.curve import Curve
from physics.tyre.slip import ellipse_usage
from physics.vector import Vec3, dot, lerp, norm, ramp, to_world
from physics.wheel_state import Grip, Link, Release, WheelState

# The tread's slip damps the carcass at speed. Near rest it cannot, so the carcass has a damper of
# its own, of this many seconds times its stiffness, which fades out by this speed.
_CARCASS_DAMPING_TIME = 0.01
_CARCASS_DAMPING_SPEED = 3.0


@kernel
def measure_grip(
    wheel: WheelState,
    body: BodyState,
    bodies: Rows[BodyState],
    material: MaterialState,
    step: float,
) -> None:
    """The friction ellipse at this load, and the wheel's speeds over the ground."""
    now, tyre, nominal = wheel.now, wheel.settings.tyre, wheel.fit.nominal_load
    is_loaded = now.normal.force > 0.0
    log_load = log(where(is_loaded, now.normal.force / nominal, 1.0))
    full = where(is_loaded, material.grip * nominal, 0.0)
    along = tyre.longitudinal_grip * full * exp(log_load * tyre.longitudinal_load_sensitivity)
    across = tyre.lateral_grip * full * exp(log_load * tyre.lateral_load_sensitivity)
    now.along.scale, now.along.limit = along, along * now.friction.longitudinal.capacity
    now.across.scale, now.across.limit = across, across * now.friction.lateral.capacity

    velocity, is_touching = contact_velocity(wheel, body, bodies) + now.drift, now.touching
    for grip, link in ((now.along, now.rolling), (now.across, now.sideways)):
        speed = where(is_touching, dot(velocity, link.direction), 0.0)
        give = where(is_touching, step * link.mobility, 0.0)
        grip.speed, grip.give, grip.free_speed = speed, give, speed - give * grip.force

    if anywhere(now.cooldown > 0.0):
        now.cooldown = where(now.cooldown > step + 1e-9, now.cooldown - step, 0.0)
    for airborne in each_where(wheel, is_not(is_loaded)):
        release(airborne, Release.AIRBORNE)


@kernel
def set_spring(grip: Grip, stiffness: float, damping: float, step: float) -> None:
    rate = stiffness * step + damping
    grip.stiffness, grip.spring_share = rate, stiffness * step / max(rate, 1e-30)


@kernel
def slip_stiffness(curve: Curve, grip: float, nominal_load: float) -> float:
    """N per unit of slip entering the curve, at its origin."""
    return curve.b * curve.c * curve.d * grip * nominal_load


@kernel
def tune_anchor(wheel: WheelState, step: float) -> None:
    now, tyre = wheel.now, wheel.settings.tyre
    rolled = abs(now.spin) * tyre.radius * step  # fresh tread enters the patch unstretched
    now.along.carcass /= 1.0 + rolled / tyre.longitudinal_relaxation
    now.across.carcass /= 1.0 + rolled / tyre.lateral_relaxation
    stiffness, damping = anchor_spring(wheel, 1.0)
    set_spring(now.along, stiffness, damping, step)
    stiffness, damping = anchor_spring(wheel, wheel.settings.anchor.lateral_stiffness_multiplier)
    set_spring(now.across, stiffness, damping, step)


@kernel
def tune_carcass(wheel: WheelState, material: MaterialState, gravity: Vec3, step: float) -> None:
    """Gives each direction the spring that sets its relaxation length, or else the anchor's."""
    now, tyre, low_speed = wheel.now, wheel.settings.tyre, wheel.settings.low_speed
    speed, is_anchored = norm(now.along.speed, now.across.speed), now.anchored
    if anywhere(speed < low_speed.full_force_speed):
        full = where(is_anchored, 1.0, ramp(speed, 0.0, low_speed.full_force_speed))
        now.along.scale *= lerp(low_speed.min_force_scale, 1.0, full)
        now.across.scale *= lerp(low_speed.lateral_min_scale, 1.0, full)
    is_slow = speed < 2.0 * wheel.settings.anchor.entry_speed
    for sliding in each_where(wheel, is_slow & is_not(is_anchored)):
        meet_side_slope(sliding, gravity)

    lag = _CARCASS_DAMPING_TIME * max(1.0 - speed * (1.0 / _CARCASS_DAMPING_SPEED), 0.0)
    load = wheel.fit.nominal_load * material.grip
    stiffness = slip_stiffness(now.friction.longitudinal, tyre.longitudinal_grip, load)
    stiffness *= tyre.longitudinal_stiffness / tyre.longitudinal_relaxation
    set_spring(now.along, stiffness, stiffness * lag, step)
    stiffness = slip_stiffness(now.friction.lateral, tyre.lateral_grip, load)
    stiffness *= tyre.lateral_stiffness / tyre.lateral_relaxation
    set_spring(now.across, stiffness, stiffness * lag, step)
    for anchored in each_where(wheel, is_anchored):
        tune_anchor(anchored, step)


@kernel
def commit_grip(grip: Grip, link: Link, share: float, drag: float) -> Vec3:
    """Takes a share of the solved force, adds the ground's drag, and returns the change."""
    force, give = grip.next_force * share, grip.give
    speed = grip.free_speed + give * force
    with_drag = force - drag * speed / (1.0 + drag * give)
    change = link.direction * (with_drag - link.force)
    grip.carcass = where(share > 0.0, lerp(grip.carcass, force, grip.spring_share), 0.0)
    grip.force, grip.speed, link.force = force, speed, with_drag
    return change


@kernel
def commit_friction(
    wheel: WheelState,
    body: BodyState,
    bodies: Rows[BodyState],
    material: MaterialState,
    step: float,
) -> tuple[Vec3, Vec3]:
    """Takes the solved spin and forces. Returns the impulse and moment for the body."""
    now, load = wheel.now, wheel.now.normal.force
    spin = where(now.locked, 0.0, now.next_spin)
    spin_change = spin - now.spin
    now.spin, now.spin_change, now.just_placed = spin, spin_change, False
    wheel.spin_angle += spin * step
    spin_up = total(wheel, now.axle * (wheel.fit.inertia * spin_change))

    usage = ellipse_usage(wheel, now.along.next_force, now.across.next_force)
    share = where(load > 0.0, 1.0 / max(usage, 1.0), 0.0)
    drag = material.drag * 0.001 * load * norm(now.along.speed, now.across.speed)
    change = commit_grip(now.along, now.rolling, share, drag)
    change += commit_grip(now.across, now.sideways, share, drag)
    impulse, moment = exert(wheel, body, bodies, change * step, 0.0)
    return impulse, moment - to_world(body.axes, spin_up)


@kernel
def report_slip(wheel: WheelState, step: float) -> None:
    now, tyre = wheel.now, wheel.settings.tyre
    is_loaded = now.normal.force > 0.0
    slip = where(is_loaded, now.spin * tyre.radius - now.along.speed, 0.0)
    side_slip = where(is_loaded, now.across.speed, 0.0)
    speed = max(abs(now.along.speed), wheel.settings.spin.slip_denominator_floor)
    slip_speed = norm(slip, side_slip)

    # Measured against the capacities, not the anchor's limits, so that it does not jump.
    used = norm(
        now.along.force / max(now.along.scale * now.friction.longitudinal.capacity, 1e-9),
        now.across.force / max(now.across.scale * now.friction.lateral.capacity, 1e-9),
    )
    # The sliding part of the patch grows and shrinks as tread passes through, not at once.
    passed = where(is_loaded, (speed + slip_speed) * step, 0.0)
    renewed = passed / (tyre.longitudinal_relaxation + passed)
    sliding = lerp(now.sliding_share, min(max(used, now.saturation), 1.0), renewed)
    trail = tyre.radius * (tyre.pneumatic_trail * (1.0 - sliding) + tyre.mechanical_trail)
    now.slip_ratio, now.slip_angle = slip / speed, atan(side_slip / speed)
    now.slip_speed, now.sliding_share = slip_speed, sliding
    now.aligning_moment = -now.across.force * trail
