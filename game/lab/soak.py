"""A soak: every vehicle, driven and meddled with at random. `python -m game.lab.soak MINUTES`."""

import contextlib
import sys
import tracemalloc
import warnings
from collections.abc import Callable

import numpy as np

import physics
from game.lab.bench_scene import height, make_scene
from physics import assets
from physics.spec import keys

_MOST_VEHICLES = 10
_YARD = 40.0  # m from the middle: small, so that they meet
_EDGE = 220.0  # m, within the ground's
_NUMERIC_KEYS = [
    key
    for key, setting in (keys.CORNER_KEYS | keys.VEHICLE_KEYS).items()
    if setting.kind is float and key != "simulation.wheel_rate"
]


class Soak:
    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.world = physics.World()
        self.specs = [physics.load_vehicle(name) for name in assets.shipped_names("models")]
        self.events = 0
        self._change_ground()
        for spec in self.specs:
            self.world.add_vehicle(spec, self._place(), self.random.uniform(-3, 3))

    def run(self, seconds: float) -> None:
        """Raises if a state stops being finite, or a vehicle gets under the ground."""
        events: list[Callable[[], object]] = [self._spawn, self._remove, self._teleport]
        events += [self._hitch, self._change_setting, self._change_setting, self._drop_crate]
        with warnings.catch_warnings():
            warnings.simplefilter("error", physics.SimulationWarning)
            for _ in range(round(2 * seconds)):
                self._drive()
                is_rare = self.random.random() < 0.01
                (self._change_ground if is_rare else events[self.random.integers(len(events))])()
                self.events += 1
                for _ in range(30):
                    self.world.step()
                self._check()

    def _check(self) -> None:
        for car in self.world.vehicles:
            x, y, z = car.position
            if not (z > height(x, y) and np.linalg.norm(car.velocity) < 100):
                raise AssertionError(
                    f"at {self.world.time:.1f} s {car.spec.name} is at {car.position} "
                    f"and moves at {car.velocity}"
                )
        for body in self.world.bodies:
            if np.abs(body.position).max() > _EDGE:
                self.world.remove(body)

    def _place(self) -> tuple[float, float, float]:
        """Clear of other bodies, as a user would choose."""
        while True:
            x, y = self.random.uniform(-_YARD, _YARD, 2) * self.random.choice([1, 4])
            if all(np.hypot(*(body.position[:2] - (x, y))) > 22 for body in self.world.bodies):
                return x, y, 3.0

    def _any_vehicle(self) -> physics.Vehicle:
        if not self.world.vehicles:
            self._spawn()
        return self.world.vehicles[self.random.integers(len(self.world.vehicles))]

    def _drive(self) -> None:
        for car in self.world.vehicles:
            if self.random.random() < 0.3:
                controls = car.controls
                controls.throttle, controls.brake = self.random.uniform((-0.2, -3), 1.2)
                controls.handbrake, controls.steer = self.random.uniform((-8, -1), 1)
                controls.selector = "DDDDDRN"[self.random.integers(7)]

    def _spawn(self) -> None:
        if len(self.world.vehicles) < _MOST_VEHICLES:
            spec, (x, y, z) = self.specs[self.random.integers(len(self.specs))], self._place()
            self.world.add_vehicle(spec, (x, y, z), np.arctan2(-y, -x), self.random.uniform(0, 25))

    def _remove(self) -> None:
        if len(self.world.bodies) > _MOST_VEHICLES - 2:
            self.world.remove(self.world.bodies[self.random.integers(len(self.world.bodies))])

    def _teleport(self) -> None:
        (x, y, z), target = self._place(), self._any_vehicle().position
        heading = np.arctan2(target[1] - y, target[0] - x)
        self._any_vehicle().teleport((x, y, z), heading, self.random.uniform(0, 30))

    def _hitch(self) -> None:
        if self.world.hitches and self.random.random() < 0.3:
            self.world.remove(self.world.hitches[0])
            return
        tractor = self._any_vehicle()
        for trailer in self.world.vehicles:
            with contextlib.suppress(ValueError):  # most pairs do not fit
                self.world.hitch(tractor, trailer)
                tractor.teleport(self._place())

    def _change_setting(self) -> None:
        car, key = self._any_vehicle(), _NUMERIC_KEYS[self.random.integers(len(_NUMERIC_KEYS))]
        with contextlib.suppress(physics.SettingError):
            car.set(key, car.get(key) * self.random.uniform(0.6, 1.5))

    def _drop_crate(self) -> None:
        if len(self.world.bodies) < _MOST_VEHICLES + 4:
            size, mass = self.random.uniform(0.1, 2, 3), self.random.uniform(5, 500)
            self.world.add_box(size, self._place(), mass)

    def _change_ground(self) -> None:
        for mesh in self.world.meshes:
            self.world.remove(mesh)
        scene, materials = make_scene(1, 20_000), list(self.world.ground.library.materials)
        tags = self.random.choice(materials, len(scene.triangles) // 50).repeat(50)
        self.world.add_mesh(scene.vertices, scene.triangles, tags.tolist())


if __name__ == "__main__":
    soak = Soak(int(sys.argv[2]) if len(sys.argv) > 2 else 0)
    tracemalloc.start()
    for _ in range(6):
        soak.run(10 * float(sys.argv[1]))
        used = tracemalloc.get_traced_memory()[0] / 1e6
        print(f"{soak.world.time / 60:5.1f} min {soak.events:6} events {used:6.1f} MB", flush=True)
