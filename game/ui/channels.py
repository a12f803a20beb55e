"""The quantities that can be plotted."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import physics
from physics.numerics import Floats


@dataclass(frozen=True)
class Channel:
    unit: str
    read: Callable[[physics.Vehicle], list[float]]  # one value, or one for each wheel


def wheel_name(wheel: physics.Wheel) -> str:
    """Such as "front left"; one that was added to the vehicle goes by its number."""
    if not wheel.spec.scope:
        return f"wheel {wheel.group.wheels.index(wheel) + 1}"
    axle, side = wheel.spec.scope.split(".")[1:3]
    return f"{axle} {side}" if wheel.spec.y else axle


def sideslip(car: physics.Vehicle) -> float:
    """rad, positive when it moves to the left of its nose; 0 at a crawl."""
    forward, left, _ = (car.velocity @ car.rotation).tolist()
    return math.atan2(left, abs(forward)) if math.hypot(forward, left) > 0.5 else 0.0


def tyre_acceleration(car: physics.Vehicle) -> Floats:
    """m/s² in the body frame from the tyres alone, which is what an accelerometer would read."""
    return np.asarray(
        np.sum([wheel.force for wheel in car.wheels], axis=0) @ car.rotation / car.mass
    )


def _of_car(unit: str, read: Callable[[physics.Vehicle], float]) -> Channel:
    return Channel(unit, lambda car: [read(car)])


def _of_wheels(unit: str, attribute: str, factor: float = 1.0) -> Channel:
    return Channel(unit, lambda car: [factor * getattr(wheel, attribute) for wheel in car.wheels])


def _of_treads(strip: int) -> Channel:
    return Channel("°C", lambda car: [wheel.tread_temperatures[strip] for wheel in car.wheels])


_DEG = math.degrees(1)
CHANNELS = {
    "speed_kmh": _of_car("km/h", lambda car: 3.6 * car.speed),
    "sideslip_deg": _of_car("deg", lambda car: _DEG * sideslip(car)),
    "yaw_rate_deg": _of_car("deg/s", lambda car: _DEG * (car.angular_velocity @ car.rotation)[2]),
    "roll_deg": _of_car("deg", lambda car: _DEG * math.atan2(*car.rotation[2, 1:])),
    "pitch_deg": _of_car("deg", lambda car: -_DEG * math.asin(np.clip(car.rotation[2, 0], -1, 1))),
    "height": _of_car("m", lambda car: car.position[2]),
    "longitudinal_acceleration": _of_car("m/s²", lambda car: tyre_acceleration(car)[0]),
    "lateral_acceleration": _of_car("m/s²", lambda car: tyre_acceleration(car)[1]),
    "vertical_acceleration": _of_car("m/s²", lambda car: tyre_acceleration(car)[2]),
    "throttle": _of_car("", lambda car: car.controls.throttle),
    "brake": _of_car("", lambda car: car.controls.brake),
    "handbrake": _of_car("", lambda car: car.controls.handbrake),
    "steer": _of_car("", lambda car: car.controls.steer),
    "gear": _of_car("", lambda car: car.gear),
    "engine_rpm": _of_car("rpm", lambda car: car.engine_rpm),
    "engine_torque": _of_car("N m", lambda car: car.engine_torque),
    "clutch_torque": _of_car("N m", lambda car: car.clutch_torque),
    "clutch": _of_car("", lambda car: car.controls.clutch),
    "boost_kpa": _of_car("kPa", lambda car: car.powertrain.boost / 1000),
    "ratio": _of_car("", lambda car: car.powertrain.ratio),
    "speed_ratio": _of_car("", lambda car: car.powertrain.speed_ratio),
    "fuel_mj": _of_car("MJ", lambda car: car.powertrain.fuel_energy / 1e6),
    "battery_kwh": _of_car("kWh", lambda car: car.powertrain.battery_energy / 3.6e6),
    "tcs_active": _of_car("", lambda car: car.tcs_active),
    "esc_active": _of_car("", lambda car: car.esc_active),
    "load": _of_wheels("N", "load"),
    "longitudinal_force": _of_wheels("N", "longitudinal_force"),
    "lateral_force": _of_wheels("N", "lateral_force"),
    "aligning_moment": _of_wheels("N m", "aligning_moment"),
    "slip_ratio": _of_wheels("", "slip_ratio"),
    "slip_angle_deg": _of_wheels("deg", "slip_angle", _DEG),
    "slip_speed": _of_wheels("m/s", "slip_speed"),
    "saturation": _of_wheels("peaks", "saturation"),
    "spin": _of_wheels("rad/s", "spin"),
    "steer_angle_deg": _of_wheels("deg", "steer_angle", _DEG),
    "inclination_deg": _of_wheels("deg", "inclination", _DEG),
    "travel": _of_wheels("m", "travel"),
    "travel_speed": _of_wheels("m/s", "travel_speed"),
    "suspension_force": _of_wheels("N", "suspension_force"),
    "deflection": _of_wheels("m", "deflection"),
    "drive_torque": _of_wheels("N m", "applied_drive_torque"),
    "brake_torque": _of_wheels("N m", "applied_brake_torque"),
    "brake_temperature": Channel("°C", lambda car: car.powertrain.brake_temperatures.tolist()),
    "regeneration": Channel("N m", lambda car: car.powertrain.regeneration.tolist()),
    "abs_active": _of_wheels("", "abs_active"),
    "iterations": _of_wheels("", "iterations"),
    "pressure_kpa": _of_wheels("kPa", "tyre_pressure", 0.001),
    "inner_temperature": _of_treads(0),
    "middle_temperature": _of_treads(1),
    "outer_temperature": _of_treads(2),
    "carcass_temperature": _of_wheels("°C", "carcass_temperature"),
    "wear": _of_wheels("", "tyre_wear"),
}
