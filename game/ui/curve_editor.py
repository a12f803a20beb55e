"""Edits the Magic Formula curves of the driven car's tyres, by their peak or their coefficients."""

import dataclasses
from collections.abc import Callable

import numpy as np
from imgui_bundle import imgui, implot

import physics
from game.console import Console, values
from game.lab.preset_notes import preset_note
from game.tuning.vehicle import PREFIX
from game.ui import theme, widgets
from game.ui.save_field import SaveField
from game.ui.tuning_panel import ScopeChooser
from physics import Curve, preset_names
from physics.numerics import clamp

_SLIP = np.linspace(0, 1, 201) ** 2
_DIRECTIONS = {"longitudinal": theme.AMBER, "lateral": theme.BLUE}
# The useful range of each coefficient, and what it does.
_COEFFICIENTS = {
    "B": (0.05, 40.0, "How early the peak comes"),
    "C": (0.5, 3.0, "How sharp the knee is"),
    "D": (0.02, 2.5, "The height"),
    "E": (-2.0, 1.0, "How little is lost past the peak"),
}


def with_peak_at(curve: Curve, slip: float, friction: float) -> list[float]:
    """B, C, D and E of the curve stretched so that its peak moves there."""
    b = curve.b * curve.peak_slip / clamp(slip, 0.01, 1.0)
    d = curve.d * friction / max(curve.capacity, 1e-6)
    return [clamp(b, *_COEFFICIENTS["B"][:2]), curve.c, clamp(d, *_COEFFICIENTS["D"][:2]), curve.e]


class CurveEditor:
    def __init__(self, console: Console, driven: Callable[[], physics.Vehicle]) -> None:
        self._driven = driven
        self._console = console
        self._scopes = ScopeChooser()
        self._save = SaveField(console, "save_preset", "my_tyre.toml")

    def draw(self) -> None:
        with widgets.panel(self._console, "Friction curves", "show.curves") as is_visible:
            if not is_visible:
                return
            car = self._driven()
            scope = self._scopes.draw(car.spec)
            index = next(
                n for n, each in enumerate(car.wheels) if each.spec.scope.startswith(scope)
            )
            wheel, tyre = car.wheels[index], f"{PREFIX}{scope}tyre."
            curves = {name: getattr(wheel.spec.friction, name) for name in _DIRECTIONS}
            imgui.same_line()
            if file := wheel.spec.tyre_file:
                self._draw_file(file, tyre, curves)
                self._save.draw(str(index + 1))
                return
            self._draw_presets(tyre, wheel.settings.tyre.preset)
            self._draw_plot(tyre, curves)
            self._draw_coefficients(tyre, curves)
            if imgui.button("Copy longitudinal to lateral"):
                self._assign(tyre, "lateral", list(dataclasses.astuple(curves["longitudinal"])[:4]))
            self._save.draw(str(index + 1))
            if note := preset_note(car.spec, filter(None, [wheel.material]), scope):
                widgets.note(note)

    def _assign(self, tyre: str, direction: str, coefficients: list[float]) -> None:
        rounded = [round(each, 3) for each in coefficients]
        self._console.submit(f"{tyre}{direction}_curve {values.show(rounded)}")

    def _draw_file(self, file: physics.TyreFile, tyre: str, curves: dict[str, Curve]) -> None:
        imgui.text_unformatted(f"File: {file.path.name}")
        self._draw_plot(tyre, curves, is_editable=False)
        widgets.note(
            f"These are the curves of the {file.model} file at its nominal load and pressure, "
            "upright and without their shifts. To change them, edit the file, or scale them with "
            "the grip and stiffness multipliers in the tuning panel."
        )
        widgets.command_button(self._console, "Use the preset instead", f'{tyre}file ""')

    def _draw_presets(self, tyre: str, chosen: str) -> None:
        imgui.set_next_item_width(-1)
        if imgui.begin_combo("##preset", f"Preset: {chosen}", imgui.ComboFlags_.height_large):
            for name in preset_names():
                if imgui.selectable(name, name == chosen)[0]:
                    self._console.submit(f"{tyre}preset {name}")
            imgui.end_combo()

    def _draw_plot(self, tyre: str, curves: dict[str, Curve], is_editable: bool = True) -> None:
        if not implot.begin_plot(
            "##curves",
            (-1, max(imgui.get_content_region_avail().y - widgets.em(11.5), widgets.em(10))),
            implot.Flags_.no_menus,
        ):
            return
        hint = " (drag a peak)" if is_editable else ""
        implot.setup_axes(f"slip ratio, or angle in radians{hint}", "friction")
        top = max(1.5, *(1.1 * curve.capacity for curve in curves.values()))
        implot.setup_axes_limits(0, 1, 0, top, implot.Cond_.always)
        implot.setup_legend(implot.Location_.north_east, implot.LegendFlags_.horizontal)
        for number, (direction, curve) in enumerate(curves.items()):
            spec, colour = implot.Spec(), theme.floats(_DIRECTIONS[direction])
            spec.line_color, spec.line_weight = colour, 2.0
            implot.plot_line(direction, _SLIP, curve.sample(_SLIP), spec)
            if not is_editable:
                continue
            moved, slip, friction, *_ = implot.drag_point(
                number, curve.peak_slip, curve.capacity, colour, 6
            )
            if moved:
                self._assign(tyre, direction, with_peak_at(curve, slip, friction))
        implot.end_plot()

    def _draw_coefficients(self, tyre: str, curves: dict[str, Curve]) -> None:
        if not imgui.begin_table("coefficients", 2):
            return
        for direction, curve in curves.items():
            imgui.table_next_column()
            peak = f"{direction}: {curve.capacity:.2f} at {curve.peak_slip:.3f}"
            imgui.text_colored(theme.floats(_DIRECTIONS[direction]), peak)
            coefficients = list(dataclasses.astuple(curve)[:4])
            for index, (letter, (low, high, meaning)) in enumerate(_COEFFICIENTS.items()):
                imgui.set_next_item_width(-widgets.em(1.5))
                changed, coefficients[index] = imgui.slider_float(
                    f"{letter}##{direction}", coefficients[index], low, high, "%.2f"
                )
                widgets.tooltip(meaning)
                if changed:
                    self._assign(tyre, direction, coefficients)
        imgui.end_table()
