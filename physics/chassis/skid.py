"""Skid points: the corners of a vehicle's body, each of which reports the scrapes nearest to it."""

from physics.chassis.hitch import Coupling
from physics.numerics import Rows, Vec3, kernel, length

SKIN = 0.04  # m, the radius to which a vehicle's corners and edges are rounded
# A stand's foot is a large ball, so that it finds the ground and jacks up a nose that is too low.
FOOT_RADIUS = 0.25  # m


class CornerSoil:
    """The soil under a corner of the body, in the world frame."""

    is_near: bool  # the corner may reach it in this tick
    normal: Vec3  # unit, upward
    level: float  # m: dot(normal, any point of its surface)
    tag: int
    bearing: float  # N that it bears at a depth of a metre
    n: float  # Bekker's exponent
    mobility: float  # 1/kg, of the body at this corner
    arm: Vec3  # m from the centre of mass, in this substep
    depth: float  # m, likewise
    force: Vec3  # N on the corner


class SkidPoint:
    """All but the first two are of the last tick."""

    local: Vec3  # m, in the body frame
    is_stand: bool  # a trailer's leg, down only while it is uncoupled; it is the last point
    impulse: float  # N s
    place: Vec3  # m, where that acted, in the body frame
    slide: Vec3  # m/s over what it touched, in the world frame
    slide_speed: float  # m/s
    impact_speed: float  # m/s, the fastest approach
    tag: int  # of what it last touched
    soil: CornerSoil


@kernel
def note_scrape(
    point: SkidPoint, place: Vec3, impulse: float, approach_speed: float, slide: Vec3, tag: int
) -> None:
    """The point keeps the mean place of the tick's scrapes."""
    point.impulse += impulse
    point.place += (place - point.place) * (impulse / point.impulse)
    point.impact_speed = max(point.impact_speed, approach_speed)
    point.slide, point.slide_speed, point.tag = slide, length(slide), tag


@kernel
def is_on_stand(coupling: Coupling, points: Rows[SkidPoint]) -> bool:
    return points[len(points) - 1].is_stand and not coupling.tractor
