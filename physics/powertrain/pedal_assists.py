"""The assists that work the pedals: hill hold and cruise control."""

from physics.chassis.rigid_body import BodyState
from physics.numerics import Packs, Vec3, clamp, dot, kernel, ramp
from physics.powertrain.records import DriverInputs, Powertrain
from physics.tyre.records import Tyre

_AT_REST = 0.1  # m/s
_LEAST_SLOPE = 0.2  # m/s2 of gravity down the hill: a grade of 2%
_RELEASE_TIME = 0.5  # s over which hill hold lets go
_CRUISE_GAIN = 0.4  # throttle per m/s
_CRUISE_INTEGRAL_GAIN = 0.12  # throttle per m
_CRUISE_BRAKING = 0.1  # brake pedal per unit of effort below 0
_LEAST_EFFORT = -2.0
_PRESSED = 0.02


@kernel
def hold_on_hill(
    powertrain: Powertrain,
    inputs: DriverInputs,
    body: BodyState,
    gravity: Vec3,
    tyres: Packs[Tyre],
    step: float,
) -> None:
    """Keeps the pedal's pressure from a stop uphill, and lets it go as the drive takes the load."""
    state, way = powertrain.state, -1.0 if inputs.selector < 0 else 1.0
    slope = -way * dot(gravity, body.axes.forward)  # m/s2 against the way that the gear drives
    speed = way * dot(body.velocity, body.axes.forward)
    if slope < _LEAST_SLOPE or speed > 3.0 * _AT_REST:
        state.held_brake = 0.0
    elif inputs.brake > _PRESSED and abs(speed) < _AT_REST:
        state.held_brake = max(state.held_brake, inputs.brake)
        state.held_time = powertrain.params.assists.hill_hold_time + _RELEASE_TIME
    elif state.throttle == 0.0:
        state.held_time -= step
    if state.held_brake == 0.0 or state.held_time <= 0.0:
        state.held_brake = 0.0
        return
    drive = 0.0  # N
    for tyre in tyres:
        drive += way * tyre.state.spin.driveline_torque / tyre.rolling_radius
    unsupported = 1.0 - ramp(drive, 0.0, (body.mass + state.towed_mass) * slope)
    state.assist_brake = state.held_brake * unsupported * ramp(state.held_time, 0.0, _RELEASE_TIME)
    state.hill_hold_active = state.assist_brake > 0.0 and inputs.brake <= _PRESSED


@kernel
def hold_speed(powertrain: Powertrain, inputs: DriverInputs, body: BodyState, step: float) -> None:
    """Cruise control: proportional and integral. A brake cancels it, and the throttle overrides."""
    state = powertrain.state
    state.cruise_cancelled |= max(inputs.brake, inputs.handbrake) > _PRESSED
    if state.cruise_cancelled or inputs.selector <= 0 or inputs.clutch > _PRESSED:
        return
    error = powertrain.params.assists.cruise - dot(body.velocity, body.axes.forward)
    effort = state.cruise_effort + _CRUISE_GAIN * error
    state.cruise_active = True
    if inputs.throttle > max(effort, 0.0):
        return
    if _LEAST_EFFORT < effort < 1.0:  # the integral must not wind up against a limit
        state.cruise_effort += _CRUISE_INTEGRAL_GAIN * error * step
    state.throttle = clamp(effort, 0.0, 1.0)
    braking = _CRUISE_BRAKING * clamp(-effort, 0.0, -_LEAST_EFFORT)
    state.assist_brake = max(state.assist_brake, braking)
