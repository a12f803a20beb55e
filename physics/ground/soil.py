"""Soil, and what it does to a wheel, by Bekker's pressure and sinkage and Janosi's shear."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from physics.numerics import clamp, exp, kernel, power, tan, where
from physics.settings import setting

STEEPEST_SOIL = 0.5  # cosine of a slope, beyond which it is a wall and not soil
_LEAST_FRESH = 1e-6  # m
_BALANCE_TRIES, _BALANCE_TOLERANCE = 12, 1e-3  # of the load


@dataclass(frozen=True)
class Soil:
    """A plate of width b sinks z metres under (kc / b + kphi) z^n. The defaults are a dry sand."""

    n: float = setting(1.1, "Bekker's exponent of sinkage", "", 0.05, 2)
    kc: float = setting(0.99, "Bekker's cohesive modulus, as tabled in kN/m^(n+1)", "kPa", 0, 1e4)
    kphi: float = setting(1528.43, "His frictional modulus, in kN/m^(n+2)", "kPa", 1, 1e6)
    cohesion: float = setting(1.04, "Shear strength under no pressure", "kPa", 0, 1000)
    friction_angle: float = setting(28.0, "Of internal shearing resistance", "deg", 0, 60)
    shear_modulus: float = setting(0.02, "Janosi's K: shear builds over this", "m", 0.001, 0.2)
    depth: float = setting(0.6, "Down to firm ground", "m", 0.001, 2)
    density: float = setting(1600.0, "Of what a wheel ploughs", "kg/m3", 10, 3000)
    slip_sinkage: float = setting(1.0, "Share of sinkage added by full slip", "", 0, 3)
    digging: float = setting(0.004, "Layer that a slipping tread carries off", "m", 0, 0.05)
    heave: float = setting(0.35, "Share of a rut's soil that rises as its lips", "", 0, 1)


class Pressing(NamedTuple):
    """A loaded wheel on soil."""

    load: float  # N
    width: float  # m
    diameter: float  # m
    ground_pressure: float  # Pa, at which its tread lies flat
    modulus: float  # Pa at a metre of sinkage: kc / b + kphi
    n: float
    rut: float  # m to which the soil has been pressed before


class Bearing(NamedTuple):
    """What the soil does under a wheel that is at some depth."""

    arc: float  # N borne by the round front of the tread
    flat: float  # N borne by its flattened part
    length: float  # m of both parts
    resistance: float  # N: the work of compaction per metre


@kernel
def bearing_at(wheel: Pressing, fresh: float, rut_pressure: float) -> Bearing:
    """For a wheel that is `fresh` metres below the floor of the rut, at a depth z in all.

    The arc is Bekker's rigid wheel, W = b p sqrt(D z) (3 - n) / 3, with his integral taken from
    the rut's floor and not from the surface. The flat part has the area that carries the load at
    the ground pressure, times p over that pressure. So a hard tyre is the rigid wheel, and a soft
    one tends to Wong's elastic wheel, which sinks until p is its ground pressure.
    """
    depth = wheel.rut + fresh
    pressure = wheel.modulus * power(depth, wheel.n)
    arc = math.sqrt(wheel.diameter * fresh)
    flat = wheel.load / (wheel.width * wheel.ground_pressure)
    flat *= min(pressure / wheel.ground_pressure, 1.0)
    per_length = wheel.width * pressure
    work = wheel.width * (pressure * depth - rut_pressure * wheel.rut) / (wheel.n + 1.0)
    fullness = 1.0 - wheel.n * fresh / (3.0 * depth)
    return Bearing(per_length * arc * fullness, per_length * flat, arc + flat, work)


@kernel
def balance(wheel: Pressing, guess: float, rut_pressure: float) -> float:
    """The fresh sinkage that bears the load, by Newton's method on its square root."""
    fresh = max(guess, _LEAST_FRESH)
    for _ in range(_BALANCE_TRIES):
        bearing = bearing_at(wheel, fresh, rut_pressure)
        excess = bearing.arc + bearing.flat - wheel.load
        is_firm = fresh <= _LEAST_FRESH and excess > 0.0
        if abs(excess) < _BALANCE_TOLERANCE * wheel.load or is_firm:
            break
        by_depth = 2.0 * wheel.n * fresh / (wheel.rut + fresh)
        slope = bearing.arc + by_depth * (bearing.arc + 2.0 * bearing.flat)  # per ln(root)
        factor = clamp(1.0 - excess / slope, 0.2, 4.0)
        fresh = max(fresh * factor * factor, _LEAST_FRESH)
    return fresh


@kernel
def passive_force(soil: Soil, height: float, gravity: float) -> float:
    """N per metre of a wall that pushes a bank of this height, by Rankine."""
    root = tan(0.25 * math.pi + 0.5 * soil.friction_angle)
    return (0.5 * soil.density * gravity * height * root + 2.0 * soil.cohesion) * height * root


@kernel
def shear_share(x: float) -> tuple[float, float]:
    """Janosi and Hanamoto's 1 - (1 - exp(-x)) / x, and its derivative.

    That is the share of the soil's strength that a patch of length l develops, for x = slip l / K.
    """
    is_small, large = x < 1e-3, max(x, 1e-3)
    left = exp(-min(large, 30.0))
    mean = (1.0 - left) / large
    share = where(is_small, x * (0.5 - x / 6.0), 1.0 - mean)
    return share, where(is_small, 0.5, (mean - left) / large)
