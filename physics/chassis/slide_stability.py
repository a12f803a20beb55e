"""An assist that makes a sliding body slower to turn over or spin."""

from physics.chassis.rigid_body import BodyState
from physics.chassis.settings import SlideStabilitySettings
from physics.numerics import Vec3, dot, kernel, lerp


@kernel
def scale_inertia(body: BodyState, assist: SlideStabilitySettings, base: Vec3) -> None:
    """Sets the inertia from `base`. Angular velocity is kept, not momentum, or the body would spin
    up as the slide ends."""
    blend = 0.0
    if assist.enabled:
        blend = min(abs(dot(body.velocity, body.axes.left)) / assist.lateral_speed_range, 1.0)
    body.inertia = Vec3(
        base.x * lerp(1.0, assist.multiplier[0], blend),
        base.y * lerp(1.0, assist.multiplier[1], blend),
        base.z * lerp(1.0, assist.multiplier[2], blend),
    )
