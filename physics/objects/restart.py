"""Makes vehicles as they were when new, and stands them at their starts."""

from functools import partial
from typing import Any

import numpy as np

from physics.chassis.rigid_body import BodyKind
from physics.numerics import Ints, Packs, Rows, abreast, anywhere, entry_kernel, only
from physics.numerics.packs.table import words_of
from physics.numerics.records import as_bytes, field_at
from physics.objects.batch import Batch
from physics.objects.body import Backend
from physics.objects.fleet_rays import cast_together
from physics.objects.rigs import Rigs
from physics.objects.standing import Start, legs_of, stand
from physics.powertrain.gearbox import avoid_stall, match_wheels
from physics.solver.group_row import GroupRow
from physics.solver.wheel_row import WheelRow, reset_wheels
from physics.tyre.heat import renew


def restart(backend: Backend, rigs: Rigs[Any], rows: Ints, start: Start) -> None:
    """Each vehicle stands on whatever is below its start, but not on another vehicle.

    A trailer follows its tractor, whether or not it has a start of its own.
    """
    tables = backend.tables
    groups, trailers = tables.state.groups, tables.trailer_rows()
    members, starts = _with_trailers(rows, trailers)

    # Trailers go to their tractors' starts first, or one might be put down on another's roof.
    is_ghost, has_leg = tables.state.bodies["is_ghost"][members], legs_of(tables, members)[0]
    kinds = 4 * groups["wheel_count"][members] + 2 * has_leg + is_ghost
    for kind in np.unique(kinds):
        alike = np.flatnonzero(kinds == kind)
        last_seen = BodyKind.KINEMATIC if is_ghost[alike[0]] else BodyKind.DYNAMIC
        _renew(batch := Batch(backend, members[alike]))
        own = Start(*(each[starts[alike]] for each in start))
        stand(batch, own, partial(cast_together, backend, last_seen))
        _start_powertrains(groups, batch.rows)

    is_hitched = (trailers[rows] > 0) | (groups["coupling"]["tractor"][rows] > 0)
    for index in np.intersect1d(starts, np.flatnonzero(is_hitched)):
        rigs.bring_trailers(backend.bodies[rows[index]], start.headings[index], start.speeds[index])


def _with_trailers(rows: Ints, trailers: Ints) -> tuple[Ints, Ints]:
    """The rows and all that they tow; and for each, the index of the foremost row in its rig."""
    ranks = [rows]
    while (behind := trailers[ranks[-1]]).any():
        ranks.append(behind)
    trains = np.array(ranks)
    is_member = (trains > 0) & ~np.isin(rows, trains[1:])
    return trains[is_member], np.nonzero(is_member)[1]


@entry_kernel
def _renew_tyres(wheels: Packs[WheelRow]) -> None:
    for tyre in abreast(wheels.tyre):
        heat = tyre.heat
        is_used = heat.params.enabled | (heat.state.leak_rate + heat.state.wear > 0.0)
        if anywhere(is_used):
            renew(only(tyre, is_used))


@entry_kernel
def _start_powertrains(groups: Rows[GroupRow], rows: Ints) -> None:
    for row in rows:
        powertrain, inputs = groups[row].powertrain, groups[row].inputs
        match_wheels(powertrain, inputs, powertrain.state.wheel_spin)
        avoid_stall(powertrain, inputs)


def _renew(batch: Batch) -> None:
    """Clears what a teleport keeps: controls, torques, heat, wear, leaks and the energy used."""
    wheels, groups, rows = batch.wheels, batch.tables.state.groups, batch.rows
    tyres, running = wheels.tyre, groups["powertrain"]["state"]
    towed_masses = running["towed_mass"][rows]
    for path in (("inputs",), ("powertrain", "state")):
        kind, first = field_at(GroupRow, *path)
        as_bytes(groups)[rows, first : first + kind.itemsize] = 0
    groups["inputs"]["selector"][rows], running["towed_mass"][rows] = 1, towed_masses
    groups["powertrain"]["fitted"]["has_hot_brakes"][rows] = False
    batch.tables.state.bodies["inertia"][rows] = groups["base_inertia"][rows]

    reset_wheels(wheels)  # first, as a tyre's grip depends on its last lean
    tyres.motor_torque = tyres.spin_angle = wheels.suspension.extra_steer = 0.0
    tyres.enabled = True
    wheels.brake.extra_torque = wheels.brake.fade = 0.0
    wheels.disc.temperature = tyres.heat.params.air_temperature
    words_of(tyres.footing)[:] = 0.0
    _renew_tyres(wheels)
