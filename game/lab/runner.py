"""Runs a manoeuvre for a set-up.

result = measure("skidpad", Setup("sedan", changes={"tyre.pressure_kpa": 180}))
result["understeer_gradient"]
"""

from dataclasses import dataclass
from pathlib import Path

from game.lab.course import course
from game.lab.manoeuvres import MANOEUVRES
from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.results import Result, Verdict
from game.lab.setup import TEST, Setup
from game.lab.trial import IncompleteError, Rig, Ticks, Trial, UnsuitedError
from physics import Telemetry
from physics.settings import SettingError, build, suggestion

__all__ = ["Job", "Setup", "measure"]


@dataclass(frozen=True)
class Job:
    manoeuvre: str
    setup: Setup
    csv: Path | None = None  # a new file for its telemetry
    substeps: bool = False

    def kind(self) -> type[Manoeuvre]:
        if self.manoeuvre not in MANOEUVRES:
            raise SettingError(
                f"{self.manoeuvre}: no such manoeuvre.{suggestion(self.manoeuvre, MANOEUVRES)} "
                f"Give 'all', or one of: {', '.join(MANOEUVRES)}."
            )
        return MANOEUVRES[self.manoeuvre]

    def checked(self) -> tuple[Manoeuvre, Rig]:
        """Raises `SettingError` for anything that is wrong with it."""
        setup, kind = self.setup, self.kind()
        manoeuvre = build(kind, setup.section(TEST), self.manoeuvre, TEST)
        vehicle = setup.vehicle_spec()
        trailer = setup.trailer_spec(vehicle) if setup.trailer or kind.tows else None
        return manoeuvre, Rig(vehicle, trailer, setup.materials(), setup.rates())

    def start(self) -> tuple[Trial, Ticks[Result]]:
        """The caller steps the trial's world each time that the generator yields."""
        manoeuvre, rig = self.checked()
        trial = Trial(rig, course(manoeuvre.ground(rig)))
        return trial, self._drive(manoeuvre, trial)

    def run(self) -> Result:
        trial, ticks = self.start()
        return trial.finish(ticks)

    def _drive(self, manoeuvre: Manoeuvre, trial: Trial) -> Ticks[Result]:
        if self.csv:
            trial.logs.append(Telemetry(trial.car, substeps=self.substeps, path=self.csv))
        try:
            return (yield from manoeuvre.drive(trial))
        except IncompleteError as error:
            verdict = Verdict.SKIPPED if isinstance(error, UnsuitedError) else Verdict.FAILED
            return Result(verdict=verdict, note=str(error))
        finally:
            for log in trial.logs:
                log.close()


def measure(manoeuvre: str, setup: Setup | None = None) -> Result:
    return Job(manoeuvre, setup or Setup()).run()
