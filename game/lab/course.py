"""The ground that manoeuvres are driven on, as levels that the game can also draw."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from game.formats.mesh import Floats, Mesh, column, merged, polygon, sheet
from game.level import Level, Place
from game.level.level import Sun
from game.level.parts import WHITE, Role, Surface, paint, painted_line

LENGTH = 30_000.0  # m along +X
_MARGIN = 3000.0  # m behind the start, and to each side
_LINE_WIDTH = 0.15  # m
_CONE_COLOUR = (1.0, 0.35, 0.05)


def course(surfaces: Iterable[Surface]) -> Level:
    return Level(Path("lab"), Place(), {}, Sun(), tuple(surfaces), (), ())


def plain(materials: tuple[str, str], grade: float = 0.0) -> list[Surface]:
    """Rises along +X, with one material on each side of y = 0."""

    def rectangle(right: float, left: float) -> Mesh:
        corners = [(-_MARGIN, right), (LENGTH, right), (LENGTH, left), (-_MARGIN, left)]
        return polygon([(x, y, grade * x) for x, y in corners])

    sides = rectangle(0.0, _MARGIN), rectangle(-_MARGIN, 0.0)
    return [Surface(side, name, Role.GROUND) for side, name in zip(sides, materials, strict=True)]


def line(points: Floats) -> Surface:
    """Painted on level ground, through (n, 2) points."""
    along = np.gradient(points, axis=0)
    across = along[:, ::-1] * (-1, 1) / np.linalg.norm(along, axis=1, keepdims=True)
    edges = np.stack([points + side * _LINE_WIDTH / 2 * across for side in (-1, 1)], axis=1)
    return painted_line(sheet(np.pad(edges, ((0, 0), (0, 0), (0, 1)))), WHITE)


def lane() -> Surface:
    """Dashes on both sides of the first 3 km, which show speed and sideways movement."""
    dash = line(np.array([(0.0, 0.0), (3.0, 0.0)])).mesh
    places = [(x, y, 0) for x in range(-60, 3000, 12) for y in (-2, 2)]
    return painted_line(merged(dash.moved(place) for place in places), WHITE)


def cones(places: Floats) -> Surface:
    """They are only drawn: a hit is judged from the body's outline."""
    cone = column([(0.16, 0.0), (0.03, 0.5), (0.0, 0.5)], 12)
    return paint(merged(cone.moved((x, y, 0)) for x, y in places.tolist()), _CONE_COLOUR)
