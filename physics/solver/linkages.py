"""The stages of a substep that only groups with a linkage run."""

from physics.chassis.rigid_body import BodyState
from physics.numerics import Packs, Rows, abreast, anywhere, kernel, only, where
from physics.numerics.kernels import shared_kernel
from physics.solver.group_row import GroupRow
from physics.solver.wheel_row import WheelRow
from physics.suspension.kinematics import steering_of
from physics.suspension.linkage.table import Node
from physics.suspension.links import follow_linkage, load_links, steering_moment


@shared_kernel
def follow_linkages(wheels: Packs[WheelRow], nodes: Rows[Node], is_seen: bool) -> None:
    """`is_seen` if Python may read the wheels before they are next posed."""
    for wheel in abreast(wheels):
        params = wheel.suspension.params
        if anywhere(params.has_linkage):
            linked, opposite = only(wheel, params.has_linkage), wheels[params.partner].suspension
            follow_linkage(linked.suspension, linked.tyre, opposite.state.travel, nodes, is_seen)


@kernel
def steer_linkages(
    group: GroupRow, wheels: Packs[WheelRow], nodes: Rows[Node], is_seen: bool
) -> None:
    """Unless Python has had the wheels, their last pose holds until the steering moves."""
    is_stale = is_seen
    for suspension in abreast(wheels.suspension):
        steered = steering_of(suspension, group.inputs.steer)
        is_stale |= anywhere(steered != suspension.state.steered_angle)
        suspension.state.steered_angle = steered
    if is_stale:
        follow_linkages(wheels, nodes, is_seen)


@kernel
def load_linkages(body: BodyState, group: GroupRow, wheels: Packs[WheelRow], step: float) -> None:
    """A propeller shaft turns clockwise, seen from the front, so it lifts the right wheel."""
    per_wheel_torque = -1.0 / group.powertrain.params.gearbox.final_drive
    for wheel in abreast(wheels):
        params = wheel.suspension.params
        if anywhere(params.has_linkage):
            linked, opposite = only(wheel, params.has_linkage), wheels[params.partner].suspension
            has_shaft = wheel.suspension.links.params.is_live & (
                wheel.drive.params.torque_share > 0.0
            )
            shaft = where(has_shaft, wheel.tyre.state.spin.driveline_torque * per_wheel_torque, 0.0)
            speed = opposite.state.travel_speed
            load_links(linked.suspension, linked.tyre, speed, shaft, body, group.wheel_count, step)


@kernel
def report_steering(body: BodyState, wheels: Packs[WheelRow]) -> None:
    """Where a rack steers a linkage, its geometry replaces the tyre's mechanical trail."""
    for wheel in abreast(wheels):
        has_rack = wheel.suspension.links.params.lock > 0.0
        if anywhere(has_rack):
            moment = steering_moment(wheel.suspension, wheel.tyre, body)
            only(wheel, has_rack).tyre.state.slip.aligning_moment = moment
