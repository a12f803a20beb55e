"""Leads a tester through a level's stations in the game, and shows their scripted drives."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import physics
from game.console import Console
from game.level.stations import TYRE_OVERLAY, Station, specs_of
from game.qa.actions import ACTIONS, act
from game.qa.report import Report, Result
from game.session import Sandbox
from physics.settings import Problems, SettingError

if TYPE_CHECKING:
    from game.qa.drive import Drive, Stage

VERDICTS = {"pass": "passed", "fail": "failed", "skip": "skipped"}
_SWITCHES = {TYRE_OVERLAY: ("tyre.debug", 2)}  # the variable, and its value


class Guide:
    def __init__(
        self, console: Console, sandbox: Sandbox, folder: Path, screenshot: Callable[[Path], None]
    ) -> None:
        """Reports go under `folder`."""
        self.station: Station | None = None
        self.drive: Drive | None = None  # the latest one watched at this station
        self.report: Report | None = None  # none: a drive is watched outside a tour
        self.shows_panel = True
        self._console, self._sandbox = console, sandbox
        self._folder, self._screenshot = folder, screenshot
        self._stage: Stage | None = None
        self._camera: str | None = None  # the command that brings back the player's own
        self._overlay: Callable[[], object] | None = None  # puts the overlay back as it was
        sandbox.after_level.append(self._level_changed)

        def names() -> list[str]:
            return list(sandbox.level.stations)

        command = console.registry.command
        command("qa", "[STATION]", "Start the guided test, or go on with it", self._start, names)
        command("qa.watch", "[STATION]", "Show a station's scripted drive", self.watch, names)
        meaning = "Do to the vehicle what a station's scripted drive can"
        command("qa.do", "ACTION", meaning, self._act, lambda: list(ACTIONS))
        command("qa.stop", "", "Leave the guided test; its report stays", self._stop)
        for verdict, done in VERDICTS.items():
            meaning = f"Record the station as {done}, and go to the next"
            command(f"qa.{verdict}", "[NOTE]", meaning, partial(self._judge, verdict))

    @property
    def is_watching(self) -> bool:
        return self._sandbox.director == self._tick

    def watch(self, name: str = "") -> None:
        from game.qa.drive import Drive, find_station  # the driver's kernel would slow every start

        if not name and not self.station:
            raise SettingError("name a station: qa.watch STATION.")
        station = self.station if self.station and not name else None
        station = station or find_station(self._sandbox.level, name)
        if not station.drive:
            raise SettingError(f"{station.name} has no scripted drive. Give it one in the level.")
        drive = Drive(self._stage_for(station), station)
        self._show(station, drive.car, self._tick)
        self.drive = drive

    def visit(self, station: Station) -> None:
        self._show(station, self._stage_for(station).place(station), None)

    def _act(self, name: str) -> None:
        sandbox = self._sandbox
        if not self.station or sandbox.director:
            raise SettingError("go to a station first: qa STATION.")
        with self._cutting_at_a_jump():
            act(name, sandbox.car, self.station)

    def _start(self, name: str = "") -> str | None:
        from game.qa.drive import find_station

        level = self._sandbox.level
        if not level.stations:
            raise SettingError(f"{level.name} has no stations. Add a [[station]] to it.")
        report = self.report or Report(self._folder, level, self._console.warn)
        first = next(iter(level.stations.values()))
        self.visit(find_station(level, name) if name else report.next_after(None) or first)
        self.report = report
        return None

    def _judge(self, verdict: str, *words: str) -> str | None:
        station, report = self.station, self.report
        if not (station and report):
            raise SettingError("no guided test is under way. Start one with 'qa'.")
        picture = report.picture_path(station)
        self._screenshot(picture)
        report.record(station, Result(verdict, " ".join(words), picture.name))
        if following := report.next_after(station):
            self.visit(following)
            return None
        return f"Every station has a verdict. {self._stop()}"

    def _stop(self) -> str | None:
        report = self.report
        self._leave()
        self.report = None
        return f"The report is {report.page}" if report and report.results else None

    def _stage_for(self, station: Station) -> "Stage":
        """Whatever is wrong with the station is refused here, while the player still has a car."""
        from game.qa.drive import Stage
        from game.qa.validation import check_stations

        sandbox = self._sandbox
        if sandbox.director and not self.is_watching:
            raise SettingError("a replay or a test is on show. 'end_replay' leaves a replay.")
        with Problems() as problems:
            check_stations(sandbox.level.path, [station], problems)
        for spec in specs_of(station):
            sandbox.check(spec)
        if self._stage is None or self._stage.level is not sandbox.level:
            self._stage = Stage(sandbox.level)
        return self._stage

    @contextmanager
    def _cutting_at_a_jump(self) -> Iterator[None]:
        car = self._sandbox.car
        jumps = car.jumps
        yield
        if car.jumps != jumps:
            self._sandbox.cut()

    def _show(
        self, station: Station, car: physics.Vehicle, director: Callable[[], None] | None
    ) -> None:
        sandbox, registry = self._sandbox, self._console.registry
        self._leave()
        sandbox.show(sandbox.level, car.world, car, director)
        self.station, sandbox.station = station, station.name
        camera = registry.find("camera")
        self._camera = camera([])
        camera([station.camera])
        if station.overlay:
            name, shown = _SWITCHES.get(station.overlay, (f"overlay.{station.overlay}", True))
            variable = registry.variable(name)
            self._overlay = partial(variable.set, variable.get())
            variable.set(shown)

    def _leave(self) -> None:
        if self.is_watching:
            self._sandbox.director = None
        if self._overlay:
            self._overlay()
        if self._camera:
            self._console.registry.find("camera")(self._camera.split()[1:])
        self.station, self.drive, self._overlay, self._camera = None, None, None, None

    def _level_changed(self) -> None:
        if self._stage and self._sandbox.world is not self._stage.world:
            self._stage = None
            self._stop()

    def _tick(self) -> None:
        assert self.drive
        with self._cutting_at_a_jump():
            self.drive.tick()
        if self.drive.finished:
            self._sandbox.director = None
