"""Fetches the next vehicle's rows while this one is stepped."""

from physics.numerics import WIDTH, kernel, prefetch
from physics.solver.state import State
from physics.solver.wheel_row import BUSY_END, FIRST_BUSY_WORD, LINK_WORDS

_STAGES = 4  # of a substep, each of which calls `look_ahead`


@kernel
def look_ahead(state: State, stage: int) -> None:
    """Asks for a share of the rows at each stage, as a processor drops requests in a burst.

    Bodies and groups are fetched two vehicles ahead, since they say where the rest is.
    """
    tick = state.tick[0]
    row, share, shares = tick.row + 1, tick.substep * _STAGES + stage, tick.substeps * _STAGES
    if row >= tick.end_row or state.bodies[row].island == 0:
        return
    prefetch(state.bodies, row + 1, 1, share, shares)
    prefetch(state.groups, row + 1, 1, share, shares)
    group, cache = state.groups[row], state.bodies[row].ground_cache
    if share == 0:  # the last skid point says whether there is a stand
        prefetch(state.skid_points, group.first_skid + group.skid_count - 1, 1, 0, 1)
    for first in range(0, group.wheel_count, WIDTH):
        pack = group.first_wheel + first
        prefetch(state.wheels, pack, BUSY_END - FIRST_BUSY_WORD, share, shares, FIRST_BUSY_WORD)
        if group.has_linkage:
            prefetch(state.wheels, pack, LINK_WORDS, share, shares, 0)
    for index in range(share, min(cache.count, len(cache.rows)), shares):
        prefetch(state.tree.triangles, cache.rows[index], 1, 0, 1)
