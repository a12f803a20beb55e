"""Questions about the static ground that a kernel can ask, for effects and drawing."""

import math
from typing import NamedTuple

from physics.collision.tree import Tree, TriangleCache, gather_static
from physics.collision.triangles import NearTriangle, OrientedBox, nearest_to_origin
from physics.numerics import Axes, Rows, Vec3, dot, kernel, length, splat

_WORLD_AXES = Axes(Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0))


class StaticProbe(NamedTuple):
    tree: Tree
    found: Rows[NearTriangle]  # scratch
    no_cache: Rows[TriangleCache]  # one empty row: probes are too scattered to gain from one


@kernel
def find_triangles(probe: StaticProbe, centre: Vec3, axes: Axes, half_size: Vec3) -> int:
    """Lists in `probe.found` those that touch a box. The count can exceed the room there."""
    box = OrientedBox(centre, axes, half_size)
    return gather_static(probe.tree, probe.no_cache[0], box, probe.found, 0)


@kernel
def surface_height(probe: StaticProbe, point: Vec3, up: Vec3, reach: float) -> float:
    """Metres along `up` from a point to the nearest static ground; NaN if none is within reach."""
    count = min(find_triangles(probe, point, _WORLD_AXES, splat(reach)), len(probe.found))
    best = math.inf
    for near in probe.found[:count]:
        triangle = near.world
        facing = dot(triangle.normal, up)
        if abs(facing) > 0.3:
            height = dot(triangle.normal, triangle.a - point) / facing
            hit = point + up * height
            aside = nearest_to_origin(triangle.a - hit, triangle.b - hit, triangle.c - hit)
            if abs(height) < abs(best) and length(aside) < 1e-4:
                best = height
    return best if abs(best) <= reach else math.nan
