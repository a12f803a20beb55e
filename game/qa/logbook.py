"""The report of the level being driven, what it is made with, and the bugs logged in it."""

import math
import platform
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path

import physics
from game.console import Console, syntax, values
from game.formats.version import installed_version
from game.qa.launching import game_command, name_of
from game.qa.page import BUGS
from game.qa.records import Bug, Conditions
from game.qa.report import Picture, Report, save_picture
from game.replay.timeline import SUFFIX, Timeline
from game.session import Sandbox
from game.tuning import setup_files
from physics.settings import SettingError

BUG_SECONDS = 15.0
# Variables that say what is being done or looked at, and those of the vehicle's own file.
_NOT_SETTINGS = (
    *("show.", "overlay.", "camera.", "piece.", "edit.", "qa.", "car.", "tyre.debug"),
    *("throttle", "brake", "handbrake", "steer", "selector"),
)


@dataclass(frozen=True)
class Display:
    renderer: str
    capture: Callable[[], Picture]  # renders the latest tick


class Logbook:
    def __init__(
        self, console: Console, sandbox: Sandbox, timeline: Timeline, folder: Path, display: Display
    ) -> None:
        """Reports go under `folder`."""
        self.display = display
        self.is_asking = False  # for a note on the last bug
        self._console, self._sandbox, self._timeline = console, sandbox, timeline
        self._folder, self._level = folder, sandbox.level
        self._report: Report | None = None
        sandbox.after_level.append(self._follow)
        sandbox.after_edit.append(self._follow)
        command = console.registry.command
        meaning = f"Log a fault with a picture, the place and a replay of {BUG_SECONDS:g} s"
        command("qa.bug", "[NOTE]", meaning, self._log_a_bug)
        command("qa.describe", "[NOTE]", "Give the last bug a note, or ask for one", self._describe)
        command("qa.report", "", "Open this level's report in the browser", self._open)

    @property
    def report(self) -> Report:
        self._report = self._report or Report(self._folder, self._level, self._console.warn)
        return self._report

    def conditions(self) -> Conditions:
        spec = self._sandbox.car.spec
        changed = {
            each.name: each.get()
            for each in self._console.registry.variables()
            if not _is_left_out(each.name) and each.is_changed
        }
        try:
            original = spec if self._timeline.is_replaying else physics.load_vehicle(spec.path)
            changed |= {f"car.{k}": v for k, v in setup_files.changes(original, spec).items()}
            vehicle = spec.name if self._timeline.is_replaying else name_of("models", spec.path)
        except SettingError:
            vehicle = f"{spec.name}, whose file can no longer be read"
        return Conditions(
            date=datetime.now().astimezone().strftime("%Y-%m-%d %H:%M %z"),
            version=f"Skidpad {installed_version()}",
            system=f"{platform.platform()}, Python {platform.python_version()}",
            renderer=self.display.renderer,
            level=name_of("levels", self._level.path),
            vehicle=vehicle,
            settings=tuple(f"{name} {values.show(value)}" for name, value in changed.items()),
        )

    def _follow(self) -> None:
        """A replay or a test course has no file, and so no report of its own."""
        level = self._sandbox.level
        if level.pieces and level is not self._level:
            self._level, self._report, self.is_asking = level, None, False

    def _log_a_bug(self, *words: str) -> str:
        report, car, now = self.report, self._sandbox.car, self.conditions()
        picture, replay = report.new_bug_file(".png"), report.new_bug_file(SUFFIX)
        save_picture(picture, self.display.capture())
        (x, y, z), heading = car.position.tolist(), math.degrees(car.heading)
        if archive := self._timeline.recent(BUG_SECONDS):
            archive.save(replay)
            command, relative = (
                game_command(f"{syntax.join(['replay', path])}; seek {car.world.time:.4f}")
                for path in (str(replay), f"{BUGS}/{replay.name}")
            )
        else:  # nothing has been recorded
            teleport = f"teleport {x:.2f} {y:.2f} {z:.2f} {heading:.1f}"
            command = game_command(teleport, now.level, name_of("models", car.spec.path))
            relative = ""
        place = (
            f"At {x:.2f}, {y:.2f}, {z:.2f}, heading {heading:.0f} degrees, at "
            f"{3.6 * car.speed:.0f} km/h. Last station: {self._sandbox.station}"
        )
        bug = Bug(**asdict(now), note=" ".join(words), place=place, picture=picture.name)
        report.add_bug(replace(bug, command=command, relative_command=relative))
        return f"Logged {picture.stem} in {report.page}\nSee it: {command}"

    def _describe(self, *words: str) -> None:
        if not self.report.run.bugs:
            raise SettingError("no bug has been logged in this run. Log one with qa.bug NOTE.")
        self.is_asking = not words
        if words:
            self.report.describe_last_bug(" ".join(words))

    def _open(self) -> str:
        import webbrowser

        self.report.write_page()
        page = self.report.page.resolve()
        return f"Opened {page}" if webbrowser.open(page.as_uri()) else f"Open it yourself: {page}"


def _is_left_out(name: str) -> bool:
    return any(
        name.startswith(each) if each.endswith(".") else name == each for each in _NOT_SETTINGS
    )
