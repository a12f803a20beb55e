"""A .tir file's steady forces in pure slip, upright, at the file's own pressure and signs.

The symbols are those of Pacejka's equations.
"""

import numpy as np

from game.imports.tir import TyreProperties
from physics import magic_formula
from physics.numerics import Floats


def longitudinal_force(tyre: TyreProperties, load: float, ratio: Floats) -> Floats:
    dfz, dpi = _load_increment(tyre, load), _pressure_increment(tyre)
    kappa_x = ratio + (tyre["PHX1"] + tyre["PHX2"] * dfz) * tyre["LHX"]
    d_x = load * (tyre["PDX1"] + tyre["PDX2"] * dfz) * tyre["LMUX"]
    d_x *= 1 + tyre["PPX3"] * dpi + tyre["PPX4"] * dpi**2
    k_x = load * (tyre["PKX1"] + tyre["PKX2"] * dfz) * np.exp(tyre["PKX3"] * dfz)
    k_x *= (1 + tyre["PPX1"] * dpi + tyre["PPX2"] * dpi**2) * tyre["LKX"]
    e_x = (tyre["PEX1"] + tyre["PEX2"] * dfz + tyre["PEX3"] * dfz**2) * tyre["LEX"]
    asymmetry = 1 - tyre["PEX4"] * np.sign(kappa_x)
    s_vx = load * (tyre["PVX1"] + tyre["PVX2"] * dfz) * tyre["LVX"] * tyre["LMUX"]
    return _force(k_x, tyre["PCX1"] * tyre["LCX"], d_x, e_x * asymmetry, kappa_x) + s_vx


def lateral_force(tyre: TyreProperties, load: float, angle: Floats) -> Floats:
    dfz, dpi = _load_increment(tyre, load), _pressure_increment(tyre)
    fz0 = tyre["FNOMIN"] * tyre["LFZO"]
    alpha_y = angle + (tyre["PHY1"] + tyre["PHY2"] * dfz) * tyre["LHY"]
    d_y = load * (tyre["PDY1"] + tyre["PDY2"] * dfz) * tyre["LMUY"]
    d_y *= 1 + tyre["PPY3"] * dpi + tyre["PPY4"] * dpi**2
    stiffest_at = fz0 * tyre["PKY2"] * (1 + tyre["PPY2"] * dpi)
    pky4 = (tyre["PKY4"] or 2.0) if tyre.model == "MF 6.1" else 2.0
    k_y = tyre["PKY1"] * fz0 * np.sin(pky4 * np.arctan(np.divide(load, stiffest_at)))
    k_y *= (1 + tyre["PPY1"] * dpi) * tyre["LKY"]
    e_y = (tyre["PEY1"] + tyre["PEY2"] * dfz) * (1 - tyre["PEY3"] * np.sign(alpha_y)) * tyre["LEY"]
    s_vy = load * (tyre["PVY1"] + tyre["PVY2"] * dfz) * tyre["LVY"] * tyre["LMUY"]
    return _force(k_y, tyre["PCY1"] * tyre["LCY"], d_y, e_y, alpha_y) + s_vy


def _force(k: float, c: float, d: float, e: Floats, slip: Floats) -> Floats:
    """The slip stiffness K is B C D."""
    return np.asarray(magic_formula(np.divide(k, c * d), c, d, np.minimum(e, 1.0), slip)[0])


def _load_increment(tyre: TyreProperties, load: float) -> float:
    return load / (tyre["FNOMIN"] * tyre["LFZO"]) - 1


def _pressure_increment(tyre: TyreProperties) -> float:
    if tyre.model == "MF 6.1" and tyre["NOMPRES"] and tyre["INFLPRES"]:
        return tyre["INFLPRES"] / tyre["NOMPRES"] - 1
    return 0.0
