"""Torque from the engine to each wheel, and which assists are at work."""

from game.ui import theme
from game.ui.channels import wheel_name
from game.ui.hud import gear_name
from game.ui.overlays.sheet import CARD_WIDTH, Sheet

_ROW = 17.0
_BAR_LEFT, _BAR = 104.0, 112.0


def draw(sheet: Sheet) -> None:
    canvas, car = sheet.canvas, sheet.car
    legend = f"N m; gear {gear_name(car.gear)}, {car.engine_rpm:.0f} rpm"
    x, y = sheet.card("Powertrain", _ROW * (len(car.wheels) + 3) + 26, legend)
    peak = max(car.spec.group.engine.torque, 1.0)
    wheel_scale = 2 * max(wheel.nominal_load * wheel.radius for wheel in car.wheels)
    output = sum(wheel.applied_drive_torque for wheel in car.wheels)
    rows = [
        ("engine", car.engine_torque, 0.0, peak),
        ("clutch", car.clutch_torque, 0.0, peak),
        ("final drive", output, 0.0, 2 * wheel_scale),
        *(
            (wheel_name(wheel), wheel.applied_drive_torque, wheel.applied_brake_torque, wheel_scale)
            for wheel in car.wheels
        ),
    ]
    for number, (name, drive, brake, scale) in enumerate(rows):
        middle = y + _ROW * (number + 0.5)
        canvas.text((x, middle), name, theme.DIM)
        canvas.bar(
            (x + _BAR_LEFT, middle - 4), (_BAR, 8), 0.5 + drive / scale / 2, theme.GREEN, 0.5
        )
        if brake > 0:
            width = min(brake / scale, 1.0) * _BAR / 2
            canvas.box((x + _BAR_LEFT + _BAR / 2 - width, middle - 2), (width, 4), theme.RED)
        net, colour = (-brake, theme.RED) if brake > abs(drive) else (drive, theme.TEXT)
        canvas.text((x + CARD_WIDTH, middle), f"{net:.0f}", colour, align=1)

    assists = {
        "ABS": (car.assists.abs, any(wheel.abs_active for wheel in car.wheels)),
        "TCS": (car.assists.tcs, car.tcs_active),
        "ESC": (car.assists.esc, car.esc_active),
    }
    for number, (name, (is_on, is_working)) in enumerate(assists.items()):
        left, top = x + number * (CARD_WIDTH + 6) / 3, y + _ROW * len(rows) + 6
        canvas.box((left, top), (84, 20), theme.AMBER if is_working else theme.FAINT, 4)
        colour = theme.rgb(0x000000) if is_working else theme.TEXT if is_on else theme.DIM
        state = "working" if is_working else "ready" if is_on else "off"
        canvas.text((left + 42, top + 10), f"{name} {state}", colour, 13, align=0.5)
