"""Drag and downforce in still air."""

from physics.chassis.rigid_body import BodyState, apply_impulse
from physics.chassis.settings import AeroSettings
from physics.numerics import dot, kernel, length

AIR_DENSITY = 1.2  # kg/m3


@kernel
def apply_aero(body: BodyState, aero: AeroSettings, step: float) -> None:
    drag = 0.5 * AIR_DENSITY * aero.drag_area * length(body.velocity) * step
    impulse = body.velocity * (-drag / (1.0 + drag / body.mass))  # implicit: never reverses
    downward = 0.5 * AIR_DENSITY * aero.downforce_area * dot(body.velocity, body.axes.forward) ** 2
    downward = max(min(downward, 100.0 * body.mass), -100.0 * body.mass) * step
    moment = body.axes.left * (downward * aero.downforce_position)
    apply_impulse(body, impulse - body.axes.up * downward, moment)
