"""`skidpad tune`."""

import argparse
import json
import math
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from game.formats.files import warn
from game.lab import options
from game.lab.charts import png_of
from game.lab.free import Free, check_free, free_setting, lab_setting
from game.lab.manoeuvres import MANOEUVRES
from game.lab.results import Curve, Plot
from game.lab.runner import Job
from game.lab.search import Candidate, Goal, Search
from game.lab.setup import TEST, TRAILER, WORLD, Setup
from game.lab.tables import JSON_VERSION, aligned, finite, printable, shown
from physics.settings import SettingError, suggestion, write_atomically

_TRIALS_EACH = 20  # for each free setting, and once more
_TRIALS = range(10, 10_001)
_MET = 0.02  # of a target, or of its figure's spread if that is more


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    listing = (f"  {name:<15}{', '.join(kind.figures)}" for name, kind in MANOEUVRES.items())
    parser.epilog = "\n".join(["figures, which may be written MANOEUVRE.FIGURE:", *listing])
    parser.allow_abbrev, add = False, parser.add_argument
    add("manoeuvres", nargs="*", metavar="MANOEUVRE", help="where to take figures from (any)")
    add("--vehicle", default="sedan", help="a shipped name or a file (%(default)s)")
    options.add_free(parser, "KEY=LOW:HIGH", "settings to vary, named as for --set")
    add(
        "--target",
        action="extend",
        nargs="+",
        default=[],
        metavar="FIGURE=VALUE",
        help="figures to reach, in the units that 'skidpad test' shows",
    )
    for verb, summary in (("minim", "least"), ("maxim", "greatest")):
        flags = f"--{verb}ise", f"--{verb}ize"
        add(*flags, action="append", default=[], metavar="FIGURE", help=f"to make {summary}")
    add("--trials", type=int, metavar="N", help="set-ups to try (20, and 20 for each setting)")
    options.add_conditions(parser)
    options.add_output(parser, Path("tuned.toml"))
    add("--json", action="store_true", help="print JSON, not a table")
    options.add_workers(parser)


def run(arguments: argparse.Namespace, save: options.Save) -> int:
    """Returns 1 if the best set-up misses a target, or fails a manoeuvre."""
    goals, changes = _goals(arguments), options.changes(arguments)
    setup = Setup(
        arguments.vehicle, arguments.material, arguments.trailer, changes, arguments.level
    )
    free = [_free(text, setup, goals) for text in arguments.free]
    check_free(free)
    trials = _TRIALS_EACH * (len(free) + 1) if arguments.trials is None else arguments.trials
    if trials not in _TRIALS:
        raise SettingError(f"--trials: give a whole number from {_TRIALS[0]} to {_TRIALS[-1]:,}.")
    options.check_output(arguments, ".png")
    chart = arguments.output.with_suffix(".png")

    with options.workers(arguments) as workers:
        search = Search(setup, free, goals, workers, partial(_show_trial, trials))
        search.run(trials)
        best = search.best
        print("Measuring each setting's influence.", file=sys.stderr)
        influence = search.influence(best)
        tuned, tables = search.setup_of(best.values), _tables(search, best)
        others = [
            f"--set {key}={value}"
            for key, value in tuned.changes.items()
            if key.startswith((TEST, TRAILER, WORLD))
        ]
        tables += [f"These are no part of the vehicle: {' '.join(others)}"] * bool(others)
        save(tuned.vehicle_spec(), arguments.output, "\n".join(["Tuned by a search.", *tables]))
        plots = _influence_plots(search, best, influence)
        write_atomically(chart, png_of(plots, "Each setting's influence", min(len(free), 4)))

    misses = _misses(search, best)
    for each in [*misses, *_limits(search, best)]:
        warn(each)
    if arguments.json:
        print(_as_json(search, best, influence, misses))
    else:
        print(*tables, printable(f"Wrote {arguments.output} and {chart}"), sep="\n\n")
    return int(bool(misses))


def _goals(arguments: argparse.Namespace) -> list[Goal]:
    objectives = [(name, 1.0) for name in arguments.minimise]
    objectives += [(name, -1.0) for name in arguments.maximise]
    if len(objectives) > 1 or not (objectives or arguments.target):
        raise SettingError("give --target FIGURE=VALUE, or one --minimise or --maximise, or both.")
    among = [name.lower().replace("_", "-") for name in arguments.manoeuvres]
    for name in among:
        Job(name, Setup()).kind()
    goals: list[Goal] = []
    for text in arguments.target:
        name, _, word = text.partition("=")
        try:
            target = float(word)
        except ValueError:
            target = math.nan
        if not math.isfinite(target):
            raise SettingError(
                f"--target: '{text}' is not allowed. Write FIGURE=VALUE, as understeer_gradient=2."
            )
        goals.append(Goal(*_figure(name, among, goals), target))
    goals += [Goal(*_figure(name, among, goals), sign=sign) for name, sign in objectives]
    names = [goal.name for goal in goals]
    if twice := [name for name in names if names.count(name) > 1]:
        raise SettingError(f"{twice[0]}: has two goals. Keep one.")
    return goals


def _figure(text: str, among: Sequence[str], goals: Sequence[Goal]) -> tuple[str, str]:
    """Its manoeuvre and its name. Of several that give it, one that is run anyway comes first."""
    name = text.strip().lower().replace("-", "_").replace(" ", "_")
    first, _, rest = name.partition(".")
    if rest and (manoeuvre := first.replace("_", "-")) in MANOEUVRES:
        among, name = [manoeuvre], rest
    among = among or [*(goal.manoeuvre for goal in goals), *MANOEUVRES]
    for manoeuvre in among:
        if name in MANOEUVRES[manoeuvre].figures:
            return manoeuvre, name
    known = [figure for manoeuvre in among for figure in MANOEUVRES[manoeuvre].figures]
    raise SettingError(
        f"{text}: no such figure.{suggestion(name, known)} 'skidpad tune --help' lists them."
    )


def _free(text: str, setup: Setup, goals: Sequence[Goal]) -> Free:
    key, words = options.keyed_words(text)
    free = free_setting(text, *lab_setting(setup, [goal.manoeuvre for goal in goals], key))
    if not words:
        raise SettingError(f"--free: {key}: needs a range. Write {key}=LOW:HIGH.")
    return free


def _shown(search: Search, goal: Goal, value: float) -> str:
    return shown(finite(value), search.examples[goal.name].decimals)


def _show_trial(trials: int, search: Search) -> None:
    pairs = zip(search.goals, search.best.figures.tolist(), strict=True)
    figures = ", ".join(f"{goal.figure} {_shown(search, goal, value)}" for goal, value in pairs)
    print(f"{len(search.tried):>4}/{trials} set-ups; the best has {figures}", file=sys.stderr)


def _tables(search: Search, best: Candidate) -> list[str]:
    settings = [["setting", "", "low", "high", "start", "best"]] + [
        [each.key, each.unit, *(f"{x:.6g}" for x in (each.low, each.high, each.start, value))]
        for each, value in zip(search.free, best.values, strict=True)
    ]
    figures = [["figure", "", "goal", "start", "best"]]
    for index, goal in enumerate(search.goals):
        aim = (
            ("least" if goal.sign > 0 else "greatest")
            if goal.target is None
            else f"{goal.target:g}"
        )
        values = (_shown(search, goal, each.figures[index]) for each in (search.start, best))
        figures.append([goal.name, search.examples[goal.name].unit, aim, *values])
    return [aligned(settings, 2), aligned(figures, 2)]


def _misses(search: Search, best: Candidate) -> list[str]:
    misses = [f"the best set-up fails: {best.note or 'see skidpad test'}."] * best.has_failed
    for goal, value, spread in zip(search.goals, best.figures, search.spreads, strict=True):
        if goal.target is not None and not abs(value - goal.target) <= _MET * max(
            abs(goal.target), spread
        ):
            misses.append(
                f"{goal.name} is {_shown(search, goal, value)}, not {goal.target:g}. Widen a "
                "range, free another setting, or give more --trials."
            )
    return misses


def _limits(search: Search, best: Candidate) -> list[str]:
    return [
        f"{each.key}: ended at a limit of its range."
        for each, value in zip(search.free, best.values, strict=True)
        if min(value - each.low, each.high - value) < 0.005 * (each.high - each.low)
    ]


def _influence_plots(
    search: Search, best: Candidate, influence: Sequence[Sequence[Candidate]]
) -> list[Plot]:
    """A row for each figure, whose plots share one scale."""
    plots = []
    for row, goal in enumerate(search.goals):
        every = [each.figures[row] for own in influence for each in own]
        reached = [each for each in [*every, goal.target] if each is not None and np.isfinite(each)]
        margin = 0.08 * (max(reached) - min(reached)) or 1.0
        span = min(reached) - margin, max(reached) + margin
        for column, (free, own) in enumerate(zip(search.free, influence, strict=True)):
            x, y = np.transpose([(each.values[column], each.figures[row]) for each in own])
            spot = np.array([best.values[column]]), best.figures[[row]]
            curves = [Curve("", x, y, "o-"), Curve("best", *spot, "o", 1)]
            if goal.target is not None:
                curves.append(Curve("target", x[[0, -1]], np.full(2, goal.target), "--", 2))
            label = ", ".join(filter(None, (free.key, free.unit)))
            plots.append(
                Plot(goal.name, label, search.examples[goal.name].unit, curves, y_range=span)
            )
    return plots


def _as_json(
    search: Search, best: Candidate, influence: Sequence[Sequence[Candidate]], misses: list[str]
) -> str:
    def figures(candidate: Candidate) -> dict[str, float | None]:
        pairs = zip(search.goals, candidate.figures.tolist(), strict=True)
        return {goal.name: finite(value) for goal, value in pairs}

    keys = [each.key for each in search.free]
    content = {
        "set": dict(zip(keys, best.values, strict=True)),
        "figures": figures(best),
        "start": figures(search.start),
        "influence": {
            key: [{"value": each.values[index], "figures": figures(each)} for each in own]
            for index, (key, own) in enumerate(zip(keys, influence, strict=True))
        },
        "trials": len(search.tried),
        "misses": misses,
    }
    return json.dumps({"version": JSON_VERSION, **content}, indent=2)
