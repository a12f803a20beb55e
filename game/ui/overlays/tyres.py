"""What each tyre is pushing with, and how near its limit it is."""

import math
from collections import deque
from typing import Any

import numpy as np

import physics
from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.channels import wheel_name
from game.ui.overlays.sheet import Sheet
from physics import Curve

ALONG, ACROSS, LOAD = theme.AMBER, theme.BLUE, theme.GREEN
_ARROW = 1.0  # m for a nominal load
_TRAIL = 1.5  # s
_CIRCLE = 26.0  # the radius drawn for a nominal load
_ROUND = [(math.cos(turn), math.sin(turn)) for turn in np.linspace(0, math.tau, 33)]
_SLIP_SHARES = np.linspace(0, 1, 33)


def draw_forces(sheet: Sheet) -> None:
    for vehicle in [sheet.car, *sheet.sandbox.trailers]:
        for wheel in vehicle.wheels:
            if not wheel.grounded:
                continue
            point, normal = sheet.drawn(wheel.contact_point, vehicle), wheel.contact_normal
            forward = np.cross(wheel.axle, normal)
            scale = _ARROW / wheel.nominal_load
            sheet.arrow(point, normal * wheel.load * scale, LOAD)
            sheet.arrow(point, forward * wheel.longitudinal_force * scale, ALONG)
            sheet.arrow(point, np.cross(normal, forward) * wheel.lateral_force * scale, ACROSS)
    nominal = sheet.car.wheels[0].nominal_load
    sheet.key(
        "Tyre forces",
        {"load": LOAD, "along": ALONG, "across": ACROSS},
        f"1 m = {nominal / _ARROW / 1000:.1f} kN",
    )


class FrictionCircles:
    """Seen from above, nose up. The ellipse is the limit, so it grows with load."""

    def __init__(self) -> None:
        self._trail: deque[tuple[float, list[Point]]] = deque()  # time; across and along, by wheel

    def __call__(self, sheet: Sheet) -> None:
        canvas, wheels, time = sheet.canvas, sheet.car.wheels, sheet.sandbox.world.time
        forces = [
            (
                wheel.lateral_force / wheel.nominal_load,
                wheel.longitudinal_force / wheel.nominal_load,
            )
            for wheel in wheels
        ]
        while self._trail and self._trail[-1][0] > time:  # it was rewound
            self._trail.pop()
        if not self._trail or self._trail[-1][0] != time:
            self._trail.append((time, forces))
        while self._trail[0][0] < time - _TRAIL:
            self._trail.popleft()

        cells = sheet.wheel_cells("Friction circles", 108, "share of the limit")
        for index, (wheel, (left, top)) in enumerate(zip(wheels, cells, strict=True)):
            x, y = left + 64, top + 61
            along, across = (limit / wheel.nominal_load for limit in wheel.capacity)
            canvas.line([(x - 44, y), (x + 44, y)], theme.FAINT, 1)
            canvas.line([(x, y - 44), (x, y + 44)], theme.FAINT, 1)
            trail = [_within(x, y, past[index]) for _, past in self._trail if index < len(past)]
            canvas.line(trail, theme.faded(theme.AMBER, 0.55))
            usage, colour = "air", theme.DIM
            if wheel.grounded and along > 0 and across > 0:
                limit = [_within(x, y, (across * cos, along * sin)) for cos, sin in _ROUND]
                colour = theme.RED if wheel.mode == "sliding" else theme.TEXT
                canvas.line(limit, colour)
                usage = f"{math.hypot(forces[index][0] / across, forces[index][1] / along):.0%}"
            canvas.line([(x, y), trail[-1]], theme.AMBER, 2)
            canvas.disc(trail[-1], 3.5, theme.AMBER)
            canvas.text((left, top + 8), wheel_name(wheel), theme.DIM, 13)
            canvas.text((left + 124, top + 8), usage, colour, 13, align=1)


def _within(x: float, y: float, force: Point) -> Point:
    scale = _CIRCLE / max(math.hypot(*force) / 1.7, 1.0)  # a landing would leave the card
    return x - force[0] * scale, y - force[1] * scale


def draw_slip_curves(sheet: Sheet) -> None:
    canvas, wheels = sheet.canvas, sheet.car.wheels
    cells = sheet.wheel_cells("Slip curves", 88, "slip ratio, and angle")
    for wheel, slips, (left, top) in zip(wheels, curve_slips(sheet.car), cells, strict=True):
        canvas.text((left, top + 8), wheel_name(wheel), theme.DIM, 13)
        canvas.line([(left, top + 18), (left, top + 80), (left + 124, top + 80)], theme.FAINT, 1)
        _draw_curves(canvas, (left, top + 80), wheel, slips)
        if wheel.grounded:
            canvas.text((left + 72, top + 70), f"{wheel.slip_ratio:+z.2f}", ALONG, 13, align=1)
            angle = f"{math.degrees(wheel.slip_angle):+z.1f}°"
            canvas.text((left + 122, top + 70), angle, ACROSS, 13, align=1)


def curve_slips(car: physics.Vehicle) -> list[Point]:
    """Where each tyre is on its two curves. Load and pressure stretch a curve along its slip."""
    readout = car.world.readout()
    table: Any = readout.wheel_table
    rows = readout.wheel_rows[readout.wheel_indices[car]]
    longitudinal = table.slip_ratio[rows] * table.longitudinal_gain[rows]
    lateral = table.slip_angle[rows] * table.lateral_gain[rows]
    return list(zip(longitudinal.tolist(), lateral.tolist(), strict=True))


def _draw_curves(canvas: Canvas, origin: Point, wheel: physics.Wheel, slips: Point) -> None:
    """Slip is on a square-root scale, which leaves room before the peak and still reaches 1."""
    friction = wheel.friction
    height = 56 / max(friction.longitudinal.capacity, friction.lateral.capacity, 1.15)

    def points(curve: Curve, shares: np.ndarray) -> list[Point]:
        xs, ys = origin[0] + 124 * shares, origin[1] - height * curve.sample(shares**2)
        return list(zip(xs.tolist(), ys.tolist(), strict=True))

    for curve, slip, colour in (
        (friction.longitudinal, slips[0], ALONG),
        (friction.lateral, slips[1], ACROSS),
    ):
        canvas.line(points(curve, _SLIP_SHARES), theme.faded(colour, 0.7))
        if wheel.grounded:
            [live] = points(curve, np.array([math.sqrt(min(abs(slip), 1.0))]))
            canvas.disc(live, 5, theme.TEXT)
            canvas.disc(live, 3.8, colour)
