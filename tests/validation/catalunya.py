"""Limebeer and Perantoni's Formula One car at Catalunya, beside fastest-lap's optimal lap.

`python -m tests.validation.catalunya FOLDER` writes the car and prints the manual's comparison.
FOLDER holds `limebeer-2014-f1.xml`, `catalunya_track.csv` and `catalunya_f1_lap.csv`.
"""

import math
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from scipy.interpolate import CubicSpline

from game.driving.envelope import SpeedProfile
from game.driving.fastest_line import fastest_line
from game.driving.racing_line import RacingLine
from game.driving.track import Track, step_lengths
from game.formats.toml import toml_text
from game.lab import course
from game.lab.manoeuvres.gg import measure_limits
from game.lab.runner import Setup, measure
from game.lab.setup import Rates
from game.lab.trial import Rig, Trial
from physics import load_vehicle

OPTIMAL = 77.79  # s
_REDLINE = 30_000  # rpm, of a motor that gives full power from a fifth of that


def write_car(xml, path):
    """The XML's car has no suspension or gearbox, so this one has stiff springs and a motor."""
    root = ElementTree.parse(xml).getroot()

    def number(name):
        return float(root.findtext(name))

    loads = [number(f"front-tire/reference-load-{n}") for n in (1, 2)]
    nominal, mass = sum(loads) / 2, number("chassis/mass")
    tyre = {"radius": number("front-tire/radius"), "width": 0.3, "nominal_load": nominal}
    tyre |= {"resting_deflection": 0.03, "lateral_stiffness": 1, "lateral_relaxation": 0.1}
    tyre |= dict.fromkeys(
        ("stiffest_load", "rolling_resistance", "camber_thrust", "camber_grip"), 0
    )
    for way, axis, slip, unit in (
        ("longitudinal", "x", "kappa", 1),
        ("lateral", "y", "lambda", math.radians(1)),
    ):
        # Its friction is linear in the load, and ours is a power of it.
        shares = np.linspace(*loads) / nominal
        frictions = np.linspace(*(number(f"front-tire/mu-{axis}-max-{n}") for n in (1, 2)))
        power, scale = np.polyfit(np.log(shares), np.log(frictions), 1).tolist()
        shape = number(f"front-tire/Q{axis}")
        reference = unit * sum(number(f"front-tire/{slip}-max-{n}") for n in (1, 2)) / 2
        stiffness = math.pi / (2 * math.atan(shape)) / reference
        tyre[f"{way}_curve"] = [stiffness, shape, math.exp(scale), 0]
        tyre |= {f"{way}_load_sensitivity": 1 + power, f"{way}_camber_loss": 0}

    area, speeds = number("chassis/aerodynamics/area"), np.geomspace(0.2, 1, 14).tolist()
    power = 1000 * number("rear-axle/engine/maximum-power")
    torque = number("front-axle/brakes/max_torque")
    axles = {
        name: {
            "position": number(f"chassis/{name}_axle/x"),
            "track": number(f"{name}-axle/track"),
        }
        for name in ("front", "rear")
    }
    axles["front"]["steering"] = {"share": 1}
    axles["rear"]["drive"] = {
        "share": 1,
        "differential": "limited_slip",
        "preload": 30,
        "lock": 0.1,
    }
    table = {
        "version": 1,
        "name": "Formula One",
        "body": {
            "mass": mass,
            "centre_of_mass": [0, 0, -number("chassis/com/z")],
            "inertia": [number(f"chassis/inertia/I{axis}{axis}") for axis in "xyz"],
            "size": [4.8, 1.8, 0.9],
            "clearance": 0.1,
        },
        "aero": {
            "drag_area": area * number("chassis/aerodynamics/cd"),
            "downforce_area": area * number("chassis/aerodynamics/cl"),
            "downforce_position": number("chassis/pressure_center/x"),
        },
        "engine": {
            "kind": "electric",
            "torque": power / (speeds[0] * _REDLINE * math.pi / 30),
            "torque_curve": [[0, 1], *([each, speeds[0] / each] for each in speeds)],
            "redline_rpm": _REDLINE,
            "inertia": 0.005,
            "braking": 0,
        },
        "gearbox": {"ratios": [1], "final_drive": 6, "efficiency": 1},
        "wheel": {"mass": 15, "inertia": 0.5},
        "tyre": tyre,
        "suspension": {"frequency": 7},
        "brakes": {
            "strength": torque / (tyre["radius"] * nominal),
            "bias": number("chassis/brake_bias"),
        },
        "axle": axles,
    }
    path.write_text(toml_text(table))
    return path


def estimate_on_the_optimal_line(folder, envelope):
    points = np.loadtxt(folder / "catalunya_f1_lap.csv", delimiter=",", skiprows=1)[:, 2:4]
    along = np.append(0, np.cumsum(step_lengths(points)))
    spline = CubicSpline(along, np.vstack([points, points[:1]]), bc_type="periodic")
    points = spline(np.linspace(0, along[-1], round(along[-1] / 2), endpoint=False))
    track = Track(points, np.ones_like(points), np.zeros_like(points))
    return SpeedProfile(RacingLine.through(track, np.zeros(len(points))), envelope).time


def main(folder):
    car, level = write_car(folder / "limebeer-2014-f1.xml", Path("f1.toml")), "catalunya_track.csv"
    rig = Rig(load_vehicle(car), None, ("asphalt", "asphalt"), Rates())
    trial = Trial(rig, course.course(course.plain(rig.materials)))
    envelope = trial.finish(measure_limits(trial)).envelope
    track = course.circuit_level(folder / level).laps[0].track()
    wide = fastest_line(track, rig.vehicle.get("axle.rear.track") / 2, envelope)
    result = measure("lap", Setup(str(car), level=str(folder / level)))
    for name, time in {
        "the optimal lap": OPTIMAL,
        "our estimate, on its line": estimate_on_the_optimal_line(folder, envelope),
        "on our line, as near the edges": SpeedProfile(wide, envelope).time,
        "with the body inside them": result["estimate"],
        "driven": result["lap_time"],
    }.items():
        print(f"{name:32}{time:6.2f} s {100 * (time / OPTIMAL - 1):+5.1f}%")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
