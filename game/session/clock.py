"""Simulated time: when ticks run, and the commands that pause, step and slow it."""

from collections.abc import Callable
from dataclasses import dataclass

from game.console import Console, values
from game.session.listeners import Listeners, notify
from game.session.loop import FixedStep
from physics.settings import setting


@dataclass(frozen=True)
class Pace:
    time_scale: float = setting(1.0, "Simulated seconds per real second", "", 0.01, 8)


class Clock:
    def __init__(
        self, console: Console, simulate: Callable[[], None], tick_length: Callable[[], float]
    ) -> None:
        """`simulate` advances the world by one tick. The console's scripts wait on this clock."""
        self.paused = False
        self.after_step: Listeners = []
        self.each_tick: Listeners = []  # paused or not
        self._console, self._simulate, self._tick_length = console, simulate, tick_length
        self._fixed_step = FixedStep(self._tick, tick_length)
        self._pace = console.registry.declare("", Pace, saved=False)
        command = console.registry.command
        command("pause", "[on|off]", "Stop or restart time", self._pause, lambda: ["on", "off"])
        command("step", "[TICKS]", "Pause, and run one tick or several", self._run_ticks)

    @property
    def time_scale(self) -> float:
        return self._pace.value.time_scale

    @property
    def blend(self) -> float:
        """Where to draw, from the previous tick (0) to the latest (1)."""
        return 1.0 if self.paused else self._fixed_step.blend

    def advance(self, seconds: float) -> None:
        """Runs the commands and ticks that are due after a frame of this length."""
        self._console.run_due()
        self._fixed_step.advance(seconds, self.time_scale)

    def step(self) -> None:
        """One tick, paused or not, and then the commands that were waiting for it."""
        self._simulate()
        notify(self.after_step)
        self._console.advance(self._tick_length())

    def _tick(self) -> None:
        notify(self.each_tick)
        if self.paused:
            self._console.advance(self._tick_length(), was_skipped=True)
        else:
            self.step()

    def _pause(self, state: str = "") -> None:
        self.paused = values.switch(state, "the state") if state else not self.paused

    def _run_ticks(self, ticks: str = "1") -> None:
        count = values.count(ticks, "TICKS", 1, 100_000)
        self.paused = True
        for _ in range(count):
            self.step()
