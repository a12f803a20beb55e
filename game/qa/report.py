"""A tester's verdicts, saved after each one, and the page that shows them."""

import html
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from game.formats import user_files
from game.formats.toml import write_toml
from game.level import Level
from game.level.stations import Station
from physics.settings import SettingError, write_atomically

VERSION = 1
_STYLE = (
    "body{font:16px sans-serif;margin:2em}td{padding:.5em;vertical-align:top}img{width:24em}"
    ".pass{color:#18794e}.fail{color:#c62828}"
)


class Result(NamedTuple):
    verdict: str
    note: str
    picture: str  # a file beside the report


def picture_name(level: Level, station: Station) -> str:
    number = list(level.stations).index(station.name) + 1
    return f"{number:02}-{re.sub(r'[^a-z0-9_]', '_', station.name)[:40]}.png"


class Report:
    def __init__(self, folder: Path, level: Level, warn: Callable[[str], None]) -> None:
        self._level, self._folder = level, folder / level.name
        self._file, self.page = self._folder / "report.toml", self._folder / "report.html"
        table = user_files.read_or_set_aside(self._file, VERSION, {"results": list}, warn)
        self.results: dict[str, Result] = {}
        for row in table.get("results", []):
            match row:
                case [str(name), str(verdict), str(note), str(picture)]:
                    self.results[name] = Result(verdict, note, picture)
                case _:
                    raise SettingError(
                        f"{self._file}: results: each is [station, verdict, note, picture]. "
                        "Mend the file, or delete it to start again."
                    )

    @property
    def progress(self) -> str:
        stations = self._level.stations
        return f"{len(stations.keys() & self.results.keys())} of {len(stations)} done"

    def next_after(self, station: Station | None) -> Station | None:
        """The next one with no verdict, going round."""
        stations = list(self._level.stations.values())
        start = list(self._level.stations).index(station.name) if station else 0
        waiting = (each for each in stations[start:] + stations if each.name not in self.results)
        return next(waiting, None)

    def picture_path(self, station: Station) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        return self._folder / picture_name(self._level, station)

    def record(self, station: Station, result: Result) -> None:
        results = self.results | {station.name: result}
        rows = [[name, *each] for name, each in results.items()]
        write_toml(self._file, {"version": VERSION, "results": rows})
        self.results = results
        write_atomically(self.page, self._html())

    def _html(self) -> str:
        rows = []
        for name, station in self._level.stations.items():
            verdict, note, picture = self.results.get(name, Result("not tested", "", ""))
            words = (name, verdict, note, f"{station.instruction} {station.look_for}")
            title, verdict, note, task = map(html.escape, words)
            image = f'<img src="{quote(picture, safe="")}" alt="">' if picture else ""
            rows.append(
                f'<tr><td><b>{title}</b><br>{task}<td class="{verdict}">{verdict}<td>{note}'
                f"<td>{image}"
            )
        title = html.escape(f"Guided test of {self._level.name}")
        return (
            f'<!doctype html><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>\n'
            f"<h1>{title}</h1>\n<table>\n" + "\n".join(rows) + "\n</table>\n"
        )
