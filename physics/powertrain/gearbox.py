"""Chooses the gear, or a CVT's ratio, and the transfer case's range."""

from physics.chassis.aero import AIR_DENSITY
from physics.chassis.rigid_body import STANDARD_GRAVITY
from physics.numerics import Packs, clamp, exp, kernel, lerp, log
from physics.powertrain.engine import full_torque, pedal_torque
from physics.powertrain.records import Drive, DriverInputs, Powertrain
from physics.powertrain.settings import ClutchKind, EngineKind, EngineSettings, GearboxKind
from physics.tyre.records import Tyre

SETTLE_TIME = 0.5  # s after a change, in which the revs are matched and no other is begun
_LIGHT_UPSHIFT = 0.25  # where from idle to the redline it changes up, on a light throttle
_FULL_UPSHIFT = 0.97  # of the redline
_DOWNSHIFT_MARGIN = 0.8  # a lower gear is taken only this far under its own upshift
_MOST_INTO_FIRST = 0.55  # of the redline: first is too fierce to be taken at speed
_LEAST_REVS = 1.3  # in idle speeds: the least that a gear is taken at
_MOST_SLIP = 0.15  # of the wheels' spin, that counts toward an upshift
_COUPLED = 0.88  # the least speed ratio of a converter that counts toward one
_LANDING_TIME = 0.5  # s, at most, in which the tyres take up their speed again after a jump
_PEDAL_MEMORY = 5.0  # s in which full throttle is forgotten
_LOAD_SMOOTHING = 0.3  # s, the time constant of the road load
_IMPACT = 30.0  # m/s2: a jump in speed, which says nothing of the road
_HARD_CORNERING = 0.45 * STANDARD_GRAVITY  # m/s2
_LONG_AGO = 1e3  # s
_LABOURING = 1.2  # in idle speeds: below it, a gear that the driver chose is given up
_HIGHEST_START = 2  # the gear in which the driver may still pull away, as on snow
_CVT_REVS = 1.8  # in idle speeds, off the throttle
_CVT_RESPONSE = 0.1  # s, the time constant of its ratio
_SAME_RATIO = 1.001


@kernel
def upshift_speed(engine: EngineSettings, peak_throttle: float) -> float:
    """The engine speed at which the automatic changes up, rad/s."""
    full = _FULL_UPSHIFT * engine.redline
    light = min(max(lerp(engine.idle, engine.redline, _LIGHT_UPSHIFT), 2.2 * engine.idle), full)
    return lerp(light, full, peak_throttle * peak_throttle)


@kernel
def overall_ratio(powertrain: Powertrain, gear: int) -> float:
    params = powertrain.params
    ratio = float(params.ratios[gear - 1]) if gear > 0 else gear * params.gearbox.reverse_ratio
    if powertrain.state.is_low_range:
        ratio *= params.driveline.low_range
    return ratio * params.gearbox.final_drive


@kernel
def rig_inertia(powertrain: Powertrain, mass: float, radius: float) -> float:
    """The vehicle and its trailers as the driven wheels feel them, kg m2."""
    return (mass + powertrain.state.towed_mass) * radius * radius


@kernel
def estimate_road_load(
    powertrain: Powertrain, mass: float, drives: Packs[Drive], tyres: Packs[Tyre], step: float
) -> float:
    """Updates the driven wheels' mean spins and the road's resistance. Returns their radius."""
    state = powertrain.state
    wheel_spin, road_spin, radius, grounded = 0.0, 0.0, 0.0, 0.0
    for index, tyre in enumerate(tyres):
        share, spin = drives[index].params.torque_share, tyre.state.spin.speed
        rolling_spin = tyre.state.slip.longitudinal.speed / tyre.rolling_radius
        wheel_spin += share * spin
        radius += share * tyre.rolling_radius
        if tyre.state.contact.touching:
            road_spin, grounded = road_spin + share * rolling_spin, grounded + share
    road_spin = road_spin / grounded if grounded else wheel_spin
    state.hold_time = clamp(state.hold_time + (-step if grounded else step), 0.0, _LANDING_TIME)
    load = state.clutch_torque * state.ratio
    acceleration = (road_spin - state.road_spin) / step  # rad/s2
    if abs(acceleration) * radius < _IMPACT:
        load -= rig_inertia(powertrain, mass, radius) * acceleration
    state.road_load = lerp(state.road_load, load, step / (_LOAD_SMOOTHING + step))
    state.wheel_spin, state.road_spin = wheel_spin, road_spin
    return radius


@kernel
def next_gear_holds(powertrain: Powertrain, throttle: float, mass: float, radius: float) -> bool:
    """Whether the next gear would stay above its downshift speed. On a hill it may hunt."""
    params, state = powertrain.params, powertrain.state
    ratio, inertia = (
        overall_ratio(powertrain, state.gear + 1),
        rig_inertia(powertrain, mass, radius),
    )
    cut_time = 0.0 if params.gearbox.clutch == ClutchKind.CONVERTER else params.gearbox.shift_time
    spin = state.road_spin - max(state.road_load, 0.0) / inertia * cut_time
    lowest = _DOWNSHIFT_MARGIN * upshift_speed(params.engine, state.peak_throttle) / state.ratio
    if spin < lowest or spin * ratio < _LEAST_REVS * params.engine.idle:
        return False
    if pedal_torque(params, throttle, spin * ratio) * ratio > state.road_load:
        return True
    if full_torque(params, spin * ratio) * ratio < state.road_load:
        return False
    air = 0.5 * AIR_DENSITY * params.drag_area * radius**3  # N m per (rad/s)^2
    load = state.road_load - air * (spin * spin - lowest * lowest)
    return pedal_torque(params, throttle, lowest * ratio) * ratio > load


@kernel
def automatic_gear(
    powertrain: Powertrain,
    inputs: DriverInputs,
    mass: float,
    radius: float,
    drives: Packs[Drive],
    tyres: Packs[Tyre],
) -> int:
    """It holds its gear off the throttle, in a hard corner, a burnout, a slide or a jump."""
    params, state, engine = powertrain.params, powertrain.state, powertrain.params.engine
    if state.hold_time > 0.0:
        return state.gear
    gear, limit = state.gear, upshift_speed(engine, state.peak_throttle)
    side_force, is_sliding = 0.0, False
    for index, tyre in enumerate(tyres):
        slip = tyre.state.slip
        side_force += slip.lateral.force
        if drives[index].params.torque_share > 0.0:
            is_sliding |= slip.speed > 0.2 * abs(slip.longitudinal.speed) + 0.5

    revs = min(state.wheel_spin, state.road_spin / (1.0 - _MOST_SLIP)) * state.ratio
    if state.fluid_damping > 0.0:  # the engine runs ahead, and would sit on its limiter
        revs = clamp(state.engine_speed, revs, revs / _COUPLED)
    if revs > limit:
        is_held = state.throttle == 0.0 or inputs.brake > 0.0
        is_held |= abs(side_force) > _HARD_CORNERING * mass
        if gear == params.gear_count or (is_held and revs < _FULL_UPSHIFT * engine.redline):
            return gear
        is_over_revving = revs > 1.02 * engine.redline
        if is_over_revving or next_gear_holds(powertrain, state.throttle, mass, radius):
            return gear + 1
        return gear

    spin = max(state.wheel_spin, state.road_spin)
    if is_sliding and spin * state.ratio > 2.0 * engine.idle:
        return gear
    while gear > 1 and spin * overall_ratio(powertrain, gear - 1) < _DOWNSHIFT_MARGIN * limit:
        if gear == 2 and spin * overall_ratio(powertrain, 1) > _MOST_INTO_FIRST * engine.redline:
            break
        gear -= 1
    return gear


@kernel
def lowest_gear(powertrain: Powertrain, spin: float, most_revs: float) -> int:
    """The lowest forward gear that keeps the engine within `most_revs`, in rad/s."""
    gear = 1
    while (
        gear < powertrain.params.gear_count and spin * overall_ratio(powertrain, gear) > most_revs
    ):
        gear += 1
    return gear


@kernel
def held_gear(powertrain: Powertrain) -> int:
    """An automatic leaves the driver's gear only at the redline, or where the engine labours."""
    params, state, engine = powertrain.params, powertrain.state, powertrain.params.engine
    revs = state.road_spin * state.ratio
    if state.hold_time > 0.0:
        return state.gear
    if revs > _FULL_UPSHIFT * engine.redline:
        return min(state.gear + 1, params.gear_count)
    is_labouring = revs < _LABOURING * engine.idle and state.gear > _HIGHEST_START
    return state.gear - 1 if is_labouring else state.gear


@kernel
def stepless_ratio(powertrain: Powertrain) -> float:
    """The CVT's ratio for revs that rise with the pedal, to those of peak power."""
    params, state = powertrain.params, powertrain.state
    most = min(params.peak_power_speed, _FULL_UPSHIFT * params.engine.redline)
    revs = lerp(min(_CVT_REVS * params.engine.idle, most), most, state.throttle * state.throttle)
    top, first = overall_ratio(powertrain, params.gear_count), overall_ratio(powertrain, 1)
    return clamp(revs / max(state.road_spin, 1e-9), top, first)


@kernel
def next_ratio(powertrain: Powertrain, step: float) -> float:
    """A CVT glides toward its ratio, and a converter's gearbox hands over through the change."""
    params, state, gearbox = powertrain.params, powertrain.state, powertrain.params.gearbox
    ratio = overall_ratio(powertrain, state.gear)
    if gearbox.kind == GearboxKind.CVT and state.gear > 0:
        is_chosen = state.is_gear_set or state.manual_time > 0.0
        ratio = ratio if is_chosen else stepless_ratio(powertrain)
        if state.ratio <= 0.0:
            return ratio
        most = log(params.ratios[0] / params.ratios[params.gear_count - 1]) / gearbox.sweep_time
        rate = clamp(log(ratio / state.ratio) / (_CVT_RESPONSE + step), -most, most)
        return state.ratio * exp(rate * step) if state.hold_time == 0.0 else state.ratio
    left = gearbox.shift_time - state.since_shift
    if gearbox.clutch == ClutchKind.CONVERTER and left > step and ratio * state.ratio > 0.0:
        return lerp(state.ratio, ratio, step / left)
    return ratio


@kernel
def engage(powertrain: Powertrain, gear: int) -> None:
    """Begins a gear change. At rest it takes no time."""
    params, state = powertrain.params, powertrain.state
    ratio = overall_ratio(powertrain, gear)
    is_rolling = state.road_spin * ratio > _LEAST_REVS * params.engine.idle
    is_stepless = params.gearbox.kind == GearboxKind.CVT and min(gear, state.gear) > 0
    state.gear = gear
    state.since_shift = 0.0 if is_rolling and not is_stepless else _LONG_AGO
    if params.engine.kind == EngineKind.ELECTRIC and not is_stepless:
        state.engine_speed = state.wheel_spin * ratio  # it has no clutch to take up a difference


@kernel
def change_range(powertrain: Powertrain, gear: int) -> int:
    """Changes the transfer case's range, unless that would pass the redline. Returns the gear."""
    params, state, engine = powertrain.params, powertrain.state, powertrain.params.engine
    state.is_low_range = not state.is_low_range
    suited = gear
    if gear > 0 and params.gearbox.kind != GearboxKind.MANUAL and not state.is_gear_set:
        limit = upshift_speed(engine, state.peak_throttle)
        suited = lowest_gear(powertrain, state.road_spin, limit)
    if state.is_low_range and state.road_spin * overall_ratio(powertrain, suited) > engine.redline:
        state.is_low_range = False
        return gear
    state.ratio = 0.0  # no handing over from the other range
    engage(powertrain, suited)
    return suited


@kernel
def choose_gear(
    powertrain: Powertrain,
    inputs: DriverInputs,
    mass: float,
    drives: Packs[Drive],
    tyres: Packs[Tyre],
    step: float,
) -> None:
    params, state, engine = powertrain.params, powertrain.state, powertrain.params.engine
    radius = estimate_road_load(powertrain, mass, drives, tyres, step)
    state.peak_throttle = max(state.throttle, state.peak_throttle - step / _PEDAL_MEMORY)
    state.since_shift += step
    state.manual_time = max(state.manual_time - step, 0.0)
    gear, kind = state.gear, params.gearbox.kind
    is_free = kind != GearboxKind.MANUAL and not state.is_gear_set
    if inputs.selector <= 0:
        gear, state.manual_time, state.is_gear_set = inputs.selector, 0.0, False
    elif gear <= 0:
        gear = lowest_gear(powertrain, state.road_spin, upshift_speed(engine, state.peak_throttle))
    elif state.shift_request:  # never down into a gear that would pass the redline
        lowest = min(gear, lowest_gear(powertrain, state.road_spin, engine.redline))
        gear = max(lowest, min(gear + state.shift_request, params.gear_count))
        state.manual_time, state.is_gear_set = params.gearbox.manual_hold, False
    elif is_free and state.since_shift >= params.gearbox.shift_time + SETTLE_TIME:
        if state.manual_time > 0.0:
            gear = held_gear(powertrain)
        elif kind == GearboxKind.CVT:
            gear = lowest_gear(powertrain, 1.0, _SAME_RATIO * state.ratio)
        else:
            gear = automatic_gear(powertrain, inputs, mass, radius, drives, tyres)
    state.shift_request = 0
    if state.is_low_range != (inputs.low_range and params.driveline.low_range > 1.0):
        gear = change_range(powertrain, gear)
    if gear != state.gear:
        engage(powertrain, gear)
    state.ratio = next_ratio(powertrain, step)


@kernel
def has_only_motors(powertrain: Powertrain) -> bool:
    """Such a vehicle has no gearbox: its one forward gear is 1."""
    return bool(powertrain.fitted.has_motors and not powertrain.params.present)


@kernel
def set_gear(powertrain: Powertrain, inputs: DriverInputs, gear: int) -> None:
    """Takes a gear whatever the speed, and keeps it."""
    state = powertrain.state
    inputs.selector = min(gear, 1)
    state.is_gear_set, state.shift_request = gear > 0, 0
    if gear != state.gear:
        engage(powertrain, gear)


def set_engine_speed(powertrain: Powertrain, speed: float) -> None:
    """In rad/s. It ends any gear change, as the revs need no more matching."""
    params, state = powertrain.params, powertrain.state
    state.engine_speed = state.next_engine_speed = speed
    state.since_shift = max(state.since_shift, params.gearbox.shift_time + SETTLE_TIME)
    state.is_stalled &= speed < 0.5 * params.engine.idle


@kernel
def avoid_stall(powertrain: Powertrain, inputs: DriverInputs) -> None:
    """Takes neutral if a manual clutch would pull the engine under idle."""
    params, state = powertrain.params, powertrain.state
    is_manual = params.present and params.gearbox.clutch == ClutchKind.MANUAL
    if is_manual and state.wheel_spin * state.ratio < params.engine.idle:
        set_gear(powertrain, inputs, 0)


@kernel
def match_wheels(powertrain: Powertrain, inputs: DriverInputs, spin: float) -> None:
    """Takes at once the gear and revs that suit the wheels' spin, and forgets the drive so far."""
    params, state, engine = powertrain.params, powertrain.state, powertrain.params.engine
    state.is_low_range = bool(inputs.low_range) and params.driveline.low_range > 1.0
    state.is_low_range &= spin * overall_ratio(powertrain, params.gear_count) <= engine.redline
    gear = inputs.selector
    if gear > 0 and not has_only_motors(powertrain):
        gear = lowest_gear(powertrain, spin, upshift_speed(engine, inputs.throttle))
    revs = min(spin * overall_ratio(powertrain, gear), engine.redline)
    state.gear, state.ratio = gear, overall_ratio(powertrain, gear)
    is_locked = revs > engine.idle and params.gearbox.clutch == ClutchKind.CONVERTER
    state.lockup = 1.0 if is_locked else 0.0
    if engine.kind == EngineKind.COMBUSTION:
        revs = max(revs, engine.idle)
    state.engine_speed = state.next_engine_speed = revs if params.present else 0.0
    state.peak_throttle = state.road_spin = state.road_load = state.expected_yaw_rate = 0.0
    state.wheel_spin = spin
    state.clutch_torque, state.shift_request, state.since_shift = 0.0, 0, _LONG_AGO
    state.manual_time = state.boost = state.held_brake = state.cruise_effort = 0.0
    state.is_gear_set = state.is_stalled = state.cruise_cancelled = False
