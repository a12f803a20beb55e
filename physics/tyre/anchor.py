"""Static friction: a slow tread is held to the ground by a spring and a damper."""

import math

from physics.chassis.rigid_body import BodyState
from physics.kernel import kernel
from physics.lanes import abreast, anywhere
from physics.records import Rows
from physics.tyre.settings import DriveBreakMode
from physics.tyre.slip import ellipse_usage
from physics.tyre.spin import resisting_torque
from physics.vector import ZERO, Vec3, clamp, cross, dot, length, lerp, norm, ramp
from physics.wheel_state import STANDARD_GRAVITY, Release, WheelState

SETTING_INTERVAL = 0.005  # s, the unit of `cooldown` and `anchor_relax_rate`
_FLAT = 0.02  # sine of the steepest slope that counts as flat
_SETTLED_SPEED = 0.005  # m/s


@kernel
def release(wheel: WheelState, reason: Release) -> None:
    now = wheel.now
    if now.anchored:
        now.anchored, now.release = False, reason
        now.cooldown = wheel.settings.anchor.cooldown * SETTING_INTERVAL


@kernel
def anchor_spring(wheel: WheelState, multiplier: float) -> tuple[float, float]:
    """Stiffness in N/m, and damping in N s/m."""
    anchor, load = wheel.settings.anchor, wheel.fit.nominal_load
    stiffness = anchor.longitudinal_stiffness * multiplier * load
    return stiffness, 2.0 * anchor.damping * math.sqrt(stiffness * load / STANDARD_GRAVITY)


@kernel
def slope_demand(wheel: WheelState, direction: Vec3, gravity: Vec3) -> float:
    """The force along the ground that holds this wheel's share of the weight."""
    normal = wheel.now.normal
    return -normal.force * dot(gravity, direction) / max(abs(dot(gravity, normal.direction)), 1.0)


@kernel
def update_anchor(wheel: WheelState, drive: float, brake: float, gravity: Vec3) -> None:
    """Sets or releases the anchor, and widens the limits to the anchor's if it holds.

    `drive` and `brake` are the whole group's torques.
    """
    now, anchor, radius = wheel.now, wheel.settings.anchor, wheel.settings.tyre.radius
    tread = now.spin * radius
    can_hold = now.brake_torque >= abs(now.driveline_torque + wheel.motor_torque) + radius * abs(
        now.along.force
    )
    if now.brake_torque > 0.0 and can_hold:
        tread = 0.0 if abs(tread) < wheel.settings.low_speed.surface_lock_speed else tread
    speed = max(norm(now.along.speed, now.across.speed), abs(tread))
    allowed_drive = brake if anchor.drive_break_mode == DriveBreakMode.DEMAND_GATED else 0.0

    reason = Release.NONE
    if not anchor.enabled or anchor.strength == 0.0:
        reason = Release.DISABLED
    elif speed >= anchor.entry_speed * (anchor.exit_multiplier if now.anchored else 1.0):
        reason = Release.SPEED
    elif drive > allowed_drive:
        reason = Release.DRIVE
    if reason != Release.NONE or now.cooldown > 0.0:
        release(wheel, reason)
        return

    is_free = now.brake_torque == 0.0 and now.driveline_torque + wheel.motor_torque == 0.0
    sideways = anchor.unpowered_break_threshold if is_free else anchor.break_threshold
    long_hold, side_hold = anchor.strength * anchor.break_threshold, anchor.strength * sideways
    if not now.anchored:
        if now.just_placed:
            most = resisting_torque(wheel) / radius
            along = clamp(slope_demand(wheel, now.rolling.direction, gravity), -most, most)
            across = slope_demand(wheel, now.sideways.direction, gravity)
            long_need, side_need = along, across
        else:  # an anchor that would break at once is not set, so a slide ends on the curve
            _, long_damping = anchor_spring(wheel, 1.0)
            _, side_damping = anchor_spring(wheel, anchor.lateral_stiffness_multiplier)
            long_drag = long_damping * (tread - now.along.speed)
            side_drag = side_damping * -now.across.speed
            long_need, side_need = now.along.force + long_drag, now.across.force + side_drag
            # The spring takes what the damper does not, so that the force does not jump.
            along, across = now.along.force - long_drag, now.across.force - side_drag
        if ellipse_usage(wheel, long_need / long_hold, side_need / side_hold) > 1.0:
            return
        now.anchored, now.along.carcass, now.across.carcass = True, along, across
    now.along.limit *= long_hold
    now.across.limit *= side_hold


@kernel
def update_anchors(wheels: Rows[WheelState], is_throttled: bool, gravity: Vec3) -> bool:
    """Returns False if every wheel is too fast to be anchored."""
    is_slow = False
    for wheel in abreast(wheels):
        speed = norm(wheel.now.along.speed, wheel.now.across.speed)
        is_slow |= anywhere(wheel.now.anchored | (speed < wheel.settings.anchor.entry_speed))
    if not is_slow:
        return False
    drive, brake = 0.0, 0.0
    for one in wheels:
        drive += abs(one.motor_torque + (one.now.driveline_torque if is_throttled else 0.0))
        brake += one.now.brake_torque
    for one in wheels:
        if one.now.normal.force > 0.0:
            update_anchor(one, drive, brake, gravity)
    return True


@kernel
def meet_side_slope(wheel: WheelState, gravity: Vec3) -> None:
    """In a slow slide down a side slope, raises the carcass force at once to what that needs."""
    now, entry_speed = wheel.now, wheel.settings.anchor.entry_speed
    share = 1.0 - ramp(norm(now.along.speed, now.across.speed), entry_speed, 2.0 * entry_speed)
    if share > 0.0:
        most = wheel.settings.low_speed.lateral_grip_floor * now.across.limit
        floor = share * clamp(slope_demand(wheel, now.sideways.direction, gravity), -most, most)
        if floor * now.across.speed < 0.0 and 0.0 <= now.across.carcass * floor < floor * floor:
            now.across.carcass = floor


@kernel
def settle_breaks(wheels: Rows[WheelState]) -> None:
    """Releases overloaded anchors; and all the rest, if those had most of the grip."""
    broken, holding = 0.0, 0.0
    for wheel in wheels:
        if wheel.now.anchored and wheel.now.overloaded:
            broken += wheel.now.along.limit
            release(wheel, Release.GRIP)
        elif wheel.now.anchored:
            holding += wheel.now.along.limit
    if broken > holding:
        for wheel in wheels:
            release(wheel, Release.GROUP)


@kernel
def anchor_pull(wheel: WheelState) -> Vec3:
    now = wheel.now
    return now.rolling.direction * now.along.carcass + now.sideways.direction * now.across.carcass


@kernel
def relax_anchors(wheels: Rows[WheelState], body: BodyState, gravity: Vec3, step: float) -> None:
    """Drains the part of the anchors' pulls that has no net force or moment, so nothing creeps."""
    total, moment, middle = ZERO, ZERO, ZERO
    for wheel in wheels:
        now = wheel.now
        tilt = length(cross(gravity, now.normal.direction))
        is_settled = now.anchored and now.locked and now.slip_speed < _SETTLED_SPEED
        if not is_settled or tilt > _FLAT * length(gravity):
            return
        total += anchor_pull(wheel)
        middle += now.arm * (1.0 / len(wheels))
    spread, rate = 1e-9, 1.0
    for wheel in wheels:
        arm = wheel.now.arm - middle
        moment += cross(arm, anchor_pull(wheel))
        spread += dot(arm, arm)
        rate = min(rate, wheel.settings.anchor.anchor_relax_rate)
    twist = body.axes.up * (dot(moment, body.axes.up) / spread)
    share = 1.0 - (1.0 - rate) ** (step / SETTING_INTERVAL)

    for wheel in wheels:  # a wheel asked to hold more than its brake can would roll, and creep
        needed = total * (1.0 / len(wheels)) + cross(twist, wheel.now.arm - middle)
        torque = abs(dot(needed, wheel.now.rolling.direction)) * wheel.settings.tyre.radius
        if torque > 0.5 * resisting_torque(wheel):
            return
    for wheel in wheels:
        now = wheel.now
        needed = total * (1.0 / len(wheels)) + cross(twist, now.arm - middle)
        now.along.carcass = lerp(now.along.carcass, dot(needed, now.rolling.direction), share)
        now.across.carcass = lerp(now.across.carcass, dot(needed, now.sideways.direction), share)
