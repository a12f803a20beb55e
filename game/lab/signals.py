"""Measures taken from sampled signals."""

import math
from typing import NamedTuple

import numpy as np

from physics.numerics import Floats


class Mode(NamedTuple):
    frequency: float  # Hz, undamped
    damping: float  # ratio; negative grows
    energy: float  # its sum of squares in the signal


class StepResponse(NamedTuple):
    steady: float
    response_time: float | None  # s until it first reaches 90% of `steady`
    overshoot: float  # share of `steady`


def crossing(x: Floats, y: Floats, level: float) -> float | None:
    """Where `y` first reaches `level` from below, between samples; None if it never does."""
    reached = np.flatnonzero(y >= level)
    if not len(reached):
        return None
    around = slice(max(reached[0] - 1, 0), reached[0] + 1)
    return float(np.interp(level, y[around], x[around]))


def slope(x: Floats, y: Floats) -> float:
    return float(np.polyfit(x, y, 1)[0])


def moving_mean(signal: Floats, count: int) -> Floats:
    """Centred on each sample. Near the ends it takes in fewer."""
    sums, index = np.concatenate([[0.0], np.cumsum(signal)]), np.arange(len(signal))
    first, end = np.maximum(index - count // 2, 0), np.minimum(index + count // 2 + 1, len(signal))
    return np.asarray((sums[end] - sums[first]) / (end - first))


def final_mean(time: Floats, signal: Floats, seconds: float = 1.0) -> float:
    return float(signal[time >= time[-1] - seconds].mean())


def step_response(time: Floats, signal: Floats) -> StepResponse:
    steady = final_mean(time, signal)
    return StepResponse(
        steady, crossing(time, signal / steady, 0.9), float((signal / steady).max() - 1)
    )


def modes(signal: Floats, interval: float, order: int) -> list[Mode]:
    """The damped sines in a free response, strongest first, by the matrix pencil method.

    `order` counts two for each sine and one for each offset or decay. Unlike the decrement of
    peaks, it is not misled by a drifting mean, or by a swing that dies within two cycles.
    """
    hankel = np.lib.stride_tricks.sliding_window_view(signal, len(signal) // 3)
    _, strengths, shapes = np.linalg.svd(hankel, full_matrices=False)
    basis = shapes[: min(order, int((strengths > 1e-4 * strengths[0]).sum()))].T
    poles = np.linalg.eigvals(np.linalg.pinv(basis[:-1]) @ basis[1:]).astype(complex)
    waves = poles ** np.arange(len(signal))[:, None]
    waves /= np.linalg.norm(waves, axis=0)
    energies = np.abs(np.linalg.lstsq(waves, signal, rcond=None)[0]) ** 2
    found = [
        Mode(abs(rate) / (2 * math.pi), -rate.real / abs(rate), float(energy))
        for pole, energy in zip(poles, energies, strict=True)
        if pole.imag > 0
        for rate in [complex(np.log(pole)) / interval]
    ]
    return sorted(found, key=lambda mode: -mode.energy)


def spectrum(signal: Floats, interval: float, window: float) -> tuple[Floats, Floats]:
    """Frequencies and the one-sided power spectral density, by Welch's method."""
    count = min(round(window / interval), len(signal))
    taper = np.hanning(count)
    pieces = np.lib.stride_tricks.sliding_window_view(signal, count)[:: count // 2]
    power = np.abs(np.fft.rfft((pieces - pieces.mean(axis=1, keepdims=True)) * taper)) ** 2
    density = 2 * interval * power.mean(axis=0) / (taper @ taper)
    return np.asarray(np.fft.rfftfreq(count, interval)[1:], float), density[1:]
