"""Runs a manoeuvre for a set-up.

result = measure("skidpad", Setup("sedan", changes={"tyre.pressure_kpa": 180}))
result["understeer_gradient"]
"""

import warnings
from dataclasses import dataclass
from pathlib import Path

import physics
from game.lab.course import course
from game.lab.manoeuvres import MANOEUVRES
from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.preset_notes import PRESET_KEYS, preset_note
from game.lab.results import Result, Verdict
from game.lab.setup import TEST, Setup
from game.lab.trial import IncompleteError, Rig, Ticks, Trial, UnsuitedError
from physics import Telemetry
from physics.settings import SettingError, build, normal_name, suggestion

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
        for spec in filter(None, (vehicle, trailer)):
            _warn_of_unused_preset(spec, setup)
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


def _warn_of_unused_preset(spec: physics.VehicleSpec, setup: Setup) -> None:
    """Only of one that the user chose: a shipped vehicle's is meant for hard ground."""
    is_shipped = spec.path.parent == physics.assets.folder("models")
    given = map(normal_name, [*setup.changes, *(() if is_shipped else spec.values)])
    materials = map(physics.shipped_materials().materials.__getitem__, setup.materials())
    if any(key.endswith(PRESET_KEYS) for key in given) and (note := preset_note(spec, materials)):
        warnings.warn(note, physics.PresetWarning, stacklevel=2)


def measure(manoeuvre: str, setup: Setup | None = None) -> Result:
    return Job(manoeuvre, setup or Setup()).run()
