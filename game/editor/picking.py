"""Finds what a ray from the camera meets: a piece, the ground, or a level plane."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from game.formats.mesh import Floats
from game.level.areas import Area
from game.level.built import Built, owner_of
from game.level.ground import Terrain
from game.level.parts import Role, Surface
from game.level.standing import Layer, layer_of
from game.session import Sandbox

_RANGE = 20_000.0  # m
_MOST_HITS = 12
_PAST = 0.02  # m beyond a hit from which the ray goes on
_TOLERANCE = 0.008  # rad by which the ray may miss a painted line
_CROWN = 0.35  # of its size, from its middle


@dataclass(frozen=True)
class Ray:
    sandbox: Sandbox
    start: Floats
    direction: Floats

    def on_plane(self, height: float) -> Floats | None:
        distance = (height - self.start[2]) / (self.direction[2] or 1e-12)
        return self.start + distance * self.direction if 0 < distance < _RANGE else None

    def on_anything(self) -> tuple[Floats, Built] | None:
        return next(self._hits(), None)

    def on_ground(self) -> Floats | None:
        """Through whatever stands on the land and its paving."""
        hits = (point for point, built in self._hits() if layer_of(built.piece) is not Layer.THING)
        return next(hits, None)

    def piece(self) -> str:
        """The key of what is seen there, paint and leaves included; empty for the sky."""
        hit, pieces = self.on_anything(), self.sandbox.level.pieces
        reach = float(np.linalg.norm(hit[0] - self.start)) if hit else _RANGE
        seen = [(reach, hit[1])] if hit else []
        for built in pieces.values():
            crowns = [each for each in built.surfaces if each.role is Role.LEAVES]
            seen += [(distance, built) for distance in self._through(crowns)]
            is_paint = built.surfaces and not built.faces
            if hit and is_paint and _distance_to(built, hit[0]) < _TOLERANCE * reach:
                seen.append((reach - _PAST, built))
        nearest = min(seen, key=lambda each: each[0], default=(0, None))[1]
        if hit and nearest and isinstance(nearest.piece, Terrain) and nearest.piece.areas:
            nearest = _area_at(hit[0], list(pieces.values())) or nearest
        key = next((key for key, built in pieces.items() if built is nearest), "")
        return key.removesuffix(".sign")

    def _hits(self) -> Iterator[tuple[Floats, Built]]:
        world, start = self.sandbox.world, self.start
        for _ in range(_MOST_HITS):
            hits = world.cast_rays([start], [start + _RANGE * self.direction], self.sandbox.car)
            if not hits.hit[0]:
                return
            body = world.body_at(int(hits.body_row[0]))
            if built := owner_of(body or world.ground.surface(int(hits.tag[0]))[0]):
                yield hits.point[0], built
            start = hits.point[0] + _PAST * self.direction

    def _through(self, crowns: list[Surface]) -> Iterator[float]:
        for crown in crowns:
            low, high = crown.mesh.vertices.min(axis=0), crown.mesh.vertices.max(axis=0)
            to_middle = (low + high) / 2 - self.start
            along = float(to_middle @ self.direction)
            miss = (to_middle - along * self.direction) / (high - low)
            if along > 0 and miss @ miss < _CROWN**2:
                yield along


def _area_at(point: Floats, pieces: list[Built]) -> Built | None:
    """The topmost: an area has no triangles of its own."""
    for built in reversed(pieces):
        if isinstance(built.piece, Area) and built.piece.distances(point[None, :2])[0] < 0:
            return built
    return None


def _distance_to(built: Built, point: Floats) -> float:
    """From the nearest edge of its triangles, less half the width of a line."""
    starts = np.concatenate([each.mesh.vertices[each.mesh.triangles] for each in built.surfaces])
    edges = np.roll(starts, -1, axis=1) - starts
    share = ((point - starts) * edges).sum(axis=2) / (edges * edges).sum(axis=2)
    gaps = starts + share.clip(0, 1)[..., None] * edges - point
    return float(np.linalg.norm(gaps, axis=2).min()) - getattr(built.piece, "width", 0.0) / 2
