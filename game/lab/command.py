"""`skidpad test`."""

import argparse
import math
import os
import sys
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from game.lab import tables
from game.lab.manoeuvres import MANOEUVRES
from game.lab.report import as_html
from game.lab.results import Verdict
from game.lab.setup import TEST, Setup
from game.lab.study import Study, Sweep
from physics.settings import SettingError, normal_name, write_atomically

MOST_VARIANTS = 1000
_BAR = 30  # characters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog, parser.allow_abbrev = _listing(), False
    add = parser.add_argument
    add("manoeuvres", nargs="+", metavar="MANOEUVRE", help="from the list below, or 'all'")
    add("--vehicle", action="append", help="a shipped name or a file (sedan); repeat it to compare")
    add("--trailer", help="tow this one")
    add("--material", default="asphalt", help="of the ground, or LEFT,RIGHT (%(default)s)")
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a vehicle's setting, or test.KEY, trailer.KEY, world.tick_rate or world.wheel_rate",
    )
    add("--sweep", metavar="KEY=A:B:N", help="run N values of a setting, from A to B")
    add("--json", action="store_true", help="print JSON, not a table")
    add("--report", type=Path, metavar="FILE", help="write an HTML page with plots")
    add("--csv", type=Path, metavar="FOLDER", help="write each run's telemetry there")
    add("--substeps", action="store_true", help="with --csv: a row a substep, not a tick")
    add("--watch", action="store_true", help="show the runs in the game")
    add("--jobs", type=int, metavar="N", help="processes to use (one for each core)")


def run(arguments: argparse.Namespace, watch: Callable[[Study], bool]) -> int:
    """`watch` runs a study on screen, and says whether it got to the end."""
    names = [name.lower().replace("_", "-") for name in arguments.manoeuvres]
    changes = dict(map(_assignment, arguments.set))
    setups = [
        Setup(vehicle, arguments.material, arguments.trailer, changes)
        for vehicle in arguments.vehicle or ["sedan"]
    ]
    study = Study(
        [each for name in names for each in (MANOEUVRES if name == "all" else [name])],
        setups,
        None if arguments.sweep is None else _sweep(arguments.sweep),
    )
    _check_options(arguments)
    if arguments.csv:
        study.record_to(arguments.csv, arguments.substeps)

    if arguments.watch:
        if not watch(study):
            raise SettingError(
                "the game was left, or its vehicles changed, before the last run ended."
            )
    else:
        study.run(arguments.jobs or os.cpu_count() or 1, partial(_show_progress, len(study.jobs)))

    print(tables.as_json(study) if arguments.json else tables.as_text(study))
    if arguments.report:
        write_atomically(arguments.report, as_html(study).encode(errors="replace"))
    return int(
        any(
            result.verdict is Verdict.FAILED
            or (result.verdict is Verdict.SKIPPED and name in names)
            for name, results in study.results.items()
            for result in results
        )
    )


def _check_options(arguments: argparse.Namespace) -> None:
    report = arguments.report
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise SettingError(f"{report}: not the name of a page. End it in .html.")
    if report and not report.parent.is_dir():
        raise SettingError(f"{report}: there is no folder {report.parent}. Create it first.")
    if arguments.substeps and not arguments.csv:
        raise SettingError("--substeps: it is the rate of --csv. Give that too.")
    if arguments.jobs is not None and arguments.jobs < 1:
        raise SettingError("--jobs: give a whole number from 1.")


def _assignment(text: str) -> tuple[str, Any]:
    """The value is as in a file, but text needs no quotes."""
    key, equals, word = (part.strip() for part in text.partition("="))
    if not (key and equals and word):
        raise SettingError(f"--set: '{text}' is not allowed. Write KEY=VALUE, as body.mass=1600.")
    try:
        value = tomllib.loads(f"value = {word}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        try:
            value = float(word)
        except ValueError:
            value = {"on": True, "off": False}.get(word.lower(), word)
    return normal_name(key), value


def _sweep(text: str) -> Sweep:
    key, _, span = text.partition("=")
    try:
        first, last, count = map(float, span.split(":"))
    except ValueError:
        first = last = count = math.nan
    if not (math.isfinite(last - first) and first != last and count in range(2, MOST_VARIANTS + 1)):
        raise SettingError(
            f"--sweep: '{text}' is not allowed. Write KEY=A:B:N, as tyre.pressure_kpa=180:280:6, "
            f"with two different numbers and N from 2 to {MOST_VARIANTS}."
        )
    values = np.linspace(first, last, int(count))
    return Sweep(normal_name(key.strip()), tuple(float(f"{each:.12g}") for each in values))


def _show_progress(total: int, done: int) -> None:
    if total > 1 and sys.stderr.isatty():
        bar = f"[{'#' * (_BAR * done // total):.<{_BAR}}] {done}/{total}"
        print(f"\r{bar if done < total else ' ' * len(bar)}\r", end="", file=sys.stderr, flush=True)


def _listing() -> str:
    lines = ["manoeuvres, and their settings for --set:"]
    for name, kind in MANOEUVRES.items():
        lines.append(f"  {name:<14}{kind.__doc__}")
        for key, each in kind.settings().items():
            default = str(getattr(each.default, "name", each.default)).lower().removesuffix(".0")
            unit = f", {each.unit}" if each.unit else ""
            lines.append(f"      {f'{TEST}{key}={default}':<30}{each.help}{unit}")
    return "\n".join(lines)
