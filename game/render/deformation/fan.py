"""Aims the rays: a fan across the contact arc, then a few probes where that met an obstacle."""

import math

from game.render.deformation.state import PLANE_TIER, Ray, Tyre
from physics.numerics import ZERO, Floats, Rows, Vec3, dot, kernel, to_local, to_world

HALF_ARC = math.radians(75.0)
REACH = 1.25  # in tyre radii; hits just beyond the tyre help to fit a circle
ROW_SPREAD = 0.75  # of the width, between the outer rows
MIDDLE_TIER_SAMPLES = 7
PLANE_TIER_SAMPLES = 3
FOCI = 2  # obstacles probed under one tyre
PROBE_STEPS = (0.06, 0.2, 0.4, 0.6)  # to each side of a crest, in the fan's spacings
SAME_RAY = 0.003  # rad
FLATNESS = 0.001  # m that a point may be off a plane and still be on it


@kernel
def fan_shape(tyre: Tyre) -> tuple[int, int]:
    """Rays along the arc, and rows."""
    if tyre.tier == 0:
        return tyre.profile.arc_samples, tyre.profile.lateral_rows
    if tyre.tier == PLANE_TIER:
        return PLANE_TIER_SAMPLES, 1
    return min(MIDDLE_TIER_SAMPLES, tyre.profile.arc_samples), 1


@kernel
def fan_spacing(tyre: Tyre) -> float:
    """In rad."""
    return 2.0 * HALF_ARC / (fan_shape(tyre)[0] - 1)


@kernel
def most_rays(samples: int, rows: int) -> int:
    return samples * rows + FOCI * (2 * len(PROBE_STEPS) + rows - 1)


@kernel
def row_offset(tyre: Tyre, row: int) -> float:
    rows = fan_shape(tyre)[1]
    return ROW_SPREAD * tyre.half_width * (2 * row + 1 - rows) / max(rows - 1, 1)


@kernel
def ray_direction(angle: float) -> Vec3:
    return Vec3(math.sin(angle), 0.0, -math.cos(angle))


@kernel
def aim_ray(tyre: Tyre, row: int, angle: float, ray: Ray, segment: Floats) -> None:
    """`segment` takes its start and end in the world."""
    origin = Vec3(0.0, row_offset(tyre, row), 0.0)
    ray.row, ray.angle, ray.hit, ray.normal = row, angle, False, ZERO
    ray.point = origin + ray_direction(angle) * (REACH * tyre.radius)
    start = tyre.hub + to_world(tyre.axes, origin)
    end = tyre.hub + to_world(tyre.axes, ray.point)
    for axis in range(3):
        segment[0, axis], segment[1, axis] = start[axis], end[axis]


@kernel
def aim_fan(tyre: Tyre, rays: Rows[Ray], segments: Floats, first: int) -> int:
    """Returns the next free ray."""
    samples, rows = fan_shape(tyre)
    spacing = fan_spacing(tyre)
    # One ray goes where physics found the ground. The first row alone is staggered, so that no
    # angle of a thin bar can line up the gaps of all three.
    normal = to_local(tyre.axes, tyre.ground_normal)
    bearing = math.atan2(-normal.x, normal.z) if tyre.deflection > 0.0 else 0.0
    shift = (bearing + HALF_ARC + spacing / 2) % spacing - spacing / 2
    for row in range(rows):
        start = shift - HALF_ARC + (spacing / 2 if row == 0 < rows - 1 else 0.0)
        for sample in range(samples):
            index = first + row * samples + sample
            aim_ray(tyre, row, start + sample * spacing, rays[index], segments[index])
    tyre.first_ray, tyre.ray_count = first, samples * rows
    return first + tyre.ray_count


@kernel
def meet_contact_plane(tyre: Tyre, rays: Rows[Ray]) -> int:
    """The coarsest tier: three rays against the plane that physics gives. Returns their count."""
    normal = to_local(tyre.axes, tyre.ground_normal)
    if tyre.deflection <= 0.0 or abs(normal.y) > 0.9 or not tyre.mask & tyre.ground_group:
        return 0
    height = tyre.radius * math.sqrt(1.0 - normal.y * normal.y) - tyre.deflection
    for index in range(PLANE_TIER_SAMPLES):
        ray = rays[index]
        ray.angle = math.atan2(-normal.x, normal.z) + 0.4 * (index - 1)
        direction = ray_direction(ray.angle)
        ray.row, ray.hit, ray.normal = 0, True, normal
        ray.point = direction * (-height / dot(direction, normal))
    return PLANE_TIER_SAMPLES


@kernel
def falls_away(ray: Ray, neighbour: Ray) -> bool:
    """Whether the neighbour got behind the plane that this ray hit."""
    return dot(neighbour.point - ray.point, ray.normal) < -FLATNESS


@kernel
def meets_at_edge(a: Ray, b: Ray) -> bool:
    """Whether two hits are on faces of one convex thing."""
    return a.hit and b.hit and not falls_away_inwards(a, b) and not falls_away_inwards(b, a)


@kernel
def falls_away_inwards(ray: Ray, neighbour: Ray) -> bool:
    """Whether the neighbour is in front of the plane that this ray hit: a hollow, or a step up."""
    return dot(neighbour.point - ray.point, ray.normal) > 0.0015


@kernel
def aim_probes(tyre: Tyre, rays: Rows[Ray], segments: Floats, first: int) -> int:
    """A thin log takes one ray of the fan, and a circle needs three. Returns the next free ray."""
    samples, rows = fan_shape(tyre)
    spacing = fan_spacing(tyre)
    free, taken = first, math.inf
    for _ in range(FOCI if tyre.tier == 0 else 0):
        focus = nearest_crest(tyre, rays[tyre.first_ray :], taken, 2.5 * spacing)
        if focus < 0:
            break
        crest = rays[tyre.first_ray + focus]
        taken = crest.angle
        for step in PROBE_STEPS:
            for angle in (taken - step * spacing, taken + step * spacing):
                aim_ray(tyre, crest.row, angle, rays[free], segments[free])
                free += 1
        for row in range(rows):
            if not has_ray_at(rays[tyre.first_ray + row * samples :][:samples], taken):
                aim_ray(tyre, row, taken, rays[free], segments[free])
                free += 1
    tyre.first_probe, tyre.probe_count = first, free - first
    return free


@kernel
def has_ray_at(row: Rows[Ray], angle: float) -> bool:
    nearest = math.inf
    for ray in row:
        nearest = min(nearest, abs(ray.angle - angle))
    return nearest < SAME_RAY


@kernel
def nearest_crest(tyre: Tyre, fan: Rows[Ray], taken: float, apart: float) -> int:
    """The nearest hit from which the ground falls away, `apart` from the angle `taken`; or -1."""
    samples = fan_shape(tyre)[0]
    best, nearest = -1, (1.05 * tyre.radius) ** 2
    for index in range(tyre.ray_count):
        ray, place = fan[index], index % samples
        squared = ray.point.x**2 + ray.point.z**2
        if not ray.hit or squared >= nearest or abs(ray.angle - taken) < apart:
            continue
        behind = place > 0 and falls_away(ray, fan[index - 1])
        if behind or (place < samples - 1 and falls_away(ray, fan[index + 1])):
            best, nearest = index, squared
    return best
