"""Manoeuvres run for several vehicles, or for several values of one setting."""

import multiprocessing
import re
import signal
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from multiprocessing.pool import Pool
from pathlib import Path

import numpy as np

import physics
from game.lab.compiling import compile_with_progress
from game.lab.manoeuvres import MANOEUVRES
from game.lab.results import Curve, Figure, Plot, Result
from game.lab.runner import Job
from game.lab.setup import TEST, TRAILER, Setup
from physics.settings import SettingError, suggestion

_LEAST_FOR_PROCESSES = 4  # jobs; a process takes about as long to start as two take to run


@dataclass(frozen=True)
class Sweep:
    key: str
    values: tuple[float, ...]


@dataclass(frozen=True)
class Variant:
    """A column of the table."""

    vehicle: str  # its name, made unique
    value: float | None  # of the swept setting
    setup: Setup

    @property
    def label(self) -> str:
        return self.vehicle if self.value is None else f"{self.vehicle} {self.value:.6g}"


class Study:
    """Everything is checked when it is made, so that a mistake shows before the wait."""

    def __init__(
        self, manoeuvres: Sequence[str], setups: Sequence[Setup], sweep: Sweep | None = None
    ) -> None:
        self.manoeuvres, self.sweep = list(dict.fromkeys(manoeuvres)), sweep
        for name in self.manoeuvres:
            Job(name, Setup()).kind()
        self.variants = [
            Variant(name, value, _with(setup, {sweep.key: value}) if sweep else setup)
            for name, setup in zip(_unique_names(setups), setups, strict=True)
            for value in (sweep.values if sweep else (None,))
        ]
        self._refuse_unused_keys()
        self.jobs = [
            Job(name, _for_manoeuvre(variant.setup, name))
            for name in self.manoeuvres
            for variant in self.variants
        ]
        for job in self.jobs:
            job.checked()
        self.results: dict[str, list[Result]] = {}

    def record_to(self, folder: Path, substeps: bool) -> None:
        """Gives each job a CSV file in the folder."""
        count = len(self.variants)
        for index, job in enumerate(self.jobs):
            label = re.sub(r"[^\w.-]+", "-", self.variants[index % count].label.lower())[:80]
            path = folder / f"{job.manoeuvre}-{index % count + 1}-{label}.csv"
            if path.exists():
                raise SettingError(f"{path}: already exists. Give --csv another folder.")
            self.jobs[index] = replace(job, csv=path, substeps=substeps)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SettingError(f"{folder}: cannot be made: {error.strerror}.") from None

    def run(self, processes: int = 1, on_progress: Callable[[int], object] = int) -> None:
        """Each job has a world of its own, so its result does not depend on the others."""
        on_progress(0)
        compile_with_progress()
        results = []
        if processes == 1 or len(self.jobs) < _LEAST_FOR_PROCESSES:
            for job in self.jobs:
                results.append(job.run())
                on_progress(len(results))
        else:
            with _pool(min(processes, len(self.jobs))) as pool:
                for result in pool.imap(Job.run, self.jobs):
                    results.append(result)
                    on_progress(len(results))
        self.take(results)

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
        """The variants' plots laid over each other; in a sweep, each figure against the value."""
        if self.sweep:
            return self._sweep_plots(manoeuvre, self.sweep)
        merged: dict[str, Plot] = {}
        for index, result in enumerate(self.results[manoeuvre]):
            name = self.variants[index].label if len(self.variants) > 1 else ""
            for plot in result.plots:
                merged.setdefault(plot.title, replace(plot, curves=[])).curves.extend(
                    replace(curve, label=f"{name} {curve.label}".strip(), colour=index)
                    for curve in plot.curves
                )
        return list(merged.values())

    def _sweep_plots(self, manoeuvre: str, sweep: Sweep) -> list[Plot]:
        x, plots = np.array(sweep.values), []
        names = [variant.vehicle for variant in self.variants[:: len(x)]]
        for figure, values in self.figure_rows(manoeuvre):
            rows = np.array(values, float).reshape(len(names), -1)
            curves = [Curve(names[index], x, y, "o-", index) for index, y in enumerate(rows)]
            if np.isfinite(rows).any():
                plots.append(Plot(figure.label.capitalize(), sweep.key, figure.unit, curves))
        return plots

    def _refuse_unused_keys(self) -> None:
        kinds = [MANOEUVRES[name] for name in self.manoeuvres]
        known = dict.fromkeys(TEST + key for kind in kinds for key in kind.settings())
        for setup in (variant.setup for variant in self.variants):
            for key in setup.changes:
                if key.startswith(TEST) and key not in known:
                    raise SettingError(
                        f"{key}: no such setting.{suggestion(key, known)} "
                        f"The settings are: {', '.join(known) or 'none'}."
                    )
                if key.startswith(TRAILER) and not (setup.trailer or any(k.tows for k in kinds)):
                    raise SettingError(f"{key}: nothing is towed. Name a trailer with --trailer.")


def _pool(processes: int) -> Pool:
    """Its workers never see Ctrl-C, even as they start: it is for this process to end them."""
    ignore = signal.SIGINT, signal.SIG_IGN
    is_main = threading.current_thread() is threading.main_thread()
    handler = signal.signal(*ignore) if is_main else None
    try:
        return multiprocessing.get_context("spawn").Pool(processes, signal.signal, ignore)
    finally:
        if handler is not None:
            signal.signal(signal.SIGINT, handler)


def _with(setup: Setup, changes: dict[str, object]) -> Setup:
    return replace(setup, changes={**setup.changes, **changes})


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
