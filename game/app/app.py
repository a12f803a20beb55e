"""A session with its picture, panels and controllers, and the order of a frame."""

import itertools
from pathlib import Path

from direct.showbase.ShowBase import ShowBase

from game.app.interrupts import run_whole
from game.app.last_time import LastTime
from game.app.saved_settings import SavedSettings
from game.console.history import CommandHistory
from game.editor.workbench import Workbench
from game.input.bindings import Bindings
from game.input.controllers import Controllers
from game.qa.guide import Guide
from game.qa.logbook import Display, Logbook
from game.qa.panel import GuidePanel
from game.qa.report import Picture
from game.render.window import check_image_name, output_of, read_pixels, save_screenshot
from game.replay.laps import Entrant, LapBook
from game.replay.recording import Recording
from game.replay.timeline import Timeline
from game.session import Session
from game.session.level_watcher import LevelWatcher
from game.session.loop import MAX_CATCH_UP
from game.tuning.comparison import Comparison
from game.tuning.ground import GroundTuning
from game.tuning.kept_setups import KeptSetups
from game.tuning.vehicle import VehicleTuning
from game.ui.interface import Interface
from game.ui.view import View, check_look
from physics.settings import SettingError

_RENDER_TASK = "igLoop"
_KEEP_INTERVAL = 0.5  # s


class App:
    def __init__(
        self,
        base: ShowBase,
        session: Session,
        folder: Path,
        is_live: bool,
        last_time: LastTime | None = None,
    ) -> None:
        """`folder` has the user's settings. A live app has a person at it; the other kind is a
        capture, which reads no controllers and keeps no history. With `last_time`, it goes on from
        there, and keeps the tuning, the laps and the layout for the next start."""
        self.session = session
        self.wants_to_quit = False
        self._base = base
        self._is_live = is_live
        console, sandbox, clock = session.console, session.sandbox, session.clock
        self._last_time = last_time or LastTime(None, console.warn)
        self._since_keeping = 0.0
        kept = folder if last_time else None
        setups = KeptSetups(kept / "setups", console.warn, check_look) if kept else None
        self.tuning = VehicleTuning(console, sandbox, setups)
        self.tuning.after_save.append(self._last_time.add_vehicle_file)
        self.comparison = Comparison(
            console, self.tuning, kept and kept / "comparisons.toml", not is_live
        )
        self.laps = LapBook(console, sandbox, clock, self._entrant, kept and kept / "laps")
        GroundTuning(console.registry, sandbox)
        self.bindings = Bindings(console)
        self.controllers = Controllers(console, sandbox, clock, session.driver, self.bindings)
        self.view = View(base, console.registry, sandbox, clock, session.stopwatch, self.laps)
        self._history = CommandHistory(folder, console.warn)
        self.timeline = Timeline(console.registry, sandbox, clock, session.stopwatch)
        self._recording = Recording(console, sandbox, clock)
        sandbox.after_time_jump.append(lambda: self.view.effects.clear())  # even while paused
        display = Display(output_of(base).get_gsg().get_driver_renderer(), self._capture)
        self.logbook = Logbook(console, sandbox, self.timeline, folder / "qa", display)
        self.guide = Guide(console, sandbox, clock, self.logbook)
        self.guide.after_finish.append(self.tuning.take_back)
        self._level_watcher = LevelWatcher(console, sandbox)
        self.workbench = Workbench(session, self.view, self.bindings, folder / "unsaved")
        self._level_watcher.after_reload.append(self.workbench.findings.reloaded)
        self.workbench.editor.after_switch.append(self._make_room_for_the_editor)
        self.interface = Interface(
            session,
            self.view,
            self.bindings,
            self.controllers,
            self._history,
            self.timeline,
            self.tuning,
            self.comparison,
            self.laps,
            self._last_time.vehicle_files,
            GuidePanel(self.guide, self.logbook, console, clock).draw,
            self.workbench.draw,
        )
        command = console.registry.command
        command("screenshot", "[FILE]", "Save the picture as PNG, JPEG or BMP", self._screenshot)
        command("quit", "", "Leave the game", self._quit)
        self._settings = SavedSettings(console, self.bindings, folder)
        self._settings.load()
        self._last_time.restore(session, self.interface)
        if is_live:
            self.controllers.devices.start()
            if self._history.is_first_start:
                self.interface.greet()
        self.view.update(1.0, 0.0)
        # Panda3D's tasks deliver the events before the ticks; the frame is rendered after them.
        self._render_tasks = base.taskMgr.getTasksNamed(_RENDER_TASK)
        base.taskMgr.remove(_RENDER_TASK)

    def frame(self, dt: float, render: bool = True) -> None:
        clock, stopwatch = self.session.clock, self.session.stopwatch
        with stopwatch.stage("input"):
            run_whole(self._base.taskMgr.mgr.poll)
            has_focus = self.interface.events.has_focus
            self.controllers.read(has_focus)
            self.tuning.watch_files(dt)
            self._level_watcher.update(dt)
            self.comparison.update()
            self._since_keeping += dt
            if self._since_keeping > _KEEP_INTERVAL:
                self._keep()
        with stopwatch.stage("session"):
            clock.advance(dt)
        dt = min(dt, MAX_CATCH_UP)
        with stopwatch.stage("input"):
            self.controllers.write(has_focus, dt)
        self.view.update(clock.blend, dt)
        with stopwatch.stage("panels"):
            self.interface.draw(dt)
        if render:
            with stopwatch.stage("render"):
                self.view.render()
        stopwatch.end_frame()
        # A desktop may slow a window that is not in front.
        if self._is_live and has_focus and (notice := self.view.keep_pace()):
            self.session.console.print(notice)

    def redraw(self, hides_console: bool = False) -> None:
        """Renders the latest tick, without letting time pass."""
        self.view.update(1.0, 0.0)
        for _ in range(4):  # a new panel takes some frames to dock, and to find its size
            self.interface.draw(0.0, hides_console)
        self.view.update(1.0, 0.0)  # in the room that the panels leave
        self.interface.draw(0.0, hides_console)  # last, as in a frame: overlays alter the scene
        for _ in range(2):  # and a new buffer one frame to open
            self.view.render()
        self._base.graphicsEngine.flip_frame()

    def screenshot(self, path: Path) -> None:
        check_screenshot_path(path)
        self.redraw()
        save_screenshot(self._base, path)

    def close(self) -> None:
        self.controllers.close()  # first: whatever else goes wrong, the wheel must let go
        self._keep()
        self.tuning.keep()
        self.comparison.close()
        self.workbench.editor.close()
        self.guide.save_notes()
        self._recording.close()
        if self._is_live:
            self._history.save()
        self.interface.close()
        self.view.close()
        self.timeline.close()
        for task in self._render_tasks:
            self._base.taskMgr.add(task)

    def _keep(self) -> None:
        """Often enough that a crash loses nothing that matters."""
        self._since_keeping = 0.0
        self._last_time.keep(self.session, self.tuning, self.view, self.interface)
        if self._is_live:
            self._settings.write_kept()

    def _entrant(self) -> Entrant:
        own = self.tuning.own
        return Entrant(own.name, *(each.fingerprint for each in own.pair))

    def _capture(self) -> Picture:
        self.redraw(hides_console=True)
        return read_pixels(self._base)

    def _make_room_for_the_editor(self) -> None:
        self.guide.shows_panel = not self.workbench.editor.is_open

    def _screenshot(self, name: str = "") -> str | None:
        numbered = (Path(f"skidpad-{number:03}.png") for number in itertools.count(1))
        path = Path(name) if name else next(each for each in numbered if not each.exists())
        self.screenshot(path)
        return None if name else f"Saved {path.resolve()}"

    def _quit(self) -> None:
        self.wants_to_quit = True
        self.session.console.stop()


def check_screenshot_path(path: Path) -> None:
    check_image_name(path)
    if not path.parent.is_dir():
        raise SettingError(f"{path}: there is no folder {path.parent}. Create it first.")
