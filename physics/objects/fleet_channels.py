"""Reads a telemetry channel, by its name, of many vehicles at once."""

import re

import numpy as np

from physics.numerics import Floats, Ints
from physics.objects.body import Backend
from physics.objects.body_channels import BODY, CONTROLS, HITCH, POWERTRAIN, WIND, Instant
from physics.objects.group import group_of
from physics.objects.wheel_channels import WHEEL, Channel, wheel_name
from physics.settings import suggestion
from physics.solver.tables import Tables

_TOWED = re.compile(r"(trailer|hitch)([1-9]\d{0,3})\.(.*)")
_CHANNELS = {
    owner: {each.name: each for each in channels}
    for owner, channels in {
        "vehicle": (*BODY, *CONTROLS, *WIND, *POWERTRAIN),
        "wheel": WHEEL,
        "hitch": HITCH,
    }.items()
}


def read_wheels(tables: Tables, wheel_rows: Ints, name: str) -> Floats:
    return np.asarray(_channel("wheel", name).read(tables.outputs.wheels)[wheel_rows], float)


def read_channel(
    backend: Backend, rows: Ints, name: str, named_wheels: dict[tuple[str, bytes], Ints]
) -> Floats:
    """`named_wheels` keeps the rows that it has looked up. Clear it when the tables change."""
    tables = backend.tables

    def instant(of: Ints) -> Instant:
        return Instant(tables.outputs, of, backend.clock.tick_length, tables.tick.wind)

    if towed := _TOWED.fullmatch(name):
        for _ in range(int(towed[2])):
            tractors, rows = rows, _trailers(tables, rows, name)
        if towed[1] == "hitch":
            return np.array(_channel("hitch", towed[3]).read((instant(tractors), instant(rows))))
        name = towed[3]
    if name.startswith("wheel."):
        wheel, _, name = name.removeprefix("wheel.").rpartition(".")
        if (key := (wheel, rows.tobytes())) not in named_wheels:
            named_wheels[key] = np.array([_wheel_row(backend, row, wheel) for row in rows])
        return read_wheels(tables, named_wheels[key], name)
    return np.array(_channel("vehicle", name).read(instant(rows)), float)


def _channel(owner: str, name: str) -> Channel:
    known = _CHANNELS[owner]
    if name not in known:
        hint = suggestion(str(name), known) or f" There are: {', '.join(known)}."
        raise ValueError(f"a {owner} has no channel {name!r}.{hint}")
    return known[name]


def _trailers(tables: Tables, rows: Ints, channel: str) -> Ints:
    towed = tables.trailer_rows()
    if not towed[rows].all():
        raise ValueError(f"{channel}: not every vehicle of this fleet tows that trailer")
    return towed[rows]


def _wheel_row(backend: Backend, row: int, name: str) -> int:
    group = group_of(backend.bodies[row])
    names = [wheel_name(wheel, index) for index, wheel in enumerate(group.wheels if group else ())]
    if name not in names:
        raise ValueError(f"a vehicle of this fleet has no wheel {name!r}, only {', '.join(names)}")
    return int(backend.tables.state.groups[row].first_wheel) + names.index(name)
