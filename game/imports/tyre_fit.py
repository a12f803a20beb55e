"""Fits a preset's four-coefficient curves to a .tir file's forces in pure slip."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from game.formats.files import warn
from physics import TyreFile, TyreModel, TyreSettings, magic_formula
from physics.numerics import Floats
from physics.settings import SettingError, declared

LOADS = (0.5, 1.0, 1.5)  # in nominal loads
GOOD_FIT = 0.05  # of the peak force

# B, C, D, and E for positive and for negative slip.
_LOWEST, _HIGHEST = np.array([0.1, 0.3, 0.01, -20, -20]), np.array([100.0, 3, 10, 1, 1])
_WHOLE_CURVE = np.linspace(0, 1, 401) ** 2
_TAILS = np.r_[-50:-25, 26:51] / 50


@dataclass(frozen=True, eq=False)
class Fit:
    """In one direction. Forces have the sign of the slip."""

    curve: tuple[float, ...]  # B, C, D, E
    asymmetry: float  # added to E for positive slip and taken from it for negative, on a left tyre
    load_sensitivity: float
    slips: Floats
    given: Floats  # N; a row for each of LOADS
    fitted: Floats

    @property
    def errors(self) -> Floats:
        """The worst at each load, as a share of the peak force there."""
        return np.asarray(abs(self.fitted - self.given).max(axis=1) / abs(self.given).max(axis=1))


def fit_tyre(model: TyreModel, file: TyreFile) -> dict[str, Fit]:
    """Upright, at the file's own pressure and speed."""
    loads = file.nominal_load * np.array(LOADS)[:, None]
    with np.errstate(all="ignore"):
        return {
            "longitudinal": _fit(file, "longitudinal", lambda s: model.forces(loads, s, 0).fx),
            "lateral": _fit(file, "lateral", lambda s: model.forces(loads, 0, s).fy),
        }


def _fit(tyre: TyreFile, direction: str, force: Callable[[Floats], ArrayLike]) -> Fit:
    """`force` gives a row for each of LOADS."""
    nominal, shares = tyre.nominal_load, np.array(LOADS)
    low, high = tyre.limits("KPU" if direction == "longitudinal" else "ALP", 1.0)
    widest = min(-low, high)
    half = widest * np.linspace(0, 1, 121)[1:] ** 2  # closest where the curve bends most
    slips = np.concatenate([-half[::-1], half])
    given = np.asarray(force(slips))
    even = (given - given[:, ::-1])[:, len(half) :] / (2 * nominal)
    sign = np.sign(even[1, 10])
    peaks = (sign * even).max(axis=1)
    if not np.isfinite(given).all() or not (peaks > 0.01).all() or peaks[1] > _HIGHEST[2]:
        raise SettingError(
            f"{tyre.path}: {direction.upper()}_COEFFICIENTS: give no usable force from half to one "
            "and a half times the nominal load. Check them and their scale factors."
        )
    best = _best_curve(slips, sign * given[1] / nominal).round(5)
    b, c, d, ahead, behind = best.tolist()
    curve, asymmetry = (b, c, d, round((ahead + behind) / 2, 5)), round((ahead - behind) / 2, 5)
    if direction == "lateral" and tyre.is_right:
        asymmetry = -asymmetry
    power = np.log(shares) @ np.log(peaks / peaks[1]) / (np.log(shares) @ np.log(shares))
    allowed = declared(TyreSettings)[f"{direction}_load_sensitivity"]
    power = round(float(np.clip(power, allowed.low, allowed.high)), 4)
    fitted = nominal * np.outer(shares**power, _friction(best, slips))
    fit = Fit(curve, asymmetry, power, slips, sign * given, fitted)
    if fit.errors[1] > GOOD_FIT:
        warn(
            f"{tyre.path}: the preset's {direction} fit is off by {fit.errors[1]:.1%} of the peak. "
            "A preset has no offset, and the same peak both ways. tyre.file does not use the fit."
        )
    return fit


def _friction(curve: Floats, slips: Floats) -> Floats:
    """As the simulation gives it, which holds both ways within the mean curve's peak."""
    b, c, d, ahead, behind = curve.tolist()
    capacity = magic_formula(b, c, d, (ahead + behind) / 2, _WHOLE_CURVE)[0].max()
    friction = magic_formula(b, c, d, np.where(slips > 0, ahead, behind), slips)[0]
    return np.asarray(np.clip(friction, -capacity, capacity))


def _best_curve(slips: Floats, friction: Floats) -> Floats:
    """Least squares from a few shapes. Past the data, the curve is kept above zero.

    Each is then fitted by the cubes of its misses, which brings the worst of them down.
    """
    from scipy.optimize import least_squares  # here, as it takes half a second

    def misses(curve: Floats) -> Floats:
        below_zero = np.minimum(_friction(curve, _TAILS) * np.sign(_TAILS) - 0.05 * curve[2], 0)
        return np.concatenate([_friction(curve, slips) - friction, 10 * below_zero])

    def descended(curve: Floats, misses: Callable[[Floats], Floats]) -> Floats:
        # The default method, "trf", ends in a worse minimum for more tyres of unusual shape.
        return least_squares(
            misses, curve, bounds=(_LOWEST, _HIGHEST), method="dogbox", x_scale="jac", ftol=1e-12
        ).x

    near = len(slips) // 2 + 5
    peak, slope = friction.max(), (friction[near] - friction[-near - 1]) / (2 * slips[near])
    starts = [np.array([slope / (c * peak), c, peak, 0.0, 0.0]) for c in (1.2, 1.6, 1.9)]
    ends = [descended(np.clip(start, _LOWEST, _HIGHEST), misses) for start in starts]
    ends = [descended(end, lambda curve: (misses(curve) / (GOOD_FIT * peak)) ** 3) for end in ends]
    return min(ends, key=lambda curve: float(abs(misses(curve)).max()))
