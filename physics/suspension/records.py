"""A wheel's suspension and steering: the parameters and the running state."""

from dataclasses import dataclass

from physics.numerics import Vec3
from physics.suspension.force_curves import ForceCurve
from physics.suspension.settings import SteeringSettings, SuspensionSettings


@dataclass(frozen=True, kw_only=True)
class ElementTables:
    """The first words of a wheel's row, which only wheels with tables read."""

    spring_table: ForceCurve  # at the spring, against its deflection from zero travel
    damper_table: ForceCurve  # at the damper
    stop_table: ForceCurve  # at the wheel


@dataclass(frozen=True, kw_only=True)
class SuspensionParams(SuspensionSettings, ElementTables):
    """The settings, and what follows from them and from the wheel's place on its body."""

    steering: SteeringSettings
    mount: Vec3  # m, the hub at ride height, from the centre of mass in the body frame
    side: float  # 1 on the left, -1 on the right, 0 in the middle
    partner: int  # index in the group of the opposite wheel, or its own
    mass: float  # kg, unsprung
    static_load: float  # N on the ground at rest, without cargo
    rest_travel: float  # m at which the spring carries that
    preload: float  # N in the spring at zero travel
    spring_rate: float  # N/m at the spring; of a table, where the vehicle rests
    bump_damper_rate: float  # N s/m at the damper
    rebound_damper_rate: float  # N s/m at the damper
    has_spring_table: bool
    has_damper_table: bool
    has_stop_table: bool
    roll_jacking: float  # force up the links per unit of inward side force
    dive_jacking: float  # force up the links per unit of braking force
    squat_jacking: float  # force up the links per unit of driving force
    steer_base: float  # m ahead of the line on which the turning centre lies


class SuspensionState:
    """All that a reset clears."""

    travel: float  # m, compression from ride height
    travel_speed: float  # m/s
    hub: Vec3  # m, at that travel, from the centre of mass in the body frame
    axle: Vec3  # unit, to the left, in the body frame
    steered_angle: float  # rad, by the steering alone
    steer_angle: float  # rad, with toe and compliance
    travel_axis: Vec3  # the hub's move per metre of travel, in the world frame, within a substep
    travel_lever: Vec3  # m: the moment on the body of a unit force along that, likewise
    wheel_speed: float  # m/s of the wheel along its travel axis, in the world, within a substep
    force: float  # N between the body and the wheel, along the wheel's path of travel
    mean_force: float  # N, `force` with the bounce of body and wheel smoothed out
    mobility: float  # 1/kg: the speed of extension that a unit of that force's impulse gives
    shared_mobility: float  # 1/kg: the same for an impulse along the contact normal


class Suspension:
    params: SuspensionParams
    state: SuspensionState
    extra_steer: float  # rad, set by the caller
