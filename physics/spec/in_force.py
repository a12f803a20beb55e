"""The figure that a vehicle has for a key which it does not give, as another key sets it."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from physics.chassis.settings import AeroSettings, BodySettings
from physics.powertrain.settings import EngineSettings
from physics.settings import Setting
from physics.spec import keys
from physics.spec.fit import CornerFit, GroupFit, support_ends
from physics.spec.params import group_aero
from physics.spec.springs import damper_ratio
from physics.spec.torque_table import torque_shares
from physics.spec.wheel_spec import WheelSpec


def has_no_default(setting: Setting) -> bool:
    """Whether its default of 0 only means that it is not given."""
    return setting.default == 0 and bool(setting.instead_of or setting.low > 0)


def with_figures(given: Mapping[str, Any], figures: Mapping[str, Any]) -> dict[str, Any]:
    """Adds those that a default would misstate: where a rival is given, or it means "not given"."""
    values = dict(given)
    for key, figure in figures.items():
        setting = keys.setting_of(key)
        if key not in given and (has_no_default(setting) or given.keys() & keys.rivals_of(key)):
            is_number = not isinstance(figure, tuple)
            values[key] = _tidy(figure, setting.low, setting.high) if is_number else figure
    return values


def _tidy(figure: float, low: float, high: float) -> float:
    """Rounded, so that a left wheel agrees with a right one."""
    return float(min(max(float(f"{figure:.10g}") + 0.0, low), high))


def wheel_figures(wheel: WheelSpec, corner: CornerFit) -> dict[str, Any]:
    """By dotted key, in the key's unit."""
    suspension, steering, tyre = (
        wheel.settings.suspension,
        wheel.settings.steering,
        wheel.settings.tyre,
    )
    ratio, to_wheel = suspension.motion_ratio, damper_ratio(suspension) ** 2
    omega = math.sqrt((corner.spring_rate + corner.geometric_rate) / corner.sprung_mass)
    critical = 2 * corner.sprung_mass * omega
    return {
        "tyre.radius": tyre.radius,
        "tyre.width": tyre.width,
        "tyre.rim_radius": tyre.rim_radius,
        "tyre.vertical_stiffness": corner.nominal_tyre_rate,
        "tyre.resting_deflection": corner.nominal_load / corner.nominal_tyre_rate / tyre.radius,
        "suspension.frequency": omega / (2 * math.pi),
        "suspension.spring_rate": corner.spring_rate / ratio**2,
        "suspension.preload": corner.preload / ratio,
        "suspension.ride_height": wheel.clearance - corner.rest_travel,
        "suspension.bump_damping": corner.bump_damping / critical,
        "suspension.rebound_damping": corner.rebound_damping / critical,
        "suspension.bump_damper_rate": corner.bump_damping / to_wheel,
        "suspension.rebound_damper_rate": corner.rebound_damping / to_wheel,
        "suspension.bump_stop_load": corner.bump_stop_force / corner.static_load,
        "suspension.bump_stop_force": corner.bump_stop_force,
        "suspension.anti_roll": corner.anti_roll,
        "suspension.anti_roll_bar_nm_per_deg": math.radians(corner.anti_roll * (2 * wheel.y) ** 2),
        "steering.lock_deg": math.degrees(steering.lock),
        "steering.turns": steering.lock * steering.ratio / math.pi,
        "brakes.torque": corner.brake_torque,
        "brakes.handbrake_torque": corner.handbrake_torque,
        "brakes.handbrake": corner.handbrake_torque / (tyre.radius * corner.reference_load),
    }


def engine_figures(engine: EngineSettings) -> dict[str, Any]:
    if not engine.torque_table:
        return {}
    peak, curve = torque_shares(engine.torque_table, engine.redline)
    return {"engine.torque": peak, "engine.torque_curve": curve}


def brake_figures(wheels: Sequence[WheelSpec], fit: GroupFit) -> dict[str, Any]:
    """The strength and bias that the whole vehicle's brake torques amount to."""
    middle = (wheels[0].x + wheels[-1].x) / 2
    strengths = [
        corner.brake_torque / (wheel.settings.tyre.radius * corner.reference_load)
        for wheel, corner in zip(wheels, fit.corners, strict=True)
    ]
    ahead = sum(each for each, wheel in zip(strengths, wheels, strict=True) if wheel.x > middle)
    return {
        "brakes.strength": sum(strengths) / len(strengths),
        "brakes.bias": ahead / (sum(strengths) or 1.0),
    }


def body_figures(body: BodySettings, ends: tuple[float, float]) -> dict[str, Any]:
    """`ends` are the places along the vehicle of its rear and front supports."""
    (rear, front), (x, _, height) = ends, body.centre_of_mass
    return {
        "body.centre_of_mass": body.centre_of_mass,
        "body.centre_of_mass_height": height,
        "body.front_weight_share": (x - rear) / (front - rear) if front > rear else 0.5,
    }


def aero_figures(aero: AeroSettings, fit: GroupFit) -> dict[str, Any]:
    """The downforce and its pitching moment: as one force at a place, and as each axle's lift."""
    params = group_aero(aero, fit)
    area, moment = params.downforce_area, params.pitch_volume
    rear, front = support_ends([corner.mount.x for corner in fit.corners])
    front_area = (moment - area * rear) / (front - rear) if front > rear else area / 2
    return {
        "aero.drag_area": aero.drag_area,
        "aero.drag_coefficient": aero.drag_area / aero.frontal_area,
        "aero.downforce_area": area,
        "aero.downforce_position": moment / area if area else 0.0,
        "aero.front_lift": -front_area / aero.frontal_area,
        "aero.rear_lift": (front_area - area) / aero.frontal_area,
    }
