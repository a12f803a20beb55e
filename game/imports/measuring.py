"""Measures a vehicle's model: which way it faces, its axles and its body."""

from dataclasses import dataclass, replace

import numpy as np

from game.imports.files import warn
from game.imports.gltf import Scene
from game.imports.model_file import Axis, Source
from game.imports.wheels import FoundWheel, find_wheels, islands, turning_with
from game.mesh import Floats
from physics.settings import SettingError
from physics.spec.vehicle_spec import MAX_AXLES

_LENGTHS = 1.0, 30.0  # m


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


def measure(scene: Scene, scale: float, forward: Axis | None, up: Axis) -> Measured:
    """Without `forward`, the wheels' axles and names give it."""
    across = [axis for axis in Axis if not np.dot(axis.value, up.value)]
    if forward and forward not in across:
        raise SettingError(f"{scene.path}: --forward is along --up. Give another axis.")
    ways = [forward] if forward else [axis for axis in (Axis.Z, Axis.X, Axis.Y) if axis in across]
    sources = [Source(file=str(scene.path), scale=scale, forward=way, up=up) for way in ways]
    found = [(source, find_wheels(source.placed(scene))) for source in sources]
    source, wheels = max(found, key=lambda each: len(each[1]))
    if len(wheels) < 3:
        raise NoWheelsError(
            f"{scene.path}: {len(wheels)} wheels were found, and 3 or more are needed. Each must "
            "be round, upright, on the ground and not welded to the body. Check --forward and --up."
        )
    if forward is None:
        middle = np.mean([wheel.hub[0] for wheel in wheels])
        votes = [wheel.end * np.sign(wheel.hub[0] - middle) for wheel in wheels]
        if sum(votes) < 0:
            source = replace(source, forward=source.forward.opposite)
            wheels = find_wheels(source.placed(scene))
        elif sum(votes) == 0:
            name = source.forward.name.lower()
            warn(
                f"{scene.path}: no wheel's name tells front from rear, so +{name} is taken as "
                f"forward. If it drives backwards, give --forward=-{name}."
            )
    return _measured(scene, source, wheels)


def _measured(scene: Scene, source: Source, wheels: list[FoundWheel]) -> Measured:
    primitives = source.placed(scene)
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
