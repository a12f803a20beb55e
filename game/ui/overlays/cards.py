"""The panel that holds the overlays' cards, in as many columns as fit."""

from imgui_bundle import imgui

from game.ui import theme
from game.ui.canvas import Canvas, Point

GAP = 6.0


class Cards:
    """One frame's. The panel opens with its first card."""

    def __init__(self, width: float) -> None:
        self._width = width + GAP
        self._filled: list[float] = []  # of each column
        self._origin, self._scale = (0.0, 0.0), 1.0

    def place(self, canvas: Canvas, height: float) -> Point:
        """Turns the canvas to the panel, and returns the top left of a new card there."""
        if not self._filled:
            self._open()
        canvas.turn_to(imgui.get_window_draw_list(), self._origin, self._scale)
        column = self._filled.index(min(self._filled))
        top = self._filled[column]
        self._filled[column] += height + GAP
        return column * self._width, top

    def close(self) -> None:
        if self._filled:
            imgui.dummy((1, (max(self._filled) - GAP) * self._scale))
            imgui.end()

    def _open(self) -> None:
        usual = imgui.get_font_size() / theme.FONT_SIZE
        imgui.push_style_var(imgui.StyleVar_.window_padding, (GAP * usual, GAP * usual))
        imgui.begin("Cards", None, imgui.WindowFlags_.no_focus_on_appearing)
        imgui.pop_style_var()
        corner, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        self._origin = corner.x, corner.y
        self._scale = max(min(usual, room / (self._width - GAP)), usual / 2)
        self._filled = [0.0] * max(int((room / self._scale + GAP) // self._width), 1)
