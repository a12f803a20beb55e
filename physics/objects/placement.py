"""Puts a group on the ground, and judges whether it has room there."""

from functools import partial
from typing import NamedTuple

import numpy as np

from physics.chassis.rigid_body import BodyKind
from physics.numerics import Floats
from physics.objects.batch import Batch
from physics.objects.group import WheelGroup
from physics.objects.room import fit_of, tyre_rises
from physics.objects.standing import Start, stand
from physics.powertrain.gearbox import match_wheels
from physics.solver.wheel_row import reset_wheels


class Placed(NamedTuple):
    is_over_ground: bool
    has_room: bool
    is_supported: bool  # every tyre is on something


def place(group: WheelGroup, position: Floats, heading: float, speed: float) -> Placed:
    """A ray under each hub is quick, and is right unless the rest of a tyre meets something.

    A perch that carries no wheel is no room, nor is a vehicle unless it carries them all.
    """
    start = Start(position[None], np.array([heading]), np.array([speed]))
    backend, rows = group.body._backend, np.array([group.body._live_row])
    cast = partial(backend.rays.cast, ignored_rows=group._rigs.unseen_rows(group.body))
    for lower in (None, partial(_lower_by_shape, group)):
        batch = Batch(backend, rows)
        reset_wheels(batch.wheels)
        below = stand(batch, start, cast, lower)
        fit = fit_of(group)
        if fit.is_final:
            break
    powertrain = group._state.powertrain
    match_wheels(powertrain, group._state.inputs, float(powertrain.state.wheel_spin))
    is_over_ground = bool(below.hit[0])
    under = backend.bodies.get(int(below.body_row[0]))
    is_on_a_vehicle = under is not None and under._state.kind == BodyKind.WHEELED
    is_perched = fit.supported < 1.0 if is_on_a_vehicle else is_over_ground and not fit.supported
    return Placed(is_over_ground, fit.has_room and not is_perched, fit.supported == 1.0)


def _lower_by_shape(
    group: WheelGroup, centres: Floats, rotations: Floats, rises: Floats, deflections: Floats
) -> Floats:
    group.body._move(centres[0], rotations[0])
    return tyre_rises(group, rises[0], deflections[0])[None]
