"""The benchmark's cases on soil: what a car costs there, and the memory of an hour in the dunes."""

import numpy as np

import physics
from game.bench.memory import Reading, read_memory
from game.bench.scene import TICK, Scene, costs_per_car, driving_world, make_scene
from game.replay.history import History

_AIRED_DOWN = {"tyre.pressure_kpa": 80}
_SOILS = ("sand", "mud", "snow")
_SPEED = 10.0  # m/s
_READINGS = 12
_REWIND = 30.0  # s


def soil_cases() -> dict[str, float]:
    cases = {}
    for cars in (1, 100):
        costs, name = soil_costs(cars), f"{cars} offroader{'s' * (cars > 1)}"
        cases[f"{name} on soil, times the cost"] = costs["soil"] / costs["asphalt"]
        cases[f"{name} beside soil, times the cost"] = costs["beside_soil"] / costs["asphalt"]
    sedans = _sedan_costs(100)
    for soil in _SOILS:
        cases[f"100 sedans in deep {soil}, times the cost"] = sedans[soil] / sedans["asphalt"]
    resident = [reading.resident_mb for reading in hour_in_the_dunes()]
    growth = float(np.median(resident[-3:]) - np.median(resident[2:5]))
    return cases | {"memory gained from minute 20 to 55 in the dunes, MB": growth}


def soil_costs(cars: int) -> dict[str, float]:
    """Microseconds per offroader per tick. `beside_soil` is on asphalt, in a world with sand."""
    scene = make_scene(cars)
    worlds = {
        "asphalt": _offroaders(scene, "asphalt", 0.2),
        "beside_soil": _offroaders(scene, "asphalt", 0.2),
        "soil": _offroaders(scene, "deep_sand", 0.45),
    }
    worlds["beside_soil"].add_mesh(scene.vertices[:9999:4000] - (0, 0, 9), [(0, 1, 2)], "deep_sand")
    return costs_per_car({name: world.step for name, world in worlds.items()}, cars)


def hour_in_the_dunes(seconds: float = 3600.0) -> list[Reading]:
    """An offroader wanders over sand, with a snapshot of each tick kept for rewinding."""
    world = _offroaders(make_scene(1), "deep_sand", 0.45)
    car, history, random = world.vehicles[0], History(world), np.random.default_rng(0)
    readings, goal = [], np.zeros(2)
    for _ in range(_READINGS):
        for _ in range(round(seconds / _READINGS)):
            if np.linalg.norm(goal - car.position[:2]) < 30:
                goal = random.uniform(-190, 190, 2)
            ahead, left = (goal - car.position[:2]) @ car.rotation[:2, :2]
            car.controls.steer = float(np.clip(0.4 * np.arctan2(left, ahead), -0.3, 0.3))
            car.controls.throttle = float(np.clip(0.45 + 0.1 * (_SPEED - car.speed), 0, 0.7))
            for _ in range(round(1 / TICK)):
                world.step()
                history.keep(_REWIND)
        if car.speed < 1:
            raise RuntimeError(f"the offroader was stuck after {world.time:.0f} s in the dunes")
        readings.append(read_memory())
    return readings


def _sedan_costs(cars: int) -> dict[str, float]:
    """In sand and snow their floors drag too."""
    scene = make_scene(cars)
    worlds = {name: driving_world(scene) for name in ("asphalt", *_SOILS)}
    for soil in _SOILS:
        table = {"material": {"asphalt": {"soil": soil}}}
        ground = worlds[soil].ground
        ground.library = ground.library.extended(table, "the benchmark")
    return costs_per_car({name: world.step for name, world in worlds.items()}, cars)


def _offroaders(scene: Scene, material: str, throttle: float) -> physics.World:
    return driving_world(scene, 1, _AIRED_DOWN, "offroader", material, throttle)
