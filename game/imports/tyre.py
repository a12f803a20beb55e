"""`skidpad import tyre`: writes a preset, a vehicle that wears it, and a plot of the fit."""

import argparse
import io
from pathlib import Path

import physics
from game.formats.files import path_from, refuse_overwriting, write_all
from game.formats.toml import Commented, rounded, toml_text, toml_value
from game.imports.tir import TyreProperties, read_tir
from game.imports.tyre_fit import LOADS, Fit, fit_tyre, tyre_settings
from physics import PRESET_FORMAT_VERSION, VEHICLE_FORMAT_VERSION, assets
from physics.settings import SettingError

_COLOURS = ("#0072b2", "#d55e00", "#009e73")
_SLIPS = {"longitudinal": "slip ratio", "lateral": "slip angle (rad)"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--vehicle", default="sedan", help="the vehicle to fit it to (sedan)")


def run(arguments: argparse.Namespace) -> int:
    source: Path = arguments.file
    output: Path = arguments.output or Path(f"{source.stem}.toml")
    preset, plot = output.with_suffix(".preset.toml"), output.with_suffix(".png")
    tyre, base = read_tir(source), physics.load_vehicle(arguments.vehicle)
    refuse_overwriting([output, preset, plot], source, arguments.force)
    if output.resolve() == base.path.resolve():
        raise SettingError(f"{output}: is the vehicle that it would extend. Change --output.")
    fits = fit_tyre(tyre)
    settings = tyre_settings(tyre, fits)
    try:
        base.changed({f"tyre.{key}": value for key, value in settings.items()})
    except SettingError as error:
        raise SettingError(f"{source}: does not fit the vehicle: {error}") from None
    is_shipped = base.path.parent == assets.folder("models")
    parent = base.path.stem if is_shipped else path_from(output, base.path)
    texts = {preset: _preset_text(fits), output: _vehicle_text(parent, preset.name, settings)}
    write_all({plot: _plot(tyre, fits), **texts})
    print(summary(tyre, fits))
    quoted = toml_value(str(output))
    print(f"Wrote {output}, {preset} and {plot}. Drive it: skidpad --vehicle {quoted}")
    return 0


def summary(tyre: TyreProperties, fits: dict[str, Fit]) -> str:
    lines = [
        f"{tyre.model}, radius {tyre['UNLOADED_RADIUS']:g} m, nominal load {tyre['FNOMIN']:g} N",
        "worst error of the fit, as a share of peak force, at 0.5, 1 and 1.5 nominal loads:",
    ]
    for direction, fit in fits.items():
        errors = " ".join(f"{error:6.1%}" for error in fit.errors)
        lines.append(f"  {direction:<13}{errors}   load sensitivity {fit.load_sensitivity:.2f}")
    return "\n".join(lines)


def _preset_text(fits: dict[str, Fit]) -> str:
    curves = {direction: rounded(fit.curve, 5) for direction, fit in fits.items()}
    return toml_text({"version": PRESET_FORMAT_VERSION, **curves}, "Magic Formula B, C, D, E")


def _vehicle_text(parent: str, preset: str, settings: dict[str, float]) -> str:
    tyre = {
        "preset": f"./{preset}",
        "longitudinal_curve": Commented([], "so that the preset's are used"),
        "lateral_curve": [],
        **{key: float(f"{value:.6g}") for key, value in settings.items()},
    }
    return toml_text(
        {"version": VEHICLE_FORMAT_VERSION, "extends": parent, "tyre": tyre},
        "A vehicle on an imported tyre. For any other, copy [tyre] or name it in `extends`.",
    )


def _plot(tyre: TyreProperties, fits: dict[str, Fit]) -> bytes:
    from matplotlib.figure import Figure  # here, as it takes half a second

    figure = Figure((10, 6), layout="constrained")
    columns = figure.subplots(2, 2, sharex="col", height_ratios=(2, 1)).T
    for (forces, errors), (direction, fit) in zip(columns, fits.items(), strict=True):
        for share, colour, given, fitted in zip(
            LOADS, _COLOURS, fit.given, fit.fitted, strict=True
        ):
            forces.plot(fit.slips, given, color=colour, label=f"{share * tyre['FNOMIN']:.0f} N")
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
