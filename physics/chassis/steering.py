"""Which way each wheel points: steering, Ackermann, toe and camber."""

import math

from physics.elementary import atan, sin_cos
from physics.kernel import kernel
from physics.lanes import where
from physics.vector import Vec3, clamp
from physics.wheel_state import WheelState

_PER_BUMP = 10.0  # gains are given for 0.1 m of travel


@kernel
def steered_angle(wheel: WheelState, steer: float) -> float:
    """The wheel's axle passes through the turning centre of a wheel on the centre line."""
    fit, steering = wheel.fit, wheel.settings.steering
    sine, cosine = sin_cos(steer * steering.share * steering.lock)
    base = where(abs(fit.steer_base) > 1e-3, fit.steer_base, math.inf)
    cosine -= steering.ackermann * fit.mount.y * sine / base
    angle = atan(sine / max(abs(cosine), 1e-30))
    return where(cosine < 0.0, math.copysign(math.pi, sine) - angle, angle) + wheel.extra_steer


@kernel
def point_wheel(wheel: WheelState) -> None:
    now, side, suspension = wheel.now, wheel.fit.side, wheel.settings.suspension
    bump = now.travel * _PER_BUMP
    angle = now.steered - side * (suspension.toe + suspension.roll_steer * bump)
    side_force = clamp(now.across.force / wheel.fit.nominal_load, -2.0, 2.0)
    angle -= where(now.anchored, 0.0, suspension.compliance_steer * side_force)
    lean = side * (suspension.camber + suspension.camber_gain * bump)  # top to the left
    (sine, cosine), (leaning, upright) = sin_cos(angle), sin_cos(lean)
    now.steer_angle, now.axle = angle, Vec3(-sine * upright, cosine * upright, -leaning)
