"""Splits a vehicle's model into its body and its wheels, and readies the wheels to deform."""

import functools
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from game.formats.gltf import Primitive, read_scene
from game.formats.mesh import Flags, Floats, Indices, Mesh, unit
from game.imports.model_file import ModelFile, ModelWheel, load_model_file
from game.imports.wheels import islands, turning_with, wheel_axes
from physics.settings import SettingError

_MOST_TRIANGLES = 150_000  # of one part of a wheel, past which it is cut no finer


@dataclass(frozen=True, eq=False)
class ModelParts:
    body: tuple[Primitive, ...]  # in the vehicle's frame
    wheels: dict[ModelWheel, tuple[Primitive, ...]]  # each about its hub, with y as the axle


def load_parts(path: Path) -> ModelParts:
    """Of the model that a body file names. Raises `SettingError`."""
    described = load_model_file(path)
    model = Path(described.source.file)
    return _split(described, path, model.stat().st_mtime_ns)


@functools.lru_cache(maxsize=8)
def _split(described: ModelFile, path: Path, _changed_at: int) -> ModelParts:
    body: list[Primitive] = []
    wheels: dict[ModelWheel, list[Primitive]] = {wheel: [] for wheel in described.wheels}
    for primitive in described.source.placed(read_scene(Path(described.source.file))):
        pieces = islands(primitive)
        is_body = np.ones(len(primitive.mesh.triangles), bool)
        for wheel, parts in wheels.items():
            hub, axle = np.array(wheel.hub), unit(np.array(wheel.axle))
            turning = turning_with(primitive, pieces, hub, axle, (wheel.radius, wheel.width))
            if (turning := turning & is_body).any():
                part = _selected(primitive, turning)
                parts.append(
                    replace(part, mesh=part.mesh.moved(-hub).transformed(wheel_axes(axle)))
                )
                is_body &= ~turning
        if is_body.any():
            body.append(_selected(primitive, is_body))
    for number, parts in enumerate([body, *wheels.values()]):
        if not parts:
            raise SettingError(
                f"{path}: {f'wheel[{number}]' if number else 'model'}: no part of the model is "
                "there. If the model has changed, import it again."
            )
    return ModelParts(tuple(body), {wheel: tuple(parts) for wheel, parts in wheels.items()})


def deformable(
    parts: tuple[Primitive, ...], size: tuple[float, float], rim_radius: float, edge: float
) -> list[Primitive]:
    """A wheel whose edges outside the rim span at most `edge`, and whose outline is round.

    `size` is the radius, and the factor by which the width is stretched.
    """
    radius, widening = size
    outline = np.concatenate([part.mesh.vertices[:, ::2] for part in parts])
    growth = radius / np.hypot(*outline.T).max()
    turns = np.linspace(-np.pi, np.pi, 360, endpoint=False)
    reach = growth * np.array([(outline @ (np.cos(t), np.sin(t))).max() for t in turns])
    hull = (reach / np.maximum(np.cos(turns[:, None] - turns), 1e-6)).min(axis=1)
    ready = []
    for part in parts:
        mesh = part.mesh.transformed(np.diag([growth, widening, growth]))
        rows = np.hstack([mesh.vertices, mesh.normals, part.uvs, part.colours])
        rows, triangles = _cut_finer(rows, mesh.triangles, rim_radius, edge)
        x, z = rows[:, 0], rows[:, 2]
        flat = np.interp(np.arctan2(z, x), turns, hull, period=2 * np.pi)
        share = np.clip((np.hypot(x, z) - rim_radius) / np.maximum(flat - rim_radius, 1e-6), 0, 1)
        rows[:, 0:3:2] *= (1 + share * (radius / np.maximum(flat, radius / 2) - 1))[:, None]
        mesh = Mesh(rows[:, :3], unit(rows[:, 3:6]), triangles)
        ready.append(replace(part, mesh=mesh, uvs=rows[:, 6:8], colours=rows[:, 8:]))
    return ready


def _cut_finer(
    rows: Floats, triangles: Indices, rim_radius: float, edge: float
) -> tuple[Floats, Indices]:
    """Halves longest edges. Whether one is cut depends on it alone, so neighbours never part."""
    while len(triangles) < _MOST_TRIANGLES:
        starts = rows[triangles, :3]
        ends = np.roll(starts, -1, axis=1)
        lengths = np.linalg.norm((ends - starts) * (1, 0.5, 1), axis=2)  # dents vary less across
        outer = np.maximum(*(np.hypot(each[..., 0], each[..., 2]) for each in (starts, ends)))
        is_cut = ((lengths > edge) & (outer > rim_radius)).any(axis=1)
        if not is_cut.any():
            break
        order = (lengths[is_cut].argmax(axis=1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(triangles[is_cut], order, axis=1).T
        pairs, new = np.unique(np.sort([a, b], axis=0), axis=1, return_inverse=True)
        new = len(rows) + new.ravel()
        rows = np.vstack([rows, rows[pairs].mean(axis=0)])
        halves = np.column_stack([a, new, c]), np.column_stack([new, b, c])
        triangles = np.vstack([triangles[~is_cut], *halves])
    return rows, triangles


def _selected(primitive: Primitive, rows: Flags) -> Primitive:
    mesh, used = primitive.mesh.only(rows)
    return replace(primitive, mesh=mesh, uvs=primitive.uvs[used], colours=primitive.colours[used])
