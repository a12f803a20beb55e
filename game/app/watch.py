"""Shows runs of the lab in the game, one after another."""

import contextlib
import itertools
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple

from game.app.launch import Options, launch
from game.console import Console
from game.lab.results import Result
from game.lab.study import Study
from game.lab.trial import Outcome, Ticks, Trial
from game.render.window import DisplayError
from game.session import Sandbox
from physics.settings import SettingError


class Showing(NamedTuple, Generic[Outcome]):
    title: str
    start: Callable[[], tuple[Trial, Ticks[Outcome]]]


def showings(study: Study) -> list[Showing[Result]]:
    labels = itertools.cycle(variant.label for variant in study.variants)
    return [
        Showing(f"{job.manoeuvre}: {label}", task.start)
        for job, task, label in zip(study.jobs, study.tasks, labels, strict=False)
    ]


class Watch(Generic[Outcome]):
    def __init__(self, runs: Sequence[Showing[Outcome]]) -> None:
        self._runs = runs
        self.results: list[Outcome] = []
        self._ticks: Ticks[Outcome] | None = None

    def begin(self, console: Console, sandbox: Sandbox) -> None:
        self._console, self._sandbox = console, sandbox
        self._next_job()

    def close(self) -> None:
        if self._ticks:
            self._ticks.close()

    def _next_job(self) -> None:
        sandbox, run = self._sandbox, self._runs[len(self.results)]
        trial, self._ticks = run.start()
        for vehicle in trial.vehicles:
            sandbox.check(vehicle.spec)
        sandbox.show(
            trial.level, trial.world, trial.car, partial(self._advance, trial, self._ticks)
        )
        self._console.print(run.title)

    def _advance(self, trial: Trial, ticks: Ticks[Outcome]) -> None:
        if (
            not all(log.is_current() for log in trial.logs)
            or trial.world.vehicles != trial.vehicles
        ):
            self._leave()
            return
        jumps = trial.car.jumps
        try:
            next(ticks)
        except StopIteration as end:
            self.results.append(end.value)
            if len(self.results) < len(self._runs):
                self._next_job()
            else:
                self._leave()
        else:
            if trial.car.jumps != jumps:
                self._sandbox.cut()
            trial.world.step()

    def _leave(self) -> None:
        self._sandbox.director = None
        self._console.submit("quit")


def watch(runs: Sequence[Showing[Outcome]], vehicle: str) -> list[Outcome]:
    """The outcome of each run."""
    watcher = Watch(runs)
    try:
        with contextlib.redirect_stdout(sys.stderr):  # the results alone go to the output
            launch(Options(vehicle=vehicle), watcher.begin)
    except DisplayError as error:
        raise SettingError(str(error)) from None
    finally:
        watcher.close()
    if len(watcher.results) < len(runs):
        raise SettingError("the game was left, or its vehicles changed, before the last run ended.")
    return watcher.results
