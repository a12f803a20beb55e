"""The leg that holds up an uncoupled trailer's nose: its last skid point, under the coupling."""

from physics.chassis.hitch import Coupling
from physics.chassis.rigid_body import BodyState, apply_impulse
from physics.chassis.skid import FOOT_RADIUS, SkidPoint
from physics.collision.triangles import OrientedBox
from physics.numerics import ZERO, Rows, Vec3, absolute, cross, kernel, to_world


@kernel
def is_on_stand(coupling: Coupling, points: Rows[SkidPoint]) -> bool:
    return points[len(points) - 1].is_stand and not coupling.tractor


@kernel
def grown_to_foot(box: OrientedBox, body: BodyState, points: Rows[SkidPoint]) -> OrientedBox:
    """A box round the body, grown to hold the stand's foot too, which is outside its shape."""
    reach = (points[len(points) - 1].local - Vec3(0.0, 0.0, FOOT_RADIUS) - body.box_centre) * 0.5
    return OrientedBox(box.centre + to_world(box.axes, reach), box.axes, box.half + absolute(reach))


@kernel
def warm_start_stand(
    body: BodyState, coupling: Coupling, points: Rows[SkidPoint], step: float
) -> None:
    """Applies the stand's last force, or the wheels would be solved against a falling nose."""
    if is_on_stand(coupling, points):
        impulse = coupling.force * step
        arm = to_world(body.axes, points[len(points) - 1].local)
        apply_impulse(body, impulse, cross(arm, impulse))


@kernel
def withdraw_stand_force(
    body: BodyState, coupling: Coupling, points: Rows[SkidPoint], step: float
) -> None:
    """Takes the warm start back, for the skid points' solve to find the force afresh."""
    if is_on_stand(coupling, points):
        warm_start_stand(body, coupling, points, -step)
        coupling.force = ZERO
