"""A piece or a place of the level being edited: where it is, and its points in the world."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from game.editor.starters import KINDS
from game.formats.mesh import Floats, about_z
from game.level import Level, Place
from game.level.built import Built
from game.level.parts import Piece
from game.level.standing import Layer, land_of, layer_of
from physics.settings import Setting, Table, declared


@dataclass(frozen=True)
class Selection:
    level: Level
    key: str
    table: Table  # as its file has it

    @property
    def kind(self) -> str:
        return self.key.partition("[")[0]

    @property
    def settings(self) -> dict[str, Setting]:
        return declared(KINDS[self.kind])

    @property
    def built(self) -> Built | None:
        """None for a station or the spawn."""
        return self.level.pieces.get(self.key)

    @cached_property
    def thing(self) -> Piece | Place:
        """With the height at which it stands."""
        if self.built:
            return self.built.piece
        stations = (each for each in self.level.stations.values() if each.key == self.key)
        return next(stations, self.level.spawn)

    @property
    def is_ground(self) -> bool:
        return bool(self.built and layer_of(self.built.piece) is not Layer.THING)

    @property
    def points_key(self) -> str:
        return "route" if self.kind == "station" else "points"

    @cached_property
    def points(self) -> Floats:
        """Its corners, or a station's route, in the world's plan."""
        points = np.reshape(getattr(self.thing, self.points_key, ()), (-1, 2)).astype(float)
        return points @ self._turn.T + self.thing.position[:2] if self.built else points

    @cached_property
    def pivot(self) -> Floats:
        """What it turns about, and where its handles are."""
        x, y, z = self.thing.position
        if self.built and len(self.points):
            x, y = self.points.mean(axis=0)
        return np.array([x, y, z])

    def point_for(self, x: float, y: float) -> list[float]:
        """A point of the world, as its table would give it."""
        point = np.array([x, y])
        return tidy((point - self.thing.position[:2]) @ self._turn if self.built else point)

    def position_at(self, x: float, y: float) -> list[float]:
        """Ground keeps its height. Anything else keeps its height over the ground."""
        if self.thing.on_land:
            return tidy([x, y])
        *old, z = self.thing.position
        if not self.is_ground and not (self.built and len(self.points)):
            ground = land_of(self.level.pieces.values(), Layer.PAVING)
            before, after = ground.heights(np.array([old, (x, y)]))
            z += float(np.nan_to_num(after - before))
        return tidy([x, y, z])

    def turned(self, angle: float) -> Table:
        """The changes that turn it about its pivot."""
        heading = math.degrees(math.remainder(self.thing.heading + angle, math.tau))
        changes: Table = {"heading_deg": tidy([heading])[0]}
        if self.built and len(self.points):
            x, y, _ = self.pivot + about_z(angle) @ (np.array(self.thing.position) - self.pivot)
            changes["position"] = self.position_at(x, y)
        return changes

    @property
    def _turn(self) -> Floats:
        return about_z(self.thing.heading)[:2, :2]


def tidy(numbers: ArrayLike) -> list[float]:
    """To the millimetre, as a person would write them."""
    return list(whole(np.round(np.asarray(numbers, float), 3).tolist()))


def whole(value: Any) -> Any:
    """With 2 for 2.0, in lists too."""
    if isinstance(value, list):
        return [whole(each) for each in value]
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return int(value) if is_whole else value
