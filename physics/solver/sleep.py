"""Judges whether a body has been still for long enough to sleep."""

from physics.chassis.rigid_body import BodyKind, BodyState, is_moving
from physics.numerics import kernel, length
from physics.solver.group_row import GroupRow
from physics.solver.state import State, wheels_of
from physics.solver.torques import is_at_work
from physics.tyre.heat import is_leaking

_GROUP_DELAY = 0.5  # s of stillness
_STILL_SPEED = 2e-4  # m/s; low, so that sleep hides no creep
_LOOSE_DELAY = 1.0  # s
_LOOSE_DISTANCE = 0.005  # m, within which a loose body counts as staying put


@kernel
def is_still(body: BodyState, group: GroupRow, state: State) -> bool:
    if length(body.velocity) + length(body.angular_velocity) * body.reach > _STILL_SPEED:
        return False
    if group.stays_awake or group.inputs.throttle > 0.0:
        return False
    if is_at_work(group.powertrain, group.inputs):
        return False
    for wheel in wheels_of(group, state):
        tyre, contact = wheel.tyre, wheel.tyre.state.contact
        tread_speed = abs(tyre.state.spin.speed) * tyre.rolling_radius
        speed = tread_speed + abs(wheel.suspension.state.travel_speed)
        is_changing = tyre.is_changing and (
            tyre.heat.state.is_settling or is_leaking(tyre.heat.state)
        )
        if is_changing or tyre.motor_torque != 0.0 or speed > _STILL_SPEED:
            return False
        ground = state.bodies[contact.ground]
        if contact.touching and ground.kind == BodyKind.KINEMATIC and is_moving(ground):
            return False
    return True


@kernel
def has_stayed(body: BodyState) -> bool:
    """Judged by the distance moved, so that a pile sleeps before its last tremor has died."""
    turn = length(body.axes.up - body.rest_axes.up) + length(body.axes.left - body.rest_axes.left)
    if length(body.position - body.rest_position) + turn * body.reach <= _LOOSE_DISTANCE:
        return True
    body.rest_position, body.rest_axes = body.position, body.axes
    return False


@kernel
def is_ready_to_sleep(body: BodyState, group: GroupRow, state: State) -> bool:
    """Call once a tick. An island sleeps when all of its bodies are."""
    is_loose = body.kind == BodyKind.DYNAMIC
    is_quiet = has_stayed(body) if is_loose else is_still(body, group, state)
    body.still_time = body.still_time + state.tick[0].length if is_quiet else 0.0
    return body.still_time >= (_LOOSE_DELAY if is_loose else _GROUP_DELAY)
