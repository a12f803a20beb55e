"""Which way each wheel points: steering, Ackermann, toe and camber."""

import math

from physics.kernel import kernel
from physics.trig import atan, sin_cos
from physics.vector import Vec3, clamp
from physics.wheel_state import WheelState

_PER_BUMP = 10.0  # gains are given for 0.1 m of travel


@kernel
def point_wheel(wheel: WheelState, steer: float) -> None:
    now, fit = wheel.now, wheel.fit
    steering, suspension = wheel.settings.steering, wheel.settings.suspension
    angle = steer * steering.share * steering.lock
    if angle != 0.0 and abs(fit.steer_base) > 1e-3:
        # The wheel's axle passes through the turning centre of a wheel on the centre line.
        sine, cosine = sin_cos(angle)
        cosine -= steering.ackermann * fit.mount.y * sine / fit.steer_base
        angle = atan(sine / cosine) if cosine > 0.0 else math.atan2(sine, cosine)

    bump = now.travel * _PER_BUMP
    angle += wheel.extra_steer - fit.side * (suspension.toe + suspension.roll_steer * bump)
    if not now.anchored:
        side_force = clamp(now.across.force / fit.nominal_load, -2.0, 2.0)
        angle -= suspension.compliance_steer * side_force
    now.steer_angle = angle

    lean = fit.side * (suspension.camber + suspension.camber_gain * bump)  # top to the left
    (sine, cosine), (leaning, upright) = sin_cos(angle), sin_cos(lean)
    now.axle = Vec3(-sine * upright, cosine * upright, -leaning)
