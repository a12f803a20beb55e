"""The dial: revs, speed and gear, with the pedals beside it."""

import enum
import functools
import math

import physics
from game.ui import theme
from game.ui.canvas import Canvas, Point
from physics.numerics import clamp, lerp

_RADIUS = 92.0
_TRACK = _RADIUS - 4  # of the revs
_SWEEP = (0.75 * math.pi, 2.25 * math.pi)


class SpeedUnit(enum.Enum):
    KMH = ("km/h", 3.6)
    MPH = ("mph", 3600 / 1609.344)


def gear_name(gear: int) -> str:
    return "R" if gear < 0 else "N" if gear == 0 else str(gear)


def draw_dial(canvas: Canvas, car: physics.Vehicle, unit: SpeedUnit) -> None:
    x, y = centre = canvas.width - _RADIUS - 28, canvas.height - _RADIUS - 24
    canvas.disc(centre, _RADIUS + 8, theme.faded(theme.CARD, 0.85))
    if (redline := car.redline_rpm) > 0:
        _draw_revs(canvas, centre, car.engine_rpm, redline)
    label, per_metre_per_second = unit.value
    speed = math.hypot(*car.velocity.tolist()) * per_metre_per_second
    canvas.text((x, y - 8), f"{speed:.0f}", size=58, align=0.5, bold=True)
    canvas.text((x, y + 26), label, theme.DIM, 15, align=0.5)
    canvas.text((x, y + 62), gear_name(car.gear), theme.AMBER, 36, align=0.5, bold=True)

    controls = car.controls
    canvas.bar((x - 26, y + 83), (24, 4), 1 - controls.brake, theme.RED, zero=1.0)
    canvas.bar((x + 2, y + 83), (24, 4), controls.throttle, theme.GREEN)
    if controls.handbrake > 0:
        canvas.text((x + 34, y + 62), "P", theme.RED, 18, align=0.5, bold=True)
    if any(wheel.abs_active for wheel in car.wheels):
        canvas.text((x - 36, y + 62), "ABS", theme.AMBER, 14, align=0.5, bold=True)


def _draw_revs(canvas: Canvas, centre: Point, rpm: float, redline: float) -> None:
    top, marks = _rev_scale(centre, redline)
    canvas.arc(centre, _TRACK, _SWEEP, theme.FAINT, 8)
    canvas.arc(centre, _TRACK, (_angle(redline / top), _SWEEP[1]), theme.faded(theme.RED, 0.7), 8)
    colour = theme.RED if rpm > 0.95 * redline else theme.AMBER
    canvas.arc(centre, _TRACK, (_SWEEP[0], _angle(rpm / top)), colour, 8)
    for line, place, number in marks:
        canvas.line(line, theme.DIM)
        canvas.text(place, number, theme.DIM, 13, align=0.5)


@functools.lru_cache(maxsize=1)
def _rev_scale(centre: Point, redline: float) -> tuple[int, list[tuple[list[Point], Point, str]]]:
    """The revs at its end, and each mark's line, the place of its number, and that number."""
    step = 1000 * math.ceil(redline / 11000)
    top = step * int(redline // step + 1)

    def at(revs: float, inset: float) -> Point:
        turn, radius = _angle(revs / top), _TRACK - inset
        return centre[0] + radius * math.cos(turn), centre[1] + radius * math.sin(turn)

    return top, [
        ([at(revs, 6), at(revs, 11)], at(revs, 20), str(revs // 1000))
        for revs in range(0, top + 1, step)
    ]


def _angle(share: float) -> float:
    return lerp(*_SWEEP, clamp(share, 0.0, 1.0))
