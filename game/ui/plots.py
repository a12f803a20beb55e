"""Scrolling plots. While time is stopped they show each substep, and can be zoomed and dragged."""

import math
from dataclasses import dataclass

import numpy as np
from imgui_bundle import imgui, implot

from game.console import Console
from game.session import Clock, Sandbox
from game.ui import theme, widgets
from game.ui.channels import CHANNELS, wheel_name
from game.ui.plot_recorder import MAX_SAMPLES, Recorder
from physics.numerics import Floats
from physics.settings import SettingError, normal_name, setting, suggestion

_MAX_CHANNELS = 8
_LEAST_HEIGHT = 7  # ems; lower plots go side by side
_MOST_MARKERS = 150
_LEAST_RANGE = 1e-3  # or a parked car's rounding errors would fill the plot
_LINE_COLOURS = (theme.AMBER, theme.BLUE, theme.GREEN, theme.VIOLET, theme.RED, theme.TEXT)


@dataclass(frozen=True)
class PlotSettings:
    span: float = setting(5.0, "Time shown while the plots scroll", "s", 0.05, 30)
    paused_span: float = setting(0.25, "Time shown on a pause or a step", "s", 0.01, 30)


class Plots:
    def __init__(self, console: Console, sandbox: Sandbox, clock: Clock) -> None:
        self.recorder = Recorder(sandbox, clock, ["load", "slip_angle_deg"])
        self._console, self._sandbox, self._clock = console, sandbox, clock
        registry = console.registry
        self._settings = registry.declare("plots", PlotSettings)
        registry.command(
            "plot", "[CHANNEL...]", "Plot channels, or list them", self._plot, lambda: CHANNELS
        )
        self._framed: tuple[float, float] | None = None  # the range last set while paused

    def draw(self) -> None:
        console = self._console
        with widgets.panel(console, "Plots", "show.plots") as is_visible:
            if is_visible:
                self._draw_chooser()
                self._draw_plots()

    def _plot(self, *words: str) -> str | None:
        if not words:
            return f"The channels are: {', '.join(CHANNELS)}."
        names = list(dict.fromkeys(map(normal_name, words)))
        for name in names:
            if name not in CHANNELS:
                cure = suggestion(name, CHANNELS) or " 'plot' lists them."
                raise SettingError(f"{name}: no such channel.{cure}")
        if len(names) > _MAX_CHANNELS:
            raise SettingError(f"give at most {_MAX_CHANNELS} channels.")
        self.recorder.choose(names)
        self._console.registry.variable("show.plots").set(True)
        return None

    def _draw_chooser(self) -> None:
        chosen = self.recorder.names
        imgui.set_next_item_width(widgets.em(7))
        if imgui.begin_combo("##channels", "Channels", imgui.ComboFlags_.height_large):
            for name in CHANNELS:
                if imgui.checkbox(name, name in chosen)[0]:
                    names = [each for each in CHANNELS if (each in chosen) != (each == name)]
                    self._console.submit(f"plot {' '.join(names or chosen)}")
            imgui.end_combo()
        imgui.same_line()
        paused = "A dot is a substep. Scroll to zoom; drag to pan."
        widgets.note(paused if self._clock.paused else "Pause to see single substeps.")

    def _draw_plots(self) -> None:
        is_paused, now = self._clock.paused, self._sandbox.world.time
        settings = self._settings.value
        span = settings.paused_span if is_paused else settings.span
        times, channels = self.recorder.recent(MAX_SAMPLES if is_paused else span)
        limits = now - span, now + 0.02 * span
        is_free = is_paused and limits == self._framed
        self._framed = limits if is_paused else None

        implot.get_style().fit_padding = imgui.ImVec2(0, 0.3)
        flags, room = implot.SubplotFlags_, imgui.get_content_region_avail()
        columns = math.ceil(len(channels) / max(room.y // widgets.em(_LEAST_HEIGHT), 1))
        if not implot.begin_subplots(
            "##plots",
            math.ceil(len(channels) / columns),
            columns,
            (-1, -1),
            flags.link_all_x | flags.share_items | flags.no_title,
        ):
            return
        for name, lines in channels.items():
            if implot.begin_plot(f"##{name}", flags=implot.Flags_.no_menus):
                fit = implot.AxisFlags_.auto_fit | implot.AxisFlags_.range_fit
                implot.setup_axes("", "", 0, fit)
                implot.setup_axis_zoom_constraints(implot.ImAxis_.y1, _LEAST_RANGE, math.inf)
                if not is_free:
                    implot.setup_axis_limits(implot.ImAxis_.x1, *limits, implot.Cond_.always)
                self._draw_lines(name, times, lines)
                implot.end_plot()
        implot.end_subplots()

    def _draw_lines(self, name: str, times: Floats, lines: Floats) -> None:
        view = implot.get_plot_limits().x
        first, last = np.searchsorted(times, (view.min, view.max)).tolist()
        shown = slice(max(first - 1, 0), last + 1)
        wheels = self._sandbox.car.wheels
        for index, line in enumerate(lines):
            spec = implot.Spec()
            is_per_wheel = len(lines) > 1 and index < len(wheels)
            colour = _LINE_COLOURS[index % len(_LINE_COLOURS)] if is_per_wheel else theme.TEXT
            spec.line_color, spec.line_weight = theme.floats(colour), 1.5
            if self._clock.paused and last - first <= _MOST_MARKERS:
                spec.marker, spec.marker_size = implot.Marker_.circle, 2.0
            label = wheel_name(wheels[index]) if is_per_wheel else f"##{name}"
            implot.plot_line(label, times[shown].copy(), line[shown].copy(), spec)
        corner, unit = implot.get_plot_pos(), CHANNELS[name].unit
        title = f"{name} ({unit})" if unit else name
        size, draw_list = imgui.calc_text_size(title), implot.get_plot_draw_list()
        draw_list.add_rect_filled(corner, (corner.x + size.x + 8, corner.y + size.y), theme.CARD)
        draw_list.add_text((corner.x + 4, corner.y), theme.TEXT, title)
