"""The panel that switches overlays on and off."""

from imgui_bundle import imgui

from game.console import Console
from game.ui import widgets


def draw_debug_panel(console: Console) -> None:
    registry = console.registry
    with widgets.panel(console, "Overlays", "show.debug") as is_visible:
        if not is_visible:
            return
        if imgui.begin_table(
            "overlays", max(int(imgui.get_content_region_avail().x // widgets.em(7.8)), 1)
        ):
            for variable in registry.variables("overlay."):
                imgui.table_next_column()
                label = variable.name.removeprefix("overlay.").replace("_", " ").capitalize()
                if imgui.checkbox(label, variable.get())[0]:
                    console.submit(f"toggle {variable.name}; keep {variable.name}")
                widgets.tooltip(f"{variable.name}\n{variable.help}.")
            imgui.end_table()
        if "tyre.debug" in registry:
            _draw_tyres_row(console)


def _draw_tyres_row(console: Console) -> None:
    variable = console.registry.variable("tyre.debug")
    imgui.align_text_to_frame_padding()
    imgui.text_unformatted("Tyres")
    for label, word in zip(("Off", "Counts", "Rays"), variable.complete(), strict=False):
        imgui.same_line()
        if imgui.radio_button(label, str(variable.get()) == word):
            console.submit(f"tyre.debug {word}")
