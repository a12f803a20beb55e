"""Pieces that give a sense of place and of speed: barriers, lamps, signs and buildings."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from game.formats.mesh import (
    Mesh,
    about_z,
    box,
    column,
    extruded,
    merged,
    polygon,
    side_walls,
    unit,
)
from game.level.ground import PathPiece
from game.level.parts import WHITE, GroundHeight, Lettering, Part, Piece, Role, Surface, Triple
from game.level.stations import Station
from physics.settings import REQUIRED, SettingError, setting

FOOTING = 0.1  # m below its position, so that a post reaches terrain lower than the road
MAX_POSTS = 5000
STEEL: Triple = (0.62, 0.64, 0.66)
DARK_STEEL: Triple = (0.25, 0.27, 0.3)


@dataclass(frozen=True)
class Barrier(PathPiece):
    """A steel guard rail along a line."""

    height: float = setting(0.75, "Height of the top of the rail", "m", 0.4, 3)

    def shape(self) -> Iterator[Part]:
        path = self.path
        face = np.array([(0.03, 0), (0.1, -0.07), (0.04, -0.16), (0.1, -0.25), (0.03, -0.32)])
        section = np.vstack([face, face[::-1] * (-1, 1), face[:1]]) + np.array([0, self.height])
        yield Surface(path.swept(section), "metal", colour=STEEL)
        ends = path.section_at(np.array([0, path.length]), section[[0, 4, 5, 9]])
        yield Surface(merged([polygon(ends[0]), polygon(ends[1, ::-1])]), "metal", colour=STEEL)
        post = _post(0.06, self.height - 0.02, sides=4)
        yield Surface(_along(self, post, spacing=4.0), "metal", colour=DARK_STEEL)


@dataclass(frozen=True)
class Lamps(PathPiece):
    """Lamp posts along a line, reaching out to its left."""

    spacing: float = setting(40.0, "Distance between posts", "m", 1, 1000)
    height: float = setting(9.0, "Height", "m", 2, 40)

    def shape(self) -> Iterator[Part]:
        arm = box((0.08, 1.8, 0.08), (0, 0.85, self.height))
        head = box((0.32, 0.9, 0.12), (0, 1.9, self.height))
        lamp = merged([column([(0.13, -FOOTING), (0.06, self.height)], 8), arm, head])
        yield Surface(_along(self, lamp, self.spacing), "metal", colour=STEEL)


@dataclass(frozen=True)
class Sign(Piece):
    """A board on two posts, across its heading, lettered on both sides. A wide one is a gantry."""

    text: str = setting(REQUIRED, "What it says")
    size: tuple[float, float] = setting((2.6, 1.0), "Width and height of the board", "m", 0.2, 60)
    clearance: float = setting(1.2, "Height of the board's lower edge", "m", 0, 20)
    colour: Triple = setting((0.07, 0.24, 0.5), "Red, green and blue of the board", "", 0, 1)

    def shape(self) -> Iterator[Part]:
        width, height = self.size
        middle, stout = self.clearance + height / 2, 0.04 + width / 120
        yield Surface(box((0.06, width, height), (0, 0, middle)), "metal", colour=self.colour)
        post = _post(stout, self.clearance + height, sides=8)
        posts = (post.moved((0.03 + stout, side * (width / 2 - stout), 0)) for side in (-1, 1))
        yield Surface(merged(posts), "metal", colour=STEEL)
        ink = WHITE if sum(self.colour) < 1.6 else (0.05, 0.05, 0.06)
        for x, facing in ((-0.035, 0.0), (0.035, np.pi)):
            yield Lettering(self.text, (x, 0, middle), facing, (width * 0.82, height * 0.7), ink)


@dataclass(frozen=True)
class Signpost(Sign):
    """A station's sign. It stands on the land, where there is any."""

    @staticmethod
    def of(station: Station) -> "Signpost":
        x, y, z = (about_z(station.heading) @ (*station.sign_at, 0) + station.position).tolist()
        return Signpost(
            position=(x, y, z),
            heading=station.heading,
            text=station.sign,
            size=(3.2, 1.0),
            on_land=station.on_land,
        )

    def parts(self, ground: GroundHeight) -> Iterator[Part]:
        x, y, z = self.position
        foot = float(np.nan_to_num(ground(np.array([(x, y)]))[0], nan=z))
        return Piece.parts(replace(self, position=(x, y, foot)), ground)


@dataclass(frozen=True)
class Building(Piece):
    """A workshop, centred on its position, with a row of doors in the side that faces -x."""

    size: Triple = setting((14.0, 36.0, 6.0), "Depth, frontage and height of walls", "m", 3, 300)
    colour: Triple = setting((0.82, 0.83, 0.82), "Red, green and blue of the walls", "", 0, 1)
    door_colour: Triple = setting((0.85, 0.36, 0.08), "Red, green and blue of the doors", "", 0, 1)

    def shape(self) -> Iterator[Part]:
        depth, frontage, height = self.size
        front, side, ridge = -depth / 2, frontage / 2, height + depth * 0.09
        gable = np.array([(front, 0), (front, height), (0, ridge), (-front, height), (-front, 0)])
        walls = [extruded(gable[:2], -side, side), extruded(gable[3:], -side, side)]
        shell = merged([*walls, side_walls(gable, -side, side)]).moved((0, 0, -FOOTING))
        yield Surface(shell, "metal", colour=self.colour, look="cladding")

        top = gable[1:4] * (1 + 1.2 / depth, 1) + (0, 0.1)
        slab = np.vstack([top, top[::-1] - (0, 0.3), top[:1]])
        verges = [
            polygon([(x, y, z) for x, z in slab[list(half)][:: 1 if y < 0 else -1]])
            for y in (-side - 0.4, side + 0.4)
            for half in ((5, 4, 1, 0), (4, 3, 2, 1))
        ]
        roof = merged([extruded(slab, -side - 0.4, side + 0.4), *verges])
        yield Surface(roof, "metal", colour=DARK_STEEL)

        bays = max(1, int(frontage // 6))
        pitch = frontage / bays
        middles = (np.arange(bays) + 0.5) * pitch - side
        doors = (box((0.1, pitch * 0.7, height * 0.6), (front, y, height * 0.29)) for y in middles)
        yield Surface(merged(doors), "metal", colour=self.door_colour, look="shutter")
        panes = [box((0.1, pitch * 0.7, height * 0.13), (front, y, height * 0.75)) for y in middles]
        panes.append(box((depth * 0.7, frontage + 0.1, height * 0.13), (0, 0, height * 0.75)))
        yield Surface(merged(panes), "metal", Role.OBSTACLE, look="window")


@functools.lru_cache(maxsize=16)  # most signs have the same
def _post(radius: float, height: float, sides: int) -> Mesh:
    return column([(radius, -FOOTING), (radius, height), (radius, height), (0, height)], sides)


def _along(piece: PathPiece, mesh: Mesh, spacing: float) -> Mesh:
    """Copies of a mesh from one end of the piece's line to the other, turned to follow it."""
    path = piece.path
    count = max(1, round(path.length / spacing)) + 1
    if count > MAX_POSTS:
        raise SettingError(f"points: the line needs over {MAX_POSTS} posts. Shorten it.")
    distances = np.linspace(0, path.length, count)[: -1 if piece.closed else None]
    feet, lefts = path.section_at(distances, [(0, 0), (1, 0)]).transpose(1, 0, 2)
    left = unit(lefts - feet)
    up = np.broadcast_to((0.0, 0.0, 1.0), left.shape)
    axes = np.stack([np.cross(left, up), left, up], axis=1)
    starts = len(mesh.vertices) * np.arange(len(feet))[:, None, None]
    return Mesh(
        (mesh.vertices @ axes + feet[:, None]).reshape(-1, 3),
        (mesh.normals @ axes).reshape(-1, 3),
        (mesh.triangles + starts).reshape(-1, 3),
    )
