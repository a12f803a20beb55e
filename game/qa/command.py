"""`skidpad qa`: drives a level's stations with no window, and audits its geometry."""

import argparse
import dataclasses
import json
import math
import textwrap
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from game.console import syntax
from game.lab.compiling import compile_with_progress
from game.lab.tables import printable
from game.level import Level, load_level
from game.level.stations import Station
from game.qa import measures
from game.qa.audit import Finding, audit
from game.qa.drive import Outcome, Stage, driven, find_station
from game.qa.junit import junit_xml
from game.qa.launching import game_command
from game.qa.validation import check_stations, with_vehicle
from physics.settings import Problems, SettingError, prefixed, write_atomically

VERSION = 1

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
    add("--vehicle", help="a shipped name or a file, in place of every station's own")
    add("--junit", type=Path, metavar="FILE", help="also write the results as JUnit XML")
    add("--json", action="store_true", help="print the results as JSON")
    add("--screenshots", type=Path, metavar="DIR", help="save pictures and a contact sheet here")


def run(arguments: argparse.Namespace, photograph: Photographer) -> int:
    level = load_level(arguments.level)
    names = [find_station(level, name).name for name in arguments.stations] or list(level.stations)
    with Problems() as problems:
        check_stations(level.path, [level.stations[name] for name in names], problems)
    excuses: dict[str, str] = {}
    if arguments.vehicle:
        level, excuses = _with_vehicle(level, arguments.vehicle)
    if arguments.junit and arguments.junit.suffix.lower() != ".xml":
        raise SettingError(f"--junit: {arguments.junit}: give a name that ends in .xml.")
    stations = [level.stations[name] for name in names if name not in excuses]
    command_for = partial(_show_command, arguments.level, arguments.vehicle)
    compile_with_progress()
    stage = Stage(level)
    findings = audit(level, stage.world)

    if arguments.screenshots:
        results = photograph(level, stations, arguments.screenshots)
    else:
        results = (driven(stage, station) for station in stations)
    outcomes = []
    for name in names:
        start = time.perf_counter()
        skipped = Outcome(level.stations[name], [], [], excuses[name]) if name in excuses else None
        outcome = skipped or next(results)
        outcomes.append(dataclasses.replace(outcome, seconds=time.perf_counter() - start))
        if not arguments.json:
            _print_outcome(outcome, command_for(outcome.station))
    next(results, None)  # the contact sheet is saved after the last

    passed = not findings and all(each.verdict != "fail" for each in outcomes)
    if arguments.junit:
        xml = junit_xml(level.name, outcomes, findings, command_for)
        write_atomically(arguments.junit, xml, make_folder=True)
    if arguments.json:
        report = {
            "version": VERSION,
            "level": level.name,
            "passed": passed,
            "stations": [_as_json(each, command_for(each.station)) for each in outcomes],
            "findings": [dataclasses.asdict(each) for each in findings],
        }
        print(json.dumps(report, indent=2, allow_nan=False))
    else:
        _print_summary(outcomes, findings)
    return 0 if passed else 1


def _with_vehicle(level: Level, vehicle: str) -> tuple[Level, dict[str, str]]:
    """The level with it at every station, and why it cannot take some of them."""
    with prefixed("--vehicle: "):
        tried = {n: with_vehicle(level.path, each, vehicle) for n, each in level.stations.items()}
    stations = {name: station for name, (station, _) in tried.items()}
    excuses = {name: excuse for name, (_, excuse) in tried.items() if excuse}
    return dataclasses.replace(level, stations=stations), excuses


def _show_command(level: str, vehicle: str | None, station: Station) -> str:
    chosen = f"{syntax.join(['qa.vehicle', vehicle])}; " if vehicle else ""
    return game_command(chosen + syntax.join(["qa.watch", station.name]), level)


def _print_outcome(outcome: Outcome, command: str) -> None:
    count = len(outcome.checks)
    remark = f"{count} check{'s' * (count != 1)}" if count else outcome.excuse
    lines = [f"{outcome.verdict.upper():<5} {outcome.station.name:<18} {remark}"]
    if outcome.verdict == "fail":
        lines += [f"      {each}" for each in (*outcome.failures, f"See it: {command}")]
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


def _as_json(outcome: Outcome, command: str) -> dict[str, object]:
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
        "command": command,
    } | ({"reason": outcome.excuse} if outcome.verdict == "skip" else {})
