"""One run of a guided test as its `report.toml` holds it: verdicts, their details, and bugs."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from game.formats import user_files
from game.formats.table_lists import build_each
from game.formats.toml import write_toml
from physics.settings import REQUIRED, Problems, build, setting

VERSION = 1


class Result(NamedTuple):
    verdict: str
    note: str
    picture: str  # a file beside the report


@dataclass(frozen=True)
class Conditions:
    """What a run, a verdict or a bug was made with. The first release kept none of it."""

    date: str = setting("", "When, in local time")
    version: str = setting("", "Of Skidpad")
    system: str = setting("", "The operating system and Python")
    renderer: str = setting("", "The graphics driver")
    level: str = setting("", "A shipped name, or a file")
    vehicle: str = setting("", "Likewise")
    settings: tuple[str, ...] = setting((), "Those that were changed, as commands")


@dataclass(frozen=True)
class Detail(Conditions):
    station: str = setting(REQUIRED, "Its name")
    checks: tuple[tuple[int, str, str, str, bool], ...] = setting(
        (), "Of the scripted drive: leg, measure, value, limits, and whether it is within them"
    )
    faults: tuple[str, ...] = setting((), "What the simulation warned of")
    earlier: tuple[str, ...] = setting((), "The verdicts of this run that it replaced")


@dataclass(frozen=True)
class Bug(Conditions):
    note: str = setting("", "What is wrong")
    place: str = setting("", "Where the vehicle was")
    picture: str = setting("", "A file in the folder of bugs")
    command: str = setting("", "Shows that moment")
    relative_command: str = setting("", "The same, for a copy of the level's folder of reports")


@dataclass(frozen=True)
class _Note:
    station: str = setting(REQUIRED, "Its name")
    text: str = setting("", "What waits for its verdict")


@dataclass(frozen=True)
class Run:
    conditions: Conditions = field(default_factory=Conditions)  # as it began
    results: dict[str, Result] = field(default_factory=dict)
    details: dict[str, Detail] = field(default_factory=dict)
    bugs: tuple[Bug, ...] = ()
    notes: dict[str, str] = field(default_factory=dict)  # by station, until its verdict

    @property
    def is_empty(self) -> bool:
        return not (self.results or self.bugs or self.notes)


def read_run(path: Path, warn: Callable[[str], None]) -> Run:
    table = user_files.read_or_set_aside(path, VERSION, {"results": list}, warn)
    with Problems() as problems:
        results = {}
        for row in table.get("results", []):
            match row:
                case [str(name), str(verdict), str(note), str(picture)]:
                    results[name] = Result(verdict, note, picture)
                case _:
                    problems.add(
                        f"{path}: results: each is [station, verdict, note, picture]. "
                        "Mend the file, or delete it to start again."
                    )
        conditions = build(Conditions, table.get("run", {}), path, "run.", problems)
        details = build_each(Detail, table, "detail", path, problems).values()
        bugs = build_each(Bug, table, "bug", path, problems).values()
        notes = build_each(_Note, table, "note", path, problems).values()
    return Run(
        conditions,
        results,
        {each.station: each for each in details},
        tuple(bugs),
        {each.station: each.text for each in notes},
    )


def write_run(path: Path, run: Run) -> None:
    table = {
        "version": VERSION,
        "results": [[name, *each] for name, each in run.results.items()],
        "run": asdict(run.conditions),
        "detail": [asdict(each) for each in run.details.values()],
        "bug": [asdict(each) for each in run.bugs],
        "note": [asdict(_Note(station=k, text=v)) for k, v in run.notes.items()],
    }
    write_toml(path, {key: value for key, value in table.items() if value})
