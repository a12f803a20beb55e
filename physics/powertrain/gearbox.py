"""Chooses the gear."""

from physics.chassis.aero import AIR_DENSITY
from physics.chassis.rigid_body import STANDARD_GRAVITY
from physics.numerics import Packs, clamp, kernel, lerp
from physics.powertrain.engine import full_torque, pedal_torque
from physics.powertrain.records import Drive, DriverInputs, Powertrain, PowertrainParams
from physics.powertrain.settings import EngineKind, EngineSettings, GearboxKind
from physics.tyre.records import Tyre

SETTLE_TIME = 0.5  # s after a change, in which the revs are matched and no other is begun
_LIGHT_UPSHIFT = 0.25  # where from idle to the redline it changes up, on a light throttle
_FULL_UPSHIFT = 0.97  # of the redline
_DOWNSHIFT_MARGIN = 0.8  # a lower gear is taken only this far under its own upshift
_MOST_INTO_FIRST = 0.55  # of the redline: first is too fierce to be taken at speed
_LEAST_REVS = 1.3  # in idle speeds: the least that a gear is taken at
_MOST_SLIP = 0.15  # of the wheels' spin, that counts toward an upshift
_LANDING_TIME = 0.5  # s, at most, in which the tyres take up their speed again after a jump
_PEDAL_MEMORY = 5.0  # s in which full throttle is forgotten
_LOAD_SMOOTHING = 0.3  # s, the time constant of the road load
_IMPACT = 30.0  # m/s2: a jump in speed, which says nothing of the road
_HARD_CORNERING = 0.45 * STANDARD_GRAVITY  # m/s2


@kernel
def upshift_speed(engine: EngineSettings, peak_throttle: float) -> float:
    """The engine speed at which the automatic changes up, rad/s."""
    full = _FULL_UPSHIFT * engine.redline
    light = min(max(lerp(engine.idle, engine.redline, _LIGHT_UPSHIFT), 2.2 * engine.idle), full)
    return lerp(light, full, peak_throttle * peak_throttle)


@kernel
def overall_ratio(params: PowertrainParams, gear: int) -> float:
    ratio = float(params.ratios[gear - 1]) if gear > 0 else gear * params.gearbox.reverse_ratio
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
    ratio, inertia = overall_ratio(params, state.gear + 1), rig_inertia(powertrain, mass, radius)
    spin = state.road_spin - max(state.road_load, 0.0) / inertia * params.gearbox.shift_time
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
    if revs > limit:
        is_held = inputs.throttle == 0.0 or inputs.brake > 0.0
        is_held |= abs(side_force) > _HARD_CORNERING * mass
        if gear == params.gear_count or (is_held and revs < _FULL_UPSHIFT * engine.redline):
            return gear
        is_over_revving = revs > 1.02 * engine.redline
        if is_over_revving or next_gear_holds(powertrain, inputs.throttle, mass, radius):
            return gear + 1
        return gear

    spin = max(state.wheel_spin, state.road_spin)
    if is_sliding and spin * state.ratio > 2.0 * engine.idle:
        return gear
    while gear > 1 and spin * overall_ratio(params, gear - 1) < _DOWNSHIFT_MARGIN * limit:
        if gear == 2 and spin * overall_ratio(params, 1) > _MOST_INTO_FIRST * engine.redline:
            break
        gear -= 1
    return gear


@kernel
def lowest_gear(params: PowertrainParams, spin: float, most_revs: float) -> int:
    """The lowest forward gear that keeps the engine within `most_revs`, in rad/s."""
    gear = 1
    while gear < params.gear_count and spin * overall_ratio(params, gear) > most_revs:
        gear += 1
    return gear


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
    state.peak_throttle = max(inputs.throttle, state.peak_throttle - step / _PEDAL_MEMORY)
    state.since_shift += step
    gear, settled = state.gear, params.gearbox.shift_time + SETTLE_TIME
    if inputs.selector <= 0:
        gear = inputs.selector
    elif gear <= 0:
        gear = lowest_gear(params, state.road_spin, upshift_speed(engine, state.peak_throttle))
    elif state.shift_request:  # never down into a gear that would pass the redline
        lowest = min(gear, lowest_gear(params, state.road_spin, engine.redline))
        gear = max(lowest, min(gear + state.shift_request, params.gear_count))
    elif params.gearbox.kind == GearboxKind.AUTOMATIC and state.since_shift >= settled:
        gear = automatic_gear(powertrain, inputs, mass, radius, drives, tyres)
    state.shift_request = 0
    state.ratio = overall_ratio(params, gear)
    if gear != state.gear:
        is_rolling = state.road_spin * state.ratio > _LEAST_REVS * engine.idle
        state.gear, state.since_shift = gear, 0.0 if is_rolling else settled
        if engine.kind == EngineKind.ELECTRIC:  # it has no clutch to take up a difference
            state.engine_speed = state.wheel_spin * state.ratio


def match_wheels(powertrain: Powertrain, inputs: DriverInputs, spin: float) -> None:
    """Takes at once the gear and revs that suit the wheels' spin, and forgets the drive so far."""
    params, state, engine = powertrain.params, powertrain.state, powertrain.params.engine
    gear = inputs.selector
    if gear > 0:
        gear = lowest_gear(params, spin, upshift_speed(engine, inputs.throttle))
    state.gear, state.ratio = gear, overall_ratio(params, gear)
    revs = min(spin * state.ratio, engine.redline)
    if engine.kind == EngineKind.COMBUSTION:
        revs = max(revs, engine.idle)
    state.engine_speed = state.next_engine_speed = revs
    state.peak_throttle = state.road_spin = state.road_load = state.expected_yaw_rate = 0.0
    state.clutch_torque, state.shift_request, state.since_shift = 0.0, 0, 1e3
