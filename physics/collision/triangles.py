"""Tests of a point or a box against one triangle."""

from typing import NamedTuple

from physics.numerics import (
    Axes,
    Vec3,
    absolute,
    anywhere,
    clamp,
    cross,
    dot,
    kernel,
    splat,
    to_local,
    where,
)


class Triangle:
    a: Vec3
    b: Vec3
    c: Vec3
    normal: Vec3  # unit, by the right-hand rule
    tag: int  # index of its material tag
    # A point's distance along the piece is dot(gradient, point) + offset. Zero if not given.
    distance_gradient: Vec3
    distance_offset: float  # m


class NearTriangle:
    """A triangle gathered for one tick, in world terms, moving with its owner."""

    world: Triangle
    owner: int  # body row; 0 is the static ground
    carrier: int  # the owner, if that is a free body; else 0
    lanes: int  # a bit for each lane whose box it touches
    local: Triangle  # in the owner's frame; unused for static ground


class OrientedBox(NamedTuple):
    centre: Vec3
    axes: Axes
    half: Vec3


class Edges(NamedTuple):
    """A triangle as two edges from one corner, with their dot products."""

    one: Vec3
    two: Vec3
    one_one: float
    one_two: float
    two_two: float


@kernel
def edges_of(one: Vec3, two: Vec3) -> Edges:
    return Edges(one, two, dot(one, one), dot(one, two), dot(two, two))


@kernel
def project_onto(edges: Edges, point: Vec3) -> tuple[float, float, float]:
    """Projects a point, given from the corner, onto the triangle's plane.

    Returns the projection's barycentric coordinates along the two edges, and its squared distance
    to the nearest edge's line, which is negative outside the triangle.
    """
    one, two, one_one, one_two, two_two = edges
    altitude = two - one * (one_two * (1.0 / one_one))  # Cramer's rule fails on a long, thin one
    area = one_one * dot(altitude, altitude)  # twice the triangle's, squared
    second = dot(point, altitude) * one_one * (1.0 / area)
    first = (dot(point, one) - second * one_two) * (1.0 / one_one)
    rest, third = 1.0 - first - second, one_one + two_two - 2.0 * one_two
    least = min(
        first * abs(first) * (1.0 / two_two),
        second * abs(second) * (1.0 / one_one),
        rest * abs(rest) * (1.0 / third),
    )
    return first, second, least * area


@kernel
def offset_from(edges: Edges, point: Vec3) -> Vec3:
    """The vector from the triangle's nearest point to a point given from the corner."""
    one, two, one_one, one_two, two_two = edges
    on_one, on_two = dot(point, one), dot(point, two)
    third, on_third = one_one + two_two - 2.0 * one_two, on_two - on_one + (one_one - one_two)
    along_one = clamp(on_one * (1.0 / one_one), 0.0, 1.0)
    along_two = clamp(on_two * (1.0 / two_two), 0.0, 1.0)
    along_third = clamp(on_third * (1.0 / third), 0.0, 1.0)

    # By how much the squared distance to each edge is less than that to the corner.
    gain_one = along_one * (2.0 * on_one - along_one * one_one)
    gain_two = along_two * (2.0 * on_two - along_two * two_two)
    gain_third = 2.0 * on_one - one_one + along_third * (2.0 * on_third - along_third * third)
    is_one, is_third = gain_one > gain_two, gain_third > max(gain_one, gain_two)
    first = where(is_third, 1.0 - along_third, where(is_one, along_one, 0.0))
    second = where(is_third, along_third, where(is_one, 0.0, along_two))

    inner_first, inner_second, _ = project_onto(edges, point)
    is_inside = min(inner_first, inner_second, 1.0 - inner_first - inner_second) >= 0.0
    return (
        point
        - one * where(is_inside, inner_first, first)
        - two * where(is_inside, inner_second, second)
    )


@kernel
def nearest_to_origin(a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    return -offset_from(edges_of(b - a, c - a), -a)


@kernel
def swept(box: OrientedBox, shift: Vec3, margin: float) -> OrientedBox:
    """A box that holds the given one all along a shift, with a margin round it."""
    growth = absolute(to_local(box.axes, shift)) * 0.5 + splat(margin)
    return OrientedBox(box.centre + shift * 0.5, box.axes, box.half + growth)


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
def inner_margin(triangle: Triangle, point: Vec3) -> float:
    """Squared distance from a point's projection to the nearest edge's line; negative outside."""
    a = triangle.a
    return project_onto(edges_of(triangle.b - a, triangle.c - a), point - a)[2]


@kernel
def boxes_touch(one: OrientedBox, two: OrientedBox) -> bool:
    """Looks for a gap along each box's axes. A few near misses get through."""
    apart = two.centre - one.centre
    for box, other in ((one, two), (two, one)):
        for axis in range(3):
            reach = dot(absolute(to_local(other.axes, box.axes[axis])), other.half)
            if abs(dot(apart, box.axes[axis])) > box.half[axis] + reach:
                return False
    return True
