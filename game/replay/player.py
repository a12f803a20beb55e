"""Shows a replay in the game, round and round, while the drive waits."""

import math

import numpy as np

from game.replay.replay_file import Replay
from game.session import Sandbox


class Player:
    def __init__(self, sandbox: Sandbox, replay: Replay, last_seconds: float = math.inf) -> None:
        """It starts, and starts again, `last_seconds` before the end."""
        self._sandbox, self.replay = sandbox, replay
        self._drive = sandbox.level, sandbox.world, sandbox.car, sandbox.station
        self._index = self._opening = int(np.argmax(replay.times >= self.span[1] - last_seconds))

    def start(self) -> None:
        replay = self.replay
        self._sandbox.show(replay.level, replay.world, replay.show(self._opening), self._advance)

    @property
    def span(self) -> tuple[float, float]:
        return self.replay.times[0], self.replay.times[-1]

    def seek(self, time: float) -> None:
        self._show(int(np.abs(self.replay.times - time).argmin()))
        self._sandbox.time_jumped()

    def end(self) -> None:
        """Back to the drive, as it was left."""
        level, world, car, station = self._drive
        self._sandbox.show(level, world, car)
        self._sandbox.station = station

    def _advance(self) -> None:
        if self._index + 1 < len(self.replay.times):
            self._show(self._index + 1)
        else:
            self.seek(self.replay.times[self._opening])

    def _show(self, index: int) -> None:
        self._index = index
        car = self.replay.show(index)
        if car is not self._sandbox.car:
            self._sandbox.follow(car)
