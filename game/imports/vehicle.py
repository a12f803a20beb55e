"""`skidpad import vehicle`: writes a vehicle file, and the file that draws it, for a glTF model."""

import argparse
import math
import tempfile
from pathlib import Path

import numpy as np

import physics
from game.formats.files import path_from, refuse_overwriting, write_all
from game.formats.gltf import read_scene
from game.formats.toml import Commented, rounded, toml_text, toml_value
from game.imports import model_file
from game.imports.measuring import Axle, Measured, measure
from game.imports.model_file import Axis
from physics import VEHICLE_FORMAT_VERSION
from physics.settings import SettingError, Table

_DENSITY = 125.0  # kg per m3 of the box round a car
_AXES = {str(axis): axis for axis in Axis} | {f"+{axis}": axis for axis in (Axis.X, Axis.Y, Axis.Z)}
_VEHICLE_HEADING = """\
Sizes are measured from the model; the rest is a first guess to tune.
x is forward from the middle of the body, y is left, and z is up from the ground, in metres."""
_BODY_HEADING = "How the model is drawn. Whatever lies wholly inside a [[wheel]] turns with it."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    axis = {"type": str.lower, "choices": _AXES, "metavar": "AXIS"}
    add("--scale", type=_positive, default=1.0, help="metres per unit of the file (1)")
    add("--forward", **axis, help="as in --forward=-z (from names, else +z)")  # type: ignore[arg-type]
    add("--up", **axis, help="the axis that points up (y, or z if it stands so)")  # type: ignore[arg-type]
    add("--mass", type=_positive, help="in kg (estimated from its size)")


def run(arguments: argparse.Namespace) -> int:
    model: Path = arguments.file
    output: Path = arguments.output or Path(f"{model.stem}.toml")
    body = output.with_suffix(".body.toml")
    scene = read_scene(model)
    refuse_overwriting([output, body], model, arguments.force)
    forward, up = _AXES.get(arguments.forward), _AXES.get(arguments.up)
    measured = measure(scene, arguments.scale, forward, up)
    mass = arguments.mass or max(round(_DENSITY * math.prod(measured.size), -1), 50.0)
    text = _vehicle_text(measured, model.stem, body.name, mass)
    _refuse_if_undrivable(text, model)
    write_all({body: _body_text(measured, path_from(body, model)), output: text})
    print(f"{summary(measured)}\nmass {mass:g} kg")
    print(f"Wrote {output} and {body}. Drive it: skidpad --vehicle {toml_value(str(output))}")
    return 0


def summary(measured: Measured) -> str:
    axles = measured.axles
    wheels = [wheel for axle in axles for wheel in axle.wheels]
    lines = [
        f"{len(wheels)} wheels, found by {'name' if all(w.is_named for w in wheels) else 'shape'}; "
        f"forward is {measured.source.forward}",
        "size {:.3f} x {:.3f} x {:.3f} m".format(*measured.size)
        + f", wheelbase {axles[0].position - axles[-1].position:.3f} m",
    ]
    lines += [
        f"{name}: track {axle.track:.3f} m, radius {axle.wheels[0].radius:.3f} m, "
        f"width {axle.wheels[0].width:.3f} m"
        for name, axle in _named(axles).items()
    ]
    return "\n".join(lines)


def _positive(text: str) -> float:
    try:
        if 1e-6 <= float(text) <= 1e6:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not allowed. Give a number from 1e-6 to 1e6.")


def _named(axles: tuple[Axle, ...]) -> dict[str, Axle]:
    between = [f"middle{number}" for number in range(1, len(axles) - 1)]
    return dict(zip(["front", *between, "rear"], axles, strict=True))


def _refuse_if_undrivable(text: str, model: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        trial = Path(folder) / "vehicle.toml"
        trial.write_text(text, encoding="utf-8")
        try:
            physics.load_vehicle(trial)
        except SettingError as error:
            problems = str(error).replace(str(trial), str(model))
            raise SettingError(f"{problems}\nCheck --scale and --mass.") from None


def _vehicle_text(measured: Measured, name: str, body: str, mass: float) -> str:
    _, width, height = measured.size
    wheels = [wheel for axle in measured.axles for wheel in axle.wheels]
    radius = float(np.mean([wheel.radius for wheel in wheels]))
    middle = float(np.mean([wheel.hub[0] for wheel in wheels]))
    half_track = float(np.mean([abs(wheel.hub[1]) for wheel in wheels]))
    clearance = min(max(measured.clearance, 0.45 * radius), height - 0.16, 3.0)
    travel = min(radius / 3, 0.3)
    table: Table = {
        "version": VEHICLE_FORMAT_VERSION,
        "name": name,
        "body": {
            "mass": Commented(float(f"{mass:g}"), "kg, wheels included"),
            "centre_of_mass": Commented(
                rounded((middle, 0, min(0.38 * height, half_track / 1.45))),
                above="Amid the wheels, and low enough that it slides before it rolls over.",
            ),
            "size": rounded(measured.size),
            "clearance": Commented(
                round(clearance, 3), f"the model's lowest point is at {measured.clearance:.3f}"
            ),
        },
        "look": {"body": f"./{body}"},
        "aero": {"drag_area": Commented(round(min(0.3 * width * height, 30), 2), "m2")},
        "engine": {
            "torque": Commented(round(min(mass / 6, 50_000)), "N m, for the pace of a family car"),
            "inertia": Commented(round(min(max(mass / 10_000, 0.005), 50), 3), "kg m2"),
        },
        "gearbox": {
            "final_drive": Commented(round(3.9 * radius / 0.33, 2), "suits the size of the tyres")
        },
        "assists": {"abs": True, "tcs": True, "esc": True},
        "suspension": {
            "frequency": Commented(round(1.45 * max(1.0, math.sqrt(0.11 / travel)), 2), "Hz"),
            "bump_travel": round(travel, 3),
            "droop_travel": round(travel, 3),
            "bump_stop_length": round(travel / 3, 3),
        },
    }
    for place, axle in _named(measured.axles).items():
        table[f"axle.{place}"] = _axle_table(place, axle)
    return toml_text(table, _VEHICLE_HEADING)


def _axle_table(place: str, axle: Axle) -> Table:
    wheel = axle.wheels[0]
    rim_radius = wheel.rim_radius or 0.6 * wheel.radius
    table: Table = {
        "position": round(axle.position, 3),
        "track": round(axle.track, 3),
        "tyre.radius": round(wheel.radius, 3),
        "tyre.width": round(wheel.width, 3),
        "tyre.rim_radius": Commented(round(rim_radius, 3), "the model deforms outside this"),
        "drive.share": Commented(1, "0 leaves this axle undriven"),
    }
    if place == "front":
        table["steering.share"] = 1
        table["tyre.lateral_grip"] = Commented(0.82, "less here, to understeer")
    else:
        table |= {"tyre.lateral_grip": 0.9, "tyre.lateral_stiffness": 1.0}
    if place == "rear":
        table["brakes.handbrake"] = 1.5
    return table


def _body_text(measured: Measured, model: str) -> str:
    source = measured.source
    table = {
        "version": model_file.VERSION,
        "model": {
            "file": model,
            "scale": source.scale,
            "forward": source.forward.name.lower(),
            "up": source.up.name.lower(),
            "turn_deg": round(math.degrees(source.turn), 3),
            "offset": rounded(source.offset, 4),
        },
        "wheel": [
            {
                "hub": rounded(wheel.hub, 4),
                "radius": round(wheel.radius, 4),
                "width": round(wheel.width, 4),
                "axle": rounded(wheel.axle, 4),
            }
            for axle in measured.axles
            for wheel in axle.wheels
        ],
    }
    return toml_text(table, _BODY_HEADING)
