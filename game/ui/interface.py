"""Decides what is drawn over the scene."""

from collections.abc import Callable
from dataclasses import dataclass

from imgui_bundle import imgui

from game.console.history import CommandHistory
from game.input.bindings import Bindings
from game.input.controllers import Controllers
from game.input.scrolling import ScrollLimit
from game.replay.timeline import Timeline
from game.session import Session
from game.tuning.vehicle import VehicleTuning
from game.ui import hud, key_help, theme
from game.ui.backend import Backend
from game.ui.canvas import Canvas
from game.ui.console_window import ConsoleWindow
from game.ui.controls_panel import draw_calibration, draw_controls
from game.ui.curve_editor import CurveEditor
from game.ui.debug_panel import draw_debug_panel
from game.ui.events import WindowEvents
from game.ui.menu import draw_menu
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


@dataclass(frozen=True)
class Shown:
    hud: bool = setting(True, "The dial and the messages")
    keys: bool = setting(False, "The list of keys")
    console: bool = setting(False, "The console")
    menu: bool = setting(False, "The menu; time stops while it is open")
    debug: bool = setting(False, "The panel of overlays")
    tuning: bool = setting(False, "The panel of the vehicle's settings")
    curves: bool = setting(False, "The editor of friction curves")
    plots: bool = setting(False, "The scrolling plots")
    controls: bool = setting(False, "The panel of bindings and controllers")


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
        draw_guide: Callable[[], None],
        draw_editor: Callable[[Canvas], None],
    ) -> None:
        console, sandbox, clock = session.console, session.sandbox, session.clock
        self._console, self._sandbox, self._clock = console, sandbox, clock
        self._tuning = tuning
        self._draw_guide, self._draw_editor = draw_guide, draw_editor
        self._view = view
        self._timeline = timeline
        self._bindings = bindings
        self._controllers = controllers
        registry = console.registry
        self._shown = registry.declare("show", Shown, saved=False, on_change=self._show)
        self._settings = registry.declare("ui", InterfaceSettings)
        registry.command("back", "", "Close the console or a dialogue; else the menu", self._back)
        self.backend = Backend(view.base)
        self.events = WindowEvents(view.base, bindings, lambda: self._shown.value.console)
        self._console_window = ConsoleWindow(console, history, self.backend.fonts)
        self._notices = Notices(console)
        self._overlays = Overlays(registry, sandbox, view, session.stopwatch)
        self._tuning_panel = TuningPanel(console, tuning)
        self._curve_editor = CurveEditor(console, lambda: sandbox.car)
        self._plots = Plots(console, sandbox, clock)
        self.readouts = Readouts(sandbox, clock)
        self._zoom_limit = ScrollLimit(burst=3, rate=3)
        self._was_paused = False
        self._greeting_left = 0.0

    def greet(self) -> None:
        self._console.submit("show.keys on")
        self._greeting_left = _GREETING_TIME

    def draw(self, dt: float, hides_console: bool = False) -> None:
        self._end_greeting(dt)
        self._notices.update(dt, self._shown.value.console)
        self.events.steer_menu(self._shown.value.menu and not self._shown.value.console)
        self.events.feed(dt)
        self.backend.begin(dt, self._settings.value.scale)
        self._draw_over_scene(Canvas(self.backend.fonts))
        self._draw_panels()
        if self._shown.value.console:
            self._console_window.draw(hides_console)
        self._drag_camera(dt)
        self.backend.end()

    def close(self) -> None:
        self.events.ignore_all()
        self._overlays.close()
        self.backend.close()

    def _draw_over_scene(self, canvas: Canvas) -> None:
        clock, shown = self._clock, self._shown.value
        self._overlays.draw(canvas, left=key_help.RIGHT_EDGE if shown.keys else 0.0)
        if shown.hud and self._view.borrowed_camera:
            self._notices.draw(canvas)
        elif shown.hud:
            hud.draw_dial(canvas, self._sandbox.car, self._settings.value.speed_unit)
            self.readouts.draw(canvas)
            self._notices.draw(canvas)
            if clock.paused or clock.time_scale != 1:
                pace = "Paused" if clock.paused else f"Time at {clock.time_scale:.0%}"
                canvas.tag((canvas.width / 2, 32), pace, theme.AMBER, 22)
        if self._view.borrowed_camera:  # the editor has keys of its own
            return
        if shown.keys:
            key_help.draw_key_help(canvas, self._bindings)
        elif shown.hud:
            key_help.draw_key_hint(canvas, self._bindings)

    def _draw_panels(self) -> None:
        sandbox, shown, console = self._sandbox, self._shown.value, self._console
        if shown.hud:
            draw_timeline_bar(console, self._timeline, sandbox.world.time, self._clock.paused)
            self._draw_guide()
            self._draw_editor(Canvas(self.backend.fonts))
        if shown.debug:
            draw_debug_panel(console)
        if shown.tuning:
            self._tuning_panel.draw()
        if shown.curves:
            self._curve_editor.draw()
        if shown.plots:
            self._plots.draw()
        if calibration := self._controllers.calibration:
            draw_calibration(console, self._controllers, calibration)
        elif shown.controls:
            draw_controls(console, self._bindings, self._controllers)
        if shown.menu:
            vehicle, cameras = self._tuning.original.path.stem, self._view.cameras
            draw_menu(console, sandbox, vehicle, cameras.name, list(cameras.makers))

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
        if shown.menu and not self._shown.value.menu:
            self._was_paused, self._clock.paused = self._clock.paused, True
        elif self._shown.value.menu and not shown.menu:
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
        elif shown.controls and not shown.menu:
            variable("show.controls").set(False)
        else:
            variable("show.menu").set(not shown.menu)
