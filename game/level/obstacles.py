"""Pieces to drive over. Each starts at its position and runs along its heading."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from game.formats.mesh import Mesh, column, extruded, faceted, merged, sheet, side_walls, turned
from game.level.parts import (
    BLACK,
    REACH,
    RED,
    WHITE,
    YELLOW,
    GroundHeight,
    LooseBox,
    Part,
    Piece,
    Surface,
    Triple,
    paint,
    painted_line,
)
from physics.settings import SettingError, setting

STRIPE_WIDTH = 0.6  # m
KERBSTONE_WIDTH = 0.25  # m
GROWTH_RINGS: list[Triple] = [(0.3, 0.23, 0.17), *[(0.62, 0.52, 0.38), (0.55, 0.44, 0.31)] * 4]


@dataclass(frozen=True)
class Bumps(Piece):
    """A row of speed bumps, each one wave of a cosine."""

    count: int = setting(4, "Number of bumps", "", 1, 200)
    spacing: float = setting(5.0, "From the start of one to the start of the next", "m", 0.05, 500)
    length: float = setting(0.9, "Length of one", "m", 0.05, 100)
    height: float = setting(0.06, "Height", "m", 0.001, 5)
    width: float = setting(6.0, "Width", "m", 0.1, 50)
    material: str = setting("asphalt", "Ground material")

    def shape(self) -> Iterator[Part]:
        if self.count > 1 and self.spacing < self.length:
            raise SettingError(f"spacing: the bumps overlap. Give at least {self.length:g} m.")
        share = np.linspace(0, 1, 17)
        profile = np.stack([share * self.length, self.height * np.sin(np.pi * share) ** 2], axis=1)
        bump = list(_striped(profile, self.width, self.material, (YELLOW, BLACK), rounded=True))
        walls = side_walls(profile, -self.width / 2, self.width / 2)
        for part in [*bump, Surface(walls, self.material)]:
            row = merged(part.mesh.moved((n * self.spacing, 0, 0)) for n in range(self.count))
            yield Surface(row, part.material, colour=part.colour, look=part.look)


@dataclass(frozen=True)
class Kerb(Piece):
    """A raised pavement with a kerb at each end."""

    height: float = setting(0.12, "Height", "m", 0.005, 2)
    length: float = setting(8.0, "From the kerb up to the kerb down", "m", 0.1, 1000)
    width: float = setting(6.0, "Width", "m", 0.1, 1000)
    edge_radius: float = setting(0.0, "Rounding of the edge; 0: sharp", "m", 0, 2)
    material: str = setting("pavement", "Ground material")

    def shape(self) -> Iterator[Part]:
        radius, half = self.edge_radius, self.width / 2
        if radius > (largest := min(self.height, self.length / 2)):
            raise SettingError(f"edge_radius: does not fit. Give at most {largest:g} m.")
        stone = min(max(KERBSTONE_WIDTH, radius), self.length / 2)
        turn = np.linspace(0, np.pi / 2, 11 if radius else 1)
        edge = np.stack([radius * (1 - np.cos(turn)), self.height - radius * (1 - np.sin(turn))], 1)
        up = np.vstack([(0, 0), edge, (stone, self.height)])
        down = up[::-1] * (-1, 1) + (self.length, 0)
        for profile in (up, down):
            yield from _striped(profile, self.width, self.material, (RED, WHITE), radius > 0)
        if self.length > 2 * stone:
            yield Surface(extruded([up[-1], down[0]], -half, half), self.material)
        yield Surface(side_walls(np.vstack([up, down]), -half, half), self.material)


@dataclass(frozen=True)
class Steps(Piece):
    """A flight up, a landing, and a flight down."""

    count: int = setting(4, "Steps in a flight", "", 1, 100)
    rise: float = setting(0.15, "Height of one", "m", 0.005, 2)
    tread: float = setting(0.8, "Length of one", "m", 0.05, 50)
    top_length: float = setting(7.0, "Length of the landing", "m", 0.1, 1000)
    width: float = setting(6.0, "Width", "m", 0.1, 200)
    material: str = setting("concrete", "Ground material")

    def shape(self) -> Iterator[Part]:
        corners = np.arange(2 * self.count)
        up = np.column_stack([corners // 2 * self.tread, (corners + 1) // 2 * self.rise])
        down = up[::-1] * (-1, 1) + (2 * up[-1, 0] + self.top_length, 0)
        yield from _embankment(np.vstack([up, down]), self.width, self.material)
        half, nosing = self.width / 2, np.array([min(0.08, self.tread / 2), 0])
        edges = [(edge, edge + nosing) for edge in up[1::2]]
        edges += [(edge - nosing, edge) for edge in down[::2]]
        yield paint(merged(extruded(edge, -half, half) for edge in edges), YELLOW)


@dataclass(frozen=True)
class Ramp(Piece):
    """A jump: a wedge that ends in a drop, or in a table and a landing."""

    length: float = setting(8.0, "Length", "m", 0.1, 500)
    height: float = setting(1.0, "Height of the lip", "m", 0.01, 100)
    width: float = setting(6.0, "Width", "m", 0.1, 200)
    top_length: float = setting(0.0, "Length of a level top before the drop", "m", 0, 1000)
    landing: float = setting(0.0, "Length of a slope down, in place of the drop", "m", 0, 1000)
    material: str = setting("concrete", "Ground material")

    def shape(self) -> Iterator[Part]:
        lip, end = np.array([self.length, self.height]), self.length + self.top_length
        profile = np.array([(0, 0), lip, (end, self.height), (end + self.landing, 0)])
        yield from _embankment(profile, self.width, self.material)
        band = [lip * (1 - min(0.5 / self.length, 0.2)), lip]
        for stripe in _striped(band, self.width, self.material, (YELLOW, BLACK), rounded=False):
            yield paint(stripe.mesh, stripe.colour or WHITE)


@dataclass(frozen=True)
class Slope(Piece):
    """A hill of constant grade: up, along a level top, and down."""

    grade: float = setting(0.2, "Rise over run: 0.2 is 20%", "", 0.01, 2)
    height: float = setting(3.0, "Height of the top", "m", 0.05, 200)
    top_length: float = setting(10.0, "Length of the top", "m", 0.1, 1000)
    width: float = setting(6.0, "Width", "m", 0.1, 200)
    material: str = setting("concrete", "Ground material")

    def shape(self) -> Iterator[Part]:
        run = self.height / self.grade
        # Parabolas at the foot and the crest keep a bumper and a floor off the ground.
        ease = min(4.0, run / 3)
        share = np.linspace(0, 1, 7)
        foot = np.stack([ease * share, self.grade * ease * share**2 / 2], axis=1)
        up = np.vstack([foot, (run + ease, self.height) - foot[::-1]])
        down = up[::-1] * (-1, 1) + (2 * (run + ease) + self.top_length, 0)
        profile = np.vstack([up, down])
        yield from _embankment(profile, self.width, self.material)
        for side in (-1, 1):
            middle = side * self.width * 0.46
            half = self.width * 0.012
            yield painted_line(extruded(profile, middle - half, middle + half, True), YELLOW)


@dataclass(frozen=True)
class SideSlope(Piece):
    """A lane that twists up on its left to a constant cross slope, and back."""

    grade: float = setting(0.3, "Rise over run, across the lane", "", 0.01, 1.5)
    length: float = setting(30.0, "Length at the full grade", "m", 1, 1000)
    transition: float = setting(25.0, "Length of each twist", "m", 1, 500)
    width: float = setting(7.0, "Width", "m", 1, 100)
    material: str = setting("concrete", "Ground material")

    def shape(self) -> Iterator[Part]:
        share, half = np.linspace(0, 1, 41), self.width / 2
        x = np.append(share, 1 + self.length / self.transition + share) * self.transition
        rise = self.grade * self.width * np.sin(np.pi / 2 * np.append(share, share[::-1])) ** 2

        def band(right: float, left: float, columns: int) -> Mesh:
            across = np.linspace(right, left, columns)
            points = np.broadcast_arrays(
                x[:, None], across * half, rise[:, None] * (across + 1) / 2
            )
            return sheet(np.stack(points, axis=-1))

        yield Surface(band(-1, 1, 9), self.material)
        rails = [np.column_stack([x, np.full_like(x, half), z]) for z in (rise, 0 * rise)]
        yield Surface(sheet(np.stack(rails, axis=1), rounded=False), self.material)
        yield painted_line(band(0.92, 0.97, 2).moved((0, 0, 0.002)), YELLOW)


@dataclass(frozen=True)
class Rocks(Piece):
    """Half-buried rocks, scattered over a rectangle centred on its position."""

    size: tuple[float, float] = setting((20.0, 6.0), "Length and width of the field", "m", 0, REACH)
    count: int = setting(40, "Number of rocks", "", 1, 5000)
    height: float = setting(0.25, "Height of the tallest", "m", 0.02, 30)
    seed: int = setting(1, "Picks their places and shapes", "", 0, 2**31)
    material: str = setting("rock", "Ground material")

    def parts(self, ground: GroundHeight) -> Iterator[Part]:
        random = np.random.default_rng(self.seed)
        spots = self.scattered(self.size, self.count, random)
        land, z = ground(spots), self.position[2]
        feet = np.nan_to_num(land, nan=z) if self.on_land else np.fmax(land, z)
        feet = np.column_stack([spots, feet])
        dome = column([(0.9, -0.8), (1, 0.1), (0.8, 0.6), (0.4, 0.92), (0, 1)], 7)
        # A rock's corners move sideways only, and not on its axis, so that it stays closed.
        wobble = random.uniform(0.78, 1.15, (self.count, len(dome.vertices), 1))
        heights = self.height * random.uniform(0.4, 1, (self.count, 1, 1))
        spread = random.uniform(1.3, 2.4, (self.count, 1, 2))
        corners = np.tile(dome.vertices, (self.count, 1, 1)) * heights
        corners[..., :2] *= wobble * spread
        triangles = dome.triangles + len(dome.vertices) * np.arange(self.count)[:, None, None]
        field = faceted((corners + feet[:, None]).reshape(-1, 3), triangles.reshape(-1, 3))
        yield Surface(field, self.material)


@dataclass(frozen=True)
class Log(Piece):
    """A fixed log lying across the heading, with its middle over its position.

    One of metal is a bar.
    """

    radius: float = setting(0.1, "Radius", "m", 0.01, 2)
    length: float = setting(4.0, "Length", "m", 0.1, 100)
    buried: float = setting(0.0, "Share of its thickness that is under the ground", "", 0, 0.95)
    material: str = setting("rock", "Ground material")

    def shape(self) -> Iterator[Part]:
        half, centre = self.length / 2, (0, 0, self.radius * (1 - 2 * self.buried))
        bark = turned([(self.radius, -half), (self.radius, half)], 48)
        if self.material == "metal":
            ends = turned([(self.radius, half), (0, half)], 48)
            yield Surface(merged([bark, ends, ends.mirrored()]).moved(centre), self.material)
            return
        yield Surface(bark.moved(centre), self.material, look="bark")
        edges = self.radius * np.linspace(1, 0, len(GROWTH_RINGS) + 1)
        for colour, outer, inner in zip(GROWTH_RINGS, edges, edges[1:], strict=False):
            ring = turned([(outer, half), (inner, half)], 48)
            ends = merged([ring, ring.mirrored()]).moved(centre)
            yield Surface(ends, self.material, colour=colour, look="sawn")


@dataclass(frozen=True)
class Crate(Piece):
    """A loose box, standing on its position."""

    size: Triple = setting((0.8, 0.8, 0.8), "Length, width and height", "m", 0.05, 50)
    mass: float = setting(20.0, "Mass", "kg", 0.1, 100_000)
    material: str = setting("wood", "Ground material")

    def shape(self) -> Iterator[Part]:
        yield LooseBox((0, 0, self.size[2] / 2), 0.0, self.size, self.mass, self.material)


def _embankment(profile: ArrayLike, width: float, material: str) -> Iterator[Surface]:
    yield Surface(extruded(profile, -width / 2, width / 2), material)
    yield Surface(side_walls(profile, -width / 2, width / 2), material)


def _striped(
    profile: ArrayLike, width: float, material: str, colours: Sequence[Triple], rounded: bool
) -> Iterator[Surface]:
    """An extruded profile in stripes of two colours, with the first at both sides."""
    count = 2 * round(width / STRIPE_WIDTH / 2) + 1
    stripe = extruded(profile, -width / 2, width / count - width / 2, rounded)
    for first, colour in enumerate(colours[:count]):
        stripes = merged(stripe.moved((0, n * width / count, 0)) for n in range(first, count, 2))
        yield Surface(stripes, material, colour=colour, look="paint")
