"""Judges whether a group is still enough to sleep."""

from physics.chassis.rigid_body import BodyKind, BodyState, is_moving
from physics.numerics import kernel, length
from physics.powertrain.settings import EngineKind
from physics.solver.group_row import GroupRow
from physics.solver.state import State, wheels_of
from physics.tyre.heat import is_leaking

SLEEP_DELAY = 0.5  # s of stillness
_STILL_SPEED = 2e-4  # m/s; low, so that sleep hides no creep


@kernel
def is_still(body: BodyState, group: GroupRow, state: State) -> bool:
    if length(body.velocity) + length(body.angular_velocity) * body.reach > _STILL_SPEED:
        return False
    if body.kind != BodyKind.WHEELED or group.stays_awake or group.inputs.throttle > 0.0:
        return False
    params = group.powertrain.params
    is_running = params.present and params.engine.kind == EngineKind.COMBUSTION
    if is_running and group.powertrain.state.engine_speed > 1.01 * params.engine.idle:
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
        is_loose = ground.kind >= BodyKind.DYNAMIC and not ground.asleep
        if contact.touching and (is_loose or is_moving(ground) or ground.kind == BodyKind.WHEELED):
            return False
    return True
