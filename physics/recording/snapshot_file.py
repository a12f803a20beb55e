"""A snapshot as a file: NumPy's .npz, of named columns of state and a description in JSON.

Bodies are numbered from 1 in the order of their adding, and meshes from -1 downward.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from physics.ground.ruts import RutKeyframe, Ruts
from physics.objects.body import Backend, Body
from physics.objects.group import MAX_WHEELS, checked, group_of
from physics.objects.hitch import Hitch
from physics.objects.rigs import Rigs
from physics.objects.vehicle import Vehicle
from physics.recording.state_columns import Renumbering, StateTables, read_columns, write_columns
from physics.settings import (
    Problems,
    SettingError,
    check_version,
    checks,
    read_bytes,
    write_atomically,
)
from physics.settings.files import MAX_BYTES
from physics.solver.clock import Epoch
from physics.solver.constraint import REMEMBERED
from physics.solver.tables import Tables
from physics.spec import keys
from physics.spec.vehicle_spec import checked_values, make_spec
from physics.tyre.records import Release

FORMAT, VERSION = "skidpad snapshot", 1
_CURE = "Build the world as the one that was saved, with the same things in the same order."
_MOST = 2**62
_FINITE = np.finfo(float).min, np.finfo(float).max
# Kernels check no index. A column of whole numbers that has no range here must be a switch.
_RANGES = {
    "body.remembered": (0, REMEMBERED),
    "contact.wheel": (-1, MAX_WHEELS - 1),  # it is only compared, and can outlast its wheel
    "group.inputs.selector": (-1, 1),
    "group.powertrain.state.shift_request": (-_MOST, _MOST),
    "wheel.brake.state.abs_friction": (-np.inf, np.inf),  # it is infinite in the air
    "wheel.tyre.state.anchor.release": (0, max(Release)),
    "wheel.tyre.state.contact.rumble_substeps": (0, _MOST),
    "wheel.tyre.state.spin.iterations": (0, _MOST),
    "wheel.tyre.unconverged": (0, _MOST),
}


def write_snapshot(path: Path, backend: Backend, rigs: Rigs[Hitch]) -> None:
    """Writes the world's present state."""
    tables, clock, ground = backend.tables, backend.clock, backend.ground
    numbers, rows = _numbers(backend), np.array(list(backend.bodies), np.int64)
    surfaces, ruts = _surfaces(backend), tables.ruts
    body_numbers = np.zeros(len(tables.state.bodies), np.int64)
    body_numbers[rows] = np.arange(1, len(rows) + 1)
    materials = [each.name for each in ground.materials_by_row]
    surface_numbers = np.zeros(len(tables.ground.tag_materials), np.int64)
    surface_numbers[list(surfaces.values())] = np.arange(len(surfaces))
    renumbering = Renumbering(body_numbers, surface_numbers, np.arange(len(materials)))
    columns = read_columns(_state_tables(tables), rows, tables.wheel_rows(rows))
    columns = {name: renumbering.applied(name, each) for name, each in columns.items()}
    description = {
        "format": FORMAT,
        "version": VERSION,
        "tick_count": clock.tick_count,
        "epoch": clock.epoch,
        "wheel_rate": clock.wheel_rate,
        "gravity": tables.tick.gravity,
        "wind": tables.tick.wind,
        "sleep": bool(tables.tick.may_sleep),
        "meshes": _mesh_sizes(backend),
        "surfaces": list(surfaces),
        "materials": materials,
        "bodies": [_outline(body) | _settings(body) for body in backend.bodies.values()],
        "hitches": [(numbers[each.tractor], numbers[each.trailer]) for each in rigs.hitches],
    }
    if ruts.changes:
        stamps, hand, columns["ruts.tiles"], cells = ruts.keyframe()
        description["ruts"] = stamps, hand
        columns["ruts.cells"] = np.frombuffer(b"".join(cells), np.uint8)
    columns["description"] = np.frombuffer(json.dumps(description).encode(), np.uint8)
    np.savez_compressed(content := io.BytesIO(), **columns)  # type: ignore[arg-type]
    write_atomically(path, content.getvalue())


def read_snapshot(path: Path, backend: Backend, rigs: Rigs[Hitch]) -> None:
    """Gives the world the file's state. After an error, the world may be half changed."""
    content = read_bytes(path)
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as file:
            if sum(each.file_size for each in file.zip.infolist()) > 4 * MAX_BYTES:
                raise ValueError("it unpacks to more than 4 GB")
            columns = dict(file)
        description = json.loads(columns.pop("description").tobytes())
        if description["format"] != FORMAT:
            raise ValueError("it is of another format")
        check_version(description, path, VERSION)
        _check_likeness(path, description, backend)
        _take_settings(path, description, backend, rigs)
        _take_state(description, columns, backend)
    except SettingError:
        raise
    except (
        ArithmeticError,
        AttributeError,
        EOFError,
        LookupError,
        MemoryError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise SettingError(
            f"{path}: not a snapshot, or a damaged one. Give a file that `snapshot.save` wrote."
        ) from error


def _state_tables(tables: Tables) -> StateTables:
    state = tables.state
    return StateTables(state.bodies, state.groups, state.memory, state.skid_points, state.wheels)


def _numbers(backend: Backend) -> dict[object, int]:
    numbers: dict[object, int] = {mesh: -n for n, mesh in enumerate(backend.static.meshes, 1)}
    return numbers | {body: n for n, body in enumerate(backend.bodies.values(), 1)} | {None: 0}


def _surfaces(backend: Backend) -> dict[tuple[int, str | None], int]:
    """Each surface's index, by its collider's number and its tag."""
    indices = [0, *(body._surface for body in backend.bodies.values())]
    indices += [index for mesh in backend.static.meshes for index in mesh._surfaces]
    numbers, surfaces = _numbers(backend), map(backend.ground.surface, indices)
    return {(numbers[of], tag): index for index, (of, tag) in zip(indices, surfaces, strict=True)}


def _mesh_sizes(backend: Backend) -> list[int]:
    return [len(mesh.shape.triangles) for mesh in backend.static.meshes]


def _outline(body: Body) -> dict[str, Any]:
    """What must be the same in a saved body and in the body that it is loaded into."""
    group, state = group_of(body), body._state
    wheels = [each.spec.scope for each in group.wheels] if group else []
    if isinstance(body, Vehicle):
        return {"kind": "ghost" if body.ghost else "vehicle", "wheels": wheels}
    size = [round(2000 * each) for each in state.box_half]  # mm
    return {"kind": int(state.kind), "wheels": wheels, "size": size}


def _settings(body: Body) -> dict[str, Any]:
    group = group_of(body)
    added = [each._values for each in group.wheels if not each.spec.scope] if group else []
    values = body.spec.values if isinstance(body, Vehicle) else group._values if group else {}
    return {"mass": body.mass, "settings": dict(values), "added_wheels": added}


def _check_likeness(path: Path, description: Mapping[str, Any], backend: Backend) -> None:
    if description["meshes"] != _mesh_sizes(backend):
        raise SettingError(f"{path}: meshes: it was saved on other ground. {_CURE}")
    saved, bodies = description["bodies"], backend.bodies.values()
    if len(saved) != len(bodies):
        raise SettingError(
            f"{path}: bodies: it has {len(saved)}, and this world has {len(bodies)}. {_CURE}"
        )
    for number, (theirs, body) in enumerate(zip(saved, bodies, strict=True), 1):
        for key, value in _outline(body).items():
            if theirs.get(key) != value:
                raise SettingError(f"{path}: body {number}: {key}: is not this world's. {_CURE}")


def _take_settings(
    path: Path, description: Mapping[str, Any], backend: Backend, rigs: Rigs[Hitch]
) -> None:
    bodies: list[Any] = list(backend.bodies.values())
    for number, (saved, body) in enumerate(zip(description["bodies"], bodies, strict=True), 1):
        own = json.loads(json.dumps(_settings(body)))
        if any(saved[key] != own[key] for key in own):
            _change(body, saved, f"{path}: body {number}")
    numbered = dict(enumerate(bodies, 1))
    wanted = [(numbered[one], numbered[two]) for one, two in description["hitches"]]
    present = {(each.tractor, each.trailer): each for each in rigs.hitches}
    for pair in present.keys() - set(wanted):
        rigs.uncouple(present[pair])
    for hitch in (Hitch(*pair) for pair in wanted if pair not in present):
        if not hitch.fits or hitch.tractor.ghost != hitch.trailer.ghost:
            raise ValueError("a hitch does not fit")
        rigs.couple(hitch)


def _change(body: Body, saved: Mapping[str, Any], source: str) -> None:
    group, values = group_of(body), saved["settings"]
    if isinstance(body, Vehicle):
        spec, scopes = body.spec, _outline(body)
        # Another machine keeps the same tyre file in another folder.
        values |= {
            key: own
            for key, own in spec.values.items()
            if key.endswith("tyre.file") and _file_name(own) == _file_name(values.get(key, ""))
        }
        with Problems() as problems:
            values = checked_values(values, source, problems)
        body.spec = make_spec(spec.name, spec.path, values)
        if _outline(body) != scopes:
            raise ValueError("its settings give it other wheels")
    else:
        if group:
            group._values = checked(values, keys.GROUP_KEYS)
        if body.mass:
            body.mass = saved["mass"]
    added = [wheel for wheel in group.wheels if not wheel.spec.scope] if group else []
    for wheel, own in zip(added, saved["added_wheels"], strict=True):
        wheel._values = {}
        wheel.group._change_added([wheel], checked(own, keys.CORNER_KEYS))


def _file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def _take_state(
    description: Mapping[str, Any], columns: dict[str, NDArray[Any]], backend: Backend
) -> None:
    tables, clock, ground = backend.tables, backend.clock, backend.ground
    tables.ruts.smooth()
    if "ruts" in description:
        cells = columns.pop("ruts.cells").reshape(-1, Ruts.CELL_BYTES)
        tiles = columns.pop("ruts.tiles").astype(np.int64).reshape(-1, Ruts.TILE_WIDTH)
        stamps, hand = map(int, description["ruts"])
        tables.ruts.load(RutKeyframe(stamps, hand, tiles, [each.tobytes() for each in cells]))
    tables.forget_materials()

    rows, surfaces = np.array(list(backend.bodies), np.int64), _surfaces(backend)
    library = ground.library
    names = (each if each in library.materials else "" for each in description["materials"])
    renumbering = Renumbering(
        np.append(0, rows),
        np.array([surfaces.get(tuple(each), 0) for each in description["surfaces"]], np.int64),
        np.array([ground.name_row(name or library.fallback) for name in names], np.int64),
    )
    present = read_columns(_state_tables(tables), rows, tables.wheel_rows(rows))
    gear_counts = tables.state.groups["powertrain"]["params"]["gear_count"][rows]
    ranges: dict[str, Any] = _RANGES | renumbering.ranges()
    ranges["group.powertrain.state.gear"] = -1, gear_counts.clip(1)
    for name, column in columns.items():
        own = present[name]
        low, high = ranges.get(name, _FINITE if own.dtype.kind == "f" else (0, 1))
        is_alike = column.shape == own.shape and column.dtype.kind == own.dtype.kind
        if not (is_alike and ((low <= column) & (column <= high)).all()):
            raise ValueError(f"{name} is out of range")
    columns = {name: renumbering.applied(name, each) for name, each in columns.items()}
    write_columns(_state_tables(tables), rows, tables.wheel_lanes(rows), columns)
    tables.state.skid_points["impulse"][:] = tables.state.groups["scraping"][:] = 0

    tick, time, rate = description["epoch"]
    clock.set_tick_rate(rate)
    clock.set_wheel_rate(description["wheel_rate"])
    clock.epoch = Epoch(int(tick), checks.finite("time", time), rate)
    clock.tick_count, tables.tick.may_sleep = int(description["tick_count"]), description["sleep"]
    for name in ("gravity", "wind"):
        tables.state.tick[name][0] = checks.vector(name, description[name])
    tables.jumps += len(rows)
    for body in backend.bodies.values():
        body.jumps += 1
