"""The row of a group: the wheels on one body, with what drives and steers them."""

from dataclasses import dataclass, field

from physics.chassis.settings import AeroSettings, HitchKind, SlideStabilitySettings
from physics.powertrain.settings import (
    AssistSettings,
    DrivelineSettings,
    EngineSettings,
    GearboxSettings,
)
from physics.powertrain.state import PowertrainState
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
    has_ray_tyres: bool
    wants_rays: bool  # for any of its wheels, in this tick
    still_time: float  # s
    first_near: int  # triangles near the body in this tick
    near_count: int
    scraping: bool
    diverged: bool  # its state stopped being finite
    powertrain: PowertrainState
    coupling: CouplingState
