"""Pieces to drive over. Each starts at its position and runs along its heading."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from game.level.parts import (
    BLACK,
    RED,
    WHITE,
    YELLOW,
    LooseBox,
    Part,
    Piece,
    Surface,
    Triple,
    paint,
)
from game.mesh import extruded, merged, side_walls, turned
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
class Ramp(Piece):
    """A jump: a wedge that ends in a drop."""

    length: float = setting(8.0, "Length", "m", 0.1, 500)
    height: float = setting(1.0, "Height of the lip", "m", 0.01, 100)
    width: float = setting(6.0, "Width", "m", 0.1, 200)
    material: str = setting("concrete", "Ground material")

    def shape(self) -> Iterator[Part]:
        lip = np.array([self.length, self.height])
        profile = np.array([(0, 0), lip, (self.length, 0)])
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
            edge = extruded(profile, middle - self.width * 0.012, middle + self.width * 0.012)
            yield paint(edge, YELLOW)


@dataclass(frozen=True)
class Log(Piece):
    """A fixed log lying across the heading, with its middle over its position."""

    radius: float = setting(0.1, "Radius", "m", 0.01, 2)
    length: float = setting(4.0, "Length", "m", 0.1, 100)
    buried: float = setting(0.0, "Share of its thickness that is under the ground", "", 0, 0.95)
    material: str = setting("rock", "Ground material")

    def shape(self) -> Iterator[Part]:
        half, centre = self.length / 2, (0, 0, self.radius * (1 - 2 * self.buried))
        bark = turned([(self.radius, -half), (self.radius, half)], 48)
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
