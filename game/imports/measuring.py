"""Measures a vehicle's model: which way it faces, its axles and its body."""

import math
from dataclasses import dataclass, replace

import numpy as np

from game.formats.files import warn
from game.formats.gltf import Scene
from game.formats.mesh import Floats, about_z
from game.formats.names import end_named, names_a_wheel
from game.imports.model_file import Axis, Source
from game.imports.wheels import FoundWheel, find_wheels, islands, turning_with
from physics import MAX_AXLES
from physics.settings import SettingError

_LENGTHS = 1.0, 30.0  # m
_USUAL_UPS = Axis.Y, Axis.Z, Axis.MINUS_Z  # glTF's own, then what converters leave


class NoWheelsError(SettingError):
    """The model does not look like a vehicle."""


@dataclass(frozen=True)
class Axle:
    wheels: tuple[FoundWheel, ...]  # left then right, or one in the middle

    @property
    def position(self) -> float:
        return float(np.mean([wheel.hub[0] for wheel in self.wheels]))

    @property
    def track(self) -> float:
        return float(self.wheels[0].hub[1] - self.wheels[-1].hub[1])


@dataclass(frozen=True)
class Measured:
    source: Source
    axles: tuple[Axle, ...]  # front to back
    size: tuple[float, float, float]
    clearance: float


def measure(
    scene: Scene, scale: float = 1.0, forward: Axis | None = None, up: Axis | None = None
) -> Measured:
    """An axis that is not given is found from the wheels, and from names."""
    if forward and up and np.dot(forward.value, up.value):
        raise SettingError(f"{scene.path}: --forward is along --up. Give another axis.")
    source, wheels = _standing(scene, scale, forward, up)
    if turn := _turn_to_square(wheels):
        source = replace(source, turn=turn)
        wheels = find_wheels(source.placed(scene))
    if forward is None:
        way = _way_named(scene, source, wheels)
        if way < 0:
            source = replace(source, forward=source.forward.opposite)
            wheels = find_wheels(source.placed(scene))
        elif way == 0:
            warn(
                f"{scene.path}: no name tells front from rear, so {source.forward} is taken as "
                f"forward. If it drives backwards, give --forward={source.forward.opposite}."
            )
    return _measured(scene, source, wheels)


def _standing(
    scene: Scene, scale: float, forward: Axis | None, up: Axis | None
) -> tuple[Source, list[FoundWheel]]:
    """The first way of placing it in which it stands on three wheels or more."""
    most = 0
    for top in [up] if up else _USUAL_UPS:
        ways = [forward] if forward else [Axis.Z, Axis.X, Axis.MINUS_Y if top == Axis.Z else Axis.Y]
        sources = [
            Source(file=str(scene.path), scale=scale, forward=way, up=top)
            for way in ways
            if not np.dot(way.value, top.value)
        ]
        found = [(source, find_wheels(source.placed(scene))) for source in sources]
        for source, wheels in sorted(found, key=lambda each: -len(each[1])):
            most = max(most, len(wheels))
            if len(wheels) >= 3 and (top in (up, Axis.Y) or _is_upright(scene, source, wheels)):
                if not up and top != Axis.Y:
                    warn(f"{scene.path}: it stands on its wheels with {top} up, not glTF's y.")
                return source, wheels
    raise NoWheelsError(
        f"{scene.path}: {most} wheels were found, and 3 or more are needed. Each must be round, "
        "upright, on the ground and not welded to the body. Export with modifiers applied, and "
        "check --forward and --up."
    )


def _is_upright(scene: Scene, source: Source, wheels: list[FoundWheel]) -> bool:
    heights = np.concatenate([each.mesh.vertices[:, 2] for each in source.placed(scene)])
    return bool(np.mean([wheel.hub[2] for wheel in wheels]) < (heights.min() + heights.max()) / 2)


def _turn_to_square(wheels: list[FoundWheel]) -> float:
    """For a model that is askew. An unsteered wheel's axle gives the turn that pairs the hubs."""
    hubs = np.array([wheel.hub for wheel in wheels])

    def mismatch(turn: float) -> float:
        x = hubs @ about_z(turn)[0]
        return float(np.median(np.sort(abs(x[:, None] - x), axis=1)[:, 1]))

    best = min((math.atan2(wheel.axle[0], wheel.axle[1]) for wheel in wheels), key=mismatch)
    return best if mismatch(best) < mismatch(0) - 0.02 * wheels[0].radius else 0.0


def _way_named(scene: Scene, source: Source, wheels: list[FoundWheel]) -> float:
    """Above 0 if names say that it faces forward, and below if backward."""
    middle = np.mean([wheel.hub[0] for wheel in wheels])
    # A rigged model has its wheels' names on bones.
    bones = [
        (end_named(node.names[:1]), source.matrix[0] @ node.matrix[:3, 3])
        for node in scene.nodes
        if names_a_wheel(node.names[:1])
    ]
    parts = [
        (end_named((*each.names[:2], each.material.name)), each.mesh.vertices[:, 0].mean())
        for each in source.placed(scene)
    ]
    for witnesses in (
        [(wheel.end, wheel.hub[0]) for wheel in wheels],
        bones if {1, -1} <= {end for end, _ in bones} else [],
        [(end, x) for end, x in parts if abs(x - middle) > 2 * wheels[0].radius],
    ):
        votes = [end * np.sign(x - middle) for end, x in witnesses if end]
        if abs(sum(votes)) > len(votes) / 2:
            return float(sum(votes))
    return 0.0


def _measured(scene: Scene, source: Source, wheels: list[FoundWheel]) -> Measured:
    primitives = source.placed(scene)
    if left_out := len(scene.primitives) - len(primitives):
        warn(
            f"{scene.path}: {left_out} of its meshes are left out, as a floor under it, "
            "collision meshes or coarser levels of detail."
        )
    points = np.concatenate([each.mesh.vertices for each in primitives])
    low, high = points.min(axis=0), points.max(axis=0)
    length = high[0] - low[0]
    if not _LENGTHS[0] <= length <= _LENGTHS[1]:
        factors = (0.001, 0.01, 0.0254, 0.1, 10, 100, 1000)
        factor = min(factors, key=lambda each: abs(np.log(length * each / 4.5)))
        raise SettingError(
            f"{scene.path}: it is {length:.4g} m long, outside {_LENGTHS[0]:g} to {_LENGTHS[1]:g} "
            f"m. --scale {source.scale * factor:g} makes it {length * factor:.3g} m."
        )
    body = []
    for each in primitives:
        pieces = islands(each)
        turning = [turning_with(each, pieces, w.hub, w.axle, (w.radius, w.width)) for w in wheels]
        body.append(each.mesh.vertices[each.mesh.triangles[~np.any(turning, axis=0)].ravel(), 2])
    if not sum(map(len, body)):
        raise SettingError(f"{scene.path}: has only wheels. Export it with its body.")
    sides = [wheel.hub[1] for wheel in wheels]
    ground = np.mean([wheel.hub[2] - wheel.radius for wheel in wheels])
    offset: Floats = -np.array([(low[0] + high[0]) / 2, (min(sides) + max(sides)) / 2, ground])
    x, y, z = offset.tolist()
    return Measured(
        replace(source, offset=(x, y, z)),
        _axles(scene, [replace(wheel, hub=wheel.hub + offset) for wheel in wheels]),
        (float(length), float(high[1] - low[1]), float(high[2] - ground)),
        float(np.concatenate(body).min() - ground),
    )


def _axles(scene: Scene, wheels: list[FoundWheel]) -> tuple[Axle, ...]:
    rows: list[list[FoundWheel]] = []
    for wheel in sorted(wheels, key=lambda each: -each.hub[0]):
        if not rows or rows[-1][0].hub[0] - wheel.hub[0] > 0.5 * wheel.radius:
            rows.append([])
        rows[-1].append(wheel)
    if not 2 <= len(rows) <= MAX_AXLES:
        raise SettingError(f"{scene.path}: has {len(rows)} axles. Give it 2 to {MAX_AXLES}.")
    for row in rows:
        if len(row) > 2 or abs(sum(wheel.hub[1] for wheel in row)) > 0.5 * row[0].radius:
            places = ", ".join(f"{wheel.hub[1]:.2f}" for wheel in row)
            raise SettingError(
                f"{scene.path}: the axle at x = {row[0].hub[0]:.2f} has wheels at y = {places}. "
                "Give it a wheel on each side, or one in the middle, and export one vehicle only."
            )
    return tuple(Axle(tuple(sorted(row, key=lambda wheel: -wheel.hub[1]))) for row in rows)
