"""The tyre law's seam: it chooses between the presets and a .tir file.

The substeps call it in three parts. `update_grip` runs when the load is known, `slip_damping` for
each try at the spin, and `update_moments` at the end. `steady_forces` joins the same parts for
Python, on arrays. Only a pack of wheels that has a file pays for that law. On soil, the soil's
shear takes the place of either.
"""

from typing import Any

import numpy as np

from physics.ground.curve import Friction
from physics.numerics import anywhere, everywhere, is_not, kernel, norm, only, where
from physics.tyre.condition import condition_of
from physics.tyre.file_law import (
    file_curves,
    file_damping,
    file_grips,
    file_moments,
    file_rolling_torque,
)
from physics.tyre.preset_law import (
    camber_slip,
    pneumatic_moment,
    preset_damping,
    preset_grips,
    preset_rolling_torque,
    steady_sliding_share,
)
from physics.tyre.records import Slip, SlipAxis, Tyre, TyreParams
from physics.tyre.soil_law import limit_to_soil, soil_damping
from physics.tyre.steady import (
    Grip,
    OperatingPoint,
    Rolling,
    SlipDamping,
    TyreForces,
    reference_speed,
)
from physics.tyre.tir.coefficients import Coefficients
from physics.tyre.tir.forces import Curves
from physics.tyre.tir.structure import rolling_radius


@kernel
def ground_speed(slip: Slip) -> float:
    """m/s of the wheel over the ground, in any direction."""
    return norm(slip.longitudinal.speed, slip.lateral.speed)


@kernel
def grip_of(axis: SlipAxis) -> Grip:
    return Grip(axis.force_scale, axis.slip_gain, axis.carcass_stiffness)


@kernel
def rolling_of(tyre: Tyre) -> Rolling:
    slip = tyre.state.slip
    is_creeping = ground_speed(slip) < tyre.params.anchor.entry_speed
    return Rolling(
        grip_of(slip.longitudinal), grip_of(slip.lateral), slip.longitudinal.speed, is_creeping
    )


@kernel
def curves_of(tyre: Tyre) -> Curves:
    kept = tyre.curves
    return Curves(kept.inputs, kept.x, kept.y, kept.weights)


@kernel
def set_grips(slip: Slip, longitudinal: Grip, lateral: Grip) -> None:
    for axis, grip in ((slip.longitudinal, longitudinal), (slip.lateral, lateral)):
        axis.force_scale, axis.slip_gain, axis.carcass_stiffness = grip
    slip.longitudinal.limit = longitudinal.force_scale * slip.friction.longitudinal.capacity
    slip.lateral.limit = lateral.force_scale * slip.friction.lateral.capacity


@kernel
def update_grip(tyre: Tyre, file: Coefficients, grip: float) -> None:
    """Sets the friction limits, peak slips, carcass stiffnesses and rolling resistance."""
    params, contact, slip, condition = (
        tyre.params,
        tyre.state.contact,
        tyre.state.slip,
        tyre.condition,
    )
    load, sin_inclination = contact.normal.force, contact.sin_inclination
    if anywhere(is_not(params.has_file)):
        own = only(tyre.state, is_not(params.has_file))
        fy = slip.lateral.force
        x, y = preset_grips(params, slip.friction, condition, load, sin_inclination, fy, grip)
        set_grips(own.slip, x, y)
        own.spin.rolling_torque = preset_rolling_torque(params, condition, load)
    if anywhere(params.has_file):
        update_file_grip(only(tyre, params.has_file), file, grip)
    tyre.state.spin.rolling_torque *= contact.rolling_factor
    if anywhere(contact.is_on_soil):
        limit_to_soil(only(slip, contact.is_on_soil), tyre.footing, load, grip)


@kernel
def update_file_grip(tyre: Tyre, file: Coefficients, grip: float) -> None:
    params, contact, slip, condition = (
        tyre.params,
        tyre.state.contact,
        tyre.state.slip,
        tyre.condition,
    )
    load, speed, kept = contact.normal.force, slip.longitudinal.speed, tyre.curves
    curves = file_curves(
        params, file, load, contact.sin_inclination, condition.pressure, speed, slip.speed
    )
    kept.inputs, kept.x, kept.y, kept.weights = curves
    x, y = file_grips(params, file, curves, slip.friction, condition, grip)
    set_grips(slip, x, y)
    torque = file_rolling_torque(params, file, curves, load, slip.longitudinal.force, speed)
    tyre.state.spin.rolling_torque = torque * condition.rolling_resistance
    tyre.rolling_radius = rolling_radius(file, load, condition.radial_rate, speed)


@kernel
def slip_damping(tyre: Tyre, slip_x: float, slip_y: float) -> SlipDamping:
    """The steady force at the present load and speed, for these slip speeds in m/s."""
    params, friction, rolling = tyre.params, tyre.state.slip.friction, rolling_of(tyre)
    zero = 0.0 * rolling.speed
    damping = SlipDamping(zero, zero, zero, zero, zero, zero)
    is_on_soil = tyre.state.contact.is_on_soil
    if not everywhere(params.has_file | is_on_soil):
        damping = preset_damping(params, friction, rolling, slip_x, slip_y)
    if anywhere(params.has_file):
        of_file = file_damping(params, curves_of(tyre), friction, rolling, slip_x, slip_y)
        damping = where(params.has_file, of_file, damping)
    if anywhere(is_on_soil):
        of_soil = soil_damping(params, tyre.state.slip, tyre.footing, slip_x, slip_y)
        damping = where(is_on_soil, of_soil, damping)
    return damping


@kernel
def update_moments(tyre: Tyre, file: Coefficients, slip_x: float, slip_y: float) -> None:
    """Sets Mx and Mz, from the forces that were applied and the slip speeds that are left."""
    params, slip = tyre.params, tyre.state.slip
    fy, speed = slip.lateral.force, slip.longitudinal.speed
    slip.mx, slip.mz = 0.0, pneumatic_moment(params, fy, slip.sliding_share, speed)
    if anywhere(params.has_file):
        own, rolling = only(slip, params.has_file), rolling_of(tyre)
        own.mx, own.mz = file_moments(
            params, file, curves_of(tyre), slip.friction, rolling, (slip_x, slip_y), fy
        )


def steady_forces(params: TyreParams, friction: Friction, point: OperatingPoint) -> TyreForces:
    """What a rolling tyre settles on. `friction` is the ground's curves, or `params.friction`."""
    given: Any = np.broadcast_arrays(*(np.asarray(each, float) for each in point))
    load, ratio, angle, inclination, pressure, speed, grip = map(np.ravel, given)
    load, pressure = np.maximum(load, 0.0), np.where(np.isnan(pressure), params.pressure, pressure)
    flat: Any = load, ratio, angle, inclination, pressure, speed, grip
    forces = _steady_forces(params, friction, OperatingPoint(*flat))
    return TyreForces._make(np.reshape(each, given[0].shape)[()] for each in forces)


def _steady_forces(params: TyreParams, friction: Friction, point: OperatingPoint) -> TyreForces:
    load, speed, sin_inclination = point.load, point.speed, np.sin(point.inclination)
    reference = reference_speed(params, speed)
    slip_x, lateral_speed = point.slip_ratio * reference, np.tan(point.slip_angle) * reference
    tread_speed = speed + slip_x
    slip_y = camber_slip(params, sin_inclination, tread_speed) * tread_speed - lateral_speed
    condition = condition_of(params, point.pressure, 1.0, 1.0)
    is_creeping = norm(speed, lateral_speed) < params.anchor.entry_speed
    if params.tir:
        file, slip_speed = params.tir.coefficients, norm(slip_x, slip_y)
        curves = file_curves(params, file, load, sin_inclination, point.pressure, speed, slip_speed)
        grips = file_grips(params, file, curves, friction, condition, point.grip)
        rolling = Rolling(*grips, speed, is_creeping)
        damping = file_damping(params, curves, friction, rolling, slip_x, slip_y)
    else:
        grips = preset_grips(params, friction, condition, load, sin_inclination, slip_y, point.grip)
        rolling = Rolling(*grips, speed, is_creeping)
        damping = preset_damping(params, friction, rolling, slip_x, slip_y)
    fx = damping.longitudinal * (slip_x + damping.longitudinal_shift)
    fy = damping.lateral * (slip_y + damping.lateral_shift)
    if params.tir:
        mx, mz = file_moments(params, file, curves, friction, rolling, (slip_x, slip_y), fy)
        torque = file_rolling_torque(params, file, curves, load, fx, speed)
    else:
        mx, mz = (
            0.0 * fy,
            pneumatic_moment(params, fy, steady_sliding_share(damping.saturation), speed),
        )
        torque = preset_rolling_torque(params, condition, load)
    my: Any = -np.copysign(torque, np.where(tread_speed == 0, speed, tread_speed))
    return TyreForces(fx, fy, mx, my, mz, damping.slope * reference, damping.saturation)
