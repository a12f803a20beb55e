"""The ground that manoeuvres are driven on, as levels that the game can also draw."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from game.formats.mesh import Floats, Mesh, column, merged, polygon, sheet
from game.level import Level, Place, load_level
from game.level.level import Sun
from game.level.parts import WHITE, Role, Surface, paint, painted_line
from physics.settings import SettingError

LENGTH = 30_000.0  # m along +X
_MARGIN = 3000.0  # m behind the start, and to each side
_SURROUNDINGS = 50.0  # m round a circuit, within which a level's surfaces are kept
_LINE_WIDTH = 0.15  # m
_CONE_COLOUR = (1.0, 0.35, 0.05)


def course(surfaces: Iterable[Surface]) -> Level:
    return Level(Path("lab"), Place(), {}, Sun(), tuple(surfaces), (), ())


def circuit_level(name_or_path: str | Path = "proving_ground") -> Level:
    """A level's first circuit and its fixed surroundings. It pickles, and needs no file."""
    level = load_level(name_or_path)
    if not level.laps:
        raise SettingError(
            f"{level.path}: has no circuit. Add a [[circuit]], or give a centre line's CSV file."
        )
    points = level.laps[0].in_world(level.laps[0].points)
    low, high = points.min(axis=0) - _SURROUNDINGS, points.max(axis=0) + _SURROUNDINGS

    def is_near(plan: Floats) -> bool:
        return bool((plan.max(axis=0) > low).all() and (plan.min(axis=0) < high).all())

    return replace(
        course(each for each in level.surfaces if is_near(each.mesh.vertices[:, :2])),
        path=Path(level.path.name),
        sun=level.sun,
        lettering=tuple(each for each in level.lettering if is_near(np.array([each.position[:2]]))),
        materials=replace(level.materials, materials=dict(level.materials.materials)),
        laps=level.laps[:1],
    )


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
