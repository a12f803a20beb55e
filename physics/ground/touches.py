"""Every place where a tyre or a body met the ground in the last tick, for effects to read."""

import math
from typing import NamedTuple

from physics.chassis.rigid_body import BodyKind, BodyState, point_velocity
from physics.collision.tree import Tree, TriangleCache, gather_static
from physics.collision.triangles import NearTriangle, OrientedBox, nearest_to_origin
from physics.group_state import GroupState, SkidPoint
from physics.kernel import entry_kernel, kernel
from physics.records import Ints, Rows, grown, new_rows
from physics.vector import Axes, Vec3, cross, dot, length, splat, to_world, unit
from physics.wheel_state import STANDARD_GRAVITY, WheelState
from physics.world import World

_NO_CACHE = new_rows(TriangleCache, 1)
_WORLD_AXES = Axes(Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0))
_SCRAPE_WIDTH = 0.25  # m


class Touch:
    """Vectors are in the world frame, as at the end of the tick."""

    body: int  # row
    is_scrape: bool  # of a skid point, not a tyre
    part: int  # index of the wheel or skid point on its body
    pressure: float  # load, in nominal loads; 0 in the air, where the rest is stale
    material: int  # row
    ground: int  # body row; 0 is the static ground
    point: Vec3  # m
    normal: Vec3  # unit; for a scrape, straight up
    forward: Vec3  # unit, the way the wheel rolls
    velocity: Vec3  # m/s of the wheel or skid point
    travel: Vec3  # m/s, the same over the ground
    slip: Vec3  # m/s of the tread over the ground
    saturation: float  # combined slip, in peaks: above 1 it slides
    impact_speed: float  # m/s, of a scrape
    width: float  # m
    radius: float  # m


class StaticProbe(NamedTuple):
    tree: Tree
    found: Rows[NearTriangle]  # scratch
    no_cache: Rows[TriangleCache]  # one empty row: probes are too scattered to gain from one


class Touches:
    """After `read`: a row for each wheel, in a lasting order, and then one for each scrape."""

    def __init__(self, world: World) -> None:
        self._tables = world._tables
        self._world = world
        self._all = new_rows(Touch, 0)
        self._found = new_rows(NearTriangle, 64)
        self.rows = self._all
        self.wheel_count = 0

    @property
    def probe(self) -> StaticProbe:
        self._world._static.build_tree()  # a mesh may have come since the last tick
        return StaticProbe(self._tables.state.tree, self._found, _NO_CACHE)

    def read(self) -> None:
        state = self._tables.state
        self._all = grown(self._all, len(state.wheels) + len(state.skid_points))
        self.wheel_count, count = list_touches(
            self._all,
            state.bodies,
            state.groups,
            state.wheels,
            state.skid_points,
            state.tag_materials,
            self._world.tick_length,
        )
        self.rows = self._all[:count]


@kernel
def surface_height(probe: StaticProbe, point: Vec3, up: Vec3, reach: float) -> float:
    """Metres along `up` from a point to the nearest static ground; NaN if none is within reach."""
    box = OrientedBox(point, _WORLD_AXES, splat(reach))
    count = min(gather_static(probe.tree, probe.no_cache[0], box, probe.found, 0), len(probe.found))
    best = math.inf
    for near in probe.found[:count]:
        triangle = near.world
        facing = dot(triangle.normal, up)
        if abs(facing) > 0.3:
            height = dot(triangle.normal, triangle.a - point) / facing
            foot = point + up * height
            aside = nearest_to_origin(triangle.a - foot, triangle.b - foot, triangle.c - foot)
            if abs(height) < abs(best) and length(aside) < 1e-4:
                best = height
    return best if abs(best) <= reach else math.nan


@kernel
def read_wheel(touch: Touch, wheel: WheelState, body: BodyState, ground: BodyState) -> None:
    now, tyre = wheel.now, wheel.settings.tyre
    touch.pressure = now.normal.force / wheel.fit.nominal_load
    touch.material, touch.ground, touch.saturation = now.material, now.ground, now.saturation
    touch.normal, touch.forward = now.normal.direction, now.rolling.direction
    touch.width, touch.radius, touch.impact_speed = tyre.width, tyre.radius, 0.0

    touch.point = body.position + to_world(body.axes, now.local_point)
    touch.travel = touch.forward * now.along.speed + now.sideways.direction * now.across.speed
    touch.velocity = touch.travel + point_velocity(ground, touch.point - ground.position)
    touch.slip = touch.travel - touch.forward * (now.spin * tyre.radius)


@kernel
def read_scrape(touch: Touch, point: SkidPoint, body: BodyState, tick: float) -> None:
    arm = to_world(body.axes, point.local)
    touch.pressure = 4.0 * point.impulse / (tick * body.mass * STANDARD_GRAVITY)
    touch.point, touch.normal, touch.ground = body.position + arm, _WORLD_AXES.up, 0
    touch.velocity = point_velocity(body, arm)
    touch.travel = touch.slip = unit(touch.velocity) * point.slide_speed
    touch.forward = unit(cross(cross(touch.normal, touch.velocity), touch.normal))
    touch.saturation, touch.impact_speed = math.inf, point.impact_speed
    touch.width, touch.radius = _SCRAPE_WIDTH, 0.0


@entry_kernel
def list_touches(
    touches: Rows[Touch],
    bodies: Rows[BodyState],
    groups: Rows[GroupState],
    wheels: Rows[WheelState],
    skid_points: Rows[SkidPoint],
    tag_materials: Ints,
    tick: float,
) -> tuple[int, int]:
    """Returns the number of wheels, and of all touches."""
    count = 0
    for row in range(1, len(bodies)):
        for index in range(groups[row].wheel_count):
            wheel, touch = wheels[groups[row].first_wheel + index], touches[count]
            touch.body, touch.part, touch.is_scrape = row, index, False
            read_wheel(touch, wheel, bodies[row], bodies[wheel.now.ground])
            count += 1
    wheel_count = count
    for row in range(1, len(bodies)):
        body, group = bodies[row], groups[row]
        if body.kind == BodyKind.WHEELED and group.scraping and not body.asleep:
            for index in range(group.skid_count):
                point, touch = skid_points[group.first_skid + index], touches[count]
                if point.impulse > 0.0 and not point.is_stand:
                    touch.body, touch.part, touch.is_scrape = row, index, True
                    touch.material = tag_materials[point.tag]
                    read_scrape(touch, point, body, tick)
                    count += 1
    return wheel_count, count
