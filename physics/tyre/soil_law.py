"""The tyre law on soil, where it is the soil that shears and not the rubber that slides."""

from physics.ground.soil import shear_share
from physics.numerics import kernel, norm, where
from physics.tyre.records import Footing, Slip, TyreParams
from physics.tyre.steady import TINY, SlipDamping, reference_speed

_SATURATED = 6.0  # slip l / K that counts as the peak: five sixths of the strength


@kernel
def limit_to_soil(slip: Slip, footing: Footing, load: float, grip: float) -> None:
    """Mohr-Coulomb's strength, unless the tread's own grip on the soil is less."""
    strength = grip * (footing.cohesion + footing.friction * load)
    for axis, curve in (
        (slip.longitudinal, slip.friction.longitudinal),
        (slip.lateral, slip.friction.lateral),
    ):
        limit = min(axis.limit, strength)
        axis.limit, axis.force_scale = limit, limit / max(curve.capacity, TINY)
        axis.slip_gain = curve.peak_slip * footing.shear_gain * (1.0 / _SATURATED)


@kernel
def soil_damping(
    params: TyreParams, slip: Slip, footing: Footing, slip_x: float, slip_y: float
) -> SlipDamping:
    """Janosi's shear, along the slip velocity. Slip is over the tread's speed when it drives."""
    speed = slip.longitudinal.speed
    tread_speed, rolling = speed + slip_x, reference_speed(params, speed)
    per_speed = 1.0 / max(abs(tread_speed), rolling)
    slip_speed = max(norm(slip_x, slip_y), TINY)
    x = slip_speed * per_speed * footing.shear_gain
    share, share_slope = shear_share(x)
    per_slip = share / slip_speed

    # The force is limit * share(x) * slip_x / slip_speed, and the reference speed is in x too.
    cosine = slip_x / slip_speed
    by_reference = where(abs(tread_speed) > rolling, tread_speed * per_speed * per_speed, 0.0)
    slope = per_slip * (1.0 - cosine * cosine)
    slope += share_slope * x * cosine * (cosine / slip_speed - by_reference)
    limit_x, limit_y = max(slip.longitudinal.limit, TINY), max(slip.lateral.limit, TINY)
    zero, saturation = 0.0 * x, x * (1.0 / _SATURATED)
    return SlipDamping(
        limit_x * per_slip, limit_y * per_slip, zero, zero, limit_x * slope, saturation
    )
