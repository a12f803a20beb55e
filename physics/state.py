"""All the tables that a tick reads and writes."""

from typing import NamedTuple

from physics.chassis.rigid_body import BodyState
from physics.collision.tree import Bounds, Tree
from physics.collision.triangles import NearTriangle, Triangle
from physics.ground.material_state import MaterialState
from physics.group_state import GroupState, SkidPoint
from physics.kernel import kernel
from physics.records import Ints, Rows
from physics.tyre.curve import Friction
from physics.vector import Vec3
from physics.wheel_state import WheelState


class Clock:
    tick: float  # s
    wheel_rate: float  # Hz
    gravity: Vec3
    may_sleep: bool
    body_count: int  # rows in use, spare ones among them
    sweep_count: int

    row: int  # where the tick has got to, so that it can stop for a hook and go on
    substep: int
    paused: bool
    substeps: int  # of the island being stepped, as are the next three
    member_count: int
    wheeled_count: int
    near_count: int

    bullet_pieces: int  # steps that Bullet must take for this tick; 0 if it has nothing to do
    diverged: bool


class SweepEntry:
    """A body's bounds over the tick. The table stays sorted by their low x."""

    bounds: Bounds
    body: int
    moving: bool


class SkidContact:
    point: int  # row of the skid point
    arm: Vec3
    normal: Vec3
    ground_velocity: Vec3
    approach: float  # m/s, before the solve
    least_parting: float  # m/s
    impulse: float  # N s
    friction: Vec3  # N s


class State(NamedTuple):
    clock: Rows[Clock]  # one row
    bodies: Rows[BodyState]
    groups: Rows[GroupState]  # a row for each body row
    wheels: Rows[WheelState]
    skid_points: Rows[SkidPoint]
    body_triangles: Rows[Triangle]  # each in its body's frame
    tree: Tree
    materials: Rows[MaterialState]
    tag_materials: Ints  # row in `materials` for each collider's tag
    frictions: Rows[Friction]
    sweep: Rows[SweepEntry]
    members: Ints  # body rows of the island being stepped; scratch, as are the next two
    near: Rows[NearTriangle]
    skid_contacts: Rows[SkidContact]


@kernel
def wheel_rows(group: GroupState) -> slice:
    return slice(group.first_wheel, group.first_wheel + group.wheel_count)
