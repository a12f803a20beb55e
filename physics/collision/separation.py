"""How far apart two solids are, now and where they first meet in a substep.

The distance between the cores is found by GJK (Gilbert, Johnson and Keerthi). Contacts keep the
skins apart, so the cores overlap only after a crush or an assigned pose.
"""

import math
from typing import NamedTuple

from physics.collision.hulls import Hulls
from physics.collision.solid import (
    Solid,
    SolidKind,
    face_count,
    face_normal,
    support,
    velocity_at,
)
from physics.collision.triangles import inner_margin
from physics.numerics import ZERO, Vec3, clamp, cross, dot, kernel, length
from physics.numerics.kernels import shared_kernel

_PRECISION = 1e-10  # m, of a distance
_MOST_SUPPORTS = 40
_TOUCHING = 1e-3  # m, the gap at which advancing stops
_MOST_ADVANCES = 6


class Separation(NamedTuple):
    gap: float  # m between the skins; negative is an overlap
    normal: Vec3  # unit, from the second solid to the first
    point: Vec3  # m, on the second's core
    shift: Vec3  # m by which the first was moved on
    is_deep: bool  # the cores overlap, so `point` may lie beside the contact


@kernel
def nearest_on_face(a: Vec3, b: Vec3, c: Vec3) -> tuple[Vec3, float, float]:
    """The point nearest the origin, and its weights on b and c. The edge bc is not tried.

    The corners may coincide, as those of a simplex do until it has three.
    """
    ab, ac = b - a, c - a
    normal = cross(ab, ac)
    area = dot(normal, normal)
    if area > 1e-20 * dot(ab, ab) * dot(ac, ac):
        on_b, on_c = dot(normal, cross(ac, a)) / area, dot(normal, cross(a, ab)) / area
        if min(on_b, on_c, 1.0 - on_b - on_c) >= 0.0:
            return normal * (dot(normal, a) / area), on_b, on_c
    on_b = clamp(-dot(a, ab) / max(dot(ab, ab), 1e-300), 0.0, 1.0)
    on_c = clamp(-dot(a, ac) / max(dot(ac, ac), 1e-300), 0.0, 1.0)
    by_b, by_c = a + ab * on_b, a + ac * on_c
    if dot(by_b, by_b) <= dot(by_c, by_c):
        return by_b, on_b, 0.0
    return by_c, 0.0, on_c


@kernel
def encloses_origin(a: Vec3, b: Vec3, c: Vec3, d: Vec3) -> bool:
    ab, cd = cross(a, b), cross(c, d)
    volumes = dot(b, cd), -dot(a, cd), dot(ab, d), -dot(ab, c)
    is_flat = not abs(dot(cross(b - a, c - a), d - a)) > 1e-14 * length(ab) * length(d - a)
    return not is_flat and (min(volumes) > 0.0 or max(volumes) < 0.0)


@kernel
def core_offset(one: Solid, two: Solid, hulls: Hulls, shift: Vec3) -> tuple[Vec3, Vec3]:
    """The shortest vector from the second core to the first, and its start. Zero if they meet."""
    offset = one.centre + shift - two.centre
    point = support(two, hulls, offset)
    offset = support(one, hulls, -offset) + shift - point
    simplex, on_two = (offset, offset, offset), (point, point, point)
    for _ in range(_MOST_SUPPORTS):
        squared = dot(offset, offset)
        start = support(two, hulls, offset)
        new = support(one, hulls, -offset) + shift - start
        if squared - dot(offset, new) <= _PRECISION * math.sqrt(squared):
            break
        if dot(offset, new) < 0.0 and encloses_origin(simplex[0], simplex[1], simplex[2], new):
            return ZERO, point
        best, least = -1, squared
        for index in range(3):
            after = (index + 1) % 3
            nearest, on_b, on_c = nearest_on_face(new, simplex[index], simplex[after])
            if dot(nearest, nearest) < least:
                best, least, offset = index, dot(nearest, nearest), nearest
                point = start + (on_two[index] - start) * on_b + (on_two[after] - start) * on_c
        if best < 0:
            break
        after = (best + 1) % 3
        simplex, on_two = (new, simplex[best], simplex[after]), (start, on_two[best], on_two[after])
    return offset, point


@shared_kernel
def separation_along(one: Solid, two: Solid, hulls: Hulls, shift: Vec3, normal: Vec3) -> Separation:
    """The gap along one direction, which is never more than the true one."""
    lowest = support(one, hulls, -normal) + shift
    distance = dot(normal, lowest - support(two, hulls, normal))
    gap = distance - one.skin - two.skin
    return Separation(gap, normal, lowest - normal * distance, shift, distance < 0.0)


@kernel
def least_overlap(one: Solid, two: Solid, hulls: Hulls, shift: Vec3) -> Separation:
    """Along a face's normal. A triangle has no inside, so the first's centre keeps its side."""
    own, centre = face_count(two, hulls), one.centre + shift
    best = Separation(-math.inf, one.axes.up, centre, shift, True)
    for index in range(own + face_count(one, hulls)):
        if index < own:
            normal = face_normal(two, hulls, index, centre)
        else:
            normal = -face_normal(one, hulls, index - own, two.centre - shift)
        is_through = two.kind == SolidKind.TRIANGLE and (
            dot(normal, face_normal(two, hulls, 0, centre)) < -0.1
        )
        if dot(normal, normal) > 0.5 and not is_through:
            found = separation_along(one, two, hulls, shift, normal)
            if found.gap > best.gap:
                point = found.point if index < own else support(two, hulls, normal)
                best = Separation(found.gap, normal, point, shift, True)
    return best


@kernel
def separation(one: Solid, two: Solid, hulls: Hulls, shift: Vec3) -> Separation:
    """With the first solid moved by `shift`. Only the second may be a triangle."""
    if two.kind == SolidKind.TRIANGLE:
        normal = face_normal(two, hulls, 0, one.centre)
        over_face = separation_along(one, two, hulls, shift, normal)
        if not over_face.is_deep and inner_margin(two.triangle, over_face.point) >= 0.0:
            return over_face
    offset, point = core_offset(one, two, hulls, shift)
    distance = length(offset)
    if distance < 1e3 * _PRECISION:
        return least_overlap(one, two, hulls, shift)
    gap = distance - one.skin - two.skin
    return Separation(gap, offset * (1.0 / distance), point, shift, False)


@shared_kernel
def first_meeting(one: Solid, two: Solid, hulls: Hulls, step: float) -> Separation:
    """The separation where the first solid's straight path meets the second, or passes it.

    This is conservative advancement. A contact taken at the start of the substep would stop a fast
    body at a pole that it was going to miss.
    """
    path = (velocity_at(one, one.centre) - velocity_at(two, one.centre)) * step
    share, advances = 0.0, 0
    while True:
        found = separation(one, two, hulls, path * share)
        closing, advances = -dot(path, found.normal), advances + 1
        is_clear = found.gap >= closing * (1.0 - share)
        if found.gap < _TOUCHING or is_clear or advances == _MOST_ADVANCES:
            return found
        share += (found.gap - 0.5 * _TOUCHING) / closing
