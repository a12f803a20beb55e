import math

import numpy as np

from physics.trig import atan, sin_cos

VALUES = np.concatenate([np.linspace(-9, 9, 4001), np.geomspace(1e-12, 1e3, 500)])


def test_atan_matches_the_library():
    errors = np.array([atan(x) for x in VALUES]) - np.arctan(VALUES)
    assert np.all(np.abs(errors) <= 1e-12 * np.minimum(np.abs(VALUES), 1))
    assert atan(math.inf) == math.pi / 2
    assert math.isnan(atan(math.nan))


def test_sine_and_cosine_match_the_library():
    errors = np.array([sin_cos(x) for x in VALUES]) - np.c_[np.sin(VALUES), np.cos(VALUES)]
    assert np.abs(errors).max() < 1e-12
