"""`skidpad check`: lists what is wrong with files."""

import argparse
import dataclasses
import json
import warnings
from pathlib import Path

from game.imports.checks import KINDS, StationCheck, check_as
from game.imports.kinds import kind_of
from game.imports.slips import with_unit_hint
from game.lab.tables import printable
from physics.settings import Problems, require_file

VERSION = 1  # of the JSON


@dataclasses.dataclass(frozen=True)
class Report:
    file: str
    kind: str | None
    summary: str
    errors: list[str]
    warnings: list[str]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help=".toml, .glb, .gltf, .png, .tir, .crg")
    add("--as", dest="kind", choices=KINDS, help="what it is (found from its name and content)")
    add("--strict", action="store_true", help="fail on warnings too")
    add("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace, check_stations: StationCheck) -> int:
    reports = [check_file(path, check_stations, arguments.kind) for path in arguments.files]
    passed = not any(each.errors or (arguments.strict and each.warnings) for each in reports)
    if arguments.json:
        files = [dataclasses.asdict(report) for report in reports]
        print(json.dumps({"version": VERSION, "passed": passed, "files": files}, indent=2))
    else:
        print("\n".join(printable(line) for report in reports for line in _lines(report)))
    return 0 if passed else 1


def check_file(path: Path, check_stations: StationCheck, kind: str | None = None) -> Report:
    problems, summary = Problems(), ""
    with warnings.catch_warnings(record=True, action="always") as caught, problems.gathering():
        require_file(path)
        with warnings.catch_warnings(action="ignore"):
            kind = kind or kind_of(path)
        summary = check_as(kind, path, check_stations)
    slips = dict.fromkeys(str(each.message) for each in caught or ())
    return Report(str(path), kind, summary, list(map(with_unit_hint, problems.lines)), list(slips))


def _lines(report: Report) -> list[str]:
    counts = (len(report.errors), "error"), (len(report.warnings), "warning")
    verdict = ", ".join(f"{count} {noun}{'s' * (count > 1)}" for count, noun in counts if count)
    return [
        *(f"error: {each}" for each in report.errors),
        *(f"warning: {each}" for each in report.warnings),
        f"{report.file}: {report.kind or 'file'}, {verdict or 'no problems'}",
        *(f"  {line}" for line in report.summary.splitlines()),
    ]
