"""Shows a study's runs in the game, one after another."""

import contextlib
import sys
from functools import partial

from game.app.launch import Options, launch
from game.lab.results import Result
from game.lab.study import Study
from game.lab.trial import Ticks, Trial
from game.render.window import DisplayError
from game.session import Session
from physics.settings import SettingError


class Watch:
    def __init__(self, study: Study) -> None:
        self._study = study
        self.results: list[Result] = []
        self._ticks: Ticks[Result] | None = None

    def begin(self, session: Session) -> None:
        self._session = session
        self._next_job()

    def close(self) -> None:
        if self._ticks:
            self._ticks.close()

    def _next_job(self) -> None:
        session, study, number = self._session, self._study, len(self.results)
        job, variant = study.jobs[number], study.variants[number % len(study.variants)]
        trial, self._ticks = job.start()
        for vehicle in trial.vehicles:
            session.check(vehicle.spec)
        session.show(
            trial.level, trial.world, trial.car, partial(self._advance, trial, self._ticks)
        )
        session.console.print(f"{job.manoeuvre}: {variant.label}")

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
                self._session.cut()
            trial.world.step()

    def _leave(self) -> None:
        self._session.director = None
        self._session.console.submit("quit")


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
