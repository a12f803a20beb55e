"""Static friction: a slow tread is held to the ground by a spring and a damper."""

import math

from physics.chassis.rigid_body import STANDARD_GRAVITY
from physics.numerics import (
    ZERO,
    Packs,
    Vec3,
    abreast,
    anywhere,
    clamp,
    cross,
    dot,
    kernel,
    length,
    lerp,
    ramp,
)
from physics.tyre.law import ground_speed
from physics.tyre.records import Contact, Release, Tyre, TyreParams, TyreState
from physics.tyre.relaxation import ellipse_usage, set_carcass
from physics.tyre.settings import DriveBreakMode
from physics.tyre.spin import drive_torque, resisting_torque

SETTING_INTERVAL = 0.005  # s, the unit of `cooldown` and `anchor_relax_rate`
_FLAT = 0.02  # sine of the steepest slope that counts as flat
_SETTLED_SPEED = 0.005  # m/s of slip


@kernel
def release(tyre: Tyre, reason: Release) -> None:
    anchor = tyre.state.anchor
    if anchor.holds:
        anchor.holds, anchor.release = False, reason
        anchor.cooldown = tyre.params.anchor.cooldown * SETTING_INTERVAL


@kernel
def anchor_spring(params: TyreParams, multiplier: float) -> tuple[float, float]:
    """Stiffness in N/m, and damping in N s/m, for a multiple of the longitudinal stiffness."""
    settings, load = params.anchor, params.reference_load
    stiffness = settings.longitudinal_stiffness * multiplier * load
    return stiffness, 2.0 * settings.damping * math.sqrt(stiffness * load / STANDARD_GRAVITY)


@kernel
def tune_anchor(tyre: Tyre, step: float) -> None:
    """Gives the carcass the anchor's spring, in place of the one that sets relaxation."""
    params, slip = tyre.params, tyre.state.slip
    # Fresh tread enters the patch unstretched, so rolling relaxes the spring.
    rolled = abs(tyre.state.spin.speed) * tyre.rolling_radius * step
    slip.longitudinal.carcass_force /= 1.0 + rolled / params.longitudinal_relaxation
    slip.lateral.carcass_force /= 1.0 + rolled / params.lateral_relaxation
    stiffness, damping = anchor_spring(params, 1.0)
    set_carcass(slip.longitudinal, stiffness, damping, step)
    stiffness, damping = anchor_spring(params, params.anchor.lateral_stiffness_multiplier)
    set_carcass(slip.lateral, stiffness, damping, step)


@kernel
def slope_force(contact: Contact, direction: Vec3, gravity: Vec3) -> float:
    """The force along a direction on the ground that holds this wheel's share of the weight."""
    normal = contact.normal
    return -normal.force * dot(gravity, direction) / max(abs(dot(gravity, normal.direction)), 1.0)


@kernel
def tread_speed(tyre: Tyre) -> float:
    """m/s of the tread round the hub; 0 for a slow wheel that its brake can stop."""
    spin, radius = tyre.state.spin, tyre.rolling_radius
    speed = spin.speed * radius
    opposing = abs(drive_torque(tyre)) + radius * abs(tyre.state.slip.longitudinal.force)
    is_slow = abs(speed) < tyre.params.low_speed.surface_lock_speed
    return 0.0 if spin.brake_torque > 0.0 and spin.brake_torque >= opposing and is_slow else speed


@kernel
def reason_to_release(tyre: Tyre, drive: float, brake: float) -> Release:
    """`drive` and `brake` are the whole group's torques."""
    settings, holds = tyre.params.anchor, tyre.state.anchor.holds
    if not settings.enabled or settings.strength == 0.0:
        return Release.DISABLED
    speed = max(ground_speed(tyre.state.slip), abs(tread_speed(tyre)))
    if speed >= settings.entry_speed * (settings.exit_multiplier if holds else 1.0):
        return Release.SPEED
    allowed_drive = brake if settings.drive_break_mode == DriveBreakMode.DEMAND_GATED else 0.0
    return Release.DRIVE if drive > allowed_drive else Release.NONE


@kernel
def try_to_set(tyre: Tyre, hold_x: float, hold_y: float, gravity: Vec3) -> None:
    """Sets the anchor, unless it would break at once: so a slide ends on the friction curve.

    It can hold `hold_x` and `hold_y` times the friction ellipse.
    """
    params, contact, slip = tyre.params, tyre.state.contact, tyre.state.slip
    if tyre.state.anchor.just_placed:
        most = resisting_torque(tyre) / tyre.rolling_radius
        spring_x = clamp(slope_force(contact, contact.longitudinal.direction, gravity), -most, most)
        spring_y = slope_force(contact, contact.lateral.direction, gravity)
        needed_x, needed_y = spring_x, spring_y
    else:
        _, damping_x = anchor_spring(params, 1.0)
        _, damping_y = anchor_spring(params, params.anchor.lateral_stiffness_multiplier)
        damper_x = damping_x * (tread_speed(tyre) - slip.longitudinal.speed)
        damper_y = damping_y * -slip.lateral.speed
        needed_x, needed_y = slip.longitudinal.force + damper_x, slip.lateral.force + damper_y
        # The spring takes what the damper does not, so that the force does not jump.
        spring_x, spring_y = slip.longitudinal.force - damper_x, slip.lateral.force - damper_y
    if not ellipse_usage(slip, needed_x / hold_x, needed_y / hold_y) > 1.0:
        tyre.state.anchor.holds = True
        slip.longitudinal.carcass_force, slip.lateral.carcass_force = spring_x, spring_y


@kernel
def update_anchor(tyre: Tyre, drive: float, brake: float, gravity: Vec3) -> None:
    """Sets or releases the anchor, and widens the friction ellipse to the anchor's if it holds."""
    state, settings = tyre.state, tyre.params.anchor
    reason = reason_to_release(tyre, drive, brake)
    if reason != Release.NONE or state.anchor.cooldown > 0.0:
        release(tyre, reason)
        return
    is_free = state.spin.brake_torque == 0.0 and drive_torque(tyre) == 0.0
    threshold_y = settings.unpowered_break_threshold if is_free else settings.break_threshold
    hold_x, hold_y = settings.strength * settings.break_threshold, settings.strength * threshold_y
    if not state.anchor.holds:
        try_to_set(tyre, hold_x, hold_y, gravity)
    if state.anchor.holds:
        state.slip.longitudinal.limit *= hold_x
        state.slip.lateral.limit *= hold_y


@kernel
def update_anchors(tyres: Packs[Tyre], is_throttled: bool, gravity: Vec3) -> bool:
    """Returns False if every wheel is too fast to be anchored."""
    is_slow = False
    for tyre in abreast(tyres):
        is_creeping = ground_speed(tyre.state.slip) < tyre.params.anchor.entry_speed
        is_slow |= anywhere(tyre.state.anchor.holds | is_creeping)
    if not is_slow:
        return False
    drive, brake = 0.0, 0.0
    for one in tyres:
        drive += abs(one.motor_torque + (one.state.spin.driveline_torque if is_throttled else 0.0))
        brake += one.state.spin.brake_torque
    for one in tyres:
        if one.state.contact.normal.force > 0.0:
            update_anchor(one, drive, brake, gravity)
    return True


@kernel
def meet_side_slope(tyre: Tyre, gravity: Vec3) -> None:
    """In a slow slide down a side slope, raises the carcass force at once to balance gravity."""
    contact, lateral = tyre.state.contact, tyre.state.slip.lateral
    entry_speed = tyre.params.anchor.entry_speed
    share = 1.0 - ramp(ground_speed(tyre.state.slip), entry_speed, 2.0 * entry_speed)
    if share > 0.0:
        most = tyre.params.low_speed.lateral_grip_floor * lateral.limit
        floor = share * clamp(slope_force(contact, contact.lateral.direction, gravity), -most, most)
        if floor * lateral.speed < 0.0 and 0.0 <= lateral.carcass_force * floor < floor * floor:
            lateral.carcass_force = floor


@kernel
def break_anchors(tyres: Packs[Tyre]) -> None:
    """Releases overloaded anchors; and all the rest, if those had most of the grip."""
    broken, holding = 0.0, 0.0
    for tyre in tyres:
        anchor, limit = tyre.state.anchor, tyre.state.slip.longitudinal.limit
        if anchor.holds and anchor.overloaded:
            broken += limit
            release(tyre, Release.GRIP)
        elif anchor.holds:
            holding += limit
    if broken > holding:
        for tyre in tyres:
            release(tyre, Release.GROUP)


@kernel
def anchor_force(state: TyreState) -> Vec3:
    """N in the anchor's spring, in the world frame."""
    longitudinal = state.contact.longitudinal.direction * state.slip.longitudinal.carcass_force
    return longitudinal + state.contact.lateral.direction * state.slip.lateral.carcass_force


@kernel
def relax_anchors(tyres: Packs[Tyre], up: Vec3, gravity: Vec3, step: float) -> None:
    """On flat ground, drains the part of the anchors' forces that has no net force or moment.

    They move towards the least forces that have the same sum and the same moment about `up`: an
    equal share of the sum each, and a share of the moment in proportion to the arm.
    """
    total, moment, middle = ZERO, ZERO, ZERO
    for tyre in tyres:
        state = tyre.state
        tilt = length(cross(gravity, state.contact.normal.direction))
        is_settled = state.anchor.holds and state.spin.locked and state.slip.speed < _SETTLED_SPEED
        if not is_settled or tilt > _FLAT * length(gravity):
            return
        total += anchor_force(state)
        middle += state.contact.arm * (1.0 / len(tyres))
    spread, rate = 1e-9, 1.0
    for tyre in tyres:
        arm = tyre.state.contact.arm - middle
        moment += cross(arm, anchor_force(tyre.state))
        spread += dot(arm, arm)
        rate = min(rate, tyre.params.anchor.anchor_relax_rate)
    mean, twist = total * (1.0 / len(tyres)), up * (dot(moment, up) / spread)
    share = 1.0 - (1.0 - rate) ** (step / SETTING_INTERVAL)

    for tyre in tyres:  # a wheel asked to hold more than its brake can would roll, and creep
        contact = tyre.state.contact
        needed = mean + cross(twist, contact.arm - middle)
        torque = abs(dot(needed, contact.longitudinal.direction)) * tyre.rolling_radius
        if torque > 0.5 * resisting_torque(tyre):
            return
    for tyre in tyres:
        contact, slip = tyre.state.contact, tyre.state.slip
        needed = mean + cross(twist, contact.arm - middle)
        for axis, contact_axis in (
            (slip.longitudinal, contact.longitudinal),
            (slip.lateral, contact.lateral),
        ):
            axis.carcass_force = lerp(
                axis.carcass_force, dot(needed, contact_axis.direction), share
            )
