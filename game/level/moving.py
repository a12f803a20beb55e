"""Ground that moves: a seesaw, a turntable, a lift and a ferry, each with its way on and off."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from game.formats.mesh import Floats, about_z, box, column, extruded, merged, polygon, side_walls
from game.level.obstacles import Ramp
from game.level.parts import (
    YELLOW,
    Part,
    Piece,
    Prop,
    Rock,
    Role,
    Shuttle,
    Spin,
    Surface,
    Triple,
    paint,
)
from physics.settings import SettingError, setting

DECK = 0.2  # m thick
APPROACH = 4.0  # m, the length of a ramp up to a deck
GAP = 0.02  # m between a deck and what stands still
FRAME: Triple = (0.85, 0.62, 0.1)


@dataclass(frozen=True)
class Seesaw(Piece):
    """A plank that tips under a vehicle. Its position is under the pivot."""

    length: float = setting(14.0, "Length", "m", 3, 60)
    width: float = setting(4.5, "Width", "m", 1, 20)
    height: float = setting(0.8, "Height of the pivot", "m", 0.3, 10)
    mass: float = setting(1500.0, "Mass of the plank", "kg", 500, 100_000)
    material: str = setting("wood", "Ground material")

    def shape(self) -> Iterator[Part]:
        if self.height > self.length / 4:
            raise SettingError(f"height: too steep. Give at most {self.length / 4:g} m.")
        stand = [(-0.7, 0), (0, self.height - DECK), (0.7, 0)]
        half = self.width / 2
        trestle = merged([extruded(stand, -half, half), side_walls(stand, -half, half)])
        yield Surface(trestle, "metal", colour=FRAME)
        limit = math.asin(2 * self.height / self.length)
        inertia, bias = self.mass * self.length**2 / 12, self.mass * self.length / 7
        motion = Rock(limit, inertia, bias, math.hypot(self.length, self.width))
        deck = _deck(self.length, self.width, self.material)
        yield Prop((0, 0, self.height), 0.0, deck, motion=motion)


@dataclass(frozen=True)
class Turntable(Piece):
    """A turning disc inside a sloping rim, centred on its position."""

    radius: float = setting(6.0, "Radius", "m", 1, 100)
    rate: float = setting(15.0, "Turn in a second, positive left", "deg", -360, 360)
    material: str = setting("metal", "Ground material")

    def shape(self) -> Iterator[Part]:
        edge = self.radius + GAP
        rim = column([(edge + APPROACH, 0), (edge, DECK), (edge, DECK), (edge, 0)], 48)
        yield Surface(rim, "concrete")
        profile = [(0, -DECK), *[(self.radius, -DECK)] * 2, *[(self.radius, 0)] * 2, (0, 0)]
        spoke = _rectangle(0.15 * self.radius, 0.97 * self.radius, -0.1, 0.1)
        marks = merged(polygon(spoke @ about_z(turn * np.pi / 4).T) for turn in range(8))
        disc = Surface(column(profile, 48), self.material, look="deck"), paint(marks, YELLOW)
        yield Prop((0, 0, DECK), 0.0, disc, motion=Spin(self.rate))


@dataclass(frozen=True)
class Platform(Piece):
    """A deck that comes and goes. Its position is at the foot of the ramp up to it."""

    size: tuple[float, float] = setting((9.0, 5.0), "Length and width of the deck", "m", 1, 200)
    seconds: float = setting(6.0, "Time that it takes, one way", "s", 0.5, 600)
    pause: float = setting(6.0, "Time that it waits at each end", "s", 0, 600)
    material: str = setting("metal", "Ground material")

    def _between_ramps(self, ahead: float, up: float) -> Iterator[Part]:
        length, width = self.size
        yield from Ramp(position=(0, 0, 0), length=APPROACH, height=DECK, width=width).shape()
        motion = Shuttle((ahead, 0, up), self.seconds, self.pause)
        deck = _deck(length, width, self.material)
        yield Prop((APPROACH + GAP + length / 2, 0, DECK), 0.0, deck, motion=motion)
        run, top = max(APPROACH, 7 * (DECK + up)), 6.0 if up else 0.0
        foot = APPROACH + 2 * GAP + length + ahead + top + run
        way_off = Ramp(
            position=(foot, 0, 0),
            heading=math.pi,
            length=run,
            height=DECK + up,
            top_length=top,
            width=width,
        )
        yield from way_off.parts(lambda points: np.zeros(len(points)))


@dataclass(frozen=True)
class Lift(Platform):
    """A deck that rises, between two ramps."""

    height: float = setting(3.0, "How far it rises", "m", 0.1, 50)

    def shape(self) -> Iterator[Part]:
        yield from self._between_ramps(0.0, self.height)
        (length, width), tall = self.size, self.height + 1.4
        sides = (-width / 2 - 0.17, width / 2 + 0.17)
        ends = (APPROACH + 0.5, APPROACH + length - 0.5)
        posts = [box((0.3, 0.3, tall), (x, y, tall / 2)) for x in ends for y in sides]
        beams = [box((length - 0.6, 0.36, 0.3), (APPROACH + length / 2, y, tall)) for y in sides]
        yield Surface(merged(posts + beams), "metal", colour=FRAME)


@dataclass(frozen=True)
class Ferry(Platform):
    """A deck that crosses water, between two ramps."""

    crossing: float = setting(30.0, "How far it goes", "m", 0.1, 2000)
    seconds: float = setting(10.0, "Time that it takes, one way", "s", 0.5, 600)

    def shape(self) -> Iterator[Part]:
        yield from self._between_ramps(self.crossing, 0.0)
        span, half = self.size[0] + self.crossing + 2 * GAP, self.size[1] / 2 + 1.5
        water = polygon(_rectangle(APPROACH, APPROACH + span, -half, half))
        yield Surface(water, "", Role.PAINT, look="water")
        walls = (box((span, 0.3, 0.3), (APPROACH + span / 2, y, 0.1)) for y in (-half, half))
        yield Surface(merged(walls), "concrete")


def _deck(length: float, width: float, material: str) -> tuple[Surface, ...]:
    """A slab with its top at z = 0, and a line along each edge."""
    slab = box((length, width, DECK), (0, 0, -DECK / 2))
    edges = (-width / 2 + 0.1, width / 2 - 0.25)
    lines = merged(polygon(_rectangle(-length / 2, length / 2, y, y + 0.15)) for y in edges)
    return Surface(slab, material, look="deck" * (material == "metal")), paint(lines, YELLOW)


def _rectangle(back: float, front: float, right: float, left: float) -> Floats:
    return np.array([(back, right, 0), (front, right, 0), (front, left, 0), (back, left, 0)])
