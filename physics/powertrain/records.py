"""The parameters and running state of a powertrain, and of each wheel's brake and drive."""

from dataclasses import dataclass
from typing import Annotated

from physics.numerics import Floats
from physics.powertrain.settings import (
    MAX_CURVE_POINTS,
    MAX_GEARS,
    AssistSettings,
    BrakeSettings,
    DrivelineSettings,
    DriveSettings,
    EngineSettings,
    GearboxSettings,
)

RIGID = 1e9  # N m: a limit that no torque reaches


class DriverInputs:
    throttle: float  # 0 to 1, as are the next three
    brake: float
    handbrake: float
    clutch: float
    steer: float  # -1 to 1, positive left
    selector: int  # 1 drive, 0 neutral, -1 reverse


@dataclass(frozen=True, eq=False)
class PowertrainParams:
    engine: EngineSettings
    gearbox: GearboxSettings
    driveline: DrivelineSettings
    assists: AssistSettings
    present: bool  # there is an engine, and a wheel for it to drive
    drag_area: float  # m2 of the body, for the gearbox to judge a gear by
    wheelbase: float  # m
    curve_count: int
    gear_count: int
    curve_speeds: Annotated[Floats, MAX_CURVE_POINTS]  # rad/s
    curve_torques: Annotated[Floats, MAX_CURVE_POINTS]  # N m at full throttle
    ratios: Annotated[Floats, MAX_GEARS]


class PowertrainState:
    engine_speed: float  # rad/s
    next_engine_speed: float  # rad/s at the end of the substep
    engine_torque: float  # N m, net of its own drag
    most_torque: float  # N m that the throttle allows in this substep
    least_torque: float  # N m with the fuel cut
    clutch_limit: float  # N m
    clutch_torque: float  # N m, from the engine into the gearbox

    wheel_spin: float  # rad/s, the driven wheels' mean
    road_spin: float  # rad/s that they would have if they did not slip
    hold_time: float  # s for which the automatic keeps its gear, in and after a jump
    gear: int  # -1 is reverse, 0 neutral
    ratio: float  # engine turns per wheel turn; negative in reverse
    since_shift: float  # s
    shift_request: int  # gears up, asked by the driver
    peak_throttle: float  # the throttle's recent peak, fading
    road_load: float  # N m at the wheels that would hold the speed, smoothed
    towed_mass: float  # kg

    torque_cap: float  # N m, the most that the assists allow the engine
    torque_floor: float  # N m, the least that they allow it
    expected_yaw_rate: float  # rad/s
    tcs_active: bool
    esc_active: bool


class Powertrain:
    state: PowertrainState
    params: PowertrainParams


@dataclass(frozen=True, kw_only=True)
class DriveParams(DriveSettings):
    torque_share: float  # this wheel's part of the gearbox's output torque
    partner: int  # index in the group of the opposite wheel, or its own


class DriveState:
    """An axle's is kept on its left wheel."""

    axle_torque: float  # N m, from right to left in the differential
    centre_torque: float  # N m, from the next driven axle to this one
    target_speed_difference: float  # rad/s of the right track over the left, for steering


class Drive:
    params: DriveParams
    state: DriveState


@dataclass(frozen=True, kw_only=True)
class BrakeParams(BrakeSettings):
    pedal_torque: float  # N m at full pedal
    handbrake_torque: float  # N m
    is_steered: bool


class BrakeState:
    stability_torque: float  # N m that stability control adds to the pedal's, or takes from it
    abs_limit: float  # N m
    abs_timer: float  # s until ABS next sets its limit
    abs_friction: float  # the peak's at that sample; infinite in the air
    split_time: float  # s for which the opposite wheel has had much less friction
    abs_active: bool


class Brake:
    params: BrakeParams
    state: BrakeState
    extra_torque: float  # N m, set by the caller
