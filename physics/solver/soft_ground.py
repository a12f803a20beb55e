"""The last stage of a tick: wheels on soil press their ruts, and find what the next tick holds.

It runs on one thread, in the order of the rows, and only when some wheel has asked for it.
"""

import math
from typing import NamedTuple

from physics.chassis.rigid_body import BodyKind, BodyState
from physics.ground.rut_grid import (
    LIP,
    SPACING,
    WALL,
    RutGrid,
    Stamp,
    floor_share,
    height_at,
    press,
)
from physics.ground.ruts import LONGEST_STAMP, REACH
from physics.ground.soil import STEEPEST_SOIL, Pressing, Soil, balance, bearing_at, passive_force
from physics.ground.tables import MaterialRow
from physics.numerics import (
    Packs,
    Rows,
    Vec3,
    clamp,
    dot,
    entry_kernel,
    kernel,
    length,
    lerp,
    norm,
    power,
    tan,
    to_world,
    unit,
)
from physics.numerics.kernels import with_fixed_types
from physics.numerics.packs.table import block
from physics.solver.group_row import GroupRow
from physics.solver.state import Tick
from physics.solver.wheel_row import WheelRow
from physics.tyre.law import ground_speed
from physics.tyre.records import Footing, Tyre
from physics.tyre.settings import ContactKind

_DEEPEST, _DEEPEST_BY_RAY = 1.5, 0.9  # in radii; a ray starts at the hub, so that must stay out
# Sinkage follows its balance with this lag in s, which is enough that a car does not overshoot it,
# and faster still as the wheel covers fresh ground, over this many metres.
_SETTLING_TIME, _SETTLING_DISTANCE = 0.25, 1.0
_SLIP_DISTANCE = 0.5  # m of tread over which slip is averaged
_LEAST_SPEED = 0.05  # m/s, below which a wheel keeps its last way of travel
_AT_REST = 1e-3  # m/s, below which slip means nothing
_LEAST_CLIMB = 0.05  # out of soil and onto firm ground
_MOST_SLOPE = 0.7  # of a rut's side, as it is felt
_LIP_MEAN_WIDTH = 0.5625 * LIP  # m: the area of a lip's section over its height
_HIGHEST_LIP = 0.1  # m, as in shaders/include/ruts.glsl; loose soil slides off a higher one
_STAMP_TRAVEL, _STAMP_SINKING = 3.0 * SPACING, 0.002  # m, either of which calls for a new stamp


class Track(NamedTuple):
    """Metres of the ground under a track; 0 for tyres."""

    pitch: float  # for each road wheel
    length: float


class Ahead(NamedTuple):
    """The ruts just ahead of a wheel. Depths are in metres, and negative on a lip."""

    depth: float  # the mean under the tread
    hollow: float  # the least under the tread
    slope: float  # of the depth, to the left of the way of travel


@kernel
def track_of(group: GroupRow, wheels: Packs[WheelRow]) -> Track:
    if not group.powertrain.params.driveline.track_steer_speed > 0.0 or len(wheels) < 4:
        return Track(0.0, 0.0)
    front, rear = -math.inf, math.inf
    for wheel in wheels:
        front = max(front, wheel.suspension.params.mount.x)
        rear = min(rear, wheel.suspension.params.mount.x)
    return Track((front - rear) / (0.5 * len(wheels) - 1.0), front - rear)


@kernel
def ground_pressure(tyre: Tyre, load: float, track: Track) -> float:
    """Pa: the inflation, or more if the carcass is too stiff to make so large a patch."""
    params = tyre.params
    if track.pitch > 0.0:
        return load / (params.width * track.pitch)
    patch = math.sqrt(2.0 * params.radius * load / tyre.condition.radial_rate)
    return max(tyre.condition.pressure, load / (params.width * patch))


@kernel
def footprint(tyre: Tyre) -> tuple[float, float]:
    """Half of its length and width in metres, along and across the way of travel."""
    way, forward = tyre.footing.way, tyre.state.contact.longitudinal.direction
    sine = abs(way.x * forward.y - way.y * forward.x)
    long, wide = max(0.25 * tyre.params.radius, SPACING), 0.5 * (tyre.params.width + 0.5 * SPACING)
    return lerp(long, wide, sine), lerp(wide, 2.0 * long, sine)


@kernel
def depth_behind(wheels: Packs[WheelRow], point: Vec3) -> float:
    """For a ghost, which leaves no ruts: one runs straight back from each of its wheels."""
    depth = 0.0
    for wheel in wheels:
        contact, footing = wheel.tyre.state.contact, wheel.tyre.footing
        offset = point - footing.place
        if contact.is_on_soil and 0.0 < -dot(offset, footing.way) < footing.rolled:
            across = abs(offset.y * footing.way.x - offset.x * footing.way.y)
            depth = max(depth, contact.sinkage * floor_share(across - footprint(wheel.tyre)[1]))
    return depth


@kernel
def rut_depth(point: Vec3, is_ghost: bool, wheels: Packs[WheelRow], grid: RutGrid) -> float:
    return depth_behind(wheels, point) if is_ghost else -height_at(grid, point.x, point.y)


@kernel
def look_ahead(tyre: Tyre, is_ghost: bool, wheels: Packs[WheelRow], grid: RutGrid) -> Ahead:
    """It looks just beyond what the wheel itself has pressed."""
    footing, (long, wide) = tyre.footing, footprint(tyre)
    centre = footing.place + footing.way * (long + WALL + 1.5 * SPACING)
    left = Vec3(-footing.way.y, footing.way.x, 0.0) * wide
    one = rut_depth(centre + left * 0.4, is_ghost, wheels, grid)
    two = rut_depth(centre - left * 0.4, is_ghost, wheels, grid)
    fall = rut_depth(centre + left, is_ghost, wheels, grid)
    fall -= rut_depth(centre - left, is_ghost, wheels, grid)
    return Ahead(0.5 * (one + two), min(one, two), fall / (2.0 * wide))


@kernel
def follow_wheel(wheel: WheelRow, body: BodyState, tick: float) -> None:
    """Updates where it is, which way it is going, and how much it slips."""
    tyre, contact, slip = wheel.tyre, wheel.tyre.state.contact, wheel.tyre.state.slip
    footing, forward = tyre.footing, contact.longitudinal.direction
    bottom = body.position + to_world(body.axes, wheel.suspension.state.hub)
    bottom -= contact.normal.direction * tyre.params.radius
    footing.place = Vec3(clamp(bottom.x, -REACH, REACH), clamp(bottom.y, -REACH, REACH), 0.0)
    if not contact.is_sunk:
        footing.way = unit(Vec3(forward.x, forward.y, 0.0))
        footing.balance = footing.slip = footing.rolled = 0.0
        footing.longitudinal.force = footing.lateral.force = 0.0
        footing.has_trail = False
    if not contact.touching:
        return

    # A wheel that spins on the spot is going the way that it pulls.
    tread_speed = tyre.state.spin.speed * tyre.rolling_radius
    pull = 2.0 * _LEAST_SPEED * clamp(tread_speed, -1.0, 1.0)
    way = forward * (slip.longitudinal.speed + pull)
    way += contact.lateral.direction * slip.lateral.speed
    if norm(way.x, way.y) > _LEAST_SPEED:
        footing.way = unit(Vec3(way.x, way.y, 0.0))
    speed = ground_speed(slip)
    footing.rolled += speed * tick
    fastest = max(speed, abs(tread_speed))
    if fastest > _AT_REST:
        share = min(fastest * tick * (1.0 / _SLIP_DISTANCE), 1.0)
        footing.slip = lerp(footing.slip, min(slip.speed / fastest, 1.0), share)


@kernel
def leave_rut(tyre: Tyre, soil: Soil, grid: RutGrid) -> None:
    footing, depth = tyre.footing, min(tyre.state.contact.sinkage, soil.depth)
    path = footing.place - footing.trail
    travel = length(path) if footing.has_trail else 0.0
    if (
        footing.has_trail
        and travel < _STAMP_TRAVEL
        and depth < footing.trail_depth + _STAMP_SINKING
    ):
        return
    way, start_depth, (long, wide) = footing.way, depth, footprint(tyre)
    if SPACING < travel < LONGEST_STAMP:
        way, start_depth = path * (1.0 / travel), footing.trail_depth
    else:
        travel = 0.0
    lip = min(depth * min(soil.heave * wide / _LIP_MEAN_WIDTH, 0.5), _HIGHEST_LIP)
    x, y, way_x, way_y = footing.place.x, footing.place.y, clamp(way.x, -1.0, 1.0), way.y
    way_y, along = clamp(way_y, -1.0, 1.0), footing.rolled % 1.0
    press(grid, Stamp(x, y, way_x, way_y, travel, long, wide, start_depth, depth, lip, along))
    footing.trail, footing.trail_depth, footing.has_trail = footing.place, depth, True


@kernel
def stand_still(footing: Footing) -> None:
    footing.sink_speed = footing.dig_speed = footing.climb = footing.hollow = 0.0
    for axis in (footing.longitudinal, footing.lateral):
        axis.resistance = axis.slope = 0.0


@kernel
def climb_out(tyre: Tyre, tick: float) -> None:
    """Onto firm ground, along about the wheel's own curve."""
    footing, sinkage = tyre.footing, tyre.state.contact.sinkage
    footing.climb = max(math.sqrt(sinkage / (2.0 * tyre.params.radius)), _LEAST_CLIMB)
    footing.longitudinal.resistance = footing.lateral.resistance = footing.climb
    footing.sink_speed, footing.balance, footing.rolled = -2.0 * sinkage / tick, 0.0, 0.0


@kernel
def bear_wheel(corner: WheelRow, soil: Soil, ahead: Ahead, track: Track, tick: Tick) -> None:
    """Sets how the floor will move, what resists the wheel, and what the soil can take in shear."""
    tyre, mass = corner.tyre, corner.suspension.params.mass
    params, contact, slip, footing = tyre.params, tyre.state.contact, tyre.state.slip, tyre.footing
    most = _DEEPEST_BY_RAY if params.contact == ContactKind.RAY else _DEEPEST
    most = min(most * params.radius, soil.depth)
    rut, footing.hollow = clamp(ahead.depth, 0.0, most), clamp(ahead.hollow, 0.0, most)
    contact.sinkage = max(contact.sinkage, footing.hollow)

    load, modulus = max(contact.normal.force, 1.0), soil.kc / params.width + soil.kphi
    pressure, rut_pressure = ground_pressure(tyre, load, track), modulus * power(rut, soil.n)
    wheel = Pressing(load, params.width, 2.0 * params.radius, pressure, modulus, soil.n, rut)
    settled = footing.balance = balance(wheel, footing.balance, rut_pressure)

    # Slip loosens the soil, so the wheel bears its load deeper down, where the soil pushes on it
    # from further forward. Resistance per unit of load is that of the depth that it is at.
    scoured, fresh = soil.slip_sinkage * footing.slip * settled, max(contact.sinkage - rut, 1e-6)
    bearing = bearing_at(wheel, fresh, rut_pressure)
    footing.climb = bearing.resistance / max(bearing.arc + bearing.flat, load)
    footing.longitudinal.resistance = footing.lateral.resistance = footing.climb

    # In one tick the floor moves no further than would bring soil and wheel to the same force.
    soil_rate = (soil.n + 0.5) * load / settled
    compliance = 1.0 / tyre.condition.radial_rate + 0.5 * tick.length**2 / mass
    share = tick.length * (1.0 / _SETTLING_TIME + ground_speed(slip) * (1.0 / _SETTLING_DISTANCE))
    share = min(share, soil_rate / (soil_rate + 1.0 / compliance))
    gap = min(rut + settled + scoured, most) - contact.sinkage
    footing.sink_speed = gap * share / tick.length

    patch = max(bearing.length, load / (params.width * pressure))
    sheared = max(patch, track.length)
    footing.cohesion = soil.cohesion * params.width * patch
    footing.friction = tan(soil.friction_angle)
    footing.shear_gain = sheared / soil.shear_modulus
    if not contact.normal.force > 0.0:
        return
    if not tyre.state.anchor.holds:
        spin = abs(tyre.state.spin.speed * tyre.rolling_radius - slip.longitudinal.speed)
        dug = soil.digging * spin / sheared * min(load / params.nominal_load, 1.0)
        footing.dig_speed = clamp(dug, 0.0, max(most - contact.sinkage, 0.0) / tick.length)

    # Sideways, a wheel compacts a path as wide as its chord, and pushes a bank ahead of it.
    chord = max(2.0 * math.sqrt(wheel.diameter * fresh), track.pitch)
    gravity, lip = length(tick.gravity), min(max(-ahead.depth, 0.0), params.radius)
    per_load = 1.0 / max(load, 0.2 * params.nominal_load)
    bank = (2.0 / 3.0) * chord * passive_force(soil, fresh + lip, gravity) * per_load
    footing.lateral.resistance = footing.climb * max(0.5 * chord / params.width, 1.0) + bank
    if lip > 0.0:
        bulldozing = params.width * passive_force(soil, lip, gravity)
        footing.longitudinal.resistance += bulldozing * per_load
    fall = Vec3(-footing.way.y, footing.way.x, 0.0) * clamp(ahead.slope, -_MOST_SLOPE, _MOST_SLOPE)
    footing.longitudinal.slope = dot(fall, contact.longitudinal.direction)
    footing.lateral.slope = dot(fall, contact.lateral.direction)


@kernel
def is_on_soil(tyre: Tyre, bodies: Rows[BodyState], materials: Rows[MaterialRow]) -> bool:
    """A wheel that drops into a hole stays on its soil until it lands."""
    contact = tyre.state.contact
    if not contact.touching:
        return contact.is_on_soil and contact.sinkage > 0.0
    is_fixed = bodies[contact.ground].kind < BodyKind.KINEMATIC
    is_floor = contact.normal.direction.z > STEEPEST_SOIL
    return materials[contact.material].has_soil and is_fixed and is_floor


@with_fixed_types
@entry_kernel
def work_soil(
    ticks: Rows[Tick],
    bodies: Rows[BodyState],
    groups: Rows[GroupRow],
    all_wheels: Packs[WheelRow],
    materials: Rows[MaterialRow],
    grid: RutGrid,
) -> None:
    tick = ticks[0]
    for row in range(1, tick.body_count):
        body, group = bodies[row], groups[row]
        if body.kind != BodyKind.WHEELED or body.asleep:
            continue
        wheels = block(all_wheels, group.first_wheel, group.wheel_count)
        for wheel in wheels:
            tyre, contact = wheel.tyre, wheel.tyre.state.contact
            if not (contact.is_sunk or materials[contact.material].has_soil):
                continue
            is_soft, soil = is_on_soil(tyre, bodies, materials), materials[contact.material].soil
            follow_wheel(wheel, body, tick.length)
            stand_still(tyre.footing)
            if is_soft and contact.normal.force > 0.0 and not body.is_ghost:
                leave_rut(tyre, soil, grid)
            else:
                tyre.footing.has_trail = False
            if is_soft:
                ahead = look_ahead(tyre, body.is_ghost, wheels, grid)
                bear_wheel(wheel, soil, ahead, track_of(group, wheels), tick)
            else:
                climb_out(tyre, tick.length)
            contact.is_on_soil, contact.is_sunk = is_soft, is_soft or contact.sinkage > 0.0
