"""`skidpad qa`: drives a level's stations with no window, and audits its geometry."""

import argparse
import dataclasses
import json
import math
import shlex
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from game.console import syntax
from game.lab.compiling import compile_with_progress
from game.lab.tables import printable
from game.level import Level, load_level
from game.level.stations import Station
from game.qa import measures
from game.qa.audit import Finding, audit
from game.qa.drive import Drive, Outcome, Stage, find_station
from game.qa.validation import check_stations
from physics.settings import Problems

VERSION = 1
_FAULTS_SHOWN = 3  # of a station, which can have one in every tick

# Drives the stations in the game, and saves a picture of each in the folder.
Photographer = Callable[[Level, Sequence[Station], Path], Iterator[Outcome]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "\n\n".join(
        textwrap.fill(f"{heading} {', '.join(names)}.", 79)
        for heading, names in {
            "An expectation names one of": [*measures.TOTALS, *measures.WORDS],
            "Or it joins one of": [f"{name}_" for name in measures.STATISTICS],
            "to one of": list(measures.CHANNELS),
        }.items()
    )
    add = parser.add_argument
    add("level", help="a shipped name or a file")
    add("stations", nargs="*", metavar="STATION", help="drive only these")
    add("--json", action="store_true", help="print the results as JSON")
    add("--screenshots", type=Path, metavar="DIR", help="save pictures and a contact sheet here")


def run(arguments: argparse.Namespace, photograph: Photographer) -> int:
    level = load_level(arguments.level)
    stations = [find_station(level, name) for name in arguments.stations]
    stations = stations or list(level.stations.values())
    with Problems() as problems:
        check_stations(level.path, stations, problems)
    compile_with_progress()
    stage = Stage(level)
    findings = audit(level, stage.world)

    if arguments.screenshots:
        results = photograph(level, stations, arguments.screenshots)
    else:
        results = (_drive(stage, station) for station in stations)
    outcomes = []
    for outcome in results:
        outcomes.append(outcome)
        if not arguments.json:
            _print_outcome(outcome, arguments.level)

    passed = not findings and all(each.verdict != "fail" for each in outcomes)
    if arguments.json:
        report = {
            "version": VERSION,
            "level": level.name,
            "passed": passed,
            "stations": [_as_json(each, arguments.level) for each in outcomes],
            "findings": [dataclasses.asdict(each) for each in findings],
        }
        print(json.dumps(report, indent=2, allow_nan=False))
    else:
        _print_summary(outcomes, findings)
    return 0 if passed else 1


def _drive(stage: Stage, station: Station) -> Outcome:
    if not station.drive:
        return Outcome(station, [], [])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        drive = Drive(stage, station)
        while not drive.finished:
            drive.tick()
    return Outcome.of(station, drive.checks, caught)


def _show_command(level: str, station: Station) -> str:
    commands = syntax.join(["qa.watch", station.name])
    return shlex.join(["skidpad", "--level", level, "--exec", commands])


def _print_outcome(outcome: Outcome, level: str) -> None:
    count = len(outcome.checks)
    remark = f"{count} check{'s' * (count != 1)}" if count else "nothing is measured"
    lines = [f"{outcome.verdict.upper():<5} {outcome.station.name:<18} {remark}"]
    if outcome.verdict == "fail":
        lines += [f"      {check}" for check in outcome.checks if not check.passed]
        lines += [f"      {fault}" for fault in outcome.faults[:_FAULTS_SHOWN]]
        if more := len(outcome.faults[_FAULTS_SHOWN:]):
            lines.append(f"      and {more} more warnings")
        lines.append(f"      See it: {_show_command(level, outcome.station)}")
    _print(lines)


def _print_summary(outcomes: list[Outcome], findings: list[Finding]) -> None:
    verdicts = [each.verdict for each in outcomes]
    lines = [f"FAIL  {each}" for each in findings]
    lines.append(
        f"Stations: {verdicts.count('pass')} passed, {verdicts.count('fail')} failed, "
        f"{verdicts.count('skip')} skipped. Faults in the geometry: {len(findings)}."
    )
    _print(lines)


def _print(lines: list[str]) -> None:
    """Names come from the level's file, so control characters are not passed to the terminal."""
    print("\n".join(map(printable, lines)), flush=True)


def _as_json(outcome: Outcome, level: str) -> dict[str, object]:
    checks = [
        dataclasses.asdict(check)
        | {"passed": check.passed}
        | ({} if isinstance(check.value, str) or math.isfinite(check.value) else {"value": None})
        for check in outcome.checks
    ]
    return {
        "name": outcome.station.name,
        "verdict": outcome.verdict,
        "checks": checks,
        "faults": outcome.faults,
        "command": _show_command(level, outcome.station),
    }
