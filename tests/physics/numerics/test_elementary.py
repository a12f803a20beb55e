import math

import numba
import numpy as np
import pytest

from physics.numerics import (
    abreast,
    atan,
    atan2,
    cos,
    entry_kernel,
    exp,
    interpolate,
    log,
    new_packs,
    power,
    sin,
    sin_cos,
    tan,
    tanh,
)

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


class Point:
    x: float
    y: float
    first: int
    count: int
    sin: float
    cos: float
    tan: float
    tanh: float
    atan2: float
    power: float
    looked_up: float


@entry_kernel
def evaluate(points, knots, values):
    for point in abreast(points):
        x, y = point.x, point.y
        point.sin, point.cos, point.tan, point.tanh = sin(x), cos(x), tan(x), tanh(x * y)
        point.atan2, point.power = atan2(y, x), power(abs(x), y)
        point.looked_up = interpolate(knots, values, point.first, point.count, x)


def test_lanes_have_the_usual_functions_and_a_table_each():
    random, points = np.random.default_rng(0), new_packs(Point, 2001)
    x, y = (
        np.r_[0.0, 0.0, random.uniform(-9, 9, 1999)],
        np.r_[2.0, 0.0, random.uniform(-4, 4, 1999)],
    )
    knots, values = np.array([-5, -1, 0, 6, 2, -2, 3.0]), random.normal(size=7)
    first, count = np.array([(0, 4), (4, 1), (5, 2)])[random.integers(3, size=2001)].T
    points.x, points.y, points.first, points.count = x, y, first, count
    evaluate(points, knots, values)
    tables = [slice(start, start + size) for start, size in zip(first, count, strict=True)]
    looked_up = [
        np.interp(at, knots[each], values[each]) for at, each in zip(x, tables, strict=True)
    ]
    expected = {"sin": np.sin(x), "cos": np.cos(x), "tanh": np.tanh(x * y), "looked_up": looked_up}
    expected |= {"atan2": np.arctan2(y, x), "power": np.abs(x) ** y}
    for name, wanted in expected.items():
        assert getattr(points, name) == pytest.approx(wanted, rel=1e-9, abs=1e-11), name
    assert np.arctan(points.tan) == pytest.approx(np.arctan(np.tan(x)), abs=1e-11)
    assert interpolate(knots, values, first, count, x) == pytest.approx(looked_up)


def test_a_function_that_numba_compiles_in_its_own_way_can_call_kernels():
    assert numba.njit(lambda angle: tan(angle))(0.5) == pytest.approx(math.tan(0.5))
