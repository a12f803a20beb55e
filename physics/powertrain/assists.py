"""Traction control and stability control."""

import math

from physics.chassis.rigid_body import BodyState
from physics.group_state import GroupState
from physics.kernel import kernel
from physics.powertrain.brakes import peak_slip_speed, peak_torque
from physics.records import Rows
from physics.vector import clamp, dot, ramp
from physics.wheel_state import WheelState

_TRACTION_RESPONSE = 0.1  # s in which excess spin is taken out
_LEAST_SLIP_SPEED = 0.5  # m/s that traction control always allows, so that a car can pull away
_STABILITY_SPEED = 5.0  # m/s, below which stability control rests
_UNDERSTEER = 0.003  # rad per m/s2, of the car that the driver is taken to expect
_YAW_TOLERANCE = 0.06  # rad/s
_SLIP_TOLERANCE = 0.06  # rad of body slip
_SLIP_WEIGHT = 3.0  # rad/s of yaw error that a radian of excess body slip counts as
_YAW_RESPONSE = 0.08  # s in which a yaw error is taken out


@kernel
def control_traction(group: GroupState, wheels: Rows[WheelState], step: float) -> None:
    """Caps engine torque at what the driven tyres hold, less what takes out their excess spin."""
    powertrain = group.powertrain
    ahead, gearing = math.copysign(1.0, powertrain.ratio), abs(powertrain.ratio)
    grip, excess, inertia = 0.0, 0.0, group.settings.engine.inertia * gearing * gearing
    for wheel in wheels:
        if wheel.fit.drive_share > 0.0:
            now = wheel.now
            allowed = ahead * now.along.speed + max(peak_slip_speed(wheel), _LEAST_SLIP_SPEED)
            excess += wheel.fit.drive_share * (
                ahead * now.spin - allowed / wheel.settings.tyre.radius
            )
            grip += peak_torque(wheel) + now.brake_torque
            inertia += wheel.fit.inertia
    cap = (grip - inertia * excess / max(_TRACTION_RESPONSE, 2.0 * step)) / gearing
    powertrain.torque_cap = min(powertrain.torque_cap, cap)
    powertrain.tcs_active = powertrain.most_torque >= cap


@kernel
def control_stability(group: GroupState, body: BodyState, wheels: Rows[WheelState]) -> None:
    """Brakes the outer front wheel against oversteer, and the inner rear against understeer."""
    grip, steer, speed, sideways = 0.0, 0.0, 0.0, 0.0
    for wheel in wheels:
        grip += wheel.now.across.limit
        steer = max(steer, wheel.settings.steering.share * wheel.settings.steering.lock)
    speed, sideways = dot(body.velocity, body.axes.forward), dot(body.velocity, body.axes.left)
    if speed < _STABILITY_SPEED or group.handbrake > 0.0:
        return
    yaw_rate = dot(body.angular_velocity, body.axes.up)
    most = 0.85 * grip / (body.mass * speed)
    wanted = speed * math.tan(group.steer * steer) / (group.wheelbase + _UNDERSTEER * speed**2)
    error = yaw_rate - clamp(wanted, -most, most)
    error -= clamp(error, -_YAW_TOLERANCE, _YAW_TOLERANCE)
    slip = math.atan(sideways / speed)
    error -= _SLIP_WEIGHT * (slip - clamp(slip, -_SLIP_TOLERANCE, _SLIP_TOLERANCE))
    is_oversteer = error * yaw_rate > 0.0
    if error == 0.0 or not (is_oversteer or abs(wanted) > most):
        return

    moment = body.inertia.z * abs(error) / _YAW_RESPONSE
    for wheel in wheels:
        mount = wheel.fit.mount
        if mount.y * error < 0.0 and (mount.x > 0.0) == is_oversteer:
            torque = moment / abs(mount.y) * wheel.settings.tyre.radius
            wheel.now.stability_torque = min(
                torque, (1.0 if is_oversteer else 0.4) * peak_torque(wheel)
            )
    group.powertrain.esc_active = True
    group.powertrain.torque_cap = group.settings.engine.torque * (1.0 - ramp(abs(error), 0.0, 0.1))
