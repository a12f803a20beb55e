import math

import numpy as np
import pytest

from physics.elementary import atan, exp, log, sin_cos

VALUES = np.concatenate([np.linspace(-9, 9, 4001), np.geomspace(1e-12, 1e3, 500)])


def test_atan_matches_the_library():
    errors = np.array([atan(x) for x in VALUES]) - np.arctan(VALUES)
    assert np.all(np.abs(errors) <= 1e-12 * np.minimum(np.abs(VALUES), 1))
    assert atan(math.inf) == math.pi / 2
    assert math.isnan(atan(math.nan))


def test_sine_and_cosine_match_the_library():
    errors = np.array([sin_cos(x) for x in VALUES]) - np.c_[np.sin(VALUES), np.cos(VALUES)]
    assert np.abs(errors).max() < 1e-12


def test_logarithm_and_exponential_match_the_library():
    sizes = np.concatenate([np.geomspace(1e-300, 1e300, 601), np.linspace(0.01, 9, 900)])
    assert [log(x) for x in sizes] == pytest.approx(np.log(sizes), rel=1e-12, abs=1e-15)
    powers = np.linspace(-30, 30, 2001)
    assert [exp(x) for x in powers] == pytest.approx(np.exp(powers), rel=1e-11, abs=0)
    assert math.isnan(log(math.nan))
    assert math.isnan(exp(math.nan))
