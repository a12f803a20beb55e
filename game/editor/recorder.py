"""Makes a station from a drive: its inputs become legs, and what those measure suggests limits."""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

import physics
from game.console import Console, values
from game.editor.draft import Draft
from game.editor.editor import Editor
from game.editor.selection import tidy, whole
from game.formats.files import path_from
from game.level import Level
from game.level.loader import station_from
from game.level.stations import Station
from game.qa.launching import is_shipped
from game.qa.validation import check_stations
from game.session import Clock, Sandbox
from game.tuning import setup_files
from physics.settings import Problems, SettingError, Table, normal_name

LONGEST = 600.0  # s
SHARE = 0.1  # of a measured value, allowed on each side of it
# What a leg checks, and the least room on each side of the value.
MARGINS = {"distance": 0.3, "end_speed_kmh": 1.0, "turn_deg": 2.0, "max_tilt_deg": 0.5}
_CHECKED_FROM = 0.5  # s; a shorter leg is only part of a movement of the controls
_SHORTEST = 0.1  # s
_SETTLED = 30  # ticks for which controls must be held to start a leg, however little they moved
_STEPS = np.array([0.1, 0.1, 0.1, 0.02])  # by which a control must move to start a new leg
_CONTROLS = "throttle", "brake", "handbrake", "steer"


class Sample(NamedTuple):
    controls: tuple[float, ...]
    selector: str


@dataclass
class Take:
    draft: Draft
    table: Table  # the station, less its drive; its vehicles are paths
    tick: float  # s
    end: list[float]  # where the car is
    samples: list[Sample] = field(default_factory=list)
    is_running: bool = True

    @property
    def seconds(self) -> float:
        return len(self.samples) * self.tick


class StationRecorder:
    def __init__(self, console: Console, sandbox: Sandbox, clock: Clock, editor: Editor) -> None:
        self.take: Take | None = None
        self._console, self._sandbox, self._editor = console, sandbox, editor
        clock.after_step.append(self._sample)
        for listeners in (sandbox.after_cut, sandbox.after_time_jump):
            listeners.append(self._interrupt)
        command = console.registry.command
        command("record_station", "NAME", "Start to make a station by driving it", self._start)
        meaning = "Add that station to the level, with suggested limits; or 'discard' it"
        command("end_station", "[discard]", meaning, self._end, lambda: ["discard"])

    def _start(self, name: str) -> str:
        sandbox, draft = self._sandbox, self._editor.draft
        level, car, world = draft.level, sandbox.car, sandbox.world
        if name.split() != [name] or normal_name(name) in ("start", "next", *level.stations):
            raise SettingError(f"'{name}' is taken, or is not one word. Give another name.")
        if car.speed < -0.5:
            raise SettingError("a station cannot start in reverse. Stop the car first.")
        above, heading = sandbox.footing()
        below = world.cast_rays([above], [np.subtract(above, (0, 0, 200))], world.vehicles)
        changes = setup_files.changes(physics.load_vehicle(car.spec.path), car.spec)
        table = {
            "name": name,
            "position": tidy(below.point[0] if below.hit[0] else above),
            "heading_deg": tidy([math.degrees(heading)])[0],
            "vehicle": car.spec.path,
            "trailer": next((each.spec.path for each in sandbox.trailers), None),
            "set": {key: values.plain(value) for key, value in changes.items()},
            "speed_kmh": whole(round(max(3.6 * car.speed, 0.0), 1)),
            "tick_rate": whole(world.tick_rate) * (world.tick_rate != Station.tick_rate),
            "wheel_rate": whole(world.wheel_rate) * (world.wheel_rate != Station.wheel_rate),
        }
        given = {key: value for key, value in table.items() if value}
        self.take = Take(draft, given, world.tick_length, car.position.tolist())
        return f"Recording {name}. Drive it, and then give end_station."

    def _sample(self) -> None:
        take, car = self.take, self._sandbox.car
        if take and take.is_running:
            controls = tuple(getattr(car.controls, name) for name in _CONTROLS)
            take.samples.append(Sample(controls, car.controls.selector))
            take.end = car.position.tolist()
            if take.seconds >= LONGEST - take.tick:
                self._interrupt()

    def _interrupt(self) -> None:
        if self.take and self.take.is_running:
            self.take.is_running = False
            self._console.print("The recording has stopped. end_station keeps what it has.")

    def _end(self, word: str = "") -> str | None:
        take, level = self.take, self._sandbox.level
        if take is None:
            raise SettingError("no station is being recorded. Start with record_station NAME.")
        if word.lower() not in ("", "discard"):
            raise SettingError(f"'{word}' is not allowed. Give discard, or nothing.")
        if word:
            self.take = None
            return None
        if (driven_on := take.draft.level.path).resolve() != level.path.resolve():
            raise SettingError(f"it was driven on {driven_on}. Load that, or: end_station discard.")
        if not take.samples:
            raise SettingError("nothing was driven. Drive, or: end_station discard.")
        table = {k: _name_of(v, level) if isinstance(v, Path) else v for k, v in take.table.items()}
        legs = legs_of(take.samples, take.tick)
        end = _suggest_limits(self._sandbox, table, legs)
        moment = {"picture_at": round(take.seconds / 2, 1)}
        key = self._editor.add("station", table | moment | {"drive": legs})
        self.take = None
        return (
            f"Added {key}, with {len(legs)} legs. Its scripted drive ends "
            f"{math.dist(end, take.end):.1f} m from where yours did."
        )


def legs_of(samples: list[Sample], tick: float) -> list[Table]:
    """A leg holds the mean of each control, so that their integrals are kept."""
    controls, starts = np.array([each.controls for each in samples]), [0]
    for index, sample in enumerate(samples):
        first = starts[-1]
        moved = abs(controls[index] - controls[first]) / _STEPS
        is_due = moved.max() > (1 if (index - first) * tick >= _SHORTEST - 1e-9 else 5)
        held = (controls[index : index + _SETTLED] == controls[index]).all(axis=1).sum()
        has_settled = moved.any() and held == _SETTLED
        if is_due or has_settled or sample.selector != samples[first].selector:
            starts.append(index)
    legs = []
    for start, end in zip(starts, [*starts[1:], len(samples)], strict=True):
        means = whole(controls[start:end].mean(axis=0).round(4).tolist())
        leg: Table = {"seconds": whole(max(round((end - start) * tick, 4), 0.01))}
        leg |= {k: v for k, v in zip(_CONTROLS, means, strict=True) if v or k == "steer"}
        legs.append(
            leg | ({} if samples[start].selector == "D" else {"selector": samples[start].selector})
        )
    return legs


def _suggest_limits(sandbox: Sandbox, table: Table, legs: list[Table]) -> list[float]:
    """Drives the legs, and gives them an `expect`. Returns where the drive ends."""
    from game.qa.drive import Drive, Stage  # the driver's kernel would slow every start

    level, anything = sandbox.level, dict.fromkeys(MARGINS, (-math.inf, math.inf))
    with Problems() as problems:
        station = station_from(table | {"drive": legs}, "the station", level.path, problems)
        check_stations(level.path, [station], problems)
    checked = [
        replace(leg, expect=anything) if leg.seconds >= _CHECKED_FROM else leg
        for leg in station.drive[:-1]
    ]
    last = replace(station.drive[-1], expect=anything)
    drive = Drive(Stage(level), replace(station, drive=(*checked, last)))
    while not drive.finished:
        drive.tick()
    for check in drive.checks:
        value = float(check.value)
        room = max(SHARE * abs(value), MARGINS[check.name])
        limits = whole([round(value - room, 1), round(value + room, 1)])
        legs[check.leg - 1].setdefault("expect", {})[check.name] = limits
    return list(drive.car.position.tolist())


def _name_of(vehicle: Path, level: Level) -> str:
    return vehicle.stem if is_shipped("models", vehicle) else path_from(level.path, vehicle)
