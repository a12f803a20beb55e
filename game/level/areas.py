"""Areas of a terrain that have their own material and shape: dunes, hollows, rivers and trails."""

import enum
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from game.formats.mesh import Floats, Indices, Mesh, about_z, smooth
from game.level.parts import REACH, Part, Piece, Placed, Triple
from game.level.paths import Path, Points
from physics.settings import REQUIRED, SettingError, setting

MAX_POINTS = 1_000_000  # of one area's grid, over the rectangle round it
_MARGIN = 3.0  # cells of fine grid outside an area, over which its material blends
_WINDWARD = 0.68  # share of a dune's length that rises


class Relief(enum.Enum):
    LUMPS = enum.auto()
    DUNES = enum.auto()


@dataclass(frozen=True)
class Area(Piece):
    """Part of the terrain under it. A later area lies over an earlier one."""

    position: Triple = setting((0.0, 0.0, 0.0), "Origin of its points", "m", -REACH, REACH)
    points: Points = setting(REQUIRED, "The [x, y] corners, which are rounded", "m", -REACH, REACH)
    width: float = setting(0.0, "Of a band along the points; 0: they are an outline", "m", 0, 2000)
    material: str = setting("", "Ground material; none keeps that under it")
    height: float = setting(0.0, "Raises the land, or sinks it", "m", -1000, 1000)
    level: bool = setting(False, "Makes it level, at `height` over the terrain's position")
    bank: float = setting(4.0, "Width outside it over which its height eases off", "m", 0.1, 2000)
    relief: Relief = setting(Relief.LUMPS, "Random lumps, or dunes that drop along its heading")
    relief_height: float = setting(0.0, "From trough to crest", "m", 0, 200)
    relief_spacing: float = setting(10.0, "From crest to crest", "m", 0.5, 2000)
    cell: float = setting(1.5, "Side of its triangles", "m", 0.2, 100)
    seed: int = setting(1, "Picks the relief", "", 0, 2**31)

    def shape(self) -> Iterator[Part]:
        """It has no parts: its terrain is built with it."""
        yield from ()

    @cached_property
    def line(self) -> tuple[Floats, Floats]:
        """Close points along it in the world, and at each the way out of an outline."""
        path = Path(self.points, closed=not self.width)
        along = np.linspace(0, path.length, min(int(4 * path.length / self.cell), MAX_POINTS) + 8)
        middle, left = path.section_at(along, [(0, 0), (1, 0)])[..., :2].transpose(1, 0, 2)
        middle, left = map(Placed(self.position, self.heading).in_world, (middle, left))
        is_clockwise = ((middle - middle.mean(axis=0)) * (left - middle)).sum() > 0
        return middle, (left - middle) * (1 if is_clockwise else -1)

    @property
    def reach(self) -> float:
        """m outside it within which it has its own grid."""
        return max(self.bank if self.height or self.level else 0.0, _MARGIN * self.cell)

    @property
    def bounds(self) -> Floats:
        """The lowest and highest corner of its grid."""
        line, grown = self.line[0], self.width / 2 + self.reach
        return np.array([line.min(axis=0) - grown, line.max(axis=0) + grown])

    def check(self) -> None:
        if (count := np.ptp(self.bounds, axis=0).prod() / self.cell**2) > MAX_POINTS:
            least = self.cell * np.sqrt(count / MAX_POINTS)
            raise SettingError(f"cell: too fine for an area so large. Give over {least:.2f} m.")

    def distances(self, points: Floats) -> Floats:
        """Of (n, 2) points from its edge: negative inside, and infinite when well outside."""
        from scipy.spatial import KDTree

        (line, outwards), (low, high) = self.line, self.bounds
        near = np.flatnonzero(((points >= low) & (points <= high)).all(axis=1))
        distances = np.full(len(points), np.inf)
        tree = KDTree(line, leafsize=32, compact_nodes=False)
        if self.width:
            gaps, _ = tree.query(points[near], distance_upper_bound=self.width / 2 + self.reach)
            distances[near] = gaps - self.width / 2
        else:
            gaps, nearest = tree.query(points[near])
            sides = ((points[near] - line[nearest]) * outwards[nearest]).sum(axis=1)
            distances[near] = np.copysign(gaps, sides)
        return distances

    def grid(self) -> Floats:
        """The corners of equilateral triangles that cover it."""
        pitch = self.cell * np.array([1, np.sqrt(0.75)])
        low, high = np.floor(self.bounds / pitch)
        column, row = np.mgrid[low[0] : high[0] + 1, low[1] : high[1] + 1].reshape(2, -1)
        points = np.column_stack([column + row % 2 / 2, row]) * pitch
        return np.asarray(points[self.distances(points) < self.reach])

    def reshaped(self, points: Floats, heights: Floats) -> Floats:
        """The land's `heights` at (n, 2) points, with this area in it."""
        distances = self.distances(points)
        target = self.height + (0.0 if self.level else heights)
        heights = heights + (target - heights) * _eased(1 - distances / self.bank)
        inside = distances < 0
        fade = min(self.relief_spacing / 2, self.width / 2 or np.inf)
        relief = self._relief(points[inside]) * _eased(-distances[inside] / fade)
        heights[inside] += self.relief_height * relief
        return heights

    def _relief(self, points: Floats) -> Floats:
        """From 0 to about 1."""
        random = np.random.default_rng(self.seed)
        local = (points - self.position[:2]) @ about_z(self.heading)[:2, :2] / self.relief_spacing
        if self.relief is Relief.LUMPS:
            return 0.5 + 0.5 * _waves(local, random)
        phase = (local[:, 0] + 0.3 * _waves(0.4 * local, random)) % 1
        profile = np.minimum(phase / _WINDWARD, (1 - phase) / (1 - _WINDWARD))
        crest = 1 - np.cos(0.8 * np.pi * profile)  # which stops short of a round top
        return np.asarray(crest / 1.81 * (0.72 + 0.28 * _waves(0.45 * local, random)))


def with_areas(grid: Floats, areas: Sequence[Area]) -> tuple[Mesh, Indices]:
    """A terrain's (rows, columns, 3) grid, cut finer and reshaped by areas in the same frame.

    Also gives each triangle the number, from 1, of the area whose material it has.
    """
    from scipy.interpolate import RectBivariateSpline
    from scipy.spatial import Delaunay

    x, y, degree = grid[:, 0, 0], grid[0, :, 1], min(3, len(grid) - 1)
    points = grid[..., :2].reshape(-1, 2)
    rim = (points == (x[0], y[0])).any(axis=1) | (points == (x[-1], y[-1])).any(axis=1)
    rim_points, points = points[rim], points[~rim]
    for area in sorted(areas, key=lambda each: -each.cell):  # the finest grid prevails
        own = area.grid()
        own = own[((own > (x[0], y[0])) & (own < (x[-1], y[-1]))).all(axis=1)]
        points = np.vstack([points[area.distances(points) >= area.reach], own])
    points = np.vstack([rim_points, points])
    heights = RectBivariateSpline(x, y, grid[..., 2], kx=degree, ky=degree).ev(*points.T)
    for area in areas:
        heights = area.reshaped(points, heights)
    triangles = Delaunay(points).simplices.astype(np.intp)
    mesh = smooth(np.column_stack([points, heights]), triangles)
    middles, owners = points[mesh.triangles].mean(axis=1), np.zeros(len(mesh.triangles), np.intp)
    for number, area in enumerate(areas, start=1):
        if area.material:
            owners[area.distances(middles) < 0] = number
    return mesh, owners


def _eased(share: Floats) -> Floats:
    share = share.clip(0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def _waves(points: Floats, random: np.random.Generator) -> Floats:
    """Smooth noise within -1 to 1, whose crests are about 1 apart."""
    angles = random.uniform(0, np.pi) + 2.4 * np.arange(7)
    frequencies = np.geomspace(0.55, 1.7, 7)
    waves = frequencies * np.array([np.cos(angles), np.sin(angles)])
    sines = np.sin(2 * np.pi * (points @ waves + random.random(7)))
    return np.asarray(np.tanh(0.4 * sines @ (1 / frequencies)))
