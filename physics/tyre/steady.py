"""What every tyre law takes and gives."""

import math
from typing import NamedTuple

from physics.numerics import kernel, maximum
from physics.tyre.records import TyreParams

TINY = 1e-9  # keeps divisors off zero


class OperatingPoint(NamedTuple):
    load: float  # N
    slip_ratio: float = 0.0  # positive when the tread runs ahead of the ground
    slip_angle: float = 0.0  # rad, positive when the hub moves to the wheel's left
    inclination: float = 0.0  # rad, positive with the top to the right
    pressure: float = math.nan  # Pa; NaN is the tyre's own
    speed: float = 20.0  # m/s of the hub along the wheel
    grip: float = 1.0  # the ground's factor on friction


class TyreForces(NamedTuple):
    """From the ground on the tyre, at the contact: x along the wheel, y to its left, z up."""

    fx: float  # N
    fy: float  # N
    mx: float  # N m, overturning
    my: float  # N m, rolling resistance
    mz: float  # N m, aligning; the steering's mechanical trail is not in it
    fx_slope: float  # N per unit of slip ratio; an estimate in combined slip
    saturation: float  # combined slip, 1 at the peak


class Grip(NamedTuple):
    """What a law says of one direction at the present load, before the slip is known."""

    force_scale: float  # N per unit of the friction curve
    slip_gain: float  # multiplies the slip: the force peaks at the curve's peak slip over this
    carcass_stiffness: float  # N/m: the slip stiffness over the relaxation length


class Rolling(NamedTuple):
    """What stays fixed while the spin is solved."""

    longitudinal: Grip
    lateral: Grip
    speed: float  # m/s of the hub along the wheel
    is_creeping: bool  # slower over the ground than the anchor's entry speed


class SlipDamping(NamedTuple):
    """The steady force as: damping * (slip speed + shift). So the tread enters the relaxation."""

    longitudinal: float  # N s/m, always above zero
    lateral: float  # N s/m
    longitudinal_shift: float  # m/s, for a force at zero slip
    lateral_shift: float  # m/s
    slope: float  # N s/m, the derivative of the longitudinal force by its slip speed
    saturation: float  # combined slip, 1 at the peak


@kernel
def reference_speed(params: TyreParams, speed: float) -> float:
    """The m/s by which slip speeds are divided to give slip ratio and slip angle."""
    return maximum(abs(speed), params.spin.slip_denominator_floor)
