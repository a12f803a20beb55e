"""Fits settings to logs by least squares, and says how well the logs determine each.

A log is cut into legs that each start from the logged state (multiple shooting). A trial car that
spins then spoils only the rest of one leg, and all the legs share each tick's Python.
"""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from game.lab.fitting.comparison import compare, rms
from game.lab.fitting.drive import Drive
from game.lab.fitting.follower import Leg
from game.lab.free import Free
from game.lab.setup import SENSOR, Setup
from game.lab.trial import Rig
from game.lab.workers import Workers
from physics.numerics import Floats
from physics.settings import SettingError

# The error that counts as 1 in each channel, in SI units: about what a good model leaves.
TOLERANCES = {
    "yaw_rate": math.radians(1.0),
    "sideslip": math.radians(0.4),
    "lateral_speed": 0.2,
    "lateral_acceleration": 1.0,
    "roll": math.radians(0.3),
    "roll_rate": math.radians(2.0),
    "pitch": math.radians(0.3),
    "speed": 0.3,
    "longitudinal_acceleration": 0.5,
}
_OTHER_TOLERANCE = 0.1  # of a channel's standard deviation
# A large change of a setting is its own size, or this much of its unit if that is more.
_LEAST_SCALES = {
    **{"m": 0.2, "s": 0.1, "deg": 1.0, "kg": 20.0, "N": 500.0, "N m": 50.0, "N/m": 10_000.0},
    **{"m2": 0.5, "rad": 0.02, "rad/s": 0.05, "m/s": 0.5, "m/s2": 1.0, "": 0.2},
}
_REACH = 10.0  # scales from its start, within which a setting stays
_STEP = 0.02  # scales; a tiny step would see only gear changes and ABS moving by a tick
_WIDE_STEP = 0.05  # scales, to each side, for the uncertainty
_PULL = 0.003  # tolerances RMS per scale from the start: it holds only what the log does not
_USUAL_SLOPE = 10.0  # tolerances per scale, up to which no slope is capped
_OUTLIER = 4.0  # tolerances, beyond which an error counts by its logarithm
_SPUN = _OUTLIER * math.asinh(10.0)  # each sample after a spin counts as 40 tolerances
_AGREEMENT = 0.8  # the share of its slopes with one sign on both sides, below which they are noise
_UNDETERMINED = 0.3  # scales of standard error
_MOST_TRIALS = 30  # steps of the optimiser
_SAMPLE_INTERVAL = 0.03  # s; a denser log is thinned
_LEG, _SETTLING = 20.0, 2.0  # s
_MOSTLY_SPUN = 0.15  # of the samples; a first car that is worse is fitted to short legs first
_SHORT_LEG, _MOST_SHORT_LEGS = 1.5, 40  # s, too short to spin in; and their number in a log


@dataclass(frozen=True)
class Estimate:
    free: Free
    value: float
    uncertainty: float | None  # one standard error; None if the logs do not determine it
    is_at_limit: bool


@dataclass(frozen=True)
class Outcome:
    estimates: list[Estimate]
    has_converged: bool
    trials: int


@dataclass(frozen=True)
class _Errors:
    """A task: one trial car's errors in tolerances, by channel. They are NaN after a spin."""

    drive: Drive
    rig: Rig
    sensors: Mapping[str, Any]
    legs: Sequence[Leg]

    def __call__(self) -> list[Floats]:
        sensors = self.drive.sensors(self.sensors)
        followed = self.drive.following(self.rig, sensors, self.legs).run()
        errors = []
        for name, pair in compare(self.drive, sensors, self.legs, followed).pairs.items():
            time, values = self.drive.signals[name]
            tolerance = TOLERANCES.get(name) or _OTHER_TOLERANCE * float(values.std()) or 1.0
            stride = max(int(_SAMPLE_INTERVAL / np.median(np.diff(time)) + 1e-6), 1)
            error = _OUTLIER * np.arcsinh((pair.simulated - pair.logged) / (tolerance * _OUTLIER))
            errors.append(np.where(pair.has_spun, np.nan, error)[::stride])
        return errors


def rig_of(setup: Setup) -> Rig:
    return Rig(setup.vehicle_spec(), None, setup.materials(), setup.rates())


def sensor_values(setup: Setup, drive: Drive) -> dict[str, Any]:
    """Those of the channels that this drive has."""
    given = setup.section(SENSOR).items()
    return {key: value for key, value in given if key.rpartition(".")[0] in drive.signals}


class _Problem:
    """A point has 1 for each setting at its start, and is measured in the settings' scales."""

    def __init__(
        self, drives: Sequence[Drive], setup: Setup, free: Sequence[Free], workers: Workers
    ) -> None:
        self._drives, self._setup, self._free, self._workers = drives, setup, free, workers
        self.starts, lows, highs = np.transpose([(f.start, f.low, f.high) for f in free])
        least = [_LEAST_SCALES.get(each.unit, 1.0) for each in free]
        self.scales = np.minimum(np.maximum(np.abs(self.starts), least), highs - lows)
        self.low = 1 + np.maximum((lows - self.starts) / self.scales, -_REACH)
        self.high = 1 + np.minimum((highs - self.starts) / self.scales, _REACH)
        self._limits, self.trials = (lows, highs), 0

    def cut_into(self, legs_of: Callable[[Drive], list[Leg]], point: Floats) -> None:
        self._legs = [legs_of(drive) for drive in self._drives]
        channels = self._run([point])[0]
        self.ends = np.cumsum([len(each) for each in channels or []])  # of each channel's errors
        self._last = point.copy(), np.concatenate(channels or [np.zeros(0)])

    def values(self, point: Floats) -> Floats:
        return np.asarray(np.clip(self.starts + (point - 1) * self.scales, *self._limits))

    def errors(self, point: Floats) -> Floats:
        if not np.array_equal(point, self._last[0]):
            self._last = point.copy(), self._errors_at([point])[0]
        return self._last[1]

    def residuals(self, point: Floats) -> Floats:
        errors = np.nan_to_num(self.errors(point), nan=_SPUN)
        return np.concatenate([errors / math.sqrt(len(errors)), _PULL * (point - 1)])

    def jacobian(self, point: Floats) -> Floats:
        slopes = self.slopes(point, np.where(point + _STEP <= self.high, _STEP, -_STEP))
        return np.vstack([slopes / math.sqrt(len(slopes)), _PULL * np.eye(len(point))])

    def slopes(self, point: Floats, steps: Floats) -> Floats:
        """Of the errors, with a column for each setting. What follows a spin has no slope.

        Where a car nearly spins, slopes are huge but hold for no useful step, so they are capped.
        """
        moved = self._errors_at(list(point + np.diag(steps)))
        slopes = np.nan_to_num((np.array(moved) - self.errors(point)).T / steps)
        cap = np.maximum(3 * np.percentile(np.abs(slopes), 95, axis=0), _USUAL_SLOPE)
        return np.asarray(np.clip(slopes, -cap, cap))

    def _errors_at(self, points: Sequence[Floats]) -> list[Floats]:
        refused = [np.full(self.ends[-1], np.nan)]
        return [np.concatenate(channels or refused) for channels in self._run(points)]

    def _run(self, points: Sequence[Floats]) -> list[list[Floats] | None]:
        """None for settings that make no vehicle, such as a centre of mass beyond an axle."""
        tasks: list[list[_Errors]] = []
        for point in points:
            values = zip(self._free, self.values(point).tolist(), strict=True)
            setup = self._setup.changed({each.key: value for each, value in values})
            try:
                rig, cuts = rig_of(setup), zip(self._drives, self._legs, strict=True)
                tasks.append([_Errors(d, rig, sensor_values(setup, d), legs) for d, legs in cuts])
            except SettingError:
                if not self.trials:
                    raise
                tasks.append([])
        self.trials += len(points)
        outcomes = iter(self._workers.run([task for own in tasks for task in own]))
        return [[errors for _ in own for errors in next(outcomes)] or None for own in tasks]


def estimate(
    drives: Sequence[Drive],
    setup: Setup,
    free: Sequence[Free],
    workers: Workers,
    on_step: Callable[[int, float], object] = lambda trials, error: None,
) -> Outcome:
    """`on_step` is given the number of trial cars so far, and the RMS error in tolerances."""
    from scipy.optimize import least_squares  # here, to keep it out of start-up

    problem = _Problem(drives, setup, free, workers)

    def jacobian(point: Floats) -> Floats:
        on_step(problem.trials, float(np.linalg.norm(problem.residuals(point))))
        return problem.jacobian(point)

    def solve(point: Floats, tolerance: float) -> tuple[Floats, bool]:
        bounds = problem.low, problem.high
        found = least_squares(
            problem.residuals,
            point,
            jacobian,
            bounds,
            ftol=tolerance,
            xtol=3e-4,
            max_nfev=_MOST_TRIALS,
        )
        return found.x, found.status > 0

    point: Floats = np.ones(len(free))
    problem.cut_into(_legs, point)
    if not len(problem.errors(point)):
        raise SettingError("the logs have no samples to fit. Give longer ones, or hold out less.")
    if np.isnan(problem.errors(point)).mean() > _MOSTLY_SPUN:
        problem.cut_into(_short_legs, point)
        point, _ = solve(point, 2e-2)
        problem.cut_into(_legs, point)
    point, has_converged = solve(point, 1e-3)

    spreads = _standard_errors(problem, point)
    at_limit = np.minimum(point - problem.low, problem.high - point) < _STEP / 4
    estimates = [
        Estimate(each, value, spread * scale if spread < _UNDETERMINED else None, is_at_limit)
        for each, value, spread, scale, is_at_limit in zip(
            free,
            problem.values(point).tolist(),
            spreads.tolist(),
            problem.scales.tolist(),
            at_limit.tolist(),
            strict=True,
        )
    ]
    return Outcome(estimates, has_converged, problem.trials)


def _legs(drive: Drive) -> list[Leg]:
    """With no logged speed to start from, a stretch is one leg."""
    legs = []
    for start, end in drive.stretches:
        count = max(round((end - start) / _LEG), 1) if "speed" in drive.signals else 1
        cuts = itertools.pairwise(np.linspace(start, end, count + 1).tolist())
        legs += [Leg(max(first - _SETTLING, start), first, last) for first, last in cuts]
    return legs


def _short_legs(drive: Drive) -> list[Leg]:
    if "speed" not in drive.signals:
        return _legs(drive)
    legs = [
        Leg(first, first, min(first + _SHORT_LEG, end))
        for start, end in drive.stretches
        for first in np.arange(start, end, _SHORT_LEG).tolist()
    ]
    return legs[:: len(legs) // _MOST_SHORT_LEGS + 1]


def _standard_errors(problem: _Problem, point: Floats) -> Floats:
    """In scales, by the sandwich estimator, allowing for each channel's autocorrelation.

    The pull to the start counts as a guess that is wrong by a whole scale, so a setting that only
    the pull holds has an error near 1. Of the slopes to its two sides, the lesser counts.
    """
    errors, unit = problem.errors(point), np.eye(len(point))
    above = np.where(point + _WIDE_STEP <= problem.high, _WIDE_STEP, -2 * _WIDE_STEP)
    below = np.where(point - _WIDE_STEP >= problem.low, -_WIDE_STEP, 2 * _WIDE_STEP)
    first, second = problem.slopes(point, above), problem.slopes(point, below)
    lesser = np.minimum(np.abs(first), np.abs(second))
    slopes = lesser * (np.sign(first) + np.sign(second)) / 2
    slopes *= np.square(slopes).sum(axis=0) > _AGREEMENT * np.square(lesser).sum(axis=0)

    pull = _PULL**2 * len(errors)
    scatter = pull**2 * unit
    cuts = problem.ends[:-1]
    for own, rows in zip(
        np.split(np.nan_to_num(errors), cuts), np.split(slopes, cuts), strict=True
    ):
        scatter += rms(own) ** 2 * _correlated_samples(own) * rows.T @ rows
    inverse = np.linalg.inv(slopes.T @ slopes + pull * unit)
    return np.asarray(np.sqrt(np.abs(np.diag(inverse @ scatter @ inverse))))


def _correlated_samples(errors: Floats) -> float:
    """How many samples are worth one independent one: the integrated autocorrelation time."""
    if not errors.any():
        return 1.0
    power = np.abs(np.fft.rfft(errors - errors.mean(), 2 * len(errors))) ** 2
    covariance = np.fft.irfft(power)[: len(errors)]
    positive = covariance[: max(int(np.argmax(covariance <= 0)), 1)]
    return float(2 * positive.sum() / positive[0] - 1) if positive[0] > 0 else 1.0
