"""The steps round the spin solve: limits and springs before it, and results after."""

from physics.ground.tables import MaterialRow
from physics.numerics import (
    Vec3,
    anywhere,
    atan,
    clamp,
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
from physics.tyre.law import ground_speed, update_grip, update_moments
from physics.tyre.preset_law import steady_sliding_share
from physics.tyre.records import ContactAxis, Release, SlipAxis, Tyre, TyreState
from physics.tyre.relaxation import bound_usage, set_carcass
from physics.tyre.sinkage import resist_motion
from physics.tyre.steady import reference_speed
from physics.tyre.tir.coefficients import Coefficients
from physics.tyre.water import LEAST_WET_GRIP, aquaplaning_speed, lifted_share, water_drag

# The tread's slip damps the carcass at speed. Near rest it cannot, so the carcass has a damper of
# its own, of this many seconds times its stiffness, which fades out by this speed in m/s.
_CARCASS_DAMPING_TIME = 0.01
_CARCASS_DAMPING_SPEED = 3.0
_ROLLING_SPEED = 0.5  # m/s from which the tyre's moments act in full


@kernel
def meet_water(tyre: Tyre) -> None:
    params, contact, speed = tyre.params, tyre.state.contact, ground_speed(tyre.state.slip)
    depth = contact.water_depth
    planing = aquaplaning_speed(params, tyre.condition.pressure, tyre.heat.state.wear, depth)
    contact.aquaplaning = lifted_share(speed, planing)
    contact.water_drag = water_drag(params, depth, speed, planing)


@kernel
def measure_grip(tyre: Tyre, velocity: Vec3, file: Coefficients, grip: float, step: float) -> None:
    """Sets the friction ellipse at this load, and the speeds from the wheel's over the ground."""
    contact, slip, anchor = tyre.state.contact, tyre.state.slip, tyre.state.anchor
    for axis, contact_axis in (
        (slip.longitudinal, contact.longitudinal),
        (slip.lateral, contact.lateral),
    ):
        speed = where(contact.touching, dot(velocity, contact_axis.direction), 0.0)
        compliance = where(contact.touching, step * contact_axis.mobility, 0.0)
        axis.speed, axis.compliance = speed, compliance
        axis.free_speed = speed - compliance * axis.force
    contact.aquaplaning = contact.water_drag = 0.0
    is_wet = contact.touching & (contact.water_depth > 0.0)
    if anywhere(is_wet):
        meet_water(only(tyre, is_wet))
        grip = grip * lerp(1.0, LEAST_WET_GRIP, contact.aquaplaning)
    update_grip(tyre, file, grip)

    anchor.cooldown = where(anchor.cooldown > step + 1e-9, anchor.cooldown - step, 0.0)
    for airborne in each_where(tyre, is_not(contact.normal.force > 0.0)):
        release(airborne, Release.AIRBORNE)


@kernel
def tune_carcass(tyre: Tyre, gravity: Vec3, step: float) -> None:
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

    lag = _CARCASS_DAMPING_TIME * max(1.0 - speed * (1.0 / _CARCASS_DAMPING_SPEED), 0.0)
    for axis in (slip.longitudinal, slip.lateral):
        set_carcass(axis, axis.carcass_stiffness, axis.carcass_stiffness * lag, step)
    for anchored in each_where(tyre, is_anchored):
        tune_anchor(anchored, step)


@kernel
def commit_axis(
    axis: SlipAxis, contact_axis: ContactAxis, solved: float, share: float, drag: float
) -> Vec3:
    """Takes a share of the solved force, and the ground's drag in N s/m. Returns the change."""
    force, compliance = solved * share, axis.compliance
    speed = axis.free_speed + compliance * force
    with_drag = force - drag * speed / (1.0 + drag * compliance)
    change = contact_axis.direction * (with_drag - contact_axis.force)
    axis.carcass_force = where(share > 0.0, lerp(axis.carcass_force, force, axis.spring_share), 0.0)
    axis.force, axis.speed, contact_axis.force = force, speed, with_drag
    return change


@kernel
def commit_friction(tyre: Tyre, material: MaterialRow, step: float) -> Vec3:
    """Takes the solved spin and forces. Returns the change of the force on the tyre, in N."""
    contact, slip, spin = tyre.state.contact, tyre.state.slip, tyre.state.spin
    speed = where(spin.locked, 0.0, spin.next_speed)
    spin.speed, spin.change, tyre.state.anchor.just_placed = speed, speed - spin.speed, False
    tyre.spin_angle += speed * step

    load, fx, fy = contact.normal.force, spin.next_longitudinal_force, spin.next_lateral_force
    share = where(load > 0.0, 1.0 / max(bound_usage(tyre, fx, fy), 1.0), 0.0)
    drag = material.drag * 0.001 * load * ground_speed(slip) + contact.water_drag
    change = commit_axis(slip.longitudinal, contact.longitudinal, fx, share, drag)
    change += commit_axis(slip.lateral, contact.lateral, fy, share, drag)
    if anywhere(contact.is_sunk):
        change += resist_motion(only(tyre, contact.is_sunk)) * where(contact.is_sunk, 1.0, 0.0)
    return change


@kernel
def report_slip(tyre: Tyre, file: Coefficients, step: float) -> None:
    """Works out the slips and the moments that the substep ended with."""
    params, slip, spin = tyre.params, tyre.state.slip, tyre.state.spin
    is_loaded = tyre.state.contact.normal.force > 0.0
    tread_speed = spin.speed * tyre.rolling_radius
    slip_x = where(is_loaded, tread_speed - slip.longitudinal.speed, 0.0)
    lateral_speed = where(is_loaded, slip.lateral.speed, 0.0)
    reference = reference_speed(params, slip.longitudinal.speed)
    slip_speed = norm(slip_x, lateral_speed)
    slip.ratio, slip.angle, slip.speed = (
        slip_x / reference,
        atan(lateral_speed / reference),
        slip_speed,
    )

    # The sliding part of the patch grows and shrinks as tread passes through, not at once.
    passed = where(is_loaded, (reference + slip_speed) * step, 0.0)
    renewed = passed / (params.longitudinal_relaxation + passed)
    slip.sliding_share = lerp(slip.sliding_share, steady_sliding_share(slip.saturation), renewed)
    update_moments(tyre, file, slip_x, -lateral_speed)
    slip.my = -spin.rolling_torque * clamp(tread_speed * (1.0 / _ROLLING_SPEED), -1.0, 1.0)
    slip.aligning_moment = slip.mz - slip.lateral.force * params.radius * params.mechanical_trail


@kernel
def contact_moment(state: TyreState) -> Vec3:
    """N m from the ground on the tyre, in the world frame. A tyre at rest has no trail."""
    contact, slip = state.contact, state.slip
    moment = contact.longitudinal.direction * slip.mx + contact.normal.direction * slip.mz
    moving = min(ground_speed(slip) * (1.0 / _ROLLING_SPEED), 1.0)
    return moment * where(state.anchor.holds, 0.0, moving) + contact.lateral.direction * slip.my
