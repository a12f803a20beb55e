"""When a group has settled."""

from physics.chassis.rigid_body import BodyKind, BodyState, is_moving
from physics.group_state import GroupState
from physics.kernel import kernel
from physics.powertrain.settings import EngineKind
from physics.state import State, wheel_rows
from physics.vector import length

SLEEP_DELAY = 0.5  # s of stillness
_STILL_SPEED = 2e-4  # m/s; low, so that sleep hides no creep


@kernel
def is_still(body: BodyState, group: GroupState, state: State) -> bool:
    if length(body.velocity) + length(body.angular_velocity) * body.reach > _STILL_SPEED:
        return False
    if body.kind != BodyKind.WHEELED or group.hooked or group.throttle > 0.0:
        return False
    engine = group.settings.engine
    is_running = group.powertrain.present and engine.kind == EngineKind.COMBUSTION
    if is_running and group.powertrain.engine_speed > 1.01 * engine.idle:
        return False
    for wheel in state.wheels[wheel_rows(group)]:
        now, ground = wheel.now, state.bodies[wheel.now.ground]
        tread_speed = abs(now.spin) * wheel.settings.tyre.radius
        if wheel.motor_torque != 0.0 or tread_speed + abs(now.travel_speed) > _STILL_SPEED:
            return False
        is_loose = ground.kind >= BodyKind.DYNAMIC and not ground.asleep
        if now.touching and (is_loose or is_moving(ground) or ground.kind == BodyKind.WHEELED):
            return False
    return True
