"""Owns a world's tables: it finds rows for bodies, and room for each body's blocks of rows."""

import heapq
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from physics.chassis.rigid_body import BodyKind, BodyState
from physics.chassis.skid import SkidPoint
from physics.collision.manifold import new_manifold
from physics.collision.mesh_tree import MeshTree
from physics.collision.shapes import Shape
from physics.collision.triangles import NearTriangle, Triangle
from physics.ground.lookup import new_ground_tables
from physics.ground.ruts import Ruts
from physics.ground.tables import GroundTables
from physics.numerics import WIDTH, Floats, Ints, Packs, Rows, grown, new_packs, new_rows
from physics.numerics.packs.table import (
    block,
    pack_count,
    row_in,
    viewed_packs,
    words_of,
    write_row,
)
from physics.numerics.records import as_bytes, field_at, viewed_rows
from physics.solver.constraint import REMEMBERED, Constraint, Part, Remembered, WheelSpeeds
from physics.solver.copies import Copy, copy_of
from physics.solver.group_row import GroupRow
from physics.solver.hull_store import HullStore
from physics.solver.linkage_store import LinkageStore
from physics.solver.outputs import BodyOutput, VehicleOutput, WheelOutput
from physics.solver.state import Pair, State, SweepEntry, Tick
from physics.solver.wheel_row import WheelRow
from physics.suspension.linkage.solved import Linkage
from physics.tyre.contact import Candidate
from physics.tyre.tir.coefficients import Coefficients

MAX_BODIES = 50_000
Pool = Literal["wheels", "skid_points", "body_triangles"]

# For each pool: the table that says where a body's block is, and its two columns.
_BLOCKS: dict[Pool, tuple[str, str, str]] = {
    "wheels": ("groups", "first_wheel", "wheel_count"),
    "skid_points": ("groups", "first_skid", "skid_count"),
    "body_triangles": ("bodies", "first_triangle", "triangle_count"),
}

_MOST_HOLES = 0.6  # share of a pool's rows

# The rest of a body's row, which is most of it, is worked out afresh.
_SAVED_WORDS = {"bodies": field_at(BodyState, "neighbour_count")[1] // 8}


def scratch_tables(bodies: int) -> dict[str, Any]:
    """The tables that last while one island is stepped."""
    return {
        "members": np.zeros(bodies, np.int64),
        "near": new_rows(NearTriangle, 256),
        "candidates": new_rows(Candidate, WIDTH * 256 + 2),
        "parts": new_rows(Part, 2),
        "manifold": new_manifold(),
        "constraints": new_rows(Constraint, 64),
        "wheel_speeds": new_rows(WheelSpeeds, 16),
    }


def with_more_room(state: State) -> State:
    """For all that the tick has counted and could not list. What it has listed is kept."""
    tick = state.tick[0]
    near, pairs = grown(state.near, tick.near_count), grown(state.pairs, tick.pair_count)
    return state._replace(
        near=near,
        candidates=grown(state.candidates, WIDTH * len(near) + 2),
        constraints=grown(state.constraints, tick.constraint_count),
        wheel_speeds=grown(state.wheel_speeds, tick.speeds_count),
        pairs=pairs,
        neighbours=state.neighbours if pairs is state.pairs else np.zeros(2 * len(pairs), np.int64),
    )


class SavedTables(NamedTuple):
    copies: dict[str, Copy]
    used: dict[Pool, int]
    spare_rows: tuple[int, ...]
    holes: dict[Pool, int]


class Outputs(NamedTuple):
    bodies: Rows[BodyOutput]
    vehicles: Rows[VehicleOutput]
    wheels: Packs[WheelOutput]


def _outputs_of(state: State) -> Outputs:
    bodies, vehicles = (
        viewed_rows(state.bodies, BodyOutput),
        viewed_rows(state.groups, VehicleOutput),
    )
    return Outputs(bodies, vehicles, viewed_packs(state.wheels, WheelOutput))


class Tables:
    def __init__(self) -> None:
        self._hull_store, self._linkage_store = HullStore(), LinkageStore()
        self.state = State(
            tick=new_rows(Tick, 1),
            bodies=new_rows(BodyState, 4),
            groups=new_rows(GroupRow, 4),
            wheels=new_packs(WheelRow, WIDTH),
            skid_points=new_rows(SkidPoint, 32),
            body_triangles=new_rows(Triangle, 32),
            hulls=self._hull_store.hulls,
            memory=new_rows(Remembered, 4 * REMEMBERED),
            tree=MeshTree().tree,
            ground=new_ground_tables(),
            tyre_files=new_packs(Coefficients, WIDTH),
            linkage_nodes=self._linkage_store.nodes,
            sweep=new_rows(SweepEntry, 4),
            pairs=new_rows(Pair, 16),
            neighbours=np.zeros(32, np.int64),
            **scratch_tables(4),
        )
        self.ruts = Ruts(self._forget_trails)
        self.outputs = _outputs_of(self.state)
        self.tick = self.state.tick[0]
        self.tick.body_count = 1
        self.shapes: dict[int, Shape] = {}  # by body row
        self.changes = 0  # counts bodies and wheels coming, going or being given other settings
        self.jumps = 0  # bodies that have come or been moved since the last tick
        self._diverged = self.state.tick["diverged"]
        self.state.bodies["axes"][0] = self.state.bodies["start_axes"][0] = np.eye(3)
        self._spare_rows: list[int] = []
        self._copies: dict[str, Copy] = {}  # the last that were saved
        self._file_packs: dict[tuple[Coefficients | None, ...], int] = {}
        self._used = dict.fromkeys(_BLOCKS, 0)  # rows up to the end of the last block
        self._holes = dict.fromkeys(_BLOCKS, 0)  # those of them that blocks have left

    @property
    def ground(self) -> GroundTables:
        return self.state.ground

    @ground.setter
    def ground(self, ground: GroundTables) -> None:
        self.replace(ground=ground)

    @property
    def bodies_in_use(self) -> Rows[BodyState]:
        return self.state.bodies[: self.tick.body_count]

    def replace(self, **tables: Any) -> None:
        self.state = self.state._replace(**tables)
        if tables.keys() & {"bodies", "groups", "wheels"}:
            self.outputs = _outputs_of(self.state)

    def has_diverged(self) -> bool:
        return bool(self._diverged[0])

    def wake(self, rows: int | slice | Ints) -> None:
        self.state.bodies["asleep"][rows] = False
        self.state.bodies["still_time"][rows] = 0.0

    def wake_all(self) -> None:
        self.wake(slice(None))

    def wake_near(self, row: int) -> None:
        """For a body that comes, goes or is moved."""
        bodies, body = self.state.bodies, self.state.bodies[row]
        asleep = np.flatnonzero(self.bodies_in_use["asleep"])
        if body.kind >= BodyKind.DYNAMIC:
            asleep = asleep[(asleep == row) | ~(bodies["is_ghost"][asleep] | body.is_ghost)]
        distance = np.linalg.norm(bodies["position"][asleep] - body.position, axis=1)
        self.wake(asleep[distance < bodies["reach"][asleep] + body.reach])
        self.jumps += 1

    def move(self, rows: Ints, positions: Floats, rotations: Floats) -> None:
        """Gives bodies new poses, and wakes what is near the old ones and the new."""
        bodies = self.bodies_in_use
        disturbing = rows[~bodies["is_ghost"][rows]].tolist() if bodies["asleep"].any() else []
        for row in disturbing:
            self.wake_near(row)
        bodies["position"][rows], bodies["axes"][rows] = positions, rotations.mT
        for row in disturbing:
            self.wake_near(row)
        bodies["remembered"][rows] = 0
        self.wake(rows)
        self.jumps += len(rows)

    def save(self) -> SavedTables:
        """Copies all that moves. Shapes and materials are left to their owners."""
        counts = dict.fromkeys(("bodies", "groups", "sweep"), int(self.tick.body_count))
        counts |= {"tick": 1, "skid_points": self._used["skid_points"]}
        counts |= {"memory": REMEMBERED * counts["bodies"], "wheels": self._used["wheels"] // WIDTH}
        self._copies = {
            name: copy_of(
                self._words(name)[:count, : _SAVED_WORDS.get(name)], self._copies.get(name)
            )
            for name, count in counts.items()
        }
        return SavedTables(
            self._copies, dict(self._used), tuple(self._spare_rows), dict(self._holes)
        )

    def load(self, saved: SavedTables) -> None:
        """Leaves every body without a shape or triangles. Tables never shrink, so the rows fit."""
        for name, copy in saved.copies.items():
            (words := self._words(name))[:] = 0
            copy.write_to(words)
        self._spare_rows = list(saved.spare_rows)
        self._used = saved.used | {"body_triangles": 0}
        self._holes = saved.holes | {"body_triangles": 0}
        self.state.bodies["first_triangle"][:] = self.state.bodies["triangle_count"][:] = 0
        for row in self.shapes:
            self._hull_store.forget(row)
        self.shapes.clear()
        self.changes += 1

    def _words(self, name: str) -> Ints:
        """A view of a table, with a row for each of its rows or packs."""
        table = getattr(self.state, name)
        memory = words_of(table) if isinstance(table, Packs) else as_bytes(table)
        return memory.reshape(len(memory), -1).view(np.int64)

    def add_body(self) -> int:
        if self._spare_rows:
            row = heapq.heappop(self._spare_rows)
        elif self.tick.body_count > MAX_BODIES:
            raise ValueError(f"a world holds at most {MAX_BODIES} bodies; remove some first")
        else:
            row = int(self.tick.body_count)
            self.tick.body_count = row + 1
        if row >= len(self.state.bodies):
            bodies = grown(self.state.bodies, row + 1)
            self.replace(
                bodies=bodies,
                groups=grown(self.state.groups, row + 1),
                sweep=grown(self.state.sweep, row + 1),
                memory=grown(self.state.memory, REMEMBERED * len(bodies)),
                members=np.zeros(len(bodies), np.int64),
            )
        self.state.sweep["body"][self.tick.sweep_count] = row
        self.tick.sweep_count += 1
        self.changes += 1
        return row

    def remove_body(self, row: int) -> None:
        for pool in _BLOCKS:
            self._resize_block(pool, row, 0)
        as_bytes(self.state.bodies)[row] = as_bytes(self.state.groups)[row] = 0
        swept = self.state.sweep["body"][: self.tick.sweep_count]
        index = int((swept == row).argmax())
        swept[index:-1] = swept[index + 1 :]
        self.tick.sweep_count -= 1
        heapq.heappush(self._spare_rows, row)
        self.shapes.pop(row, None)
        self._hull_store.forget(row)
        self.changes += 1

    def sort_sweep(self) -> None:
        """A full sort, after many bodies have come or jumped: a tick's own suits small changes."""
        swept = self.state.sweep["body"][: self.tick.sweep_count]
        low = self.state.bodies["position"][swept, 0] - self.state.bodies["reach"][swept]
        swept[:] = swept[np.argsort(low, kind="stable")]

    def wheels_of(self, row: int) -> Packs[WheelRow]:
        group = self.state.groups[row]
        return block(self.state.wheels, int(group.first_wheel), int(group.wheel_count))

    def wheel_of(self, row: int, index: int) -> WheelRow:
        group = self.state.groups[row]
        return row_in(self.state.wheels, int(group.first_wheel), int(group.wheel_count), index)

    def file_rows(self, files: Sequence[Coefficients | None]) -> list[int]:
        """For a group's wheels: rows of coefficients that lie in packs just as the wheels do."""
        rows: list[int] = []
        for first in range(0, len(files), WIDTH):
            own = tuple(files[first : first + WIDTH])
            start = self._pack_of_files((*own, *own[-1:] * (WIDTH - len(own))))
            rows += range(start, start + len(own))
        return rows

    def _pack_of_files(self, files: tuple[Coefficients | None, ...]) -> int:
        """Its first row. Lanes with no file take another's, whose results they ignore."""
        stand_in = next(filter(None, files), None)
        if stand_in and files not in self._file_packs:
            start = self._file_packs[files] = WIDTH * (len(self._file_packs) + 1)
            table = new_packs(Coefficients, start + WIDTH)
            words_of(table)[:-1] = words_of(self.state.tyre_files)
            for lane, file in enumerate(files):
                write_row(table, start + lane, file or stand_in)
            self.replace(tyre_files=table)
        return self._file_packs.get(files, 0)

    def first_node(self, linkage: Linkage) -> int:
        first = self._linkage_store.first_node(linkage)
        if self.state.linkage_nodes is not self._linkage_store.nodes:
            self.replace(linkage_nodes=self._linkage_store.nodes)
        return first

    def wheel_rows(self, rows: Ints) -> Ints:
        """The rows of these bodies' wheels, one body's after another's."""
        groups = self.state.groups
        return runs(groups["first_wheel"][rows], groups["wheel_count"][rows])

    def wheel_lanes(self, rows: Ints) -> tuple[Ints, Ints]:
        """As `wheel_rows`, with the spare lanes; and for each, its wheel's index in those rows."""
        groups = self.state.groups
        counts = groups["wheel_count"][rows]
        rooms, ends = counts + -counts % WIDTH, counts.cumsum()
        wheels = np.minimum(runs(ends - counts, rooms), np.repeat(ends - 1, rooms))
        return runs(groups["first_wheel"][rows], rooms), wheels

    def trailer_rows(self) -> Ints:
        """For each body row, that of the trailer that it tows, or 0."""
        tractors = self.state.groups["coupling"]["tractor"]
        trailers = np.zeros(len(tractors), np.int64)
        trailers[tractors] = np.arange(len(tractors))
        trailers[0] = 0
        return trailers

    def forget_materials(self) -> None:
        """After a resolver has been set or taken away."""
        self.state.wheels.tyre.resolved_material = -1
        self.changes += 1
        self.wake_all()

    def _forget_trails(self) -> None:
        """After smoothing, a wheel that is in the soil presses its own place again."""
        self.state.wheels.tyre.footing.has_trail = False
        self.wake_all()

    def set_hull(self, row: int, shape: Shape, skin: float) -> None:
        for each, block_of_pieces in self._hull_store.assign(row, shape, skin).items():
            body = self.state.bodies[each]
            body.first_piece, body.piece_count = block_of_pieces
        if self.state.hulls is not self._hull_store.hulls:
            self.replace(hulls=self._hull_store.hulls)

    def skid_points_of(self, row: int) -> Rows[SkidPoint]:
        return self.state.skid_points[self._block("skid_points", row)]

    def triangles_of(self, row: int) -> Rows[Triangle]:
        return self.state.body_triangles[self._block("body_triangles", row)]

    def set_block(self, pool: Pool, row: int, rows: Rows[Any] | Packs[Any]) -> None:
        """Replaces a body's rows in a pool. A block that changes size moves to the end."""
        self._resize_block(pool, row, len(rows))
        first = self._block(pool, row).start
        _memory(getattr(self.state, pool), first, len(rows))[:] = _memory(rows, 0, len(rows))

    def _block(self, pool: Pool, row: int) -> slice:
        owners, first, count = _BLOCKS[pool]
        owner = getattr(self.state, owners)[row]
        return slice(owner[first], owner[first] + owner[count])

    def _resize_block(self, pool: Pool, row: int, count: int) -> None:
        """The hole that a block leaves stays until holes are most of the pool."""
        firsts, counts = self._block_columns(pool)
        if count == counts[row]:
            return
        self._holes[pool] += _room(pool, int(counts[row]))
        firsts[row] = counts[row] = 0
        if self._holes[pool] > _MOST_HOLES * self._used[pool]:
            self._close_holes(pool)
        table, first = getattr(self.state, pool), self._used[pool]
        self._used[pool] = first + _room(pool, count)
        if self._used[pool] > len(table):
            self.replace(**{pool: _grown(table, self._used[pool])})
        firsts[row], counts[row] = first if count else 0, count

    def _close_holes(self, pool: Pool) -> None:
        table, (firsts, counts), used = getattr(self.state, pool), self._block_columns(pool), 0
        owners = np.flatnonzero(counts)
        for row in owners[np.argsort(firsts[owners])].tolist():
            room = _room(pool, int(counts[row]))
            _memory(table, used, room)[:] = _memory(table, int(firsts[row]), room)
            firsts[row], used = used, used + room
        self._used[pool], self._holes[pool] = used, 0

    def _block_columns(self, pool: Pool) -> tuple[Ints, Ints]:
        """For each body, its block's first row and its count of rows."""
        owners, first, count = _BLOCKS[pool]
        return getattr(self.state, owners)[first], getattr(self.state, owners)[count]


def runs(firsts: Ints, counts: Ints) -> Ints:
    """Consecutive numbers from each first, one run after another."""
    starts: Ints = np.repeat(firsts + counts - counts.cumsum(), counts)
    return starts + np.arange(len(starts))


def _room(pool: Pool, count: int) -> int:
    """The rows that a block takes up: a group's wheels have packs of their own."""
    return WIDTH * pack_count(count) if pool == "wheels" else count


def _memory(table: Rows[Any] | Packs[Any], first: int, count: int) -> Any:
    if isinstance(table, Packs):
        return words_of(block(table, first, count))
    return as_bytes(table)[first : first + count]


def _grown(table: Rows[Any] | Packs[WheelRow], count: int) -> Any:
    if not isinstance(table, Packs):
        return grown(table, count)
    larger = new_packs(WheelRow, max(count, 2 * len(table)))
    words_of(block(larger, 0, len(table)))[:] = words_of(table)
    return larger
