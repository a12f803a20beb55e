"""One wheel's row: its settings, what follows from them, and its running state."""

import enum
from dataclasses import dataclass, field
from typing import Annotated

from physics.chassis.settings import SteeringSettings, SuspensionSettings, WheelSettings
from physics.powertrain.settings import BrakeSettings, DriveSettings
from physics.records import Ints
from physics.tyre.curve import Friction
from physics.tyre.deformation_profile import DeformationProfile
from physics.tyre.settings import AnchorSettings, LowSpeedSettings, SpinSettings, TyreSettings
from physics.vector import Vec3

STANDARD_GRAVITY = 9.81  # m/s2; springs and nominal loads are sized for it
MAX_SURFACE_PRESETS = 16


class Release(enum.IntEnum):
    """Why an anchor let go."""

    NONE = 0
    SPEED = 1
    GRIP = 2
    DRIVE = 3
    GROUP = 4
    AIRBORNE = 5
    REQUEST = 6
    DISABLED = 7


@dataclass(frozen=True)
class CornerSettings:
    """The sections of a vehicle file that can differ from wheel to wheel."""

    wheel: WheelSettings = field(default_factory=WheelSettings)
    tyre: TyreSettings = field(default_factory=TyreSettings)
    anchor: AnchorSettings = field(default_factory=AnchorSettings)
    low_speed: LowSpeedSettings = field(default_factory=LowSpeedSettings)
    spin: SpinSettings = field(default_factory=SpinSettings)
    suspension: SuspensionSettings = field(default_factory=SuspensionSettings)
    steering: SteeringSettings = field(default_factory=SteeringSettings)
    brakes: BrakeSettings = field(default_factory=BrakeSettings)
    drive: DriveSettings = field(default_factory=DriveSettings)
    deformation: DeformationProfile = field(default_factory=DeformationProfile)


@dataclass(frozen=True)
class CornerFit:
    """What follows from the settings and the wheel's place on its body."""

    mount: Vec3  # m, the hub at ride height, from the centre of mass in the body frame
    side: float  # 1 on the left, -1 on the right, 0 in the middle
    partner: int  # index in the group of the opposite wheel, or its own
    mass: float  # kg, unsprung
    inertia: float  # kg m2, about the axle
    rim_radius: float  # m
    static_load: float  # N on the ground at rest, without cargo
    nominal_load: float  # N
    tyre_rate: float  # N/m
    tyre_damping: float  # N s/m
    preload: float  # N in the spring at ride height
    spring_rate: float  # N/m at the wheel
    bump_damping: float  # N s/m
    rebound_damping: float  # N s/m
    roll_jacking: float  # force up the links per unit of inward side force
    dive_jacking: float  # the same per unit of braking force
    squat_jacking: float  # the same per unit of driving force
    steer_base: float  # m ahead of the line on which the turning centre lies
    brake_torque: float  # N m at full pedal
    handbrake_torque: float  # N m
    drive_share: float  # of the gearbox's output torque


class Link:
    """One direction in which a force acts between the ground and the tyre."""

    direction: Vec3  # unit, world frame
    mobility: float  # 1/kg: the speed along it that a unit of impulse gives
    force: float  # N, applied so far in this substep


class Spring:
    """The same between the body and the wheel, along the body's `up`."""

    mobility: float
    force: float


class Grip:
    """One direction of the tyre's friction: a carcass spring in series with the slipping tread."""

    scale: float  # N per unit of friction at this load
    limit: float  # N, the semi-axis of the friction ellipse
    speed: float  # m/s of the wheel over the ground, as predicted
    free_speed: float  # m/s, the same without the tyre's force
    give: float  # m/s per N over this substep
    stiffness: float  # N s/m, of the carcass over this substep: k h + c
    spring_share: float  # k h / (k h + c)
    carcass: float  # N in the carcass spring
    force: float  # N
    next_force: float


class Corner:
    """Running state, all of which a reset clears."""

    travel: float  # m, compression from ride height
    travel_speed: float  # m/s
    lift_speed: float  # m/s of the wheel along the body's `up`, within a substep
    steered: float  # rad, by the steering alone
    steer_angle: float  # rad, with toe and compliance
    axle: Vec3  # unit, to the left, in the body frame
    spin: float  # rad/s, positive rolling forward

    touching: bool  # in contact, or near enough to be by the end of the substep
    ground: int  # body row
    tag: int
    triangle: int  # row among the near ones, within a substep
    material: int
    arm: Vec3  # m, from the centre of mass to the contact, in the world frame
    local_point: Vec3  # the same in the body frame
    ground_arm: Vec3  # the same from the ground body's centre
    drift: Vec3  # m/s, added to the contact's velocity
    predicted_velocity: Vec3  # m/s over the ground; only on a rumble
    impulse: Vec3  # N s, on its way to a free ground body
    depth: float  # m, predicted for the end of the substep
    firmness: float  # share of the radial stiffness that this ground brings out
    predicted_parting: float  # m/s along the normal, on which `depth` rests
    deflection: float  # m
    lean: float  # sine of the camber to the ground, positive with the top to the left
    spring: Spring
    shared_mobility: float  # 1/kg, between the spring and the normal
    normal: Link
    rolling: Link
    sideways: Link

    friction: Friction  # the curves in use
    along: Grip
    across: Grip
    slip_ratio: float
    slip_angle: float  # rad
    slip_speed: float  # m/s of the tread over the ground
    saturation: float  # combined slip, 1 at the peak
    sliding_share: float  # of the contact patch
    aligning_moment: float  # N m about the contact normal

    anchored: bool
    overloaded: bool  # the force needed was outside the limit
    just_placed: bool  # the first anchor takes up the slope's demand
    cooldown: float  # s
    release: Release

    driveline_torque: float  # N m
    axle_torque: float  # N m, from right to left in the differential; on the left wheel
    centre_torque: float  # N m, from the next driven axle to this one; on the left wheel
    brake_torque: float  # N m, applied
    stability_torque: float  # N m, asked of the brake by stability control
    abs_limit: float  # N m
    abs_timer: float  # s
    abs_active: bool
    locked: bool  # held at zero spin by dry friction
    next_spin: float
    spin_change: float  # rad/s over the last substep
    spin_per_torque: float  # rad/s per N m over this substep
    force_per_spin: float  # N per rad/s
    iterations: int  # in the last solve


class WheelState:
    settings: CornerSettings
    fit: CornerFit
    own_friction: Friction
    surface_count: int  # the tyre's own presets for certain materials
    surface_materials: Annotated[Ints, MAX_SURFACE_PRESETS]
    surface_frictions: Annotated[Ints, MAX_SURFACE_PRESETS]
    now: Corner

    enabled: bool
    motor_torque: float  # N m, set by the caller, as are the next two
    extra_brake_torque: float
    extra_steer: float  # rad
    resolved_material: int  # from a user's resolver; -1 uses the table
    spin_angle: float  # rad
    unconverged: int  # solves that reached the iteration cap

    first_candidate: int  # the triangles that it may touch in this tick
    candidate_count: int
    wants_ray: bool
    ray_start: Vec3
    ray_end: Vec3
    ray_hit: bool
    ray_point: Vec3
    ray_normal: Vec3
    ray_body: int
    ray_tag: int
