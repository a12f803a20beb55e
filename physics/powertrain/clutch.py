"""Sets what the clutch can carry: by its pedal, as a lock-up, or as a good driver would."""

from physics.numerics import Packs, clamp, kernel, lerp, ramp
from physics.powertrain.converter import control_lockup, fill_converter
from physics.powertrain.engine import pedal_torque
from physics.powertrain.gearbox import SETTLE_TIME
from physics.powertrain.records import RIGID, Brake, Drive, DriverInputs, Powertrain
from physics.powertrain.settings import ClutchKind, EngineKind
from physics.tyre.records import Tyre

_BITE = 1.1  # in idle speeds: where the clutch starts to carry torque
_FULLY_ENGAGED = 1.5  # in idle speeds: where it can stay shut
_LOCKED_SLIP = 0.005  # of the redline: slip that still counts as locked
_MATCHING_RANGE = 0.05  # of the redline: the error in revs that takes the whole throttle
_MATCHING_TORQUE = 0.1  # of the engine's peak, beyond what the pedal asks, that ends a change
_HANDBRAKE_TURN_SPEED = 3.0  # m/s
_PEDAL_TRAVEL = (0.1, 0.9)  # shares of it between which a manual clutch opens


@kernel
def clutch_slip(powertrain: Powertrain) -> float:
    """How far the engine runs ahead of the gearbox. Up to 1 counts as locked."""
    state = powertrain.state
    slip = state.engine_speed - state.wheel_spin * state.ratio
    return slip / (_LOCKED_SLIP * powertrain.params.engine.redline)


@kernel
def is_handbrake_turn(
    handbrake: float, drives: Packs[Drive], brakes: Packs[Brake], tyres: Packs[Tyre]
) -> bool:
    """Whether the handbrake is locking driven wheels at speed, and would drag the engine down."""
    if handbrake > 0.5:
        for index, tyre in enumerate(tyres):
            is_fast = abs(tyre.state.slip.longitudinal.speed) > _HANDBRAKE_TURN_SPEED
            if (
                is_fast
                and drives[index].params.torque_share * brakes[index].params.handbrake_torque
            ):
                return True
    return False


@kernel
def control_clutch(
    powertrain: Powertrain, inputs: DriverInputs, must_open: bool, step: float
) -> float:
    """Sets the torque that the clutch can carry, and returns the throttle for the engine."""
    state, gearbox, engine = powertrain.state, powertrain.params.gearbox, powertrain.params.engine
    throttle, capacity = state.throttle, gearbox.clutch_capacity * engine.torque
    state.fluid_damping = 0.0
    if engine.kind == EngineKind.ELECTRIC:
        state.clutch_limit = RIGID if state.gear else 0.0
        return throttle if state.gear and state.since_shift >= gearbox.shift_time else 0.0
    if state.gear == 0 or (must_open and gearbox.clutch == ClutchKind.AUTOMATIC):
        state.clutch_limit = state.lockup = 0.0
    elif gearbox.clutch == ClutchKind.MANUAL:
        closed = 1.0 - ramp(inputs.clutch, _PEDAL_TRAVEL[0], _PEDAL_TRAVEL[1])
        state.clutch_limit = capacity * closed * closed
    elif gearbox.clutch == ClutchKind.CONVERTER:
        fill_converter(powertrain)
        control_lockup(powertrain, step)
        state.fluid_damping *= 1.0 - inputs.clutch
        state.clutch_limit = capacity * state.lockup * (1.0 - inputs.clutch)
    else:
        throttle = work_clutch(powertrain, capacity)
        state.clutch_limit *= 1.0 - inputs.clutch
    return throttle


@kernel
def work_clutch(powertrain: Powertrain, capacity: float) -> float:
    """The automatic clutch, which never stalls, creeps or snatches. Returns the throttle.

    From rest it closes with engine speed, and shuts fully only once it has stopped slipping:
    sooner, and it would throw the flywheel's energy at the tyres. In a gear change it opens, then
    carries what the pedal asks while the throttle matches the revs.
    """
    state, gearbox, engine = powertrain.state, powertrain.params.gearbox, powertrain.params.engine
    throttle, is_changing = state.throttle, state.since_shift < gearbox.shift_time
    bite, slip = _BITE * engine.idle, clutch_slip(powertrain)
    launching = ramp(state.engine_speed, bite, lerp(bite, engine.redline, gearbox.launch)) ** 2
    rolling = ramp(state.wheel_spin * state.ratio, bite, _FULLY_ENGAGED * engine.idle)
    is_settling = state.since_shift < gearbox.shift_time + SETTLE_TIME and abs(slip) > 1.0
    if is_changing or (is_settling and rolling > 0.0):
        demanded = pedal_torque(powertrain.params, throttle, state.engine_speed)
        limit = max(demanded, 0.0) + _MATCHING_TORQUE * engine.torque
        limit = min(limit, max(launching, rolling) * capacity)
        limit *= ramp(state.since_shift, 0.5 * gearbox.shift_time, gearbox.shift_time)
        throttle = clamp(throttle - slip * _LOCKED_SLIP / _MATCHING_RANGE, 0.0, 1.0)
    else:
        limit = capacity * max(launching, rolling * (1.0 - ramp(slip, 1.0, 2.0)))
    state.clutch_limit = limit
    return throttle
