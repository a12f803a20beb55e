"""All the tables that a tick reads and writes."""

import enum
from typing import NamedTuple

from physics.chassis.rigid_body import BodyState
from physics.chassis.skid import SkidPoint
from physics.collision.hulls import Hulls
from physics.collision.manifold import Manifold
from physics.collision.tree import Bounds, Tree
from physics.collision.triangles import NearTriangle, Triangle
from physics.ground.tables import GroundTables
from physics.numerics import Ints, Packs, Rows, Vec3, by_reference, kernel
from physics.numerics.packs.table import block
from physics.solver.constraint import Constraint, Part, Remembered, WheelSpeeds
from physics.solver.group_row import GroupRow
from physics.solver.wheel_row import WheelRow
from physics.suspension.linkage.table import Node
from physics.tyre.contact import Candidate
from physics.tyre.tir.coefficients import Coefficients


class Phase(enum.IntEnum):
    """Independent islands go first, so that threads can take them in any order."""

    INDEPENDENT = 0
    SHARED = 1  # islands with a hook or a ray
    WORKER = 2  # one thread's part of the independent ones
    PROBE = 3  # no tick: one body's contacts are found, and nothing moves
    POSE = 4  # no tick: wheels follow their linkages, after Python has moved them


class Stage(enum.IntEnum):
    """What comes next for the island being stepped."""

    GATHER = 0
    HOOKS = 1
    FORCES = 2
    JOLTS = 3  # the forces have changed a velocity so much that there may be new impacts


class Request(enum.IntEnum):
    """What a compiled half of a tick wants from Python."""

    DONE = 0
    HOOKS = 1
    ROOM = 2
    RAYS = 3


class Tick:
    """The world's settings, and how far the present tick has got."""

    length: float  # s
    wheel_rate: float  # Hz
    gravity: Vec3  # m/s2
    wind: Vec3  # m/s
    may_sleep: bool
    body_count: int  # rows in use, spare ones among them
    sweep_count: int
    pair_count: int

    phase: Phase
    row: int  # the body that the phase has got to, so that it can stop for a hook and go on
    end_row: int
    substep: int
    stage: Stage

    # Of the island being stepped:
    substeps: int
    hooked: bool
    member_count: int
    wheeled_count: int
    near_count: int
    candidate_count: int
    is_rigid: bool  # something is near a hull or a wheel's side, so the rigid solver runs
    speeds_count: int
    constraint_count: int

    diverged: bool  # some body's state stopped being finite


class SweepEntry:
    """A body's bounds over the tick. The table stays sorted by their low x."""

    bounds: Bounds
    body: int  # row
    next_solid: int  # index of the next entry that is not a ghost's


class Pair:
    """Two bodies whose bounds overlap."""

    one: int  # row
    two: int
    is_tested: bool
    may_touch: bool  # by their oriented boxes


@by_reference
class State(NamedTuple):
    tick: Rows[Tick]  # one row
    bodies: Rows[BodyState]
    groups: Rows[GroupRow]  # a row for each body row
    wheels: Packs[WheelRow]
    skid_points: Rows[SkidPoint]
    body_triangles: Rows[Triangle]  # each in its body's frame
    hulls: Hulls
    memory: Rows[Remembered]  # a block of `REMEMBERED` for each body row
    tree: Tree
    ground: GroundTables
    tyre_files: Packs[Coefficients]  # a pack for each mix of files that a pack of wheels has
    linkage_nodes: Rows[Node]
    sweep: Rows[SweepEntry]
    pairs: Rows[Pair]
    neighbours: Ints  # body rows, a block for each awake body

    # Scratch, for the island being stepped:
    members: Ints  # body rows
    near: Rows[NearTriangle]
    candidates: Rows[Candidate]
    parts: Rows[Part]  # the two being tested
    manifold: Manifold
    constraints: Rows[Constraint]
    wheel_speeds: Rows[WheelSpeeds]


@kernel
def wheels_of(group: GroupRow, state: State) -> Packs[WheelRow]:
    return block(state.wheels, group.first_wheel, group.wheel_count)


@kernel
def skid_range(group: GroupRow) -> slice:
    return slice(group.first_skid, group.first_skid + group.skid_count)


@kernel
def neighbour_range(body: BodyState) -> slice:
    """Of the bodies that it may touch in this tick."""
    return slice(body.first_neighbour, body.first_neighbour + body.neighbour_count)


@kernel
def triangle_range(body: BodyState) -> slice:
    return slice(body.first_triangle, body.first_triangle + body.triangle_count)
