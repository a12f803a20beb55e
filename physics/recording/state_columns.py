"""The running state in a world's tables, as named columns that do not depend on their layout.

Parameters are left out, as they follow from the settings. So is what a substep works out afresh.
"""

import functools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.numerics import Ints, Packs, Rows
from physics.numerics.packs.kinds import PackLayout, pack_layout
from physics.numerics.packs.table import words_of
from physics.solver.constraint import REMEMBERED
from physics.solver.tables import runs
from physics.solver.wheel_row import WheelRow

_PARTS = {
    "body": "asleep position axes velocity angular_velocity inertia heave_mobility heave_coupling "
    "inverse_inertia still_time rest_position rest_axes remembered is_folded start_position "
    "start_axes start_velocity",
    "group": "inputs coupling.force coupling.roll_torque powertrain.state "
    "powertrain.fitted.has_hot_brakes",
    "contact": "other wheel local_point normal force",
    "corner": "soil.force",
    "wheel": "suspension.links.state suspension.state suspension.extra_steer brake.state "
    "brake.extra_torque brake.fade drive.state tyre.state tyre.condition tyre.rolling_radius "
    "tyre.enabled tyre.is_changing tyre.motor_torque tyre.spin_angle tyre.unconverged "
    "tyre.heat.state tyre.footing motor.state disc.temperature",
}
# Rows of tables that another world numbers differently. The next substep finds them again.
FORGOTTEN = "wheel.tyre.state.contact.triangle", "wheel.tyre.state.slip.friction_source"
_REFERENCES = {
    "contact.other": "bodies",
    "wheel.tyre.state.contact.ground": "bodies",
    "wheel.tyre.state.contact.tag": "surfaces",
    "wheel.tyre.state.contact.material": "materials",
}


class StateTables(NamedTuple):
    body: Rows[Any]
    group: Rows[Any]
    contact: Rows[Any]  # `REMEMBERED` for each body row
    corner: Rows[Any]
    wheel: Packs[WheelRow]


class Renumbering(NamedTuple):
    """The new number for each old one."""

    bodies: Ints
    surfaces: Ints
    materials: Ints

    def ranges(self) -> dict[str, tuple[int, int]]:
        """The lowest and highest old number in each column that refers to something."""
        return {name: (0, len(getattr(self, kind)) - 1) for name, kind in _REFERENCES.items()}

    def applied(self, name: str, column: NDArray[Any]) -> NDArray[Any]:
        """A number with no new one is stale, as that of a removed body is, and becomes 0."""
        if name not in _REFERENCES:
            return column
        numbers = np.append(getattr(self, _REFERENCES[name]), 0)
        return np.asarray(numbers[np.clip(column, -1, len(numbers) - 1)])


def read_columns(tables: StateTables, body_rows: Ints, wheel_rows: Ints) -> dict[str, NDArray[Any]]:
    return {
        name: values[rows].reshape(-1) if name.startswith("wheel") else values[rows]
        for name, values, rows in _columns(tables, body_rows, wheel_rows)
        if name not in FORGOTTEN
    }


def write_columns(
    tables: StateTables,
    body_rows: Ints,
    lanes: tuple[Ints, Ints],
    columns: Mapping[str, NDArray[Any]],
) -> None:
    """`lanes` is from `Tables.wheel_lanes`."""
    for name, values, rows in _columns(tables, body_rows, lanes[0]):
        if name in FORGOTTEN:
            values[rows] = 0
        elif name in columns:
            values[rows] = columns[name][lanes[1]] if name.startswith("wheel") else columns[name]


def _columns(
    tables: StateTables, body_rows: Ints, wheel_rows: Ints
) -> Iterator[tuple[str, NDArray[Any], Any]]:
    """Each column's name, a view of it, and the index of those rows in the view."""
    contact_rows = (REMEMBERED * body_rows[:, None] + np.arange(REMEMBERED)).ravel()
    corner_rows = runs(*(tables.group[each][body_rows] for each in ("first_skid", "skid_count")))
    rows_of = {
        "body": body_rows,
        "group": body_rows,
        "contact": contact_rows,
        "corner": corner_rows,
    }
    for table, rows in rows_of.items():
        for path in _PARTS[table].split():
            part = functools.reduce(np.ndarray.__getitem__, path.split("."), getattr(tables, table))
            yield from ((name, each, rows) for name, each in _fields(f"{table}.{path}", part))
    words = words_of(tables.wheel)
    places = np.divmod(wheel_rows, words.shape[2])
    for path in _PARTS["wheel"].split():
        for name, word, kind in _words(path, *pack_layout(WheelRow).field_at(*path.split("."))):
            column = words[:, word]
            yield f"wheel.{name}", column if kind is float else column.view(np.int64), places


def _fields(name: str, part: NDArray[Any]) -> Iterator[tuple[str, NDArray[Any]]]:
    if part.dtype.names is None:
        yield name, np.asarray(part)
    for field in part.dtype.names or ():
        yield from _fields(f"{name}.{field}", part[field])


def _words(name: str, word: int, kind: Any) -> Iterator[tuple[str, int, type]]:
    if not isinstance(kind, PackLayout):
        yield name, word, kind
        return
    for field, (within, part) in kind.fields.items():
        yield from _words(f"{name}.{field}", word + within, part)
