"""Spares Bullet the rays of a tyre that has only one flat face within reach, as most have."""

import math

from game.render.deformation.fan import REACH
from game.render.deformation.state import Tyre
from physics import BodyOutput, NearTriangle, StaticProbe, find_triangles, inner_margin
from physics.numerics import ZERO, Floats, Rows, Vec3, dot, kernel

_ON_PLANE = 1e-6  # m


@kernel
def triangles_in_reach(tyre: Tyre, probe: StaticProbe) -> int:
    """Lists the level's in `probe.found`. The count can exceed the room there."""
    reach = REACH * tyre.radius
    return find_triangles(probe, tyre.hub, tyre.axes, Vec3(reach, tyre.half_width, reach))


@kernel
def meet_flat_ground(
    tyre: Tyre, segments: Floats, hits: Floats, found: Rows[NearTriangle], bodies: Rows[BodyOutput]
) -> bool:
    """Fills the fan's hits as Bullet would, or returns False if more than a plane is in reach."""
    if is_by_a_body(tyre, REACH * tyre.radius + tyre.half_width, bodies):
        return False
    up, height = nearest_plane(tyre.hub, found)
    for near in found:
        for corner in (near.world.a, near.world.b, near.world.c):
            if dot(corner - tyre.hub, up) + height > _ON_PLANE:
                return False

    for index in range(tyre.first_ray, tyre.first_ray + tyre.ray_count):
        start = Vec3(segments[index, 0, 0], segments[index, 0, 1], segments[index, 0, 2])
        path = Vec3(segments[index, 1, 0], segments[index, 1, 1], segments[index, 1, 2]) - start
        above, fall = dot(start - tyre.hub, up) + height, -dot(path, up)
        hits[index, 0] = above / fall if above < fall else 1.0
        hits[index, 1], hits[index, 2], hits[index, 3] = up
        if above <= 0.0 or (above < fall and not is_covered(start + path * (above / fall), found)):
            return False  # the tyre is on its side, or by an edge or a hole
    return True


@kernel
def is_by_a_body(tyre: Tyre, reach: float, bodies: Rows[BodyOutput]) -> bool:
    for row in range(1, len(bodies)):
        away, apart = bodies[row].position - tyre.hub, bodies[row].reach + reach
        if row != tyre.body and bodies[row].reach > 0.0 and dot(away, away) < apart * apart:
            return True
    return False


@kernel
def nearest_plane(point: Vec3, found: Rows[NearTriangle]) -> tuple[Vec3, float]:
    """Its normal towards the point, and the point's height over it; infinite if there is none."""
    up, least = ZERO, math.inf
    for near in found:
        height = dot(point - near.world.a, near.world.normal)
        if abs(height) < least:
            up, least = near.world.normal * math.copysign(1.0, height), abs(height)
    return up, least


@kernel
def is_covered(point: Vec3, found: Rows[NearTriangle]) -> bool:
    for near in found:
        is_on_plane = abs(dot(point - near.world.a, near.world.normal)) < _ON_PLANE
        if is_on_plane and inner_margin(near.world, point) > -(_ON_PLANE**2):
            return True
    return False
