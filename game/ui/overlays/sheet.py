"""What an overlay draws on: marks at places in the world, and cards in a panel."""

import copy
import math
from collections.abc import Iterable

import numpy as np

import physics
from game.formats.mesh import unit
from game.session import Sandbox, Stopwatch
from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.overlays.cards import Cards
from game.ui.view import View
from physics.numerics import Floats

CARD_WIDTH = 264.0
_PADDING = 10.0
_TITLE = 26.0
_LEADER = 56.0
_NEAR = 0.2  # m


class Sheet:
    def __init__(self, canvas: Canvas, sandbox: Sandbox, view: View, stopwatch: Stopwatch) -> None:
        self._scene = canvas
        self.next_overlay()
        self.sandbox = sandbox
        self.car = sandbox.car
        self.view = view
        self.stopwatch = stopwatch
        shot = view.shot
        ahead = unit(shot.target - shot.eye)
        right = unit(np.cross(ahead, shot.up))
        self.eye = shot.eye
        self._to_camera = np.array([right, np.cross(ahead, right), ahead])  # right, down, depth
        self._focal = canvas.height / 2 / math.tan(shot.fov / 2)
        self._moves: dict[physics.Body, tuple[Floats, Floats]] = {}
        self._cards = Cards(CARD_WIDTH + 2 * _PADDING)
        self._labels: list[tuple[Point, float, str, int]] = []  # place, side, text, colour

    def next_overlay(self) -> None:
        """`canvas` draws on the scene until an overlay starts a card, and then in that card."""
        self.canvas = copy.copy(self._scene)

    def drawn(self, points: Floats, body: physics.Body | None = None) -> Floats:
        """Points of the latest tick, moved with the body to where it is drawn between ticks."""
        body = body or self.car
        if body not in self._moves:
            position, rotation = self.view.scene.pose(body, self.view.blend)
            turn = body.rotation @ rotation.T
            self._moves[body] = turn, position - body.position @ turn
        turn, shift = self._moves[body]
        return np.asarray(points @ turn + shift)

    def project(self, point: Floats) -> Point | None:
        """None if it is behind the camera."""
        seen = self._to_camera @ (point - self.eye)
        return self._flat(seen) if seen[2] > _NEAR else None

    def segment(self, start: Floats, end: Floats, colour: int, width: float = 2.0) -> list[Point]:
        """Returns the ends on the canvas; none if it is behind the camera."""
        near, far = self._to_camera @ (start - self.eye), self._to_camera @ (end - self.eye)
        if max(near[2], far[2]) <= _NEAR:
            return []
        if min(near[2], far[2]) < _NEAR:
            cut = near + (far - near) * (_NEAR - near[2]) / (far[2] - near[2])
            near, far = (cut, far) if near[2] < _NEAR else (near, cut)
        ends = [self._flat(near), self._flat(far)]
        if width >= 2:
            self._scene.line(ends, theme.OUTLINE, width + 2)
        self._scene.line(ends, colour, width)
        return ends

    def segments(self, pairs: Iterable[Floats], colour: int) -> None:
        for start, end in pairs:
            self.segment(start, end, colour, 1.5)

    def arrow(self, start: Floats, vector: Floats, colour: int, width: float = 3.0) -> None:
        ends = self.segment(start, start + vector, colour, width)
        length = math.dist(*ends) if ends else 0.0
        if length > 3:
            (x0, y0), (x, y) = ends
            size = min(3.5 * width, length) / length
            dx, dy = (x - x0) * size, (y - y0) * size
            wings = (x - dy * 0.6, y + dx * 0.6), (x + dy * 0.6, y - dx * 0.6)
            self._scene.triangle((x + dx, y + dy), *wings, colour)

    def dot(self, point: Floats, colour: int, radius: float = 4.0) -> None:
        if at := self.project(point):
            self._scene.disc(at, radius + 1.5, theme.OUTLINE)
            self._scene.disc(at, radius, colour)

    def label(self, point: Floats, text: str, colour: int = theme.TEXT) -> None:
        """A tag beside the point, on the side that is away from the car."""
        if at := self.project(point):
            outward = self._to_camera[0] @ (point - self.drawn(self.car.position))
            self._labels.append((at, math.copysign(1, outward), text, colour))

    def label_wheel(self, wheel: physics.Wheel, text: str, colour: int = theme.TEXT) -> None:
        self.label(self.drawn(wheel.hub_position), text, colour)

    def finish(self) -> None:
        """Closes the cards, and draws the tags: over all the marks, and clear of each other."""
        self._cards.close()
        placed: list[tuple[float, float, float]] = []
        for at, side, text, colour in self._labels:
            half = self._scene.text_width(text) / 2 + 8
            x, y = at[0] + side * (_LEADER + half), at[1]
            while any(abs(x - a) < half + other and abs(y - b) < 21 for a, b, other in placed):
                y -= 7
            placed.append((x, y, half))
            self._scene.line([at, (at[0] + side * _LEADER, y)], colour, 1)
        for (x, y, _), (_, _, text, colour) in zip(placed, self._labels, strict=True):
            self._scene.tag((x, y), text, colour)

    def card(self, title: str, height: float, legend: str = "") -> Point:
        """Draws an empty card, and returns the top left of the room in it."""
        canvas, full_height = self.canvas, height + _TITLE + _PADDING
        x, y = self._cards.place(canvas, full_height)
        canvas.box((x, y), (CARD_WIDTH + 2 * _PADDING, full_height), theme.PLATE, rounding=6)
        canvas.text((x + _PADDING, y + 14), title, bold=True)
        canvas.text((x + _PADDING + CARD_WIDTH, y + 14), legend, theme.DIM, 13, align=1)
        return x + _PADDING, y + _TITLE

    def table(self, title: str, rows: list[tuple[str, str]], legend: str = "") -> None:
        x, y = self.card(title, 17 * len(rows), legend)
        for number, (name, value) in enumerate(rows):
            self.canvas.text((x, y + 9 + 17 * number), name, theme.DIM)
            self.canvas.text((x + CARD_WIDTH, y + 9 + 17 * number), value, align=1)

    def key(self, title: str, colours: dict[str, int], legend: str = "") -> None:
        """A card that says what each colour means."""
        x, y = self.card(title, 17 * math.ceil(len(colours) / 3), legend)
        for number, (name, colour) in enumerate(colours.items()):
            left, middle = x + number % 3 * CARD_WIDTH / 3, y + 9 + number // 3 * 17
            self.canvas.disc((left + 5, middle), 5, colour)
            self.canvas.text((left + 14, middle), name, theme.DIM, 13)

    def wheel_cells(self, title: str, height: float, legend: str = "") -> list[Point]:
        """A card with a cell for each wheel, two to a row. Returns each cell's top left."""
        count = len(self.car.wheels)
        x, y = self.card(title, height * math.ceil(count / 2), legend)
        return [(x + n % 2 * (CARD_WIDTH / 2 + 3), y + n // 2 * height) for n in range(count)]

    def _flat(self, seen: Floats) -> Point:
        right, down, depth = seen.tolist()
        scale = self._focal / depth
        return self._scene.width / 2 + right * scale, self._scene.height / 2 + down * scale
