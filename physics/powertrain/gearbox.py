"""Chooses the gear, and works the clutch."""

from physics.group_state import GroupState
from physics.kernel import kernel
from physics.powertrain.settings import EngineKind, GearboxKind
from physics.vector import clamp, lerp, ramp

_LIGHT_UPSHIFT = 0.25  # where from idle to the redline it changes up, with the pedal released
_FULL_UPSHIFT = 0.97
_DOWNSHIFT_MARGIN = 0.8  # a lower gear is taken only this far under its own upshift: no hunting
_SETTLE_TIME = 0.5  # s after a change, before the next
_RIGID = 1e9  # N m


@kernel
def upshift_speed(group: GroupState) -> float:
    engine = group.settings.engine
    share = lerp(_LIGHT_UPSHIFT, _FULL_UPSHIFT, group.throttle * group.throttle)
    return lerp(engine.idle, engine.redline, share)


@kernel
def automatic_gear(group: GroupState, wheel_spin: float, road_spin: float) -> int:
    """`road_spin` is what the wheels would do without slip; a burnout does not change up."""
    powertrain, gearbox = group.powertrain, group.settings.gearbox
    gear = powertrain.gear
    if powertrain.since_shift < gearbox.shift_time + _SETTLE_TIME:
        return gear
    limit = upshift_speed(group) / gearbox.final_drive
    if (
        gear < powertrain.gear_count
        and min(wheel_spin, road_spin / 0.85) * powertrain.ratios[gear - 1] > limit
    ):
        next_revs = road_spin * powertrain.ratios[gear] * gearbox.final_drive
        return gear + 1 if next_revs > 1.3 * group.settings.engine.idle else gear
    spin = max(wheel_spin, road_spin)
    while gear > 1 and spin * powertrain.ratios[gear - 2] < _DOWNSHIFT_MARGIN * limit:
        gear -= 1
    return gear


@kernel
def fitting_gear(group: GroupState, wheel_spin: float) -> int:
    """The lowest forward gear that the automatic would stay in."""
    powertrain = group.powertrain
    limit = upshift_speed(group) / group.settings.gearbox.final_drive
    gear = 1
    while gear < powertrain.gear_count and wheel_spin * powertrain.ratios[gear - 1] > limit:
        gear += 1
    return gear


@kernel
def engage(group: GroupState, gear: int) -> None:
    powertrain, gearbox = group.powertrain, group.settings.gearbox
    powertrain.gear = gear
    ratio = powertrain.ratios[gear - 1] if gear > 0 else gear * gearbox.reverse_ratio
    powertrain.ratio = ratio * gearbox.final_drive


@kernel
def choose_gear(group: GroupState, wheel_spin: float, road_spin: float, step: float) -> None:
    powertrain, gearbox = group.powertrain, group.settings.gearbox
    powertrain.since_shift += step
    gear = powertrain.gear
    if group.selector <= 0:
        gear = group.selector
    elif gear <= 0:
        gear = fitting_gear(group, road_spin)
    elif powertrain.shift_request:
        gear = max(1, min(gear + powertrain.shift_request, powertrain.gear_count))
    elif gearbox.kind == GearboxKind.AUTOMATIC:
        gear = automatic_gear(group, wheel_spin, road_spin)
    powertrain.shift_request = 0
    if gear != powertrain.gear:
        is_rolling = abs(road_spin * powertrain.ratio) > group.settings.engine.idle or gear > 1
        powertrain.since_shift = 0.0 if is_rolling else gearbox.shift_time
    engage(group, gear)


@kernel
def work_clutch(group: GroupState, wheel_spin: float) -> float:
    """Sets the torque that the clutch can carry, and returns the throttle for the engine.

    The clutch closes with engine speed, so the engine never stalls and never creeps. In a gear
    change it opens, and closes again while the throttle matches the revs.
    """
    powertrain, gearbox, engine = group.powertrain, group.settings.gearbox, group.settings.engine
    if engine.kind == EngineKind.ELECTRIC:
        powertrain.clutch_limit = _RIGID if powertrain.gear else 0.0
        return group.throttle if powertrain.gear else 0.0
    bite = 1.1 * engine.idle
    launch = lerp(bite, engine.redline, gearbox.launch)
    input_speed = wheel_spin * powertrain.ratio
    closed = ramp(powertrain.engine_speed, bite, launch) ** 2
    closed = max(closed, ramp(min(input_speed, powertrain.engine_speed), bite, 1.5 * engine.idle))
    throttle = group.throttle
    if powertrain.gear and powertrain.since_shift < gearbox.shift_time:
        closed *= ramp(powertrain.since_shift, 0.3 * gearbox.shift_time, gearbox.shift_time) ** 2
        lag = (input_speed - powertrain.engine_speed) / (0.05 * engine.redline)
        throttle = clamp(throttle + lag, 0.0, 1.0)
    closed *= (1.0 - group.clutch) * (powertrain.gear != 0)
    powertrain.clutch_limit = closed * gearbox.clutch_capacity * engine.torque
    return throttle
