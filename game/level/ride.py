"""Ride lanes: uneven strips. Each starts at its position and runs along its heading."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from game.formats.mesh import Floats, column, merged, polygon, sheet
from game.level.ground import SHOULDER_DROP, SHOULDER_WIDTH
from game.level.parts import YELLOW, Part, Piece, Role, Surface, painted_line
from game.level.random_road import Roughness, random_heights
from physics.settings import SettingError, setting

MAX_ROWS = 40_000
ROUGH_SPACING = 0.15  # m; a little under half the shortest wave
ROUGH_LOWEST = 0.05  # cycles/m; longer waves would need an embankment
POTHOLE_SIDES = 16


@dataclass(frozen=True)
class Strip(Piece):
    length: float = setting(60.0, "Length", "m", 15, 2000)
    width: float = setting(7.0, "Width", "m", 2, 50)
    material: str = setting("concrete", "Ground material")

    def _rows(self, spacing: float, key: str) -> Floats:
        if self.length / spacing > MAX_ROWS:
            raise SettingError(f"{key}: too fine for the length. Raise it, or shorten the lane.")
        return np.linspace(0, self.length, round(self.length / spacing) + 1)

    def _fade(self, x: Floats, run: float) -> Floats:
        """From 0 at each end to 1, `run` metres in."""
        share = np.minimum(np.minimum(x, self.length - x) / run, 1)
        return np.asarray(np.sin(np.pi / 2 * share) ** 2)

    def _surfaces(self, x: Floats, across: Floats, z: Floats) -> Iterator[Surface]:
        """Heights `z` over a grid, `across` being in half widths, inside a shoulder."""
        for side in (0, -1):  # an edge line shows the shape
            rails = across[side] * (self.width / 2 - np.array([0.05, 0.2]))
            line = np.broadcast_arrays(x[:, None], np.sort(rails), z[:, [side]])
            yield painted_line(sheet(np.stack(line, axis=-1)), YELLOW)
        rim = SHOULDER_WIDTH / 4 + z.max()
        y = np.concatenate(
            [[-self.width / 2 - rim], across * self.width / 2, [self.width / 2 + rim]]
        )
        x = np.concatenate([[x[0] - SHOULDER_WIDTH], x, [x[-1] + SHOULDER_WIDTH]])
        z = np.pad(z, 1, constant_values=-SHOULDER_DROP)
        grid = np.stack(np.broadcast_arrays(x[:, None], y, z), axis=-1)
        # The edges are given twice, to make a crease.
        grid = grid[:, [0, 1, *range(1, len(y) - 1), -2, -1]]
        yield Surface(sheet(grid), self.material, Role.GROUND)


@dataclass(frozen=True)
class Washboard(Strip):
    """Close, even waves across the lane."""

    height: float = setting(0.025, "From trough to crest", "m", 0.001, 1)
    wavelength: float = setting(0.75, "From crest to crest", "m", 0.1, 50)

    def shape(self) -> Iterator[Part]:
        x = self._rows(self.wavelength / 8, "wavelength")
        z = self.height * np.sin(np.pi * x / self.wavelength) ** 2 * self._fade(x, 1.0)
        yield from self._surfaces(x, np.array([-1.0, 1.0]), np.column_stack([z, z]))


@dataclass(frozen=True)
class Twist(Strip):
    """Humps under the left and the right wheels in turn."""

    height: float = setting(0.3, "Height of a hump", "m", 0.01, 2)
    wavelength: float = setting(5.4, "From hump to hump on one side", "m", 1, 50)

    def shape(self) -> Iterator[Part]:
        x, across = self._rows(self.wavelength / 16, "wavelength"), np.linspace(-0.6, 0.6, 7)
        sides = np.concatenate([[-1], np.sin(np.pi / 2 * across / 0.6), [1]])
        waves = np.sin(2 * np.pi * x / self.wavelength)[:, None] * sides
        z = self.height * (1 + waves) / 2 * self._fade(x, self.wavelength)[:, None]
        yield from self._surfaces(x, np.concatenate([[-1], across * 2 / self.width, [1]]), z)


@dataclass(frozen=True)
class RoughRoad(Strip):
    """A random road of a class, the same under both sides."""

    roughness: Roughness = setting(Roughness.C, "Its class, from smooth to very rough")
    seed: int = setting(1, "Picks the road", "", 0, 2**31)
    material: str = setting("asphalt", "Ground material")

    def shape(self) -> Iterator[Part]:
        x = self._rows(ROUGH_SPACING, "length")
        z = random_heights(self.roughness, len(x), x[1], self.seed, ROUGH_LOWEST)
        z = (z - z.min()) * self._fade(x, 7.0)
        yield from self._surfaces(x, np.array([-1.0, 1.0]), np.column_stack([z, z]))


@dataclass(frozen=True)
class Potholes(Strip):
    """A raised lane with round holes under the left and the right wheels in turn."""

    depth: float = setting(0.07, "Depth of a hole", "m", 0.005, 0.5)
    radius: float = setting(0.4, "Radius of a hole", "m", 0.05, 0.7)
    spacing: float = setting(4.0, "From one hole to the next", "m", 1.6, 6)
    material: str = setting("asphalt", "Ground material")

    def shape(self) -> Iterator[Part]:
        half, top, run = self.width / 2, self.depth, 4.0
        ends = np.linspace(run, self.length - run, int((self.length - 2 * run) / self.spacing) + 1)
        wide, low = half + SHOULDER_WIDTH + 2 * top, -SHOULDER_DROP
        x = np.array([-SHOULDER_WIDTH, 0, run, self.length - run, self.length])
        x = np.append(x, self.length + SHOULDER_WIDTH)
        z = np.pad(np.tile([[0], [top], [top], [0]], 2), 1, constant_values=low)
        grid = np.stack(np.broadcast_arrays(x[:, None], [-wide, -half, half, wide], z), axis=-1)
        blocks = grid[:3], grid[3:], grid[2:4, :2], grid[2:4, 2:]
        tops, holes = [sheet(block, rounded=False) for block in blocks], []

        hole = column([(self.radius, top), (0.85 * self.radius, 0.002), (0, 0.002)], POTHOLE_SIDES)
        rim = hole.vertices[::3]
        rim = rim[np.argsort(np.arctan2(rim[:, 1] + 1e-9, rim[:, 0]) % (2 * np.pi))]
        quarter = POTHOLE_SIDES // 4
        for number, (start, end) in enumerate(itertools.pairwise(ends)):
            centre = np.array([(start + end) / 2, min(0.78, half - 0.75) * (-1) ** number, 0])
            corners = [(end, half, top), (start, half, top), (start, -half, top), (end, -half, top)]
            for side, corner in enumerate(corners):
                arc = np.roll(rim, -side * quarter, axis=0)[: quarter + 1] + centre
                tops.append(polygon([corner, *arc[::-1]]))
                tops.append(polygon([corner, corners[(side + 1) % 4], arc[-1]]))
            holes.append(hole.moved(centre))
        yield Surface(merged(tops), self.material, Role.GROUND)
        yield Surface(merged(holes), self.material, Role.GROUND, (0.2, 0.18, 0.16), "gravel")
