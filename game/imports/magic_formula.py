"""A .tir file's steady forces in pure slip, upright, at the file's own pressure and signs."""

import numpy as np

from game.imports.tir import TyreProperties
from physics.records import Floats
from physics.tyre.presets import formula


def longitudinal_force(tyre: TyreProperties, load: float, ratio: Floats) -> Floats:
    extra, inflation = _extra_load(tyre, load), _extra_pressure(tyre)
    slip = ratio + (tyre["PHX1"] + tyre["PHX2"] * extra) * tyre["LHX"]
    peak = load * (tyre["PDX1"] + tyre["PDX2"] * extra) * tyre["LMUX"]
    peak *= 1 + tyre["PPX3"] * inflation + tyre["PPX4"] * inflation**2
    slope = load * (tyre["PKX1"] + tyre["PKX2"] * extra) * np.exp(tyre["PKX3"] * extra)
    slope *= (1 + tyre["PPX1"] * inflation + tyre["PPX2"] * inflation**2) * tyre["LKX"]
    bend = (tyre["PEX1"] + tyre["PEX2"] * extra + tyre["PEX3"] * extra**2) * tyre["LEX"]
    bends = bend * (1 - tyre["PEX4"] * np.sign(slip))
    lift = load * (tyre["PVX1"] + tyre["PVX2"] * extra) * tyre["LVX"] * tyre["LMUX"]
    return _force(slope, tyre["PCX1"] * tyre["LCX"], peak, bends, slip) + lift


def lateral_force(tyre: TyreProperties, load: float, angle: Floats) -> Floats:
    extra, inflation = _extra_load(tyre, load), _extra_pressure(tyre)
    nominal = tyre["FNOMIN"] * tyre["LFZO"]
    slip = angle + (tyre["PHY1"] + tyre["PHY2"] * extra) * tyre["LHY"]
    peak = load * (tyre["PDY1"] + tyre["PDY2"] * extra) * tyre["LMUY"]
    peak *= 1 + tyre["PPY3"] * inflation + tyre["PPY4"] * inflation**2
    stiffest_at = nominal * tyre["PKY2"] * (1 + tyre["PPY2"] * inflation)
    shape = (tyre["PKY4"] or 2.0) if tyre.model == "MF 6.1" else 2.0
    slope = tyre["PKY1"] * nominal * np.sin(shape * np.arctan(np.divide(load, stiffest_at)))
    slope *= (1 + tyre["PPY1"] * inflation) * tyre["LKY"]
    bends = (tyre["PEY1"] + tyre["PEY2"] * extra) * (1 - tyre["PEY3"] * np.sign(slip)) * tyre["LEY"]
    lift = load * (tyre["PVY1"] + tyre["PVY2"] * extra) * tyre["LVY"] * tyre["LMUY"]
    return _force(slope, tyre["PCY1"] * tyre["LCY"], peak, bends, slip) + lift


def _force(slope: float, shape: float, peak: float, bends: Floats, slip: Floats) -> Floats:
    return formula(np.divide(slope, shape * peak), shape, peak, np.minimum(bends, 1.0), slip)


def _extra_load(tyre: TyreProperties, load: float) -> float:
    return load / (tyre["FNOMIN"] * tyre["LFZO"]) - 1


def _extra_pressure(tyre: TyreProperties) -> float:
    if tyre.model == "MF 6.1" and tyre["NOMPRES"] and tyre["INFLPRES"]:
        return tyre["INFLPRES"] / tyre["NOMPRES"] - 1
    return 0.0
