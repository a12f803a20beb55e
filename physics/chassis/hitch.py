"""A trailer's joint to its tractor, solved in the substeps."""

import math

from physics.chassis.rigid_body import BodyState, apply_impulse, mobility, response
from physics.chassis.settings import HitchKind
from physics.numerics import (
    ZERO,
    Matrix3,
    Vec3,
    clamp,
    cross,
    dot,
    kernel,
    length,
    to_world,
    transformed,
    turned,
    unit,
)
from physics.numerics.kernels import shared_kernel

_GAP_RECOVERY = 0.2  # share of a gap closed in a substep (Baumgarte stabilisation)
_MOST_RECOVERY_SPEED = 0.5  # m/s, so that coupling from a distance does not throw anything
_MOST_RECOVERY_TURN = 0.5  # rad/s
_ROLL_SWEEPS = 6  # when the joint must also hold roll
_STOP_SWEEPS, _STOP_TOLERANCE = 100, 1e-5  # at most, and m/s, when it is near its stop
BALL_STOP, FIFTH_WHEEL_STOP = math.radians(80), math.radians(100)  # most articulation


class Coupling:
    """A trailer's joint to the vehicle that tows it."""

    tractor: int  # body row; 0 when uncoupled
    kind: HitchKind
    point: Vec3  # m, in the trailer's frame
    tractor_point: Vec3  # m, in the tractor's frame
    force: Vec3  # N on the trailer, world frame; from its stand while it is uncoupled
    roll_torque: float  # N m on the trailer
    steady_force: Vec3  # `force`, set aside during an impact
    steady_roll_torque: float


@kernel
def apply_joint_impulse(
    coupling: Coupling, trailer: BodyState, tractor: BodyState, impulse: Vec3, twist: float
) -> None:
    """An impulse on the trailer at the joint, a twist about the roll axis, and the reaction."""
    roll = cross(tractor.axes.left, trailer.axes.up) * twist
    apply_impulse(trailer, impulse, cross(to_world(trailer.axes, coupling.point), impulse) + roll)
    apply_impulse(
        tractor, -impulse, cross(impulse, to_world(tractor.axes, coupling.tractor_point)) - roll
    )


@kernel
def joint_response(body: BodyState, arm: Vec3, direction: Vec3) -> Vec3:
    linear, angular = response(body, direction, cross(arm, direction))
    return linear + cross(angular, arm)


@kernel
def end_point(body: BodyState, local: Vec3, step: float) -> Vec3:
    axes = turned(body.axes, body.angular_velocity * step)
    return body.position + body.velocity * step + to_world(axes, local)


@kernel
def hold_roll(coupling: Coupling, trailer: BodyState, tractor: BodyState, step: float) -> None:
    """A fifth wheel keeps the trailer's `up` square to the tractor's `left`: it cannot roll."""
    axis = cross(tractor.axes.left, trailer.axes.up)
    roll_error = -dot(tractor.axes.left, trailer.axes.up)  # positive about `axis`
    rate = dot(trailer.angular_velocity - tractor.angular_velocity, axis)
    rate += clamp(_GAP_RECOVERY * roll_error / step, -_MOST_RECOVERY_TURN, _MOST_RECOVERY_TURN)
    twist = -rate / max(mobility(trailer, ZERO, axis) + mobility(tractor, ZERO, axis), 1e-12)
    apply_joint_impulse(coupling, trailer, tractor, ZERO, twist)
    coupling.roll_torque += twist / step


@kernel
def limit_articulation(
    trailer: BodyState, tractor: BodyState, axis: Vec3, most_rate: float, applied: float
) -> float:
    """Hitched hulls do not collide, so this keeps a jackknifing trailer out of its tractor.

    Returns the stop's whole impulse in N m s. It takes back what is too much of the `applied`.
    """
    excess = dot(tractor.angular_velocity - trailer.angular_velocity, axis) - most_rate
    change = max(excess / (mobility(trailer, ZERO, axis) + mobility(tractor, ZERO, axis)), -applied)
    apply_impulse(trailer, ZERO, axis * change)
    apply_impulse(tractor, ZERO, axis * -change)
    return applied + change


@shared_kernel
def solve_hitch(coupling: Coupling, trailer: BodyState, tractor: BodyState, step: float) -> float:
    """Corrects the joint's force so that its two points end the substep together.

    Returns the m/s by which they were going to miss.
    """
    arm = to_world(trailer.axes, coupling.point)
    tractor_arm = to_world(tractor.axes, coupling.tractor_point)
    gap = trailer.position + arm - tractor.position - tractor_arm
    closing = min(_GAP_RECOVERY, _MOST_RECOVERY_SPEED * step / max(length(gap), 1e-12))
    x, y, z = Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0)
    x, y, z = Matrix3(
        joint_response(trailer, arm, x) + joint_response(tractor, tractor_arm, x),
        joint_response(trailer, arm, y) + joint_response(tractor, tractor_arm, y),
        joint_response(trailer, arm, z) + joint_response(tractor, tractor_arm, z),
    )
    adjugate = Matrix3(cross(y, z), cross(z, x), cross(x, y))  # of the joint's symmetric mobility
    scale = -1.0 / (dot(x, adjugate.x) * step)

    is_fifth_wheel = coupling.kind == HitchKind.FIFTH_WHEEL
    # The stop is a cone. One on yaw alone is singular at 90 degrees of pitch, and pumps energy.
    fold = cross(trailer.axes.forward, tractor.axes.forward)
    articulation = math.atan2(length(fold), dot(trailer.axes.forward, tractor.axes.forward))
    room = (FIFTH_WHEEL_STOP if is_fifth_wheel else BALL_STOP) - articulation
    is_jackknifed, miss, on_stop = room < 5.0 * step, 0.0, 0.0
    least_sweeps = _ROLL_SWEEPS if is_fifth_wheel else 1
    for sweep in range(_STOP_SWEEPS if is_jackknifed else least_sweeps):
        if is_fifth_wheel:
            hold_roll(coupling, trailer, tractor, step)
        if is_jackknifed:
            most_rate = max(room / step, -_MOST_RECOVERY_TURN)
            on_stop = limit_articulation(trailer, tractor, unit(fold), most_rate, on_stop)
        error = end_point(trailer, coupling.point, step) - gap * (1.0 - closing)
        error -= end_point(tractor, coupling.tractor_point, step)
        impulse = transformed(adjugate, error) * scale
        apply_joint_impulse(coupling, trailer, tractor, impulse, 0.0)
        coupling.force += impulse * (1.0 / step)
        miss = max(miss, length(error) / step)
        if sweep >= least_sweeps and length(error) < _STOP_TOLERANCE * step:
            break
    return miss
