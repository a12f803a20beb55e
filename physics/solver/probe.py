"""Asks the substeps' own contact search how deep a vehicle lies in what is round it."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from physics.chassis.rigid_body import BodyKind
from physics.numerics import Floats, new_rows
from physics.numerics.packs.table import words_of
from physics.numerics.records import as_bytes
from physics.solver.constraint import ConstraintKind, PartKind
from physics.solver.state import Phase, Request, Stage, State, Tick
from physics.solver.stepping import advance
from physics.solver.tables import Tables, scratch_tables, with_more_room

_INSTANT = 1e-9  # s, a tick in which nothing moves


class Depths(NamedTuple):
    """In metres; negative is a gap."""

    hull: float
    treads: Floats  # each tyre's deflection
    wheels: Floats  # of each wheel's rigid part


class Probe:
    """It has tables of its own, and puts back the rows that it uses, so a hook can use it too."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._own: dict[str, Any] = {}

    def depths(self, row: int, unseen: Collection[int]) -> Depths:
        tables = self._tables
        memory = (
            as_bytes(tables.state.bodies)[row],
            as_bytes(tables.state.groups)[row],
            words_of(tables.wheels_of(row)),
        )
        saved = [each.copy() for each in memory]
        try:
            return self._read(self._search(row, unseen), row)
        finally:
            for each, copy in zip(memory, saved, strict=True):
                each[:] = copy

    def _search(self, row: int, unseen: Collection[int]) -> State:
        bodies, shared = self._tables.bodies_in_use, self._tables.state
        body, reach = bodies[row], bodies["reach"]
        apart = bodies["position"] - bodies["position"][row]
        is_near = np.einsum("ij,ij->i", apart, apart) < (reach + body.reach + 1.0) ** 2
        is_near &= (bodies["kind"] != BodyKind.NONE) & ~bodies["is_ghost"]
        near = [each for each in is_near.nonzero()[0].tolist() if each not in unseen]

        self._own = self._own or scratch_tables(1) | {"tick": new_rows(Tick, 1)}
        state = shared._replace(**self._own, neighbours=np.array(near, np.int64))
        as_bytes(state.tick)[:] = as_bytes(shared.tick)
        tick = state.tick[0]
        tick.phase, tick.stage, tick.length = Phase.PROBE, Stage.GATHER, _INSTANT
        tick.row, tick.end_row = row, row + 1
        body.island, body.next_in_island, body.is_independent = row, 0, True
        body.first_neighbour, body.neighbour_count, body.knock_speed = 0, len(near), 0.0
        state.groups[row].wants_rays = False
        while advance(state) == Request.ROOM:
            state = with_more_room(state)
            self._own = {name: getattr(state, name) for name in self._own}
        return state

    def _read(self, state: State, row: int) -> Depths:
        rows, depths = self._tables.wheels_of(row), state.candidates["depth"]
        blocks = zip(rows.first_candidate.tolist(), rows.candidate_count.tolist(), strict=True)
        treads = [
            max(depths[first : first + count].tolist(), default=-1.0) for first, count in blocks
        ]
        rigid = np.full(len(rows) + 1, -1.0)  # the hull's comes last, at a wheel index of -1
        for contact in state.constraints[: state.tick[0].constraint_count]:
            if contact.kind == ConstraintKind.CONTACT and contact.one.kind != PartKind.FOOT:
                rigid[contact.one.wheel] = max(rigid[contact.one.wheel], -contact.gap)
        return Depths(float(rigid[-1]), np.where(rows.tyre.enabled, treads, -1.0), rigid[:-1])
