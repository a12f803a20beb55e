"""The suspension through the body: its points, its instant centres and the roll axis."""

import functools
import itertools
import math
from typing import NamedTuple

import numpy as np

import physics
from game.ui import theme
from game.ui.overlays.sheet import Sheet
from physics.numerics import Floats

_FARTHEST = 6.0  # m from its tyre, beyond which an instant centre is only pointed to
_POINTER = 1.5  # m
_LEAST_TRAVEL = 0.005  # m each way that is sampled
_KEY = {
    "on the body": theme.TEXT,
    "moving": theme.GREEN,
    "roll axis": theme.RED,
    "front view": theme.BLUE,
    "side view": theme.VIOLET,
}


class Construction(NamedTuple):
    """An axle's. Points are in the vehicle's frame, with a row for each side."""

    contacts: Floats
    front_view_centres: Floats  # NaN at infinity
    side_view_centres: Floats
    roll_centre: Floats
    roll_centre_height: float
    anti_dive: float
    anti_squat: float


class SampledAxle:
    """`physics.axle_geometry` takes longer than a frame, so it is sampled once and interpolated.

    A centre can pass through infinity, so what is sampled is its offset over that length squared.
    """

    def __init__(self, spec: physics.VehicleSpec, name: str) -> None:
        from scipy.interpolate import RegularGridInterpolator

        self.wheels = [
            n for n, each in enumerate(spec.wheels) if each.scope.startswith(f"axle.{name}.")
        ]
        sides = [spec.wheel_params[self.wheels[end]].suspension for end in (0, -1)]
        droop, bump = sides[0].droop_travel, sides[0].bump_travel
        shares = np.linspace(-1, 1, 13)
        travels = shares * np.maximum(np.where(shares < 0, droop, bump), _LEAST_TRAVEL)
        inputs = travels, travels, np.linspace(-1, 1, 7 if sides[0].steering.share else 3)
        axle = physics.axle_geometry(spec, name, *np.meshgrid(*inputs, indexing="ij"))

        def both(point: str) -> Floats:
            own = [np.stack(getattr(wheel, point), axis=-1) for wheel in (axle.left, axle.right)]
            return np.asarray(np.stack(own, axis=-2) + self._hubs)

        self._hubs = np.array([each.mount for each in sides]) + spec.laden.centre
        self._above = np.add(self._hubs.mean(axis=0), (0, 0, 10))  # far from any roll centre
        roll_centre = np.stack(axle.roll_centre, axis=-1) - self._above
        figures = np.stack([axle.roll_centre_height, axle.anti_dive, axle.anti_squat], axis=-1)
        contacts = both("contact")
        columns = [
            contacts,
            np.nan_to_num(_inverted(both("front_view_centre") - contacts)),
            np.nan_to_num(_inverted(both("side_view_centre") - contacts)),
            np.stack([_inverted(roll_centre), figures], axis=-2),
        ]
        self._interpolate = RegularGridInterpolator(
            inputs, np.stack(columns, axis=-3), bounds_error=False, fill_value=None
        )

    def at(self, left_travel: float, right_travel: float, steer: float) -> Construction:
        contacts, front, side, (roll, figures) = self._interpolate(
            (left_travel, right_travel, steer)
        )
        centres = contacts + _inverted(front), contacts + _inverted(side)
        return Construction(contacts, *centres, self._above + _inverted(roll), *figures.tolist())


def _inverted(vectors: Floats) -> Floats:
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(vectors / (vectors * vectors).sum(axis=-1, keepdims=True))


@functools.lru_cache(maxsize=1)
def _axles(spec: physics.VehicleSpec) -> dict[str, SampledAxle]:
    """From the front."""
    return {name: SampledAxle(spec, name) for name in spec.axles}


def draw(sheet: Sheet) -> None:
    car, scene = sheet.car, sheet.view.scene
    scene.see_through(car)
    position, rotation = scene.pose(car, sheet.view.blend)
    origin = position - rotation @ car.centre_of_mass

    def seen(points: Floats) -> Floats:
        return np.asarray(origin + points @ rotation.T)

    roll_centres, rows = [], []
    by_scope = {wheel.spec.scope: wheel for wheel in car.wheels}
    for name, axle in _axles(car.spec).items():
        scopes = [car.spec.wheels[index].scope for index in axle.wheels]
        if not (wheels := [by_scope[scope] for scope in scopes if scope in by_scope]):
            continue
        now = axle.at(wheels[0].travel, wheels[-1].travel, car.controls.steer)
        roll_centres.append(seen(now.roll_centre))
        for contact, front, side in zip(*map(seen, now[:3]), strict=True):
            sheet.segment(contact, roll_centres[-1], theme.faded(theme.RED, 0.6), 1)
            _draw_instant_centre(sheet, contact, front, theme.BLUE)
            _draw_instant_centre(sheet, contact, side, theme.VIOLET)
        rows += _rows(name, now, wheels, car)
    for ends in itertools.pairwise(roll_centres):
        sheet.segment(*ends, theme.RED)
    for centre in roll_centres:
        sheet.dot(centre, theme.RED, 5)

    view = scene.views.get(car)
    if view and (suspension := view.suspension):
        model, joints = suspension.model, seen(suspension.joints)
        for start, end in model.links:  # steel is hard to see against asphalt
            sheet.segment(joints[start], joints[end], theme.faded(theme.TEXT, 0.8), 1)
        for joint in model.is_hardpoint.nonzero()[0]:
            sheet.dot(joints[joint], theme.TEXT if model.is_fixed[joint] else theme.GREEN, 2.5)
    sheet.key("Linkage", _KEY, "points and instant centres")
    sheet.table("Geometry", rows, "left, right")


def _draw_instant_centre(sheet: Sheet, contact: Floats, centre: Floats, colour: int) -> None:
    distance = math.dist(contact, centre)
    if distance <= _FARTHEST:
        sheet.segment(contact, centre, colour, 1.5)
        sheet.dot(centre, colour)
    elif math.isfinite(distance):
        sheet.arrow(contact, (centre - contact) * _POINTER / distance, colour, 1.5)


def _rows(
    name: str, now: Construction, wheels: list[physics.Wheel], car: physics.Vehicle
) -> list[tuple[str, str]]:
    sides = np.array([math.copysign(1.0, wheel.spec.y) for wheel in wheels])
    cambers = -sides * np.arcsin([wheel.axle @ car.rotation[:, 2] for wheel in wheels])
    toes = -sides * [wheel.steer_angle for wheel in wheels]
    antis = (
        "-" if math.isnan(each) else f"{each:z.0%}" for each in (now.anti_dive, now.anti_squat)
    )
    return [
        (f"{name}: roll centre", f"{1000 * now.roll_centre_height:z.0f} mm"),
        ("  camber", ", ".join(f"{angle:+z.2f}°" for angle in np.degrees(cambers))),
        ("  toe", ", ".join(f"{angle:+z.2f}°" for angle in np.degrees(toes))),
        ("  anti-dive, anti-squat", ", ".join(antis)),
    ]
