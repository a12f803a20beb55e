"""`skidpad tyre`: plots a preset's curves, and its force in combined slip."""

import argparse
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import physics
from physics import (
    Curve,
    Friction,
    OperatingPoint,
    TyreParams,
    preset_names,
    steady_forces,
)
from physics.numerics import Floats
from physics.settings import SettingError, write_atomically

_COLOURS = {"longitudinal": "#1f6fb2", "lateral": "#d9541e"}
_SLIP_ANGLES_DEG = (1, 2, 4, 8, 16, 40)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "preset",
        metavar="tyre",
        help=f"a .tir file, a vehicle, a preset file, or one of: {', '.join(preset_names())}",
    )
    parser.add_argument("--output", "-o", type=Path, metavar="FILE", help="a PNG, and no window")


def run(arguments: argparse.Namespace, show: Callable[[bytes], None]) -> int:
    """`show` puts a PNG on the screen."""
    output = arguments.output
    if output and output.suffix.lower() != ".png":
        raise SettingError(f"{output}: --output: give a name that ends in .png.")
    figure = plot(physics.load_preset(arguments.preset), Path(arguments.preset).stem)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    if output is None:
        show(picture.getvalue())
    else:
        write_atomically(output, picture.getvalue())
    return 0


def plot(friction: Friction, name: str) -> Figure:
    figure = Figure(figsize=(12.8, 5.6), dpi=100, layout="constrained")
    figure.suptitle(name, fontsize=15, fontweight="bold", parse_math=False)
    curves, ellipse = figure.subplots(1, 2, width_ratios=(1.25, 1))
    for direction in _COLOURS:
        _draw_curve(curves, getattr(friction, direction), direction)
    curves.set(xlim=(0, 1), ylim=(0, None), title="Pure slip", ylabel="friction")
    curves.set_xlabel("slip ratio, or slip angle in radians")
    curves.legend(loc="lower right")
    _draw_combined(ellipse, friction)
    for axes in (curves, ellipse):
        axes.grid(alpha=0.25)
    return figure


def combined_force(friction: Friction, ratios: Floats, angle: float) -> Floats:
    """Friction along and across, by the simulation's own function, at unit stiffness."""
    tyre = TyreParams(friction=friction, nominal_load=1.0, lateral_stiffness=1.0)
    slips: Any = ratios
    forces = steady_forces(tyre, friction, OperatingPoint(1.0, slips, -angle))
    return np.column_stack([forces.fx, forces.fy])


def _draw_curve(axes: Axes, curve: Curve, direction: str) -> None:
    slip, colour = np.linspace(0, 1, 500), _COLOURS[direction]
    label = (
        f"{direction}: B {curve.b:g}, C {curve.c:g}, D {curve.d:g}, E {curve.e:g}\n"
        f"capacity {curve.capacity:.3f}, peak at slip {curve.peak_slip:.3f}"
    )
    axes.plot(slip, curve.sample(slip), color=colour, linewidth=2, label=label)
    axes.axhline(curve.capacity, color=colour, linestyle="--", linewidth=0.8)
    axes.vlines(curve.peak_slip, 0, curve.capacity, color=colour, linestyle=":", linewidth=1)
    axes.plot(curve.peak_slip, curve.capacity, "o", color=colour, clip_on=False)


def _draw_combined(axes: Axes, friction: Friction) -> None:
    turn = np.linspace(0, 2 * np.pi, 200)
    along, across = friction.longitudinal.capacity, friction.lateral.capacity
    axes.plot(along * np.cos(turn), across * np.sin(turn), "k--", linewidth=1, label="capacity")
    ratios = np.linspace(-1, 1, 241) ** 3  # close together where the force changes fast
    for degrees in _SLIP_ANGLES_DEG:
        x, y = combined_force(friction, ratios, np.radians(degrees)).T
        (line,) = axes.plot(x, y, label=f"{degrees}°")
        axes.plot(x, -y, color=line.get_color())
    axes.set(aspect="equal", title="Combined slip, from locked to spinning")
    axes.set(xlabel="longitudinal friction", ylabel="lateral friction")
    axes.legend(title="slip angle", loc="center left", bbox_to_anchor=(1, 0.5))
