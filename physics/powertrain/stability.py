"""Stability control."""

import math

from physics.chassis.rigid_body import BodyState
from physics.group_state import GroupState
from physics.kernel import kernel
from physics.lanes import abreast, where
from physics.powertrain.brakes import held_torque, peak_slip_speed
from physics.records import Rows
from physics.vector import clamp, dot, lerp, ramp
from physics.wheel_state import WheelState

_LEAST_SPEED = 5.0  # m/s
_UNDERSTEER = 0.003  # rad per m/s2, of the car that the driver is taken to expect
_EXPECTED_LAG = 0.08  # s, of that car's yaw rate behind its steering
_YAW_TOLERANCE = 0.06  # rad/s
_SLIP_TOLERANCE = 0.12  # rad, of the rear axle
_SLIP_WEIGHT = 3.0  # rad/s of yaw error that a radian of excess slip counts as
_UNDERSTEER_TOLERANCE = 0.1  # rad/s steered for, beyond what the grip allows
_UNDERSTEER_WEIGHT = 0.25  # of the rest, that counts as a yaw error
_RESPONSE = 0.08  # s in which a yaw error is taken out
_POWER_CUT = 0.1  # rad/s of yaw error at which the engine gives nothing
_UNDERSTEER_BRAKING = 0.4  # of the rear tyre's grip: more would unsettle it


@kernel
def steered_yaw_rate(group: GroupState, wheels: Rows[WheelState], speed: float) -> float:
    front, rear = wheels[0].settings.steering, wheels[len(wheels) - 1].settings.steering
    slope = math.tan(group.steer * front.share * front.lock)
    slope -= math.tan(group.steer * rear.share * rear.lock)
    return speed * slope / (group.wheelbase + _UNDERSTEER * speed * speed)


@kernel
def control_stability(
    group: GroupState, body: BodyState, wheels: Rows[WheelState], step: float
) -> None:
    """Brakes the outer front wheel against oversteer, and the inner rear against understeer.

    It also eases the brakes on the other side, which is all it can do under a full pedal.
    """
    powertrain = group.powertrain
    speed, yaw_rate = (
        dot(body.velocity, body.axes.forward),
        dot(body.angular_velocity, body.axes.up),
    )
    is_track_steered = group.settings.driveline.track_steer_speed > 0.0
    if speed < _LEAST_SPEED or group.handbrake > 0.0 or is_track_steered:
        powertrain.expected_yaw_rate = yaw_rate
        return
    grip = 0.0
    for wheel in wheels:
        grip += wheel.now.across.limit
    most, wanted = grip / (body.mass * speed), steered_yaw_rate(group, wheels, speed)
    powertrain.expected_yaw_rate = lerp(
        powertrain.expected_yaw_rate, clamp(wanted, -most, most), step / (_EXPECTED_LAG + step)
    )
    error = yaw_rate - powertrain.expected_yaw_rate
    error -= clamp(error, -_YAW_TOLERANCE, _YAW_TOLERANCE)
    sideways = dot(body.velocity, body.axes.left) + yaw_rate * wheels[len(wheels) - 1].fit.mount.x
    slip = math.atan(sideways / speed)
    error -= _SLIP_WEIGHT * (slip - clamp(slip, -_SLIP_TOLERANCE, _SLIP_TOLERANCE))
    is_oversteer = error * yaw_rate > 0.0
    if not is_oversteer:
        shortfall = abs(wanted) - max(abs(yaw_rate), most) - _UNDERSTEER_TOLERANCE
        if shortfall <= 0.0:
            return
        error = -math.copysign(_UNDERSTEER_WEIGHT * shortfall, wanted)

    moment = body.inertia.z * abs(error) / max(_RESPONSE, 2.0 * step)
    share, end = (1.0, 1.0) if is_oversteer else (_UNDERSTEER_BRAKING, -1.0)
    for wheel in abreast(wheels):
        mount = wheel.fit.mount
        torque = moment / max(abs(mount.y), 0.1) * wheel.settings.tyre.radius
        most_torque = share * held_torque(wheel, -peak_slip_speed(wheel))
        braking = min(torque, most_torque, wheel.fit.brake_torque)
        easing = where((mount.y * error > 0.0) & is_oversteer, -torque, 0.0)
        is_braked = (mount.y * error < 0.0) & (where(mount.x > 0.0, 1.0, -1.0) == end)
        wheel.now.stability_torque = where(is_braked, braking, easing)
    powertrain.esc_active = True
    powertrain.torque_cap = group.settings.engine.torque * (1.0 - ramp(abs(error), 0.0, _POWER_CUT))
