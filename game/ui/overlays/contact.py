"""Where each wheel touches, on what, and in which mode."""

from game.ui import theme
from game.ui.overlays.sheet import Sheet

_MODE_COLOURS = {
    "rolling": theme.GREEN,
    "sliding": theme.RED,
    "anchored": theme.AMBER,
    "airborne": theme.VIOLET,
    "asleep": theme.BLUE,
}
_CONTACT_COLOURS = {
    "hub": theme.GREEN,
    "contact": theme.RED,
    "normal": theme.AMBER,
    "ray": theme.BLUE,
}
_NORMAL = 0.6  # m
_STRETCH_SCALE = 100  # an anchor stretches by millimetres
_ANCHOR = 0.25  # m, each arm of the cross


def draw_modes(sheet: Sheet) -> None:
    for wheel in sheet.car.wheels:
        mode, reason = wheel.mode, wheel.release_reason
        colour = _MODE_COLOURS[mode]
        if (anchor := wheel.anchor) is not None and mode == "anchored":
            point, tread = sheet.drawn(anchor), sheet.drawn(wheel.contact_point)
            sheet.segment(tread, tread + (point - tread) * _STRETCH_SCALE, theme.TEXT, 3)
            for arm in _ANCHOR * sheet.car.rotation.T[:2]:
                sheet.segment(point - arm, point + arm, colour, 3)
        # Rolling away is the usual release, and says nothing.
        is_telling = mode in ("rolling", "sliding") and reason not in (None, "speed")
        is_recent = abs(sheet.car.speed) < 2
        sheet.label_wheel(
            wheel, f"{mode} (let go: {reason})" if is_telling and is_recent else mode, colour
        )


def draw_contacts(sheet: Sheet) -> None:
    for wheel in sheet.car.wheels:
        hub = sheet.drawn(wheel.hub_position)
        if wheel.grounded:
            point = sheet.drawn(wheel.contact_point)
            sheet.arrow(point, wheel.contact_normal * _NORMAL, theme.AMBER, 2)
            sheet.segment(hub, point, theme.TEXT, 3)
            sheet.dot(point, theme.RED)
        if ray := wheel.ray:
            sheet.segment(hub, sheet.drawn(ray[1]), theme.BLUE, 2)
        sheet.dot(hub, theme.GREEN, 3)
        if wheel.sinkage > 0:
            sheet.label_wheel(wheel, f"sinkage {1000 * wheel.sinkage:.0f} mm")
        if wheel.aquaplaning > 0:
            sheet.label_wheel(wheel, f"aquaplaning {wheel.aquaplaning:.0%}")
    sheet.key("Contacts", _CONTACT_COLOURS)


def draw_materials(sheet: Sheet) -> None:
    for wheel in sheet.car.wheels:
        if material := wheel.material:
            peak = wheel.friction.longitudinal.capacity * material.grip
            sheet.label_wheel(wheel, f"{material.name}, µ {peak:.2f}")
