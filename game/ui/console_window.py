"""The drop-down console."""

import os

from imgui_bundle import imgui

from game.console import Console
from game.console.history import CommandHistory
from game.console.interpreter import Line
from game.ui import theme, widgets

_HEIGHT = 0.45  # of the window
_UNSEEN = 1e-4  # an alpha; at 0 ImGui would skip the prompt, which would lose the keys
_MAX_COMPLETIONS = 60


class ConsoleWindow:
    def __init__(self, console: Console, history: CommandHistory, fonts: theme.Fonts) -> None:
        self._console = console
        self._history = history
        self._fonts = fonts
        self._typed = ""
        self._columns = 80  # characters that fit on a line
        self._last_line_shown: Line | None = None

    def draw(self, is_hidden: bool = False) -> None:
        display = imgui.get_io().display_size
        imgui.set_next_window_pos((0, 0))
        imgui.set_next_window_size((display.x, display.y * _HEIGHT))
        imgui.push_style_var(imgui.StyleVar_.window_rounding, 0.0)
        imgui.push_style_var(imgui.StyleVar_.alpha, _UNSEEN if is_hidden else 1.0)
        imgui.begin("Console", None, imgui.WindowFlags_.no_decoration | widgets.FLOATING)
        imgui.push_font(self._fonts.mono, theme.FONT_SIZE)
        self._draw_log()
        self._draw_prompt()
        imgui.pop_font()
        imgui.end()
        imgui.pop_style_var(2)

    def _draw_log(self) -> None:
        imgui.begin_child("log", (0, -imgui.get_frame_height_with_spacing()))
        imgui.push_style_var(imgui.StyleVar_.item_spacing, (0, 1))
        self._columns = int(imgui.get_content_region_avail().x / imgui.calc_text_size("m").x) - 2
        imgui.push_text_wrap_pos(0)
        for line in self._console.log:
            colour = theme.RED if line.is_error else theme.AMBER if line.is_input else theme.TEXT
            imgui.push_style_color(imgui.Col_.text, colour)
            imgui.text_unformatted(line.text)
            imgui.pop_style_color()
        imgui.pop_text_wrap_pos()
        newest = self._console.log[-1] if self._console.log else None
        if newest is not self._last_line_shown:
            self._last_line_shown = newest
            imgui.set_scroll_here_y(1.0)
        pages = imgui.is_key_pressed(imgui.Key.page_down) - imgui.is_key_pressed(imgui.Key.page_up)
        if pages:
            imgui.set_scroll_y(imgui.get_scroll_y() + 0.8 * pages * imgui.get_window_height())
        imgui.pop_style_var()
        imgui.end_child()

    def _draw_prompt(self) -> None:
        flags = imgui.InputTextFlags_
        if not imgui.is_any_item_active() and not imgui.is_mouse_down(0):
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        io = imgui.get_io()
        io.config_input_text_enter_keep_active = True  # in any other field, Enter frees the keys
        entered, self._typed = imgui.input_text_with_hint(
            "##prompt",
            "Type a command, or 'help'. Tab completes.",
            self._typed,
            flags.enter_returns_true | flags.callback_completion | flags.callback_history,
            self._edit,
        )
        io.config_input_text_enter_keep_active = False
        if entered:
            line, self._typed = self._typed.strip(), ""
            imgui.internal.get_input_text_state(
                imgui.get_item_id()
            ).reload_user_buf_and_move_to_end()
            if line:
                self._console.log.append(Line(f"> {line}", is_input=True))
                self._history.add(line)
                self._console.submit(line)

    def _edit(self, field: imgui.InputTextCallbackData) -> int:
        typed = str(field.buf)
        if field.event_flag == imgui.InputTextFlags_.callback_history:
            text = self._history.step(-1 if field.event_key == imgui.Key.up_arrow else 1, typed)
        else:
            text = self.complete(typed)
        field.delete_chars(0, field.buf_text_len)
        field.insert_chars(0, text)
        return 0

    def complete(self, typed: str) -> str:
        """Extends the last word as far as is certain, and lists the choices if that is not far."""
        options = self._console.registry.completions(typed)
        if not options:
            return typed
        start = max(typed.rfind(" "), typed.rfind(";")) + 1
        if len(options) == 1:
            return f"{typed[:start]}{options[0]} "
        common = os.path.commonprefix(options)  # noqa: RUF071 (names, not paths)
        # A group of names, such as `car.tyre.`, is listed once.
        groups = ("".join(each[len(common) :].partition(".")[:2]) for each in options)
        names = [common + each for each in dict.fromkeys(groups)]
        names = [*names[:_MAX_COMPLETIONS], *["..."] * (len(names) > _MAX_COMPLETIONS)]
        self._console.log.extend(map(Line, _in_columns(names, self._columns)))
        return typed[:start] + common


def _in_columns(names: list[str], width: int) -> list[str]:
    """Lines of at most `width` characters. ImGui would break a longer one at a name's dot."""
    column = max(map(len, names)) + 2
    count = max(width // column, 1)
    rows = (names[first : first + count] for first in range(0, len(names), count))
    return ["".join(name.ljust(column) for name in row).rstrip() for row in rows]
