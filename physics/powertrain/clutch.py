"""Works the clutch as a good driver would: it never stalls, creeps or snatches."""

from physics.group_state import GroupState
from physics.kernel import kernel
from physics.powertrain.engine import pedal_torque
from physics.powertrain.gearbox import SETTLE_TIME
from physics.powertrain.settings import EngineKind
from physics.records import Rows
from physics.vector import clamp, lerp, ramp
from physics.wheel_state import WheelState

RIGID = 1e9  # N m
_BITE, _HOME = 1.1, 1.5  # in idle speeds: it starts to carry torque, and can stay shut
_LOCKED_SLIP = 0.005  # of the redline
_MATCHING_RANGE = 0.05  # of the redline: the error in revs that takes the whole throttle
_MATCHING_TORQUE = 0.1  # of the engine's peak, beyond what the pedal asks, that ends a change
_HANDBRAKE_TURN_SPEED = 3.0  # m/s


@kernel
def clutch_slip(group: GroupState) -> float:
    """How far the engine runs ahead of the gearbox, in the slip that still counts as locked."""
    powertrain = group.powertrain
    slip = powertrain.engine_speed - powertrain.wheel_spin * powertrain.ratio
    return slip / (_LOCKED_SLIP * group.settings.engine.redline)


@kernel
def is_handbrake_turn(group: GroupState, wheels: Rows[WheelState]) -> bool:
    """Whether the handbrake is locking driven wheels at speed, and would drag the engine down."""
    if group.handbrake > 0.5:
        for wheel in wheels:
            is_fast = abs(wheel.now.along.speed) > _HANDBRAKE_TURN_SPEED
            if is_fast and wheel.fit.drive_share * wheel.fit.handbrake_torque > 0.0:
                return True
    return False


@kernel
def work_clutch(group: GroupState, wheels: Rows[WheelState]) -> float:
    """Sets the torque that the clutch can carry, and returns the throttle for the engine.

    From rest it closes with engine speed, and shuts fully only once it has stopped slipping:
    sooner, and it would throw the flywheel's energy at the tyres. In a gear change it opens, then
    carries what the pedal asks while the throttle matches the revs.
    """
    powertrain, gearbox, engine = group.powertrain, group.settings.gearbox, group.settings.engine
    throttle, is_changing = group.throttle, powertrain.since_shift < gearbox.shift_time
    if engine.kind == EngineKind.ELECTRIC:
        powertrain.clutch_limit = RIGID if powertrain.gear else 0.0
        return throttle if powertrain.gear and not is_changing else 0.0
    if powertrain.gear == 0 or is_handbrake_turn(group, wheels):
        powertrain.clutch_limit = 0.0
        return throttle

    bite, slip = _BITE * engine.idle, clutch_slip(group)
    launching = ramp(powertrain.engine_speed, bite, lerp(bite, engine.redline, gearbox.launch)) ** 2
    rolling = ramp(powertrain.wheel_spin * powertrain.ratio, bite, _HOME * engine.idle)
    capacity = gearbox.clutch_capacity * engine.torque
    is_settling = powertrain.since_shift < gearbox.shift_time + SETTLE_TIME and abs(slip) > 1.0
    if is_changing or (is_settling and rolling > 0.0):
        asked = pedal_torque(group, throttle, powertrain.engine_speed)
        limit = max(asked, 0.0) + _MATCHING_TORQUE * engine.torque
        limit = min(limit, max(launching, rolling) * capacity)
        limit *= ramp(powertrain.since_shift, 0.5 * gearbox.shift_time, gearbox.shift_time)
        throttle = clamp(throttle - slip * _LOCKED_SLIP / _MATCHING_RANGE, 0.0, 1.0)
    else:
        limit = capacity * max(launching, rolling * (1.0 - ramp(slip, 1.0, 2.0)))
    powertrain.clutch_limit = limit * (1.0 - group.clutch)
    return throttle
