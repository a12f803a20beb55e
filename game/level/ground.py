"""Pieces to drive on: terrain, pads and roads, and the markings painted on them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from game.formats.mesh import Floats, about_z, merged, polygon, sheet
from game.level.areas import Area, with_areas
from game.level.parts import (
    REACH,
    WHITE,
    GroundHeight,
    Part,
    Piece,
    Role,
    Surface,
    Triple,
    painted_line,
)
from game.level.paths import Path, Points
from physics.settings import REQUIRED, Problems, SettingError, setting

# A pad or road slopes away at its edge, to meet terrain that lies a little lower.
SHOULDER_WIDTH = 0.8  # m
SHOULDER_DROP = 0.06  # m
TRACK_DEPTH = 0.07  # m by which a track stands over the terrain, and its edges lie under it


@dataclass(frozen=True)
class Terrain(Piece):
    """A level plain, centred on its position, in a ring of hills."""

    size: float = setting(4000.0, "Side of the whole square", "m", 10, REACH)
    plain: tuple[float, float] = setting((800.0, 500.0), "Size of the level part", "m", 0, REACH)
    hill_height: float = setting(120.0, "Height of the highest hills", "m", 0, 2000)
    hill_spacing: float = setting(700.0, "Distance between hills", "m", 1, REACH)
    cells: int = setting(64, "Grid squares along a side", "", 2, 512)
    edge_drop: float = setting(0.0, "Sinks its edge this far, under another terrain", "m", 0, 1000)
    seed: int = setting(1, "Picks the hills", "", 0, 2**31)
    material: str = setting("grass", "Ground material")
    areas: tuple[Area, ...] = field(default=(), kw_only=True)  # the level's that lie on it

    def holds(self, area: Area) -> bool:
        """Whether the middle of an area is on it."""
        return bool(np.abs(self._local(area.bounds.mean(axis=0))).max() < self.size / 2)

    def shape(self) -> Iterator[Part]:
        if not self.areas:
            yield Surface(sheet(self._grid()), self.material, Role.GROUND)
            return
        areas = []
        for area in self.areas:
            x, y = self._local(np.array(area.position[:2])).tolist()
            areas.append(replace(area, position=(x, y, 0.0), heading=area.heading - self.heading))
        mesh, owners = with_areas(self._grid(), areas)
        materials = np.array([self.material, *(each.material for each in areas)])[owners]
        for material in np.unique(materials).tolist():
            yield Surface(mesh.only(materials == material)[0], material, Role.BLENDED)

    def _local(self, point: Floats) -> Floats:
        return np.asarray((point - self.position[:2]) @ about_z(self.heading)[:2, :2])

    def _grid(self) -> Floats:
        even = np.linspace(-1, 1, self.cells + 1)
        lines = self.size / 2 * (0.55 * even + 0.45 * even**3)  # finer where it is seen closer
        x, y = np.meshgrid(lines, lines, indexing="ij")
        random = np.random.default_rng(self.seed)
        relief = np.zeros_like(x)
        for frequency in np.geomspace(0.6, 4.0, 14):
            direction, phase = random.uniform(0, 2 * np.pi, 2)
            along = x * np.cos(direction) + y * np.sin(direction)
            relief += np.sin(2 * np.pi * frequency * along / self.hill_spacing + phase) / frequency
        relief = (relief - relief.min()) / np.ptp(relief)
        # Hills start one grid line outside the plain, so that no triangle on it is tilted.
        edges = lines[np.minimum(np.searchsorted(lines, np.array(self.plain) / 2), self.cells)]
        outside = np.hypot(np.maximum(abs(x) - edges[0], 0), np.maximum(abs(y) - edges[1], 0))
        rise = 1 - np.exp(-((outside / self.hill_spacing) ** 1.4))
        z = self.hill_height * relief * rise
        if self.edge_drop:
            inset = 1 - np.maximum(abs(x), abs(y)) / lines[-1]
            z -= (z + self.edge_drop) * np.cos(np.pi / 2 * np.minimum(inset / 0.25, 1)) ** 2
        return np.stack([x, y, z], axis=-1)


def areas_laid(pieces: Mapping[str, Piece], source: object, problems: Problems) -> dict[str, Piece]:
    """A level's pieces by key, with each area given to the smallest terrain that it lies on."""
    laid = dict(pieces)
    for key, area in pieces.items():
        if isinstance(area, Area):
            with problems.gathering(f"{source}: {key}."):
                area.check()
                under = {k: t for k, t in laid.items() if isinstance(t, Terrain) and t.holds(area)}
                if not under:
                    raise SettingError(
                        "points: lie on no terrain. Move them, or add a [[terrain]]."
                    )
                name = min(under, key=lambda each: under[each].size)
                laid[name] = replace(under[name], areas=(*under[name].areas, area))
    return laid


@dataclass(frozen=True)
class Pad(Piece):
    """A level rectangle, centred on its position."""

    size: tuple[float, float] = setting(REQUIRED, "Length and width", "m", 0.1, REACH)
    material: str = setting("asphalt", "Ground material")

    def shape(self) -> Iterator[Part]:
        signs = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
        top = signs * (*self.size, 0) / 2
        foot = top + signs * SHOULDER_WIDTH - (0, 0, SHOULDER_DROP)
        shoulder = sheet(np.stack([foot, top], axis=1), rounded=False, closed=True)
        yield Surface(merged([polygon(top), shoulder]), self.material, Role.GROUND)


@dataclass(frozen=True)
class Lane(Piece):
    """A level strip that starts at its position. Its halves can be of two materials."""

    length: float = setting(100.0, "Length", "m", 1, REACH)
    width: float = setting(7.0, "Width", "m", 0.5, 200)
    material: str = setting("asphalt", "Ground material")
    right_material: str = setting("", "That of the right half, if it differs")

    def shape(self) -> Iterator[Part]:
        foot, drop, half = SHOULDER_WIDTH, -SHOULDER_DROP, self.width / 2
        x, y = np.meshgrid(
            [-foot, 0, self.length, self.length + foot], [0, half, half + foot], indexing="ij"
        )
        z = np.where((x < 0) | (x > self.length) | (y > half), drop, 0.0)
        left = sheet(np.stack([x, y, z], axis=-1), rounded=False)
        yield Surface(left, self.material, Role.GROUND)
        yield Surface(left.mirrored(), self.right_material or self.material, Role.GROUND)


@dataclass(frozen=True)
class PathPiece(Piece):
    """A piece that follows a line. Its points are relative to its position and heading."""

    position: Triple = setting((0.0, 0.0, 0.0), "Origin of its points", "m", -REACH, REACH)
    points: Points = setting(REQUIRED, "The [x, y] corners, which are rounded", "m", -REACH, REACH)
    closed: bool = setting(False, "Joins the last point to the first")

    @property
    def path(self) -> Path:
        return Path(self.points, self.closed)


@dataclass(frozen=True)
class Road(PathPiece):
    """A level road along a line."""

    width: float = setting(9.0, "Width", "m", 1, 100)
    markings: bool = setting(True, "Paints edge lines and a dashed centre line")
    material: str = setting("asphalt", "Ground material")

    def shape(self) -> Iterator[Part]:
        path, edge = self.path, self.width / 2
        foot = edge + SHOULDER_WIDTH
        profile = [(-foot, -SHOULDER_DROP), (-edge, 0), (edge, 0), (foot, -SHOULDER_DROP)]
        grid, along = path.section_at(path.distances, profile), path.distances
        if not self.closed:  # its ends slope away as its sides do
            outward = SHOULDER_WIDTH * np.array([-1, 1])
            ends = grid[[0, -1]]
            ends[..., :2] += (outward[:, None] * path.lefts[[0, -1], ::-1] * (1, -1))[:, None]
            ends[..., 2] = -SHOULDER_DROP
            grid = np.concatenate([ends[:1], grid, ends[1:]])
            along = np.insert(along, [0, len(along)], along[[0, -1]] + outward)
        road = sheet(grid, rounded=True)  # which keeps a vertex for each point of the grid
        flat = np.tile((0.0, 0.0, 1.0), (len(road.vertices), 1))
        along = along.repeat(len(profile))
        yield Surface(replace(road, normals=flat), self.material, Role.GROUND, distances=along)
        if self.markings:
            lines = [path.stripe(side * (edge - 0.3), 0.15) for side in (-1, 1)]
            yield painted_line(merged([*lines, path.stripe(0, 0.15, dash=3, gap=6)]), WHITE)


@dataclass(frozen=True)
class Track(PathPiece):
    """An unpaved road that lies on the land."""

    width: float = setting(5.0, "Width", "m", 1, 30)
    material: str = setting("gravel", "Ground material")

    def parts(self, ground: GroundHeight) -> Iterator[Part]:
        path = self.path
        along = np.linspace(0, path.length, min(int(path.length / 1.5), 50_000) + 4)
        across = np.array([-0.75, -0.5, -0.17, 0.17, 0.5, 0.75]) * self.width
        lifts = [-TRACK_DEPTH, *[TRACK_DEPTH] * 4, -TRACK_DEPTH]
        grid = path.section_at(along, np.column_stack([across, lifts]))
        if not self.closed:
            grid[[0, -1], :, 2] = -TRACK_DEPTH
        grid = grid @ about_z(self.heading).T + (*self.position[:2], 0)
        heights = ground(grid[..., :2].reshape(-1, 2)).reshape(grid.shape[:2])
        if np.isnan(heights).any():
            raise SettingError("points: the track leaves the terrain. Widen that, or add one.")
        grid[..., 2] += heights
        yield Surface(sheet(grid), self.material, Role.GROUND, distances=along.repeat(len(across)))


@dataclass(frozen=True)
class Line(PathPiece):
    """A painted line."""

    width: float = setting(0.15, "Width", "m", 0.01, 100)
    dash: float = setting(0.0, "Length of a dash; 0: unbroken", "m", 0, 1000)
    gap: float = setting(6.0, "Length between dashes", "m", 0, 1000)
    colour: Triple = setting(WHITE, "Red, green and blue", "", 0, 1)

    def shape(self) -> Iterator[Part]:
        yield painted_line(self.path.stripe(0, self.width, self.dash, self.gap), self.colour)


@dataclass(frozen=True)
class Circle(Piece):
    """A painted circle, centred on its position."""

    radius: float = setting(REQUIRED, "Radius of the middle of the line", "m", 0.1, 2000)
    width: float = setting(0.2, "Width of the line", "m", 0.01, 100)
    colour: Triple = setting(WHITE, "Red, green and blue", "", 0, 1)

    def shape(self) -> Iterator[Part]:
        if self.width > 2 * self.radius:
            raise SettingError(f"width: give at most twice the radius, {2 * self.radius:g} m.")
        angles = np.linspace(0, 2 * np.pi, 128, endpoint=False)
        ring = self.radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)
        yield painted_line(Path(ring, closed=True, rounding=0).stripe(0, self.width), self.colour)
