"""The row of a group: the wheels on one body, with what drives and steers them."""

from dataclasses import dataclass, field
from typing import Annotated

from physics.chassis.settings import AeroSettings, HitchKind, SlideStabilitySettings
from physics.powertrain.settings import (
    MAX_CURVE_POINTS,
    MAX_GEARS,
    AssistSettings,
    DrivelineSettings,
    EngineSettings,
    GearboxSettings,
)
from physics.records import Floats
from physics.settings import setting
from physics.vector import Vec3


@dataclass(frozen=True)
class SimulationSettings:
    wheel_rate: float = setting(0.0, "Substeps a second; 0 takes the world's", "Hz", 0, 10_000)


@dataclass(frozen=True)
class GroupSettings:
    """The sections of a vehicle file that the substeps read for the whole vehicle."""

    simulation: SimulationSettings = field(default_factory=SimulationSettings)
    engine: EngineSettings = field(default_factory=EngineSettings)
    gearbox: GearboxSettings = field(default_factory=GearboxSettings)
    driveline: DrivelineSettings = field(default_factory=DrivelineSettings)
    assists: AssistSettings = field(default_factory=AssistSettings)
    aero: AeroSettings = field(default_factory=AeroSettings)
    slide_stability: SlideStabilitySettings = field(default_factory=SlideStabilitySettings)


class PowertrainState:
    present: bool
    curve_count: int
    curve_speeds: Annotated[Floats, MAX_CURVE_POINTS]  # rad/s
    curve_torques: Annotated[Floats, MAX_CURVE_POINTS]  # N m
    gear_count: int
    ratios: Annotated[Floats, MAX_GEARS]

    engine_speed: float  # rad/s
    next_engine_speed: float
    engine_torque: float  # N m, net of its own drag
    most_torque: float  # N m that the throttle allows in this substep
    least_torque: float  # N m with the fuel cut
    gear: int  # -1 is reverse, 0 neutral
    ratio: float  # engine turns per wheel turn; negative in reverse
    since_shift: float  # s
    shift_request: int  # gears up, asked by the driver
    clutch_limit: float  # N m
    clutch_torque: float  # N m, from the engine into the gearbox
    torque_cap: float  # N m, from the assists
    tcs_active: bool
    esc_active: bool


class CouplingState:
    """The joint to the vehicle that tows this one."""

    tractor: int  # body row; 0 when uncoupled
    kind: HitchKind
    point: Vec3  # m, in this body's frame
    tractor_point: Vec3  # m, in the tractor's
    force: Vec3  # N on this body, world frame
    roll_torque: float  # N m


class SkidPoint:
    local: Vec3  # m, in the body frame
    is_stand: bool  # a trailer's leg, down only while it is uncoupled
    impulse: float  # N s from the ground in the last tick
    slide_speed: float  # m/s
    impact_speed: float  # m/s, the fastest approach in the last tick
    tag: int


class GroupState:
    settings: GroupSettings
    base_inertia: Vec3  # kg m2, without slide stability
    scrape_friction: float
    wheelbase: float  # m
    first_wheel: int
    wheel_count: int
    first_skid: int
    skid_count: int

    throttle: float
    brake: float
    handbrake: float
    steer: float
    clutch: float
    selector: int  # 1 drive, 0 neutral, -1 reverse

    hooked: bool
    still_time: float  # s
    first_near: int  # triangles near the body in this tick
    near_count: int
    scraping: bool
    diverged: bool  # its state stopped being finite
    powertrain: PowertrainState
    coupling: CouplingState
