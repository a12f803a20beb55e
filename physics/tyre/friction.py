"""The steps round the spin solve: limits and springs before it, and results after."""

from physics.ground.tables import MaterialRow
from physics.numerics import (
    Vec3,
    anywhere,
    atan,
    dot,
    each_where,
    is_not,
    kernel,
    lerp,
    norm,
    only,
    ramp,
    where,
)
from physics.tyre.anchor import meet_side_slope, release, tune_anchor
from physics.tyre.law import (
    aligning_moment,
    force_scales,
    reference_speed,
    slip_stiffness,
    steady_sliding_share,
)
from physics.tyre.records import ContactAxis, Release, SlipAxis, Tyre
from physics.tyre.relaxation import ellipse_usage, ground_speed, rolling_of, set_carcass

# The tread's slip damps the carcass at speed. Near rest it cannot, so the carcass has a damper of
# its own, of this many seconds times its stiffness, which fades out by this speed in m/s.
_CARCASS_DAMPING_TIME = 0.01
_CARCASS_DAMPING_SPEED = 3.0


@kernel
def measure_grip(tyre: Tyre, velocity: Vec3, material: MaterialRow, step: float) -> None:
    """Sets the friction ellipse at this load, and the speeds from the wheel's over the ground."""
    contact, slip, anchor = tyre.state.contact, tyre.state.slip, tyre.state.anchor
    scale_x, scale_y = force_scales(tyre.params, contact.normal.force, material.grip)
    slip.longitudinal.force_scale, slip.lateral.force_scale = scale_x, scale_y
    slip.longitudinal.limit = scale_x * slip.friction.longitudinal.capacity
    slip.lateral.limit = scale_y * slip.friction.lateral.capacity

    for axis, along in ((slip.longitudinal, contact.longitudinal), (slip.lateral, contact.lateral)):
        speed = where(contact.touching, dot(velocity, along.direction), 0.0)
        compliance = where(contact.touching, step * along.mobility, 0.0)
        axis.speed, axis.compliance = speed, compliance
        axis.free_speed = speed - compliance * axis.force

    anchor.cooldown = where(anchor.cooldown > step + 1e-9, anchor.cooldown - step, 0.0)
    for airborne in each_where(tyre, is_not(contact.normal.force > 0.0)):
        release(airborne, Release.AIRBORNE)


@kernel
def tune_carcass(tyre: Tyre, material: MaterialRow, gravity: Vec3, step: float) -> None:
    """Gives each direction the spring that sets its relaxation length, or else the anchor's."""
    params, slip, low_speed = tyre.params, tyre.state.slip, tyre.params.low_speed
    speed, is_anchored = ground_speed(slip), tyre.state.anchor.holds
    if anywhere(speed < low_speed.full_force_speed):
        slow = only(slip, speed < low_speed.full_force_speed)
        full = where(is_anchored, 1.0, ramp(speed, 0.0, low_speed.full_force_speed))
        slow.longitudinal.force_scale *= lerp(low_speed.min_force_scale, 1.0, full)
        slow.lateral.force_scale *= lerp(low_speed.lateral_min_scale, 1.0, full)
    is_slow = speed < 2.0 * params.anchor.entry_speed
    for sliding in each_where(tyre, is_slow & is_not(is_anchored)):
        meet_side_slope(sliding, gravity)

    # The carcass's stiffness is the slip stiffness over the relaxation length.
    lag = _CARCASS_DAMPING_TIME * max(1.0 - speed * (1.0 / _CARCASS_DAMPING_SPEED), 0.0)
    load = params.nominal_load * material.grip
    stiffness = slip_stiffness(slip.friction.longitudinal, params.longitudinal_grip, load)
    stiffness *= params.longitudinal_stiffness / params.longitudinal_relaxation
    set_carcass(slip.longitudinal, stiffness, stiffness * lag, step)
    stiffness = slip_stiffness(slip.friction.lateral, params.lateral_grip, load)
    stiffness *= params.lateral_stiffness / params.lateral_relaxation
    set_carcass(slip.lateral, stiffness, stiffness * lag, step)
    for anchored in each_where(tyre, is_anchored):
        tune_anchor(anchored, step)


@kernel
def commit_axis(
    axis: SlipAxis, along: ContactAxis, solved: float, share: float, drag: float
) -> Vec3:
    """Takes a share of the solved force, and the ground's drag in N s/m. Returns the change."""
    force, compliance = solved * share, axis.compliance
    speed = axis.free_speed + compliance * force
    with_drag = force - drag * speed / (1.0 + drag * compliance)
    change = along.direction * (with_drag - along.force)
    axis.carcass_force = where(share > 0.0, lerp(axis.carcass_force, force, axis.spring_share), 0.0)
    axis.force, axis.speed, along.force = force, speed, with_drag
    return change


@kernel
def commit_friction(tyre: Tyre, material: MaterialRow, step: float) -> Vec3:
    """Takes the solved spin and forces. Returns the change of the force on the tyre, in N."""
    contact, slip, spin = tyre.state.contact, tyre.state.slip, tyre.state.spin
    speed = where(spin.locked, 0.0, spin.next_speed)
    spin.speed, spin.change, tyre.state.anchor.just_placed = speed, speed - spin.speed, False
    tyre.spin_angle += speed * step

    load, fx, fy = contact.normal.force, spin.next_longitudinal_force, spin.next_lateral_force
    share = where(load > 0.0, 1.0 / max(ellipse_usage(slip, fx, fy), 1.0), 0.0)
    drag = material.drag * 0.001 * load * ground_speed(slip)
    change = commit_axis(slip.longitudinal, contact.longitudinal, fx, share, drag)
    return change + commit_axis(slip.lateral, contact.lateral, fy, share, drag)


@kernel
def report_slip(tyre: Tyre, step: float) -> None:
    """Works out the slips and the aligning moment that the substep ended with."""
    params, slip = tyre.params, tyre.state.slip
    is_loaded = tyre.state.contact.normal.force > 0.0
    slip_x = where(is_loaded, tyre.state.spin.speed * params.radius - slip.longitudinal.speed, 0.0)
    lateral_speed = where(is_loaded, slip.lateral.speed, 0.0)
    reference = reference_speed(params, slip.longitudinal.speed)
    slip_speed = norm(slip_x, lateral_speed)

    # The sliding part of the patch grows and shrinks as tread passes through, not at once.
    fx, fy = slip.longitudinal.force, slip.lateral.force
    steady = steady_sliding_share(slip.friction, rolling_of(tyre), fx, fy, slip.saturation)
    passed = where(is_loaded, (reference + slip_speed) * step, 0.0)
    sliding = lerp(slip.sliding_share, steady, passed / (params.longitudinal_relaxation + passed))
    slip.ratio, slip.angle = slip_x / reference, atan(lateral_speed / reference)
    slip.speed, slip.sliding_share = slip_speed, sliding
    slip.aligning_moment = aligning_moment(params, fy, sliding)
