"""Builds pieces from the ground up, and stands a level's places on what was built."""

import enum
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from game.formats.mesh import Flags, Floats
from game.level.built import Built
from game.level.centre_line import CentreLine
from game.level.circuit import Circuit
from game.level.crg import Crg
from game.level.ground import Lane, Pad, Road, Terrain, Track
from game.level.height_map import HeightMap
from game.level.land import Land
from game.level.model import Model
from game.level.parts import GroundHeight, Piece
from game.level.ride import Strip
from game.level.stations import Place
from physics.settings import Problems, SettingError

MAX_TRIANGLES = 4_000_000
PAVING_LIFT = 0.04  # m by which paving lies over the land; its edges slope down farther
OVERLAY_LIFT = 0.01  # m over other paving, so that its edges still reach the land beyond that
SKIN = 0.05  # m under the ground from which a vehicle is still stood on it
_HEADROOM = 2.5  # m
_DEEPEST = 8  # layers of ground over a buried place
_LAND = Terrain, HeightMap, Model
_PAVING = Pad, Lane, Road, Track, Circuit, CentreLine, Strip, Crg

AnyPlace = TypeVar("AnyPlace", bound=Place)


class Layer(enum.IntEnum):
    """The order of building. Each stands on those before it."""

    LAND = 0
    PAVING = 1
    THING = 2


def layer_of(piece: Piece) -> Layer:
    return layer_of_kind(type(piece))


def layer_of_kind(kind: type) -> Layer:
    if issubclass(kind, _LAND):
        return Layer.LAND
    return Layer.PAVING if issubclass(kind, _PAVING) else Layer.THING


def land_of(pieces: Iterable[Built], top: Layer) -> Land:
    """Those in the layers up to `top`."""
    return Land(each.faces for each in pieces if layer_of(each.piece) <= top)


@dataclass(frozen=True, eq=False)
class Standing(Built):
    """With all that its building depended on, to tell whether it must be built again."""

    as_written: Piece
    soundings: tuple[tuple[Floats, Floats], ...]  # points, and the heights found there

    def still_stands_on(self, ground: GroundHeight) -> bool:
        return all(
            np.array_equal(ground(points), heights, equal_nan=True)
            for points, heights in self.soundings
        )


class Builder:
    def __init__(self, path: Path, problems: Problems, before: Iterable[Built] = ()) -> None:
        """A piece that is as it was `before`, on the same ground, is not built again."""
        self.built: dict[str, Built] = {}
        self._path, self._problems = path, problems
        self._land, self._ground = Land(), Land()  # the ground is the land and its paving
        self._is_land_known, self._triangles = True, 0
        earlier = [each for each in before if isinstance(each, Standing)]
        self._old_land = land_of(earlier, Layer.LAND).faces
        self._old_ground = land_of(earlier, Layer.PAVING).faces
        self._spare: dict[Piece, list[Standing]] = {}
        for each in earlier:
            self._spare.setdefault(each.as_written, []).append(each)

    def add(self, pieces: Mapping[str, Piece]) -> None:
        for key in sorted(pieces, key=lambda key: _rank(pieces[key])):
            piece, built = pieces[key], None
            with self._problems.gathering(f"{self._path}: {key}."):
                built = self._kept(piece) or self._build(piece)
            if built is None:
                self._is_land_known &= layer_of(piece) is not Layer.LAND
                continue
            self.built[key] = built
            self._triangles += built.triangles
            if self._triangles > MAX_TRIANGLES:
                raise SettingError(
                    f"{self._path}: {key}: takes the level past {MAX_TRIANGLES:,} triangles. "
                    "Use fewer or coarser pieces."
                )
            for land, top in ((self._land, Layer.LAND), (self._ground, Layer.PAVING)):
                if layer_of(piece) <= top and built.faces:
                    land.faces.append(built.faces)

    def _under(self, piece: Piece) -> Land:
        return self._ground if piece.on_land else self._land

    def _kept(self, piece: Piece) -> Built | None:
        if not self._spare or not (spare := self._spare.get(piece)):
            return None
        under = self._under(piece)
        is_unchanged = under.faces == (self._old_ground if piece.on_land else self._old_land)
        is_on_all_of_it = layer_of(piece) is Layer.THING
        if (is_unchanged and is_on_all_of_it) or spare[0].still_stands_on(under.heights):
            return spare.pop(0)
        return None

    def _build(self, written: Piece) -> Built:
        soundings = []

        def ground(points: Floats) -> Floats:
            if not self._is_land_known:  # what stands on it cannot be judged
                self._problems.give_up()
            soundings.append((points, self._under(written).heights(points)))
            return soundings[-1][1]

        piece = written
        if written.on_land and self._is_land_known:  # if not, it is built only to be checked
            x, y, _ = written.position
            height = float(ground(plan := np.array([(x, y)]))[0])
            if layer_of(written) is Layer.PAVING:
                height += PAVING_LIFT if height == self._land.heights(plan)[0] else OVERLAY_LIFT
            piece = replace(written, position=(x, y, round(float(np.nan_to_num(height)), 9)))
        parts = tuple(piece.parts(ground))
        return Standing(piece, parts, written, tuple(soundings))


def _rank(piece: Piece) -> tuple[Layer, bool]:
    """Ground whose height is given comes before that which stands on it."""
    layer = layer_of(piece)
    return layer, piece.on_land and layer is not Layer.THING


def stood(places: Mapping[str, AnyPlace], pieces: Iterable[Built]) -> dict[str, AnyPlace]:
    """Each on the ground, if it gives no height or is buried."""
    pieces = list(pieces)
    points = np.reshape([place.position for place in places.values()], (-1, 3)).astype(float)
    on_land = np.array([place.on_land for place in places.values()], bool)
    points[on_land, 2] = np.nan_to_num(land_of(pieces, Layer.PAVING).heights(points[on_land, :2]))
    heights = unburied(points, pieces).round(9).tolist()
    return {
        key: replace(place, position=(*place.position[:2], z))
        if abs(z - place.position[2]) > 1e-8
        else place
        for (key, place), z in zip(places.items(), heights, strict=True)
    }


def unburied(points: Floats, pieces: list[Built]) -> Floats:
    """The height of each of (n, 3) points, once it is on top of whatever buries it."""
    everything, probes = land_of(pieces, Layer.THING), points + np.array([0, 0, SKIN])
    waiting = np.flatnonzero(~_under_a_bridge(probes, pieces))
    heights = points[:, 2].copy()
    for _ in range(_DEEPEST):
        tops = everything.cover(probes[waiting])
        waiting, tops = waiting[~np.isnan(tops)], tops[~np.isnan(tops)]
        if not len(waiting):
            break
        heights[waiting], probes[waiting, 2] = tops, tops + SKIN
    return heights


def _under_a_bridge(probes: Floats, pieces: list[Built]) -> Flags:
    """A model's bridge or tunnel can be one sheet, whose back is seen from the road below."""
    models = Land(each.faces for each in pieces if isinstance(each.piece, Model))
    if not models.faces:
        return np.zeros(len(probes), bool)
    has_room = models.cover(probes) > probes[:, 2] + _HEADROOM
    floors = land_of(pieces, Layer.THING).cover(probes - np.array([0, 0, 0.5 + SKIN]))
    return np.asarray(has_room & (floors <= probes[:, 2]))
