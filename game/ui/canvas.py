"""Draws text and shapes over the scene, under the panels."""

import math
from collections.abc import Callable, Sequence

from imgui_bundle import imgui

from game.ui import theme
from game.ui.docking import scene_room

Point = tuple[float, float]
_CIRCLE = [(math.cos(n * math.tau / 24), math.sin(n * math.tau / 24)) for n in range(24)]


class Canvas:
    """One frame's surface, in pixels of a 1280 x 720 window, from the scene's top left."""

    def __init__(self, fonts: theme.Fonts, least: Point = (1.0, 1.0)) -> None:
        """The units shrink, by up to 35%, where the scene is smaller than `least`."""
        self.fonts = fonts
        room, usual = scene_room(), imgui.get_font_size() / theme.FONT_SIZE
        scale = max(min(usual, room.width / least[0], room.height / least[1]), 0.65 * usual)
        self.turn_to(imgui.get_background_draw_list(), (room.x, room.y), scale)
        self.width, self.height = room.width / scale, room.height / scale

    def turn_to(self, draw_list: imgui.ImDrawList, origin: Point, scale: float) -> None:
        """From now on it draws there, such as in a panel. `origin` is in the window's pixels."""
        self._list, self._origin, self.scale = draw_list, origin, scale

    def from_pixels(self, point: imgui.ImVec2) -> Point:
        return (point.x - self._origin[0]) / self.scale, (point.y - self._origin[1]) / self.scale

    def text_width(self, text: str, size: float = 14, bold: bool = False) -> float:
        font = self.fonts.bold if bold else self.fonts.regular
        return self.fonts.width(font, round(size * self.scale), text) / self.scale

    def text(
        self,
        at: Point,
        text: str,
        colour: int = theme.TEXT,
        size: float = 14,
        align: float = 0.0,
        bold: bool = False,
    ) -> None:
        """`at` is level with the middle of the text; `align` is 0 left, 0.5 centre or 1 right."""
        font, scale = self.fonts.bold if bold else self.fonts.regular, self.scale
        height = round(size * scale)  # in whole pixels, as ImGui bakes its fonts
        left, top = self._pixels((at[0], at[1] - size / 2))
        left -= align * self.fonts.width(font, height, text) if align else 0
        self._list.add_text(font, height, (left, top), colour, text)

    def tag(
        self, at: Point, text: str, colour: int = theme.TEXT, size: float = 14, align: float = 0.5
    ) -> None:
        """Text on a dark plate, readable over any scene."""
        width = self.text_width(text, size) + size
        left = at[0] - align * width
        plate = theme.faded(theme.CARD, (colour >> 24) / 255)
        self.box((left, at[1] - 0.7 * size), (width, 1.4 * size), plate, rounding=4)
        self.text((left + size / 2, at[1]), text, colour, size)

    def box(self, corner: Point, size: Point, colour: int, rounding: float = 0.0) -> None:
        far = self._pixels((corner[0] + size[0], corner[1] + size[1]))
        self._list.add_rect_filled(self._pixels(corner), far, colour, rounding * self.scale)

    def bar(self, corner: Point, size: Point, share: float, colour: int, zero: float = 0.0) -> None:
        """A gauge filled from `zero` to `share`, both shares of its width."""
        low, high = sorted((zero, min(max(share, 0.0), 1.0)))
        self.box(corner, size, theme.FAINT, 2)
        if high > low:
            start = (corner[0] + low * size[0], corner[1])
            self.box(start, ((high - low) * size[0], size[1]), colour, 2)

    def line(self, points: Sequence[Point], colour: int, width: float = 1.5) -> None:
        self._list.add_polyline(
            [self._pixels(each) for each in points], colour, width * self.scale, 0
        )

    def triangle(self, first: Point, second: Point, third: Point, colour: int) -> None:
        corners = self._pixels(first), self._pixels(second), self._pixels(third)
        self._list.add_triangle_filled(*corners, colour)

    def disc(self, centre: Point, radius: float, colour: int) -> None:
        self._list.add_circle_filled(self._pixels(centre), radius * self.scale, colour)

    def ring(self, centre: Point, radius: float, colour: int, width: float = 1.5) -> None:
        self._list.add_circle(
            self._pixels(centre), radius * self.scale, colour, thickness=width * self.scale
        )

    def arc(self, centre: Point, radius: float, angles: Point, colour: int, width: float) -> None:
        """Angles run clockwise from the right."""
        self._list.path_arc_to(self._pixels(centre), radius * self.scale, *angles, 48)
        self._list.path_stroke(colour, width * self.scale)

    def picture(self, picture: imgui.ImTextureRef, corner: Point, size: Point) -> None:
        far = self._pixels((corner[0] + size[0], corner[1] + size[1]))
        self._list.add_image(picture, self._pixels(corner), far)

    def round_picture(
        self,
        picture: imgui.ImTextureRef,
        centre: Point,
        radius: float,
        uv: Callable[[float, float], Point],
    ) -> None:
        """`uv` gives the place in the picture of each offset from the centre."""
        rim = [(radius * cos, radius * sin) for cos, sin in _CIRCLE]
        corners = [self._pixels((centre[0] + x, centre[1] + y)) for x, y in rim]
        places = [uv(*each) for each in rim]
        for n in range(len(rim) // 2 - 1):  # in strips, from one side to the other
            a, b, c, d = n, n + 1, -n - 2, -n - 1
            self._list.add_image_quad(
                picture, corners[a], corners[b], corners[c], corners[d],
                places[a], places[b], places[c], places[d],
            )  # fmt: skip

    def _pixels(self, point: Point) -> Point:
        return self._origin[0] + point[0] * self.scale, self._origin[1] + point[1] * self.scale
