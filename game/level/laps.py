"""Times a vehicle round a level's circuits."""

import math
from collections.abc import Iterable

import numpy as np

from game.level.parts import Lap

GATE_SPACING = 60.0  # m
GATE_MARGIN = 12.0  # m beyond the road's edge within which a gate still counts


class LapTimer:
    """A lap counts if it passes every gate in order, so a short cut or a jump voids it."""

    def __init__(self, laps: Iterable[Lap]) -> None:
        self._circuits = [_gates(lap) for lap in laps]
        self.last: float | None = None  # s
        self.best: float | None = None
        self.finished = 0  # laps that counted
        self.circuit = 0  # the index of the last one whose start line was crossed
        self.void()

    def void(self) -> None:
        """Abandons the lap under way."""
        self.running: float | None = None  # s since the start line
        self._before: tuple[float, float, float] | None = None
        self._gates: list[_Gate] = []  # still to pass, the next one last
        self.started: float | None = None  # when the start line was crossed

    def update(self, time: float, x: float, y: float) -> None:
        before, self._before = self._before, (time, x, y)
        if before is None:
            return
        if self._gates and self._gates[-1].crossing(before[1:], (x, y)) is not None:
            self._gates.pop()
        for index, circuit in enumerate(self._circuits):
            share = circuit[0].crossing(before[1:], (x, y))
            if share is not None:
                moment = before[0] + share * (time - before[0])
                if self.started is not None and index == self.circuit and not self._gates:
                    self.last, self.finished = moment - self.started, self.finished + 1
                    self.best = min(self.best or math.inf, self.last)
                self.circuit, self._gates, self.started = index, circuit[:0:-1], moment
        self.running = None if self.started is None else time - self.started


class _Gate:
    def __init__(self, middle: list[float], ahead: list[float], reach: float) -> None:
        self._middle, self._ahead, self._reach = middle, ahead, reach

    def crossing(self, start: tuple[float, float], end: tuple[float, float]) -> float | None:
        """The share of a move at which it goes forwards through the gate, if it does."""
        (x, y), (dx, dy) = self._middle, self._ahead
        before, after = ((each[0] - x) * dx + (each[1] - y) * dy for each in (start, end))
        if before < 0 <= after and abs((end[1] - y) * dx - (end[0] - x) * dy) < self._reach:
            return before / (before - after)
        return None


def _gates(lap: Lap) -> list[_Gate]:
    points = lap.in_world(lap.points)
    steps = np.diff(points, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    count = max(round(lengths.sum() / GATE_SPACING), 3)
    return [
        _Gate(points[n].tolist(), (steps[n] / lengths[n]).tolist(), lap.width / 2 + GATE_MARGIN)
        for n in np.arange(count) * len(steps) // count
    ]
