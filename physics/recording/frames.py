"""What can be seen of a world in one tick, as a row of numbers that another world can show.

Unlike a snapshot, a frame can be saved, and does not depend on the solver. Nothing can be simulated
on from it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from physics.chassis.skid import SkidPoint
from physics.numerics import Ints, Packs, entry_kernel
from physics.numerics.packs.table import byte_places, words_of
from physics.numerics.records import as_bytes, field_at
from physics.objects.body import Backend
from physics.objects.rigs import Rigs
from physics.objects.vehicle import Vehicle
from physics.solver.outputs import BodyOutput, VehicleOutput, WheelOutput
from physics.solver.posing import pose_wheels
from physics.solver.state import State
from physics.tyre.records import Release

Frame = NDArray[np.float32]

_RECORDS = {"bodies": BodyOutput, "groups": VehicleOutput, "skid_points": SkidPoint}
FRAME_VERSION = 3
# Each version's fields, by table. Saved replays depend on them and on their order, so a new field
# needs a new version. The skid points' follow them all.
_FIELDS = {
    1: {
        "bodies": "position axes velocity angular_velocity asleep hull_near",
        "groups": """
            throttle brake handbrake steer clutch selector scraping
            gear engine_speed engine_torque clutch_torque tcs_active esc_active coupling_force""",
        "wheels": """
            spin_angle travel travel_speed steer_angle axle spin sin_inclination deflection
            contact_point touching ground material anchored release suspension_force
            slip_ratio slip_angle slip_speed saturation aligning_moment
            driveline_torque brake_torque abs_active iterations
            normal load forward forward_force left left_force
            longitudinal_force longitudinal_capacity longitudinal_speed longitudinal_scale
            lateral_force lateral_capacity lateral_speed lateral_scale """
        + " ".join(
            f"friction.{curve}.{name}"
            for curve in ("longitudinal", "lateral")
            for name in ("b", "c", "d", "e", "capacity", "peak_slip")
        ),
    },
    2: {
        "wheels": """
            rolling_radius radial_rate mx my mz longitudinal_gain lateral_gain
            pressure tread_temperatures carcass_temperature wear"""
    },
    3: {
        "groups": """
            starter stalled ratio driven_spin engine_load lockup boost
            low_range centre_lock axle_lock applied_throttle assist_brake hill_hold_active
            cruise_active fuel_energy battery_energy powertrain_loss""",
        "wheels": """
            regeneration brake_temperature brake_fade rotor_speed rotor_torque
            sinkage water_depth aquaplaning""",
    },
}
_SKID_FIELDS = "impulse slide_speed impact_speed tag place slide"
_LARGEST = 1e12


@entry_kernel
def _copy_items(frame: Frame, columns: Ints, flat: NDArray[Any], items: Ints) -> None:
    for index in range(len(items)):
        frame[columns[index]] = flat[items[index]]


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
            memory = words_of(table) if isinstance(table, Packs) else as_bytes(table)
            raw = memory.ravel().view(np.uint8)
            count = (len(raw) - self._kind.itemsize) // self._step + 1
            self._flat = np.ndarray(count, self._kind, raw, strides=(self._step,))
            self._table = table
        return self._flat


class Frames:
    """Made by `world.frames()`, for the bodies that the world has now.

    A frame starts with the time and each body's count of jumps.
    """

    def __init__(self, backend: Backend, rigs: Rigs[Any]) -> None:
        self._tables, self._clock, self._ground = backend.tables, backend.clock, backend.ground
        self._present, self._rigs = backend.bodies, rigs
        self.bodies, self.body_rows = list(backend.bodies.values()), list(backend.bodies)
        self._shape = self._present_shape()
        self._current_at: object = None
        vehicles = np.array(
            [each._row for each in self.bodies if isinstance(each, Vehicle)], np.int64
        )
        groups = self._tables.state.groups[vehicles]
        self._wheel_rows = self._tables.wheel_rows(vehicles)
        rows: dict[str, Any] = {
            "bodies": self.body_rows,
            "groups": vehicles,
            "wheels": self._wheel_rows,
            "skid_points": [g.first_skid + i for g in groups for i in range(g.skid_count)],
        }
        self.width = 1 + len(self.bodies)
        self._columns: dict[str, Ints] = {}
        parts: dict[tuple[str, np.dtype[Any]], list[Ints]] = {}
        listed = [each for tables in _FIELDS.values() for each in tables.items()]
        for table, paths in [*listed, ("skid_points", _SKID_FIELDS)]:
            self._hull_start = self.width  # in the end that of the last table, the skid points
            for path in paths.split():
                kind, places = _places(table, path, rows[table])
                self._columns[path] = columns = self.width + np.arange(len(places))
                parts.setdefault((table, kind), []).append(np.array([places, columns]))
                self.width += len(places)
        self._gathers = [_Gather(*key, *np.hstack(pairs)) for key, pairs in parts.items()]
        self._jumps = np.zeros(len(self.bodies), np.float32)

    def is_current(self) -> bool:
        """False once bodies, wheels, hitches or the tick rate have changed."""
        stamp = self._tables.changes, self._rigs.hitches, self._clock.epoch.rate
        if stamp != self._current_at and self._present_shape() != self._shape:
            return False
        self._current_at = stamp
        return True

    def read(self) -> Frame:
        frame, tags = np.empty(self.width, np.float32), self._columns["tag"]
        frame[: 1 + len(self.bodies)] = self._clock.time, *(body.jumps for body in self.bodies)
        state = self._tables.state
        for gather in self._gathers:
            _copy_items(frame, gather.columns, gather.flat(state), gather.items)
        frame[tags] = state.ground.tag_materials[frame[tags].astype(int)]
        return frame

    def translated(
        self,
        frames: Frame,
        body_rows: Sequence[int],
        materials: Sequence[str],
        version: int = FRAME_VERSION,
    ) -> Frame:
        """Another world's frames, with its rows made ours. `ValueError` if they do not fit."""
        if version < FRAME_VERSION:
            frames = self._with_later_fields(frames, version)
        if version == 1:
            frames = self._from_version_1(frames)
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

        ground = self._ground
        grounds = np.zeros(max(body_rows) + 1, np.int64)  # a body that has gone is static ground
        grounds[list(body_rows)] = self.body_rows
        columns = self._columns["ground"]
        own[:, columns] = grounds[
            np.clip(own[:, columns], 0, len(grounds)).astype(int) % len(grounds)
        ]
        for path, low, values in (
            ("material", 0, [ground.name_row(ground.material_for(m).name) for m in materials]),
            ("tag", 0, [ground.add_surface(None, name) for name in materials]),
            ("release", 0, list(Release)),
            ("selector", -1, [-1, 0, 1]),
        ):
            indices = own[:, self._columns[path]].astype(np.int64) - low
            if ((indices < 0) | (indices >= len(values))).any():
                raise ValueError(f"{path} is out of range")
            own[:, self._columns[path]] = np.take(values, indices)
        return own

    def _with_later_fields(self, frames: Frame, version: int) -> Frame:
        """What an older version lacks stays as this world has it now."""
        later = (
            each for added, tables in _FIELDS.items() if added > version for each in tables.values()
        )
        added = np.concatenate([self._columns[name] for name in " ".join(later).split()])
        first = self._hull_start - len(added)
        if frames.shape[1] < first:
            raise ValueError("the frames do not fit the bodies")
        at_rest = np.tile(self.read()[added], (len(frames), 1))
        return np.hstack([frames[:, :first], at_rest, frames[:, first:]])

    def _from_version_1(self, frames: Frame) -> Frame:
        """It lacks the scrapes' last fields, and its inclination has the other sign."""
        frames[:, self._columns["sin_inclination"]] *= -1
        wheels = self._tables.state.wheels.tyre.params
        for way in ("longitudinal", "lateral"):
            frames[:, self._columns[f"{way}_gain"]] = getattr(wheels, f"{way}_stiffness")[
                self._wheel_rows
            ]
        if frames.shape[1] == self._columns["place"][0]:
            return np.hstack([frames, *self._scrapes_of_version_1(frames)], dtype=np.float32)
        return frames

    def _scrapes_of_version_1(self, frames: Frame) -> tuple[NDArray[Any], NDArray[Any]]:
        """Each was at its skid point, and slid the way that the body moved."""
        vehicles = [each for each in self.bodies if isinstance(each, Vehicle)]
        places = [point for each in vehicles for point in each.skid_points]
        owners = [self.bodies.index(each) for each in vehicles for _ in each.skid_points]
        ways = frames[:, self._columns["velocity"]].reshape(len(frames), -1, 3)[:, owners]
        ways /= np.maximum(np.linalg.norm(ways, axis=2, keepdims=True), 1e-9)
        slides = ways * frames[:, self._columns["slide_speed"], None]
        return np.tile(np.ravel(places), (len(frames), 1)), slides.reshape(len(frames), -1)

    def write(self, frame: Frame) -> None:
        """Shows one of `translated`'s frames."""
        bodies = self._tables.state.bodies
        bodies["start_position"][:], bodies["start_axes"][:] = bodies["position"], bodies["axes"]
        for gather in self._gathers:
            gather.flat(self._tables.state)[gather.items] = frame[gather.columns]
        pose_wheels(self._tables)
        self._clock.time = float(frame[0])
        jumps = frame[1 : 1 + len(self.bodies)]
        for index in np.flatnonzero(jumps != self._jumps).tolist():
            self.bodies[index].jumps += 1
        self._jumps = jumps

    def _present_shape(self) -> object:
        groups = np.asarray(self._tables.state.groups)
        blocks = ("first_wheel", "wheel_count", "first_skid", "skid_count")
        count = max(self.body_rows, default=0) + 1
        places = [groups[name][:count].tobytes() for name in blocks]
        return list(self._present.values()), self._rigs.hitches, self._clock.epoch.rate, places


def _places(table: str, path: str, rows: Sequence[int] | Ints) -> tuple[np.dtype[Any], Ints]:
    """A field's type, and the bytes into the table of each of its numbers, row by row."""
    if table == "wheels":
        return byte_places(WheelOutput, path.split("."), np.array(rows, np.int64))
    field, offset = field_at(_RECORDS[table], path)
    starts = np.array(rows, np.int64) * field_at(_RECORDS[table])[0].itemsize + offset
    return field.base, (starts[:, None] + np.arange(0, field.itemsize, field.base.itemsize)).ravel()
