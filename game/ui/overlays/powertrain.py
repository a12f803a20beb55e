"""Torque from the engine to each wheel, the state of each part, and the assists at work."""

from game.session.powertrain_status import powertrain_status
from game.ui import theme
from game.ui.channels import wheel_name
from game.ui.hud import gear_name
from game.ui.overlays.sheet import CARD_WIDTH, Sheet

_ROW = 17.0
_BAR_LEFT, _BAR = 104.0, 112.0


def draw(sheet: Sheet) -> None:
    canvas, car = sheet.canvas, sheet.car
    legend = f"N m; gear {gear_name(car.gear)}, {car.engine_rpm:.0f} rpm"
    powertrain = car.powertrain
    peak = max(powertrain.peak_torque, 1.0)
    wheel_scale = 2 * max(wheel.nominal_load * wheel.radius for wheel in car.wheels)
    output = sum(wheel.applied_drive_torque for wheel in car.wheels)
    is_fluid = car.spec.group.gearbox.clutch.name == "CONVERTER"
    sources = [("motors", car.engine_torque, 0.0, peak)] * powertrain.has_motors
    if powertrain.has_engine:
        coupling, most = ("turbine", 2 * peak) if is_fluid else ("clutch", peak)
        sources = [
            ("engine", car.engine_torque, 0.0, peak),
            (coupling, car.clutch_torque, 0.0, most),
        ]
    rows = [
        *sources,
        ("final drive", output, 0.0, 2 * wheel_scale),
        *(
            (wheel_name(wheel), wheel.applied_drive_torque, wheel.applied_brake_torque, wheel_scale)
            for wheel in car.wheels
        ),
    ]
    status = powertrain_status(car)
    x, y = sheet.card("Powertrain", _ROW * (len(rows) + len(status)) + 32, legend)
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
        canvas.text((x + CARD_WIDTH, middle), f"{net:z.0f}", colour, align=1)

    y += _ROW * len(rows) + 6
    for number, (name, state) in enumerate(status):
        canvas.text((x, y + _ROW * (number + 0.5)), name, theme.DIM)
        canvas.text((x + CARD_WIDTH, y + _ROW * (number + 0.5)), state, align=1)

    assists = {
        "ABS": (car.assists.abs, any(wheel.abs_active for wheel in car.wheels)),
        "TCS": (car.assists.tcs, car.tcs_active),
        "ESC": (car.assists.esc, car.esc_active),
    }
    for number, (name, (is_on, is_working)) in enumerate(assists.items()):
        left, top = x + number * (CARD_WIDTH + 6) / 3, y + _ROW * len(status) + 6
        canvas.box((left, top), (84, 20), theme.AMBER if is_working else theme.FAINT, 4)
        colour = theme.rgb(0x000000) if is_working else theme.TEXT if is_on else theme.DIM
        state = "working" if is_working else "ready" if is_on else "off"
        canvas.text((left + 42, top + 10), f"{name} {state}", colour, 13, align=0.5)
