"""Finds which way a wheel's motor turns it, by a gentle pulse in each direction."""

from collections.abc import Generator, Iterator

from game.input.force_feedback import GENTLE
from physics.numerics import clamp
from physics.settings import SettingError

_RISE = 2.0  # s to the strongest force; slow, so that a strong motor needs only a little
_LONGEST_PULSE = 2.5  # s
_LONGEST_STEP = 1 / 30  # s; a stall must not make the force jump
_MOVED = 0.01  # of the travel from centre to stop: 4.5 degrees of a 900 degree wheel
_STILL = _MOVED / 4  # within `_STILL_TIME`
_STILL_TIME, _LONGEST_WAIT = 0.4, 4.0  # s


class MotorCheck:
    """A pulse ends as soon as the wheel has moved. One pulse could be fooled by a hand on the
    rim, so the two must move it opposite ways.
    """

    def __init__(self) -> None:
        self.force = 0.0  # to send to the motor
        self.sign = 0  # once found: 1 if a positive force raises the reading, else -1
        self._reading = self._dt = 0.0
        self._frames = self._run()

    def update(self, reading: float, dt: float) -> None:
        """Call it every frame. It raises `SettingError` if the direction cannot be told."""
        self._reading, self._dt = reading, dt
        self.force = next(self._frames, 0.0)

    def _run(self) -> Iterator[float]:
        forward = yield from self._pulse(1)
        backward = yield from self._pulse(-1)
        if forward == backward:
            raise SettingError("the wheel turned the same way for both pulses. Let go of it.")
        self.sign = forward

    def _pulse(self, direction: int) -> Generator[float, None, int]:
        yield from self._wait_until_still()
        start, time = self._reading, 0.0
        while abs(self._reading - start) < _MOVED:
            if time > _LONGEST_PULSE:
                raise SettingError(
                    "the wheel did not turn. Centre it, let go, and in its driver turn the force "
                    "up and any centring spring off."
                )
            time += clamp(self._dt, 0.0, _LONGEST_STEP)
            yield direction * GENTLE * min(time / _RISE, 1.0)
        return 1 if self._reading > start else -1

    def _wait_until_still(self) -> Iterator[float]:
        place, still, waited = self._reading, 0.0, 0.0
        while still < _STILL_TIME:
            if waited > _LONGEST_WAIT:
                raise SettingError("the wheel keeps moving. Let go of it.")
            yield 0.0
            still, waited = still + self._dt, waited + self._dt
            if abs(self._reading - place) > _STILL:
                place, still = self._reading, 0.0
