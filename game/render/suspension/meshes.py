"""The mesh of each kind of suspension member.

Each is made along z, from its start at the origin to its end. A vertex's `share` says how much of
the end's motion it takes, the rest being the start's: so coils close up, and a damper telescopes.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from game.formats.body_style import Finish
from game.formats.mesh import Floats, Mesh, box, column, merged, sheet
from game.render.body.tubes import tube

_LEAVES = 4


class Piece(NamedTuple):
    mesh: Mesh
    finish: Finish
    share: ArrayLike  # of each vertex, or of all


class Size(NamedTuple):
    length: float  # m at ride height
    scale: float  # of every thickness; 1 for a car
    sides: int  # round a bar


def _turned(profile: ArrayLike, size: Size, at: float = 0.0) -> Mesh:
    """`profile` is in a car's sizes, and starts `at` m along the member."""
    return column(np.multiply(profile, size.scale) + np.array([0, at]), size.sides)


def _bar(radius: float, start: float, end: float, size: Size, taper: float = 1.0) -> Mesh:
    first, last = (radius * size.scale, start), (taper * radius * size.scale, end)
    return column([(0, start), first, first, last, last, (0, end)], size.sides)


def _stretched(mesh: Mesh, finish: Finish, size: Size) -> Piece:
    return Piece(mesh, finish, mesh.vertices[:, 2] / size.length)


def _joints(radius: float, size: Size) -> Iterator[Piece]:
    angles = np.linspace(0, np.pi, size.sides - 1)
    ball = radius * np.column_stack([np.sin(angles), -np.cos(angles)])
    for share in (0, 1):
        yield Piece(_turned(ball, size, share * size.length), Finish.PLASTIC, share)


def _link(radius: float, finish: Finish) -> Callable[[Size], Iterator[Piece]]:
    def pieces(size: Size) -> Iterator[Piece]:
        yield _stretched(_bar(radius, 0, size.length, size), finish, size)
        yield from _joints(1.3 * radius + 0.006, size)

    return pieces


def _upright(size: Size) -> Iterator[Piece]:
    yield _stretched(_bar(0.03, 0, size.length, size, taper=0.55), Finish.STEEL, size)


def _tube(radius: float) -> Callable[[Size], Iterator[Piece]]:
    return lambda size: iter([_stretched(_bar(radius, 0, size.length, size), Finish.STEEL, size)])


def _driveshaft(size: Size) -> Iterator[Piece]:
    yield _stretched(_bar(0.013, 0, size.length, size), Finish.ALLOY, size)
    boot = np.array([(0, 0), (0.038, 0), (0.038, 0.04), (0.022, 0.05), (0.03, 0.06), (0.013, 0.09)])
    yield Piece(_turned(boot, size), Finish.PLASTIC, 0)
    yield Piece(_turned(boot[::-1] * (1, -1), size, size.length), Finish.PLASTIC, 1)


def _differential(size: Size) -> Iterator[Piece]:
    radii = size.scale * np.array([0, 0.04, 0.04, 0.07, 0.09, 0.09, 0.07, 0.04, 0.04, 0])
    places = size.length * np.array([0, 0, 0.08, 0.2, 0.4, 0.6, 0.8, 0.92, 1, 1])
    yield _stretched(column(np.column_stack([radii, places]), 2 * size.sides), Finish.STEEL, size)


def _damper(size: Size) -> Iterator[Piece]:
    yield _stretched(_bar(0.008, 0, size.length, size), Finish.CHROME, size)
    yield Piece(_bar(0.021, 0.45 * size.length, size.length, size), Finish.ALLOY, 1)
    yield from _joints(0.022, size)


def _spring(size: Size) -> Iterator[Piece]:
    """On a long strut, the coils take only the part nearest to the body."""
    top, foot = 0.08 * size.length, min(0.88 * size.length, 0.3 * size.scale)
    radius = min(0.05 * size.scale, 0.17 * size.length)
    turns = int(np.clip(1.4 * (foot - top) / radius, 4, 9))
    share = np.linspace(0, 1, turns * (2 * size.sides - 2) + 1)
    angle = 2 * np.pi * turns * share
    line = np.column_stack([radius * np.cos(angle), radius * np.sin(angle), share * (foot - top)])
    coils = tube(line, 0.13 * radius, size.sides // 2 + 1)
    # A whole section of the wire takes one share, so that the wire stays round.
    gaps = np.linalg.norm(coils.vertices[:, None] - line, axis=2)
    yield Piece(coils.moved((0, 0, top)), Finish.GLOSS_YELLOW, share[gaps.argmin(axis=1)])
    for end, at in enumerate((top, foot)):
        seat = _bar(1.2 * radius / size.scale, at - 0.1 * radius, at + 0.1 * radius, size)
        yield Piece(seat, Finish.STEEL, end)


def _leaf(size: Size) -> Iterator[Piece]:
    """Half of a stack, from its eye to its seat. It bends, and its x is up."""
    half_width, depth = 0.026 * size.scale, 0.009 * size.scale
    section = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]).repeat(2, axis=0)[:, None]
    leaves = []
    for index in range(_LEAVES):
        z = np.linspace(index / (_LEAVES + 0.5), 1, size.sides)[:, None] * size.length
        across = section * (0.42 * depth, half_width) - (index * depth, 0)
        points = across @ np.eye(2, 3) + z * (0, 0, 1)
        leaves.append(sheet(points, closed=True))
    stack = merged(leaves)
    yield Piece(stack, Finish.STEEL, leaf_bend(stack.vertices[:, 2] / size.length))
    clamp = ((_LEAVES + 3) * depth, 2.6 * half_width, 0.05 * size.scale)
    middle = ((1 - _LEAVES) * depth / 2, 0, size.length - clamp[2] / 2)
    yield Piece(box(clamp, middle), Finish.ALLOY, 1)
    eye = _bar(0.022, -1.2 * half_width, 1.2 * half_width, size)
    yield Piece(eye.transformed(np.eye(3)[[1, 2, 0]]), Finish.PLASTIC, 0)


def leaf_bend(along: Floats) -> Floats:
    """The share of the seat's rise, at a share of the way from the eye. It is level at the seat."""
    return 1 - (1 - along) ** 2


MEMBERS: dict[str, Callable[[Size], Iterator[Piece]]] = {
    "arm": _link(0.014, Finish.STEEL),
    "rod": _link(0.009, Finish.ALLOY),
    "rocker": _link(0.011, Finish.GLOSS_YELLOW),
    "upright": _upright,
    "spring": _spring,
    "damper": _damper,
    "beam": _tube(0.036),
    "rack": _tube(0.016),
    "leaf": _leaf,
    "driveshaft": _driveshaft,
    "differential": _differential,
}
