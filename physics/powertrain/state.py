"""The running state of a powertrain."""

from typing import Annotated

from physics.powertrain.settings import MAX_CURVE_POINTS, MAX_GEARS
from physics.records import Floats


class PowertrainState:
    present: bool
    curve_count: int
    curve_speeds: Annotated[Floats, MAX_CURVE_POINTS]  # rad/s
    curve_torques: Annotated[Floats, MAX_CURVE_POINTS]  # N m
    gear_count: int
    ratios: Annotated[Floats, MAX_GEARS]
    towed_mass: float  # kg

    engine_speed: float  # rad/s
    next_engine_speed: float
    engine_torque: float  # N m, net of its own drag
    most_torque: float  # N m that the throttle allows in this substep
    least_torque: float  # N m with the fuel cut
    clutch_limit: float  # N m
    clutch_torque: float  # N m, from the engine into the gearbox

    wheel_spin: float  # rad/s, the driven wheels' mean
    road_spin: float  # rad/s, the same if they did not slip
    gear: int  # -1 is reverse, 0 neutral
    ratio: float  # engine turns per wheel turn; negative in reverse
    since_shift: float  # s
    shift_request: int  # gears up, asked by the driver
    eagerness: float  # the throttle's recent peak, fading
    road_load: float  # N m at the wheels that would hold the speed, smoothed

    torque_cap: float  # N m, from the assists, as is the next
    torque_floor: float
    expected_yaw_rate: float  # rad/s
    tcs_active: bool
    esc_active: bool
