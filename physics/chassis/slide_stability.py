"""An assist that makes a sliding body slower to turn over or spin."""

from physics.chassis.rigid_body import BodyState
from physics.group_state import GroupState
from physics.kernel import kernel
from physics.vector import Vec3, dot, lerp


@kernel
def steady_slide(body: BodyState, group: GroupState) -> None:
    """Angular velocity is kept, not momentum, or the body would spin up as the slide ends."""
    assist, base = group.settings.slide_stability, group.base_inertia
    blend = 0.0
    if assist.enabled:
        blend = min(abs(dot(body.velocity, body.axes.left)) / assist.lateral_speed_range, 1.0)
    body.inertia = Vec3(
        base.x * lerp(1.0, assist.multiplier[0], blend),
        base.y * lerp(1.0, assist.multiplier[1], blend),
        base.z * lerp(1.0, assist.multiplier[2], blend),
    )
