"""`skidpad export`: a vehicle's resolved set-up as JSON, to take to another engine."""

import argparse
import enum
import json
import math
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

import physics
from physics.chassis.steering import point_wheel, steered_angle
from physics.chassis.suspension import spring_law, tyre_law
from physics.powertrain.settings import EngineKind
from physics.records import new_rows, packed
from physics.settings import Table, declared, write_atomically
from physics.spec.keys import ChassisSettings
from physics.spec.wheel_spec import WheelSpec
from physics.tyre.curve import Friction, friction_and_slope
from physics.wheel_state import CornerFit, WheelState

FORMAT_VERSION = 1
_SAMPLES = 41
_SLIPS = np.linspace(0, 1, 101) ** 2  # closer together near the peak
_SI_UNITS = {"deg": "rad", "rpm": "rad/s", "km/h": "m/s", "kPa": "Pa", "kW": "W"}
_FIT_UNITS = {
    "mass": "kg",
    "inertia": "kg m2",
    "rim_radius": "m",
    "static_load": "N",
    "nominal_load": "N",
    "tyre_rate": "N/m",
    "tyre_damping": "N s/m",
    "preload": "N",
    "spring_rate": "N/m",
    "bump_damping": "N s/m",
    "rebound_damping": "N s/m",
    "brake_torque": "N m",
    "handbrake_torque": "N m",
    "drive_share": "",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("vehicle", help="a shipped name, or a vehicle file")
    parser.add_argument("-o", "--output", type=Path, help="the file to write; default: print it")


def run(arguments: argparse.Namespace) -> int:
    text = json.dumps(exported(physics.load_vehicle(arguments.vehicle)), indent=1) + "\n"
    if arguments.output is None:
        sys.stdout.write(text)
        return 0
    try:
        write_atomically(arguments.output, text)
    except ValueError as error:
        is_explained = isinstance(error, physics.SettingError)
        reason = (
            error if is_explained else f"{arguments.output}: cannot be written: it has no name."
        )
        raise physics.SettingError(
            f"{reason} Give --output a file in a folder that exists."
        ) from None
    return 0


def exported(spec: physics.VehicleSpec) -> Table:
    """Every value is in SI units, and every default and estimate is worked out."""
    sections = {name: getattr(spec, name) for name in ChassisSettings.__annotations__}
    return {
        "format": "skidpad-vehicle-export",
        "version": FORMAT_VERSION,
        "name": spec.name,
        "frame": "x forward, y left, z up, from the ground under the middle of the body",
        "mass": _quantity(spec.laden.mass, "kg"),
        "centre_of_mass": _quantity(spec.laden.centre, "m"),
        "inertia": _quantity(spec.laden.inertia, "kg m2"),
        "settings": _settings(sections | vars(spec.group)),
        "curves": _engine_curves(spec),
        "wheels": [
            _wheel(wheel, fit, spec)
            for wheel, fit in zip(spec.wheels, spec.fit.corners, strict=True)
        ],
    }


def _quantity(value: Any, unit: str) -> Table:
    return {"value": value.name.lower() if isinstance(value, enum.Enum) else value, "unit": unit}


def _curve(*columns: tuple[str, str, Iterable[float]]) -> Table:
    return {name: _quantity(list(map(float, values)), unit) for name, unit, values in columns}


def _settings(sections: Table) -> Table:
    return {
        name: {
            each.name: _quantity(getattr(section, each.name), _SI_UNITS.get(each.unit, each.unit))
            for each in declared(section.__class__).values()
        }
        for name, section in sections.items()
    }


def _engine_curves(spec: physics.VehicleSpec) -> Table:
    engine = spec.group.engine
    if engine.kind == EngineKind.NONE:
        return {}
    shares = np.linspace(0, 1, _SAMPLES)
    knots, heights = np.array(engine.torque_curve).T
    speeds, torques = shares * engine.redline, np.interp(shares, knots, heights) * engine.torque
    return {
        "engine": _curve(
            ("speed", "rad/s", speeds), ("torque", "N m", torques), ("power", "W", speeds * torques)
        )
    }


def _wheel(wheel: WheelSpec, fit: CornerFit, spec: physics.VehicleSpec) -> Table:
    return {
        "name": wheel.scope.removeprefix("axle.").rstrip("."),
        "hub_position": _quantity(np.add(fit.mount, spec.laden.centre).tolist(), "m"),
        "resolved": {
            name: _quantity(getattr(fit, name), unit) for name, unit in _FIT_UNITS.items()
        },
        "settings": _settings(vars(wheel.settings)),
        "curves": _friction_curves(wheel.friction, wheel) | _corner_curves(wheel, fit),
        "surface_curves": {
            material: _friction_curves(friction, wheel)
            for material, friction in wheel.surface_frictions
        },
    }


def _friction_curves(friction: Friction, wheel: WheelSpec) -> Table:
    """Force over load, at the nominal load, with the tyre's grip and stiffness."""
    tyre, angles = wheel.settings.tyre, _SLIPS * math.pi / 2
    along = (
        friction_and_slope(friction.longitudinal, s)[0]
        for s in _SLIPS * tyre.longitudinal_stiffness
    )
    across = (friction_and_slope(friction.lateral, s)[0] for s in angles * tyre.lateral_stiffness)
    return {
        "longitudinal_friction": _curve(
            ("slip_ratio", "", _SLIPS),
            ("friction", "", (tyre.longitudinal_grip * f for f in along)),
        ),
        "lateral_friction": _curve(
            ("slip_angle", "rad", angles), ("friction", "", (tyre.lateral_grip * f for f in across))
        ),
    }


def _corner_curves(wheel: WheelSpec, fit: CornerFit) -> Table:
    """Sampled from the functions that the substeps run."""
    row: WheelState = new_rows(WheelState, 1)[0]
    row.settings, row.fit = packed(wheel.settings), packed(fit)
    row.now.touching, row.now.firmness = True, 1.0

    def load_at(depth: float) -> float:
        row.now.depth = depth
        return tyre_law(row, 0.0)[0]

    def spring_at(travel: float) -> float:
        row.now.travel = travel
        return spring_law(row, row, 0.0)[0]

    def angle_at(steer: float) -> float:
        row.now.travel = 0.0
        row.now.steered = steered_angle(row, steer)
        point_wheel(row)
        return row.now.steer_angle

    suspension = wheel.settings.suspension
    depths = np.linspace(0, wheel.settings.tyre.radius - fit.rim_radius, _SAMPLES)
    travels = np.linspace(-suspension.droop_travel, suspension.bump_travel, _SAMPLES)
    steers = np.linspace(-1, 1, _SAMPLES)
    return {
        "tyre": _curve(("deflection", "m", depths), ("load", "N", map(load_at, depths))),
        "spring": _curve(("travel", "m", travels), ("force", "N", map(spring_at, travels))),
        "steering": _curve(("steer", "", steers), ("angle", "rad", map(angle_at, steers))),
    }
