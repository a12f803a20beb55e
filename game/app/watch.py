"""Shows a study's runs in the game, one after another."""

import contextlib
import sys
from functools import partial

from game.app.launch import Options, launch
from game.console import Console
from game.lab.results import Result
from game.lab.study import Study
from game.lab.trial import Ticks, Trial
from game.render.window import DisplayError
from game.session import Sandbox
from physics.settings import SettingError


class Watch:
    def __init__(self, study: Study) -> None:
        self._study = study
        self.results: list[Result] = []
        self._ticks: Ticks[Result] | None = None

    def begin(self, console: Console, sandbox: Sandbox) -> None:
        self._console, self._sandbox = console, sandbox
        self._next_job()

    def close(self) -> None:
        if self._ticks:
            self._ticks.close()

    def _next_job(self) -> None:
        sandbox, study, number = self._sandbox, self._study, len(self.results)
        job, variant = study.jobs[number], study.variants[number % len(study.variants)]
        trial, self._ticks = job.start()
        for vehicle in trial.vehicles:
            sandbox.check(vehicle.spec)
        sandbox.show(
            trial.level, trial.world, trial.car, partial(self._advance, trial, self._ticks)
        )
        self._console.print(f"{job.manoeuvre}: {variant.label}")

    def _advance(self, trial: Trial, ticks: Ticks[Result]) -> None:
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
            if len(self.results) < len(self._study.jobs):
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


def watch(study: Study) -> bool:
    """Gives the study its results. False if the game was left, or its vehicles changed, first."""
    watcher = Watch(study)
    try:
        with contextlib.redirect_stdout(sys.stderr):  # the results alone go to the output
            launch(Options(vehicle=study.jobs[0].setup.vehicle), watcher.begin)
    except DisplayError as error:
        raise SettingError(str(error)) from None
    finally:
        watcher.close()
    if len(watcher.results) < len(study.jobs):
        return False
    study.take(watcher.results)
    return True
