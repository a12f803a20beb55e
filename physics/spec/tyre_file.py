"""The settings that a .tir file takes the place of."""

import dataclasses
import math
import warnings
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from physics.ground.curve import Friction
from physics.ground.presets import PresetWarning, make_friction
from physics.settings import Problems, declared
from physics.tyre.settings import TyreSettings
from physics.tyre.tir.forces import inputs_of, lateral_curve, longitudinal_curve
from physics.tyre.tir.reader import TyreFile, read_tir

# Keys of [tyre] that only the presets' law reads.
_PRESET_ONLY = (
    *("preset", "longitudinal_curve", "lateral_curve", "camber_thrust", "pneumatic_trail"),
    *("longitudinal_load_sensitivity", "lateral_load_sensitivity"),
    *("longitudinal_asymmetry", "lateral_asymmetry", "stiffest_load"),
    *("camber_grip", "longitudinal_camber_loss", "lateral_camber_loss"),
)


def file_values(file: TyreFile, given: Collection[str]) -> dict[str, float]:
    """Keys of [tyre], in their own units. A pressure that is among the `given` keys stays."""
    radius, load, rate = file["UNLOADED_RADIUS"], file.nominal_load, file["VERTICAL_STIFFNESS"]
    sources = {
        "radius": ("UNLOADED_RADIUS", radius),
        "width": ("WIDTH", file["WIDTH"]),
        "rim_radius": ("RIM_RADIUS", file["RIM_RADIUS"]),
        "nominal_load": ("FNOMIN", load),
        "resting_deflection": ("VERTICAL_STIFFNESS", rate and load / (rate * file["LCZ"] * radius)),
        "nominal_pressure_kpa": ("NOMPRES", (file["NOMPRES"] or file["INFLPRES"]) / 1000),
        "pressure_kpa": ("INFLPRES", (file["INFLPRES"] or file["NOMPRES"]) / 1000),
    }
    values, known = {"rim_radius": 0.0}, declared(TyreSettings)
    with Problems() as problems:
        for key, (name, value) in sources.items():
            if value and not known[key].low <= value <= known[key].high:
                problems.add(
                    f"{file.path}: {name}: makes tyre.{key} {value:g}, which must be "
                    f"{known[key].allowed}. Check it against [UNITS]."
                )
            elif value and not (key == "pressure_kpa" and "tyre.pressure_kpa" in given):
                values[key] = value
    return values


def values_in_use(values: Mapping[str, Any], file: TyreFile | None) -> dict[str, Any]:
    """A wheel's values by dotted key, with its file's in place of those that they replace."""
    own = file_values(file, values) if file else {}
    return {**values, **{f"tyre.{key}": value for key, value in own.items()}}


def unused_keys(file: TyreFile) -> set[str]:
    """The dotted keys that do nothing to a tyre that has this file."""
    names = [*_PRESET_ONLY, *file_values(file, ["tyre.pressure_kpa"])]
    p = file.coefficients
    for name, is_given in {
        "size": file["WIDTH"],
        "vertical_stiffness": file["VERTICAL_STIFFNESS"],
        "rolling_resistance": p.has_rolling_resistance,
        "radial_damping": file["VERTICAL_DAMPING"],
        "lateral_relaxation": p.lateral_stiffness or p.pty1 * p.pty2,
        "longitudinal_relaxation": p.longitudinal_stiffness or p.ptx1,
    }.items():
        names += [name] * bool(is_given)
    return {f"tyre.{name}" for name in names}


def with_file(
    tyre: TyreSettings, given: Collection[str], files: Mapping[str, TyreFile]
) -> tuple[TyreSettings, TyreFile]:
    """`files` are those that have been read already, by their setting."""
    file, known = files.get(tyre.file) or read_tir(Path(tyre.file)), declared(TyreSettings)
    values = {
        known[key].name: known[key].parse(value) for key, value in file_values(file, given).items()
    }
    if "resting_deflection" in values:
        values["vertical_stiffness"] = 0.0
    tyre, (low, high) = dataclasses.replace(tyre, **values), file.limits("PRES", math.inf)
    if not low <= tyre.pressure <= high:
        warnings.warn(
            f"{file.path}: tyre.pressure_kpa is {tyre.pressure / 1000:g}, outside its PRESMIN and "
            f"PRESMAX of {low / 1000:g} and {high / 1000:g}. Its forces are those at the nearer.",
            PresetWarning,
            stacklevel=2,
        )
    return tyre, file


def nominal_friction(file: TyreFile) -> Friction:
    """The file's two curves at nominal load and pressure, upright, without their shifts."""
    p, load = file.coefficients, file.nominal_load
    at = inputs_of(p, load, 0.0, p.nompres, p.longvl)
    longitudinal, lateral = (
        (abs(each.b), each.c, abs(each.d) / at.fz, (each.e_positive + each.e_negative) / 2)
        for each in (longitudinal_curve(p, at, 1.0), lateral_curve(p, at, 0.0, 1.0))
    )
    return make_friction(longitudinal, lateral, f"{file.path}: {{}}")
