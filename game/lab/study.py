"""Manoeuvres run for several vehicles, or over a grid of values of some settings."""

import itertools
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import physics
from game.lab.manoeuvres import MANOEUVRES
from game.lab.results import Contours, Curve, Figure, Plot, Result
from game.lab.runner import Job
from game.lab.setup import SENSOR, TEST, TRAILER, Setup
from game.lab.workers import Workers
from physics.settings import SettingError, suggestion, write_atomically

MOST_VARIANTS = 1000  # points of a grid
_MOST_COMPARED = 12  # variants; more have only their figures plotted


@dataclass(frozen=True)
class Sweep:
    key: str
    values: tuple[float, ...]


@dataclass(frozen=True)
class Variant:
    """A column of the table."""

    vehicle: str  # its name, made unique
    values: tuple[float, ...]  # of the swept settings
    setup: Setup

    @property
    def label(self) -> str:
        return " ".join([self.vehicle, *(f"{value:.6g}" for value in self.values)])


class Study:
    """Everything is checked when it is made, so that a mistake shows before the wait."""

    def __init__(self, manoeuvres: Sequence[str], setups: Sequence[Setup], *sweeps: Sweep) -> None:
        self.manoeuvres, self.sweeps = list(dict.fromkeys(manoeuvres)), sweeps
        self.swept = [sweep.key for sweep in sweeps]
        _check_grid(sweeps)
        for name in self.manoeuvres:
            Job(name, Setup()).kind()
        self.variants = [
            Variant(name, values, setup.changed(dict(zip(self.swept, values, strict=True))))
            for name, setup in zip(_unique_names(setups), setups, strict=True)
            for values in itertools.product(*(sweep.values for sweep in sweeps))
        ]
        self._refuse_unused_keys()
        self.jobs = [
            Job(name, _for_manoeuvre(variant.setup, name))
            for name in self.manoeuvres
            for variant in self.variants
        ]
        self.tasks = [job.checked() for job in self.jobs]
        self.results: dict[str, list[Result]] = {}

    def record_to(self, folder: Path, substeps: bool, workers: Workers | None = None) -> None:
        """Gives each job a CSV file in the folder: a new one, unless the workers resume it."""
        count = len(self.variants)
        for index, job in enumerate(self.jobs):
            label = re.sub(r"[^\w.-]+", "-", self.variants[index % count].label.lower())[:80]
            path = folder / f"{job.manoeuvre}-{index % count + 1}-{label}.csv"
            self.tasks[index] = task = replace(self.tasks[index], csv=path, substeps=substeps)
            if path.exists() and not (workers and workers.has_saved(task)):
                raise SettingError(f"{path}: already exists. Give --csv another folder.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SettingError(f"{folder}: cannot be made: {error.strerror}.") from None

    def run(
        self, workers: Workers | None = None, on_progress: Callable[[int], object] = int
    ) -> None:
        """Each job has a world of its own, so its result does not depend on the others."""
        done = itertools.count(1)

        def keep(index: int, outcome: tuple[Result, bytes]) -> tuple[Result, bytes]:
            (result, telemetry), path = outcome, self.tasks[index].csv
            if path and telemetry:
                write_atomically(path, telemetry)
            on_progress(next(done))
            return result, b""

        on_progress(0)
        self.take([result for result, _ in (workers or Workers()).run(self.tasks, keep)])

    def take(self, results: Sequence[Result]) -> None:
        """One for each job, in their order."""
        count = len(self.variants)
        self.results = {
            name: list(results[index * count : (index + 1) * count])
            for index, name in enumerate(self.manoeuvres)
        }

    def figure_rows(self, manoeuvre: str) -> list[tuple[Figure, list[float | None]]]:
        """Each figure that any variant has, with every variant's value."""
        own = [{each.name: each for each in result.figures} for result in self.results[manoeuvre]]
        every = {name: figure for figures in own for name, figure in figures.items()}
        return [
            (figure, [figures[name].value if name in figures else None for figures in own])
            for name, figure in every.items()
        ]

    def plots(self, manoeuvre: str) -> list[Plot]:
        """The variants' plots laid over each other; in a sweep, each figure against the values."""
        own = self._sweep_plots(manoeuvre) if self.sweeps else self._overlaid_plots(manoeuvre)
        pairs = zip(self.variants, self.results[manoeuvre], strict=True)
        labelled = {variant.label: result for variant, result in pairs}
        is_legible = len(labelled) <= _MOST_COMPARED
        return own + (MANOEUVRES[manoeuvre].comparison(labelled) if is_legible else [])

    def _overlaid_plots(self, manoeuvre: str) -> list[Plot]:
        merged: dict[str, Plot] = {}
        for index, result in enumerate(self.results[manoeuvre]):
            name = self.variants[index].label if len(self.variants) > 1 else ""
            for plot in result.plots:
                if plot.shade_label:  # one colour scale would hide another
                    title = f"{plot.title}: {name}" if name else plot.title
                    merged[title] = replace(plot, title=title)
                    continue
                merged.setdefault(plot.title, replace(plot, curves=[])).curves.extend(
                    replace(curve, label=f"{name} {curve.label}".strip(), colour=index)
                    for curve in plot.curves
                )
        return sorted(merged.values(), key=lambda plot: (plot.is_wide, not plot.shade_label))

    def _sweep_plots(self, manoeuvre: str) -> list[Plot]:
        """Two settings give contours. Otherwise each gives a curve of the mean over the others."""
        axes, plots = [np.array(sweep.values) for sweep in self.sweeps], []
        names = list(dict.fromkeys(variant.vehicle for variant in self.variants))
        for figure, values in self.figure_rows(manoeuvre):
            grids = np.array(values, float).reshape(len(names), *map(len, axes))
            title = figure.label.capitalize()
            if len(axes) == 2:
                plots += [
                    Plot(
                        f"{title}: {name}" if len(names) > 1 else title,
                        self.swept[0],
                        self.swept[1],
                        [],
                        contours=Contours(axes[0], axes[1], grid.T),
                        shade_label=figure.unit,
                    )
                    for name, grid in zip(names, grids, strict=True)
                    if np.isfinite(grid).any()
                ]
            elif np.isfinite(grids).any():
                title += ", mean of the grid" if len(axes) > 1 else ""
                for axis, (key, x) in enumerate(zip(self.swept, axes, strict=True), start=1):
                    rows = np.moveaxis(grids, axis, 1).reshape(len(names), len(x), -1).mean(axis=2)
                    curves = [Curve(names[row], x, y, "o-", row) for row, y in enumerate(rows)]
                    plots.append(Plot(title, key, figure.unit, curves))
        return plots

    def _refuse_unused_keys(self) -> None:
        kinds = [MANOEUVRES[name] for name in self.manoeuvres]
        known = dict.fromkeys(TEST + key for kind in kinds for key in kind.settings())
        for setup in (variant.setup for variant in self.variants):
            if setup.level is not None and not any(kind.takes_level for kind in kinds):
                raise SettingError("--level: only a lap is driven on a level. Leave it out.")
            for key in setup.changes:
                if key.startswith((TEST, SENSOR)) and key not in known:
                    raise SettingError(
                        f"{key}: no such setting.{suggestion(key, known)} "
                        f"The settings are: {', '.join(known) or 'none'}."
                    )
                if key.startswith(TRAILER) and not (setup.trailer or any(k.tows for k in kinds)):
                    raise SettingError(f"{key}: nothing is towed. Name a trailer with --trailer.")


def _check_grid(sweeps: Sequence[Sweep]) -> None:
    keys, points = [each.key for each in sweeps], math.prod(len(each.values) for each in sweeps)
    for key in keys:
        if keys.count(key) > 1:
            raise SettingError(f"--sweep: {key} is given twice. Keep one.")
    if points > MOST_VARIANTS:
        raise SettingError(f"--sweep: a grid of {points:,} points. The limit is {MOST_VARIANTS:,}.")


def _for_manoeuvre(setup: Setup, name: str) -> Setup:
    """Without the `test.` keys that belong to other manoeuvres."""
    own = MANOEUVRES[name].settings()
    changes = {
        key: value
        for key, value in setup.changes.items()
        if not key.startswith(TEST) or key.removeprefix(TEST) in own
    }
    return replace(setup, changes=changes)


def _unique_names(setups: Sequence[Setup]) -> list[str]:
    names = [physics.load_vehicle(setup.vehicle).name for setup in setups]
    return [
        f"{name} ({index + 1})" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]
