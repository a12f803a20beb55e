"""Pieces that can be knocked about: cones and loose logs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from game.formats.mesh import about_y, column, merged, turned
from game.level.parts import REACH, WHITE, Part, Piece, Prop, Surface, Triple
from game.level.paths import MAX_POINTS, Points
from physics.settings import SettingError, setting

ORANGE: Triple = (0.98, 0.36, 0.05)
LOG_SIDES = 8  # it lies still on a slope of up to 22 degrees
CONE_TAG = "plastic"


@dataclass(frozen=True)
class Cones(Piece):
    """A traffic cone at each point."""

    points: Points = setting(((0.0, 0.0),), "The [x, y] of each", "m", -REACH, REACH)
    height: float = setting(0.6, "Height", "m", 0.1, 2)
    mass: float = setting(3.0, "Mass of one", "kg", 0.1, 100)

    def shape(self) -> Iterator[Part]:
        if len(self.points) > MAX_POINTS:
            raise SettingError(f"points: give at most {MAX_POINTS}.")
        centre = 0.22 * self.height  # the base is weighted

        def ring(share: float) -> tuple[float, float]:
            return self.height * (0.27 - 0.23 * share), self.height * share - centre

        bottom, top = (0, -centre), (0, self.height - centre)
        foot = column([bottom, ring(0), ring(0), ring(0.45)], 10)
        tip = column([ring(0.7), ring(1), ring(1), top], 10)
        surfaces = (
            Surface(merged([foot, tip]), CONE_TAG, colour=ORANGE),
            Surface(column([ring(0.45), ring(0.7)], 10), CONE_TAG, colour=WHITE),
        )
        for x, y in self.points:
            yield Prop((x, y, centre), 0.0, surfaces, self.mass)


@dataclass(frozen=True)
class LooseLog(Piece):
    """A log that lies across the heading, with its middle over its position."""

    radius: float = setting(0.1, "Radius", "m", 0.03, 1)
    length: float = setting(3.0, "Length", "m", 0.2, 30)
    density: float = setting(700.0, "Density", "kg/m3", 10, 10_000)
    material: str = setting("wood", "Ground material")

    def shape(self) -> Iterator[Part]:
        radius, half, sides = self.radius, self.length / 2, LOG_SIDES
        end = turned([(radius, half), (0, half)], sides)
        bark = turned([(radius, -half), (radius, half)], sides)
        # It is turned by half a side, to lie on a flat.
        lying = about_y(np.pi / sides)
        surfaces = (
            Surface(bark.transformed(lying), self.material, look="bark"),
            Surface(merged([end, end.mirrored()]).transformed(lying), self.material, look="sawn"),
        )
        mass = self.density * np.pi * radius**2 * self.length
        yield Prop((0, 0, radius * float(np.cos(np.pi / sides))), 0.0, surfaces, mass)
