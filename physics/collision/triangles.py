"""Tests of a point or a box against one triangle."""

import math
from typing import NamedTuple

from physics.kernel import kernel
from physics.vector import Axes, Vec3, absolute, clamp, cross, dot, to_local


class Triangle:
    a: Vec3
    b: Vec3
    c: Vec3
    normal: Vec3  # unit, by the right-hand rule
    tag: int  # index of its material tag
    run: Vec3  # distance along its piece is dot(run, point) + run_offset; zero if not given
    run_offset: float


class NearTriangle:
    """A triangle gathered for one tick, in world terms, moving with its owner."""

    world: Triangle
    local: Triangle  # in the owner's frame; unused for static ground
    owner: int  # body row; 0 is the static ground
    depth: float  # m, of the tyre in this triangle, in the space where the tyre is a sphere
    margin: float  # m2, `inner_margin` of the tyre's foot on its plane
    push: Vec3  # unit, from the triangle to the hub, in that space


class OrientedBox(NamedTuple):
    centre: Vec3
    axes: Axes
    half: Vec3


@kernel
def nearest_to_origin(a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    """The origin's foot on the plane if that is inside, else the nearest point of an edge."""
    normal = cross(b - a, c - a)
    nearest = normal * (dot(a, normal) / dot(normal, normal))
    least = math.inf
    for start, end in ((a, b), (b, c), (c, a)):
        edge = end - start
        if dot(cross(start, edge), normal) < 0.0:  # the foot is beyond this edge
            point = start + edge * clamp(-dot(start, edge) / dot(edge, edge), 0.0, 1.0)
            if dot(point, point) < least:
                nearest, least = point, dot(point, point)
    return nearest


@kernel
def world_extent(box: OrientedBox) -> Vec3:
    """Half the size of the box's bounds along the world's axes."""
    return (
        absolute(box.axes.forward) * box.half.x
        + absolute(box.axes.left) * box.half.y
        + absolute(box.axes.up) * box.half.z
    )


@kernel
def box_touches(box: OrientedBox, triangle: Triangle) -> bool:
    """Looks for a gap along the triangle's normal, its edges' outward normals and the box's axes.

    It never misses a touch. Leaving out the nine edge pairs lets a few near misses through.
    """
    normal = triangle.normal
    a, b, c = triangle.a - box.centre, triangle.b - box.centre, triangle.c - box.centre
    if abs(dot(normal, a)) > reach_along(box, normal):
        return False
    for start, end in ((a, b), (b, c), (c, a)):
        outward = cross(end - start, normal)
        if -dot(outward, start) > reach_along(box, outward):
            return False
    a, b, c = to_local(box.axes, a), to_local(box.axes, b), to_local(box.axes, c)
    for axis in range(3):
        low, high = min(a[axis], b[axis], c[axis]), max(a[axis], b[axis], c[axis])
        if low > box.half[axis] or high < -box.half[axis]:
            return False
    return True


@kernel
def reach_along(box: OrientedBox, direction: Vec3) -> float:
    return dot(absolute(to_local(box.axes, direction)), box.half)


@kernel
def inner_margin(triangle: Triangle, point: Vec3) -> float:
    """Squared distance from a point in its plane to the nearest edge's line; negative outside."""
    least = math.inf
    a, b, c = triangle.a, triangle.b, triangle.c
    for start, end in ((a, b), (b, c), (c, a)):
        edge = end - start
        inward = dot(cross(triangle.normal, edge), point - start)
        least = min(least, inward * abs(inward) / dot(edge, edge))
    return least
