"""`skidpad import tyre`: writes a vehicle on a .tir file, a fitted preset and a plot of the fit."""

import argparse
import io
from pathlib import Path

import physics
from game.formats.files import path_from, refuse_overwriting, warn, write_all
from game.formats.toml import Commented, rounded, toml_text, toml_value
from game.imports.tyre_fit import LOADS, Fit, fit_tyre
from game.lab.charts import PALETTE
from game.lab.tables import printable
from physics import (
    PRESET_FORMAT_VERSION,
    VEHICLE_FORMAT_VERSION,
    TyreFile,
    TyreModel,
    VehicleSpec,
    assets,
)
from physics.settings import SettingError, Table

_SLIPS = {"longitudinal": "slip ratio", "lateral": "slip angle (rad)"}
_SIZES = ("radius", "width", "rim_radius", "nominal_load", "resting_deflection")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--vehicle", default="sedan", help="the vehicle to fit it to (sedan)")


def run(arguments: argparse.Namespace) -> int:
    source: Path = arguments.file
    output: Path = arguments.output or Path(f"{source.stem}.toml")
    preset, plot = output.with_suffix(".preset.toml"), output.with_suffix(".png")
    (model, file), base = load_tir(source), physics.load_vehicle(arguments.vehicle)
    refuse_overwriting([output, preset, plot], source, arguments.force)
    if output.resolve() == base.path.resolve():
        raise SettingError(f"{output}: is the vehicle that it would extend. Change --output.")
    fits = fit_tyre(model, file)
    settings = _file_settings(model, file, base)
    try:
        sizes = _sizes(file, base.changed({f"tyre.{key}": each for key, each in settings.items()}))
    except SettingError as error:
        raise SettingError(f"{source}: does not fit the vehicle: {error}") from None
    is_shipped = base.path.parent == assets.folder("models")
    vehicle = {
        "version": VEHICLE_FORMAT_VERSION,
        "extends": base.path.stem if is_shipped else path_from(output, base.path),
        **_reference_loads(base),
        "tyre": settings | {"file": _relative(output, source)} | _fallback(preset, fits) | sizes,
    }
    heading = f"A vehicle on an imported tyre. It reads {source.name}, so keep the two together."
    texts = {preset: _preset_text(fits), output: toml_text(vehicle, printable(heading))}
    write_all({plot: _plot(file, fits), **texts})
    print(summary(file, fits))
    quoted = toml_value(str(output))
    print(f"Wrote {output}, {preset} and {plot}. Drive it: skidpad --vehicle {quoted}")
    return 0


def load_tir(path: Path) -> tuple[TyreModel, TyreFile]:
    """Whatever its name ends in."""
    settings = {"tyre.file": str(path), "tyre.lateral_stiffness": 1.0}
    try:
        model = physics.load_tyre("asphalt", settings)
    except SettingError as error:
        lines = [line.removeprefix("tyre.file: ") for line in str(error).splitlines()]
        named = [line if line.startswith(str(path)) else f"{path}: {line}" for line in lines]
        raise SettingError("\n".join(named)) from None
    assert model.file
    for name, key in (("WIDTH", "width"), ("VERTICAL_STIFFNESS", "resting_deflection")):
        if not model.file[name]:
            warn(f"{path}: {name}: not given, so the vehicle's own tyre.{key} applies.")
    if not model.file["RIM_RADIUS"]:
        warn(f"{path}: RIM_RADIUS: not given, so the rim is scaled with the tyre.")
    return model, model.file


def summary(tyre: TyreFile, fits: dict[str, Fit]) -> str:
    lines = [
        f"{tyre.model}, radius {tyre['UNLOADED_RADIUS']:g} m, nominal load {tyre.nominal_load:g} N",
        "worst error of the fitted preset, as a share of peak force, at 0.5, 1 and 1.5 such loads:",
    ]
    for direction, fit in fits.items():
        errors = " ".join(f"{error:6.1%}" for error in fit.errors)
        lines.append(f"  {direction:<13}{errors}   load sensitivity {fit.load_sensitivity:.2f}")
    return "\n".join(lines)


def _preset_text(fits: dict[str, Fit]) -> str:
    curves = {direction: rounded(fit.curve, 5) for direction, fit in fits.items()}
    return toml_text({"version": PRESET_FORMAT_VERSION, **curves}, "Magic Formula B, C, D, E")


def _file_settings(model: TyreModel, file: TyreFile, base: VehicleSpec) -> Table:
    """Keys of [tyre] that give the file's own forces. Each replaces the base's narrower keys."""
    settings: Table = {"file": str(file.path.resolve())}
    for direction in _SLIPS:
        settings[f"{direction}_grip"] = settings[f"{direction}_stiffness"] = 1.0
    # The base's pressure is for its own tyre, and would win over the file's.
    has_pressure = file["INFLPRES"] or file["NOMPRES"]
    if has_pressure and any(key.endswith("tyre.pressure_kpa") for key in base.values):
        settings["pressure_kpa"] = _short(model.pressure / 1000)
    return settings


def _fallback(preset: Path, fits: dict[str, Fit]) -> Table:
    """Keys of [tyre] that give the fitted curves."""
    settings: Table = {
        "preset": Commented(f"./{preset.name}", above='The rest is the fit, used with file = "".'),
        "longitudinal_curve": Commented([], "so that the preset's are used"),
        "lateral_curve": [],
        "stiffest_load": 0.0,
    }
    for direction, fit in fits.items():
        settings[f"{direction}_load_sensitivity"] = fit.load_sensitivity
        settings[f"{direction}_asymmetry"] = fit.asymmetry
    return settings


def _sizes(file: TyreFile, spec: VehicleSpec) -> Table:
    """Those that the file gives, as the vehicle has taken them from it."""
    is_given = {"width": file["WIDTH"], "resting_deflection": file["VERTICAL_STIFFNESS"]}
    return {key: _short(spec.get(f"tyre.{key}")) for key in _SIZES if is_given.get(key, True)}


def _reference_loads(base: VehicleSpec) -> Table:
    """Sections that keep the base's brakes and anchors, which tyre.nominal_load would resize."""
    loads = {
        f"{wheel.scope}wheel": _short(corner.reference_load)
        for wheel, corner in zip(base.wheels, base.fit.corners, strict=True)
    }
    if len(set(loads.values())) == 1:
        loads = {"wheel": max(loads.values())}
    return {
        section: {"reference_load": Commented(load, "N; keeps the brakes as they were")}
        for section, load in loads.items()
    }


def _relative(output: Path, source: Path) -> str:
    """With a folder in it, which tells a path from a name whatever the file's suffix."""
    path = path_from(output, source)
    return path if "/" in path else f"./{path}"


def _short(value: float) -> float:
    return float(f"{value:.6g}")


def _plot(tyre: TyreFile, fits: dict[str, Fit]) -> bytes:
    from matplotlib.figure import Figure  # here, as it takes half a second

    figure = Figure((10, 6), layout="constrained")
    columns = figure.subplots(2, 2, sharex="col", height_ratios=(2, 1)).T
    for (forces, errors), (direction, fit) in zip(columns, fits.items(), strict=True):
        for share, colour, given, fitted in zip(
            LOADS, PALETTE[: len(LOADS)], fit.given, fit.fitted, strict=True
        ):
            forces.plot(fit.slips, given, color=colour, label=f"{share * tyre.nominal_load:.0f} N")
            forces.plot(fit.slips, fitted, "--", color=colour)
            errors.plot(fit.slips, 100 * (fitted - given) / abs(given).max(), color=colour)
        forces.set(title=f"{direction.title()}: file (solid) and fit (dashed)", ylabel="force (N)")
        errors.set(xlabel=_SLIPS[direction], ylabel="error (% of peak)")
        forces.legend(title="load")
        for axes in (forces, errors):
            axes.grid(color="#e4e4e4")
    drawn = io.BytesIO()
    figure.savefig(drawn, format="png")
    return drawn.getvalue()
