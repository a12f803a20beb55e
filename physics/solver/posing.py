"""Puts hubs where their travel says, after Python has changed it."""

import numpy as np

from physics.numerics import Ints, new_rows
from physics.numerics.records import as_bytes
from physics.solver.group_row import GroupRow
from physics.solver.state import Phase, Tick
from physics.solver.stepping import advance
from physics.solver.tables import Tables
from physics.solver.wheel_row import place_hubs


def pose_wheels(tables: Tables, row: int | None = None) -> None:
    """Those of one body, or of all. It has a tick of its own, so a hook can use it too."""
    place_hubs(tables.state.wheels if row is None else tables.wheels_of(row))
    pose_linkages(tables, np.arange(tables.tick.body_count) if row is None else np.array([row]))


def pose_linkages(tables: Tables, rows: Ints) -> None:
    """Those of these bodies. The kernel only reads the groups, so it is given copies of them."""
    linked = rows[tables.state.groups["has_linkage"][rows]]
    if len(linked):
        tick, groups = new_rows(Tick, 1), new_rows(GroupRow, len(linked))
        as_bytes(groups)[:] = as_bytes(tables.state.groups)[linked]
        tick[0].phase, tick[0].end_row = Phase.POSE, len(linked)
        advance(tables.state._replace(tick=tick, groups=groups))
