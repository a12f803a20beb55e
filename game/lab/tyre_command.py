"""`skidpad tyre`: puts one or two tyres on the rig, and prints, plots or saves what it measures."""

import argparse
import dataclasses
import itertools
import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import physics
from game.formats.files import warn
from game.lab import tyre_plot
from game.lab.charts import PALETTE, png_of
from game.lab.results import DEG, Curve, Plot
from game.lab.tables import printable, shown
from game.lab.tyre_rig import Case, Run, csv_text, figures, inclination_of, measure, side_of
from physics import TyreModel, assets
from physics.numerics import Floats
from physics.settings import (
    Problems,
    SettingError,
    is_file,
    normal_name,
    read_toml,
    suggestion,
    write_atomically,
)

_LOADS = (0.5, 1.0, 1.5)  # in nominal loads
_MOST_CASES = 500
_STYLES = ("-", "--")
# Each option's unit, least and greatest value.
_RANGES = {
    "load": (" N", 1, 1_000_000),
    "camber": (" degrees", -60, 60),
    "pressure": (" kPa", 20, 1500),
    "slip_ratio": ("", 0.01, 1),
    "slip_angle": (" degrees", 0.5, 85),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    tyre_plot.add_arguments(parser)
    parser.epilog = (
        "Either tyre can also be a .tir file, or a vehicle, as in coupe or my_car.toml:rear. "
        "A preset by itself, with no option but --output, is plotted as its friction curves."
    )
    add = parser.add_argument
    add("other", nargs="?", help="a second tyre, drawn dashed")
    for name, unit, summary in (
        ("--load", "N", "one or more (0.5, 1 and 1.5 times the first tyre's nominal load)"),
        ("--camber", "DEG", "one or more; negative leans the top toward the vehicle (0)"),
        ("--pressure", "KPA", "one or more (each tyre's own)"),
    ):
        add(name, type=float, nargs="+", action="extend", metavar=unit, help=summary)
    add("--slip-ratio", type=float, metavar="MAX", help="swept this far each way (1)")
    add("--slip-angle", type=float, metavar="DEG", help="swept this far each way (20)")
    add("--csv", type=Path, metavar="FILE", help="every point of every sweep, and no window")


def run(arguments: argparse.Namespace, show: Callable[[bytes], None]) -> int:
    """`show` puts a PNG on the screen."""
    names = [name for name in (arguments.preset, arguments.other) if name is not None]
    has_options = any(getattr(arguments, name) is not None for name in (*_RANGES, "csv", "other"))
    if not has_options and _is_preset(names[0]):
        return tyre_plot.run(arguments, show)
    _check(arguments)
    tyres = [_load(name) for name in names]
    tyres = [_on_side(tyre, side_of(tyres[0])) for tyre in tyres]
    is_plotted = bool(arguments.output or not arguments.csv)
    cases = _cases(arguments, tyres[0], is_plotted)
    widest = arguments.slip_ratio or 1.0, math.radians(arguments.slip_angle or 20)
    runs = [
        [measure(label, tyre, case, *widest) for case in cases]
        for label, tyre in zip(_labels(names), tyres, strict=True)
    ]
    for own in runs:
        _warn_of_ranges(own)
        print(_table(own))
    if arguments.csv:
        write_atomically(arguments.csv, csv_text([each for own in runs for each in own]))
    if arguments.output:
        write_atomically(arguments.output, _picture(runs))
    elif is_plotted:
        show(_picture(runs))
    return 0


def _check(arguments: argparse.Namespace) -> None:
    with Problems() as problems:
        for name, suffix in (("output", ".png"), ("csv", ".csv")):
            if (path := getattr(arguments, name)) and path.suffix.lower() != suffix:
                problems.add(f"{path}: --{name}: give a name that ends in {suffix}.")
        for name, (unit, low, high) in _RANGES.items():
            given = getattr(arguments, name)
            for value in given if isinstance(given, list) else [given]:
                if value is not None and not low <= value <= high:
                    option = f"--{name.replace('_', '-')}"
                    problems.add(f"{option}: {value:g} is not allowed. Give {low} to {high}{unit}.")


def _is_preset(name: str) -> bool:
    path = Path(name)
    if normal_name(name) in physics.preset_names():
        return True
    if path.suffix.lower() == ".tir" or not is_file(path):
        return False
    return not {"extends", "axle"} & read_toml(path, Problems()).keys()


def _load(name: str) -> TyreModel:
    """A preset, a .tir file, or the left tyre of a vehicle's first axle or of VEHICLE:AXLE."""
    if Path(name).suffix.lower() == ".tir" or _is_preset(name):
        return physics.load_tyre(name)
    parts = None if is_file(Path(name)) else re.fullmatch(r"(..+):([\w-]+)", name)
    vehicle, axle = parts.groups() if parts else (name, "")
    presets, vehicles = physics.preset_names(), assets.shipped_names("models")
    if normal_name(vehicle) not in vehicles and not is_file(Path(vehicle)):
        raise SettingError(
            f"{name}: no such tyre.{suggestion(vehicle, [*presets, *vehicles])} Give a file, "
            f"a preset ({', '.join(presets)}) or a vehicle ({', '.join(vehicles)})."
        )
    spec = physics.load_vehicle(vehicle)
    for wheel, params in zip(spec.wheels, spec.wheel_params, strict=True):
        if wheel.scope.startswith(f"axle.{normal_name(axle) or spec.axles[0]}."):
            return TyreModel(params.tyre)
    raise SettingError(f"{name}: no such axle. Give one of: {', '.join(spec.axles)}.")


def _on_side(tyre: TyreModel, side: float) -> TyreModel:
    """Mirrored if it is for the other side, so that two tyres' asymmetries can be compared."""
    if side_of(tyre) == side:
        return tyre
    return TyreModel(dataclasses.replace(tyre.params, side=side, mirror=-tyre.params.mirror))


def _labels(names: Sequence[str]) -> list[str]:
    """Without their folders, unless only those tell them apart."""
    short = [Path(name).name for name in names]
    return [printable(name) for name in (short if len(set(short)) == len(short) else names)]


def _cases(arguments: argparse.Namespace, tyre: TyreModel, is_plotted: bool) -> list[Case]:
    cambers = [math.radians(each) for each in arguments.camber or [0.0]]
    pressures = [each * 1000 for each in arguments.pressure or ()] or [None]
    shares = _LOADS if len(cambers) == len(pressures) == 1 else (1.0,)
    loads = arguments.load or [share * tyre.nominal_load for share in shares]
    count = len(loads) * len(cambers) * len(pressures)
    if count > (len(PALETTE) if is_plotted else _MOST_CASES):
        raise SettingError(
            f"--load, --camber and --pressure make {count} cases. Give at most {len(PALETTE)} for "
            f"a plot, or {_MOST_CASES} with --csv alone."
        )
    return [Case(*each) for each in itertools.product(loads, cambers, pressures)]


def _warn_of_ranges(runs: Sequence[Run]) -> None:
    """A file's inputs are held within its valid ranges, where a curve would pass for measured."""
    tyre = runs[0].tyre
    if not (file := tyre.file):
        return
    mirror, first = tyre.params.mirror, runs[0]
    for name, what, values in (
        ("FZ", "load", [run.case.load for run in runs]),
        ("CAM", "camber", [mirror * inclination_of(tyre, run.case) for run in runs]),
        ("PRES", "pressure", [run.case.pressure for run in runs if run.case.pressure]),
        ("KPU", "slip ratio", first.longitudinal.slip_ratio),
        ("ALP", "slip angle", first.lateral.slip_angle),
    ):
        low, high = file.limits(name, math.inf)
        if not all(low - 1e-4 <= value <= high + 1e-4 for value in values):
            warn(
                f"{file.path}: the {what} goes outside {name}MIN to {name}MAX, {low:g} to {high:g} "
                "in SI units. The file does not describe the tyre there."
            )
    if not file["NOMPRES"] and any(run.case.pressure for run in runs):
        warn(f"{file.path}: NOMPRES: not given, so --pressure does nothing to this tyre.")


def _table(runs: Sequence[Run]) -> str:
    rows = [figures(run) for run in runs]
    cells = [list(rows[0])]
    cells += [list(map(shown, row.values())) for row in rows]
    widths = [max(map(len, column)) + 2 for column in zip(*cells, strict=True)]
    return "\n".join([runs[0].name, *("".join(map(str.rjust, row, widths)) for row in cells)])


def _case_label(case: Case, cases: Sequence[Case]) -> str:
    parts = [f"{case.load:.0f} N"]
    if any(each.camber for each in cases):
        parts.append(f"camber {case.camber * DEG:g}°")
    if case.pressure:
        parts.append(f"{case.pressure / 1000:g} kPa")
    return ", ".join(parts)


def _picture(runs: Sequence[Sequence[Run]]) -> bytes:
    """`runs` has a row for each tyre. A case has one colour, and a tyre one style of line."""
    cases = [run.case for run in runs[0]]

    def curves(points: Callable[[Run], tuple[Floats, Floats]], named: bool = False) -> list[Curve]:
        return [
            Curve(
                _case_label(run.case, cases) * (named and own is runs[0]),
                *points(run),
                style,
                colour,
            )
            for own, style in zip(runs, _STYLES, strict=False)
            for colour, run in enumerate(own)
        ]

    middle = len(cases) // 2
    combined = [
        Curve("", sweep.fx, sweep.fy, style, middle)
        for own, style in zip(runs, _STYLES, strict=False)
        for sweep in own[middle].combined
    ]
    angles = [sweep.slip_angle[0] * DEG for sweep in runs[0][0].combined]
    listed = ", ".join(f"{each:.3g}" for each in angles if each > 0)
    fx = curves(lambda run: (run.longitudinal.slip_ratio, run.longitudinal.fx), named=True)
    fy = curves(lambda run: (run.lateral.slip_angle * DEG, run.lateral.fy))
    mx = curves(lambda run: (run.lateral.slip_angle * DEG, run.lateral.mx))
    mz = curves(lambda run: (run.lateral.slip_angle * DEG, run.lateral.mz))
    envelopes = curves(lambda run: (run.envelope.fx, run.envelope.fy))
    plots = [
        Plot("Longitudinal force", "slip ratio", "Fx (N)", fx),
        Plot("Lateral force", "slip angle (°)", "Fy (N)", fy),
        Plot("Combined-slip envelope", "Fx (N)", "Fy (N)", envelopes, is_map=True),
        Plot("Overturning moment", "slip angle (°)", "Mx (N m)", mx),
        Plot("Aligning moment", "slip angle (°)", "Mz (N m)", mz),
        Plot(f"Combined slip at ±{listed}°", "Fx (N)", "Fy (N)", combined, is_map=True),
    ]
    names = [own[0].name for own in runs]
    title = "{} (solid) and {} (dashed)".format(*names) if len(runs) > 1 else names[0]
    side = "left" if side_of(runs[0][0].tyre) > 0 else "right"
    return png_of(plots, f"{title}, on the {side} side, in ISO axes", columns=3)
