"""Every place where a tyre or a body bore on something in the last tick, for effects to read."""

import math

from physics.chassis.rigid_body import STANDARD_GRAVITY, BodyKind, BodyState, point_velocity
from physics.chassis.skid import SkidPoint
from physics.collision.probe import StaticProbe
from physics.numerics import (
    Ints,
    Packs,
    Rows,
    Vec3,
    cross,
    entry_kernel,
    grown,
    kernel,
    new_rows,
    to_world,
    unit,
)
from physics.objects.mesh import StaticGround
from physics.solver.group_row import GroupRow
from physics.solver.outputs import WheelOutput
from physics.solver.tables import Tables

_UP = Vec3(0.0, 0.0, 1.0)
_SCRAPE_WIDTH = 0.25  # m


class Touch:
    """Vectors are in the world frame, as at the end of the tick."""

    body: int  # row
    is_scrape: bool  # of the body, not a tyre
    part: int  # index of the wheel, or of the nearest skid point, on its body
    pressure: float  # load, in nominal loads; 0 in the air, where the rest is stale
    material: int  # row
    ground: int  # body row; 0 is the static ground
    point: Vec3  # m
    normal: Vec3  # unit; for a scrape, straight up
    forward: Vec3  # unit, the way the wheel rolls
    velocity: Vec3  # m/s of the wheel or the scraping place
    travel: Vec3  # m/s of that over the ground
    slip: Vec3  # m/s of the tread over the ground
    saturation: float  # combined slip, 1 at the peak; above that it slides
    impact_speed: float  # m/s, of a scrape
    width: float  # m
    radius: float  # m


class Touches:
    """Made by `world.touches()`. After `read`, `rows` has one for each wheel, in a lasting order,
    and then one for each scrape."""

    def __init__(self, tables: Tables, static: StaticGround) -> None:
        self._tables, self._static = tables, static
        self._all = new_rows(Touch, 0)
        self.rows = self._all
        self.wheel_count = 0

    @property
    def probe(self) -> StaticProbe:
        return self._static.probe

    def read(self) -> None:
        state = self._tables.state
        self._all = grown(self._all, len(state.wheels) + len(state.skid_points))
        self.wheel_count, count = list_touches(
            self._all,
            state.bodies,
            state.groups,
            self._tables.outputs.wheels,
            state.skid_points,
            state.ground.tag_materials,
            float(self._tables.tick.length),
        )
        self.rows = self._all[:count]


@kernel
def read_wheel(touch: Touch, wheel: WheelOutput, body: BodyState, ground: BodyState) -> None:
    touch.pressure = wheel.load / wheel.nominal_load
    touch.material, touch.ground, touch.saturation = wheel.material, wheel.ground, wheel.saturation
    touch.normal, touch.forward = wheel.normal, wheel.forward
    touch.width, touch.radius, touch.impact_speed = wheel.width, wheel.radius, 0.0

    touch.point = body.position + to_world(body.axes, wheel.contact_point)
    touch.travel = wheel.forward * wheel.longitudinal_speed + wheel.left * wheel.lateral_speed
    touch.velocity = touch.travel + point_velocity(ground, touch.point - ground.position)
    touch.slip = touch.travel - wheel.forward * (wheel.spin * wheel.rolling_radius)


@kernel
def read_scrape(touch: Touch, point: SkidPoint, body: BodyState, tick: float) -> None:
    arm = to_world(body.axes, point.place)
    touch.pressure = 4.0 * point.impulse / (tick * body.mass * STANDARD_GRAVITY)
    touch.point, touch.normal, touch.ground = body.position + arm, _UP, 0
    touch.velocity = point_velocity(body, arm)
    touch.travel = touch.slip = point.slide
    touch.forward = unit(cross(cross(touch.normal, touch.velocity), touch.normal))
    touch.saturation, touch.impact_speed = math.inf, point.impact_speed
    touch.width, touch.radius = _SCRAPE_WIDTH, 0.0


@entry_kernel
def list_touches(
    touches: Rows[Touch],
    bodies: Rows[BodyState],
    groups: Rows[GroupRow],
    wheels: Packs[WheelOutput],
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
            read_wheel(touch, wheel, bodies[row], bodies[wheel.ground])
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
