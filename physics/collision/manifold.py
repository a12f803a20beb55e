"""The few points at which two solids bear on each other: one's face, clipped to the other's."""

import math
from typing import NamedTuple

from physics.collision.hulls import MAX_CORNERS, Hulls, Point
from physics.collision.separation import Separation
from physics.collision.solid import Solid, face_towards, velocity_at
from physics.numerics import ZERO, Rows, Vec3, by_reference, cross, dot, kernel, length, new_rows
from physics.numerics.kernels import shared_kernel

MAX_POINTS = 8  # that `thin_out` keeps
_ROOM = 2 * MAX_CORNERS + 2  # the most corners of a clipped face
_LEAST_FACING = 0.5  # cosine between a face and the normal, below which it bears on nothing
_SAME_PLACE = 0.005  # m
_SAME_GAP = 1e-5  # m
_GAP_WEIGHT = 20.0  # m of spread that a metre of gap costs a point in `thin_out`


class ManifoldPoint:
    """At the start of the substep, in the world frame."""

    on_one: Vec3  # m, on the first solid's skin
    on_two: Vec3
    normal: Vec3  # unit, from the second solid to the first
    end_gap: float  # m at the end of the substep, if neither changes its velocity
    tag: int  # of the second solid
    spread: float  # m to the nearest point that `thin_out` has kept


@by_reference
class Manifold(NamedTuple):
    """Scratch."""

    points: Rows[ManifoldPoint]
    face: Rows[Point]
    other_face: Rows[Point]
    clipped: Rows[Point]


def new_manifold() -> Manifold:
    return Manifold(new_rows(ManifoldPoint, 3 * _ROOM), *(new_rows(Point, _ROOM) for _ in range(3)))


@kernel
def clip(
    polygon: Rows[Point], count: int, prism: Rows[Point], sides: int, axis: Vec3, spare: Rows[Point]
) -> int:
    """Cuts a polygon down to what lies over another along an axis (Sutherland and Hodgman)."""
    turn = dot(cross(prism[1].at - prism[0].at, prism[2].at - prism[0].at), axis)
    for side in range(sides):
        corner = prism[side].at
        inward = cross(axis, prism[(side + 1) % sides].at - corner) * math.copysign(1.0, turn)
        kept = 0
        for index in range(count):
            start, end = polygon[index].at, polygon[(index + 1) % count].at
            before, after = dot(inward, start - corner), dot(inward, end - corner)
            if before >= 0.0 and kept < _ROOM:
                spare[kept].at, kept = start, kept + 1
            if before * after < 0.0 and kept < _ROOM:
                spare[kept].at, kept = start + (end - start) * (before / (before - after)), kept + 1
        count = kept
        for index in range(count):
            polygon[index].at = spare[index].at
    return count


@shared_kernel
def add_points(
    manifold: Manifold,
    count: int,
    one: Solid,
    two: Solid,
    hulls: Hulls,
    found: Separation,
    has_witness: bool,
    step: float,
    margin: float,
) -> int:
    """Adds those that come within the margin in this substep, and returns the new count.

    `has_witness` says that the separation's own point is one of them.
    """
    normal, skins = found.normal, one.skin + two.skin
    facing, corners = face_towards(one, hulls, -normal, manifold.face)
    other_facing, other_corners = face_towards(two, hulls, normal, manifold.other_face)
    for corner in manifold.face[:corners]:
        corner.at += found.shift

    # The reference face is the flatter one. The other is clipped, and measured from it.
    flatness = -dot(facing, normal) if corners > 2 else 0.0
    other_flatness = dot(other_facing, normal) if other_corners > 2 else 0.0
    is_first = flatness > other_flatness
    reference, incident = manifold.other_face, manifold.face
    if is_first:
        reference, incident, corners, other_corners = incident, reference, other_corners, corners
    plane = facing if is_first else other_facing
    if max(flatness, other_flatness) < _LEAST_FACING:
        corners = 0
    else:
        corners = clip(incident, corners, reference, other_corners, normal, manifold.clipped)

    least = math.inf
    for index in range(corners + 1):
        if index < corners:
            at = incident[index].at
            height = dot(plane, at - reference[0].at) / dot(plane, normal)
            point, distance = (at, -height) if is_first else (at - normal * height, height)
            gap = distance - skins
            if gap < found.gap - margin:  # a face that is behind the reference, not on it
                continue
            least = min(least, gap)
        elif has_witness and least > (1e9 if found.is_deep else found.gap + _SAME_GAP):
            point, gap = found.point, found.gap
        else:
            break
        new = manifold.points[count]
        new.on_two, new.normal, new.tag = point + normal * two.skin, normal, two.triangle.tag
        new.on_one = new.on_two + normal * gap - found.shift
        velocity = velocity_at(one, new.on_one) - velocity_at(two, new.on_two)
        gap = dot(normal, new.on_one - new.on_two)
        new.end_gap = gap + dot(velocity, normal) * step
        count += min(gap, new.end_gap) < margin
    return count


@kernel
def is_nearly_full(manifold: Manifold, count: int) -> bool:
    return count + _ROOM + 2 > len(manifold.points)


@shared_kernel
def thin_out(points: Rows[ManifoldPoint], count: int, size: float) -> int:
    """Keeps the deepest point, and then each time the one most unlike those kept.

    Opposite normals are as unlike as places twice `size` metres apart. Returns the new count.
    """
    place, normal = ZERO, ZERO
    for kept in range(min(count, MAX_POINTS)):
        best, most = -1, -math.inf
        for index in range(kept, count):
            point = points[index]
            unlike = length(point.on_one - place) + size * length(point.normal - normal)
            point.spread = min(point.spread, unlike) if kept else 1e3
            score = point.spread - _GAP_WEIGHT * point.end_gap
            if point.spread > min(_SAME_PLACE, 0.1 * size) and score > most + 1e-6:
                best, most = index, score
        if best < 0:
            return kept
        points[count] = points[best]
        points[best] = points[kept]
        points[kept] = points[count]
        place, normal = points[kept].on_one, points[kept].normal
    return min(count, MAX_POINTS)
