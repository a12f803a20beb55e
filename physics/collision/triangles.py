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
def separates(axis: Vec3, half: Vec3, a: Vec3, b: Vec3, c: Vec3) -> bool:
    reach = dot(absolute(axis), half)
    at_a, at_b, at_c = dot(axis, a), dot(axis, b), dot(axis, c)
    return min(at_a, min(at_b, at_c)) > reach or max(at_a, max(at_b, at_c)) < -reach


@kernel
def box_touches(box: OrientedBox, triangle: Triangle) -> bool:
    """The separating-axis test: the triangle's normal, the box's three, and nine edge pairs."""
    reach = dot(absolute(to_local(box.axes, triangle.normal)), box.half)
    if abs(dot(triangle.normal, triangle.a - box.centre)) > reach:
        return False
    a = to_local(box.axes, triangle.a - box.centre)
    b = to_local(box.axes, triangle.b - box.centre)
    c = to_local(box.axes, triangle.c - box.centre)
    for axis in (Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0)):
        for normal in (axis, cross(axis, b - a), cross(axis, c - b), cross(axis, a - c)):
            if separates(normal, box.half, a, b, c):
                return False
    return True
