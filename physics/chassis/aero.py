"""Drag, lift and side force, from the body's motion through the air."""

from dataclasses import dataclass

from physics.chassis.rigid_body import BodyState, apply_impulse
from physics.chassis.settings import AeroSettings
from physics.numerics import ZERO, Vec3, dot, kernel, length

AIR_DENSITY = 1.2  # kg/m3
_MOST_ACCELERATION = 100.0  # m/s2 that lift can give


@dataclass(frozen=True)
class AeroParams:
    """Each is a force or a moment over the dynamic pressure."""

    drag_area: float  # m2
    downforce_area: float  # m2
    pitch_volume: float  # m3, nose down about the centre of mass
    side_area: float  # m2
    side_position: float  # m ahead of the centre of mass


def aero_params(settings: AeroSettings, rear: float, front: float) -> AeroParams:
    """`rear` and `front` are the axles' distances ahead of the centre of mass, in m."""
    lifts = settings.front_lift, settings.rear_lift
    front_area, rear_area = (-lift * settings.frontal_area for lift in lifts)
    downforce, position = settings.downforce_area, settings.downforce_position
    return AeroParams(
        settings.drag_area,
        downforce + front_area + rear_area,
        downforce * position + front_area * front + rear_area * rear,
        settings.side_area,
        settings.side_position,
    )


@kernel
def apply_aero(body: BodyState, aero: AeroParams, wind: Vec3, step: float) -> None:
    through_air = body.velocity - wind
    drag = 0.5 * AIR_DENSITY * aero.drag_area * length(through_air) * step
    impulse = through_air * (-drag / (1.0 + drag / body.mass))  # implicit: never reverses
    moment, area = ZERO, max(abs(aero.downforce_area), 0.1 * abs(aero.pitch_volume))
    if area > 0.0:
        pressure = 0.5 * AIR_DENSITY * dot(through_air, body.axes.forward) ** 2
        pressure = min(pressure, _MOST_ACCELERATION * body.mass / area) * step
        impulse -= body.axes.up * (pressure * aero.downforce_area)
        moment = body.axes.left * (pressure * aero.pitch_volume)

    # Side force grows in step with the angle of the air, as on a wing, up to a drag when side on.
    if aero.side_area > 0.0:
        side = 0.5 * AIR_DENSITY * aero.side_area * length(through_air) * step
        leftward = -dot(through_air, body.axes.left) * side / (1.0 + side / body.mass)
        impulse += body.axes.left * leftward
        moment += body.axes.up * (leftward * aero.side_position)
    apply_impulse(body, impulse, moment)
