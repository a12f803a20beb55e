"""A stream of random numbers for each environment, all drawn from at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from physics.numerics import Floats

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_MIXERS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))


class Streams:
    """SplitMix64, as NumPy's generators hold one stream each and would need a loop."""

    def __init__(self, count: int) -> None:
        self._states = np.random.SeedSequence().generate_state(count, np.uint64)

    def seed(self, seeds: Sequence[int | None], which: NDArray[np.bool_]) -> None:
        """A seed of None leaves its stream to go on."""
        if np.array(seeds, object).shape != which.shape or not all(map(_is_seed, seeds)):
            raise ValueError("seed must be a whole number from 0, or one for each environment")
        for index in np.flatnonzero(which).tolist():
            if (seed := seeds[index]) is not None:
                (self._states[index],) = np.random.SeedSequence(seed).generate_state(1, np.uint64)

    def uniform(self, low: float, high: float, which: NDArray[np.bool_]) -> Floats:
        self._states[which] += _INCREMENT
        bits = self._states[which]
        for shift, factor in _MIXERS:
            bits = (bits ^ (bits >> shift)) * np.uint64(factor)
        return np.asarray(low + (high - low) * ((bits >> 11) * 2.0**-53))


def _is_seed(seed: object) -> bool:
    return seed is None or (isinstance(seed, int | np.integer) and int(seed) >= 0)
