"""Makes vehicles as they were when new, and stands them at their starts."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from physics.chassis.rigid_body import BodyKind
from physics.numerics import Ints, Rows, entry_kernel
from physics.numerics.packs.table import words_of
from physics.numerics.records import as_bytes, field_at
from physics.objects.batch import Batch
from physics.objects.standing import Start, stand
from physics.objects.vehicle import Vehicle
from physics.powertrain.gearbox import avoid_stall, match_wheels
from physics.solver.group_row import GroupRow
from physics.solver.wheel_row import reset_wheels
from physics.tyre.heat import renew


def restart(vehicles: Sequence[Vehicle], start: Start) -> None:
    """Each vehicle stands on whatever is below its start, but not on another vehicle.

    A trailer follows its tractor, whether or not it has a start of its own.
    """
    rigs, bodies = vehicles[0].group._rigs, vehicles[0]._tables.bodies_in_use
    trailers: list[list[Any]] = [rigs.towed_by(vehicle) for vehicle in vehicles]
    towed = set().union(*trailers)
    heads = [index for index, vehicle in enumerate(vehicles) if vehicle not in towed]

    # Trailers go to their tractors' starts first, or one might be put down on another's roof.
    alike = defaultdict(list)
    for index in heads:
        for each in (vehicles[index], *trailers[index]):
            alike[len(each.wheels), each.spec.stand is None, each.ghost].append((index, each.group))
    for (*_, is_ghost), members in alike.items():
        indices, groups = map(list, zip(*members, strict=True))
        least_unseen = BodyKind.DYNAMIC if is_ghost else BodyKind.WHEELED
        unseen = np.flatnonzero((bodies["kind"] >= least_unseen) & ~bodies["is_ghost"])
        _renew(batch := Batch(groups))
        stand(batch, Start(*(each[indices] for each in start)), set(unseen.tolist()))
        _start_powertrains(batch.tables.state.groups, batch.rows)

    for index in heads if rigs.hitches else ():
        rigs.bring_trailers(vehicles[index], start.headings[index], start.speeds[index])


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
    heat = tyres.heat
    is_used = heat.params.enabled | (heat.state.leak_rate + heat.state.wear > 0)
    for lane in np.flatnonzero(is_used).tolist():
        renew(wheels[lane].tyre)
