"""Binds keys and controller buttons to console commands."""

import string
from collections.abc import Callable, Mapping

from game.console import Console, syntax
from physics.settings import SettingError, suggestion

# Panda3D's names for the keys whose sign would need quotes in a command.
PUNCTUATION = {
    "`": "backquote", "-": "minus", "=": "equals", "[": "left_bracket", "]": "right_bracket",
    "\\": "backslash", ";": "semicolon", "'": "quote", ",": "comma", ".": "period", "/": "slash",
}  # fmt: skip
FUNCTION_KEYS = tuple(f"f{number}" for number in range(1, 13))
KEYS = (
    *string.ascii_lowercase, *string.digits, *FUNCTION_KEYS, *PUNCTUATION.values(),
    "up", "down", "left", "right", "space", "enter", "tab", "escape", "backspace", "insert",
    "delete", "home", "end", "page_up", "page_down", "pause",
    "lshift", "rshift", "lcontrol", "rcontrol", "lalt", "ralt",
)  # fmt: skip
# In the order of SDL's controller buttons.
PAD_BUTTONS = (
    "pad_a", "pad_b", "pad_x", "pad_y", "pad_back", "pad_guide", "pad_start", "pad_left_stick",
    "pad_right_stick", "pad_left_shoulder", "pad_right_shoulder", "pad_up", "pad_down", "pad_left",
    "pad_right",
)  # fmt: skip
WHEEL_BUTTONS = tuple(f"wheel_{number}" for number in range(1, 129))
WHEEL_HAT = ("wheel_up", "wheel_right", "wheel_down", "wheel_left")  # in the order of SDL's bits
SHIFTER_BUTTONS = tuple(f"shifter_{number}" for number in range(1, 33))
NAMES = (*KEYS, *PAD_BUTTONS, *WHEEL_HAT, *WHEEL_BUTTONS, *SHIFTER_BUTTONS)

DEFAULTS = {
    "w": "+throttle",
    "up": "+throttle",
    "s": "+brake",
    "down": "+brake",
    "a": "+left",
    "left": "+left",
    "d": "+right",
    "right": "+right",
    "space": "+handbrake",
    "e": "shift up",
    "q": "shift down",
    "lshift": "+clutch",
    "g": "+starter",
    "h": "toggle low_range",
    "y": "cruise",
    "r": "reset",
    "backspace": "goto start",
    "n": "goto next",
    "c": "camera next",
    "f": "+look_back",
    "i": "+fly_ahead",
    "k": "+fly_back",
    "j": "+fly_left",
    "l": "+fly_right",
    "o": "+fly_up",
    "u": "+fly_down",
    "p": "pause",
    "period": "step",
    "z": "+rewind",
    "v": "+forward",
    "t": "toggle time_scale 0.25 1",
    "m": "toggle sound.mute",
    "b": "qa.bug; qa.describe",
    "x": "swap_setup",
    "escape": "back",
    "backquote": "toggle show.console",
    "f1": "toggle show.keys",
    "f2": "toggle show.debug",
    "f3": "toggle show.tuning",
    "f4": "toggle show.plots",
    "f5": "edit",
    "f6": "toggle_replay",
    "f7": "toggle show.garage",
    "f8": "toggle show.map",
    "f9": "layout next",
    "f10": "toggle show.console",
    "f11": "toggle window.full_screen; keep window.full_screen",
    "f12": "screenshot",
    "pad_a": "+handbrake",
    "pad_b": "back",
    "pad_x": "camera next",
    "pad_y": "reset",
    "pad_back": "goto start",
    "pad_start": "pause",
    "pad_right_stick": "+look_back",
    "pad_left_stick": "+clutch",
    "pad_up": "+starter",
    "pad_left": "+rewind",
    "pad_right": "goto next",
    "pad_right_shoulder": "shift up",
    "pad_left_shoulder": "shift down",
    **{f"shifter_{gear}": f"+gear {gear}" for gear in range(1, 7)},
}


class Bindings:
    """A press runs the bound commands. For each `+name` among them, the release runs `-name`."""

    def __init__(self, console: Console) -> None:
        self.table = dict(DEFAULTS)
        self.capturing: str | None = None  # commands that the next press will be bound to
        self.diverted: Mapping[str, Callable[[], None]] = {}  # buttons that a menu has taken
        self._console = console
        self._down: dict[str, set[str]] = {}  # key: the commands that its release owes
        command = console.registry.command
        command("bind", "[KEY [COMMANDS]]", "Bind a key or button, or list", self._bind, _names)
        command("unbind", "KEY", "Free a key or button", lambda key: self.bind(key, ""), _names)
        command("default_bindings", "", "Put every binding back to its default", self._restore)

    def bind(self, key: str, commands: str) -> None:
        key = _known(key)
        statements = syntax.split(commands)
        for statement in statements:
            self._console.registry.find(statement.words[0])
        if statements:
            self.table[key] = commands
        else:
            self.table.pop(key, None)

    def keys_for(self, commands: str) -> list[str]:
        return [key for key, bound in self.table.items() if bound == commands]

    def is_down(self, key: str) -> bool:
        return key in self._down

    def press(self, key: str) -> None:
        if key in self._down or key not in NAMES:  # a held key repeats
            return
        self._down[key] = set()
        if self.capturing is not None:
            commands, self.capturing = self.capturing, None
            if key != "escape":
                self._console.execute(syntax.join(["bind", key, commands]))
        elif key in self.diverted:
            self.diverted[key]()
        elif key in self.table:
            names = [statement.words[0] for statement in syntax.split(self.table[key])]
            self._down[key] = {f"-{name[1:]}" for name in names if name.startswith("+")}
            self._console.execute(self.table[key])

    def release(self, key: str) -> None:
        owed = self._down.pop(key, set())
        for command in sorted(owed.difference(*self._down.values())):
            self._console.execute(command)

    def release_keyboard(self) -> None:
        for key in [key for key in self._down if key in KEYS]:
            self.release(key)

    def release_held_actions(self) -> None:
        """Ends what keys are holding. They stay down, so their repeats do nothing."""
        for key in [key for key, owed in self._down.items() if owed and key in KEYS]:
            self.release(key)
            self._down[key] = set()

    def _bind(self, key: str = "", *words: str) -> str | None:
        if words:
            self.bind(key, words[0] if len(words) == 1 else syntax.join(words))
            return None
        keys = [_known(key)] if key else list(self.table)
        return "\n".join(syntax.join(["bind", each, self.table.get(each, "")]) for each in keys)

    def _restore(self) -> None:
        self.table = dict(DEFAULTS)


def _names() -> tuple[str, ...]:
    return NAMES


def _known(key: str) -> str:
    name = PUNCTUATION.get(key, key.lower())
    if name not in NAMES:
        cure = suggestion(name, NAMES) or " Type 'bind ' and press Tab for the names."
        raise SettingError(f"{key}: no such key or button.{cure}")
    return name
