"""All the tables that a tick reads and writes."""

import enum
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


class Turn(enum.IntEnum):
    """Islands that touch nothing shared go first, so that threads can take them in any order."""

    APART = 0
    REST = 1
    SHARE = 2  # one thread's part of the first turn


class Clock:
    tick: float  # s
    wheel_rate: float  # Hz
    gravity: Vec3
    may_sleep: bool
    body_count: int  # rows in use, spare ones among them
    sweep_count: int

    turn: Turn
    row: int  # where the turn has got to, so that it can stop for a hook and go on
    end_row: int
    substep: int
    paused: bool
    substeps: int  # of the island being stepped, as are the next five
    hooked: bool
    member_count: int
    wheeled_count: int
    near_count: int
    candidate_count: int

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


class Candidate:
    """A near triangle that one tyre may touch, as seen where that tyre is a sphere."""

    triangle: int  # row among the near ones
    depth: float  # m
    margin: float  # m2, squared distance from the tyre's foot to the nearest edge
    push: Vec3  # unit, from the triangle to the hub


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
    members: Ints  # body rows of the island being stepped; scratch, as are the next three
    near: Rows[NearTriangle]
    candidates: Rows[Candidate]
    skid_contacts: Rows[SkidContact]


@kernel
def wheel_rows(group: GroupState) -> slice:
    return slice(group.first_wheel, group.first_wheel + group.wheel_count)
