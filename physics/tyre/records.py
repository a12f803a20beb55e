"""A tyre's parameters and its running state."""

import enum
from dataclasses import dataclass, field
from typing import NamedTuple

from physics.ground.curve import Friction
from physics.numerics import Vec3
from physics.tyre.settings import (
    AnchorSettings,
    HeatSettings,
    LowSpeedSettings,
    SpinSettings,
    TyreSettings,
)
from physics.tyre.tir.forces import Inputs, PureSlip, Weights
from physics.tyre.tir.reader import TyreFile


@dataclass(frozen=True, kw_only=True)
class TyreParams(TyreSettings):
    """The settings, with `nominal_load` and `rim_radius` resolved, and what follows from them."""

    friction: Friction  # the tyre's own curves; of a file, those at nominal load
    tir: TyreFile | None = None
    has_file: bool = False
    mirror: float = 1.0  # -1 on the other side from the one that its file was measured for
    overshoot: float = 1.0  # how far outside the friction ellipse its law's force can lie
    reference_load: float = 0.0  # N, by which the vehicle's own parts are sized
    air_share: float = 1.0  # of the radial stiffness at nominal pressure, that the air gives
    side: float = 0.0  # 1 on the left, -1 on the right, 0 in the middle
    inertia: float = 0.0  # kg m2, of the wheel about its axle
    radial_rate: float = 0.0  # N/m, when cold
    radial_damper_rate: float = 0.0  # N s/m
    anchor: AnchorSettings = field(default_factory=AnchorSettings)
    low_speed: LowSpeedSettings = field(default_factory=LowSpeedSettings)
    spin: SpinSettings = field(default_factory=SpinSettings)


class ContactAxis:
    """One direction in which a force acts between the ground and the tyre."""

    direction: Vec3  # unit, world frame
    mobility: float  # 1/kg: the speed along it that a unit of impulse gives
    force: float  # N on the tyre, applied so far in this substep


class Contact:
    """Where the tyre meets the ground. Vectors are in the world frame unless they say otherwise."""

    touching: bool  # in contact, or near enough to be by the end of the substep
    ground: int  # body row; 0 is the static ground
    tag: int
    triangle: int  # row among the near ones, within a substep
    material: int  # row
    rolling_factor: float  # the material's, on rolling resistance
    water_depth: float  # m
    aquaplaning: float  # share of the load that the water carries
    water_drag: float  # N s/m
    sinkage: float  # m straight down from the mesh to the floor that the tyre stands on
    is_sunk: bool  # its `Footing` is in use
    is_on_soil: bool  # and it is not climbing out onto firm ground
    arm: Vec3  # m, from the vehicle's centre of mass to the contact
    local_point: Vec3  # m, `arm` in the body frame
    chord_velocity: Vec3  # m/s by which the contact's chord over a substep differs from its tangent
    depth: float  # m, the deflection predicted for the end of the substep; negative is a gap
    stiffness_share: float  # factor on radial stiffness: 1 for an upright tyre on flat ground
    predicted_separation_speed: float  # m/s along the normal, on which `depth` rests
    missed_speed: float  # m/s of deflection that this does not show, over an edge
    deflection: float  # m
    sin_inclination: (
        float  # of the wheel to the ground's normal, positive with the top to the right
    )
    normal: ContactAxis
    longitudinal: ContactAxis
    lateral: ContactAxis
    ground_arm: Vec3  # m, from the ground body's centre of mass to the contact
    ground_velocity: Vec3  # m/s of that body at the contact, at the start of the substep
    predicted_velocity: Vec3  # m/s over the ground; set only on a rumble
    rumble_substeps: int  # counts them, to time the wave that stands in for bumps too short
    impulse: Vec3  # N s on the tyre, whose reaction a free ground body has had in this substep


class SlipAxis:
    """One direction of the tyre's friction: a carcass spring in series with the slipping tread."""

    force_scale: float  # N per unit of friction at this load
    slip_gain: float  # the force peaks at the curve's peak slip over this
    carcass_stiffness: float  # N/m
    limit: float  # N, the semi-axis of the friction ellipse
    speed: float  # m/s of the wheel over the ground, as predicted
    free_speed: float  # m/s that it would have without this force
    compliance: float  # m/s of that speed per N over this substep
    impedance: float  # N s/m, of the carcass over this substep h: k h + c
    spring_share: float  # k h / (k h + c)
    carcass_force: float  # N in the carcass spring
    force: float  # N on the tyre


class Slip:
    friction: Friction  # the curves in use
    friction_source: int  # which those are: 0 none yet, 1 the tyre's own, else 2 + a preset's row
    longitudinal: SlipAxis
    lateral: SlipAxis
    ratio: float
    angle: float  # rad
    speed: float  # m/s of the tread over the ground
    saturation: float  # combined slip, 1 at the peak
    sliding_share: float  # of the contact patch
    mx: float  # N m, overturning
    my: float  # N m, of rolling resistance
    mz: float  # N m about the contact normal
    aligning_moment: float  # N m at the steering axis: `mz` with the mechanical trail's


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


class Anchor:
    holds: bool
    overloaded: bool  # the force needed was outside the friction ellipse
    just_placed: bool  # the first anchor starts with the force that the slope asks for
    cooldown: float  # s until it may be set again
    release: Release


class Spin:
    """The wheel's rotation, the torques on it, and the solve's estimate for the substep's end."""

    speed: float  # rad/s, positive rolling forward
    change: float  # rad/s over the last substep
    driveline_torque: float  # N m
    brake_torque: float  # N m that the brake can hold
    rolling_torque: float  # N m that rolling resistance can hold
    locked: bool  # held at zero spin by dry friction
    next_speed: float  # rad/s
    next_longitudinal_force: float  # N
    next_lateral_force: float  # N
    speed_per_torque: float  # rad/s of `next_speed` per N m
    force_per_speed: float  # N of `next_longitudinal_force` per rad/s
    iterations: int  # in the last solve


class TyreState:
    """All that a reset clears."""

    contact: Contact
    slip: Slip
    anchor: Anchor
    spin: Spin


class Condition(NamedTuple):
    """What pressure, temperature and wear do. All but the first two are factors."""

    pressure: float  # Pa
    radial_rate: float  # N/m
    longitudinal_grip: float
    lateral_grip: float
    cornering_stiffness: float  # on its highest value
    stiffest_load: float  # in nominal loads
    longitudinal_carcass: float  # on its stiffness
    lateral_carcass: float
    rolling_resistance: float


class HeatState:
    tread: Vec3  # degC, of the inner, middle and outer strips
    carcass: float  # degC, and of the air inside
    wear: float  # 0 is new and 1 worn out
    air: float  # share of its air that it still holds
    leak_rate: float  # 1/s; 0 unless it is punctured
    is_settling: bool  # its temperatures are still changing


class Heat:
    params: HeatSettings
    state: HeatState  # a reset leaves it as it is


class FileCurves:
    """A .tir file's `Curves` for this substep."""

    inputs: Inputs
    x: PureSlip
    y: PureSlip
    weights: Weights


class FootingAxis:
    """One direction of the soil's resistance to a wheel's motion."""

    resistance: float  # the most, per unit of load
    slope: float  # by which the floor falls this way
    force: float  # N of resistance on the tyre


class Footing:
    """A wheel in soil. The end of each tick sets it for the next."""

    sink_speed: float  # m/s at which the floor would move down to where it bears the load
    dig_speed: float  # m/s at which the slipping tread takes it away
    climb: float  # the most that the floor rises, per metre of travel
    hollow: float  # m to which the soil here is pressed already
    longitudinal: FootingAxis
    lateral: FootingAxis
    cohesion: float  # N, over the patch
    friction: float  # the tangent of the soil's friction angle
    shear_gain: float  # the patch's length over Janosi's K

    place: Vec3  # m, in plan
    way: Vec3  # unit, of travel, in plan
    balance: float  # m of fresh sinkage that bears the load
    slip: float  # from 0 to 1, averaged over the tread's travel
    rolled: float  # m in this soil
    has_trail: bool  # the next stamp joins the last
    trail: Vec3  # m, the last stamp's place
    trail_depth: float  # m


class Tyre:
    params: TyreParams
    state: TyreState
    condition: Condition
    rolling_radius: float  # m of travel per radian of spin
    rest_rolling_radius: float  # the same under the static load, from which a placed wheel starts
    surface_presets: int  # row among the ground's tables
    file_row: int  # among the tables' coefficients
    enabled: bool  # a disabled tyre touches nothing
    is_changing: bool  # by heat or a leak
    motor_torque: float  # N m, set by the caller
    resolved_material: int  # row, from a user's resolver; -1 goes by the triangle's tag
    spin_angle: float  # rad
    unconverged: int  # spin solves that reached the iteration cap

    # Most tyres never read these, so they come last and are not fetched ahead.
    heat: Heat
    curves: FileCurves
    footing: Footing
