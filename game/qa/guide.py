"""Leads a tester through a level's stations in the game, and shows their scripted drives."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING

import physics
from game.console import Console
from game.level.stations import TYRE_OVERLAY, Station, specs_of
from game.qa.actions import ACTIONS, act
from game.qa.logbook import Logbook
from game.qa.moment import Moment, reach_of
from game.qa.records import Detail
from game.qa.report import Report
from game.session import Clock, Sandbox
from game.session.listeners import Listeners, notify
from physics.settings import Problems, SettingError, prefixed, setting

if TYPE_CHECKING:
    from game.qa.drive import Drive, Stage

VERDICTS = {"pass": "passed", "fail": "failed", "skip": "skipped"}
_SWITCHES = {TYRE_OVERLAY: ("tyre.debug", 2)}  # the variable, and its value
_LOOKING_AHEAD = "chase", "bonnet"
_LEAD_IN = 1.5  # s before its picture from which a watched drive has the station's own camera


@dataclass(frozen=True)
class GuideSettings:
    failed_only: bool = setting(False, "The guided test visits only stations that last failed")
    vehicle: str = setting("", "Takes the place of every station's own vehicle")


class Guide:
    def __init__(self, console: Console, sandbox: Sandbox, clock: Clock, logbook: Logbook) -> None:
        self.station: Station | None = None
        self.drive: Drive | None = None  # the latest one watched at this station
        self.report: Report | None = None  # none: a drive is watched outside a tour
        self.moment: Moment | None = None  # only in a tour
        self.shows_panel = True
        self.after_finish: Listeners = []
        self.settings = console.registry.declare("qa", GuideSettings, saved=False)
        self._console, self._sandbox, self._logbook = console, sandbox, logbook
        self._stage: Stage | None = None
        self._backstage: Stage | None = None  # for drives that are not seen
        self._camera: str | None = None  # the command that brings back the player's own
        self._overlay: Callable[[], object] | None = None  # puts the overlay back as it was
        self._has_broken_a_limit = False
        sandbox.after_level.append(self._level_changed)
        sandbox.after_edit.append(self._drop_the_stage)
        clock.after_step.append(self._watch_for_the_moment)

        def names() -> list[str]:
            return list(sandbox.level.stations)

        command = console.registry.command
        command("qa", "[STATION]", "Start the guided test, or go on with it", self._start, names)
        command("qa.new", "", "Keep this run of the guided test, and start another", self._new_run)
        command("qa.watch", "[STATION]", "Show a station's scripted drive", self.watch, names)
        meaning = "Do to the vehicle what a station's scripted drive can"
        command("qa.do", "ACTION", meaning, self._act, lambda: list(ACTIONS))
        command("qa.next", "", "Go to the next station, with no verdict", partial(self._step, 1))
        command("qa.previous", "", "Go back a station", partial(self._step, -1))
        command("qa.note", "[NOTE]", "Keep a note for this station's verdict", self._note)
        command("qa.picture", "", "Take this station's picture now", self._retake)
        command("qa.stop", "", "Leave the guided test; its report stays", self._finish)
        for verdict, done in VERDICTS.items():
            meaning = f"Record the station as {done}, and go to the next"
            command(f"qa.{verdict}", "[NOTE]", meaning, partial(self._judge, verdict))

    @property
    def is_watching(self) -> bool:
        return self._sandbox.director == self._tick

    @property
    def listed(self) -> list[Station]:
        """The stations that the tour visits."""
        report, stations = self.report, self._sandbox.level.stations.values()
        if report and self.settings.value.failed_only:
            return [each for each in stations if report.has_failed(each.name)]
        return list(stations)

    def watch(self, name: str = "") -> None:
        from game.qa.drive import Drive, find_station  # the driver's kernel would slow every start

        if not name and not self.station:
            raise SettingError("name a station: qa.watch STATION.")
        station = find_station(self._sandbox.level, name or self._here().name)
        if not station.drive:
            raise SettingError(f"{station.name} has no scripted drive. Give it one in the level.")
        station, stage = self._set_up(station)
        drive = Drive(stage, station)
        self._show(station, drive.car, self._tick, 0.0)
        self.drive, self._has_broken_a_limit = drive, False

    def visit(self, station: Station, speed: float = 0.0) -> None:
        station, stage = self._set_up(station)
        reach = reach_of(self._unseen(), station) if self.report else 0.0
        self._show(station, stage.place(station, speed), None, reach)

    def save_notes(self) -> None:
        """Those that have no verdict yet."""
        try:
            if self.report:
                self.report.save_notes()
        except SettingError as error:
            self._console.fail(f"a note is not saved: {error}")

    def _here(self) -> Station:
        if not self.station:
            raise SettingError("go to a station first: qa STATION.")
        return self.station

    def _touring(self) -> tuple[Station, Report, Moment]:
        if not (self.station and self.report and self.moment):
            raise SettingError("no guided test is under way. Start one with 'qa'.")
        return self.station, self.report, self.moment

    def _act(self, name: str) -> None:
        if self._sandbox.director:
            raise SettingError("go to a station first: qa STATION.")
        with self._cutting_at_a_jump():
            act(name, self._sandbox.car, self._here())

    def _start(self, name: str = "") -> str | None:
        from game.qa.drive import find_station

        level = self._sandbox.level
        if not level.stations:
            raise SettingError(f"{level.name} has no stations. Add a [[station]] to it.")
        station = find_station(level, name) if name else None
        report, before = self._logbook.report, self.report
        if report.is_complete and not station:
            return self._new_run()
        self.report = report
        try:
            waiting = [each for each in self._or_refuse() if each.name not in report.results]
            self.visit(station or (waiting or self.listed)[0])
        except SettingError:
            self.report = before
            raise
        return None

    def _or_refuse(self) -> list[Station]:
        if not self.listed:
            raise SettingError("no station has failed. Give qa.failed_only off.")
        return self.listed

    def _new_run(self) -> str | None:
        report = self._logbook.report
        kept = None if report.run.is_empty else report.start_a_new_run()
        if self._sandbox.level.stations:
            self._start()
        return f"This is a new run. The last is kept as {kept}" if kept else None

    def _step(self, way: int, speed: float = 0.0) -> None:
        here = self._here().name
        self.visit((self._round_from(here, way) or self._or_refuse())[0], speed)

    def _round_from(self, name: str, way: int) -> list[Station]:
        """The other stations of the tour, in order."""
        names = list(self._sandbox.level.stations)[::way]
        start, listed = names.index(name), {each.name: each for each in self.listed}
        return [listed[each] for each in names[start + 1 :] + names[:start] if each in listed]

    def _usher(self, name: str, speed: float) -> None:
        """So that `goto` and the panel agree. The start is that of this station."""
        stations = self._sandbox.level.stations
        if name == "next":
            self._step(1, speed)
        else:
            self.visit(stations.get(name) or stations[self._here().name], speed)

    def _note(self, *words: str) -> None:
        station, report, moment = self._touring()
        report.note(station.name, " ".join(words))
        moment.kept()

    def _retake(self) -> None:
        self._touring()[2].retake()

    def _judge(self, verdict: str, *words: str) -> str | None:
        from game.qa.drive import Outcome, driven

        station, report, moment = self._touring()
        picture, conditions = moment.kept(), self._logbook.conditions()
        outcome = Outcome(station, [], []) if verdict == "skip" else driven(self._unseen(), station)
        checks = tuple((c.leg, c.name, c.measured, c.limits, c.passed) for c in outcome.checks)
        faults = tuple(outcome.faults[:3])
        detail = Detail(**asdict(conditions), station=station.name, checks=checks, faults=faults)
        note = " ".join(words) if words else report.run.notes.get(station.name, "")
        report.record(station, verdict, note, picture, detail)

        others, order = self._round_from(station.name, 1), list(report.level.stations).index
        waiting = [each for each in others if each.name not in report.results]
        if self.settings.value.failed_only:  # these can have a verdict, and are tried once each
            waiting = [each for each in others if order(each.name) > order(station.name)]
        if waiting:
            self.visit(waiting[0])
            return None
        done = "That was the last that failed" if self.settings.value.failed_only else ""
        return f"{done or 'Every station has a verdict'}. {self._finish()}"

    def _finish(self) -> str | None:
        message = self._stop()
        notify(self.after_finish)
        return message

    def _stop(self) -> str | None:
        report = self.report
        self._leave()
        self.report = None
        return f"The report is {report.page}" if report and report.results else None

    def _set_up(self, station: Station) -> tuple[Station, "Stage"]:
        """Whatever is wrong with the station is refused here, while the player still has a car."""
        from game.qa.drive import Stage
        from game.qa.validation import check_stations, with_vehicle

        sandbox = self._sandbox
        if sandbox.director and not self.is_watching:
            raise SettingError("a replay or a test is on show. 'end_replay' leaves a replay.")
        if vehicle := self.settings.value.vehicle:
            with prefixed("qa.vehicle: "):
                chosen, excuse = with_vehicle(sandbox.level.path, station, vehicle)
            if excuse:
                self._console.warn(f"{station.name} has its own vehicle. {excuse}")
            else:
                station = chosen
        with Problems() as problems:
            check_stations(sandbox.level.path, [station], problems)
        for spec in specs_of(station):
            sandbox.check(spec)
        if self._stage is None or self._stage.level is not sandbox.level:
            self._stage, self._backstage = Stage(sandbox.level), None
        return station, self._stage

    def _unseen(self) -> "Stage":
        """With the ground as it is tuned now."""
        from game.qa.drive import Stage

        stage = self._backstage = self._backstage or Stage(self._sandbox.level)
        stage.library = self._sandbox.world.ground.library
        return stage

    @contextmanager
    def _cutting_at_a_jump(self) -> Iterator[None]:
        car = self._sandbox.car
        jumps = car.jumps
        yield
        if car.jumps != jumps:
            self._sandbox.cut()

    def _show(
        self,
        station: Station,
        car: physics.Vehicle,
        director: Callable[[], None] | None,
        reach: float,
    ) -> None:
        sandbox, registry = self._sandbox, self._console.registry
        self._leave()
        sandbox.show(sandbox.level, car.world, car, director)
        self.station, sandbox.station, sandbox.usher = station, station.name, self._usher
        if self.report:
            self.moment = Moment(car, station, reach, self._logbook.display.capture)
        camera = registry.find("camera")
        self._camera = camera([])
        camera([station.camera if station.camera in _LOOKING_AHEAD else _LOOKING_AHEAD[0]])
        if station.overlay:
            name, shown = _SWITCHES.get(station.overlay, (f"overlay.{station.overlay}", True))
            variable = registry.variable(name)
            self._overlay = partial(variable.set, variable.get())
            variable.set(shown)

    def _leave(self) -> None:
        self.save_notes()
        if self.is_watching:
            self._sandbox.director = None
        if self._overlay:
            self._overlay()
        if self._camera:
            self._console.registry.find("camera")(self._camera.split()[1:])
        self.station, self.drive, self._overlay, self._camera = None, None, None, None
        self.moment = self._sandbox.usher = None

    def _level_changed(self) -> None:
        if self._stage and self._sandbox.world is not self._stage.world:
            self._drop_the_stage()

    def _drop_the_stage(self) -> None:
        self._stage = self._backstage = None
        self._stop()

    def _watch_for_the_moment(self) -> None:
        """In a watched drive, the first broken limit is of more interest still."""
        if self.moment and self.moment.car is self._sandbox.car:
            self.moment.update()
            is_broken = self.drive and not all(check.passed for check in self.drive.checks)
            if is_broken and not self._has_broken_a_limit:
                self._has_broken_a_limit = True
                self.moment.retake()

    def _tick(self) -> None:
        assert self.drive
        assert self.station
        world, moment = self._sandbox.world, self.station.picture_at
        before = world.time
        with self._cutting_at_a_jump():
            self.drive.tick()
        is_near = before <= max(moment - _LEAD_IN, moment / 2) < world.time
        if is_near and self.station.camera not in _LOOKING_AHEAD:
            self._console.registry.find("camera")([self.station.camera])
        if self.drive.finished:
            self._sandbox.director = None
