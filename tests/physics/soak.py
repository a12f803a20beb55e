"""Every vehicle, tyre law, linkage, powertrain and ground, driven at random into each other.

`python -m tests.physics.soak HOURS [SEED]` runs it for that many vehicle-hours.
"""

import itertools
import math
import sys
import warnings

import numpy as np
from scipy.sparse.csgraph import connected_components

import physics
from tests.physics.linkage import designs
from tests.physics.powertrain.test_energy import POWERTRAINS
from tests.support import G, on_tir, spec

HALF, CELL = 90.0, 3.0  # m, of the arena and of its ground's squares
SPELL, SAMPLES = 2.0, 20  # s between changes of the controls, and readings in that time
SPELLS_AN_ARENA = 75
SLACK = 0.05  # m of lift, for the work of steering, and of the lips that wheels push up
SOIL_DEPTH = 0.6  # m
TRAILERS = {"sedan": "trailer", "truck": "semitrailer"}


def specs(random):
    shipped = [spec(name) for name in physics.assets.shipped_names("models")]
    linked = [spec().changed(designs.changes(*pair)) for pair in designs.PAIRS.values()]
    powered = [spec().changed(each) for each in POWERTRAINS.values()]
    tyres = on_tir(), on_tir() | {"heat.enabled": True}, {"heat.enabled": True}, {}, {}
    sedans = [each.changed(tyres[random.integers(len(tyres))]) for each in linked + powered]
    # That assist changes the inertia, and so the energy.
    return [each.changed({"slide_stability.enabled": False}) for each in shipped + sedans]


def add_arena(world, random):
    """A bowl of hills, in patches of every material, with walls round it and blocks in it."""
    line = np.arange(-HALF, HALF + 1, CELL)
    x, y = (each.ravel() for each in np.meshgrid(line, line, indexing="ij"))
    z = random.uniform(0, 1.5) * np.sin(x / 9) * np.cos(y / 11) + 5 * (np.hypot(x, y) / HALF) ** 4
    count = len(line)
    corner = (np.arange(count - 1)[:, None] * count + np.arange(count - 1)).ravel()
    far = corner + count + 1
    faces = np.vstack([np.c_[corner, far - 1, far], np.c_[corner, far, corner + 1]])
    names = [*world.ground.library.materials, *["asphalt"] * 8]
    patches = random.permutation(np.resize(names, 64)).reshape(8, 8)
    row, column = (((each[faces[:, 0]] + HALF) / HALF * 4).astype(int) for each in (x, y))
    world.add_mesh(np.c_[x, y, z], faces, patches[row, column].tolist())
    for side in (-HALF, HALF):
        world.add_box((2, 2 * HALF, 60), (side, 0, 20))
        world.add_box((2 * HALF, 2, 60), (0, side, 20))
    for at in random.choice(np.flatnonzero(np.hypot(x, y) < 0.7 * HALF), 10):
        world.add_box(random.uniform(0.3, (5, 5, 1.5)), (x[at], y[at], z[at]))


class Arena:
    def __init__(self, seed):
        self.random = random = np.random.default_rng(seed)
        self.world = world = physics.World(wheel_rate=random.choice([120, 200, 200, 400]))
        add_arena(world, random)
        cars = [
            world.add_vehicle(each, (25 * (n % 5) - 50, 18 * (n // 5) - 50, 9))
            for n, each in enumerate(specs(random))
        ]
        by_name = dict(zip(physics.assets.shipped_names("models"), cars, strict=False))
        for tractor, trailer in TRAILERS.items():
            if random.random() < 0.7:
                world.hitch(by_name[tractor], by_name[trailer])
        self.cars, self.fleet = cars, physics.Fleet(cars)
        self.wheels = [wheel for car in cars for wheel in car.wheels]
        self.owners = np.repeat(np.arange(len(cars)), [len(car.wheels) for car in cars])
        self.masses = np.array([car.mass for car in cars])
        self.inertias = np.array([car.spec.laden.inertia for car in cars])
        self.reaches = np.array([car._state.reach for car in cars])
        self.crank_inertias = np.array(
            [car.get("engine.inertia") * car.powertrain.has_engine for car in cars]
        )
        self.of_wheels = {
            "mass": np.array([wheel.mass for wheel in self.wheels]),
            "mount": np.array([wheel._state.suspension.params.mount for wheel in self.wheels]),
            "inertia": np.array([wheel.inertia for wheel in self.wheels]),
            "rotor": np.array([wheel.get("motor.inertia") for wheel in self.wheels]),
            "droop": np.array([wheel.get("suspension.droop_travel") for wheel in self.wheels]),
        }

    def energies(self):
        """J of each vehicle, less its powertrain's work; and at most how much more is stored."""
        read, wheels, own = self.fleet.read, self.fleet.wheels, self.of_wheels
        positions, rotations, velocities, turns = self.fleet.motion()
        spins = np.vecdot(rotations.mT, turns[:, None])
        plain = self.masses * (0.5 * np.vecdot(velocities, velocities) + G * positions[:, 2])
        plain += 0.5 * np.vecdot(self.inertias, spins**2)
        plain += 0.5 * self.crank_inertias * read("engine_speed") ** 2
        rotors = own["inertia"] * wheels("spin") ** 2 + own["rotor"] * wheels("rotor_speed") ** 2
        # A hub's speed along its travel is the body's there and its own; the body counts the first.
        mounts, speeds = own["mount"], wheels("travel_speed")
        carried = np.vecdot(velocities, rotations[:, :, 2])[self.owners]
        carried += np.cross(spins[self.owners], mounts)[:, 2]
        sliding = own["mass"] * speeds * (carried + 0.5 * speeds)
        plain += np.bincount(self.owners, 0.5 * rotors + sliding)
        plain -= read("fuel_energy") + read("battery_energy") - read("powertrain_loss")
        stored = np.abs(wheels("suspension_force") * (wheels("travel") + own["droop"]))
        stored += wheels("load") * wheels("deflection")
        return positions, plain, np.bincount(self.owners, stored)

    def meddle(self):
        random, towed = self.random, {hitch.trailer for hitch in self.world.hitches}
        for car in self.cars:
            wanted = random.uniform((-0.2, -3, -8, -1), (1.4, 1.2, 1, 1)).clip((0, 0, 0, -1), 1)
            controls = car.controls
            controls.throttle, controls.brake, controls.handbrake, controls.steer = wanted
            controls.selector, controls.starter = random.choice([*"DDDDDRN"]), True
            if car not in towed and random.random() < (0.3 if car.rotation[2, 2] < 0.5 else 0.06):
                start = random.uniform(-0.6, 0.6, 2) * HALF
                east, north = self.cars[random.integers(len(self.cars))].position[:2] - start
                car.teleport((*start, 9), math.atan2(north, east), random.uniform(0, 35))

    def spell(self):
        """Returns what went wrong in it."""
        self.meddle()
        self.world.step()  # a teleport gives no forces yet
        readings = [self.energies()]
        for _ in range(SAMPLES):
            for _ in range(round(SPELL * self.world.tick_rate / SAMPLES)):
                self.world.step()
            readings.append(self.energies())
        positions, plain, stored = map(np.array, zip(*readings, strict=True))
        assert np.isfinite(plain).all()
        return [*self.gains(positions, plain, stored), *self.burials()]

    def gains(self, positions, plain, stored):
        """Vehicles that came near each other are judged together."""
        apart = np.linalg.norm(positions[:, :, None] - positions[:, None], axis=-1).min(axis=0)
        _, groups = connected_components(apart < self.reaches + self.reaches[:, None] + 2)
        members = np.eye(groups.max() + 1)[groups]
        rises = plain @ members - np.minimum.accumulate((plain + stored) @ members)
        lifts = rises.max(axis=0) / (G * self.masses @ members)
        for group in np.flatnonzero(lifts > SLACK):
            cars = np.flatnonzero(groups == group)
            yield f"{self.named(cars)} gained the energy of a lift by {lifts[group]:.2f} m"

    def burials(self):
        """Of a centre of mass or a hub. In soil, they may be as deep as its firm floor.

        The hub of a wheel that is climbing out of soil may be past the soil's edge.
        """
        hubs = np.array([wheel.hub_position for wheel in self.wheels])
        points = np.vstack([self.fleet.motion()[0], hubs])
        hits = self.world.cast_rays(points + np.array([0, 0, 99]), points, self.world.bodies)
        owners = np.append(np.arange(len(self.cars)), self.owners)
        sinkages = np.append(np.zeros(len(self.cars)), self.fleet.wheels("sinkage"))
        for each in np.flatnonzero(hits.hit):
            tag, depth = (
                self.world.ground.surface(hits.tag[each])[1],
                hits.point[each] - points[each],
            )
            if depth[2] > (SOIL_DEPTH if tag.startswith("deep_") else sinkages[each]):
                yield f"{self.named([owners[each]])} went {depth[2]:.2f} m under the {tag}"

    def named(self, cars):
        return ", ".join(f"{self.cars[each].spec.name} {each}" for each in cars)


def soak(hours, first_seed=0, spells=SPELLS_AN_ARENA):
    """Yields each fault. A state that is not finite raises."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", physics.SimulationWarning)
        warnings.simplefilter("ignore", physics.PlacementWarning)
        for seed in itertools.count(first_seed):
            arena = Arena(seed)
            for number in range(spells):
                yield from (f"seed {seed}, spell {number}: {each}" for each in arena.spell())
            hours -= len(arena.cars) * arena.world.time / 3600
            if hours <= 0:
                return


if __name__ == "__main__":
    faults = 0
    for fault in soak(float(sys.argv[1]), *map(int, sys.argv[2:])):
        faults += 1
        print(fault, flush=True)
    print(f"{faults} faults")
    sys.exit(faults > 0)
