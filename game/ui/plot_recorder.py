"""Keeps the recent past of the channels that are plotted."""

import contextlib

import numpy as np

import physics
from game.session import Clock, Sandbox
from game.ui.channels import CHANNELS
from physics.numerics import Floats

MAX_SAMPLES = 30_000


class Recorder:
    """While it is on, it samples its channels at the end of every substep of the driven car."""

    def __init__(self, sandbox: Sandbox, clock: Clock, names: list[str]) -> None:
        self.names = names
        self._sandbox = sandbox
        self._group: physics.WheelGroup | None = None
        self._substep = 0
        self._clear()
        clock.after_step.append(self._after_tick)
        sandbox.after_vehicle.append(self._follow_car)

    def switch(self, is_on: bool) -> None:
        if is_on and self._group is None:
            self._group = self._sandbox.car.group
            self._group.attach(self._before_substep)
            self._clear()
        elif not is_on and self._group is not None:
            self._group.detach(self._before_substep)
            self._group = None

    def choose(self, names: list[str]) -> None:
        self.names = names
        self._clear()

    def recent(self, seconds: float) -> tuple[Floats, dict[str, Floats]]:
        """Times in s, and for each channel a row of samples for each of its values."""
        rows = self._rows[: self._count]
        rows = rows[np.searchsorted(rows[:, 0], self._sandbox.world.time - seconds) :]
        columns = np.ascontiguousarray(rows.T)
        blocks = np.split(columns[1:], np.cumsum(self._widths)[:-1])
        return columns[0], dict(zip(self.names, blocks, strict=False))

    def _clear(self) -> None:
        self._wheel_count = len(self._sandbox.car.wheels)
        self._widths = [len(CHANNELS[name].read(self._sandbox.car)) for name in self.names]
        self._rows = np.empty((MAX_SAMPLES, 1 + sum(self._widths)))
        self._count = 0

    def _follow_car(self) -> None:
        if self._group is not None:
            with contextlib.suppress(RuntimeError):  # the old car may have gone, hook and all
                self._group.detach(self._before_substep)
            self._group = None
            self.switch(True)

    def _before_substep(self, group: physics.WheelGroup) -> None:
        if self._substep:
            self._sample(self._sandbox.world.time + self._substep * group.step_length)
        self._substep += 1

    def _after_tick(self) -> None:
        if self._group is not None:
            self._substep = 0
            self._sample(self._sandbox.world.time)

    def _sample(self, time: float) -> None:
        car = self._sandbox.car
        if len(car.wheels) != self._wheel_count:
            self._clear()
        if self._count and time <= self._rows[self._count - 1, 0]:  # it was rewound
            self._count = int(np.searchsorted(self._rows[: self._count, 0], time))
        if self._count == MAX_SAMPLES:
            self._count //= 2
            self._rows[: self._count] = self._rows[self._count :]
        self._rows[self._count] = [
            time,
            *(x for name in self.names for x in CHANNELS[name].read(car)),
        ]
        self._count += 1
