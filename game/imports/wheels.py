"""Finds the wheels of a model. Everything is in the vehicle's frame: x forward, y left, z up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from game.formats.gltf import Primitive
from game.formats.mesh import Floats, Indices, merged, unit
from game.formats.names import end_named, names_a_caliper, names_a_wheel

# Least reach over greatest: a hexagon has 0.87 and a square 0.71.
_ROUND, _SQUARE = 0.84, 0.68
# How far a wheel can be above the lowest, in radii. A named one may be posed on its suspension.
_LIFT, _NAMED_LIFT = 0.3, 0.8
_SLENDEREST = 0.04  # least size over greatest; a road train has 0.05, and a level less
_CUT_AT = 60_000  # vertices
_TURNS = np.linspace(0, 2 * np.pi, 24, endpoint=False)


@dataclass(frozen=True, eq=False)
class FoundWheel:
    hub: Floats
    axle: Floats  # unit, to the left
    radius: float
    width: float
    rim_radius: float  # 0 if the model does not show it
    is_named: bool
    end: int  # by its name: 1 front, -1 rear, 0 unknown


def wheel_axes(axle: Floats) -> Floats:
    """Rows: forward, the axle, and up."""
    forward = unit(np.cross(axle, (0.0, 0.0, 1.0)))
    return np.array([forward, axle, np.cross(forward, axle)])


def find_wheels(primitives: Sequence[Primitive]) -> list[FoundWheel]:
    """Upright round parts that stand on the ground. Those named as wheels come first."""
    points = np.concatenate([each.mesh.vertices for each in primitives])
    size = np.ptp(points, axis=0)
    if size.min() < _SLENDEREST * size.max():
        return []
    length = float(size[0])
    meshes = [*primitives, *_rejoined(primitives)]
    named = [each for each in meshes if _is_named(each)]
    found: list[FoundWheel] = []
    for group, roundness in ((named, _ROUND), (meshes, _ROUND), (named, _SQUARE)):
        discs = [disc for each in group for disc in _discs(each, 0.02 * length, roundness)]
        found = max(found, _grounded(_outermost(discs)), key=len)
        if len(found) >= 3:
            break
    pieces = [(each, islands(each)) for each in primitives] if found else []
    return [_with_tread_blocks(wheel, pieces) for wheel in found]


def islands(primitive: Primitive) -> list[Indices]:
    """The rows of the triangles of each connected piece. Vertices at one place count as joined."""
    vertices = primitive.mesh.vertices
    cells = np.rint((vertices - vertices.min(axis=0)) / np.ptp(vertices, axis=0).max() * 1e6)
    _, welded = np.unique(cells.astype(np.int64) @ (1, 1 << 20, 1 << 40), return_inverse=True)
    corners = welded[primitive.mesh.triangles]
    roots = np.arange(welded.max() + 1)
    while np.ptp(labels := roots[corners], axis=1).any():
        np.minimum.at(roots, labels.ravel(), labels.min(axis=1).repeat(3))
        while (roots[roots] != roots).any():
            roots = roots[roots]
    order = np.argsort(labels[:, 0], kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order, 0])) + 1)


def turning_with(
    primitive: Primitive,
    pieces: list[Indices],
    hub: Floats,
    axle: Floats,
    size: tuple[float, float],
) -> NDArray[np.bool_]:
    """Which triangles lie within a wheel, in pieces that stay within its radius.

    Of a piece that runs on past its width, only an axle with wheels welded to it counts.
    """
    radius, width = size
    x, y, z = wheel_axes(axle) @ (primitive.mesh.vertices - hub).T
    radii, triangles = np.hypot(x, z), primitive.mesh.triangles
    is_in_line = (radii < 1.04 * radius)[triangles].all(axis=1)
    is_inside = is_in_line & (abs(y) < width / 2 + 0.25 * radius)[triangles].all(axis=1)
    turning = np.zeros(len(triangles), bool)
    if is_inside.any() and not names_a_caliper((primitive.material.name, *primitive.names)):
        is_tread = is_inside & (radii > 0.95 * radius)[triangles].any(axis=1)
        for rows in pieces:
            if is_inside[rows].all() or (is_in_line[rows].all() and is_tread[rows].any()):
                turning[rows] = is_inside[rows]
    return turning


def _rejoined(primitives: Sequence[Primitive]) -> Iterator[Primitive]:
    """Exporters cut a large mesh into parts that 16-bit indices can serve, even through a tyre."""
    large = [each for each in primitives if len(each.mesh.vertices) > _CUT_AT]
    for material, first in {each.material: each for each in large}.items():
        parts = [each.mesh for each in primitives if each.material is material]
        if len(parts) > 1:
            yield replace(first, names=(), mesh=merged(parts))


def _is_named(primitive: Primitive) -> bool:
    return names_a_wheel((*primitive.names, primitive.material.name))


def _discs(primitive: Primitive, least_radius: float, roundness: float) -> Iterator[FoundWheel]:
    if np.ptp(primitive.mesh.vertices[:, 2]) < 2 * least_radius:
        return
    corners = primitive.mesh.vertices[primitive.mesh.triangles]
    is_named = _is_named(primitive)
    disc_of = partial(
        _disc,
        least_radius=least_radius,
        roundness=roundness,
        is_named=is_named,
        end=end_named(primitive.names),
    )
    whole = disc_of(corners) if is_named else None  # its tread may be in loose blocks
    if whole and whole.width < 1.5 * whole.radius:
        yield whole
        return
    for rows in islands(primitive):
        if disc := disc_of(corners[rows]):
            yield disc
        else:
            yield from filter(None, map(disc_of, _ends_of_axle(corners[rows])))


def _ends_of_axle(corners: Floats) -> list[Floats]:
    """The two thick ends of a piece that is shaped like a dumb-bell; nothing for any other."""
    points = corners.reshape(-1, 3)
    low, high = points.min(axis=0), points.max(axis=0)
    length, width, height = high - low
    if not (0.8 * height < length < 1.25 * height and width > 1.5 * height):
        return []
    x, y, z = (points - (low + high) / 2).T
    thick = abs(y[np.hypot(x, z) > 0.35 * height])
    gap, sides = 0.999 * thick.min(initial=width), y.reshape(-1, 3)
    ends = [corners[(way * sides > gap).all(axis=1)] for way in (1, -1)]
    return ends if gap > 0.2 * height and all(map(len, ends)) else []


def _disc(
    corners: Floats, least_radius: float, roundness: float, is_named: bool, end: int
) -> FoundWheel | None:
    points = corners.reshape(-1, 3)
    if np.ptp(points[:, 2]) < 2 * least_radius:
        return None
    a, b, c = corners.transpose(1, 0, 2)
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1)
    centre = areas @ corners.mean(axis=1) / areas.sum()
    # The exact second moments of the surface: those of a wheel are the same all round its axle.
    arms = np.concatenate([corners - centre, (corners - centre).sum(axis=1, keepdims=True)], axis=1)
    moments, directions = np.linalg.eigh(np.einsum("t,tci,tcj->ij", areas, arms, arms))
    nearest = int(np.argmax(abs(directions[1])))
    axle = directions[:, nearest] * np.sign(directions[1, nearest])
    is_distinct = abs(np.delete(moments, nearest) - moments[nearest]).min() > 0.1 * moments[-1]
    if not is_distinct or axle[1] > np.cos(0.01):
        axle = np.array([0.0, 1.0, 0.0])
    x, y, z = wheel_axes(axle) @ (points - centre).T
    radii = np.hypot(x, z)
    radius, width = float(radii.max()), float(np.ptp(y))
    reach = min((x * np.cos(turn) + z * np.sin(turn)).max() for turn in _TURNS)
    if reach < roundness * radius or not 0.03 * radius < width < 3 * radius:
        return None
    rim = float(radii.min()) if 0.35 * radius < radii.min() < 0.9 * radius else 0.0
    hub = centre + axle * (y.max() + y.min()) / 2
    return FoundWheel(hub, axle, radius, width, rim, is_named, end)


def _outermost(discs: list[FoundWheel]) -> list[FoundWheel]:
    """Drops the rims and brakes inside a tyre, and makes one wheel of twin tyres."""
    kept: list[FoundWheel] = []
    for disc in sorted(discs, key=lambda each: -each.radius):
        for index, wheel in enumerate(kept):
            x, y, z = wheel_axes(wheel.axle) @ (disc.hub - wheel.hub)
            gap = abs(y) - (wheel.width + disc.width) / 2
            if np.hypot(x, z) < 0.7 * wheel.radius and gap < 0.3 * wheel.radius:
                if disc.radius > 0.95 * wheel.radius:
                    low = min(-wheel.width / 2, y - disc.width / 2)
                    high = max(wheel.width / 2, y + disc.width / 2)
                    hub = wheel.hub + wheel.axle * (low + high) / 2
                    kept[index] = replace(wheel, hub=hub, width=high - low)
                break
        else:
            kept.append(disc)
    return kept


def _with_tread_blocks(
    wheel: FoundWheel, pieces: list[tuple[Primitive, list[Indices]]]
) -> FoundWheel:
    """Loose pieces just outside a tyre are its tread if, unlike a mudguard, they go all round."""
    size = 1.2 * wheel.radius, wheel.width
    near = [
        each.mesh.vertices[
            each.mesh.triangles[turning_with(each, rows, wheel.hub, wheel.axle, size)]
        ]
        for each, rows in pieces
    ]
    x, _, z = wheel_axes(wheel.axle) @ (np.concatenate(near).reshape(-1, 3) - wheel.hub).T
    reach = np.zeros(6)  # in each sixth of a turn
    np.maximum.at(reach, (np.arctan2(z, x) * 3 / np.pi // 1).astype(int) % 6, np.hypot(x, z))
    return replace(wheel, radius=max(wheel.radius, float(reach.min())))


def _grounded(discs: list[FoundWheel]) -> list[FoundWheel]:
    if not discs:
        return []
    lowest = min(discs, key=lambda disc: disc.hub[2] - disc.radius)
    ground = lowest.hub[2] - lowest.radius
    return [
        disc
        for disc in discs
        if disc.hub[2] - disc.radius
        < ground + (_NAMED_LIFT if disc.is_named else _LIFT) * disc.radius
        and disc.radius > 0.3 * lowest.radius
    ]
