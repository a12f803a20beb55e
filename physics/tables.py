"""Owns a world's tables: it finds rows for bodies, and keeps each body's blocks of rows packed."""

import heapq
from typing import Any, Literal, NamedTuple, cast

import numpy as np

from physics.chassis.rigid_body import BodyState
from physics.collision.tree import build_tree
from physics.collision.triangles import NearTriangle, Triangle
from physics.ground.material_state import MaterialState
from physics.group_state import GroupState, SkidPoint
from physics.lanes.arithmetic import WIDTH
from physics.records import Ints, Rows, as_bytes, grown, new_rows, offset_of
from physics.state import Candidate, Clock, SkidContact, State, SweepEntry
from physics.tyre.curve import Friction
from physics.wheel_state import WheelState

MAX_BODIES = 50_000
Pool = Literal["wheels", "skid_points", "body_triangles"]

# For each pool: the table that says where a body's block is, and its two columns.
_BLOCKS = {
    "wheels": ("groups", "first_wheel", "wheel_count"),
    "skid_points": ("groups", "first_skid", "skid_count"),
    "body_triangles": ("bodies", "first_triangle", "triangle_count"),
}

# The rest of a body's row, which is most of it, is worked out afresh.
_SAVED_BYTES = {"bodies": offset_of(BodyState, "neighbour_count")}


def scratch_tables(bodies: int, triangles: int = 2048) -> dict[str, Any]:
    """The tables that last while one island is stepped."""
    return {
        "members": np.zeros(bodies, np.int64),
        "near": new_rows(NearTriangle, triangles),
        "candidates": new_rows(Candidate, WIDTH * triangles + 2),
        "skid_contacts": new_rows(SkidContact, 256),
    }


def with_more_room(state: State) -> State:
    """For the triangles that the last island wanted to gather."""
    room = scratch_tables(len(state.bodies), 2 * int(state.clock[0].near_count))
    return state._replace(**room)


class SavedTables(NamedTuple):
    rows: dict[str, Any]
    spare_rows: tuple[int, ...]


class Tables:
    def __init__(self) -> None:
        self.state = State(
            clock=new_rows(Clock, 1),
            bodies=new_rows(BodyState, 4),
            groups=new_rows(GroupState, 4),
            wheels=new_rows(WheelState, 4),
            skid_points=new_rows(SkidPoint, 32),
            body_triangles=new_rows(Triangle, 32),
            tree=build_tree(new_rows(Triangle, 0)),
            materials=new_rows(MaterialState, 1),
            tag_materials=np.zeros(1, np.int64),
            frictions=new_rows(Friction, 1),
            sweep=new_rows(SweepEntry, 4),
            **scratch_tables(4),
        )
        self.clock = self.state.clock[0]
        self.clock.body_count = 1
        self._outcome = np.asarray(self.state.clock)[["bullet_pieces", "diverged"]]
        self.state.bodies["axes"][0] = self.state.bodies["start_axes"][0] = np.eye(3)
        self._spare_rows: list[int] = []
        self._used = dict.fromkeys(_BLOCKS, 0)

    def replace(self, **tables: Any) -> None:
        self.state = self.state._replace(**tables)

    def outcome(self) -> tuple[int, bool]:
        """Of the last tick: Bullet's pieces, and whether anything diverged."""
        return cast(tuple[int, bool], self._outcome.item(0))

    def wake(self, rows: int | slice | Ints) -> None:
        self.state.bodies["asleep"][rows] = False
        self.state.bodies["velocity_changed"][rows] = True
        self.state.bodies["seat"]["time"][rows] = 0.0
        self.state.groups["still_time"][rows] = 0.0

    def save(self) -> "SavedTables":
        """Copies all that moves. Shapes and materials are left to their owners."""
        counts = dict.fromkeys(("bodies", "groups", "sweep"), int(self.clock.body_count))
        counts |= {"clock": 1, "wheels": self._used["wheels"]}
        counts["skid_points"] = self._used["skid_points"]
        rows = {
            name: as_bytes(getattr(self.state, name))[:count, : _SAVED_BYTES.get(name)].copy()
            for name, count in counts.items()
        }
        return SavedTables(rows, tuple(self._spare_rows))

    def load(self, saved: "SavedTables") -> None:
        """Leaves every body without triangles. Tables never shrink, so the rows fit."""
        for name, rows in saved.rows.items():
            table = as_bytes(getattr(self.state, name))
            table[:] = 0
            table[: len(rows), : rows.shape[1]] = rows
        self._spare_rows = list(saved.spare_rows)
        self._used = {pool: len(saved.rows.get(pool, ())) for pool in _BLOCKS}
        self.state.bodies["first_triangle"][:] = self.state.bodies["triangle_count"][:] = 0

    def add_body(self) -> int:
        if self._spare_rows:
            row = heapq.heappop(self._spare_rows)
        elif self.clock.body_count > MAX_BODIES:
            raise ValueError(f"a world holds at most {MAX_BODIES} bodies; remove some first")
        else:
            row = int(self.clock.body_count)
            self.clock.body_count = row + 1
        if row >= len(self.state.bodies):
            bodies = grown(self.state.bodies, row + 1)
            self.replace(
                bodies=bodies,
                groups=grown(self.state.groups, row + 1),
                sweep=grown(self.state.sweep, row + 1),
                members=np.zeros(len(bodies), np.int64),
            )
        self.state.sweep["body"][self.clock.sweep_count] = row
        self.clock.sweep_count += 1
        return row

    def remove_body(self, row: int) -> None:
        for pool in ("wheels", "skid_points", "body_triangles"):
            self.set_block(pool, row, getattr(self.state, pool)[:0])
        self.state.bodies[row] = new_rows(BodyState, 1)[0]
        self.state.groups[row] = new_rows(GroupState, 1)[0]
        swept = self.state.sweep["body"][: self.clock.sweep_count]
        swept[:-1] = swept[swept != row]
        self.clock.sweep_count -= 1
        heapq.heappush(self._spare_rows, row)

    def sort_sweep(self) -> None:
        """A full sort, after many bodies have come or jumped: a tick's own suits small changes."""
        swept = self.state.sweep["body"][: self.clock.sweep_count]
        low = self.state.bodies["position"][swept, 0] - self.state.bodies["reach"][swept]
        swept[:] = swept[np.argsort(low, kind="stable")]

    def block(self, pool: Pool, row: int) -> Rows[Any]:
        owners, first, count = _BLOCKS[pool]
        owner = getattr(self.state, owners)[row]
        block: Rows[Any] = getattr(self.state, pool)[owner[first] : owner[first] + owner[count]]
        return block

    def set_block(self, pool: Pool, row: int, rows: Rows[Any]) -> None:
        """Replaces a body's rows in a pool. A block that changes size moves to the end."""
        owners, first_name, count_name = _BLOCKS[pool]
        firsts = getattr(self.state, owners)[first_name]
        counts = getattr(self.state, owners)[count_name]
        table, first, count = getattr(self.state, pool), int(firsts[row]), int(counts[row])
        if count != len(rows):
            used = self._used[pool] - count
            if count:
                table[first:used] = table[first + count : used + count]
                firsts[firsts > first] -= count
            table = grown(table, used + len(rows))
            self.replace(**{pool: table})
            first, self._used[pool] = used, used + len(rows)
            firsts[row], counts[row] = first if len(rows) else 0, len(rows)
        table[first : first + len(rows)] = rows
