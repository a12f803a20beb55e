"""The double lane change, in the style of ISO 3888-2."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from game.driving.driver import Route
from game.lab import course
from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.results import KMH, Curve, Figure, G, Plot, Result, plot_of
from game.lab.signals import moving_mean
from game.lab.trial import IncompleteError, Rig, Ticks, Trial
from game.level.parts import Surface
from physics import Vehicle, VehicleSpec
from physics.numerics import Floats
from physics.settings import setting

_GATES = (0.0, 12.0), (25.5, 36.5), (49.0, 61.0)  # m along the course
_CONES_A_SIDE = 5
_OFFSET = 1.0  # m between the first gate's left edge and the second's right
_LIFT_OFF = 2.0  # m into the first gate
_RUN_UP = 2.5  # s
_CONE_STIFFNESS = 10.0  # cost of a metre squared of overlap: nearly rigid, but always solvable
_STATIONS = np.arange(-15.0, 80.1, 1.0)  # m, at which the line is planned
_ALLOWANCE = 0.05  # m from the cones that the driver aims for
_LEARNING = 0.7  # share of a miss that the next attempt corrects
_PREVIEW = 0.5  # s
_SLOWEST, _FASTEST = 20, 200  # km/h
_STEPS = 10, 3, 1  # km/h


class Cones(NamedTuple):
    x: Floats
    y: Floats
    side: Floats  # 1 for those on the vehicle's left


def cones_for(width: float) -> Cones:
    first = 1.1 * width + 0.25
    rights = -first / 2, first / 2 + _OFFSET, -first / 2
    widths = first, width + 1.0, max(3.0, 1.3 * width + 0.25)
    places = [
        (x, right + gap * (side > 0), side)
        for ends, right, gap in zip(_GATES, rights, widths, strict=True)
        for x in np.linspace(*ends, _CONES_A_SIDE)
        for side in (1, -1)
    ]
    return Cones(*np.array(places).T)


def clearances(cones: Cones, x: Floats, y: Floats, heading: Floats, spec: VehicleSpec) -> Floats:
    """m from the body's side to each cone. It is negative for one hit or passed on the wrong side,
    and NaN for one never reached."""
    length, width, _ = spec.body.size
    east, north = cones.x - x[:, None], cones.y - y[:, None]
    cos, sin = np.cos(heading)[:, None], np.sin(heading)[:, None]
    along = east * cos + north * sin + spec.laden.centre[0]
    beside = cones.side * (north * cos - east * sin + spec.laden.centre[1]) - width / 2
    return np.asarray(np.fmin.reduce(np.where(np.abs(along) <= length / 2, beside, np.nan)))


def smoothest_line(cones: Cones, spec: VehicleSpec, margins: Floats) -> Floats:
    """y at each station, with the least curvature that keeps the body `margins` from the cones."""
    (length, width, _), count = spec.body.size, len(_STATIONS)
    unit = np.eye(count)
    bending = np.diff(unit, 2, axis=0)
    twisting = 3.0 * np.diff(unit, 3, axis=0)  # steering takes time
    straight = 100.0 * unit[:3]
    level = 100.0 * np.diff(unit, axis=0)[-3:]
    cost = np.sum([rows.T @ rows for rows in (bending, twisting, straight, level)], axis=0)

    sides, rooms = [], []
    for reach in np.array([-0.5, 0.0, 0.5]) * length - spec.laden.centre[0]:
        at = np.maximum(1 - np.abs((cones.x - reach)[:, None] - _STATIONS), 0.0)
        sides.append(cones.side[:, None] * at @ (unit + reach * np.gradient(unit, axis=0)))
        rooms.append(cones.side * cones.y - width / 2 - margins)
    side, room = np.vstack(sides), np.concatenate(rooms)

    return _least_cost(cost, side, room)


def _least_cost(cost: Floats, side: Floats, room: Floats) -> Floats:
    """The y that minimises y' cost y + k |max(side y - room, 0)|², with k the cones' stiffness.

    Each cone pushes the line with a force f >= 0, so that y = -inverse(cost) side' f. The forces
    minimise f' (side inverse(cost) side' + 1 / k) f + 2 room' f: non-negative least squares.
    """
    from scipy.optimize import nnls  # here, as it takes half a second

    root = _CONE_STIFFNESS**0.5
    compliance = np.linalg.solve(np.linalg.cholesky(cost), side.T)
    forces, _ = nnls(
        np.vstack([compliance, np.eye(len(room)) / root]),
        np.concatenate([np.zeros(len(cost)), -root * room]),
    )
    return np.asarray(-np.linalg.solve(cost, side.T @ forces), float)


class _Attempt(NamedTuple):
    log: dict[str, Floats]
    clearances: Floats

    @property
    def is_clean(self) -> bool:
        return bool((self.clearances >= 0).all())


@dataclass(frozen=True)
class LaneChange(Manoeuvre):
    """The fastest clean double lane change, coasting (ISO 3888-2 style)."""

    figures = ("entry_speed", "exit_speed", "peak_lateral_acceleration", "least_clearance")

    attempts: int = setting(6, "At each speed; the driver corrects its line after each", "", 1, 50)

    def ground(self, rig: Rig) -> list[Surface]:
        cones = cones_for(rig.vehicle.body.size[1])
        return [*course.plain(rig.materials), course.cones(np.column_stack([cones.x, cones.y]))]

    def drive(self, trial: Trial) -> Ticks[Result]:
        trial.need_steered_wheels()
        cones = cones_for(trial.car.spec.body.size[1])
        kmh, margins = _SLOWEST - _STEPS[0], np.full(len(cones.x), _ALLOWANCE)
        for step in _STEPS:
            while kmh < _FASTEST:
                found = self._practise(trial, cones, kmh + step, margins)
                if found is None:
                    break
                kmh, margins = kmh + step, found
            if kmh < _SLOWEST:
                raise IncompleteError(f"it hits cones even at {_SLOWEST} km/h")

        log, gaps = yield from _attempt(cones, kmh / KMH, margins, trial)
        x, shown = log["x"], log["x"] > -10
        entry, leaving = np.interp([_GATES[0][0], _GATES[-1][1]], x, log["speed"]) * KMH
        lateral = moving_mean(log["lateral_acceleration"], 5) / G
        path = [Curve("", x[shown], log["y"][shown]), Curve("cones", cones.x, cones.y, "o")]
        return Result(
            [
                Figure("entry_speed", entry, "km/h"),
                Figure("exit_speed", leaving, "km/h"),
                Figure("peak_lateral_acceleration", np.abs(lateral).max(), "g"),
                Figure("least_clearance", gaps.min(), "m"),
            ],
            [
                Plot("Path of the centre of mass", "x, m", "y, m", path),
                plot_of("Lateral acceleration", "x, m", "g", x[shown], lateral[shown]),
            ],
        )

    def _practise(self, trial: Trial, cones: Cones, kmh: float, margins: Floats) -> Floats | None:
        """The margins of a clean run, if it finds one."""
        for _ in range(self.attempts):
            attempt = trial.rehearse(partial(_attempt, cones, kmh / KMH, margins))
            if attempt.is_clean:
                return margins
            line = smoothest_line(cones, trial.car.spec, margins)
            fine = np.arange(_STATIONS[0], _STATIONS[-1], 0.1)
            y, skew = (np.interp(fine, _STATIONS, each) for each in (line, np.gradient(line)))
            planned = clearances(cones, fine, y, np.arctan(skew), trial.car.spec)
            lost = np.clip(np.nan_to_num(planned - attempt.clearances), -0.5, 1.0)
            margins = margins + _LEARNING * (_ALLOWANCE + lost - margins)
        return None


def _attempt(cones: Cones, speed: float, margins: Floats, trial: Trial) -> Ticks[_Attempt]:
    car, start = trial.car, _STATIONS[0] - _RUN_UP * speed
    x = np.arange(np.floor(start), _STATIONS[-1] + 40)
    y = np.interp(x, _STATIONS, smoothest_line(cones, car.spec, margins))
    trial.place((start, 0, 1), speed=speed)
    driver = trial.driver(speed, Route(np.column_stack([x, y])), _PREVIEW)
    last = trial.vehicles[-1]

    def act(time: float) -> bool:
        # At the slowest speeds a coasting vehicle would stop, so the driver keeps it rolling.
        is_coasting = car.position[0] > _LIFT_OFF and car.speed > 0.6 * _SLOWEST / KMH
        trial.work(driver, pedals=(0.0, 0.0) if is_coasting else None)
        return bool(_tail(last) > _GATES[-1][1] + 1 or abs(driver.offset) > 5)

    channels = ["*x", "*y", "*heading", "speed", "lateral_acceleration"]
    log = yield from trial.record(60.0, act, channels, may_overturn=True)
    gaps = [
        clearances(cones, log[f"{of}x"], log[f"{of}y"], log[f"{of}heading"], vehicle.spec)
        for of, vehicle in zip(("", "trailer1."), trial.vehicles, strict=False)
    ]
    return _Attempt(log, np.min(gaps, axis=0) * (np.nan if trial.is_overturned else 1.0))


def _tail(vehicle: Vehicle) -> float:
    return float(vehicle.position[0] - vehicle.centre_of_mass[0] - vehicle.spec.body.size[0] / 2)
