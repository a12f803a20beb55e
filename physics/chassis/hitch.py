"""A trailer's joint to its tractor, solved in the substeps."""

import math

from physics.chassis.rigid_body import BodyState, mobility, push, response
from physics.chassis.settings import HitchKind
from physics.group_state import CouplingState
from physics.kernel import kernel
from physics.vector import ZERO, Axes, Vec3, clamp, cross, dot, length, to_world, turned

_GAP_RECOVERY = 0.2  # share of a gap closed in a substep
_MOST_RECOVERY_SPEED = 0.5  # m/s, so that coupling from a distance does not throw anything
_MOST_RECOVERY_TURN = 0.5  # rad/s
_SWEEPS = 6  # when the joint must also hold roll or yaw
BALL_STOP, FIFTH_WHEEL_STOP = math.radians(80), math.radians(100)  # where it jackknifes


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
def hold_roll(coupling: CouplingState, trailer: BodyState, tractor: BodyState, step: float) -> None:
    """A fifth wheel keeps the trailer's `up` square to the tractor's `left`: it cannot roll."""
    axis = cross(tractor.axes.left, trailer.axes.up)
    lean = -dot(tractor.axes.left, trailer.axes.up)  # positive about `axis`
    rate = dot(trailer.angular_velocity - tractor.angular_velocity, axis)
    rate += clamp(_GAP_RECOVERY * lean / step, -_MOST_RECOVERY_TURN, _MOST_RECOVERY_TURN)
    twist = -rate / max(mobility(trailer, ZERO, axis) + mobility(tractor, ZERO, axis), 1e-12)
    pull(coupling, trailer, tractor, ZERO, twist)
    coupling.roll_torque += twist / step


@kernel
def stop_fold(trailer: BodyState, tractor: BodyState, axis: Vec3, most_rate: float) -> None:
    """Hitched hulls do not collide, so this keeps a folding trailer out of its tractor."""
    excess = dot(tractor.angular_velocity - trailer.angular_velocity, axis) - most_rate
    if excess > 0.0:
        moment = axis * (excess / (mobility(trailer, ZERO, axis) + mobility(tractor, ZERO, axis)))
        push(trailer, ZERO, moment)
        push(tractor, ZERO, -moment)


@kernel
def solve_hitch(
    coupling: CouplingState, trailer: BodyState, tractor: BodyState, step: float
) -> None:
    """Corrects the joint's force so that its two points end the substep together."""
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

    is_fifth_wheel = coupling.kind == HitchKind.FIFTH_WHEEL
    ahead = tractor.axes.forward
    fold = math.atan2(dot(ahead, trailer.axes.left), dot(ahead, trailer.axes.forward))
    room = (FIFTH_WHEEL_STOP if is_fifth_wheel else BALL_STOP) - abs(fold)
    is_folded = room < 5.0 * step
    for _ in range(_SWEEPS if is_fifth_wheel or is_folded else 1):
        if is_fifth_wheel:
            hold_roll(coupling, trailer, tractor, step)
        if is_folded:
            most_rate = max(room / step, -_MOST_RECOVERY_TURN)
            stop_fold(trailer, tractor, trailer.axes.up * math.copysign(1.0, fold), most_rate)
        error = end_point(trailer, coupling.point, step) - gap * (1.0 - closing)
        error -= end_point(tractor, coupling.tractor_point, step)
        impulse = to_world(inverse, error) * scale
        pull(coupling, trailer, tractor, impulse, 0.0)
        coupling.force += impulse * (1.0 / step)
