"""The menu that Escape opens."""

import functools
from collections.abc import Callable, Iterable

from imgui_bundle import imgui

from game.console import Console, syntax, values
from game.session import Sandbox
from game.ui import widgets
from physics import assets, load_vehicle

_PANELS = {
    "Overlays": "show.debug",
    "Tuning": "show.tuning",
    "Friction curves": "show.curves",
    "Plots": "show.plots",
    "Controls": "show.controls",
    "Keys": "show.keys",
    "Console": "show.console",
}
_SETTINGS = {
    "Graphics": "graphics.quality",
    "Volume": "sound.volume",
    "Speed in": "ui.speed_unit",
    "Text size": "ui.scale",
    "ABS": "car.assists.abs",
    "TCS": "car.assists.tcs",
    "ESC": "car.assists.esc",
}
# A list is easier than a slider with keys or a pad.
_STEPS = {"sound.volume": "0 0.1 0.25 0.5 0.7 1", "ui.scale": "0.75 1 1.25 1.5 2"}


def draw_menu(
    console: Console, sandbox: Sandbox, vehicle: str, camera: str, cameras: list[str]
) -> None:
    display, flags = imgui.get_io().display_size, imgui.WindowFlags_
    imgui.set_next_window_pos((display.x / 2, display.y / 2), imgui.Cond_.always, (0.5, 0.5))
    imgui.set_next_window_size((widgets.em(17), 0))
    imgui.begin("Menu", None, flags.no_title_bar | flags.no_resize | flags.no_move)
    widgets.command_button(console, "Drive", "back", -1)
    if imgui.is_window_appearing():
        imgui.set_item_default_focus()
        imgui.set_nav_cursor_visible(True)
    imgui.separator()
    _choose(console, "Level", "level", sandbox.level.name, lambda: assets.shipped_names("levels"))
    _choose(console, "Vehicle", "vehicle", vehicle, drivable_names)
    _choose(console, "Station", "goto", sandbox.station, lambda: sandbox.places)
    _choose(console, "Camera", "camera", camera, lambda: cameras)
    if imgui.collapsing_header("Settings"):
        for label, name in _SETTINGS.items():
            variable = console.registry.variable(name)
            choices = _STEPS[name].split if name in _STEPS else variable.complete
            _choose(console, label, name, values.show(variable.get()), choices)
    imgui.separator()
    for label, name in _PANELS.items():
        widgets.command_button(console, label, f"back; {name} on", -1)
    imgui.separator()
    widgets.command_button(console, "Guided test", "back; qa", widgets.em(8))
    imgui.same_line()  # a pad passes this by, and the editor needs the mouse
    widgets.command_button(console, "Edit the level", "back; edit on", -1)
    widgets.command_button(console, "Save settings", "save", -1)
    widgets.command_button(console, "Quit", "quit", -1)
    imgui.end()


@functools.cache
def drivable_names() -> list[str]:
    """The shipped vehicles, less the trailers."""
    names = assets.shipped_names("models")
    return [name for name in names if load_vehicle(name).get("engine.kind") != "none"]


def _choose(
    console: Console, label: str, command: str, now: str, choices: Callable[[], Iterable[str]]
) -> None:
    if imgui.begin_combo(label, now):
        for choice in choices():
            if imgui.selectable(choice, choice == now)[0]:
                console.submit(syntax.join([command, choice]))
            if choice == now:
                imgui.set_item_default_focus()
        imgui.end_combo()
