"""A trailer's joint to its tractor, solved in the substeps."""

from physics.chassis.rigid_body import BodyState, mobility, push, response
from physics.chassis.settings import HitchKind
from physics.group_state import CouplingState
from physics.kernel import kernel
from physics.vector import ZERO, Axes, Vec3, clamp, cross, dot, length, to_world, turned

_GAP_RECOVERY = 0.2  # share of a gap closed in a substep
_MOST_RECOVERY_SPEED = 0.5  # m/s, so that coupling from a distance does not throw anything


@kernel
def pull(
    coupling: CouplingState, trailer: BodyState, tractor: BodyState, impulse: Vec3, twist: float
) -> None:
    """An impulse on the trailer at the joint, a twist about the roll axis, and the reaction."""
    roll = cross(tractor.axes.left, trailer.axes.up) * twist
    push(trailer, impulse, cross(to_world(trailer.axes, coupling.point), impulse) + roll)
    push(tractor, -impulse, cross(impulse, to_world(tractor.axes, coupling.tractor_point)) - roll)


@kernel
def joint_response(body: BodyState, arm: Vec3, direction: Vec3) -> Vec3:
    linear, angular = response(body, direction, cross(arm, direction))
    return linear + cross(angular, arm)


@kernel
def end_point(body: BodyState, local: Vec3, step: float) -> Vec3:
    axes = turned(body.axes, body.angular_velocity * step)
    return body.position + body.velocity * step + to_world(axes, local)


@kernel
def solve_hitch(
    coupling: CouplingState, trailer: BodyState, tractor: BodyState, step: float
) -> None:
    """Corrects the joint's force so that its two points end the substep together.

    A fifth wheel also keeps the trailer's `up` square to the tractor's `left`: it pitches and
    yaws, but does not roll.
    """
    arm = to_world(trailer.axes, coupling.point)
    tractor_arm = to_world(tractor.axes, coupling.tractor_point)
    gap = trailer.position + arm - tractor.position - tractor_arm
    closing = min(_GAP_RECOVERY, _MOST_RECOVERY_SPEED * step / max(length(gap), 1e-12))
    x, y, z = Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0)
    x, y, z = Axes(
        joint_response(trailer, arm, x) + joint_response(tractor, tractor_arm, x),
        joint_response(trailer, arm, y) + joint_response(tractor, tractor_arm, y),
        joint_response(trailer, arm, z) + joint_response(tractor, tractor_arm, z),
    )
    inverse = Axes(cross(y, z), cross(z, x), cross(x, y))  # symmetric; over the determinant
    scale = -1.0 / (dot(x, inverse.forward) * step)

    for _ in range(4 if coupling.kind == HitchKind.FIFTH_WHEEL else 1):
        if coupling.kind == HitchKind.FIFTH_WHEEL:
            axis = cross(tractor.axes.left, trailer.axes.up)
            lean = -dot(tractor.axes.left, trailer.axes.up)  # positive about `axis`
            rate = dot(trailer.angular_velocity - tractor.angular_velocity, axis)
            rate += clamp(_GAP_RECOVERY * lean / step, -0.5, 0.5)
            give = mobility(trailer, ZERO, axis) + mobility(tractor, ZERO, axis)
            twist = -rate / max(give, 1e-12)
            pull(coupling, trailer, tractor, ZERO, twist)
            coupling.roll_torque += twist / step
        error = end_point(trailer, coupling.point, step) - gap * (1.0 - closing)
        error -= end_point(tractor, coupling.tractor_point, step)
        impulse = to_world(inverse, error) * scale
        pull(coupling, trailer, tractor, impulse, 0.0)
        coupling.force += impulse * (1.0 / step)
