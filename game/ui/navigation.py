"""Lets a pad, or the arrows and Enter, work the menu and the panels."""

from functools import partial

from imgui_bundle import imgui

from game.console import Console
from game.input.bindings import KEYS, Bindings
from game.ui.layouts import PANELS, Shown

_Key = imgui.Key
_WAYS = {
    "up": _Key.up_arrow,
    "down": _Key.down_arrow,
    "left": _Key.left_arrow,
    "right": _Key.right_arrow,
}
_D_PAD = {f"pad_{way}": key for way, key in _WAYS.items()}
_REPEAT_DELAY, _REPEAT_INTERVAL = 0.4, 0.07  # s
# The docked panels by title, with the commands that close them. A panel of cards only scrolls.
_CLOSERS = {title: f"show.{name} off" for name, title in PANELS.items()}
_CLOSERS |= {"QA": "qa.stop", "Cards": ""}
HINTS = "D-pad moves, A chooses", "Shoulders change panel", "X closes it, B drives"


class Navigation:
    def __init__(self, console: Console, bindings: Bindings) -> None:
        self.panel: str | None = None  # the title of the one that has the pad
        self._console, self._bindings = console, bindings
        self._frames_to_focus = 0
        self._repeating: tuple[str, float] | None = None  # a held button, and s to its next tap

    def offer(self, title: str) -> None:
        """A panel that is being opened takes the pad, unless the mouse opened it."""
        if imgui.get_io().nav_visible:
            self._enter(title)

    def steer(self, shown: Shown, dt: float) -> None:
        """Before the frame. It takes the buttons that it needs from their bindings."""
        if self.panel and not (self._frames_to_focus or _is_open(self.panel)):
            self.panel = None
        is_active = (shown.stops_time or bool(self.panel)) and not shown.console
        io, flag = imgui.get_io(), imgui.ConfigFlags_.nav_enable_keyboard.value
        io.config_flags = io.config_flags | flag if is_active else io.config_flags & ~flag
        taken = _WAYS | _D_PAD | {"pad_a": _Key.enter} if is_active else {}
        is_nested = (
            imgui.is_popup_open("", imgui.PopupFlags_.any_popup) or imgui.is_any_item_active()
        )
        if is_active and is_nested:  # a list closes first, and a slider is let go
            taken |= dict.fromkeys(self._bindings.keys_for("back"), _Key.escape)
        diverted = {button: partial(self._tap, button, key) for button, key in taken.items()}
        if is_active and self.panel and not shown.stops_time:
            diverted |= {
                "pad_left_shoulder": partial(self._move_on, -1),
                "pad_right_shoulder": partial(self._move_on, 1),
                "pad_x": partial(self._console.submit, _CLOSERS[self.panel]),
            }
        self._bindings.diverted = diverted
        self._repeat(dt if is_active else 0.0)

    def focus(self, shown: Shown) -> None:
        """After the panels are drawn. A click gives them back to the mouse."""
        if imgui.is_mouse_clicked(0):
            self.panel = None
        if shown.stops_time or shown.console:
            self._frames_to_focus = 3
        elif self.panel and self._frames_to_focus:
            self._frames_to_focus -= 1
            imgui.set_window_focus(self.panel)
            imgui.set_nav_cursor_visible(True)

    def _enter(self, title: str) -> None:
        self.panel, self._frames_to_focus = title, 3  # a new panel takes frames to dock

    def _move_on(self, step: int) -> None:
        panels = list(filter(_is_open, _CLOSERS))
        if self.panel in panels:
            self._enter(panels[(panels.index(self.panel) + step) % len(panels)])

    def _tap(self, button: str, key: imgui.Key, delay: float = _REPEAT_DELAY) -> None:
        if button in KEYS:  # ImGui has the keyboard's already
            return
        for is_down in (True, False):
            imgui.get_io().add_key_event(key, is_down)
        self._repeating = (button, delay) if button in _D_PAD else None

    def _repeat(self, dt: float) -> None:
        if self._repeating:
            button, wait = self._repeating
            self._repeating = (button, wait - dt) if self._bindings.is_down(button) else None
            if self._repeating and wait < dt:
                self._tap(button, _D_PAD[button], max(_REPEAT_INTERVAL, 2 * dt))  # a frame each way


def _is_open(title: str) -> bool:
    """Whether the last frame drew that panel."""
    window = imgui.internal.find_window_by_name(title)
    return window is not None and window.active
