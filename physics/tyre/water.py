"""A tyre in standing water: the lift that takes its grip, and the drag. It takes arrays too."""

from physics.numerics import kernel, maximum, minimum, power, sqrt
from physics.tyre.records import TyreParams

_HORNE = 6.36 / 3.6  # m/s per root of a kPa
_LEAST_PRESSURE = 20e3  # Pa that the carcass of a flat tyre is worth
# A bald tyre of this shape planes at this share of Horne's speed in deep water. His is a mean over
# tyres with and without tread.
_WIDTH_OVER_RADIUS, _BALD_SHARE = 0.65, 0.92
_WIDTH_POWER = -0.15
_GROOVE_SHARE = 0.25  # of the tread's area
_TEXTURE_DEPTH = 0.0005  # m of water that the road's own texture drains
_DENSITY, _DRAG_COEFFICIENT = 1000.0, 0.7  # kg/m3; on the submerged front of the tyre
LEAST_WET_GRIP = 0.04  # share that is left to a tyre that planes


@kernel
def aquaplaning_speed(params: TyreParams, pressure: float, wear: float, depth: float) -> float:
    """m/s at which water of this depth carries all the load.

    The water's dynamic pressure then equals the tyre's, which is Horne's law. Only the share of the
    layer that the grooves and the road cannot drain builds that pressure.
    """
    drained = _TEXTURE_DEPTH + _GROOVE_SHARE * params.tread_depth * (1.0 - wear)
    flooded = depth / (depth + drained)
    by_width = power(params.width / (params.radius * _WIDTH_OVER_RADIUS), _WIDTH_POWER)
    kilopascals = 0.001 * maximum(pressure, _LEAST_PRESSURE)
    return _BALD_SHARE * _HORNE * by_width * sqrt(kilopascals / maximum(flooded, 1e-9))


@kernel
def lifted_share(speed: float, planing_speed: float) -> float:
    """Of the load, that the water carries."""
    share = minimum(speed / planing_speed, 1.0)
    return share * share


@kernel
def water_drag(params: TyreParams, depth: float, speed: float, planing_speed: float) -> float:
    """N s/m. The force rises as the speed squared, until the tyre planes and rides over more."""
    area = params.width * minimum(depth, 2.0 * params.radius)
    felt = minimum(speed, planing_speed)
    return 0.5 * _DENSITY * _DRAG_COEFFICIENT * area * felt * felt / maximum(speed, 1e-9)
