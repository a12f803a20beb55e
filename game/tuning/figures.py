"""What follows from a vehicle's settings, by the textbooks' formulas for a car at rest."""

import math
from dataclasses import dataclass

import numpy as np

import physics


@dataclass(frozen=True)
class AxleFigures:
    """The mean of its wheels, at ride height."""

    name: str
    wheel_load: float  # N, with the cargo
    wheel_rate: float  # N/m
    ride_frequency: float  # Hz, of the sprung mass on the spring and the tyre in series
    bump_damping: float  # share of critical, on the spring alone
    rebound_damping: float
    roll_stiffness: float  # N m/rad, of the springs and the bar, in series with the tyres


def axle_figures(spec: physics.VehicleSpec) -> list[AxleFigures]:
    """Front to back."""
    corners = list(zip(spec.wheels, spec.fit.corners, _laden_loads(spec), strict=True))
    figures = []
    for name in spec.axles:
        rows = []
        for wheel, fit, load in corners:
            if wheel.scope.startswith(f"axle.{name}."):
                sprung = max(load / physics.STANDARD_GRAVITY - fit.mass, 1e-3)
                rate = fit.spring_rate
                critical = 2 * math.sqrt(max(rate, 1e-9) * sprung)
                # In roll the opposite wheel travels as far the other way, so the bar counts twice.
                roll_rate = rate + 2 * fit.anti_roll
                rows.append(
                    (
                        load,
                        rate,
                        math.sqrt(_in_series(rate, fit.tyre_rate) / sprung) / math.tau,
                        fit.bump_damping / critical,
                        fit.rebound_damping / critical,
                        _in_series(roll_rate, fit.tyre_rate) * wheel.y**2,
                    )
                )
        *totals, roll_stiffness = map(sum, zip(*rows, strict=True))
        load, rate, frequency, bump, rebound = (each / len(rows) for each in totals)
        figures.append(AxleFigures(name, load, rate, frequency, bump, rebound, roll_stiffness))
    return figures


def peak_power(spec: physics.VehicleSpec) -> float:
    """W, of the engine and every motor together."""
    params, power = spec.powertrain_params, 0.0
    if spec.get("engine.kind") != "none":
        speeds = np.linspace(0, params.engine.redline, 200).tolist()
        power = max(speed * physics.crank_torque(params, speed) for speed in speeds)
    for index, (wheel, fit) in enumerate(zip(spec.wheels, spec.fit.corners, strict=True)):
        kind, motor = spec.get(f"{wheel.scope}motor.kind"), wheel.settings.motor
        if kind != "none" and (kind != "axle" or fit.partner >= index):
            power += min(motor.power, motor.torque * motor.redline)
    return power


def driven_wheels(spec: physics.VehicleSpec) -> list[bool]:
    has_engine = spec.get("engine.kind") != "none"
    return [
        (has_engine and fit.drive_share > 0) or spec.get(f"{wheel.scope}motor.kind") != "none"
        for wheel, fit in zip(spec.wheels, spec.fit.corners, strict=True)
    ]


def _laden_loads(spec: physics.VehicleSpec) -> list[float]:
    """A fit's static loads leave the cargo out, so it is counted as part of the body."""
    if spec.cargo.mass:
        body = {"body.mass": spec.laden.mass, "body.centre_of_mass": spec.laden.centre}
        spec = spec.changed(body | {"cargo.mass": 0})
    return [fit.static_load for fit in spec.fit.corners]


def _in_series(first: float, second: float) -> float:
    return first * second / (first + second)
