"""`skidpad export`: a vehicle's resolved set-up as JSON, to take to another engine."""

import argparse
import dataclasses
import enum
import json
import math
import sys
from pathlib import Path
from typing import Any, cast

import numpy as np

import physics
from physics import (
    ChassisSettings,
    EngineKind,
    Friction,
    OperatingPoint,
    vehicle_keys,
)
from physics.settings import Setting, Table, declared, write_atomically

FORMAT_VERSION = 1
_SAMPLES = 41
_GRID = 4  # steps of the kinematics on each side of ride height, and of straight ahead
_FASTEST_DAMPER = 2.0  # m/s at the wheel; the samples are closer together near rest
_SLIPS: Any = np.linspace(0, 1, 101) ** 2  # closer together near the peak
_SI_UNITS = {
    "deg": "rad",
    "rpm": "rad/s",
    "km/h": "m/s",
    "kPa": "Pa",
    "kW": "W",
    "N m/deg": "N m/rad",
}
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
    "geometric_rate": "N/m",
    "anti_roll": "N/m",
    "bump_stop_force": "N",
    "sprung_mass": "kg",
    "rest_travel": "m",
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
        "settings": _settings(spec, "", sections | vars(spec.group)),
        "curves": _engine_curves(spec),
        "wheels": [_wheel(spec, index) for index in range(len(spec.wheels))],
    }


def _quantity(value: Any, unit: str) -> Table:
    return {"value": value.name.lower() if isinstance(value, enum.Enum) else value, "unit": unit}


def _curve(*columns: tuple[str, str, Any]) -> Table:
    return {name: _quantity(list(map(float, values)), unit) for name, unit, values in columns}


def _settings(spec: physics.VehicleSpec, scope: str, sections: Table) -> Table:
    def quantity(name: str, each: Setting) -> Table:
        """Of two keys that set one thing, each has the figure in force."""
        key, value = f"{scope}{name}.{each.key}", getattr(sections[name], each.name)
        value = each.parse(spec.get(key)) if vehicle_keys.rivals_of(key) else value
        units = (_SI_UNITS.get(unit, unit) for unit in each.columns or [each.unit])
        return _quantity(value, ", ".join(units))

    return {
        name: {each.name: quantity(name, each) for each in declared(section.__class__).values()}
        for name, section in sections.items()
    }


def _engine_curves(spec: physics.VehicleSpec) -> Table:
    if spec.group.engine.kind == EngineKind.NONE:
        return {}
    speeds: Any = np.linspace(0, spec.group.engine.redline, _SAMPLES)
    torques = physics.crank_torque(spec.powertrain_params, speeds)
    return {
        "engine": _curve(
            ("speed", "rad/s", speeds), ("torque", "N m", torques), ("power", "W", speeds * torques)
        )
    }


def _wheel(spec: physics.VehicleSpec, index: int) -> Table:
    wheel, fit, params = spec.wheels[index], spec.fit.corners[index], spec.wheel_params[index]
    return {
        "name": wheel.scope.removeprefix("axle.").rstrip("."),
        "hub_position": _quantity(np.add(fit.mount, spec.laden.centre).tolist(), "m"),
        "resolved": {
            name: _quantity(getattr(fit, name), unit) for name, unit in _FIT_UNITS.items()
        },
        "settings": _settings(spec, wheel.scope, vars(wheel.settings)),
        "tyre_file": wheel.tyre_file and _tyre_file(wheel.tyre_file, params.tyre),
        "magic_formula": _magic_formula(params.tyre),
        "kinematics": _kinematics(params.suspension),
        "curves": _friction_curves(params.tyre, wheel.friction) | _corner_curves(params),
        "surface_curves": {
            material: _friction_curves(params.tyre, _on_surface(params.tyre, friction))
            for material, friction in wheel.surface_frictions
        },
    }


def _tyre_file(file: physics.TyreFile, tyre: physics.TyreParams) -> Table:
    return {
        "name": file.path.name,
        "model": file.model,
        "mirrored": tyre.mirror < 0,
        "values": dict(file.values),
    }


def _magic_formula(tyre: physics.TyreParams) -> Table:
    """Friction against slip at nominal load and pressure, with the tyre's multipliers in it."""
    curves = {}
    for way, unit in (("longitudinal", ""), ("lateral", "rad")):
        curve = getattr(tyre.friction, way)
        stiffness, grip = getattr(tyre, f"{way}_stiffness"), getattr(tyre, f"{way}_grip")
        curves[way] = {
            "B": _quantity(curve.b * stiffness, unit and f"1/{unit}"),
            "C": _quantity(curve.c, ""),
            "D": _quantity(curve.d * grip, ""),
            "E": _quantity(curve.e, ""),
            "peak_slip": _quantity(curve.peak_slip / stiffness, unit),
            "peak_friction": _quantity(curve.capacity * grip, ""),
            "sliding_friction": _quantity(float(curve.sample(stiffness)) * grip, ""),
        }
    return curves


def _on_surface(tyre: physics.TyreParams, preset: Friction) -> Friction:
    """A .tir file keeps its curves' shape, scaled by the preset's capacity over asphalt's."""
    if not tyre.has_file:
        return preset
    asphalt, curves = physics.load_preset("asphalt"), []
    for way in ("longitudinal", "lateral"):
        own = getattr(tyre.friction, way)
        factor = getattr(preset, way).capacity / getattr(asphalt, way).capacity
        curves.append(dataclasses.replace(own, d=own.d * factor, capacity=own.capacity * factor))
    return Friction(*curves)


def _friction_curves(tyre: physics.TyreParams, friction: Friction) -> Table:
    """Force over load, at nominal load and pressure. The asymmetries are left to the settings."""
    tyre = dataclasses.replace(tyre, longitudinal_asymmetry=0.0, lateral_asymmetry=0.0)
    load, angles = tyre.nominal_load, _SLIPS * math.pi / 2
    rolling = OperatingPoint(
        load, pressure=tyre.nominal_pressure, speed=physics.TyreModel(tyre).speed
    )
    fx = physics.steady_forces(tyre, friction, rolling._replace(slip_ratio=_SLIPS)).fx
    fy = physics.steady_forces(tyre, friction, rolling._replace(slip_angle=-angles)).fy
    return {
        "longitudinal_friction": _curve(("slip_ratio", "", _SLIPS), ("friction", "", fx / load)),
        "lateral_friction": _curve(("slip_angle", "rad", angles), ("friction", "", fy / load)),
    }


def _kinematics(suspension: physics.SuspensionParams) -> Table:
    """A row for each travel, at each steer, at each travel of a beam's opposite wheel."""
    is_beam = suspension.linkage is not None and suspension.linkage.is_beam
    travels = np.concatenate(
        [
            np.linspace(-suspension.droop_travel, 0, _GRID + 1)[:-1],
            np.linspace(0, suspension.bump_travel, _GRID + 1),
        ]
    )
    steers = np.linspace(-1, 1, 2 * _GRID + 1) if suspension.steering.share else np.zeros(1)
    grid = np.meshgrid(travels if is_beam else np.zeros(1), steers, travels, indexing="ij")
    opposite, steer, travel = (cast(Any, each.ravel()) for each in grid)
    steered = physics.steered_angle(suspension, steer)
    wheel = physics.wheel_geometry(suspension, travel, steered, opposite)
    return _curve(
        ("travel", "m", travel),
        ("steer", "", steer),
        ("opposite_travel", "m", opposite),
        *((f"hub_{axis}", "m", move) for axis, move in zip("xyz", wheel.hub, strict=True)),
        ("camber", "rad", wheel.camber),
        ("steer_angle", "rad", wheel.steer_angle),
        ("motion_ratio", "", wheel.motion_ratio),
        ("damper_motion_ratio", "", wheel.damper_motion_ratio),
    )


def _spring_forces(suspension: physics.SuspensionParams, travels: Any) -> Any:
    """At the wheel, in heave. A linkage's motion ratio changes along the way."""
    if not suspension.linkage:
        return physics.spring_force(suspension, travels).force
    ratios = physics.wheel_geometry(suspension, travels, 0.0, travels).motion_ratio
    gains = ratios / suspension.motion_ratio
    strokes = np.append(0.0, np.cumsum((gains[1:] + gains[:-1]) / 2 * np.diff(travels)))
    strokes -= np.interp(0.0, travels, strokes)
    return gains * physics.spring_force(suspension, cast(Any, strokes)).force


def _corner_curves(params: physics.WheelParams) -> Table:
    """Sampled from the functions that the substeps run."""
    tyre, suspension = params.tyre, params.suspension
    depths: Any = np.linspace(0, tyre.radius - tyre.rim_radius, _SAMPLES)
    travels: Any = np.linspace(-suspension.droop_travel, suspension.bump_travel, _SAMPLES)
    speeds: Any = np.sinh(np.linspace(-3, 3, _SAMPLES)) / math.sinh(3) * _FASTEST_DAMPER
    steers: Any = np.linspace(-1, 1, _SAMPLES)
    loads = physics.radial_force(tyre, depths).force
    forces = _spring_forces(suspension, travels)
    forces += physics.bump_stop_force(suspension, travels).force
    pose = physics.carrier_pose(suspension, 0.0, physics.steered_angle(suspension, steers))
    return {
        "tyre": _curve(("deflection", "m", depths), ("load", "N", loads)),
        "spring": _curve(("travel", "m", travels), ("force", "N", forces)),
        "damper": _curve(
            ("speed", "m/s", speeds), ("force", "N", physics.damper_force(suspension, speeds).force)
        ),
        "steering": _curve(("steer", "", steers), ("angle", "rad", pose.steer_angle)),
    }
