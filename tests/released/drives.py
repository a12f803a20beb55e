"""Seeded drives of every vehicle, to show that a change leaves the physics as it was.

    python tests/released/drives.py record before.npz    # in the old checkout's environment
    python tests/released/drives.py compare before.npz   # in the new one's

It uses only released names, so it runs on any release. Results repeat on one machine only.
"""

import argparse
import dataclasses
import sys
import warnings

import numpy as np

import physics

VEHICLES = ("sedan", "coupe", "hatch", "offroader", "truck", "carrier", "cart")
TRAILERS = {"sedan": "trailer", "offroader": "trailer", "truck": "semitrailer"}
TICKS = 480
VARIATIONS = {
    "tyre.contact": ["ray"],
    "tyre.pressure_kpa": [120, 300],
    "tyre.longitudinal_asymmetry": [0.3],
    "tyre.lateral_asymmetry": [-0.4],
    "tyre.surface_presets": [{"gravel": "sand"}],
    "suspension.camber_deg": [-3],
    "suspension.bump_travel": [0.03],
    "suspension.compliance_steer_deg": [0.5],
    "anchor.enabled": [False],
    "brakes.select_low": [True],
    "drive.differential": ["locked", "limited_slip"],
    "gearbox.kind": ["manual"],
    "assists.abs": [True, False],
    "assists.tcs": [True, False],
    "assists.esc": [True, True],
    "slide_stability.enabled": [True],
    "simulation.wheel_rate": [100, 400],
}


def add_ground(world, random):
    """Rolling or sloping tiles of random materials, with kerbs, loose things and a turntable."""
    across = np.linspace(-90, 90, 31)
    x, y = (each.ravel() for each in np.meshgrid(across, across, indexing="ij"))
    z = random.choice([0, 0.05, 0.5]) * np.sin(x / 5) * np.cos(y / 7) + random.choice([0, 0.1]) * x
    first = (np.arange(30)[:, None] * 31 + np.arange(30)).reshape(-1, 1)
    triangles = np.vstack([first + np.array(each) for each in ((0, 31, 32), (0, 32, 1))])
    names = ["asphalt", *random.choice(list(world.ground.library.materials), 2)]
    world.add_mesh(np.c_[x, y, z], triangles, random.choice(names, len(triangles)).tolist())
    for _ in range(random.integers(6)):
        place = random.uniform((6, -3, 0), (30, 3, 0))
        hit = world.cast_rays([place + np.array([0, 0, 50])], [place - np.array([0, 0, 50])])
        size, mass = random.uniform((0.1, 1, 0.05), (1, 4, 0.3)), random.choice([0, 0, 8, 200])
        world.add_box(size, hit.point[0] + (0, 0, size[2] / 2 if mass else 0), mass=mass)
    if random.random() < 0.15:
        deck = world.add_box((24, 24, 0.2), (0, 0, 1.9), kinematic=True, material="asphalt")
        deck.angular_velocity, deck.velocity = (0, 0, 0.3), (0.5, 0, 0)


def add_cart(world, random):
    """A box on one to nine wheels."""
    box = world.add_box((3, 1.4, 0.3), (0, 0, 2.6), mass=400)
    count = random.integers(1, 10)
    for index in range(count):
        y = 0.0 if index == count - 1 and count % 2 else 0.7 * (-1) ** index
        world.add_wheel(box, (1.3 - 0.65 * (index // 2), y, -0.25), True, index < 2, index > 1)
    return box


def add_vehicle(world, name, random):
    chosen = [key for key in VARIATIONS if random.random() < 0.15]
    changes = {key: VARIATIONS[key][random.integers(len(VARIATIONS[key]))] for key in chosen}
    spec = physics.load_vehicle(name).changed(changes)
    car = world.add_vehicle(spec, (0, 0, 5), random.uniform(-0.2, 0.2), random.choice([0, 5, 20]))
    if name in TRAILERS and random.random() < 0.4:
        trailer = world.add_vehicle(physics.load_vehicle(TRAILERS[name]), (-30, 20, 20))
        if random.random() < 0.8:
            world.hitch(car, trailer)
    if random.random() < 0.2:
        world.add_vehicle(physics.load_vehicle("sedan"), (25, 0.5, 20), 1.0)
    return car


def meddle(world, body, group, random):
    controls = group.controls
    controls.throttle, controls.brake = random.choice([0, 0.3, 1]), random.choice([0, 0, 0.02, 1])
    controls.steer, controls.handbrake = random.uniform(-1, 1) ** 3, random.random() < 0.15
    controls.selector = str(random.choice(list("DDDDDNR")))
    wheel, action = group.wheels[random.integers(len(group.wheels))], random.integers(16)
    if not isinstance(body, physics.Vehicle):
        group.set_motor_torque(300 * controls.throttle)
    elif action == 0:
        body.teleport((0, 10, 20), 1.0, 3.0)
    elif action == 1:
        body.shift(1)
    if action == 2:
        wheel.enabled = not wheel.enabled
    elif action == 3:
        wheel.set("suspension.frequency", 2.0)
    elif action == 4:
        body.apply_impulse(body.mass * random.uniform(-3, 3, 3), body.position + 0.5)
    elif action == 5:
        wheel.break_hold(10, True)
    elif action == 6:
        wheel.steer_angle, wheel.brake_torque = 0.05, 30
    elif action == 7:
        snapshot = world.snapshot()
        world.step()
        world.restore(snapshot)


def drive(seed):
    """Every telemetry channel, and what the wheels and bodies say, every tenth tick."""
    random, name = np.random.default_rng(seed), VEHICLES[seed % len(VEHICLES)]
    rates = random.choice([30, 60, 60, 120]), random.choice([120, 200, 240])
    world = physics.World(*rates, sleep=bool(seed % 2))
    add_ground(world, random)
    body = add_cart(world, random) if name == "cart" else add_vehicle(world, name, random)
    group = world.group_of(body)
    if random.random() < 0.1:
        last = group.wheels[-1]
        group.attach(lambda _: setattr(last, "motor_torque", -2 * last.spin))
    if random.random() < 0.1:
        wet = dataclasses.replace(world.ground.named("asphalt"), grip=0.6)
        world.resolver = physics.Resolver(lambda _, hit: wet if hit.point[0] > 5 else "sand", True)
    seen = []
    with physics.Telemetry(body) as log:
        for tick in range(TICKS):
            if tick % 60 == 30 and seed % 11:  # the others stay parked
                meddle(world, body, group, random)
            world.step()
            log.sample()
            if tick % 10 == 0:
                seen += [np.r_[each.position, each.rotation.ravel()] for each in world.bodies]
                seen += [np.r_[w.hub_position, w.axle, w.force] for w in group.wheels]
                seen += [w.contact_point for w in group.wheels if w.grounded]
    return np.concatenate([*seen, *(log[name][::10] for name in log)])


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("action", choices=["record", "compare"])
    parser.add_argument("file")
    parser.add_argument("--drives", type=int, default=350)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", physics.SimulationWarning)
    drives = {str(seed): drive(seed) for seed in range(arguments.drives)}
    if arguments.action == "record":
        np.savez(arguments.file, **drives)
        return 0
    recorded = np.load(arguments.file)
    changed = [seed for seed, now in drives.items() if not np.array_equal(now, recorded[seed])]
    print(f"{len(drives) - len(changed)} of {len(drives)} drives match bit for bit", *changed)
    return int(bool(changed))


if __name__ == "__main__":
    sys.exit(main())
