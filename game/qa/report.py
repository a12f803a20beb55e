"""A level's folder of reports: the run under way, saved at every change, and the earlier runs."""

import io
import itertools
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from game.level import Level
from game.level.stations import Station
from game.qa.page import BUGS, page_of
from game.qa.records import Bug, Conditions, Detail, Result, Run, read_run, write_run
from physics.settings import SettingError, is_file, read_bytes, write_atomically

Picture = NDArray[np.uint8]  # rows, columns, RGB

_FILE, _PAGE = "report.toml", "report.html"
_RUNS_COMPARED = 20


def picture_name(level: Level, station: Station) -> str:
    number = list(level.stations).index(station.name) + 1
    return f"{number:02}-{re.sub(r'[^a-z0-9_]', '_', station.name)[:40]}.png"


def save_picture(path: Path, picture: Picture) -> None:
    from PIL import Image  # here, to keep it out of start-up

    encoded = io.BytesIO()
    Image.fromarray(picture).save(encoded, "PNG", compress_level=3)
    write_atomically(path, encoded.getvalue(), make_folder=True)


class Report:
    def __init__(self, folder: Path, level: Level, warn: Callable[[str], None]) -> None:
        self.level, self._folder = level, folder / level.name
        self.page = self._folder / _PAGE
        self.run = read_run(self._folder / _FILE, warn)
        self._saved = self.run
        self._earlier: dict[str, Run] = {}  # by their folders, the oldest first
        for name in self._kept_runs()[-_RUNS_COMPARED:]:
            try:
                self._earlier[name] = read_run(self._folder / name / _FILE, warn)
            except SettingError as error:
                warn(f"{error} That run is left out of the comparison.")

    @property
    def results(self) -> dict[str, Result]:
        return self.run.results

    @property
    def is_complete(self) -> bool:
        return self.level.stations.keys() <= self.results.keys()

    @property
    def progress(self) -> str:
        stations = self.level.stations
        return f"{len(stations.keys() & self.results.keys())} of {len(stations)} done"

    def has_failed(self, name: str) -> bool:
        """When it was last passed or failed, in this run or an earlier one."""
        runs = (self.run, *reversed(self._earlier.values()))
        verdicts = (run.results[name].verdict for run in runs if name in run.results)
        return next((each for each in verdicts if each != "skip"), "") == "fail"

    def record(
        self, station: Station, verdict: str, note: str, picture: Picture, detail: Detail
    ) -> None:
        run, name = self.run, station.name
        if name in run.results:
            old, before = run.results[name], run.details.get(name, Detail(station=name))
            said = " ".join(filter(None, (before.date, old.verdict, old.note)))
            detail = replace(detail, earlier=(*before.earlier, said))
        result = Result(verdict, note, picture_name(self.level, station))
        save_picture(self._folder / result.picture, picture)
        results, details = run.results | {name: result}, run.details | {name: detail}
        notes = {key: text for key, text in run.notes.items() if key != name}
        self._save(replace(run, results=results, details=details, notes=notes), detail)

    def note(self, name: str, text: str) -> None:
        """It changes with each key that is typed, so it is written only by `save_notes`."""
        notes = self.run.notes | {name: text}
        self.run = replace(self.run, notes={key: each for key, each in notes.items() if each})

    def save_notes(self) -> None:
        if self.run.notes != self._saved.notes:
            self._save(self.run, Conditions())

    def new_bug_file(self, suffix: str) -> Path:
        """Bugs are numbered through all runs, and their files never move."""
        paths = (self._folder / BUGS / f"bug-{number:03}.png" for number in itertools.count(1))
        return next(each for each in paths if not each.exists()).with_suffix(suffix).resolve()

    def add_bug(self, bug: Bug) -> None:
        self._save(replace(self.run, bugs=(*self.run.bugs, bug)), bug)

    def describe_last_bug(self, note: str) -> None:
        *others, last = self.run.bugs
        self._save(replace(self.run, bugs=(*others, replace(last, note=note))), last)

    def start_a_new_run(self) -> Path:
        """Moves the present one to a folder of its own, and returns its page there."""
        numbers = [int(name.removeprefix("run-")) for name in self._kept_runs()]
        folder = self._folder / f"run-{max(numbers, default=0) + 1:03}"
        names = {Path(result.picture).name for result in self.results.values()}
        pictures = [self._folder / name for name in names if name.endswith(".png")]
        for picture in filter(is_file, pictures):
            write_atomically(folder / picture.name, read_bytes(picture), make_folder=True)
        write_run(folder / _FILE, self.run)
        write_atomically(folder / _PAGE, page_of(self.level, self.run, self._earlier, "../"))
        self._earlier[folder.name] = self.run
        self._save(Run(), Conditions())
        for picture in pictures:
            picture.unlink(missing_ok=True)
        return folder / _PAGE

    def write_page(self) -> None:
        write_atomically(self.page, page_of(self.level, self.run, self._earlier), True)

    def _save(self, run: Run, now: Conditions) -> None:
        if not run.conditions.date:
            run = replace(
                run, conditions=Conditions(**{k: vars(now)[k] for k in vars(Conditions())})
            )
        write_run(self._folder / _FILE, run)
        self.run = self._saved = run
        self.write_page()

    def _kept_runs(self) -> list[str]:
        names = (each.parent.name for each in self._folder.glob(f"run-*/{_FILE}"))
        return sorted(
            (n for n in names if re.fullmatch(r"run-\d{1,9}", n)), key=lambda n: int(n[4:])
        )
