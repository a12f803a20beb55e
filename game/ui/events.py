"""Sends a window's keys and mouse to the panels or to the bindings, never to both."""

import sys
from collections import deque
from collections.abc import Callable
from functools import partial

from direct.showbase.DirectObject import DirectObject
from direct.showbase.ShowBase import ShowBase
from imgui_bundle import imgui
from panda3d.core import ButtonHandle, GraphicsWindow, ModifierButtons, NodePath

from game.input.bindings import FUNCTION_KEYS, PUNCTUATION, Bindings
from game.input.scrolling import ScrollLimit

_Key = imgui.Key
_EDITING_KEYS = {
    "tab": _Key.tab, "enter": _Key.enter, "escape": _Key.escape, "backspace": _Key.backspace,
    "delete": _Key.delete, "home": _Key.home, "end": _Key.end, "page_up": _Key.page_up,
    "page_down": _Key.page_down, "arrow_left": _Key.left_arrow, "arrow_right": _Key.right_arrow,
    "arrow_up": _Key.up_arrow, "arrow_down": _Key.down_arrow,
}  # fmt: skip
# Windows sends AltGr as Ctrl with Alt, and ImGui takes text with Ctrl only if it knows of the Alt.
_MODIFIERS = {
    "control": _Key.mod_ctrl, "shift": _Key.mod_shift, "alt": _Key.mod_alt, "meta": _Key.mod_super,
}  # fmt: skip
_RAW_MODIFIERS = {side + name for side in "lr" for name in _MODIFIERS}
_LEVEL_KEYS = {"lshift", "rshift", "ralt"}  # they choose a key's other characters
_SHORTCUTS = {"a": _Key.a, "c": _Key.c, "v": _Key.v, "x": _Key.x, "y": _Key.y, "z": _Key.z}
_MOUSE_BUTTONS = {"mouse1": 0, "mouse3": 1, "mouse2": 2}
_SCROLL = {"wheel_up": 1.0, "wheel_down": -1.0}


class WindowEvents(DirectObject):
    def __init__(
        self, base: ShowBase, bindings: Bindings, console_is_open: Callable[[], bool]
    ) -> None:
        super().__init__()
        self.has_focus, self.is_minimised = True, False
        self.shortcuts: dict[str, Callable[[], None]] = {}  # with Ctrl, as "z" or "shift-z"
        self._bindings = bindings
        self._console_is_open = console_is_open
        self._modifiers: set[str] = set()
        self._level_keys: set[str] = set()
        self._places: dict[str, str] = {}  # the raw names of pressed keys, by what is on them
        self._muted: str | None = None  # the held key whose characters are not typed
        self._is_accent_waiting = False  # a dead key went to the bindings, as a German ^ does
        self._notches = 0.0
        self._scroll_limit = ScrollLimit(burst=4, rate=15)
        # What is typed waits here until a text field is ready, which takes frames.
        self._typed: deque[Callable[[], None]] = deque()
        self._window = base.win if isinstance(base.win, GraphicsWindow) else None
        if self._window is None or not base.buttonThrowers:
            return
        thrower = NodePath(base.buttonThrowers[0]).node()
        thrower.set_modifier_buttons(ModifierButtons())  # or V with Ctrl is named "control-v"
        thrower.set_button_down_event("button-down")
        thrower.set_button_up_event("button-up")
        thrower.set_keystroke_event("character")
        # Raw keys are named by their place, so the driving keys work on any layout.
        thrower.set_raw_button_down_event("key-down")
        thrower.set_raw_button_up_event("key-up")
        self.accept("button-down", self._button, [True])
        self.accept("button-up", self._button, [False])
        self.accept("character", self._character)
        self.accept("key-down", self._key_down)
        self.accept("key-up", self._key_up)
        self.accept("window-event", self._window_changed)

    @property
    def is_typing(self) -> bool:
        return self._console_is_open() or imgui.get_io().want_text_input

    @property
    def _is_commanding(self) -> bool:
        return bool(self._modifiers & {"control", "meta"}) and "alt" not in self._modifiers

    def feed(self, dt: float) -> None:
        """Call it before each ImGui frame."""
        if self._window is None:
            return
        self._move_pointer()
        imgui.get_io().add_mouse_wheel_event(0, self._scroll_limit.allow(self._notches, dt))
        self._notches = 0.0
        if self.is_typing:
            self._bindings.release_held_actions()
        self._pass_on()

    def _pass_on(self) -> None:
        if imgui.get_io().want_text_input or not self._console_is_open():
            while self._typed:
                self._typed.popleft()()

    def _move_pointer(self) -> None:
        pointer = self._window.get_pointer(0) if self._window else None
        if pointer and pointer.in_window:
            imgui.get_io().add_mouse_pos_event(pointer.x, pointer.y)

    def _button(self, is_down: bool, name: str) -> None:
        io = imgui.get_io()
        # If focus goes and returns within a frame, this release is all that tells of it.
        if not is_down and name in self._places:
            self._key_up(self._places.pop(name))
        if name in _MOUSE_BUTTONS:
            self._move_pointer()
            self._typed.append(partial(io.add_mouse_button_event, _MOUSE_BUTTONS[name], is_down))
            self._pass_on()  # behind any modifier that came first, and ahead of the next move
        elif name in _SCROLL and is_down:
            self._notches += _SCROLL[name]
        elif name in _MODIFIERS:
            (self._modifiers.add if is_down else self._modifiers.discard)(name)
            if not is_down:
                self._typed.append(_release_keys)
            self._typed.append(partial(io.add_key_event, _MODIFIERS[name], is_down))
        elif key := _EDITING_KEYS.get(name) or _SHORTCUTS.get(name):
            is_shortcut = self.is_typing and self._is_commanding
            is_wanted = name in _EDITING_KEYS or is_shortcut
            if is_wanted or not is_down:
                self._typed.append(partial(io.add_key_event, key, is_down))

    def _character(self, character: str) -> None:
        """Every system sends a key's press first, and then its characters."""
        self._is_accent_waiting = False
        if self._muted is None:
            self._type(character)

    def _type(self, character: str) -> None:
        if self.is_typing and character.isprintable():
            self._typed.append(partial(imgui.get_io().add_input_characters_utf8, character))

    def _key_down(self, raw_name: str) -> None:
        key = binding_name(raw_name)
        if self._window:
            self._places[self._button_at(raw_name).name] = raw_name
        is_bound = not self.is_typing or self._is_bound_while_typing(key)
        if raw_name in _RAW_MODIFIERS:
            self._level_keys |= {raw_name} & _LEVEL_KEYS
        else:
            self._muted = raw_name if is_bound else None
            if self._is_accent_waiting and not is_bound:
                self._press_without_accent(raw_name)
            self._is_accent_waiting = is_bound and len(raw_name) == 1  # until a character comes
        if is_bound and not self._run_shortcut(raw_name):
            self._bindings.press(key)

    def _button_at(self, raw_name: str) -> ButtonHandle:
        """What the keyboard's layout has on that key."""
        assert self._window is not None
        return self._window.get_keyboard_map().get_mapped_button(raw_name)

    def _run_shortcut(self, raw_name: str) -> bool:
        """Says whether there is one. They go by the letter on the key, as in any other program."""
        if not (self._window and self._is_commanding):
            return False
        letter = self._button_at(raw_name).name
        shortcut = self.shortcuts.get("shift-" * ("shift" in self._modifiers) + letter)
        if shortcut:
            shortcut()
        return shortcut is not None

    def _key_up(self, raw_name: str) -> None:
        self._level_keys.discard(raw_name)
        if raw_name == self._muted:
            self._muted = None
        self._bindings.release(binding_name(raw_name))

    def _is_bound_while_typing(self, key: str) -> bool:
        if key == "backquote":
            return key in self._bindings.table and not self._level_keys
        return key in FUNCTION_KEYS or (key == "escape" and self._console_is_open())

    def _press_without_accent(self, raw_name: str) -> None:
        """The system would put the accent on this key's character, or swallow the key."""
        button = self._button_at(raw_name)
        self._button(True, button.name)
        plain = button.ascii_equivalent or ""
        is_capital = plain.isalpha() and self._modifiers == {"shift"}
        if is_capital or (plain and not self._modifiers and not self._level_keys):
            self._muted = raw_name
            self._type(plain.upper() if is_capital else plain)

    def _window_changed(self, window: GraphicsWindow) -> None:
        properties = window.get_properties()
        self.is_minimised = properties.has_minimized() and properties.get_minimized()
        self.has_focus = not properties.has_foreground() or properties.get_foreground()
        if not self.has_focus:
            self._bindings.release_keyboard()
            self._modifiers.clear()
            self._level_keys.clear()
            self._muted = None
            imgui.get_io().clear_input_keys()


def _release_keys() -> None:
    """ImGui gives a key's press and its release a frame each. A modifier that is let go after this
    therefore still counts for a key that was pressed in the same frame.
    """
    for key in (*_EDITING_KEYS.values(), *_SHORTCUTS.values()):
        imgui.get_io().add_key_event(key, False)


def binding_name(raw_name: str) -> str:
    if raw_name == "<" and sys.platform == "darwin":  # the key under Escape on a European Mac
        return "backquote"
    return PUNCTUATION.get(raw_name, raw_name.removeprefix("arrow_"))
