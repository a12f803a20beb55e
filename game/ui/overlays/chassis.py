"""How the body sits and moves, and what its hitch carries."""

import math

import numpy as np

from game.ui import theme
from game.ui.channels import sideslip, tyre_acceleration, wheel_name
from game.ui.overlays.sheet import Sheet
from physics import STANDARD_GRAVITY

_BAR = 124.0
_LONGEST_ARROW = 5.0  # m


def draw_suspension(sheet: Sheet) -> None:
    canvas, wheels = sheet.canvas, sheet.car.wheels
    cells = sheet.wheel_cells("Suspension", 52, "travel from ride height; load")
    for wheel, (x, y) in zip(wheels, cells, strict=True):
        suspension = wheel.settings.suspension
        stroke = max(suspension.droop_travel + suspension.bump_travel, 1e-6)
        is_on_stop = wheel.travel > suspension.bump_travel - suspension.bump_stop_length
        colour = theme.RED if is_on_stop else theme.BLUE
        share, ride = (
            (suspension.droop_travel + wheel.travel) / stroke,
            suspension.droop_travel / stroke,
        )
        canvas.text((x, y + 8), wheel_name(wheel), theme.DIM, 13)
        canvas.bar((x, y + 19), (_BAR - 54, 8), share, colour, zero=ride)
        canvas.text((x + _BAR, y + 23), f"{1000 * wheel.travel:+z.0f} mm", colour, 13, align=1)
        canvas.bar((x, y + 34), (_BAR - 54, 8), wheel.load / wheel.nominal_load / 2, theme.GREEN)
        canvas.text((x + _BAR, y + 38), f"{wheel.load / 1000:.2f} kN", theme.GREEN, 13, align=1)


def draw_motion(sheet: Sheet) -> None:
    car = sheet.car
    centre, velocity = sheet.drawn(car.position), car.velocity
    speed = float(np.linalg.norm(velocity))
    sheet.arrow(centre, car.rotation[:, 0] * _LONGEST_ARROW, theme.TEXT, 2)
    sheet.arrow(centre, velocity * _LONGEST_ARROW / max(speed, 10.0), theme.VIOLET)
    sheet.dot(centre, theme.VIOLET, 6)
    along, across, _ = tyre_acceleration(car) / STANDARD_GRAVITY
    yaw_rate = (car.angular_velocity @ car.rotation)[2]
    rows = [
        ("speed", f"{speed:.1f} m/s"),
        ("slip angle", f"{math.degrees(sideslip(car)):+z.1f}°"),
        ("yaw rate", f"{math.degrees(yaw_rate):+z.1f}°/s"),
        ("along, across", f"{along:+z.2f} g, {across:+z.2f} g"),
    ]
    sheet.table("Motion", rows, "white: nose; violet: velocity")


def draw_hitches(sheet: Sheet) -> None:
    rows = []
    for hitch in sheet.sandbox.world.hitches:
        trailer = hitch.trailer
        point = sheet.drawn(hitch.position, hitch.tractor)
        sheet.arrow(point, hitch.force * 8 / (trailer.mass * STANDARD_GRAVITY), theme.VIOLET)
        sheet.dot(point, theme.VIOLET)
        pull, side, lift = hitch.force @ trailer.rotation / 1000
        rows += [
            (f"{trailer.spec.name}: angle", f"{math.degrees(hitch.angle):+z.1f}°"),
            ("pull, side, nose load", f"{pull:+z.2f}, {side:+z.2f}, {lift:+z.2f} kN"),
        ]
    sheet.table("Hitch", rows[:12] or [("nothing is hitched", "")])
