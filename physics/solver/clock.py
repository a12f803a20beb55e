"""A world's time and rates."""

import warnings
from typing import NamedTuple

from physics.settings import checks
from physics.solver.stepping import LONGEST_SUBSTEP, MAX_SUBSTEPS, wanted_substeps
from physics.solver.tables import Tables


class SimulationWarning(UserWarning):
    """The simulation goes on, but not quite as it was asked to."""


class Epoch(NamedTuple):
    """The last change of the tick rate. Time is counted from it, so that no error builds up."""

    tick: int
    time: float  # s
    rate: float  # Hz since then


class Clock:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.tick_count, self.epoch = 0, Epoch(0, 0.0, 1.0)
        self.is_in_hook = False

    @property
    def time(self) -> float:
        return self.epoch.time + (self.tick_count - self.epoch.tick) / self.epoch.rate

    @time.setter
    def time(self, time: float) -> None:
        self.epoch = Epoch(self.tick_count, time, self.epoch.rate)

    @property
    def tick_length(self) -> float:
        return 1 / self.epoch.rate

    @property
    def wheel_rate(self) -> float:
        return float(self._tables.tick.wheel_rate)

    def set_tick_rate(self, rate: float) -> None:
        self.refuse_in_hook("change the tick rate")
        rate = checks.finite("tick_rate", rate, 1 / (MAX_SUBSTEPS * LONGEST_SUBSTEP), 10_000)
        self.epoch, self._tables.tick.length = Epoch(self.tick_count, self.time, rate), 1 / rate
        own_rates = self._tables.state.groups["simulation"]["wheel_rate"]
        self.check_wheel_rate(max(self.wheel_rate, own_rates.max()))

    def set_wheel_rate(self, rate: float) -> None:
        self._tables.tick.wheel_rate = checks.finite("wheel_rate", rate, 1e-3)
        self.check_wheel_rate(rate)

    def check_wheel_rate(self, rate: float) -> None:
        if wanted_substeps(rate, self.tick_length) > MAX_SUBSTEPS:
            warnings.warn(
                f"a wheel rate of {rate:g} Hz needs more than {MAX_SUBSTEPS} substeps a tick, so "
                f"wheels run at {MAX_SUBSTEPS * self.epoch.rate:g} Hz. Raise the tick rate.",
                SimulationWarning,
                stacklevel=4,
            )

    def refuse_in_hook(self, action: str) -> None:
        if self.is_in_hook:
            raise RuntimeError(f"a substep hook cannot {action}: do that between steps")
