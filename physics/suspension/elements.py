"""Force elements between the body and a wheel. Each takes arrays too.

Travel and force are positive in compression, and are measured at the wheel.
"""

from physics.numerics import anywhere, kernel, maximum, minimum, where
from physics.suspension.records import SuspensionParams
from physics.tyre.radial import ForceAndSlope


@kernel
def spring_force(params: SuspensionParams, travel: float) -> ForceAndSlope:
    return ForceAndSlope(params.preload + params.spring_rate * travel, params.spring_rate)


@kernel
def damper_force(params: SuspensionParams, compression_speed: float) -> ForceAndSlope:
    rate = where(compression_speed > 0.0, params.bump_damper_rate, params.rebound_damper_rate)
    return ForceAndSlope(rate * compression_speed, rate)


@kernel
def anti_roll_force(params: SuspensionParams, twist: float) -> ForceAndSlope:
    """`twist` is this wheel's travel beyond the opposite one's, in m."""
    return ForceAndSlope(params.anti_roll * twist, params.anti_roll)


@kernel
def bump_stop_force(params: SuspensionParams, travel: float, advance: float = 0.0) -> ForceAndSlope:
    """The progressive stop, whose force rises as the square of its crush.

    With an `advance` in m, it is the tangent at that much more travel, read at `travel`.
    """
    length = minimum(params.bump_stop_length, params.bump_travel)
    crush = maximum(minimum(travel + advance - params.bump_travel, 0.0) + length, 0.0)
    slope = 0.0 * crush
    if anywhere(crush > 0.0):
        slope = 2.0 * params.bump_stop_load * params.static_load * crush
        slope = slope / maximum(length * length, 1e-30)
    return ForceAndSlope(slope * (0.5 * crush - advance), slope)
