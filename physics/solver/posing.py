"""Puts hubs where their travel says, after Python has changed it."""

from physics.numerics import new_rows
from physics.solver.state import Phase, Tick
from physics.solver.stepping import advance
from physics.solver.tables import Tables
from physics.solver.wheel_row import place_hubs


def pose_wheels(tables: Tables, row: int | None = None) -> None:
    """Those of one body, or of all. It has a tick of its own, so a hook can use it too."""
    first, end = (0, tables.tick.body_count) if row is None else (row, row + 1)
    place_hubs(tables.state.wheels if row is None else tables.wheels_of(row))
    if tables.state.groups["has_linkage"][first:end].any():
        tick = new_rows(Tick, 1)
        tick[0].phase, tick[0].row, tick[0].end_row = Phase.POSE, first, end
        advance(tables.state._replace(tick=tick))
