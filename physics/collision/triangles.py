"""Tests of a point or a box against one triangle."""

from typing import NamedTuple

from physics.kernel import kernel
from physics.lanes import anywhere, where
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
    owner: int  # body row; 0 is the static ground
    lanes: int  # a bit for each lane whose box it touches
    local: Triangle  # in the owner's frame; unused for static ground


class OrientedBox(NamedTuple):
    centre: Vec3
    axes: Axes
    half: Vec3


@kernel
def nearest_on_edge(start: Vec3, end: Vec3) -> Vec3:
    edge = end - start
    return start + edge * clamp(-dot(start, edge) / dot(edge, edge), 0.0, 1.0)


@kernel
def nearer(one: Vec3, two: Vec3) -> Vec3:
    return where(dot(two, two) < dot(one, one), two, one)


@kernel
def nearest_to_origin(a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    """The origin's foot on the plane if that is inside, else the nearest point of an edge."""
    normal = cross(b - a, c - a)
    foot = normal * (dot(a, normal) / dot(normal, normal))
    across_a = cross(normal, a)
    least_side = min(dot(across_a, b), dot(cross(normal, b), c), -dot(across_a, c))
    on_edge = nearer(nearer(nearest_on_edge(a, b), nearest_on_edge(b, c)), nearest_on_edge(c, a))
    return where(least_side >= 0.0, foot, on_edge)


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
    """Looks for a gap along the box's axes, the triangle's normal and its edges' outward normals.

    It never misses a touch. Leaving out the nine edge pairs lets a few near misses through.
    """
    a, b = to_local(box.axes, triangle.a - box.centre), to_local(box.axes, triangle.b - box.centre)
    c, normal = to_local(box.axes, triangle.c - box.centre), to_local(box.axes, triangle.normal)
    touches = abs(dot(normal, a)) <= dot(absolute(normal), box.half)
    for axis in range(3):
        touches &= min(a[axis], b[axis], c[axis]) <= box.half[axis]
        touches &= max(a[axis], b[axis], c[axis]) >= -box.half[axis]
    if anywhere(touches):
        for start, end in ((a, b), (b, c), (c, a)):
            outward = cross(end - start, normal)
            touches &= -dot(outward, start) <= dot(absolute(outward), box.half)
    return touches


@kernel
def edge_margin(start: Vec3, end: Vec3, normal: Vec3, point: Vec3) -> float:
    edge = end - start
    inward = dot(cross(normal, edge), point - start)
    return inward * abs(inward) / dot(edge, edge)


@kernel
def inner_margin(triangle: Triangle, point: Vec3) -> float:
    """Squared distance from a point in its plane to the nearest edge's line; negative outside."""
    a, b, c, normal = triangle.a, triangle.b, triangle.c, triangle.normal
    return min(
        edge_margin(a, b, normal, point),
        edge_margin(b, c, normal, point),
        edge_margin(c, a, normal, point),
    )
