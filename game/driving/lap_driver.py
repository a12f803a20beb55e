"""Follows a racing line at the limit, and learns from each lap how fast to take each part."""

import math

import numpy as np

from game.driving.envelope import Envelope, SpeedProfile
from game.driving.limit_driver import MOST_TRANSFER, Handling, LimitDriver, clamp
from game.driving.racing_line import RacingLine
from game.driving.track import smoothed
from physics import Vehicle
from physics.numerics import Floats

_FIRST_USAGE = 0.92  # of the envelope, on the first lap
_MOST_USAGE = 1.1
_BRAKING_RESERVE = 0.08  # of the braking; a corner cannot be saved once the brakes are late
_LEARNING = 0.1  # change in the logarithm of the usage, per logarithm of the strain
_STEPS = -0.15, 0.05  # the most that it changes in a lap
_BLAMED = 2.0, 0.5  # s before and after a strain, in which the speed is held to have caused it
# A strain is 1 at each of these.
_FRONT_EFFORT, _REAR_SLIP = 0.85, 0.72  # of the slip angle at the tyres' peak
_DRIVEN_REAR_SLIP = 1.05  # the same on the throttle, which is eased well short of this
_WIDE, _OFFSET = 0.6, 1.2  # m from the line: outward in a bend, and any way
_BRAKING_SLIP = 0.85  # of the combined slip at that peak
_OVERSPEED = 0.04  # of the planned speed

_PATH_FREQUENCY, _PATH_DAMPING = 1.8, 0.9  # rad/s at most, and the ratio, of closing an offset
_CLEAR_TURN = 0.5  # of the lateral limit; in a gentler bend, less of an offset counts as wide
_STEER_LEARNING, _STEER_SMOOTHING = 0.7, 0.25  # the share of a lap's corrections kept, and s
_SPEED_RESPONSE = 4.0  # 1/s
_PEDAL_LEAD = 0.1  # s
_WIDE_SLOWING = 0.04  # share of its speed given up for each metre that it runs wide


class LapDriver:
    """Call `start`, and then `update` before each tick.

    It is at full throttle, or the most that the tyres take, wherever it is under the planned
    ceiling. So the lap time comes from the vehicle's power and traction, and not from the plan.
    """

    def __init__(
        self, car: Vehicle, line: RacingLine, envelope: Envelope, handling: Handling
    ) -> None:
        self.car, self.line, self._envelope, self._handling = car, line, envelope, handling
        chords = np.roll(line.points, -1, axis=0) - line.points
        tangents = (chords + np.roll(chords, 1, axis=0)) @ (1, 1j)
        self._headings = np.angle(tangents).tolist()
        self._points, self._chords = line.points.tolist(), chords.tolist()
        self._curvature: list[float] = line.curvature.tolist()
        self._steps: list[float] = line.steps.tolist()
        self._count = len(line.steps)
        self.usage = np.full(self._count, _FIRST_USAGE)
        self._correction = [0.0] * self._count  # 1/m, learnt, added to the line's curvature
        self._plan()

    def start(self, section: int, pace: float) -> None:
        """Puts the vehicle on the line, at a share of the planned speed."""
        index = section % self._count
        place = (*self._points[index], self.line.heights[index] + 1.0)
        self.car.teleport(place, self._headings[index], pace * self.profile.speeds[index])
        self.limit_driver = LimitDriver(self.car, self._handling)
        self.progress = float(section)  # sections passed, counting on from lap to lap
        self.offset = 0.0  # m to the left of the line

    def update(self) -> None:
        driver = self.limit_driver
        driver.sense()
        feel, grip = driver.feel, driver.grip
        index, skew = self._locate(feel.x, feel.y, feel.course)
        speed = max(feel.speed, 1.0)

        lag = driver.lag
        frequency = min(_PATH_FREQUENCY, 0.6 / lag, speed / 4.0)
        bend = self._ahead(self._curvature, speed * lag)
        closing = frequency * clamp(self.offset, 3.0) + 2 * _PATH_DAMPING * speed * math.sin(skew)
        self._feedback[index] = -frequency * closing / speed**2
        curvature = bend + self._ahead(self._correction, speed * lag) + self._feedback[index]
        driver.turn(speed**2 * curvature, float(self.line.bank[index]))

        wide = -clamp(speed**2 * bend / (_CLEAR_TURN * grip.lateral), 1.0) * self.offset
        ceiling = self._ahead(self._ceiling, 0.0)
        error = ceiling * (1.0 - _WIDE_SLOWING * max(wide - _WIDE, 0.0)) - speed
        driver.accelerate(self._ahead(self._slopes, speed * _PEDAL_LEAD) + _SPEED_RESPONSE * error)

        # Slip that the throttle adds is no sign of too much speed. If it counted as one, more power
        # would slow the bends. The fourth powers leave a strain out until it nears its limit.
        rear_slip, is_driven = abs(feel.rear_slip) / grip.rear_peak, self.car.controls.throttle > 0
        strains = (
            driver.effort / _FRONT_EFFORT,
            (rear_slip / _DRIVEN_REAR_SLIP) ** 4 if is_driven else rear_slip / _REAR_SLIP,
            (feel.transfer / MOST_TRANSFER) ** 4,
            max(wide / _WIDE, abs(self.offset) / _OFFSET),
            (speed / ceiling - 1.0) / _OVERSPEED,
            driver.is_braking * max(feel.front_saturation, feel.rear_saturation) / _BRAKING_SLIP,
        )
        self._strain[index] = max(self._strain[index], *strains)

    def blame(self) -> None:
        """Notes that it lost control here."""
        self._strain[math.floor(self.progress) % self._count] = math.inf

    def learn(self) -> None:
        """Plans to go faster where the last lap had grip in hand, and slower where it had none."""
        from scipy.ndimage import maximum_filter1d  # here, to keep it out of start-up

        times = np.cumsum(self.line.steps / self.profile.speeds)
        clock, interval = np.linspace(0, times[-1], 4 * self._count, endpoint=False, retstep=True)
        strain = np.interp(clock, times, np.clip(self._strain, 0.1, 100.0), period=times[-1])
        before, after = (round(each / interval) for each in _BLAMED)
        strain = maximum_filter1d(strain, before + after + 1, mode="wrap")
        change = np.clip(-_LEARNING * np.log(np.roll(strain, (after - before) // 2)), *_STEPS)
        change = np.interp(times, clock, smoothed(change, after))
        self._learn_steering(times, clock, strain)
        self.usage = np.minimum(self.usage * np.exp(change), _MOST_USAGE)
        self._plan()

    def _learn_steering(self, times: Floats, clock: Floats, strain: Floats) -> None:
        """Iterative learning control: what it had to correct, it will do unprompted."""
        feedback = np.array(self._feedback)
        is_known = ~np.isnan(feedback)
        feedback = np.interp(clock, times[is_known], feedback[is_known], period=times[-1])
        feedback /= np.maximum(strain, 1.0) ** 2  # steering is no cure for too much speed
        smooth = smoothed(feedback, _STEER_SMOOTHING / clock[1])
        change = np.interp(times, clock, smooth) * _STEER_LEARNING
        self._correction = (change + self._correction).tolist()

    def _plan(self) -> None:
        self.profile = SpeedProfile(self.line, self._envelope, self.usage, _BRAKING_RESERVE)
        ceiling, steps = self.profile.ceiling, self.line.steps
        slopes = (np.roll(ceiling, -1) ** 2 - ceiling**2) / (2 * steps)  # m/s2
        self._ceiling = ceiling.tolist()
        self._slopes = np.minimum((slopes + np.roll(slopes, 1)) / 2, 3.0).tolist()
        self._strain, self._feedback = [0.0] * self._count, [math.nan] * self._count

    def _locate(self, x: float, y: float, course: float) -> tuple[int, float]:
        """Moves on along the line, so a crossing does not mislead it. Gives the course's error."""
        for section in range(math.floor(self.progress), math.floor(self.progress) + self._count):
            index = section % self._count
            (start_x, start_y), (east, north) = self._points[index], self._chords[index]
            length = self._steps[index]
            share = ((x - start_x) * east + (y - start_y) * north) / length**2
            if share < 1.0:
                break
        share = max(share, 0.0)
        self.progress = section + share
        self.offset = (east * (y - start_y) - north * (x - start_x)) / length
        first, second = self._headings[index], self._headings[(index + 1) % self._count]
        heading = first + share * math.remainder(second - first, math.tau)
        return index, math.remainder(course - heading, math.tau)

    def _ahead(self, values: list[float], distance: float) -> float:
        section = math.floor(self.progress)
        distance += (self.progress - section) * self._steps[section % self._count]
        while distance > (step := self._steps[section % self._count]):
            section, distance = section + 1, distance - step
        first, second = values[section % self._count], values[(section + 1) % self._count]
        return first + (second - first) * distance / step
