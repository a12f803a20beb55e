"""What can be seen of a world in one tick, as a row of numbers that another world can show.

Unlike a snapshot, a frame can be saved, and does not depend on the solver. Nothing can be simulated
on from it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from physics.kernel import entry_kernel
from physics.records import Ints, as_bytes
from physics.state import State
from physics.wheel_state import Release
from physics.world import World

Frame = NDArray[np.float32]


def _each(parents: str, children: str) -> list[str]:
    return [f"{parent}.{child}" for parent in parents.split() for child in children.split()]


# Saved replays depend on these fields and their order: a change needs a new format version.
_FIELDS = {
    "bodies": ["position", "axes", "velocity", "angular_velocity", "asleep", "hull_near"],
    "groups": [
        *("throttle", "brake", "handbrake", "steer", "clutch", "selector", "scraping"),
        *_each("powertrain", "gear engine_speed engine_torque clutch_torque tcs_active esc_active"),
        "coupling.force",
    ],
    "wheels": [
        "spin_angle",
        *_each("now", "travel travel_speed steer_angle axle spin lean deflection local_point"),
        *_each("now", "touching ground material anchored release spring.force"),
        *_each("now", "slip_ratio slip_angle slip_speed saturation aligning_moment"),
        *_each("now", "driveline_torque brake_torque abs_active iterations"),
        *_each("now.normal now.rolling now.sideways", "direction force"),
        *_each("now.along now.across", "force limit speed scale"),
        *_each("now.friction.longitudinal now.friction.lateral", "b c d e capacity peak_slip"),
    ],
    "skid_points": ["impulse", "slide_speed", "impact_speed", "tag"],
}
_LARGEST = 1e12


@entry_kernel
def _copy_items(frame: Frame, columns: Ints, flat: NDArray[Any], items: Ints) -> None:
    for index in range(len(items)):
        frame[columns[index]] = flat[items[index]]


def compile_kernels() -> None:
    nothing = np.zeros(0, np.int64)
    for kind in (np.float64, np.int64, np.bool_):
        _copy_items(np.zeros(0, np.float32), nothing, np.zeros(0, kind), nothing)


class _Gather:
    """The values of one type in one table, read and written in one call."""

    def __init__(self, table: str, kind: np.dtype[Any], places: Ints, columns: Ints) -> None:
        """`places` are bytes into the table, and `columns` are in the frame."""
        self._name, self._kind = table, kind
        self._step = 1 if (places % kind.itemsize).any() else kind.itemsize  # 1 is slow
        order = places.argsort()  # so that the table is gone through once
        self.items, self.columns = places[order] // self._step, columns[order]
        self._table: object = None

    def flat(self, state: State) -> NDArray[Any]:
        """The table as one long array of this type."""
        table = getattr(state, self._name)
        if table is not self._table:  # it has grown
            raw = as_bytes(table).ravel()
            count = (len(raw) - self._kind.itemsize) // self._step + 1
            self._flat = np.ndarray(count, self._kind, raw, strides=(self._step,))
            self._table = table
        return self._flat


class Frames:
    """For the bodies that a world has now. A frame starts with the time and each body's jumps."""

    def __init__(self, world: World) -> None:
        self._world, self.bodies = world, world.bodies
        self.body_rows = [body._row for body in self.bodies]
        self._shape = self._present_shape()
        self._current_at: object = None
        groups = world._tables.state.groups[np.array([v._row for v in world.vehicles], np.int64)]
        rows = {
            "bodies": self.body_rows,
            "groups": [vehicle._row for vehicle in world.vehicles],
            "wheels": [g.first_wheel + i for g in groups for i in range(g.wheel_count)],
            "skid_points": [g.first_skid + i for g in groups for i in range(g.skid_count)],
        }
        self.width = 1 + len(self.bodies)
        self._columns: dict[str, Ints] = {}
        parts: dict[tuple[str, np.dtype[Any]], list[Ints]] = {}
        for table, paths in _FIELDS.items():
            self._hull_start = self.width  # in the end that of the last table, the skid points
            layout = np.asarray(getattr(world._tables.state, table)).dtype
            for path in paths:
                kind, places = _places(layout, path, rows[table])
                self._columns[path] = columns = self.width + np.arange(len(places))
                parts.setdefault((table, kind), []).append(np.array([places, columns]))
                self.width += len(places)
        self._gathers = [_Gather(*key, *np.hstack(pairs)) for key, pairs in parts.items()]
        self._jumps = np.zeros(len(self.bodies), np.float32)

    def is_current(self) -> bool:
        """False once bodies, wheels, hitches or the tick rate have changed."""
        stamp = self._world._changes, self._world.hitches, self._world.tick_rate
        if stamp != self._current_at and self._present_shape() != self._shape:
            return False
        self._current_at = stamp
        return True

    def read(self) -> Frame:
        frame, tags = np.empty(self.width, np.float32), self._columns["tag"]
        frame[: 1 + len(self.bodies)] = self._world.time, *(body.jumps for body in self.bodies)
        state = self._world._tables.state
        for gather in self._gathers:
            _copy_items(frame, gather.columns, gather.flat(state), gather.items)
        frame[tags] = state.tag_materials[frame[tags].astype(int)]
        return frame

    def translated(
        self, frames: Frame, body_rows: Sequence[int], materials: Sequence[str]
    ) -> Frame:
        """Another world's frames, with its rows made ours. `ValueError` if they do not fit."""
        if frames.shape[1] < self._hull_start or len(body_rows) != len(self.bodies):
            raise ValueError("the frames do not fit the bodies")
        own = np.zeros((len(frames), self.width), np.float32)
        kept = self.width if frames.shape[1] == self.width else self._hull_start
        own[:, :kept] = frames[:, :kept]  # a hull of another shape loses only its scrapes
        if not (np.abs(own) < _LARGEST).all():
            raise ValueError("a number is out of range")
        axes = own[:, self._columns["axes"]].reshape(-1, 3, 3)
        if np.abs(axes @ axes.transpose(0, 2, 1) - np.eye(3)).max() > 0.01:
            raise ValueError("a rotation is not one")

        ground = self._world.ground
        grounds = np.zeros(max(body_rows) + 1, np.int64)  # a body that has gone is static ground
        grounds[list(body_rows)] = self.body_rows
        columns = self._columns["now.ground"]
        own[:, columns] = grounds[
            np.clip(own[:, columns], 0, len(grounds)).astype(int) % len(grounds)
        ]
        for path, low, values in (
            ("now.material", 0, [ground.name_row(ground.material_for(m).name) for m in materials]),
            ("tag", 0, [ground.add_surface(None, name) for name in materials]),
            ("now.release", 0, list(Release)),
            ("selector", -1, [-1, 0, 1]),
        ):
            indices = own[:, self._columns[path]].astype(np.int64) - low
            if ((indices < 0) | (indices >= len(values))).any():
                raise ValueError(f"{path} is out of range")
            own[:, self._columns[path]] = np.take(values, indices)
        return own

    def write(self, frame: Frame) -> None:
        """Shows one of `translated`'s frames."""
        world, bodies = self._world, self._world._tables.state.bodies
        bodies["start_position"][:], bodies["start_axes"][:] = bodies["position"], bodies["axes"]
        for gather in self._gathers:
            gather.flat(world._tables.state)[gather.items] = frame[gather.columns]
        world._epoch = world.tick_count, float(frame[0])
        jumps = frame[1 : 1 + len(self.bodies)]
        for index in np.flatnonzero(jumps != self._jumps).tolist():
            self.bodies[index].jumps += 1
        self._jumps = jumps

    def _present_shape(self) -> object:
        world = self._world
        groups = np.asarray(world._tables.state.groups)
        blocks = ("first_wheel", "wheel_count", "first_skid", "skid_count")
        count = max(self.body_rows, default=0) + 1
        places = [groups[name][:count].tobytes() for name in blocks]
        return world.bodies, world.hitches, world.tick_rate, places


def material_names(world: World) -> list[str]:
    """By the rows that frames name them by. Rows are only ever added."""
    return [material.name for material in world.ground.materials_by_row]


def _places(layout: np.dtype[Any], path: str, rows: Sequence[int]) -> tuple[np.dtype[Any], Ints]:
    field: Any = layout
    offset = 0
    for name in path.split("."):
        field, within = field.fields[name][:2]
        offset += within
    starts = np.array(rows, np.int64) * layout.itemsize + offset
    return field.base, (starts[:, None] + np.arange(0, field.itemsize, field.base.itemsize)).ravel()
