"""The leg that holds up an uncoupled trailer's nose: its last skid point, under the coupling."""

from physics.chassis.rigid_body import BodyState, push
from physics.collision.triangles import OrientedBox
from physics.group_state import GroupState, SkidPoint
from physics.kernel import kernel
from physics.state import State
from physics.vector import ZERO, Vec3, absolute, cross, to_world

# A large ball, so that it still finds the ground, and jacks the nose up, when the hitch was low.
FOOT_RADIUS = 0.25  # m


@kernel
def foot(group: GroupState, state: State) -> SkidPoint:
    return state.skid_points[group.first_skid + group.skid_count - 1]


@kernel
def is_on_stand(group: GroupState, state: State) -> bool:
    return foot(group, state).is_stand and not group.coupling.tractor


@kernel
def reaching_foot(
    box: OrientedBox, body: BodyState, group: GroupState, state: State
) -> OrientedBox:
    """A box round the body, grown to hold the foot too, which is outside its shape."""
    if not is_on_stand(group, state):
        return box
    reach = (foot(group, state).local - Vec3(0.0, 0.0, FOOT_RADIUS) - body.box_centre) * 0.5
    return OrientedBox(box.centre + to_world(box.axes, reach), box.axes, box.half + absolute(reach))


@kernel
def repeat_stand_force(body: BodyState, group: GroupState, state: State, step: float) -> None:
    """Without it the wheels would be solved against a falling nose, and the trailer would creep."""
    if is_on_stand(group, state):
        impulse = group.coupling.force * step
        push(body, impulse, cross(to_world(body.axes, foot(group, state).local), impulse))


@kernel
def withdraw_stand_force(body: BodyState, group: GroupState, state: State, step: float) -> None:
    """The skid points' solve then finds it afresh."""
    if is_on_stand(group, state):
        repeat_stand_force(body, group, state, -step)
        group.coupling.force = ZERO
