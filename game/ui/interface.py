"""Decides what is drawn over the scene."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from game.console.history import CommandHistory
from game.input.bindings import Bindings
from game.input.controllers import Controllers
from game.input.scrolling import ScrollLimit
from game.render.window import size_of
from game.replay.laps import LapBook
from game.replay.timeline import Timeline
from game.session import Session
from game.tuning.comparison import Comparison
from game.tuning.vehicle import VehicleTuning
from game.ui import hud, key_help, labels, theme
from game.ui.backend import Backend
from game.ui.canvas import Canvas
from game.ui.compare_panel import draw_compare_panel
from game.ui.console_window import ConsoleWindow
from game.ui.controls_panel import ControlsPanel, draw_calibration
from game.ui.curve_editor import CurveEditor
from game.ui.debug_panel import draw_debug_panel
from game.ui.docking import Docking, scene_room
from game.ui.events import WindowEvents
from game.ui.garage_panel import GaragePanel
from game.ui.layouts import Layouts, Shown
from game.ui.level_map import LevelMap
from game.ui.menu import Menu
from game.ui.navigation import HINTS, Navigation
from game.ui.notices import Notices
from game.ui.overlays import Overlays
from game.ui.plots import Plots
from game.ui.readouts import Readouts
from game.ui.timeline_bar import draw_timeline_bar
from game.ui.tuning_panel import TuningPanel
from game.ui.view import View
from physics.numerics import clamp
from physics.settings import setting

_GREETING_TIME = 12.0  # s of driving, after which the first start's key help goes
_ORBIT_DEG_PER_PIXEL = 0.3
_HUD_ROOM = 760.0, 480.0  # in a smaller scene, the dial and its readouts shrink
_SHORTCUTS = {"z": "undo_setup", "y": "redo_setup", "shift-z": "redo_setup"}


@dataclass(frozen=True)
class InterfaceSettings:
    speed_unit: hud.SpeedUnit = setting(hud.SpeedUnit.KMH, "The unit on the dial")
    scale: float = setting(1.0, "Size of the text and the panels", "", 0.5, 3)


class Interface:
    def __init__(
        self,
        session: Session,
        view: View,
        bindings: Bindings,
        controllers: Controllers,
        history: CommandHistory,
        timeline: Timeline,
        tuning: VehicleTuning,
        comparison: Comparison,
        laps: LapBook,
        vehicle_files: Callable[[], list[Path]],
        draw_guide: Callable[[], None],
        draw_editor: Callable[[Canvas], None],
    ) -> None:
        console, sandbox, clock = session.console, session.sandbox, session.clock
        self._console, self._sandbox, self._clock = console, sandbox, clock
        self._tuning, self._comparison = tuning, comparison
        self._draw_guide, self._draw_editor = draw_guide, draw_editor
        self._view = view
        self._timeline = timeline
        self._bindings = bindings
        self._controllers = controllers
        registry = console.registry
        self._shown = registry.declare("show", Shown, saved=False, on_change=self._show)
        self._settings = registry.declare("ui", InterfaceSettings)
        registry.command("back", "", "Close the console or a dialogue; else the menu", self._back)
        meaning = "Watch the last 30 s from the trackside, or end a replay"
        registry.command("toggle_replay", "", meaning, self._toggle_replay)
        sandbox.after_level.append(self._leave_the_trackside)
        self.backend = Backend(view.base)
        self.docking = Docking()
        self.layouts = Layouts(registry, self.docking)
        self._navigation = Navigation(console, bindings)
        self._garage = GaragePanel(console, tuning, view, self.backend, vehicle_files)
        self._map = LevelMap(console, sandbox, view, self.backend)
        self._menu = Menu(
            console, sandbox, view, timeline, self.layouts, self._garage, self._navigation
        )
        self._controls_panel = ControlsPanel(console, bindings, controllers)
        self._shortcuts: dict[str, Callable[[], None]] = {
            key: partial(console.submit, command) for key, command in _SHORTCUTS.items()
        }
        self._camera_name = self._camera_before_replay = ""
        self.events = WindowEvents(view.base, bindings, lambda: self._shown.value.console)
        self._console_window = ConsoleWindow(console, history, self.backend.fonts)
        self._notices = Notices(console)
        self._overlays = Overlays(registry, sandbox, view, session.stopwatch)
        self._tuning_panel = TuningPanel(console, tuning, comparison)
        self._curve_editor = CurveEditor(console, lambda: sandbox.car)
        self._plots = Plots(console, sandbox, clock)
        self.readouts = Readouts(sandbox, clock, laps)
        self._zoom_limit = ScrollLimit(burst=3, rate=3)
        self._was_paused = False
        self._greeting_left = 0.0

    def greet(self) -> None:
        self._console.submit("show.keys on")
        self._greeting_left = _GREETING_TIME

    def draw(self, dt: float, hides_console: bool = False) -> None:
        shown = self._shown.value
        self._end_greeting(dt)
        self._notices.update(dt, shown.console)
        self._name_the_camera(dt)
        self._navigation.steer(shown, dt)
        self.events.shortcuts = {} if self._view.borrowed_camera else self._shortcuts
        self.events.feed(dt)
        self.docking.before_frame(*size_of(self._view.base))
        self.backend.begin(dt, self._settings.value.scale)
        self.docking.draw()
        self._view.confine(scene_room())
        self._overlays.draw(Canvas(self.backend.fonts))
        if shown.hud:
            self._draw_hud(Canvas(self.backend.fonts, _HUD_ROOM))
        self._draw_panels()
        self._draw_dialogues(is_still=dt == 0)
        if shown.console:
            self._console_window.draw(hides_console)
        self._navigation.focus(shown)
        # An active text field is no drag: the console's prompt is active for as long as it is open.
        self._tuning.hold(imgui.is_any_item_active() and not self.events.is_typing)
        self._drag_camera(dt)
        self.backend.end()

    def close(self) -> None:
        self.events.ignore_all()
        self._overlays.close()
        self.backend.close()

    def _draw_hud(self, canvas: Canvas) -> None:
        clock, shown = self._clock, self._shown.value
        if not self._view.borrowed_camera:  # the editor has no car to show, and keys of its own
            hud.draw_dial(canvas, self._sandbox.car, self._settings.value.speed_unit)
            self.readouts.draw(canvas)
            if shown.minimap:
                self._map.draw_minimap(canvas, self._view.ghost_position)
            if clock.paused or clock.time_scale != 1:
                pace = "Paused" if clock.paused else f"Time at {clock.time_scale:.0%}"
                canvas.tag((canvas.width / 2, 32), pace, theme.AMBER, 22)
            if self._navigation.panel:
                for row, hint in enumerate(reversed(HINTS), 1):
                    canvas.tag((16, canvas.height - 24 * row), hint, theme.AMBER, 15, align=0)
            elif not shown.keys:
                key_help.draw_key_hint(canvas, self._bindings)
        self._notices.draw(canvas)

    def _draw_panels(self) -> None:
        sandbox, shown, console = self._sandbox, self._shown.value, self._console
        if shown.hud:
            draw_timeline_bar(console, self._timeline, sandbox.world.time, self._clock.paused)
            self._draw_guide()
            self._draw_editor(Canvas(self.backend.fonts))
        if shown.keys and not self._view.borrowed_camera:
            key_help.draw_key_help(console, self.backend.fonts, self._bindings)
        if shown.debug:
            draw_debug_panel(console)
        if shown.tuning:
            self._tuning_panel.draw()
        if shown.compare:
            draw_compare_panel(console, self._comparison, self._tuning)
        if shown.curves:
            self._curve_editor.draw()
        if shown.plots:
            self._plots.draw()
        if calibration := self._controllers.calibration:
            draw_calibration(console, self._controllers, calibration)
        elif shown.controls:
            self._controls_panel.draw()

    def _draw_dialogues(self, is_still: bool) -> None:
        shown = self._shown.value
        if shown.garage:
            self._garage.draw(is_still)
        elif shown.map:
            self._map.draw()
        elif shown.menu:
            self._menu.draw()

    def _name_the_camera(self, dt: float) -> None:
        """A camera that a script or a test chooses before the first frame is no news."""
        name, before = self._view.cameras.name, self._camera_name
        if dt:
            self._camera_name = name
            if before and name != before:
                self._notices.flash(f"{labels.words(name)} camera")

    def _toggle_replay(self) -> None:
        find, cameras = self._console.registry.find, self._view.cameras
        if self._timeline.is_replaying:
            find("end_replay")([])
        else:
            find("replay")([])
            self._camera_before_replay = cameras.name
            find("camera")(["trackside"])

    def _leave_the_trackside(self) -> None:
        if self._camera_before_replay and not self._sandbox.director:
            self._console.registry.find("camera")([self._camera_before_replay])
            self._camera_before_replay = ""

    def _drag_camera(self, dt: float) -> None:
        io, cameras = imgui.get_io(), self._view.cameras
        notches = self._zoom_limit.allow(io.mouse_wheel, dt)
        if io.want_capture_mouse or self._view.borrowed_camera:
            return
        submit, settings = self._console.submit, self._console.registry.variable
        if imgui.is_mouse_dragging(0) or imgui.is_mouse_dragging(1):
            yaw = settings("camera.orbit_yaw_deg").get() if cameras.name == "orbit" else 0
            yaw = (yaw - io.mouse_delta.x * _ORBIT_DEG_PER_PIXEL + 180) % 360 - 180
            pitch = settings("camera.orbit_pitch_deg")
            raised = pitch.get() + io.mouse_delta.y * _ORBIT_DEG_PER_PIXEL
            raised = clamp(raised, pitch.setting.low, pitch.setting.high)
            submit(f"camera orbit; camera.orbit_yaw_deg {yaw}; camera.orbit_pitch_deg {raised}")
        if notches:
            distance = settings("camera.distance")
            zoomed = distance.get() * 0.9**notches
            submit(f"camera.distance {clamp(zoomed, distance.setting.low, distance.setting.high)}")

    def _end_greeting(self, dt: float) -> None:
        if self._greeting_left > 0 and abs(self._sandbox.car.speed) > 2:
            self._greeting_left -= dt
            if self._greeting_left <= 0:
                self._console.submit("show.keys off")

    def _show(self, shown: Shown) -> None:
        before = self._shown.value
        if shown.stops_time and not before.stops_time:
            self._was_paused, self._clock.paused = self._clock.paused, True
            self._garage.look_for_files()
        elif before.stops_time and not shown.stops_time:
            self._clock.paused = self._was_paused
        self._plots.recorder.switch(shown.plots)
        if not shown.controls:
            self._bindings.capturing = None

    def _back(self) -> None:
        shown, variable = self._shown.value, self._console.registry.variable
        if shown.console:
            variable("show.console").set(False)
        elif self._controllers.calibration:
            self._controllers.calibration = None
        elif shown.garage or shown.map:
            variable("show.garage" if shown.garage else "show.map").set(False)
        elif shown.controls and not shown.menu:
            variable("show.controls").set(False)
        elif self._navigation.panel and not shown.menu:
            self._navigation.panel = None
        else:
            variable("show.menu").set(not shown.menu)
