"""Checks of the values that programs pass to the front door."""

import math

import numpy as np
from numpy.typing import ArrayLike

from physics.numerics import Floats


def finite(name: str, value: float, low: float = -math.inf, high: float = math.inf) -> float:
    number = float(value)
    if not (math.isfinite(number) and low <= number <= high):
        limits = "" if math.isinf(low) else f" from {low:g}"
        limits += "" if math.isinf(high) else f" to {high:g}"
        raise ValueError(f"{name} must be a finite number{limits}, not {value!r}")
    return number


def clamped(name: str, value: float, low: float, high: float) -> float:
    number = float(value)
    if math.isnan(number):
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, not NaN")
    return min(max(number, low), high)


def vector(name: str, value: ArrayLike) -> Floats:
    array = np.array(value, dtype=np.float64)
    if array.shape != (3,) or not np.isfinite(array).all():
        raise ValueError(f"{name} must be three finite numbers, not {value!r}")
    return array


def points(name: str, value: ArrayLike) -> Floats:
    array = np.asarray(value, dtype=np.float64)
    if array.size == 0:
        return array.reshape(0, 3)
    if array.ndim != 2 or array.shape[1] != 3 or not np.isfinite(array).all():
        raise ValueError(f"{name} must be an (n, 3) array of finite numbers")
    return array


def rotation_matrix(name: str, value: ArrayLike) -> Floats:
    """The nearest exact rotation to one that may have been rounded."""
    matrix = np.array(value, dtype=np.float64)
    is_square = matrix.shape == (3, 3) and np.isfinite(matrix).all()
    error = np.abs(matrix.T @ matrix - np.eye(3)).max() if is_square else math.inf
    if error > 0.02 or np.linalg.det(matrix) < 0:
        raise ValueError(f"{name} must be a 3x3 rotation matrix, with no scale and no mirror")
    if error > 1e-14:
        left, _, right = np.linalg.svd(matrix)
        matrix = left @ right
    return matrix
