"""The dial: revs, speed and gear, with the pedals beside it."""

import enum
import math

import physics
from game.ui import theme
from game.ui.canvas import Canvas, Point

_RADIUS = 92.0
_SWEEP = (0.75 * math.pi, 2.25 * math.pi)


class SpeedUnit(enum.Enum):
    KMH = ("km/h", 3.6)
    MPH = ("mph", 3600 / 1609.344)


def gear_name(gear: int) -> str:
    return "R" if gear < 0 else "N" if gear == 0 else str(gear)


def draw_dial(canvas: Canvas, car: physics.Vehicle, unit: SpeedUnit) -> None:
    x, y = centre = canvas.width - _RADIUS - 28, canvas.height - _RADIUS - 24
    canvas.disc(centre, _RADIUS + 8, theme.faded(theme.CARD, 0.85))
    if car.redline_rpm > 0:
        _draw_revs(canvas, centre, car.engine_rpm, car.redline_rpm)
    label, per_metre_per_second = unit.value
    speed = math.hypot(*car.velocity) * per_metre_per_second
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
    step = 1000 * math.ceil(redline / 11000)
    top = step * (redline // step + 1)

    def angle(revs: float) -> float:
        return _SWEEP[0] + (_SWEEP[1] - _SWEEP[0]) * min(max(revs / top, 0.0), 1.0)

    def at(revs: float, radius: float) -> Point:
        turn = angle(revs)
        return centre[0] + radius * math.cos(turn), centre[1] + radius * math.sin(turn)

    track = _RADIUS - 4
    canvas.arc(centre, track, _SWEEP, theme.FAINT, 8)
    canvas.arc(centre, track, (angle(redline), _SWEEP[1]), theme.faded(theme.RED, 0.7), 8)
    colour = theme.RED if rpm > 0.95 * redline else theme.AMBER
    canvas.arc(centre, track, (_SWEEP[0], angle(rpm)), colour, 8)
    for revs in range(0, int(top) + 1, step):
        canvas.line([at(revs, track - 6), at(revs, track - 11)], theme.DIM)
        canvas.text(at(revs, track - 20), str(revs // 1000), theme.DIM, 13, align=0.5)
