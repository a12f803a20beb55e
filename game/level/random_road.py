"""The heights of a random road, in the style of ISO 8608."""

import enum

import numpy as np

from physics.numerics import Floats

_BAND = 0.011, 2.83  # cycles/m
_REFERENCE = 0.1  # cycles/m


class Roughness(enum.Enum):
    """The spectral density at 0.1 cycles/m, in 1e-6 m3."""

    A = 16
    B = 64
    C = 256
    D = 1024
    E = 4096


def random_heights(
    roughness: Roughness, count: int, spacing: float, seed: int, lowest: float = _BAND[0]
) -> Floats:
    """A sum of sines with the class's spectrum and random phases, from `lowest` cycles/m up."""
    waves = np.fft.rfftfreq(count, spacing)
    density = roughness.value * 1e-6 * (np.maximum(waves, lowest) / _REFERENCE) ** -2
    amplitudes = np.sqrt(2 * density * waves[1]) * ((waves >= lowest) & (waves <= _BAND[1]))
    phases = np.random.default_rng(seed).uniform(0, 2 * np.pi, len(waves))
    return np.asarray(np.fft.irfft(amplitudes * np.exp(1j * phases), count) * count / 2)
