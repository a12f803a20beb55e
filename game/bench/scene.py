"""The benchmark's scene, which Skidpad and its peers share: cars on a grid, on rolling ground."""

import math
import statistics
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

import physics
from game.bench import clocks
from physics.numerics import Floats, Ints

TICK = 1 / 60
WHEEL_RATE = 240
START_SPEED = 10.0  # m/s
_SPACING = 20.0  # m between cars
_RUN_OUT = 250.0  # m of ground round the grid
_WARM_ROUNDS, _ROUNDS, _ROUND_TICKS = 3, 15, 9


@dataclass(frozen=True)
class Scene:
    vertices: Floats
    triangles: Ints
    places: Floats  # on the ground, a row for each car


def height(x: Floats, y: Floats) -> Floats:
    return np.asarray(0.6 * np.sin(x / 17) * np.cos(y / 23) + 0.15 * np.sin((x + y) / 7))


def make_scene(cars: int, triangles: int = 80_000) -> Scene:
    side, cells = math.ceil(math.sqrt(cars)), math.ceil(math.sqrt(triangles / 2))
    line = np.linspace(-1, 1, cells + 1) * (side * _SPACING / 2 + _RUN_OUT)
    x, y = (each.ravel() for each in np.meshgrid(line, line, indexing="ij"))
    corner = (np.arange(cells)[:, None] * (cells + 1) + np.arange(cells)).ravel()
    far = corner + cells + 1
    faces = np.vstack([np.c_[corner, far, far + 1], np.c_[corner, far + 1, corner + 1]])
    across, along = (
        (each - (side - 1) / 2) * _SPACING for each in np.divmod(np.arange(cars), side)
    )
    return Scene(np.c_[x, y, height(x, y)], faces, np.c_[along, across, height(along, across)])


def driving_world(
    scene: Scene,
    threads: int = 1,
    settings: Mapping[str, object] | None = None,
    vehicle: str = "sedan",
    material: str = "asphalt",
    throttle: float = 0.3,
) -> physics.World:
    world = physics.World(tick_rate=1 / TICK, wheel_rate=WHEEL_RATE, threads=threads)
    world.add_mesh(scene.vertices, scene.triangles, material=material)
    spec = physics.load_vehicle(vehicle).changed(settings or {})
    for place in scene.places:
        car = world.add_vehicle(spec, place + np.array([0, 0, 1]), speed=START_SPEED)
        car.controls.throttle, car.controls.steer = throttle, 0.02
    return world


def costs_per_car(
    ticks: Mapping[str, Callable[[], object]],
    cars: int,
    clock: Callable[[], float] = clocks.process_time,
) -> dict[str, float]:
    """Microseconds per car per tick: the median of many short rounds, after half a second.

    The contenders take turns, so that a machine's slow spells fall on all of them alike.
    """
    rounds: dict[str, list[float]] = {name: [] for name in ticks}
    for _ in range(_WARM_ROUNDS + _ROUNDS):
        for name, tick in ticks.items():
            tick()  # the others have emptied the processor's caches
            start = clock()
            for _ in range(_ROUND_TICKS):
                tick()
            rounds[name].append((clock() - start) / _ROUND_TICKS / cars * 1e6)
    return {name: statistics.median(times[_WARM_ROUNDS:]) for name, times in rounds.items()}
