"""Compiles the effects' kernels ahead of a drive. It needs no window, so any thread may."""

import functools

import numpy as np

import physics
from game.effects.dirt import gather_dirt
from game.effects.emission import emit, empty_pool
from game.effects.flight import VECTORS, Lens, place_particles
from game.effects.hearing import Hearing, listen
from game.effects.palette import Palette
from game.effects.roster import Roster
from game.effects.strips import Strip, empty_store, lay_marks
from physics.numerics import ZERO, new_rows


@functools.cache
def compile_kernels() -> None:
    world = physics.World()
    touches, roster, pool = world.touches(), Roster(world), empty_pool()
    touches.read()
    tables, bodies = (touches.rows, Palette(world).rows, roster.rows), roster.readout.body_table
    lay_marks(new_rows(Strip, 0), *tables, bodies, touches.probe, empty_store(), 0.0, 1.0)
    emit(pool, np.zeros((0, 1)), *tables, touches.probe, 0, 0.0, 1.0)
    rows, depths = np.zeros((0, 4 * VECTORS), np.float32), np.zeros(0, np.float32)
    place_particles(pool, rows, depths, Lens(ZERO, ZERO, 1.0, 1.0, 1.0), ZERO, 0.0)
    gather_dirt(np.zeros((0, 1, 4)), *tables, 1.0)
    listen(new_rows(Hearing, 0), *tables, bodies, touches.rows)
