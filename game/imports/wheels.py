"""Finds the wheels of a model. Everything is in the vehicle's frame: x forward, y left, z up."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from game.imports.gltf import Primitive
from game.imports.names import words_of
from game.mesh import Floats, Indices, unit

_WHEEL = re.compile(
    r"wh?eel|tyre|tire|^(whl|rims?|rad|reifen|felge|roue|pneu|rueda|ruota|roda|wiel|hjul|koleso)$"
)
_NOT_WHEEL = re.compile(r"steering|spare|arch|well|house|fender|guard|fly|wheeler|base$")
_FIXED = re.compile(r"call?iper")  # inside a wheel, but it does not turn
_FRONT = re.compile(r"front|^(f|fl|lf|rf|fr|vorne?|avant)$")
_REAR = re.compile(r"rear|back|^(b|rl|lr|rr|bl|br|lb|rb|hinten|arriere)$")
_ROUND = 0.84  # least reach over greatest: a hexagon has 0.87 and a square 0.71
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
    length = float(np.ptp(points[:, 0]))
    named = [each for each in primitives if _is_named(each)]
    found: list[FoundWheel] = []
    for group in (named, primitives):
        discs = [disc for each in group for disc in _discs(each, 0.02 * length)]
        found = _grounded(_outermost(discs))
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
    """Which triangles belong to pieces that lie wholly within a wheel's radius and width."""
    radius, width = size
    x, y, z = wheel_axes(axle) @ (primitive.mesh.vertices - hub).T
    inside = (np.hypot(x, z) < 1.04 * radius) & (abs(y) < width / 2 + 0.25 * radius)
    is_inside = inside[primitive.mesh.triangles].all(axis=1)
    turning = np.zeros(len(is_inside), bool)
    if is_inside.any() and not _says(_FIXED, (primitive.material.name, *primitive.names)):
        for rows in pieces:
            turning[rows] = is_inside[rows].all()
    return turning


def _says(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
    return any(pattern.search(word) for name in names for word in words_of(name))


def _is_named(primitive: Primitive) -> bool:
    names = *primitive.names, primitive.material.name
    return any(_says(_WHEEL, [name]) and not _says(_NOT_WHEEL, [name]) for name in names)


def _discs(primitive: Primitive, least_radius: float) -> Iterator[FoundWheel]:
    corners = primitive.mesh.vertices[primitive.mesh.triangles]
    is_named = _is_named(primitive)
    ends = (_says(_FRONT, [name]) - _says(_REAR, [name]) for name in primitive.names)
    end = next(filter(None, ends), 0)
    whole = _disc(corners, least_radius, is_named, end)  # its tread may be in loose blocks
    if whole and is_named and whole.width < 1.5 * whole.radius:
        yield whole
        return
    for rows in islands(primitive):
        if disc := _disc(corners[rows], least_radius, is_named, end):
            yield disc


def _disc(corners: Floats, least_radius: float, is_named: bool, end: int) -> FoundWheel | None:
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
    if reach < _ROUND * radius or not 0.03 * radius < width < 3 * radius:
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
        if disc.hub[2] - disc.radius < ground + 0.3 * disc.radius
        and disc.radius > 0.3 * lowest.radius
    ]
