"""A tyre tester: a wheel held upright at a load, and carried along at a set speed and spin."""

import numpy as np

import physics
from tests.support import G, add_plane

RADIUS, LOAD = 0.3, 3000.0
PLAIN = {
    "tyre.radius": RADIUS,
    "tyre.nominal_load": LOAD,
    "tyre.rolling_resistance": 0,
    "wheel.inertia": 5000,  # so that the spin stays as it is set
}
RIGID = {"suspension.bump_travel": 0, "suspension.droop_travel": 0, "wheel.mass": 100}


class Rig:
    def __init__(self, settings=None, load=LOAD, rate=500, sprung=False, height=None):
        """The carriage is rigid and very heavy under weak gravity, so that forces do not slow it.

        A `sprung` one is an ordinary quarter car, which finds its own height.
        """
        mass = load / G if sprung else 1e6
        self.world = physics.World(rate, rate, gravity=(0, 0, -load / mass), sleep=False)
        add_plane(self.world)
        height = height or RADIUS - 0.05 * RADIUS * load / LOAD
        width = 40 if sprung else 6  # narrow enough to lean without touching the ground
        self.box = self.world.add_box((40, width, 0.05), (0, 0, height), mass=mass)
        settings = PLAIN | ({} if sprung else RIGID) | (settings or {})
        self.wheel = self.world.add_wheel(self.box, (0, 0, 0), settings=settings)
        self.velocity, self.tread = (0, 0), 0
        self.run(0.3 if sprung else 0.01)

    def move(self, speed, ratio=0.0, angle=0.0):
        self.velocity, self.tread = (speed, abs(speed) * np.tan(angle)), speed * (1 + ratio)
        return self

    def run(self, seconds, sample=None):
        """Returns the force along and across after each tick, or what `sample(wheel)` gives."""
        samples = []
        for _ in range(round(seconds * self.world.tick_rate)):
            self.box.velocity = (*self.velocity, self.box.velocity[2])
            self.box.angular_velocity = (0, 0, 0)
            self.wheel.spin = self.tread / self.wheel.rolling_radius
            self.world.step()
            wheel = self.wheel
            samples.append(
                sample(wheel) if sample else (wheel.longitudinal_force, wheel.lateral_force)
            )
        return np.array(samples)

    def steady(self, speed, ratio=0.0, angle=0.0):
        return self.move(speed, ratio, angle).run(
            max(0.1, 3 / abs(speed)) if abs(speed) > 3 else 0.6
        )[-1]
