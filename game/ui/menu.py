"""The menu that Escape opens."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from imgui_bundle import imgui

from game.console import Console, syntax, values
from game.replay.timeline import Timeline
from game.session import Sandbox
from game.tuning.garage import shipped_vehicles
from game.tuning.vehicle import PREFIX
from game.ui import labels, widgets
from game.ui.garage_panel import GaragePanel
from game.ui.layouts import LAYOUTS, PANELS, Layouts
from game.ui.level_map import grouped_stations
from game.ui.navigation import Navigation
from game.ui.view import View
from physics import assets

_SETTINGS = {
    "Graphics": "graphics.quality",
    "Volume": "sound.volume",
    "Speed in": "ui.speed_unit",
    "Text size": "ui.scale",
    "Full screen": "window.full_screen",
    "Field of view": "camera.fov_deg",
    "Minimap": "show.minimap",
    "Ghost": "ghost",
    "Gears": "car.gearbox.kind",
    "ABS": "car.assists.abs",
    "TCS": "car.assists.tcs",
    "ESC": "car.assists.esc",
    "Hill hold": "car.assists.hill_hold",
}
# A list is easier than a slider with keys or a pad.
_STEPS = {
    "sound.volume": "0 0.1 0.25 0.5 0.7 1",
    "ui.scale": "0.75 1 1.25 1.5 2",
    "camera.fov_deg": "35 40 45 50 55 60 70 80 90",
}
_WIDTH = 34  # ems

Choices = Mapping[str, str]  # the word that a command takes, and its label


def drivable_names() -> list[str]:
    return list(shipped_vehicles())


class Menu:
    def __init__(
        self,
        console: Console,
        sandbox: Sandbox,
        view: View,
        timeline: Timeline,
        layouts: Layouts,
        garage: GaragePanel,
        navigation: Navigation,
    ) -> None:
        self._console, self._sandbox, self._view, self._timeline = console, sandbox, view, timeline
        self._layouts, self._garage, self._navigation = layouts, garage, navigation

    def draw(self) -> None:
        """The halves' rows are level, or the D-pad would stray to a nearer row of the other."""
        display, flags = imgui.get_io().display_size, imgui.WindowFlags_
        imgui.set_next_window_pos((display.x / 2, display.y / 2), imgui.Cond_.always, (0.5, 0.5))
        width = min(widgets.em(_WIDTH), display.x)
        imgui.set_next_window_size_constraints((width, 0), (width, display.y))
        imgui.begin("Menu", None, widgets.FLOATING | flags.no_title_bar | flags.always_auto_resize)
        imgui.push_style_var_x(imgui.StyleVar_.cell_padding, widgets.em(0.6))
        table = imgui.TableFlags_.sizing_stretch_same | imgui.TableFlags_.borders_inner_v
        if imgui.begin_table("halves", 2, table):
            for draw_half in (self._draw_actions, self._draw_settings):
                imgui.table_next_column()
                imgui.push_item_width(-widgets.em(5.5))
                draw_half()
                imgui.pop_item_width()
            imgui.end_table()
        imgui.pop_style_var()
        imgui.end()

    def _draw_actions(self) -> None:
        widgets.command_button(self._console, "Drive", "back", -1)
        if imgui.is_window_appearing():
            imgui.set_item_default_focus()
            imgui.set_nav_cursor_visible(True)
        self._draw_choices()
        self._draw_pairs({"Garage": "show.garage on", "Map": "show.map on"})
        test = "back" if self._sandbox.usher else "back; qa"
        replay = "End the replay" if self._timeline.is_replaying else "Replay"
        if self._draw_pairs({"Guided test": test, replay: "back; toggle_replay"}) == "Guided test":
            self._navigation.offer("QA")
        self._choose("Layout", "layout", labels.words(self._layouts.name), lambda: _named(LAYOUTS))
        panels = {title: f"back; show.{name} on" for name, title in PANELS.items()}
        if (chosen := self._draw_pairs(panels | {"Console": "back; show.console on"})) in panels:
            self._navigation.offer(chosen)
        self._draw_pairs({"Edit the level": "back; edit on", "Save settings": "save"})
        widgets.command_button(self._console, "Quit", "quit", -1)

    def _draw_choices(self) -> None:
        sandbox, cameras = self._sandbox, self._view.cameras
        stations = sandbox.level.stations
        station = stations[sandbox.station].label if sandbox.station in stations else "Start"
        level = labels.words(sandbox.level.name)
        self._choose("Level", "level", level, lambda: _named(assets.shipped_names("levels")))
        self._choose("Vehicle", "vehicle", sandbox.car.spec.name, self._vehicles)
        self._choose("Station", "goto", station, self._stations)
        self._choose("Camera", "camera", labels.words(cameras.name), lambda: _named(cameras.makers))

    def _vehicles(self) -> Choices:
        shipped = {name: spec.name for name, spec in shipped_vehicles().items()}
        return shipped | {path: Path(path).stem for path in self._garage.own}

    def _stations(self) -> Choices:
        groups = grouped_stations(self._sandbox.level).values()
        return {"start": "Start"} | {each.name: each.label for group in groups for each in group}

    def _draw_settings(self) -> None:
        imgui.align_text_to_frame_padding()
        widgets.note("Settings")
        for label, name in _SETTINGS.items():
            variable = self._console.registry.variable(name)
            words = _STEPS[name].split() if name in _STEPS else variable.complete()
            command = f"both {name}" if name.startswith(PREFIX) else name
            after = f"; keep {name}" if variable.saved else ""
            now = values.show(variable.get())
            self._choose(label, command, now, {word: word for word in words}.copy, after)

    def _draw_pairs(self, commands: dict[str, str]) -> str:
        """Buttons, two to a row. Returns the label of one that is pressed, or nothing."""
        width = (imgui.get_content_region_avail().x - imgui.get_style().item_spacing.x) / 2
        pressed = ""
        for number, (label, command) in enumerate(commands.items()):
            if number % 2:
                imgui.same_line()
            pressed = (
                label if widgets.command_button(self._console, label, command, width) else pressed
            )
        return pressed

    def _choose(
        self, label: str, command: str, now: str, choices: Callable[[], Choices], after: str = ""
    ) -> None:
        if imgui.begin_combo(label, widgets.literal(now), imgui.ComboFlags_.height_large):
            for word, text in choices().items():
                if imgui.selectable(f"{widgets.literal(text)}##{word}", text == now)[0]:
                    self._console.submit(f"{command} {syntax.quote(word)}{after}")
                if text == now:
                    imgui.set_item_default_focus()
            imgui.end_combo()


def _named(names: Iterable[str]) -> Choices:
    return {name: labels.words(name) for name in names}
