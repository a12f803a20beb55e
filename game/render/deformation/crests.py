"""Turns rays of the fan on to the level's small crests. A thin pipe would slip between two."""

import math

from game.render.deformation.fan import aim_ray, fan_shape, fan_spacing, row_offset
from game.render.deformation.state import Ray, Tyre
from physics import NearTriangle
from physics.numerics import Floats, Rows, Vec3, clamp, dot, kernel, length, to_local

INSIDE_FACE = 0.0002  # m from a face's edge, so that Bullet's float32 ray does not miss it


@kernel
def aim_at_crests(tyre: Tyre, near: Rows[NearTriangle], rays: Rows[Ray], segments: Floats) -> None:
    """Each ray notes the nearest point of any short face in its sector; the local minima win."""
    samples, rows = fan_shape(tyre)
    first, spacing = tyre.first_ray, fan_spacing(tyre)
    fan = rays[first : first + tyre.ray_count]
    for ray in fan:
        ray.crest_distance = math.inf
    for each in near:
        a = to_local(tyre.axes, each.world.a - tyre.hub)
        b = to_local(tyre.axes, each.world.b - tyre.hub)
        c = to_local(tyre.axes, each.world.c - tyre.hub)
        for row in range(rows):
            is_cut, start, end = section(a, b, c, row_offset(tyre, row))
            if is_cut and length(end - start) < spacing * tyre.radius:
                note_crest(tyre, nearest_on(start, end), fan[row * samples : (row + 1) * samples])
    for index in range(len(fan)):
        ray, place = fan[index], index % samples
        behind = fan[index - 1].crest_distance if place > 0 else math.inf
        ahead = fan[index + 1].crest_distance if place < samples - 1 else math.inf
        if ray.crest_distance < behind and ray.crest_distance <= ahead:
            aim_ray(tyre, ray.row, ray.crest_angle, ray, segments[first + index])


@kernel
def section(a: Vec3, b: Vec3, c: Vec3, y: float) -> tuple[bool, Vec3, Vec3]:
    """Whether the plane at `y` cuts a triangle, and the ends of the cut, moved to y = 0."""
    if (a.y > y) == (b.y > y):
        a, c = c, a
    elif (a.y > y) == (c.y > y):
        a, b = b, a
    if (a.y > y) == (b.y > y):  # otherwise `a` is now alone on its side
        return False, a, a
    start = a + (b - a) * ((y - a.y) / (b.y - a.y))
    end = a + (c - a) * ((y - a.y) / (c.y - a.y))
    return True, Vec3(start.x, 0.0, start.z), Vec3(end.x, 0.0, end.z)


@kernel
def nearest_on(start: Vec3, end: Vec3) -> Vec3:
    """The point of a segment that is nearest to the origin, just short of its ends."""
    along = end - start
    size = max(length(along), 1e-9)
    inset = min(INSIDE_FACE / size, 0.5)
    return start + along * clamp(-dot(start, along) / size**2, inset, 1.0 - inset)


@kernel
def note_crest(tyre: Tyre, point: Vec3, row: Rows[Ray]) -> None:
    distance = length(point)
    if distance < tyre.radius:
        angle = math.atan2(point.x, -point.z)
        place = math.floor((angle - row[0].angle) / fan_spacing(tyre) + 0.5)
        if 0 <= place < len(row) and distance < row[place].crest_distance:
            row[place].crest_distance, row[place].crest_angle = distance, angle
