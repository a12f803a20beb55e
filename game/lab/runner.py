"""Runs a manoeuvre for a set-up.

result = measure("skidpad", Setup("sedan", changes={"tyre.pressure_kpa": 180}))
result["understeer_gradient"]
"""

import csv
import io
import tempfile
import warnings
from dataclasses import dataclass, replace
from pathlib import Path

import physics
from game.driving.driver import for_a_driver
from game.lab.manoeuvres import MANOEUVRES
from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.preset_notes import PRESET_KEYS, preset_note
from game.lab.results import Result, Verdict
from game.lab.setup import TEST, Setup
from game.lab.trial import IncompleteError, Rig, Ticks, Trial, UnsuitedError
from physics import Telemetry, load_vehicle
from physics.settings import SettingError, build, normal_name, suggestion, write_atomically

__all__ = ["Job", "Setup", "measure"]


@dataclass(frozen=True)
class Task:
    """A job with all that it needs from files read in, so that any machine can run it."""

    manoeuvre: Manoeuvre
    rig: Rig
    csv: Path | None
    substeps: bool

    def __call__(self) -> tuple[Result, bytes]:
        """The result, and the content for `csv`, which is a path on the caller's machine."""
        if not self.csv:
            return self.run(), b""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "run.csv"
            return replace(self, csv=path).run(), path.read_bytes() if path.exists() else b""

    def start(self) -> tuple[Trial, Ticks[Result]]:
        """The caller steps the trial's world each time that the generator yields."""
        rig = replace(self.rig, vehicle=for_a_driver(self.rig.vehicle))
        trial = Trial(rig, self.manoeuvre.level(rig))
        return trial, self._drive(trial)

    def run(self) -> Result:
        trial, ticks = self.start()
        return trial.finish(ticks)

    def _drive(self, trial: Trial) -> Ticks[Result]:
        if self.csv and self.manoeuvre.drives:
            trial.logs.append(Telemetry(trial.car, substeps=self.substeps, path=self.csv))
        try:
            result = yield from self.manoeuvre.drive(trial)
        except IncompleteError as error:
            verdict = Verdict.SKIPPED if isinstance(error, UnsuitedError) else Verdict.FAILED
            return Result(verdict=verdict, note=str(error))
        finally:
            for log in trial.logs:
                log.close()
        if self.csv and result.table and not self.manoeuvre.drives:
            text = io.StringIO()
            rows = zip(*(column.tolist() for column in result.table.values()), strict=True)
            csv.writer(text, lineterminator="\n").writerows([list(result.table), *rows])
            write_atomically(self.csv, text.getvalue())
        return result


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

    def checked(self) -> Task:
        """Raises `SettingError` for anything that is wrong with it."""
        setup, kind = self.setup, self.kind()
        manoeuvre = build(kind, setup.section(TEST), self.manoeuvre, TEST)
        vehicle = setup.vehicle_spec()
        trailer = setup.trailer_spec(vehicle) if setup.trailer or kind.tows else None
        for spec in filter(None, (vehicle, trailer)):
            _warn_of_unused_preset(spec, setup)
        if setup.changes and (note := physics.resize_note(load_vehicle(setup.vehicle), vehicle)):
            warnings.warn(note, physics.PresetWarning, stacklevel=2)
        level = setup.circuit() if kind.takes_level else None
        rig = Rig(vehicle, trailer, setup.materials(), setup.rates(), level)
        return Task(manoeuvre, rig, self.csv, self.substeps)

    def start(self) -> tuple[Trial, Ticks[Result]]:
        return self.checked().start()

    def run(self) -> Result:
        return self.checked().run()


def _warn_of_unused_preset(spec: physics.VehicleSpec, setup: Setup) -> None:
    """Only of one that the user chose: a shipped vehicle's is meant for hard ground."""
    is_shipped = spec.path.parent == physics.assets.folder("models")
    given = map(normal_name, [*setup.changes, *(() if is_shipped else spec.values)])
    materials = map(physics.shipped_materials().materials.__getitem__, setup.materials())
    if any(key.endswith(PRESET_KEYS) for key in given) and (note := preset_note(spec, materials)):
        warnings.warn(note, physics.PresetWarning, stacklevel=2)


def measure(manoeuvre: str, setup: Setup | None = None) -> Result:
    return Job(manoeuvre, setup or Setup()).run()
