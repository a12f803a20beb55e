"""Turns frames of any length into ticks of one length."""

from collections.abc import Callable

# The most that one frame makes up for. After a longer stall the simulation falls behind the clock.
MAX_CATCH_UP = 0.25  # s
_ROUNDING = 1e-9  # s; lets a frame of exactly one tick's length run exactly one


class FixedStep:
    def __init__(self, tick: Callable[[], None], tick_length: Callable[[], float]) -> None:
        self._tick = tick
        self._tick_length = tick_length  # asked each time: a tick may change it
        self._owed = 0.0  # s

    @property
    def blend(self) -> float:
        """Where to draw, from the previous tick (0) to the latest (1)."""
        return min(max(self._owed / self._tick_length(), 0.0), 1.0)

    def advance(self, seconds: float, time_scale: float = 1.0) -> None:
        self._owed += min(seconds, MAX_CATCH_UP) * time_scale
        while self._owed + _ROUNDING >= (length := self._tick_length()):
            self._owed -= length
            self._tick()
