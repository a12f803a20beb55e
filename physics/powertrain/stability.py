"""Stability control."""

import math

from physics.chassis.rigid_body import BodyState
from physics.numerics import Packs, abreast, clamp, dot, kernel, lerp, ramp, where
from physics.powertrain.brakes import held_torque, peak_slip_speed
from physics.powertrain.records import Brake, DriverInputs, Powertrain
from physics.suspension.records import SuspensionParams
from physics.tyre.records import Tyre

_LEAST_SPEED = 5.0  # m/s
_UNDERSTEER = 0.003  # rad per m/s2, of the car that the driver is taken to expect
_EXPECTED_LAG = 0.08  # s, of that car's yaw rate behind its steering
_YAW_TOLERANCE = 0.06  # rad/s of yaw error that is left alone
_SLIP_TOLERANCE = 0.12  # rad of slip angle at the rear axle that is left alone
_SLIP_WEIGHT = 3.0  # rad/s of yaw error that a radian of excess slip counts as
_UNDERSTEER_TOLERANCE = 0.1  # rad/s steered for, beyond what the grip allows
_UNDERSTEER_WEIGHT = 0.25  # share of the shortfall beyond that, which counts as a yaw error
_RESPONSE = 0.08  # s in which a yaw error is taken out
_POWER_CUT = 0.1  # rad/s of yaw error at which the engine gives nothing
_UNDERSTEER_BRAKING = 0.4  # of the rear tyre's grip: more would unsettle it


@kernel
def steered_yaw_rate(
    mounts: Packs[SuspensionParams], wheelbase: float, steer: float, speed: float
) -> float:
    """rad/s, of a single-track model in a steady turn."""
    front, rear = mounts[0].steering, mounts[len(mounts) - 1].steering
    slope = math.tan(steer * front.share * front.lock)
    slope -= math.tan(steer * rear.share * rear.lock)
    return speed * slope / (wheelbase + _UNDERSTEER * speed * speed)


@kernel
def control_stability(
    powertrain: Powertrain,
    inputs: DriverInputs,
    body: BodyState,
    brakes: Packs[Brake],
    tyres: Packs[Tyre],
    mounts: Packs[SuspensionParams],
    step: float,
) -> None:
    """Brakes the outer front wheel against oversteer, and the inner rear against understeer.

    It also eases the brakes on the other side, which is all it can do under a full pedal.
    """
    params, state = powertrain.params, powertrain.state
    speed = dot(body.velocity, body.axes.forward)
    yaw_rate = dot(body.angular_velocity, body.axes.up)
    is_track_steered = params.driveline.track_steer_speed > 0.0
    if speed < _LEAST_SPEED or inputs.handbrake > 0.0 or is_track_steered:
        state.expected_yaw_rate = yaw_rate
        return
    grip = 0.0
    for one in tyres:
        grip += one.state.slip.lateral.limit
    most = grip / (body.mass * speed)
    wanted = steered_yaw_rate(mounts, params.wheelbase, inputs.steer, speed)
    state.expected_yaw_rate = lerp(
        state.expected_yaw_rate, clamp(wanted, -most, most), step / (_EXPECTED_LAG + step)
    )
    error = yaw_rate - state.expected_yaw_rate
    error -= clamp(error, -_YAW_TOLERANCE, _YAW_TOLERANCE)
    rear_lateral_speed = (
        dot(body.velocity, body.axes.left) + yaw_rate * mounts[len(mounts) - 1].mount.x
    )
    slip = math.atan(rear_lateral_speed / speed)
    error -= _SLIP_WEIGHT * (slip - clamp(slip, -_SLIP_TOLERANCE, _SLIP_TOLERANCE))
    is_oversteer = error * yaw_rate > 0.0
    if not is_oversteer:
        shortfall = abs(wanted) - max(abs(yaw_rate), most) - _UNDERSTEER_TOLERANCE
        if shortfall <= 0.0:
            return
        error = -math.copysign(_UNDERSTEER_WEIGHT * shortfall, wanted)

    moment = body.inertia.z * abs(error) / max(_RESPONSE, 2.0 * step)
    share, end = (1.0, 1.0) if is_oversteer else (_UNDERSTEER_BRAKING, -1.0)
    for brake, tyre, place in abreast(brakes, tyres, mounts):
        mount = place.mount
        torque = moment / max(abs(mount.y), 0.1) * tyre.rolling_radius
        most_torque = share * held_torque(tyre, -peak_slip_speed(tyre))
        braking = min(torque, most_torque, brake.params.pedal_torque)
        easing = where((mount.y * error > 0.0) & is_oversteer, -torque, 0.0)
        is_braked = (mount.y * error < 0.0) & (where(mount.x > 0.0, 1.0, -1.0) == end)
        brake.state.stability_torque = where(is_braked, braking, easing)
    state.esc_active = True
    state.power_share = 1.0 - ramp(abs(error), 0.0, _POWER_CUT)
    state.torque_cap = params.engine.torque * state.power_share
