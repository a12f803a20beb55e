"""The garage: a picture and the main figures of each vehicle."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from imgui_bundle import imgui

import physics
from game.console import Console, syntax
from game.render.photographs import portrait
from game.tuning.figures import driven_wheels, peak_power, wheel_loads
from game.tuning.garage import own_vehicles, shipped_vehicles
from game.tuning.vehicle import VehicleTuning
from game.ui import theme, widgets
from game.ui.backend import Backend
from game.ui.view import View
from game.ui.widgets import em

_PICTURE = 480, 240  # pixels
_TILE_WIDTH = 14.0  # ems, at least
_TEXT_HEIGHT = 4.7  # ems


def main_figures(spec: physics.VehicleSpec) -> list[str]:
    middle = (spec.wheels[0].x + spec.wheels[-1].x) / 2
    ends = np.sign([round(wheel.x - middle, 3) for wheel in spec.wheels])  # 1 ahead, -1 behind
    driven = ends[driven_wheels(spec)]
    drive = "rear-wheel" if (driven <= 0).all() else "front-wheel"
    drive = "all-wheel" if {-1, 1} <= set(driven) else drive
    drive = "tracked" if spec.get("driveline.track_steer_speed") else f"{drive} drive"
    front = np.average((ends + 1) / 2, weights=wheel_loads(spec))
    return [
        f"{peak_power(spec) / 1000:.0f} kW, {drive}",
        f"{spec.laden.mass:,.0f} kg, {front:.0%} on the front",
        f"{spec.fit.wheelbase:.2f} m wheelbase",
    ]


class GaragePanel:
    def __init__(
        self,
        console: Console,
        tuning: VehicleTuning,
        view: View,
        backend: Backend,
        known_files: Callable[[], list[Path]],
    ) -> None:
        self._console, self._tuning, self._view, self._backend = console, tuning, view, backend
        self._known_files = known_files
        self.own: dict[str, physics.VehicleSpec | str] = {}
        self._figures: dict[str, list[str]] = {}
        self._pictures_left = 0

    def look_for_files(self) -> None:
        self.own = own_vehicles(self._known_files())

    def draw(self, is_still: bool) -> None:
        """A picture takes a third of a second, so a frame makes one, unless it `is_still`."""
        self._pictures_left = 1000 if is_still else 1
        with widgets.dialogue(self._console, "Garage", "show.garage"):
            if self.own:
                imgui.separator_text("Your files")
                self._draw_tiles(self.own)
                imgui.separator_text("Shipped")
            self._draw_tiles({**shipped_vehicles()})
            if not self.own:
                widgets.note("Vehicles that you save, and those in the working folder, come here.")

    def _draw_tiles(self, vehicles: dict[str, physics.VehicleSpec | str]) -> None:
        room, gap = imgui.get_content_region_avail().x, imgui.get_style().item_spacing.x
        columns = max(int((room + gap) // (em(_TILE_WIDTH) + gap)), 1)
        width = max((room + gap) / columns - gap, 1.0)
        for number, (name, spec) in enumerate(vehicles.items()):
            if number % columns:
                imgui.same_line()
            if imgui.button(f"##{name}", (width, width / 2 + em(_TEXT_HEIGHT))):
                chosen = syntax.join(["vehicle", name])
                self._console.submit(f"{chosen}; show.garage off; show.menu off")
            if isinstance(spec, str):
                widgets.tooltip(spec)
            elif name in self.own:
                widgets.tooltip(name)
            is_driven = not isinstance(spec, str) and spec.path.resolve() == self._tuning.own.file
            if is_driven:
                imgui.set_item_default_focus()
            if imgui.is_item_visible():
                self._draw_tile(name, spec, is_driven)

    def _draw_tile(self, name: str, spec: physics.VehicleSpec | str, is_driven: bool) -> None:
        low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        middle, draw_list = low.y + (high.x - low.x) / 2, imgui.get_window_draw_list()
        lines = ["It has a fault.", "Choose it to see which."]
        if not isinstance(spec, str):
            key = f"garage {name} {hash(spec)}"
            if key not in self._figures and self._pictures_left:
                self._pictures_left -= 1
                self._figures[key] = main_figures(spec)
                view = self._view
                self._backend.set_picture(key, portrait(view.base, view.scene, spec, _PICTURE))
            if lines := self._figures.get(key, []):
                draw_list.add_image(self._backend.picture(key), low, (high.x, middle))
        title = Path(name).name if name in self.own or isinstance(spec, str) else spec.name
        draw_list.push_clip_rect(low, high, True)
        for row, line in enumerate([title + " (driven)" * is_driven, *lines]):
            colour = theme.DIM if row else theme.AMBER if is_driven else theme.TEXT
            draw_list.add_text((low.x + em(0.5), middle + em(0.2 + 1.1 * row)), colour, line)
        draw_list.pop_clip_rect()
