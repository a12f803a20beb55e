"""Each tyre's temperatures, pressure and wear, as seen from above with the nose up."""

import numpy as np

import physics
from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.channels import wheel_name
from game.ui.overlays.sheet import Sheet

_WIDTH = 124.0  # of a tyre's cell
_STRIP = 40.0
_INK = theme.rgb(0x10141A)
_LOW_PRESSURE = 0.8  # of the cold pressure, under which air has been lost
_WORN = 0.8
# The colours of these many temperature windows above the best temperature.
_SCALE = {-1.0: theme.BLUE, 0.0: theme.GREEN, 0.5: theme.AMBER, 1.0: theme.RED}


def draw(sheet: Sheet) -> None:
    wheels = sheet.car.wheels
    heated = [wheel.settings.heat for wheel in wheels if wheel.settings.heat.enabled]
    bests = {heat.best_temperature for heat in heated}
    legend = f"°C; best grip at {bests.pop():.0f}" if len(bests) == 1 else "°C" * bool(heated)
    cells = sheet.wheel_cells("Tyre heat", 100 if heated else 20, legend)
    for wheel, (left, top) in zip(wheels, cells, strict=True):
        _draw_pressure(sheet.canvas, (left, top + 8), wheel)
        if wheel.settings.heat.enabled:
            _draw_tread(sheet.canvas, (left, top + 18), wheel)
            _draw_carcass(sheet.canvas, (left, top + 59), wheel)
    if len(heated) < len(wheels):
        title = "Heat is off on some wheels" if heated else "Heat is off"
        sheet.table(title, [("In the console:", "car.heat.enabled on")])


def strips(wheel: physics.Wheel) -> list[tuple[str, float]]:
    """The tread's thirds and their temperatures, from the vehicle's left to its right."""
    inner_first = list(zip(("in", "mid", "out"), wheel.tread_temperatures, strict=True))
    return inner_first if wheel.spec.y < 0 else inner_first[::-1]


def _colour(wheel: physics.Wheel, temperature: float) -> int:
    heat = wheel.settings.heat
    windows = (temperature - heat.best_temperature) / heat.temperature_window
    return sum(
        round(np.interp(windows, list(_SCALE), [each >> shift & 0xFF for each in _SCALE.values()]))
        << shift
        for shift in (0, 8, 16, 24)
    )


def _draw_pressure(canvas: Canvas, at: Point, wheel: physics.Wheel) -> None:
    is_low = wheel.tyre_pressure < _LOW_PRESSURE * wheel.settings.tyre.pressure
    canvas.text(at, wheel_name(wheel), theme.DIM, 13)
    text, colour = f"{wheel.tyre_pressure / 1000:.0f} kPa", theme.RED if is_low else theme.TEXT
    canvas.text((at[0] + _WIDTH, at[1]), text, colour, 13, align=1)


def _draw_tread(canvas: Canvas, corner: Point, wheel: physics.Wheel) -> None:
    for number, (name, temperature) in enumerate(strips(wheel)):
        x, y = corner[0] + number * (_WIDTH - _STRIP) / 2, corner[1]
        canvas.box((x, y), (_STRIP, 39), _colour(wheel, temperature), rounding=3)
        canvas.text((x + _STRIP / 2, y + 13), f"{temperature:.0f}", _INK, 18, 0.5, bold=True)
        canvas.text((x + _STRIP / 2, y + 30), name, _INK, 13, 0.5)


def _draw_carcass(canvas: Canvas, corner: Point, wheel: physics.Wheel) -> None:
    (x, y), temperature = corner, wheel.carcass_temperature
    canvas.box(corner, (_WIDTH, 16), _colour(wheel, temperature), rounding=3)
    canvas.text((x + _WIDTH / 2, y + 8), f"carcass {temperature:.0f}", _INK, 13, 0.5)
    colour = theme.RED if wheel.tyre_wear > _WORN else theme.DIM
    canvas.text((x, y + 26), f"wear {wheel.tyre_wear:.1%}", colour, 13)
    canvas.bar((x + 74, y + 23), (_WIDTH - 74, 6), wheel.tyre_wear, colour)
