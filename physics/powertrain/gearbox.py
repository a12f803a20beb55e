"""Chooses the gear."""

from physics.chassis.aero import AIR_DENSITY
from physics.chassis.rigid_body import BodyState
from physics.group_state import GroupState
from physics.kernel import kernel
from physics.powertrain.engine import full_torque, pedal_torque
from physics.powertrain.settings import EngineKind, GearboxKind
from physics.records import Rows
from physics.vector import lerp
from physics.wheel_state import STANDARD_GRAVITY, WheelState

SETTLE_TIME = 0.5  # s after a change, in which the revs are matched and no other is begun
_LIGHT_UPSHIFT = 0.25  # where from idle to the redline it changes up, on a light throttle
_FULL_UPSHIFT = 0.97  # of the redline
_DOWNSHIFT_MARGIN = 0.8  # a lower gear is taken only this far under its own upshift
_MOST_INTO_FIRST = 0.55  # of the redline: first is too fierce to be taken at speed
_LEAST_REVS = 1.3  # in idle speeds
_MOST_SLIP = 0.15  # of the wheels' spin, that counts toward an upshift
_PEDAL_MEMORY = 5.0  # s in which full throttle is forgotten
_LOAD_SMOOTHING = 0.3  # s
_IMPACT = 30.0  # m/s2: a jump in speed, which says nothing of the road
_HARD_CORNERING = 0.45 * STANDARD_GRAVITY


@kernel
def upshift_speed(group: GroupState, eagerness: float) -> float:
    """rad/s of the engine."""
    engine = group.settings.engine
    full = _FULL_UPSHIFT * engine.redline
    light = min(max(lerp(engine.idle, engine.redline, _LIGHT_UPSHIFT), 2.2 * engine.idle), full)
    return lerp(light, full, eagerness * eagerness)


@kernel
def overall_ratio(group: GroupState, gear: int) -> float:
    gearbox = group.settings.gearbox
    ratio = float(group.powertrain.ratios[gear - 1]) if gear > 0 else gear * gearbox.reverse_ratio
    return ratio * gearbox.final_drive


@kernel
def rig_inertia(group: GroupState, body: BodyState, radius: float) -> float:
    """The vehicle and its trailers as the wheels feel them, kg m2."""
    return (body.mass + group.powertrain.towed_mass) * radius * radius


@kernel
def measure_load(
    group: GroupState, body: BodyState, wheels: Rows[WheelState], step: float
) -> float:
    """Follows the wheels, the pedal and the road's resistance. Returns the driven radius."""
    powertrain = group.powertrain
    wheel_spin, road_spin, radius = 0.0, 0.0, 0.0
    for wheel in wheels:
        now, share = wheel.now, wheel.fit.drive_share
        on_road = now.along.speed / wheel.settings.tyre.radius
        wheel_spin += share * now.spin
        road_spin += share * (on_road if now.touching else now.spin)
        radius += share * wheel.settings.tyre.radius
    load = powertrain.clutch_torque * powertrain.ratio
    gain = (road_spin - powertrain.road_spin) / step
    if abs(gain) * radius < _IMPACT:
        load -= rig_inertia(group, body, radius) * gain
    powertrain.road_load = lerp(powertrain.road_load, load, step / (_LOAD_SMOOTHING + step))
    powertrain.wheel_spin, powertrain.road_spin = wheel_spin, road_spin
    powertrain.eagerness = max(group.throttle, powertrain.eagerness - step / _PEDAL_MEMORY)
    return radius


@kernel
def next_gear_holds(group: GroupState, body: BodyState, radius: float) -> bool:
    """Whether the speed would stay above the change back down. On a hill it may not: hunting."""
    powertrain, inertia = group.powertrain, rig_inertia(group, body, radius)
    ratio = overall_ratio(group, powertrain.gear + 1)
    spin = powertrain.road_spin
    spin -= max(powertrain.road_load, 0.0) / inertia * group.settings.gearbox.shift_time
    lowest = _DOWNSHIFT_MARGIN * upshift_speed(group, powertrain.eagerness) / powertrain.ratio
    if spin < lowest or spin * ratio < _LEAST_REVS * group.settings.engine.idle:
        return False
    if pedal_torque(group, group.throttle, spin * ratio) * ratio > powertrain.road_load:
        return True
    if full_torque(group, spin * ratio) * ratio < powertrain.road_load:
        return False
    air = 0.5 * AIR_DENSITY * group.settings.aero.drag_area * radius**3
    load = powertrain.road_load - air * (spin * spin - lowest * lowest)
    return pedal_torque(group, group.throttle, lowest * ratio) * ratio > load


@kernel
def automatic_gear(
    group: GroupState, body: BodyState, wheels: Rows[WheelState], radius: float
) -> int:
    """It holds its gear off the throttle, in a hard corner, in a burnout and in a slide."""
    powertrain, engine = group.powertrain, group.settings.engine
    gear, limit = powertrain.gear, upshift_speed(group, powertrain.eagerness)
    side_force, is_sliding = 0.0, False
    for wheel in wheels:
        now = wheel.now
        side_force += now.across.force
        if wheel.fit.drive_share > 0.0:
            is_sliding |= now.slip_speed > 0.2 * abs(now.along.speed) + 0.5

    revs = min(powertrain.wheel_spin, powertrain.road_spin / (1.0 - _MOST_SLIP)) * powertrain.ratio
    if revs > limit:
        is_busy = group.throttle == 0.0 or group.brake > 0.0
        is_busy |= abs(side_force) > _HARD_CORNERING * body.mass
        if gear == powertrain.gear_count or (is_busy and revs < _FULL_UPSHIFT * engine.redline):
            return gear
        is_overrun = revs > 1.02 * engine.redline
        return gear + 1 if is_overrun or next_gear_holds(group, body, radius) else gear

    spin = max(powertrain.wheel_spin, powertrain.road_spin)
    if is_sliding and spin * powertrain.ratio > 2.0 * engine.idle:
        return gear
    while gear > 1 and spin * overall_ratio(group, gear - 1) < _DOWNSHIFT_MARGIN * limit:
        if gear == 2 and spin * overall_ratio(group, 1) > _MOST_INTO_FIRST * engine.redline:
            break
        gear -= 1
    return gear


@kernel
def lowest_gear(group: GroupState, spin: float, most_revs: float) -> int:
    gear = 1
    while gear < group.powertrain.gear_count and spin * overall_ratio(group, gear) > most_revs:
        gear += 1
    return gear


@kernel
def choose_gear(group: GroupState, body: BodyState, wheels: Rows[WheelState], step: float) -> None:
    powertrain, gearbox, engine = group.powertrain, group.settings.gearbox, group.settings.engine
    radius = measure_load(group, body, wheels, step)
    powertrain.since_shift += step
    gear, settled = powertrain.gear, gearbox.shift_time + SETTLE_TIME
    if group.selector <= 0:
        gear = group.selector
    elif gear <= 0:
        gear = lowest_gear(group, powertrain.road_spin, upshift_speed(group, powertrain.eagerness))
    elif powertrain.shift_request:  # never down into a gear that would pass the redline
        lowest = min(gear, lowest_gear(group, powertrain.road_spin, engine.redline))
        gear = max(lowest, min(gear + powertrain.shift_request, powertrain.gear_count))
    elif gearbox.kind == GearboxKind.AUTOMATIC and powertrain.since_shift >= settled:
        gear = automatic_gear(group, body, wheels, radius)
    powertrain.shift_request = 0
    powertrain.ratio = overall_ratio(group, gear)
    if gear != powertrain.gear:
        is_rolling = powertrain.road_spin * powertrain.ratio > _LEAST_REVS * engine.idle
        powertrain.gear, powertrain.since_shift = gear, 0.0 if is_rolling else settled
        if engine.kind == EngineKind.ELECTRIC:  # it has no clutch to take up a difference
            powertrain.engine_speed = powertrain.wheel_spin * powertrain.ratio


def fitting_gear(group: GroupState, spin: float) -> int:
    """The lowest forward gear that the automatic would stay in, at the present throttle."""
    return lowest_gear(group, spin, upshift_speed(group, group.throttle))


def engage(group: GroupState, gear: int) -> None:
    """Takes a gear at once, and forgets how the vehicle has been driven."""
    powertrain = group.powertrain
    powertrain.gear, powertrain.ratio = gear, overall_ratio(group, gear)
    powertrain.eagerness = powertrain.road_spin = powertrain.road_load = 0.0
    powertrain.expected_yaw_rate = 0.0
