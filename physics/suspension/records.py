"""A wheel's suspension and steering: the parameters and the running state."""

from dataclasses import dataclass

from physics.numerics import Vec3
from physics.suspension.force_curves import ForceCurve
from physics.suspension.linkage.solved import Linkage
from physics.suspension.linkage.table import Grid
from physics.suspension.settings import SteeringSettings, SuspensionSettings


@dataclass(frozen=True, kw_only=True)
class ElementTables:
    """Early words of a wheel's row, which only wheels with tables read."""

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
    loaded_radius: float  # m from the hub to the ground, at rest
    linkage: Linkage | None
    has_linkage: bool
    tandem_count: int  # wheels on this side that share their load; 1 if it stands alone
    tandem_next: int  # index in the group of the next of those, round a ring
    equaliser_rate: float  # N/m that resist the sharing


@dataclass(frozen=True)
class LinkParams:
    """Where a linkage's table is."""

    first_node: int
    grid: Grid
    lock: float  # rad of nominal steer that the rack covers each way; 0 with no rack
    is_live: bool  # a beam that carries its differential


def link_params(linkage: Linkage | None, first_node: int) -> LinkParams:
    if not linkage:
        return LinkParams(0, Grid(), 0.0, False)
    return LinkParams(first_node, linkage.table.grid, linkage.lock, linkage.is_live)


class LinkSlopes:
    """The derivatives by one of a linkage's inputs, in the body frame."""

    hub: Vec3  # m
    turn: Vec3  # rad, of the carrier
    spring: float  # m, over the motion ratio at ride height
    damper: float


class LinkState:
    spring_travel: float  # m of compression, over the motion ratio at ride height
    by_travel: LinkSlopes
    by_steer: LinkSlopes
    by_opposite: LinkSlopes

    # Within a substep:
    scrub: Vec3  # the tread's move per metre of travel, beyond `travel_axis`, in the world frame
    normal_jacking: float  # the part of that along the contact normal
    opposite_velocity: Vec3  # m/s of the tread from the opposite wheel's travel
    spring_force: float  # N, times the motion ratio at ride height
    force: float  # N of the spring and the links, at no compression speed
    slope: float  # N s/m of that
    damper_offset: float  # m/s of travel that would move the damper as the opposite wheel does
    opposite_force: float  # N that this side's spring, damper and tyre add to the opposite wheel's
    imbalance: float  # N on a tandem's equaliser
    stiffness: float  # N/m of that


class Links:
    """Only wheels with a linkage or in a tandem use it."""

    params: LinkParams
    state: LinkState


class SuspensionState:
    """All that a reset clears."""

    travel: float  # m, compression from ride height
    travel_speed: float  # m/s
    equaliser: float  # m of that travel which a tandem passes to its other springs
    hub: Vec3  # m, at that travel, from the centre of mass in the body frame
    axle: Vec3  # unit, to the left, in the body frame
    steered_angle: float  # rad, by the steering alone
    steer_angle: float  # rad, with toe and compliance
    travel_axis: Vec3  # the body's z, along which the wheel's mass moves, within a substep
    travel_lever: Vec3  # m: the moment on the body of a unit force along that, likewise
    wheel_speed: float  # m/s of the wheel along its travel axis, in the world, within a substep
    force: float  # N between the body and the wheel, along the wheel's path of travel
    mean_force: float  # N, `force` with the bounce of body and wheel smoothed out
    mobility: float  # 1/kg: the speed of extension that a unit of that force's impulse gives
    shared_mobility: float  # 1/kg: the same for an impulse along the contact normal


class Suspension:
    links: Links
    params: SuspensionParams
    state: SuspensionState
    extra_steer: float  # rad, set by the caller
