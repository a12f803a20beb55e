"""`skidpad test`."""

import argparse
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from game.lab import options, tables
from game.lab.free import lab_setting
from game.lab.manoeuvres import MANOEUVRES
from game.lab.report import as_html
from game.lab.results import Verdict
from game.lab.setup import TEST, Setup
from game.lab.study import MOST_VARIANTS, Study, Sweep
from physics.settings import SettingError, prefixed, write_atomically


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog, parser.allow_abbrev = _listing(), False
    add = parser.add_argument
    add("manoeuvres", nargs="+", metavar="MANOEUVRE", help="from the list below, or 'all'")
    add("--vehicle", action="append", help="a shipped name or a file (sedan); repeat it to compare")
    options.add_conditions(parser)
    add(
        "--sweep",
        action="append",
        default=[],
        metavar="KEY=A:B:N",
        help="run N values of a setting, from A to B; repeat it for a grid",
    )
    add("--json", action="store_true", help="print JSON, not a table")
    add("--report", type=Path, metavar="FILE", help="write an HTML page with plots")
    add("--csv", type=Path, metavar="FOLDER", help="write each run's telemetry there")
    add("--substeps", action="store_true", help="with --csv: a row a substep, not a tick")
    add("--watch", action="store_true", help="show the runs in the game")
    options.add_workers(parser)


def run(arguments: argparse.Namespace, watch: Callable[[Study], None]) -> int:
    """`watch` runs a study on screen."""
    names = [name.lower().replace("_", "-") for name in arguments.manoeuvres]
    changes = options.changes(arguments)
    setups = [
        Setup(vehicle, arguments.material, arguments.trailer, changes, arguments.level)
        for vehicle in arguments.vehicle or ["sedan"]
    ]
    manoeuvres = [each for name in names for each in (MANOEUVRES if name == "all" else [name])]
    sweeps = [_sweep(text, setups[0], manoeuvres) for text in arguments.sweep]
    study = Study(manoeuvres, setups, *sweeps)
    _check_options(arguments)
    with options.workers(arguments) as workers:
        if arguments.csv:
            study.record_to(arguments.csv, arguments.substeps, None if arguments.watch else workers)
        if arguments.watch:
            watch(study)
        else:
            study.run(workers, partial(options.show_progress, len(study.jobs)))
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
    options.check_destination(arguments.report, "a page", ".html", ".htm")
    if arguments.substeps and not arguments.csv:
        raise SettingError("--substeps: it is the rate of --csv. Give that too.")
    if arguments.watch and arguments.scheduler:
        raise SettingError("--watch: shows runs on this machine. Leave out --scheduler.")


def _sweep(text: str, setup: Setup, manoeuvres: list[str]) -> Sweep:
    key, words = options.keyed_words(text)
    unit = lab_setting(setup, manoeuvres, key)[0].unit if len(words) == 3 else ""
    with prefixed(f"--sweep: {key}: "):
        numbers = [options.number_in(word, unit) for word in words]
    first, last, count = numbers if len(numbers) == 3 else [math.nan] * 3
    if not (math.isfinite(last - first) and first != last and count in range(2, MOST_VARIANTS + 1)):
        raise SettingError(
            f"--sweep: '{text}' is not allowed. Write KEY=A:B:N, as tyre.pressure_kpa=180:280:6, "
            f"with two different numbers and N from 2 to {MOST_VARIANTS}."
        )
    values = np.linspace(first, last, int(count))
    return Sweep(key, tuple(float(f"{each:.12g}") for each in values))


def _listing() -> str:
    lines = ["manoeuvres, and their settings for --set:"]
    for name, kind in MANOEUVRES.items():
        lines.append(f"  {name:<14}{kind.__doc__}")
        for key, each in kind.settings().items():
            default = str(getattr(each.default, "name", each.default)).lower().removesuffix(".0")
            unit = f", {each.unit}" if each.unit else ""
            lines.append(f"      {f'{TEST}{key}={default}':<30}{each.help}{unit}")
    return "\n".join(lines)
