"""Draws text and shapes over the scene, under the panels."""

from collections.abc import Sequence

from imgui_bundle import imgui

from game.ui import theme

Point = tuple[float, float]


class Canvas:
    """One frame's surface. Its units are pixels of a 1280 x 720 window, from the top left."""

    def __init__(self, fonts: theme.Fonts) -> None:
        self.fonts = fonts
        self.scale = imgui.get_font_size() / theme.FONT_SIZE
        display = imgui.get_io().display_size
        self.width, self.height = display.x / self.scale, display.y / self.scale
        self._list = imgui.get_background_draw_list()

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
        left = at[0] * scale - (align * self.fonts.width(font, height, text) if align else 0)
        self._list.add_text(font, height, (left, (at[1] - size / 2) * scale), colour, text)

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

    def _pixels(self, point: Point) -> Point:
        return point[0] * self.scale, point[1] * self.scale
