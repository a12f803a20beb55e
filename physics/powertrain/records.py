"""The parameters and running state of a powertrain, and of each wheel's brake and drive."""

from dataclasses import dataclass
from typing import Annotated

from physics.numerics import Floats, Vec3
from physics.powertrain.settings import (
    MAX_CONVERTER_POINTS,
    MAX_CURVE_POINTS,
    MAX_GEARS,
    AssistSettings,
    BrakeHeatSettings,
    BrakeSettings,
    ConverterSettings,
    DrivelineSettings,
    DriveSettings,
    EngineSettings,
    GearboxSettings,
    MotorSettings,
    TurboSettings,
)

RIGID = 1e9  # N m: a limit that no torque reaches


class DriverInputs:
    throttle: float  # 0 to 1, as are the next three
    brake: float
    handbrake: float
    clutch: float
    steer: float  # -1 to 1, positive left
    selector: int  # 1 drive, 0 neutral, -1 reverse
    starter: bool
    low_range: bool
    centre_lock: bool
    axle_lock: bool


@dataclass(frozen=True, eq=False)
class ConverterParams:
    settings: ConverterSettings
    capacity_count: int
    ratio_count: int
    capacity_knots: Annotated[Floats, MAX_CONVERTER_POINTS]  # speed ratios
    capacities: Annotated[Floats, MAX_CONVERTER_POINTS]  # N m per (rad/s)^2 of the pump
    ratio_knots: Annotated[Floats, MAX_CONVERTER_POINTS]  # speed ratios
    torque_ratios: Annotated[Floats, MAX_CONVERTER_POINTS]


@dataclass(frozen=True, eq=False)
class PowertrainParams:
    engine: EngineSettings  # its `torque` is the peak that it has, by any table and turbo
    turbo: TurboSettings
    gearbox: GearboxSettings
    driveline: DrivelineSettings
    assists: AssistSettings
    present: bool  # there is an engine, and a wheel for it to drive
    drag_area: float  # m2 of the body, for the gearbox to judge a gear by
    wheelbase: float  # m
    peak_power_speed: float  # rad/s
    curve_count: int
    gear_count: int
    curve_speeds: Annotated[Floats, MAX_CURVE_POINTS]  # rad/s
    curve_torques: Annotated[Floats, MAX_CURVE_POINTS]  # N m at full throttle
    ratios: Annotated[Floats, MAX_GEARS]
    converter: ConverterParams


class PowertrainState:
    throttle: float  # 0 to 1: the driver's, or cruise control's
    assist_brake: float  # 0 to 1: the pedal that hill hold or cruise control asks for
    is_pulling: bool  # its torque is meant to move the vehicle, so it releases the tyres' anchors

    engine_speed: float  # rad/s
    next_engine_speed: float  # rad/s at the end of the substep
    engine_torque: float  # N m, net of its own drag
    most_torque: float  # N m that the throttle allows in this substep
    least_torque: float  # N m with the fuel cut
    governed_speed: float  # rad/s that the engine holds if it can, within those two torques
    clutch_limit: float  # N m
    clutch_torque: float  # N m into the gearbox, from the clutch and any converter
    engine_load: float  # N m that those take from the engine
    boost: float  # Pa above the air's pressure
    is_stalled: bool
    cranked_angle: float  # rad for which a stalled engine has turned fast enough to fire

    fluid_damping: float  # N m on the converter's pump per rad/s of slip
    torque_ratio: float  # the turbine's over the pump's
    lockup: float  # 0 to 1, of the lock-up clutch

    wheel_spin: float  # rad/s, the driven wheels' mean
    road_spin: float  # rad/s that they would have if they did not slip
    hold_time: float  # s for which the automatic keeps its gear, in and after a jump
    gear: int  # -1 is reverse, 0 neutral
    ratio: float  # engine turns per wheel turn; negative in reverse
    since_shift: float  # s
    manual_time: float  # s for which the automatic keeps the gear that the driver chose
    is_gear_set: bool  # by a program or a lever, so that nothing else changes it
    is_low_range: bool
    is_centre_locked: bool
    is_axle_locked: bool
    shift_request: int  # gears up, asked by the driver
    peak_throttle: float  # the throttle's recent peak, fading
    road_load: float  # N m at the wheels that would hold the speed, smoothed
    towed_mass: float  # kg

    torque_cap: float  # N m, the most that the assists allow the engine
    torque_floor: float  # N m, the least that they allow it
    power_share: float  # of a motor's torque, that stability control allows
    expected_yaw_rate: float  # rad/s
    tcs_active: bool
    esc_active: bool

    held_brake: float  # 0 to 1: the pedal that hill hold keeps
    held_time: float  # s that it has left
    hill_hold_active: bool
    cruise_effort: float  # the integral term: throttle, or brake if negative
    cruise_cancelled: bool
    cruise_active: bool

    rotor_momentum: Vec3  # N m s of the engine and the motors, in the body frame
    rotor_spin_up: Vec3  # N m s of that, gained in the last substep
    fuel_energy: float  # J, as are the next two, since the vehicle was made
    battery_energy: float
    lost_energy: float  # turned to heat before the wheels


class Fitted:
    """What the wheels' own settings mean for the whole vehicle."""

    has_motors: bool
    has_brake_heat: bool
    has_hot_brakes: bool
    motor_redline: float  # rad/s, the highest
    motor_torque: float  # N m, the sum of their peaks
    cruise_speed: float  # m/s, as it was last set


class Powertrain:
    state: PowertrainState
    fitted: Fitted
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
    regeneration: float  # N m of the braking, that a motor does in place of friction


class Brake:
    params: BrakeParams
    state: BrakeState
    extra_torque: float  # N m, set by the caller
    fade: float  # share of its friction that heat has taken


class Disc:
    """The heat of a brake's disc or drum."""

    params: BrakeHeatSettings
    heat_capacity: float  # J/K
    temperature: float  # degC


class MotorState:
    """An axle's motor is kept on its left wheel. Speeds and torques are positive forward."""

    speed: float  # rad/s
    next_speed: float  # rad/s at the end of the substep
    torque: float  # N m on the rotor
    shaft_torque: float  # N m that the rotor passes on
    most_torque: float  # N m
    least_torque: float  # N m
    governed_speed: float  # rad/s that it holds if it can, within those two torques
    grip_torque: float  # N m that traction control allows at this wheel


class Motor:
    params: MotorSettings
    other: int  # index of the second wheel that it drives, or its own
    wheel_inertia: float  # kg m2 that a rotor adds to this wheel
    state: MotorState
