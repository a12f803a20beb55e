"""Skid points: the corners of a vehicle's body, each of which reports the scrapes nearest to it."""

from physics.chassis.hitch import Coupling
from physics.numerics import Rows, Vec3, kernel

SKIN = 0.04  # m, the radius to which a vehicle's corners and edges are rounded
# A stand's foot is a large ball, so that it finds the ground and jacks up a nose that is too low.
FOOT_RADIUS = 0.25  # m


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


@kernel
def is_on_stand(coupling: Coupling, points: Rows[SkidPoint]) -> bool:
    return points[len(points) - 1].is_stand and not coupling.tractor
