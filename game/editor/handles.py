"""What the editor draws in the scene: the grid, places, and the selection with its handles."""

import enum
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from game.editor.selection import Selection
from game.formats.mesh import Floats, about_z
from game.level import Level
from game.level.ground import Track
from game.level.parts import LooseBox, Parked, Prop
from game.level.standing import Layer, land_of
from game.ui import theme
from game.ui.canvas import Point
from game.ui.overlays.sheet import Sheet

REACH = 11.0  # canvas units within which the cursor is on a handle
_RING = 0.1  # the turning ring's radius, as a share of its distance from the camera
_GRID_LINES = 12  # on each side of the middle
_NAMED_WITHIN = 250.0  # m
_BOX_EDGES = [(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]


class Grip(enum.Enum):
    """Each with the hint that is shown beside it."""

    MOVE = "Drag to move"
    TURN = "Drag to turn"
    COPY = "Duplicate"
    DELETE = "Delete"
    POINT = "Drag this point; Delete removes it"
    NEW_POINT = "Drag to add a point"
    PLACE = "Select"


@dataclass(frozen=True)
class Handle:
    grip: Grip
    at: Point  # on the canvas
    point: Floats  # in the world
    number: int = 0  # of a point, from 1
    key: str = ""  # of a place


_LOOKS = {  # colour, radius and sign
    Grip.MOVE: (theme.AMBER, 9.0, ""),
    Grip.TURN: (theme.BLUE, 7.0, ""),
    Grip.COPY: (theme.GREEN, 9.0, "+"),
    Grip.DELETE: (theme.RED, 9.0, "\u00d7"),
    Grip.POINT: (theme.TEXT, 6.0, ""),
    Grip.NEW_POINT: (theme.DIM, 3.5, ""),
    Grip.PLACE: (theme.VIOLET, 6.0, ""),
}


def draw_handle(sheet: Sheet, handle: Handle, is_hovered: bool) -> None:
    (colour, radius, sign), canvas = _LOOKS[handle.grip], sheet.canvas
    canvas.disc(handle.at, radius + 1.5 + 2 * is_hovered, theme.OUTLINE)
    canvas.disc(handle.at, radius + 2 * is_hovered, colour)
    if sign:
        canvas.text(handle.at, sign, theme.rgb(0), 18, align=0.5, bold=True)
    if is_hovered:
        canvas.tag((handle.at[0] + 16, handle.at[1] + 22), handle.grip.value, align=0)


def draw_places(sheet: Sheet, level: Level) -> Iterator[Handle]:
    places = [("spawn", "spawn", level.spawn), *((s.key, n, s) for n, s in level.stations.items())]
    for key, name, place in places:
        point = np.array(place.position)
        at = sheet.project(point)
        if at and 0 < at[0] < sheet.canvas.width and 0 < at[1] < sheet.canvas.height:
            if math.dist(point, sheet.eye) < _NAMED_WITHIN:
                sheet.segment(point, point + about_z(place.heading) @ (4, 0, 0), theme.VIOLET)
                sheet.canvas.tag((at[0], at[1] + 20), name, theme.VIOLET, 13)
            yield Handle(Grip.PLACE, at, point, key=key)


def draw_grid(sheet: Sheet, middle: Floats, step: float) -> None:
    x, y = np.round(middle[:2] / step) * step
    half, colour = _GRID_LINES * step, theme.faded(theme.TEXT, 0.3)
    for offset in np.linspace(-half, half, 2 * _GRID_LINES + 1):
        for start, end in (((offset, -half), (offset, half)), ((-half, offset), (half, offset))):
            ends = (np.array([x + dx, y + dy, middle[2]]) for dx, dy in (start, end))
            sheet.segment(next(ends), next(ends), colour, 1)


class Outline:
    """The marks of one state of a selection."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self._box = _box_round(selection)
        plan, thing = selection.points, selection.thing
        heights = np.full(len(plan), thing.position[2])
        if len(plan) and (isinstance(thing, Track) or not selection.built):
            ground = land_of(selection.level.pieces.values(), Layer.PAVING).heights(plan)
            heights = np.where(np.isnan(ground), heights, ground)
        self._points = np.column_stack([plan, heights])
        self.pivot = np.append(
            selection.pivot[:2], heights.mean() if self._is_a_line else thing.position[2]
        )

    @property
    def _is_a_line(self) -> bool:
        return bool(self.selection.built and len(self._points))

    def draw(self, sheet: Sheet) -> Iterator[Handle]:
        yield from self._draw_points(sheet)
        for start, end in self._box[_BOX_EDGES, :] if len(self._box) else ():
            sheet.segment(start, end, theme.AMBER, 1.5)
        pivot, at = self.pivot, sheet.project(self.pivot)
        if at is None:
            return
        angles = self.selection.thing.heading + np.linspace(0, math.tau, 33)
        radius = _RING * math.dist(pivot, sheet.eye)
        ring = pivot + radius * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
        for start, end in [*itertools.pairwise(ring), (pivot, ring[0])]:
            sheet.segment(start, end, theme.BLUE, 1.5)
        if knob := sheet.project(ring[0]):
            yield Handle(Grip.TURN, knob, ring[0])
        # On a straight line the middle point would hide it.
        yield Handle(Grip.MOVE, (at[0], at[1] + 26 * self._is_a_line), pivot)
        if self.selection.key != "spawn":
            yield Handle(Grip.COPY, (at[0] + 98, at[1] - 13), pivot)
            yield Handle(Grip.DELETE, (at[0] + 98, at[1] + 13), pivot)

    def _draw_points(self, sheet: Sheet) -> Iterator[Handle]:
        points, is_closed = list(self._points), getattr(self.selection.thing, "closed", False)
        spans = list(itertools.pairwise(points + points[:1] * is_closed))
        if points and not is_closed:  # one beyond the end lengthens it
            step = points[-1] - points[-2] if len(points) > 1 else np.array([6.0, 0, 0])
            spans.append((points[-1], points[-1] + step))
        for number, (start, end) in enumerate(spans, start=2):
            if number <= len(points) + is_closed:
                sheet.segment(start, end, theme.DIM, 1)
            if at := sheet.project((start + end) / 2):
                yield Handle(Grip.NEW_POINT, at, (start + end) / 2, number)
        for number, point in enumerate(points, start=1):
            if at := sheet.project(point):
                yield Handle(Grip.POINT, at, point, number)


def _box_round(selection: Selection) -> Floats:
    """Its eight corners, turned as the piece is; none for a place or a line."""
    built = selection.built
    if not built or len(selection.points):
        return np.zeros((0, 3))
    clouds = [surface.mesh.vertices for surface in built.surfaces]
    for part in built.parts:
        if isinstance(part, Prop):
            own = np.concatenate([surface.mesh.vertices for surface in part.surfaces])
        elif isinstance(part, LooseBox):
            own = np.outer([-0.5, 0.5], part.size)
        elif isinstance(part, Parked):
            own = np.array([(-0.5, -0.5, 0), (0.5, 0.5, 1)]) * part.spec.body.size
        else:
            continue
        clouds.append(own @ about_z(part.heading).T + part.position)
    turn = about_z(built.piece.heading)
    local = np.concatenate(clouds) @ turn
    ranges = np.column_stack([local.min(axis=0), local.max(axis=0)])
    return np.asarray(np.array(list(itertools.product(*ranges))) @ turn.T)
