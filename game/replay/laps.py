"""Keeps the best laps of a vehicle on each circuit, and races the present lap against one."""

import enum
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from game.console import Console
from game.formats import user_files
from game.level.laps import LapTimer
from game.replay.archive import Archive
from game.session import Clock, Sandbox
from physics.numerics import Floats
from physics.settings import SettingError, setting

_MOST_LAPS = 8  # of a vehicle on a circuit: the best, and those of the latest set-ups
_SAMPLE_INTERVAL = 0.045  # s, at least
_LONGEST_LAP = 3600.0  # s; nothing is recorded past it
_SEARCH = 60  # samples to each side of where the ghost's lap was last matched
_COLUMNS = 10  # of a sample: the time, the position, and the body's forward and left axes


class Rival(enum.Enum):
    OFF = enum.auto()
    BEST = enum.auto()
    OTHER = enum.auto()


@dataclass(frozen=True)
class GhostSettings:
    ghost: Rival = setting(Rival.BEST, "The lap to race: the best, or the other set-up's best")


class Entrant(NamedTuple):
    vehicle: str
    setup: str  # a fingerprint of the set-up that is driven
    other: str  # and of the other


@dataclass(frozen=True, eq=False)
class RecordedLap:
    seconds: float
    setup: str  # its fingerprint; none if it was changed during the lap
    samples: Floats

    def pose(self, time: float) -> tuple[Floats, Floats]:
        """The position and the rotation."""
        times = self.samples[:, 0]
        index = int(np.clip(np.searchsorted(times, time), 1, len(times) - 1))
        before, after = self.samples[index - 1 : index + 1]
        share = np.clip((time - before[0]) / max(after[0] - before[0], 1e-9), 0, 2)
        position, forward, left = (before + (after - before) * share)[1:].reshape(3, 3)
        return position, np.column_stack([forward, left, np.cross(forward, left)])

    def time_at(self, position: Floats, near: int) -> tuple[float, int]:
        """When it passed the position, and the sample there. It is looked for round sample `near`,
        as a circuit can run close to itself."""
        first = max(near - _SEARCH, 0)
        rows = self.samples[first : near + _SEARCH, :4]
        steps, offsets = np.diff(rows, axis=0), position - rows[:-1, 1:]
        ways = steps[:, 1:]
        shares = np.clip((offsets * ways).sum(1) / np.maximum((ways * ways).sum(1), 1e-12), 0, 1)
        index = int(np.square(offsets - ways * shares[:, None]).sum(1).argmin())
        return float(rows[index, 0] + shares[index] * steps[index, 0]), first + index


class LapBook:
    def __init__(
        self,
        console: Console,
        sandbox: Sandbox,
        clock: Clock,
        entrant: Callable[[], Entrant],
        folder: Path | None,
    ) -> None:
        """With a `folder`, the laps are kept there for the next start."""
        self._console, self._sandbox = console, sandbox
        self._entrant, self._folder = entrant, folder
        self._settings = console.registry.declare("", GhostSettings)
        self._laps: dict[str, list[RecordedLap]] = {}  # by vehicle and circuit, oldest first
        self._start()
        sandbox.after_vehicle.append(self._start)
        sandbox.after_edit.append(self._start)
        sandbox.after_placing.append(self._void)
        clock.after_step.append(self._tick)

    @property
    def best(self) -> float | None:
        """s, on the circuit that was last driven."""
        if self._is_on_show:
            return self.timer.best
        return min((lap.seconds for lap in self._here()), default=None)

    @property
    def ghost(self) -> RecordedLap | None:
        """The lap that the present one is raced against."""
        rival = self._settings.value.ghost
        if rival is Rival.OFF or self.timer.running is None or self._is_on_show:
            return None
        other = self._entrant().other
        laps = [lap for lap in self._here() if rival is Rival.BEST or lap.setup == other]
        return min(laps, key=lambda lap: lap.seconds, default=None)

    @property
    def _is_on_show(self) -> bool:
        """Whether this is a replay or a test, and not the user's own drive."""
        return bool(self._sandbox.director or self._sandbox.usher)

    def _start(self) -> None:
        laps = self._sandbox.level.laps
        self.timer = LapTimer(laps)
        self._circuits = [
            user_files.digest(np.rint(lap.in_world(lap.points)).astype(int).tolist())
            for lap in laps
        ]
        self._circuit = 0
        self._void()

    def _void(self) -> None:
        self.timer.void()
        self.gap: float | None = None  # s behind the ghost
        self._samples: list[list[float]] = []
        self._setup = ""
        self._matched: tuple[RecordedLap | None, int] = None, 0

    def _tick(self) -> None:
        if not self._circuits:
            return
        timer, car = self.timer, self._sandbox.car
        started, finished, position = timer.started, timer.finished, car.position
        timer.update(car.world.time, *position[:2].tolist())
        if timer.running is None or self._is_on_show:
            return
        setup = self._entrant().setup
        if timer.finished > finished and timer.last and self._samples:
            self._sample(timer.last + timer.running)
            self._enter(RecordedLap(timer.last, self._setup, np.array(self._samples)))
        if timer.started != started:
            self._samples, self._setup, self._circuit = [], setup, timer.circuit
            self._matched = self.ghost, 0
        self._setup = setup if setup == self._setup else ""
        is_due = not self._samples or timer.running - self._samples[-1][0] >= _SAMPLE_INTERVAL
        if is_due and timer.running < _LONGEST_LAP:
            self._sample(timer.running)
            self._race(timer.running, position)

    def _sample(self, time: float) -> None:
        car = self._sandbox.car
        self._samples.append([time, *car.position.tolist(), *car.rotation.T[:2].ravel().tolist()])

    def _race(self, time: float, position: Floats) -> None:
        ghost, (matched, near) = self.ghost, self._matched
        self.gap = None
        if ghost:
            if ghost is not matched:
                near = int(np.square(ghost.samples[:, 1:4] - position).sum(1).argmin())
            passed, near = ghost.time_at(position, near)
            self.gap, self._matched = time - passed, (ghost, near)

    def _key(self) -> str:
        return f"{user_files.digest(self._entrant().vehicle)}-{self._circuits[self._circuit]}"

    def _here(self) -> list[RecordedLap]:
        if not self._circuits:
            return []
        if (key := self._key()) not in self._laps:
            self._laps[key] = self._read(key)
        return self._laps[key]

    def _enter(self, lap: RecordedLap) -> None:
        laps = self._here()
        if any(each.setup == lap.setup and each.seconds <= lap.seconds for each in laps):
            return
        laps[:] = [*(each for each in laps if each.setup != lap.setup), lap]
        if len(laps) > _MOST_LAPS:
            best, other = min(laps, key=lambda each: each.seconds), self._entrant().other
            laps.remove(next(each for each in laps if each is not best and each.setup != other))
        self._write(laps)

    def _read(self, key: str) -> list[RecordedLap]:
        path = self._folder and self._folder / f"{key}.laps"
        if path is None or not path.exists():
            return []
        try:
            archive = Archive.load(path)
            laps = [
                RecordedLap(float(seconds), str(setup), archive.get(name, _COLUMNS).astype(float))
                for seconds, setup, name in archive.index["laps"]
            ]
        except (ValueError, TypeError, LookupError):
            self._console.warn(f"{path}: cannot be read, so the best laps here start afresh.")
            return []
        return [lap for lap in laps if len(lap.samples) > 1]

    def _write(self, laps: list[RecordedLap]) -> None:
        if self._folder is None:
            return
        archive = Archive()
        archive.index["laps"] = [[lap.seconds, lap.setup, archive.put(lap.samples)] for lap in laps]
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            archive.save(self._folder / f"{self._key()}.laps")
        except (SettingError, OSError) as error:
            self._console.warn(f"The lap will not be there at the next start: {error}")
