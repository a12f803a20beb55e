"""Forces between a body, one of its wheels and the ground, one direction at a time.

Each substep starts from the last one's forces and corrects them. All of a group's wheels are
corrected from the same velocities, so that left and right are treated exactly alike; that is
stable because each counts on only its share of the body's mass.
"""

from physics.chassis.rigid_body import BodyState, mobility, point_velocity, push, response
from physics.kernel import kernel
from physics.vector import ZERO, Vec3, cross, dot
from physics.wheel_state import Link, WheelState


@kernel
def hub_arm(body: BodyState, wheel: WheelState) -> Vec3:
    """From the centre of mass to the hub, in the world frame."""
    mount, axes = wheel.fit.mount, body.axes
    return axes.forward * mount.x + axes.left * mount.y + axes.up * (mount.z + wheel.now.travel)


@kernel
def mount_speed(body: BodyState, wheel: WheelState) -> float:
    """Speed along `up` of the body at the wheel."""
    return dot(point_velocity(body, hub_arm(body, wheel)), body.axes.up)


@kernel
def aim(link: Link, body: BodyState, wheel: WheelState, sharers: int) -> None:
    link.body_linear, link.body_angular = response(body, link.linear, link.angular)
    of_body = dot(link.linear, link.body_linear) + dot(link.angular, link.body_angular)
    link.mobility = sharers * of_body + link.lift * link.lift / wheel.fit.mass


@kernel
def aim_spring(body: BodyState, wheel: WheelState, sharers: int) -> None:
    link = wheel.now.spring
    link.direction = link.linear = body.axes.up
    link.angular = cross(hub_arm(body, wheel), body.axes.up)
    link.lift = -1.0
    aim(link, body, wheel, sharers)


@kernel
def aim_at_ground(
    link: Link, direction: Vec3, body: BodyState, wheel: WheelState, sharers: int
) -> None:
    """The part of a tyre force along `up` goes to the wheel, and the rest to the body."""
    link.direction = direction
    link.lift = dot(direction, body.axes.up)
    link.linear = direction - body.axes.up * link.lift
    arm = wheel.now.point - body.position
    link.angular = cross(arm, direction) - wheel.now.spring.angular * link.lift
    link.ground_angular = ZERO
    link.bias = 0.0
    aim(link, body, wheel, sharers)


@kernel
def include_ground(link: Link, arm: Vec3, ground: BodyState, sharers: int) -> None:
    """`sharers` is 0 for a ground body that the substeps treat as immovable."""
    link.ground_angular = cross(arm, link.direction)
    if sharers:
        link.mobility += sharers * mobility(ground, link.direction, link.ground_angular)


@kernel
def link_speed(link: Link, body: BodyState, wheel: WheelState, ground: BodyState) -> float:
    """How fast the link's two ends part. For the spring, pass the static ground."""
    return (
        dot(link.linear, body.velocity)
        + dot(link.angular, body.angular_velocity)
        + link.lift * wheel.now.lift_speed
        - dot(link.direction, ground.velocity)
        - dot(link.ground_angular, ground.angular_velocity)
        + link.bias
    )


@kernel
def apply_link(
    link: Link, body: BodyState, wheel: WheelState, ground: BodyState, step: float
) -> None:
    """Applies the difference between the link's next force and what it has applied so far."""
    impulse = (link.next_force - link.force) * step
    link.force = link.next_force
    body.velocity += link.body_linear * impulse
    body.angular_velocity += link.body_angular * impulse
    wheel.now.lift_speed += link.lift * impulse / wheel.fit.mass
    if ground.island == body.island:
        push(ground, link.direction * -impulse, link.ground_angular * -impulse)
