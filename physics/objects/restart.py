"""Makes vehicles as they were when new, and stands them at their starts."""

from collections import defaultdict
from collections.abc import Sequence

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
from physics.tyre.heat import renew


def restart(vehicles: Sequence[Vehicle], start: Start) -> None:
    """They stand on whatever is below, but for vehicles. Their trailers follow."""
    rigs, bodies = vehicles[0].group._rigs, vehicles[0]._tables.bodies_in_use
    for trailer in (each for vehicle in vehicles for each in rigs.towed_by(vehicle)):
        assert isinstance(trailer, Vehicle)
        _renew(batch := Batch([trailer.group]))
        batch.write_back()

    alike = defaultdict(list)
    for index, each in enumerate(vehicles):
        alike[len(each.wheels), each.spec.stand is None, each.ghost].append(index)
    for (*_, is_ghost), indices in alike.items():
        least_unseen = BodyKind.DYNAMIC if is_ghost else BodyKind.WHEELED
        unseen = np.flatnonzero((bodies["kind"] >= least_unseen) & ~bodies["is_ghost"])
        _renew(batch := Batch([vehicles[index].group for index in indices]))
        stand(batch, Start(*(each[indices] for each in start)), set(unseen.tolist()))
        _start_powertrains(batch.tables.state.groups, batch.rows)

    if rigs.hitches:
        for vehicle, heading, speed in zip(vehicles, start.headings, start.speeds, strict=True):
            rigs.bring_trailers(vehicle, heading, speed)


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

    tyres.motor_torque = tyres.spin_angle = wheels.suspension.extra_steer = 0.0
    wheels.brake.extra_torque = wheels.brake.fade = 0.0
    wheels.disc.temperature = tyres.heat.params.air_temperature
    words_of(tyres.footing)[:] = 0.0
    heat = tyres.heat
    is_used = heat.params.enabled | (heat.state.leak_rate + heat.state.wear > 0)
    for lane in np.flatnonzero(is_used).tolist():
        renew(wheels[lane].tyre)
