"""A tyre by itself, for Python: its steady forces on arrays, with no world."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from physics.settings import Table
from physics.tyre.law import steady_forces
from physics.tyre.records import TyreParams
from physics.tyre.steady import OperatingPoint, TyreForces
from physics.tyre.tir.reader import TyreFile

_PRESET_SPEED = 20.0  # m/s


@dataclass(frozen=True)
class TyreModel:
    """From `physics.load_tyre`, or `wheel.tyre_model`."""

    params: TyreParams

    @property
    def file(self) -> TyreFile | None:
        """What was read of its .tir file; None for a preset."""
        return self.params.tir

    @property
    def nominal_load(self) -> float:
        """N"""
        return self.params.nominal_load

    @property
    def pressure(self) -> float:
        """Pa"""
        return self.params.pressure

    @property
    def speed(self) -> float:
        """m/s at which it was measured."""
        return self.file.coefficients.longvl if self.file else _PRESET_SPEED

    def forces(
        self,
        load: ArrayLike,
        slip_ratio: ArrayLike,
        slip_angle: ArrayLike,
        inclination: ArrayLike = 0.0,
        pressure: ArrayLike | None = None,
        speed: ArrayLike | None = None,
    ) -> TyreForces:
        """SI units and ISO axes. The arguments broadcast, and None takes the tyre's own."""
        given: Table = {
            "load": load,
            "slip_ratio": slip_ratio,
            "slip_angle": slip_angle,
            "inclination": inclination,
            "pressure": self.pressure if pressure is None else pressure,
            "speed": self.speed if speed is None else speed,
        }
        for name, value in given.items():
            if not np.isfinite(np.asarray(value, float)).all():
                raise ValueError(f"{name} must be finite numbers")
        return steady_forces(self.params, self.params.friction, OperatingPoint(**given))
