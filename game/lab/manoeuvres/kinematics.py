"""The kinematics rig: the body is held, and each axle's wheels are moved through their travel."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

import physics
from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.results import DEG, Curve, Figure, Plot, Result
from game.lab.trial import Ticks, Trial, UnsuitedError
from physics.numerics import Floats
from physics.settings import setting, suggestion

_MM = 1000.0  # per m
_NUDGE = 1e-3  # m of travel, for a slope at ride height
_STYLES = ("-", "--", "o-", "o")  # of the axles in turn

Columns = dict[str, Floats]

# The unit of each column of a sweep, and its ending in the CSV file.
_UNITS = {
    "deg": "roll_angle steer_angle camber toe caster kingpin_inclination "
    "outer_camber_to_road inner_camber_to_road roll_steer left_angle right_angle",
    "mm": "travel track_change wheelbase_change scrub_radius trail roll_centre_height "
    "roll_centre_offset",
    "%": "anti_dive anti_squat ackermann",
    "": "motion_ratio damper_motion_ratio",
}
_UNIT_OF = {name: unit for unit, names in _UNITS.items() for name in names.split()}
_SCALES = {"deg": DEG, "mm": _MM, "%": 100.0, "": 1.0}
_ENDINGS = {"deg": "_deg", "mm": "_mm", "%": "_percent", "": ""}
_TITLES = {
    "anti_dive": "anti-dive",
    "anti_squat": "anti-squat",
    "ackermann": "Ackermann",
    "left_angle": "the left wheel's angle",
}
_UNPLOTTED = {  # they are in the CSV file
    "bump": ("kingpin_inclination", "scrub_radius", "trail", "damper_motion_ratio"),
    "roll": ("inner_camber_to_road",),
    "steer": ("right_angle",),
}


@dataclass(frozen=True)
class Kinematics(Manoeuvre):
    """A rig that holds the body and sweeps each axle in bump, roll and steer."""

    drives: ClassVar[bool] = False

    axle: str = setting("all", "The name of the one to measure")
    roll: float = setting(4.0, "Each way, or as far as the travel allows", "deg", 0.1, 30)
    steps: int = setting(20, "Of each sweep, on each side of its middle", "", 2, 500)

    def drive(self, trial: Trial) -> Ticks[Result]:
        yield from ()
        spec = trial.rig.vehicle
        if self.axle != "all" and self.axle not in spec.axles:
            raise UnsuitedError(
                f"test.axle: it has no axle '{self.axle}'.{suggestion(self.axle, spec.axles)} "
                f"Give 'all', or one of: {', '.join(spec.axles)}"
            )
        axles = [Axle(spec, name) for name in spec.axles if self.axle in ("all", name)]
        shares = np.arange(-self.steps, self.steps + 1) / self.steps
        table: Columns = {}
        plots: dict[str, Plot] = {}
        for index, axle in enumerate(axles):
            for sweep, columns in axle.sweeps(shares, self.roll):
                shown = {name: each * _SCALES[_UNIT_OF[name]] for name, each in columns.items()}
                for name, column in shown.items():
                    table[f"{axle.name}.{sweep}.{name}{_ENDINGS[_UNIT_OF[name]]}"] = column
                _add_curves(plots, sweep, shown, axle.name, _STYLES[index % len(_STYLES)])
        figures = [figure for axle in axles for figure in axle.figures()]
        sliding = ", ".join(axle.name for axle in axles if not axle.has_linkage)
        note = sliding and f"no linkage on {sliding}: wheels slide, and steer about the vertical"
        return Result(figures, list(plots.values()), note=note, table=table)


class Axle:
    """One axle on the rig. Its results are in SI units, and a wheel's are the left one's."""

    def __init__(self, spec: physics.VehicleSpec, name: str) -> None:
        self._spec, self.name = spec, name
        own = [n for n, wheel in enumerate(spec.wheels) if wheel.scope.startswith(f"axle.{name}.")]
        sides = [spec.wheel_params[index].suspension for index in own]
        self.has_linkage = sides[0].linkage is not None
        self._droop = min(each.droop_travel for each in sides)
        self._bump = min(each.bump_travel for each in sides)
        self._track = sides[0].mount.y - sides[-1].mount.y
        self._lock = sides[0].steering.share * sides[0].steering.lock
        self._end = math.copysign(1.0, sides[0].mount.x)  # 1 ahead of the centre of mass
        tyre = spec.wheels[own[0]].settings.tyre
        self._given_trail = 0.0 if self.has_linkage else tyre.mechanical_trail * tyre.radius
        self._at_rest = self._at(0.0, 0.0)

    def sweeps(self, shares: Floats, roll: float) -> Iterator[tuple[str, Columns]]:
        """`shares` go from -1 to 1. A sweep's first column is what it sweeps."""
        yield "bump", self.bump(shares * np.where(shares < 0, self._droop, self._bump))
        if reach := min(self._track / 2 * math.tan(roll), self._droop, self._bump):
            yield "roll", self.roll(shares * reach)
        if self._lock:
            yield "steer", self.steer(shares * math.copysign(1.0, self._lock))

    def bump(self, travel: Floats) -> Columns:
        """Both wheels together."""
        axle, rest = self._at(travel, travel), self._at_rest
        left, right = axle.left, axle.right
        return {
            "travel": travel,
            "camber": left.camber,
            "toe": left.toe,
            "track_change": (left.contact - rest.left.contact).y
            - (right.contact - rest.right.contact).y,
            "wheelbase_change": self._end * (left.hub.x - rest.left.hub.x),
            **(self._steering_axis(left) if self._lock else {}),
            "roll_centre_height": axle.roll_centre_height,
            "anti_dive": axle.anti_dive,
            "anti_squat": axle.anti_squat,
            "motion_ratio": left.motion_ratio,
            "damper_motion_ratio": left.damper_motion_ratio,
        }

    def roll(self, travel: Floats) -> Columns:
        """The right wheel rises by `travel` and the left one falls, as in a left turn."""
        axle, rest = self._at(-travel, travel), self._at_rest
        left, right = axle.left, axle.right
        angle = np.arctan(2 * travel / (self._track + left.hub.y - right.hub.y))
        on_left, on_right, is_left_turn = left.camber - angle, right.camber + angle, travel >= 0
        steer = left.steer_angle + right.steer_angle
        return {
            "roll_angle": angle,
            "outer_camber_to_road": np.where(is_left_turn, on_right, on_left),
            "inner_camber_to_road": np.where(is_left_turn, on_left, on_right),
            "roll_steer": (steer - rest.left.steer_angle - rest.right.steer_angle) / 2,
            "roll_centre_height": axle.roll_centre_height,
            "roll_centre_offset": axle.roll_centre.y,
        }

    def steer(self, steer: Floats) -> Columns:
        """At ride height."""
        axle = self._at(0.0, 0.0, steer)
        left, right = axle.left, axle.right
        return {
            "steer_angle": (left.steer_angle + right.steer_angle) / 2,
            "left_angle": left.steer_angle,
            "right_angle": right.steer_angle,
            "ackermann": axle.ackermann,
            "camber": left.camber,
            **self._steering_axis(left),
        }

    def figures(self) -> Iterator[Figure]:
        """At ride height, but for those at lock."""
        travels = np.array([-_NUDGE, 0.0, _NUDGE])
        bump = self.bump(travels)
        changes = {name: bump.pop(name) for name in ("travel", "track_change", "wheelbase_change")}
        for name, column in bump.items():
            yield self._figure(name, column[1] * _SCALES[_UNIT_OF[name]], _UNIT_OF[name])
        for name, column in (("camber_gain", bump["camber"]), ("bump_steer", bump["toe"])):
            yield self._figure(name, DEG * _slope(column, travels), "deg/m")
        for name in ("track_change", "wheelbase_change"):
            yield self._figure(name, _slope(changes[name], travels), "mm/mm")
        if self._track:
            roll = self.roll(travels)
            outer = np.array([roll["inner_camber_to_road"][0], 0, roll["outer_camber_to_road"][2]])
            for name, column in (("roll_camber", outer), ("roll_steer", roll["roll_steer"])):
                yield self._figure(name, _slope(column, roll["roll_angle"]), "deg/deg")
        if self._lock:
            lock = self.steer(np.array([math.copysign(1.0, self._lock)]))
            yield self._figure("inner_lock", DEG * lock["left_angle"][0], "deg")
            yield self._figure("outer_lock", DEG * lock["right_angle"][0], "deg")
            yield self._figure("ackermann", 100 * lock["ackermann"][0], "%")

    def _at(self, left: Any, right: Any, steer: Any = 0.0) -> physics.AxleGeometry:
        return physics.axle_geometry(self._spec, self.name, left, right, steer)

    def _steering_axis(self, wheel: physics.WheelGeometry) -> Columns:
        return {
            "caster": wheel.caster,
            "kingpin_inclination": wheel.kingpin_inclination,
            "scrub_radius": wheel.scrub_radius,
            "trail": wheel.trail + self._given_trail,
        }

    def _figure(self, name: str, value: float, unit: str) -> Figure:
        return Figure(f"{self.name}_{name}", float(value) if np.isfinite(value) else None, unit)


def _slope(y: Floats, x: Floats) -> float:
    return float((y[-1] - y[0]) / (x[-1] - x[0]))


def _add_curves(
    plots: dict[str, Plot], sweep: str, columns: Columns, axle: str, style: str
) -> None:
    (x_name, x), *others = columns.items()
    x_label = f"{x_name.replace('_', ' ')}, {_UNIT_OF[x_name]}"
    for name, y in others:
        if name not in _UNPLOTTED[sweep] and np.isfinite(y).any():
            title = f"{sweep.capitalize()}: {_TITLES.get(name, name.replace('_', ' '))}"
            plot = plots.setdefault(title, Plot(title, x_label, _UNIT_OF[name], []))
            plot.curves.append(Curve(axle, x, y.round(6), style))  # or noise fills a level plot
