"""The panel that lists the keys, as they are bound now."""

from imgui_bundle import imgui

from game.console import Console
from game.input.bindings import KEYS, PUNCTUATION, Bindings
from game.ui import theme, widgets
from game.ui.canvas import Canvas

# The commands that this panel lists and the controls panel offers to rebind.
ACTIONS = {
    "+throttle": "Accelerate",
    "+brake": "Brake; hold at rest to reverse",
    "+left": "Steer left",
    "+right": "Steer right",
    "+handbrake": "Handbrake",
    "shift up": "Shift up",
    "shift down": "Shift down",
    "+clutch": "Clutch",
    "+starter": "Starter",
    "toggle low_range": "Low range",
    "toggle centre_lock": "Lock the centre differential",
    "toggle axle_lock": "Lock the axles",
    "cruise": "Cruise control",
    "reset": "Back on the wheels",
    "goto start": "Back to the start",
    "goto next": "Next station",
    "camera next": "Next camera",
    "+look_back": "Look back",
    "pause": "Pause",
    "step": "One tick",
    "+rewind": "Rewind; unpause to take over",
    "+forward": "Scrub forward",
    "toggle time_scale 0.25 1": "Slow motion",
    "swap_setup": "Swap between two set-ups",
    "toggle show.debug": "Overlays",
    "toggle show.tuning": "Tuning",
    "toggle show.plots": "Plots",
    "toggle_replay": "Replay",
    "toggle show.garage": "Garage",
    "toggle show.map": "Map",
    "layout next": "Layout: drive, tune, test",
    "toggle window.full_screen; keep window.full_screen": "Full screen",
    "edit": "Edit the level",
    "toggle show.console": "Console",
    "toggle sound.mute": "Mute",
    "qa.bug; qa.describe": "Log a bug",
    "screenshot": "Screenshot",
    "back": "Menu",
    "toggle show.keys": "Show or hide these keys",
}
_SIGNS = {name: sign for sign, name in PUNCTUATION.items()}
_ROW = 17.5


def key_label(key: str) -> str:
    return _SIGNS.get(key) or key.replace("_", " ").title()


def keys_of(bindings: Bindings, commands: str) -> list[str]:
    return [key_label(key) for key in bindings.keys_for(commands) if key in KEYS]


def draw_key_help(console: Console, fonts: theme.Fonts, bindings: Bindings) -> None:
    rows = [(keys, text) for each, text in ACTIONS.items() if (keys := keys_of(bindings, each))]
    with widgets.panel(console, "Keys", "show.keys") as is_visible:
        if not is_visible:
            return
        canvas, corner = Canvas(fonts), imgui.get_cursor_screen_pos()
        canvas.turn_to(imgui.get_window_draw_list(), (corner.x, corner.y), canvas.scale)
        for number, (keys, meaning) in enumerate(rows):
            x, y = 0.0, (number + 0.5) * _ROW
            for key in keys[:2]:
                width = max(canvas.text_width(key, 13, bold=True) + 10, 20)
                canvas.box((x, y - 8), (width, 16), theme.FAINT, rounding=4)
                canvas.text((x + width / 2, y), key, theme.AMBER, 13, align=0.5, bold=True)
                x += width + 4
            canvas.text((max(x + 4, 80), y), meaning, size=15)
        imgui.dummy((1, len(rows) * _ROW * canvas.scale))


def draw_key_hint(canvas: Canvas, bindings: Bindings) -> None:
    if keys := keys_of(bindings, "toggle show.keys"):
        canvas.tag((16, canvas.height - 24), f"{keys[0]}  keys", theme.DIM, 13, align=0)
