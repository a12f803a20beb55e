"""Measures what each stage of a frame costs."""

import time
from collections.abc import Callable

_SMOOTHING = 0.1  # share of each new frame in the average


class Stopwatch:
    """`with stopwatch.stage(name):` times a stage. Time in an inner stage counts only there."""

    def __init__(self) -> None:
        self.clock: Callable[[], float] = time.perf_counter
        self.last_frame: dict[str, float] = {}  # s
        self.average: dict[str, float] = {}  # s per frame
        self._this_frame: dict[str, float] = {}
        self._open: list[str] = []  # the innermost last
        self._since = 0.0

    def stage(self, name: str) -> "Stopwatch":
        self._charge()
        self._open.append(name)
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._charge()
        self._open.pop()

    def end_frame(self) -> None:
        self.last_frame, self._this_frame = self._this_frame, {}
        for name in self.average | self.last_frame:
            spent = self.last_frame.get(name, 0.0)
            before = self.average.get(name, spent)
            self.average[name] = before + _SMOOTHING * (spent - before)

    def _charge(self) -> None:
        since, self._since = self._since, self.clock()
        if self._open:
            name = self._open[-1]
            self._this_frame[name] = self._this_frame.get(name, 0.0) + self._since - since
