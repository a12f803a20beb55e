"""The menu that Escape opens."""

from imgui_bundle import imgui

from game.console import syntax
from game.session import Session
from game.ui import widgets
from physics import assets

_PANELS = {
    "Overlays": "show.debug",
    "Tuning": "show.tuning",
    "Friction curves": "show.curves",
    "Plots": "show.plots",
    "Controls": "show.controls",
    "Keys": "show.keys",
    "Console": "show.console",
}


def draw_menu(session: Session, camera: str, cameras: list[str]) -> None:
    console = session.console
    display, flags = imgui.get_io().display_size, imgui.WindowFlags_
    imgui.set_next_window_pos((display.x / 2, display.y / 2), imgui.Cond_.always, (0.5, 0.5))
    imgui.set_next_window_size((widgets.em(17), 0))
    imgui.begin("Menu", None, flags.no_title_bar | flags.no_resize | flags.no_move)
    widgets.command_button(console, "Drive", "back", -1)
    imgui.separator()
    for label, command, now, choices in [
        ("Level", "level", session.level.name, assets.shipped_names("levels")),
        ("Vehicle", "vehicle", session.car.spec.name, assets.shipped_names("models")),
        ("Station", "goto", session.station, list(session.places)),
        ("Camera", "camera", camera, cameras),
    ]:
        if imgui.begin_combo(label, now):
            for choice in choices:
                if imgui.selectable(choice, choice == now)[0]:
                    console.submit(syntax.join([command, choice]))
            imgui.end_combo()
    imgui.separator()
    for label, variable in _PANELS.items():
        widgets.command_button(console, label, f"back; {variable} on", -1)
    imgui.separator()
    widgets.command_button(console, "Guided test", "back; qa", -1)
    widgets.command_button(console, "Save settings", "save", -1)
    widgets.command_button(console, "Quit", "quit", -1)
    imgui.end()
