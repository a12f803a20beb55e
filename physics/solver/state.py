"""All the tables that a tick reads and writes."""

import enum
from typing import NamedTuple

from physics.chassis.rigid_body import BodyState
from physics.chassis.skid import SkidContact, SkidPoint
from physics.collision.tree import Bounds, Tree
from physics.collision.triangles import NearTriangle, Triangle
from physics.ground.tables import GroundTables
from physics.numerics import Ints, Packs, Rows, Vec3, kernel
from physics.numerics.packs.table import block
from physics.solver.group_row import GroupRow
from physics.solver.wheel_row import WheelRow
from physics.tyre.contact import Candidate
from physics.tyre.tir.coefficients import Coefficients


class Phase(enum.IntEnum):
    """Independent islands go first, so that threads can take them in any order."""

    INDEPENDENT = 0
    SHARED = 1  # islands with a hook, a ray, or a body that other islands can push too
    WORKER = 2  # one thread's part of the independent ones


class Tick:
    """The world's settings, and how far the present tick has got."""

    length: float  # s
    wheel_rate: float  # Hz
    gravity: Vec3  # m/s2
    may_sleep: bool
    body_count: int  # rows in use, spare ones among them
    sweep_count: int

    phase: Phase
    row: int  # the body that the phase has got to, so that it can stop for a hook and go on
    end_row: int
    substep: int
    paused: bool  # for the hooks of this substep

    # Of the island being stepped:
    substeps: int
    hooked: bool
    member_count: int
    wheeled_count: int
    near_count: int
    candidate_count: int

    bullet_steps: int  # that Bullet must take for this tick; 0 if it has nothing to do
    diverged: bool  # some body's state stopped being finite


class SweepEntry:
    """A body's bounds over the tick. The table stays sorted by their low x."""

    bounds: Bounds
    body: int  # row
    moving: bool


class State(NamedTuple):
    tick: Rows[Tick]  # one row
    bodies: Rows[BodyState]
    groups: Rows[GroupRow]  # a row for each body row
    wheels: Packs[WheelRow]
    skid_points: Rows[SkidPoint]
    body_triangles: Rows[Triangle]  # each in its body's frame
    tree: Tree
    ground: GroundTables
    tyre_files: Packs[Coefficients]  # a pack for each mix of files that a pack of wheels has
    sweep: Rows[SweepEntry]

    # Scratch, for the island being stepped:
    members: Ints  # body rows
    near: Rows[NearTriangle]
    candidates: Rows[Candidate]
    skid_contacts: Rows[SkidContact]


@kernel
def wheels_of(group: GroupRow, state: State) -> Packs[WheelRow]:
    return block(state.wheels, group.first_wheel, group.wheel_count)


@kernel
def skid_range(group: GroupRow) -> slice:
    return slice(group.first_skid, group.first_skid + group.skid_count)


@kernel
def near_range(group: GroupRow) -> slice:
    """Of the triangles near the group's body."""
    return slice(group.first_near, group.first_near + group.near_count)


@kernel
def triangle_range(body: BodyState) -> slice:
    return slice(body.first_triangle, body.first_triangle + body.triangle_count)
