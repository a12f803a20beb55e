"""The tyre rig: steady sweeps of slip at set loads, cambers and pressures, with no world."""

import csv
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from game.lab.results import DEG
from physics import TyreModel
from physics.numerics import Floats

_STEPS = np.arange(-200, 201) / 200
_GRID = np.linspace(-1, 1, 121) ** 3  # close together where the force changes fast
_DIRECTIONS = np.linspace(0, 2 * np.pi, 181)
_COMBINED_SHARES = (-0.5, -0.25, -0.1, -0.05, 0.05, 0.1, 0.25, 0.5)  # of the widest slip angle
_COLUMNS = (
    *("tyre", "sweep", "load [N]", "inclination [rad]", "pressure [Pa]", "speed [m/s]"),
    *("slip_ratio [1]", "slip_angle [rad]", "fx [N]", "fy [N]", "mx [N m]", "my [N m]", "mz [N m]"),
)


@dataclass(frozen=True)
class Case:
    load: float  # N
    camber: float = 0.0  # rad, negative with the top toward the vehicle
    pressure: float | None = None  # Pa; None is the tyre's own


@dataclass(frozen=True, eq=False)
class Sweep:
    """Slips, and the forces and moments at them, in SI units and ISO axes."""

    slip_ratio: Floats
    slip_angle: Floats
    fx: Floats
    fy: Floats
    mx: Floats
    my: Floats
    mz: Floats


@dataclass(frozen=True, eq=False)
class Run:
    """One tyre in one case."""

    name: str
    tyre: TyreModel
    case: Case
    longitudinal: Sweep  # of slip ratio, at zero slip angle
    lateral: Sweep  # of slip angle, at zero slip ratio
    combined: list[Sweep]  # of slip ratio, each at one slip angle
    envelope: Sweep  # the convex outline of the force over every pair of slips

    @property
    def pressure(self) -> float:
        return self.case.pressure or self.tyre.pressure


def side_of(tyre: TyreModel) -> float:
    """1 for a left tyre, or one in the middle, and -1 for a right."""
    return tyre.params.side or 1.0


def inclination_of(tyre: TyreModel, case: Case) -> float:
    """Positive with the top to the right, which on a left wheel is negative camber."""
    return -side_of(tyre) * case.camber


def measure(
    name: str, tyre: TyreModel, case: Case, widest_ratio: float, widest_angle: float
) -> Run:
    def sweep(slip_ratio: ArrayLike, slip_angle: ArrayLike) -> Sweep:
        ratio, angle = (np.ravel(each) for each in np.broadcast_arrays(slip_ratio, slip_angle))
        forces = tyre.forces(case.load, ratio, angle, inclination_of(tyre, case), case.pressure)
        return Sweep(ratio, angle, *(np.asarray(each) for each in forces[:5]))

    # The envelope's point in each direction is the force that reaches farthest that way.
    grid = sweep(widest_ratio * _GRID[:, None], widest_angle * _GRID)
    farthest = [(grid.fx * math.cos(to) + grid.fy * math.sin(to)).argmax() for to in _DIRECTIONS]
    return Run(
        name,
        tyre,
        case,
        sweep(widest_ratio * _STEPS, 0.0),
        sweep(0.0, widest_angle * _STEPS),
        [sweep(widest_ratio * _GRID, widest_angle * share) for share in _COMBINED_SHARES],
        sweep(grid.slip_ratio[farthest], grid.slip_angle[farthest]),
    )


def figures(run: Run) -> dict[str, float]:
    """By heading. Inward is toward the vehicle, as the outer tyre pushes in a bend."""
    load, lateral, step = run.case.load, run.lateral, np.array([-1e-4, 1e-4])
    held = inclination_of(run.tyre, run.case), run.pressure
    fx, fy = run.tyre.forces(load, step, 0, *held).fx, run.tyre.forces(load, 0, step, *held).fy
    inward = -side_of(run.tyre) * lateral.fy
    return {
        "load N": load,
        "camber °": run.case.camber * DEG,
        "kPa": run.pressure / 1000,
        "Fx/Fz drive": run.longitudinal.fx.max() / load,
        "brake": -run.longitudinal.fx.min() / load,
        "Fy/Fz in": inward.max() / load,
        "at °": abs(lateral.slip_angle[inward.argmax()]) * DEG,
        "out": -inward.min() / load,
        "Fx N/%": abs(np.ptp(fx) / np.ptp(step)) / 100,
        "Fy N/°": abs(np.ptp(fy) / np.ptp(step)) / DEG,
        "Mz N m": abs(lateral.mz).max(),
    }


def csv_text(runs: Sequence[Run]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for run in runs:
        held = run.case.load, inclination_of(run.tyre, run.case), run.pressure, run.tyre.speed
        for kind, sweep in (
            ("longitudinal", run.longitudinal),
            ("lateral", run.lateral),
            *(("combined", each) for each in run.combined),
            ("envelope", run.envelope),
        ):
            rows = np.column_stack(np.broadcast_arrays(*held, *vars(sweep).values())) + 0.0
            writer.writerows([run.name, kind, *(f"{each:.8g}" for each in row)] for row in rows)
    return text.getvalue()
