"""Forces between a body, its wheels and the ground.

Each substep starts from the last one's forces and corrects them. All of a group's wheels are
corrected from the same velocities, so that left and right are treated exactly alike; that is
stable because each counts on only its share of the body's mass.

The part of a tyre's force along the body's `up` goes to the wheel, and the rest to the body.
"""

from physics.chassis.rigid_body import BodyKind, BodyState, mobility, point_velocity, push
from physics.kernel import kernel
from physics.lanes import anywhere, each_where, total
from physics.records import Rows
from physics.vector import Vec3, cross, dot, to_world
from physics.wheel_state import WheelState


@kernel
def hub_arm(body: BodyState, wheel: WheelState) -> Vec3:
    """From the centre of mass to the hub, in the world frame."""
    mount = wheel.fit.mount
    return to_world(body.axes, Vec3(mount.x, mount.y, mount.z + wheel.now.travel))


@kernel
def spring_lever(body: BodyState, wheel: WheelState) -> Vec3:
    """m, the moment on the body of a unit of the spring's force."""
    mount = wheel.fit.mount
    return body.axes.forward * mount.y - body.axes.left * mount.x


@kernel
def mount_speed(body: BodyState, wheel: WheelState) -> float:
    """Speed along `up` of the body at the wheel."""
    mount, axes, turn = wheel.fit.mount, body.axes, body.angular_velocity
    swing = mount.y * dot(turn, axes.forward) - mount.x * dot(turn, axes.left)
    return dot(body.velocity, axes.up) + swing


@kernel
def contact_velocity(wheel: WheelState, body: BodyState, bodies: Rows[BodyState]) -> Vec3:
    """Of the wheel over the ground, at the contact, leaving out its spin."""
    now = wheel.now
    velocity = point_velocity(body, now.arm)
    velocity += body.axes.up * (now.lift_speed - mount_speed(body, wheel))
    if anywhere(now.ground > 0):
        velocity -= point_velocity(bodies[now.ground], now.ground_arm)
    return velocity


@kernel
def aim_spring(wheel: WheelState, body: BodyState, sharers: int) -> None:
    of_body = mobility(body, body.axes.up, spring_lever(body, wheel))
    wheel.now.spring.mobility = sharers * of_body + 1.0 / wheel.fit.mass


@kernel
def aim_links(
    wheel: WheelState, body: BodyState, bodies: Rows[BodyState], sharers: int, step: float
) -> None:
    """Works out how the contact yields along each of its three directions."""
    now, up, arm = wheel.now, body.axes.up, wheel.now.arm
    lever, per_wheel_mass = spring_lever(body, wheel), 1.0 / wheel.fit.mass

    # A point of a turning body moves along a chord, not along its velocity. Without this
    # second-order term a car parked on a turntable creeps outward.
    bend = cross(body.angular_velocity, cross(body.angular_velocity, arm))
    is_on_a_body = anywhere(now.ground > 0)
    if is_on_a_body:
        turn = bodies[now.ground].angular_velocity
        bend -= cross(turn, cross(turn, now.ground_arm))
    now.drift = bend * (0.5 * step)

    for link in (now.normal, now.rolling, now.sideways):
        direction = link.direction
        lift = dot(direction, up)
        moment = cross(arm, direction) - lever * lift
        of_body = dot(moment, to_world(body.turn_mobility, moment))
        of_body += (1.0 - lift * lift) * (1.0 / body.mass)
        link.mobility = sharers * of_body + lift * lift * per_wheel_mass

    normal = now.normal.direction
    lift, spring_turn = dot(normal, up), to_world(body.turn_mobility, lever) + body.heave_coupling
    of_body = dot(spring_turn, cross(arm, normal) - lever * lift)
    now.shared_mobility = sharers * of_body - lift * per_wheel_mass

    if is_on_a_body:
        for one in each_where(wheel, bodies[now.ground].island == body.island):
            include_ground(one, bodies[one.now.ground], sharers)


@kernel
def include_ground(wheel: WheelState, ground: BodyState, sharers: int) -> None:
    """For a body that is stepped with this one. The substeps treat any other as immovable."""
    for link in (wheel.now.normal, wheel.now.rolling, wheel.now.sideways):
        moment = cross(wheel.now.ground_arm, link.direction)
        link.mobility += sharers * mobility(ground, link.direction, moment)


@kernel
def ground_force(wheel: WheelState) -> Vec3:
    """N on the tyre, as applied so far."""
    now = wheel.now
    force = now.rolling.direction * now.rolling.force + now.sideways.direction * now.sideways.force
    return force + now.normal.direction * now.normal.force


@kernel
def exert(
    wheel: WheelState, body: BodyState, bodies: Rows[BodyState], on_tyre: Vec3, in_spring: float
) -> tuple[Vec3, Vec3]:
    """Gives the wheel and the ground their parts of two impulses, and returns the body's."""
    now, up = wheel.now, body.axes.up
    lift = dot(on_tyre, up) - in_spring
    now.lift_speed += lift / wheel.fit.mass
    if anywhere(now.ground > 0):
        now.impulse = on_tyre
        for one in each_where(wheel, bodies[now.ground].island == body.island):
            impulse = -one.now.impulse
            push(bodies[one.now.ground], impulse, cross(one.now.ground_arm, impulse))
    moment = cross(now.arm, on_tyre) - spring_lever(body, wheel) * lift
    return total(wheel, on_tyre - up * lift), total(wheel, moment)


@kernel
def note_reaction(wheel: WheelState, body: BodyState, ground: BodyState, step: float) -> None:
    """For a body that was treated as immovable. In full, it would fire a light plank away."""
    if ground.kind >= BodyKind.DYNAMIC and ground.island != body.island:
        impulse = ground_force(wheel) * (step * min(1.0, ground.mass / body.mass))
        ground.reaction -= impulse
        ground.reaction_moment -= cross(wheel.now.ground_arm, impulse)
