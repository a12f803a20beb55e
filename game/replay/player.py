"""Shows a replay in the game, round and round, while the drive waits."""

import numpy as np

from game.replay.replay_file import Replay
from game.session import Session


class Player:
    def __init__(self, session: Session, replay: Replay) -> None:
        self._session, self.replay = session, replay
        self._drive = session.level, session.world, session.car, session.station
        self._index = 0

    def start(self) -> None:
        replay = self.replay
        self._session.show(replay.level, replay.world, replay.show(0), self._advance)

    @property
    def span(self) -> tuple[float, float]:
        return self.replay.times[0], self.replay.times[-1]

    def seek(self, time: float) -> None:
        self._show(int(np.abs(self.replay.times - time).argmin()))
        self._session.time_jumped()

    def end(self) -> None:
        """Back to the drive, as it was left."""
        level, world, car, station = self._drive
        self._session.show(level, world, car)
        self._session.station = station

    def _advance(self) -> None:
        if self._index + 1 < len(self.replay.times):
            self._show(self._index + 1)
        else:
            self.seek(self.span[0])

    def _show(self, index: int) -> None:
        self._index = index
        car = self.replay.show(index)
        if car is not self._session.car:
            self._session.follow(car)
