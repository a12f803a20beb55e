"""Runs the lab's quick manoeuvres on both set-ups, in another process."""

import contextlib
import multiprocessing
import os
import signal
import warnings
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from game.console import Console
from game.formats import user_files
from game.formats.toml import write_toml
from game.formats.version import installed_version
from game.tuning.setups import Setup
from game.tuning.vehicle import VehicleTuning
from physics.settings import SettingError, Table

QUICK = ("skidpad", "step-steer", "braking", "acceleration")
VERSION = 1
_MOST_KEPT = 80  # results

Job = tuple[str, str, str, Table]  # the result's key, the manoeuvre, the vehicle's file, changes


@dataclass(frozen=True)
class Row:
    label: str
    unit: str
    values: tuple[float | None, float | None]  # of A and of B

    @property
    def cells(self) -> list[str]:
        """A, B, and A less B where it shows, to four figures and at most three decimals."""
        a, b = self.values
        places = max(4 - len(f"{max(abs(a or 0), abs(b or 0)):.0f}"), 0)
        texts = ["-" if each is None else f"{each:z.{places}f}" for each in self.values]
        difference = 0 if a is None or b is None else round(a - b, places)
        return [*texts, f"{difference:+.{places}f}" if difference else ""]


class Comparison:
    def __init__(
        self, console: Console, tuning: VehicleTuning, path: Path | None, waits: bool
    ) -> None:
        """The results are kept in `path`, if there is one. A capture `waits` for them."""
        self._waits = waits
        self._console, self._tuning, self._path = console, tuning, path
        self._results: dict[str, Table] = self._read()
        self._worker: tuple[BaseProcess, Connection] | None = None
        self.progress = 0, 0  # runs done, and asked for
        meaning = "Run the lab's quick manoeuvres on both set-ups, in the background"
        console.registry.command("compare", "", meaning, self._start)

    @property
    def is_running(self) -> bool:
        return self._worker is not None

    @property
    def is_complete(self) -> bool:
        return all(result for name in QUICK for result in self._pair(name))

    def rows(self, manoeuvre: str) -> list[Row]:
        results = self._pair(manoeuvre)
        first, second = (each.get("values", {}) for each in results)
        units = results[0].get("units", {}) | results[1].get("units", {})
        return [
            Row(name, unit, (first.get(name), second.get(name))) for name, unit in units.items()
        ]

    def notes(self, manoeuvre: str) -> list[str]:
        notes = zip("AB", self._pair(manoeuvre), strict=True)
        return [f"{label}: {result['note']}" for label, result in notes if result.get("note")]

    def update(self) -> None:
        """Takes in the results that have come."""
        while self._worker and self._worker[1].poll():
            self._receive(self._worker[1])

    def close(self) -> None:
        if self._worker:
            (process, pipe), self._worker = self._worker, None
            process.kill()
            process.join()
            pipe.close()

    def _pair(self, manoeuvre: str) -> list[Table]:
        setups = sorted(self._tuning.setups.pair, key=lambda each: each.label)
        return [self._results.get(_key(each, manoeuvre), {}) for each in setups]

    def _start(self) -> str | None:
        self.close()
        jobs = {
            key: (key, name, str(setup.file), setup.changes)
            for name in QUICK
            for setup in self._tuning.setups.pair
            if (key := _key(setup, name)) not in self._results
        }
        if not jobs:
            return self._as_text()
        context = multiprocessing.get_context("spawn")
        pipe, far_end = context.Pipe(duplex=False)
        process = context.Process(target=_work, args=(list(jobs.values()), far_end), daemon=True)
        process.start()
        far_end.close()  # so that the pipe ends if the process does
        self._worker, self.progress = (process, pipe), (0, len(jobs))
        while self._worker and self._waits:
            self._receive(pipe)
        return None

    def _receive(self, pipe: Connection) -> None:
        done, count = self.progress
        try:
            key, result = pipe.recv()
        except (EOFError, OSError):
            self.close()
            self._console.fail("compare: the lab stopped early. 'skidpad test' shows why.")
            return
        self._results[key], self.progress = result, (done + 1, count)
        if done + 1 == count:
            self.close()
            self._write()
            self._console.print(self._as_text() if self._waits else "The comparison is ready.")

    def _as_text(self) -> str:
        lines = [f"{'':<40}{'A':>10}{'B':>10}{'A - B':>10}"]
        for name in QUICK:
            lines += [name, *(f"  {note}" for note in self.notes(name))]
            for row in self.rows(name):
                cells = "".join(f"{each:>10}" for each in row.cells)
                lines.append(f"  {row.label:<38}{cells}  {row.unit}".rstrip())
        return "\n".join(lines)

    def _read(self) -> dict[str, Table]:
        if self._path is None:
            return {}
        try:
            shape = {"results": dict}
            table = user_files.read_or_set_aside(self._path, VERSION, shape, self._console.warn)
        except SettingError:  # a later release's: they can be measured again
            return {}
        return {key: each for key, each in table.get("results", {}).items() if _is_result(each)}

    def _write(self) -> None:
        if self._path:
            newest = dict(list(self._results.items())[-_MOST_KEPT:])
            try:
                write_toml(self._path, {"version": VERSION, "results": newest})
            except SettingError as error:
                self._console.warn(str(error))


_RELEASE = user_files.digest(installed_version())  # another release may measure other figures


def _key(setup: Setup, manoeuvre: str) -> str:
    return f"{manoeuvre}-{setup.fingerprint}-{_RELEASE}"


def _is_result(result: object) -> bool:
    match result:
        case {"units": dict(), "values": dict() as numbers}:
            return all(isinstance(each, float) for each in numbers.values())
    return False


def _work(jobs: list[Job], pipe: Connection) -> None:
    from game.lab import runner
    from game.lab.results import Result

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it is for the game to end this process
    warnings.simplefilter("ignore")  # the game has told of them
    if hasattr(os, "nice"):
        os.nice(5)
    for key, manoeuvre, vehicle, changes in jobs:
        try:
            result = runner.measure(manoeuvre, runner.Setup(vehicle, changes=changes))
        except SettingError as error:
            result = Result(note=str(error))
        table = {
            "note": result.note,
            "units": {each.label: each.unit for each in result.figures},
            "values": {e.label: float(e.value) for e in result.figures if e.value is not None},
        }
        with contextlib.suppress(BrokenPipeError):  # the game has gone
            pipe.send((key, table))
