"""Finds the faults of a level's geometry that a driver would otherwise find."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import physics
from game.formats.mesh import Floats, area_vectors, merged, unit
from game.level import Level
from game.level.built import Built
from game.level.land import Land
from game.level.model import Model
from game.level.parts import LooseBox, Parked, Prop
from game.level.standing import SKIN, Layer, land_of, layer_of
from game.level.tags import fallback_slip

FLOATING = 0.5  # m over the ground
STEP = 0.003, 0.05  # m; a lower step is not felt, and a higher one is seen and so is meant
HOLE_REACH = 0.02, 0.1, 0.5, 2.0, 8.0, 20.0  # m beyond an edge at which ground may resume
DRIVABLE = 0.7  # the least upward part of a normal
SAMPLE_SPACING = 4.0  # m along an edge
MAX_SAMPLES = 60_000
MERGE_DISTANCE = 30.0  # m within which like findings are one
BURIED_SHARE = 0.5  # of a piece's top
SUNK = 0.01  # m under the ground at which a face counts as hidden
_PIECE_SAMPLES = 1000
_CAR_MIDDLE = 0.5  # m
_ASIDE = 0.005  # m from an edge to the rays on each side of it
_WELD = 1e-4  # m
_DEPTH = 10_000.0  # m
_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Finding:
    kind: str  # buried, floating, hole, step or fallback
    message: str
    position: tuple[float, float, float]

    def __str__(self) -> str:
        return f"{self.kind} at {', '.join(f'{x:g}' for x in self.position)}: {self.message}"


def audit(level: Level, world: physics.World) -> list[Finding]:
    """`world` holds the level, as it was added."""
    return [
        *_starts(level, world),
        *_buried_pieces(level),
        *_seams(level, world),
        *_tags(level, world),
    ]


def _starts(level: Level, world: physics.World) -> Iterator[Finding]:
    places = {"spawn": ("the spawn", level.spawn)}
    places |= {each.key: (f"station {name}", each) for name, each in level.stations.items()}
    for key, (name, place) in places.items():
        start = np.array([place.position]) + SKIN * _UP
        above = world.cast_rays(start, start + _DEPTH * _UP, world.vehicles)
        below = world.cast_rays(start, start - _DEPTH * _UP, world.vehicles)
        if key in level.buried:
            cure = f"Raise it to z = {place.position[2]:.2f}."
            yield Finding("buried", f"{name} is under the ground. {cure}", level.buried[key])
        elif above.is_back[0] and above.body_row[0]:
            message = f"{name} is inside a crate or a machine. Move one of them."
            yield Finding("buried", message, place.position)
        elif not below.hit[0]:
            message = f"{name} has no ground under it. Move it, or add a piece."
            yield Finding("floating", message, place.position)
        elif (height := place.position[2] - below.point[0, 2]) > FLOATING:
            cure = f"Lower it to z = {below.point[0, 2]:.2f}."
            yield Finding("floating", f"{name} is {height:.2f} m up. {cure}", place.position)


def _buried_pieces(level: Level) -> Iterator[Finding]:
    """Paving and models under the land, and other pieces under the land or its paving."""
    ground = {layer: land_of(level.pieces.values(), layer).faces for layer in Layer}
    for key, built in level.pieces.items():
        layer = layer_of(built.piece)
        if layer is Layer.LAND and not isinstance(built.piece, Model):
            continue
        under = ground[Layer.PAVING if layer is Layer.THING else Layer.LAND]
        points, weights = _top_of(built)
        covers = Land(each for each in under if each is not built.faces).cover(points + SUNK * _UP)
        is_hidden = ~np.isnan(covers)
        if weights @ is_hidden > BURIED_SHARE * weights.sum():
            depth = (covers - points[:, 2])[is_hidden].max()
            cure = "Move it, or raise it" + "." * built.piece.on_land
            cure += ", or give its position as [x, y]." * (not built.piece.on_land)
            message = f"{key} is up to {depth:.2f} m under the ground. {cure}"
            yield Finding("buried", message, _rounded(np.average(points, 0, weights)))


def _top_of(built: Built) -> tuple[Floats, Floats]:
    """Points on what should show of a piece, and the area in plan that each stands for."""
    bodies = [
        np.add(part.position, _UP * (_CAR_MIDDLE if isinstance(part, Parked) else 0.0))
        for part in built.parts
        if isinstance(part, LooseBox | Prop | Parked)
    ]
    points, areas = np.reshape(bodies, (-1, 3)), np.ones(len(bodies))
    if built.surfaces:
        mesh = merged(surface.mesh for surface in built.surfaces)
        middles = mesh.vertices[mesh.triangles].mean(axis=1)
        plan = area_vectors(mesh.vertices, mesh.triangles)[:, 2] / 2
        # A shoulder or a footing, lower than the piece's position, is meant to be hidden.
        shown = np.flatnonzero((plan > 1e-9) & (middles[:, 2] > built.piece.position[2] - 1e-3))
        shown = shown[:: len(shown) // _PIECE_SAMPLES + 1]
        points, areas = np.vstack([points, middles[shown]]), np.append(areas, plan[shown])
    return points, areas


def _seams(level: Level, world: physics.World) -> Iterator[Finding]:
    """Looks at both sides of every edge at which a drivable surface ends."""
    points, outward, normals = _open_edges(level)

    def ground(at: Floats) -> tuple[NDArray[np.bool_], Floats]:
        """Whether there is any, and its height over the edge or its plane, whichever is less."""
        hits = world.cast_rays(at + 2 * STEP[1] * _UP, at - _DEPTH * _UP, world.bodies)
        gaps = hits.point - points
        over_plane = (gaps * normals).sum(axis=1) / normals[:, 2]
        return hits.hit, np.minimum(abs(over_plane), abs(gaps[:, 2]))

    if not len(points):
        return
    start = points - _ASIDE * outward
    overhead = world.cast_rays(start + STEP[0] * _UP, start + _DEPTH * _UP, world.bodies)
    is_exposed = ~(overhead.hit & overhead.is_back)
    points, outward, normals = points[is_exposed], outward[is_exposed], normals[is_exposed]
    if not len(points):
        return
    has_ground, rise = ground(points + _ASIDE * outward)
    is_step = has_ground & (rise > STEP[0]) & (rise < STEP[1])
    for index in _apart(points, is_step):
        message = f"a step of {1000 * rise[index]:.0f} mm at a seam. Level the two pieces."
        yield Finding("step", message, _rounded(points[index]))

    width = np.full(len(points), np.inf)
    for reach in reversed(HOLE_REACH if not has_ground.all() else ()):
        width[~has_ground & ground(points + reach * outward)[0]] = reach
    for index in _apart(points, np.isfinite(width)):
        message = f"a hole up to {width[index]:g} m wide, with nothing under it. Close it."
        yield Finding("hole", message, _rounded(points[index]))


def _open_edges(level: Level) -> tuple[Floats, Floats, Floats]:
    """Points on the drivable edges that only one triangle has; the way out; and its normal."""
    mesh = merged(surface.mesh for surface in level.surfaces if surface.solid)
    cells = np.round(mesh.vertices / _WELD).astype(np.int64)
    welded = np.unique(cells, axis=0, return_inverse=True)[1].ravel()[mesh.triangles]
    following = np.roll(welded, -1, axis=1)
    keys = np.minimum(welded, following) * len(cells) + np.maximum(welded, following)
    _, which, counts = np.unique(keys.ravel(), return_inverse=True, return_counts=True)
    corners = mesh.vertices[mesh.triangles]
    normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    is_open = (counts[which] == 1).reshape(-1, 3) & (normals[:, 2:] > DRIVABLE)
    triangle, side = np.nonzero(is_open)
    start, normals = corners[triangle, side], normals[triangle]
    along = corners[triangle, (side + 1) % 3] - start
    lengths = np.linalg.norm(along, axis=1)
    samples = np.ceil(lengths / max(SAMPLE_SPACING, lengths.sum() / MAX_SAMPLES)).astype(int)
    edge = np.repeat(np.arange(len(start)), samples)
    share = (np.arange(len(edge)) - (np.cumsum(samples) - samples)[edge] + 0.5) / samples[edge]
    points = start[edge] + along[edge] * share[:, None]
    return points, unit(np.cross(along, normals))[edge], normals[edge]


def _tags(level: Level, world: physics.World) -> Iterator[Finding]:
    where = {each.material: each.mesh.vertices[0] for each in level.surfaces if each.solid}
    where |= {body.material: body.position for body in world.bodies if body.material is not None}
    for tag, position in where.items():
        if slip := fallback_slip(tag, world.ground.library):
            yield Finding("fallback", slip, _rounded(position))


def _apart(points: Floats, chosen: NDArray[np.bool_]) -> Iterator[int]:
    """The chosen points, less those that are near an earlier one."""
    left = np.flatnonzero(chosen)
    while len(left):
        yield int(left[0])
        left = left[np.linalg.norm(points[left] - points[left[0]], axis=1) > MERGE_DISTANCE]


def _rounded(point: Floats) -> tuple[float, float, float]:
    x, y, z = (point.round(2) + 0.0).tolist()
    return x, y, z
