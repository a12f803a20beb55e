"""Force elements between the body and a wheel. Each takes arrays too.

Travel and force are positive in compression. An `_element` function gives a part's own force for
its own deflection or speed. A `_force` function gives the force at the wheel.
"""

from physics.numerics import anywhere, kernel, maximum, minimum, where
from physics.suspension.force_curves import curve_force, implicit_secant
from physics.suspension.records import SuspensionParams
from physics.tyre.radial import ForceAndSlope


@kernel
def spring_element(params: SuspensionParams, deflection: float) -> ForceAndSlope:
    """`deflection` is in m from the spring's length at zero travel."""
    force, rate = params.preload + params.spring_rate * deflection, params.spring_rate
    if anywhere(params.has_spring_table):
        tabled = curve_force(params.spring_table, deflection)
        force = where(params.has_spring_table, tabled.force, force)
        rate = where(params.has_spring_table, tabled.slope, rate)
    return ForceAndSlope(force, rate)


@kernel
def damper_element(params: SuspensionParams, compression_speed: float) -> ForceAndSlope:
    rate = _linear_damper_rate(params, compression_speed)
    force = rate * compression_speed
    if anywhere(params.has_damper_table):
        tabled = curve_force(params.damper_table, compression_speed)
        force = where(params.has_damper_table, tabled.force, force)
        rate = where(params.has_damper_table, tabled.slope, rate)
    return ForceAndSlope(force, rate)


@kernel
def _linear_damper_rate(params: SuspensionParams, compression_speed: float) -> float:
    return where(compression_speed > 0.0, params.bump_damper_rate, params.rebound_damper_rate)


@kernel
def spring_force(params: SuspensionParams, travel: float) -> ForceAndSlope:
    ratio = params.motion_ratio
    force, rate = spring_element(params, ratio * travel)
    return ForceAndSlope(ratio * force, ratio * ratio * rate)


@kernel
def damper_force(params: SuspensionParams, compression_speed: float) -> ForceAndSlope:
    ratio = params.damper_motion_ratio
    force, rate = damper_element(params, ratio * compression_speed)
    return ForceAndSlope(ratio * force, ratio * ratio * rate)


@kernel
def implicit_damper_rate(
    params: SuspensionParams, ratio: float, free_speed: float, mobility: float
) -> float:
    """N s/m at the wheel: the damper's force over the speed to which that force slows the wheel.

    `ratio` is the damper's travel over the wheel's, `free_speed` the wheel's compression speed
    with no damper, and `mobility` the speed that it loses for each newton, in m/s/N.
    """
    rate = _linear_damper_rate(params, free_speed)
    if anywhere(params.has_damper_table):
        secant = implicit_secant(params.damper_table, ratio * free_speed, ratio * ratio * mobility)
        rate = where(params.has_damper_table, secant, rate)
    return ratio * ratio * rate


@kernel
def anti_roll_force(params: SuspensionParams, twist: float) -> ForceAndSlope:
    """`twist` is this wheel's travel beyond the opposite one's, in m."""
    return ForceAndSlope(params.anti_roll * twist, params.anti_roll)


@kernel
def bump_stop_force(params: SuspensionParams, travel: float, advance: float = 0.0) -> ForceAndSlope:
    """The progressive stop. Without a table, its force rises as the square of its crush.

    With an `advance` in m, it is the tangent at that much more travel, read at `travel`.
    """
    length = minimum(params.bump_stop_length, params.bump_travel)
    crush = maximum(minimum(travel + advance - params.bump_travel, 0.0) + length, 0.0)
    force = slope = 0.0 * crush
    if anywhere(crush > 0.0):
        slope = 2.0 * params.bump_stop_force * crush / maximum(length * length, 1e-30)
        force = slope * (0.5 * crush - advance)
        if anywhere(params.has_stop_table):
            tabled = curve_force(params.stop_table, crush)
            force = where(params.has_stop_table, tabled.force - tabled.slope * advance, force)
            slope = where(params.has_stop_table, tabled.slope, slope)
    return ForceAndSlope(force, slope)
