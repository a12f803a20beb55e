"""Measures what each stage of a frame costs."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_SMOOTHING = 0.1  # share of each new frame in the average


class Stopwatch:
    def __init__(self) -> None:
        self.average: dict[str, float] = {}  # s per frame
        self._this_frame: dict[str, float] = {}

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self._this_frame[name] = self._this_frame.get(name, 0.0) + time.perf_counter() - start

    def end_frame(self) -> None:
        for name in self.average | self._this_frame:
            spent = self._this_frame.pop(name, 0.0)
            before = self.average.get(name, spent)
            self.average[name] = before + _SMOOTHING * (spent - before)
