"""The map of the level with its stations, and the minimap."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from imgui_bundle import imgui

from game.console import Console, syntax
from game.level import Level
from game.level.parts import Role
from game.level.stations import Station
from game.render.photographs import plan
from game.session import Sandbox
from game.ui import theme, widgets
from game.ui.backend import Backend
from game.ui.canvas import Canvas, Point
from game.ui.view import View
from game.ui.widgets import em
from physics.numerics import Floats, clamp

_PIXELS = 2048  # along a side of the level's picture
_LEAST_SIDE = 240.0  # m
_OUTLIER = 2500.0  # m from the middle of the stations, past which a place is left off the picture
_LIST_WIDTH, _CAPTION_HEIGHT = 15.0, 2.4  # ems
_TAG_HEIGHT, _MARK_REACH = 20.0, 12.0  # of the canvas
_MINIMAP_RADIUS, _MINIMAP_REACH = 76.0, 110.0  # of the canvas; m
_UNGROUPED = "Stations"


def grouped_stations(level: Level, search: str = "") -> dict[str, list[Station]]:
    """Those that mention every word, by group, in the order of the level's file."""
    groups: dict[str, list[Station]] = {}
    for station in level.stations.values():
        text = f"{station.name} {station.label} {station.group} {station.instruction}".lower()
        if all(word in text for word in search.lower().replace("tire", "tyre").split()):
            groups.setdefault(station.group or _UNGROUPED, []).append(station)
    return groups


@dataclass
class _Square:
    """A part of the level's plan, in metres."""

    x: float
    y: float
    side: float

    def holds(self, x: float, y: float, margin: float = 0.0) -> bool:
        return max(abs(x - self.x), abs(y - self.y)) + margin <= self.side / 2

    def uv(self, x: float, y: float) -> Point:
        return 0.5 + (x - self.x) / self.side, 0.5 - (y - self.y) / self.side


class _Span(NamedTuple):
    """What a tag or a mark takes up of a row of the canvas."""

    left: float
    right: float
    y: float

    def meets(self, other: "_Span", height: float) -> bool:
        return (
            self.left < other.right and other.left < self.right and abs(self.y - other.y) < height
        )


def _square_round(points: Floats) -> _Square:
    low, high = points.min(axis=0), points.max(axis=0)
    x, y = ((low + high) / 2).tolist()
    return _Square(x, y, max(1.1 * float((high - low).max()), _LEAST_SIDE))


def _extent(level: Level) -> _Square:
    """Round the stations, roads and obstacles. The plain that they stand on can be endless."""
    points = [np.array([each.position[:2] for each in (level.spawn, *level.stations.values())])]
    middle = np.median(points[0], axis=0)
    points += [lap.in_world(lap.points) for lap in level.laps]
    points += [each.mesh.vertices[:, :2] for each in level.surfaces if each.role is Role.LINE]
    points += [np.array(each.route) for each in level.stations.values() if each.route]
    every = np.vstack(points)
    near = every[np.abs(every - middle).max(axis=1) < _OUTLIER]
    return _square_round(near if len(near) else every)


class LevelMap:
    def __init__(self, console: Console, sandbox: Sandbox, view: View, backend: Backend) -> None:
        self._console, self._sandbox, self._view, self._backend = console, sandbox, view, backend
        self._level: Level | None = None
        self._pictured: dict[str, _Square] = {}  # what each of the backend's pictures shows
        self._whole = self._seen = _Square(0, 0, _LEAST_SIDE)
        self._search = ""

    def draw(self) -> None:
        self._follow_the_level()
        with widgets.dialogue(self._console, "Map", "show.map"):
            groups = grouped_stations(self._sandbox.level, self._search)
            pointed = self._draw_list(groups)
            imgui.same_line()
            flags = imgui.WindowFlags_
            fixed = flags.no_nav | flags.no_scroll_with_mouse | flags.no_scrollbar
            imgui.begin_group()
            imgui.begin_child("plan", (0, -em(_CAPTION_HEIGHT)), window_flags=fixed)
            pointed = self._draw_plan(
                [each for group in groups.values() for each in group], pointed
            )
            imgui.end_child()
            imgui.begin_child("caption", window_flags=fixed)
            if pointed:
                widgets.note(f"{pointed.label}. {pointed.instruction}", theme.TEXT)
            else:
                widgets.note("Click a station. Drag to pan, and scroll to zoom.")
            imgui.end_child()
            imgui.end_group()

    def draw_minimap(self, canvas: Canvas, ghost: Floats | None) -> None:
        """Round the car, with the way that it faces up."""
        self._follow_the_level()
        car, radius = self._sandbox.car, _MINIMAP_RADIUS
        (x, y), heading = car.position[:2].tolist(), car.heading
        key = "map"
        if not self._whole.holds(x, y, 0.5 * _MINIMAP_REACH):
            key, last = "away", self._pictured.get("away")
            if not (last and last.holds(x, y, _MINIMAP_REACH)):
                self._take_picture(key, _Square(x, y, 12 * _MINIMAP_REACH))
        centre, square = (radius + 16, radius + 16), self._pictured[key]
        cos, sin, scale = math.cos(heading), math.sin(heading), radius / _MINIMAP_REACH

        def uv(right: float, down: float) -> Point:
            ahead, left = -down / scale, -right / scale
            return square.uv(x + ahead * cos - left * sin, y + ahead * sin + left * cos)

        def mark(east: float, north: float, size: float, colour: int) -> None:
            east, north = (east - x) * scale, (north - y) * scale
            if math.hypot(east, north) < radius - size:
                at = centre[0] + east * sin - north * cos, centre[1] - east * cos - north * sin
                canvas.disc(at, size, colour)

        canvas.round_picture(self._backend.picture(key), centre, radius, uv)
        canvas.ring(centre, radius, theme.CARD, 4)
        for station in self._sandbox.level.stations.values():
            mark(*station.position[:2], 2.5, theme.TEXT)
        if ghost is not None:
            mark(ghost[0], ghost[1], 4, theme.BLUE)
        canvas.triangle(*_arrow(centre, math.pi / 2, 8), theme.AMBER)

    def _follow_the_level(self) -> None:
        if self._level is not self._sandbox.level:
            self._level, self._search = self._sandbox.level, ""
            self._pictured.clear()
            self._whole = _extent(self._level)
            self._seen = _Square(**vars(self._whole))
            self._take_picture("map", _Square(self._whole.x, self._whole.y, 1.5 * self._whole.side))

    def _take_picture(self, key: str, square: _Square) -> None:
        view, self._pictured[key] = self._view, square
        pixels = plan(view.base, view.scene, (square.x, square.y), square.side, _PIXELS)
        self._backend.set_picture(key, pixels)

    def _go_to(self, name: str) -> None:
        self._console.submit(f"{syntax.join(['goto', name])}; show.map off; show.menu off")

    def _draw_list(self, groups: dict[str, list[Station]]) -> Station | None:
        """Returns the station that the mouse or the pad is on."""
        flattened, pointed = imgui.ChildFlags_.nav_flattened, None
        imgui.begin_child("stations", (em(_LIST_WIDTH), 0), flattened)
        imgui.set_next_item_width(-1)
        enter = imgui.InputTextFlags_.enter_returns_true
        is_entered, _ = imgui.input_text_with_hint(
            "##search",
            "Search",
            self._search,
            enter | imgui.InputTextFlags_.callback_edit,
            self._edit,
        )
        if is_entered and self._search and groups:
            self._go_to(next(iter(groups.values()))[0].name)
        imgui.begin_child("list", child_flags=flattened)
        if not self._search and imgui.selectable("Start", self._sandbox.station == "start")[0]:
            self._go_to("start")
        for group, stations in groups.items():
            imgui.separator_text(widgets.literal(group))
            for station in stations:
                label = f"{widgets.literal(station.label)}##{station.name}"
                if imgui.selectable(label, station.name == self._sandbox.station)[0]:
                    self._go_to(station.name)
                pointed = station if imgui.is_item_hovered() else pointed
        if self._search and not groups:
            widgets.note("No station mentions that.")
        imgui.end_child()
        imgui.end_child()
        return pointed

    def _edit(self, field: imgui.InputTextCallbackData) -> int:
        self._search = str(field.buf)
        return 0

    def _draw_plan(self, stations: list[Station], pointed: Station | None) -> Station | None:
        """Returns the station under the mouse, or else the one that is `pointed` at in the list."""
        corner, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        if min(room.x, room.y) < 1:
            return pointed
        is_clicked = imgui.invisible_button("##plan", room)
        is_hovered, io = imgui.is_item_hovered(), imgui.get_io()
        canvas = Canvas(self._backend.fonts)
        canvas.turn_to(imgui.get_window_draw_list(), (corner.x, corner.y), canvas.scale)
        width, height = room.x / canvas.scale, room.y / canvas.scale
        cursor, seen = canvas.from_pixels(io.mouse_pos), self._seen
        if is_hovered or imgui.is_item_active():
            self._pan_and_zoom(
                (cursor[0] - width / 2, cursor[1] - height / 2), min(width, height), canvas
            )
        scale = min(width, height) / seen.side

        def at(x: float, y: float) -> Point:
            return width / 2 + (x - seen.x) * scale, height / 2 - (y - seen.y) * scale

        square = self._pictured["map"]
        top_left = at(square.x - square.side / 2, square.y + square.side / 2)
        canvas.picture(self._backend.picture("map"), top_left, (square.side * scale,) * 2)
        # A station that is off the map is marked at its edge.
        spots = {
            each.name: (clamp(x, 6, width - 6), clamp(y, 6, height - 6))
            for each in stations
            for x, y in [at(*each.position[:2])]
            if (0 < x < width and 0 < y < height) or not square.holds(*each.position[:2])
        }
        marked = [each for each in stations if each.name in spots]
        tags = _draw_stations(canvas, marked, spots)
        if is_hovered and (name := _name_at(cursor, spots, tags)):
            pointed, drag = self._sandbox.level.stations[name], imgui.get_mouse_drag_delta(0)
            if is_clicked and drag.x == drag.y == 0:
                self._go_to(name)
        car = self._sandbox.car
        for size, colour in ((13, theme.OUTLINE), (10, theme.AMBER)):
            canvas.triangle(*_arrow(at(*car.position[:2].tolist()), car.heading, size), colour)
        if pointed and pointed.name in spots:
            canvas.ring(spots[pointed.name], 9, theme.AMBER, 3)
        return pointed

    def _pan_and_zoom(self, offset: Point, side: float, canvas: Canvas) -> None:
        """`offset` is the cursor's from the middle, which a zoom keeps over the same place."""
        io, seen = imgui.get_io(), self._seen
        before = seen.side
        seen.side = clamp(
            before * 0.75**io.mouse_wheel, 0.1 * self._whole.side, 1.5 * self._whole.side
        )
        seen.x += offset[0] * (before - seen.side) / side
        seen.y -= offset[1] * (before - seen.side) / side
        if imgui.is_item_active() and imgui.is_mouse_dragging(0):
            seen.x -= io.mouse_delta.x / canvas.scale * seen.side / side
            seen.y += io.mouse_delta.y / canvas.scale * seen.side / side
        reach = self._whole.side / 2
        seen.x = clamp(seen.x, self._whole.x - reach, self._whole.x + reach)
        seen.y = clamp(seen.y, self._whole.y - reach, self._whole.y + reach)


def _draw_stations(
    canvas: Canvas, stations: list[Station], spots: dict[str, Point]
) -> dict[str, _Span]:
    """Returns the tags. A station has one where it would cover no other, nor any mark."""
    marks, tags = [_Span(x - 4, x + 4, y) for x, y in spots.values()], dict[str, _Span]()
    for station in stations:
        x, y = spots[station.name]
        canvas.disc((x, y), 5.5, theme.OUTLINE)
        canvas.disc((x, y), 4, theme.TEXT)
        width = canvas.text_width(station.label, 14) + 14
        for tag in (_Span(x + 8, x + 8 + width, y), _Span(x - 8 - width, x - 8, y)):
            if not any(tag.meets(each, 0.85 * _TAG_HEIGHT) for each in (*marks, *tags.values())):
                tags[station.name] = tag
                canvas.tag((tag.left, y), station.label, align=0)
                break
    return tags


def _name_at(cursor: Point, spots: dict[str, Point], tags: dict[str, _Span]) -> str | None:
    """Of the station whose tag is under the cursor, or else whose mark is near it."""
    tip = _Span(cursor[0], cursor[0], cursor[1])
    tagged = (name for name, tag in tags.items() if tag.meets(tip, _TAG_HEIGHT / 2))
    near = [name for name in spots if math.dist(spots[name], cursor) < _MARK_REACH]
    return next(tagged, min(near, key=lambda name: math.dist(spots[name], cursor), default=None))


def _arrow(at: Point, heading: float, size: float) -> tuple[Point, Point, Point]:
    tip, left, right = (
        (at[0] + size * math.cos(heading + turn), at[1] - size * math.sin(heading + turn))
        for turn in (0, 2.5, -2.5)
    )
    return tip, right, left
