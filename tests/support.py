"""Scenes and drives that many tests share."""

import functools
import math

import numpy as np

import physics

G = 9.81
QUAD = [(0, 1, 2), (0, 2, 3)]
TOURING = physics.assets.folder("models") / "tyres" / "touring.tir"


@functools.cache
def spec(name="sedan"):
    return physics.load_vehicle(name)


def add_plane(world, material="asphalt", grade=0.0, x=(-3000, 3000), y=(-3000, 3000), z=0.0):
    """A rectangle that rises along x by `grade`."""
    corners = [(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])]
    return world.add_mesh([(a, b, z + grade * a) for a, b in corners], QUAD, material=material)


def add_profile(world, profile, material="asphalt", width=40.0):
    """Ground with the same (x, z) profile right across."""
    vertices = [(x, side * width / 2, z) for x, z in profile for side in (-1, 1)]
    strips = [(2 * i, 2 * i + 2, 2 * i + 3, 2 * i + 1) for i in range(len(profile) - 1)]
    triangles = [[strip[corner] for corner in triangle] for strip in strips for triangle in QUAD]
    return world.add_mesh(vertices, triangles, material=material)


def flat_world(material="asphalt", grade=0.0, sleep=False, **options):
    world = physics.World(sleep=sleep, **options)
    add_plane(world, material, grade)
    return world


def add_car(world, settings=None, name="sedan", **placement):
    vehicle = spec(name).changed(settings) if settings else spec(name)
    return world.add_vehicle(vehicle, **placement)


def add_cart(world, mass=300.0, axles=(0.8, -0.8), track=1.2, settings=None, at=(0, 0, 0)):
    """A box on driven wheels, the first axle steered; `axles` can also list (x, y) places."""
    places = [p for a in axles for p in ([a] if np.ndim(a) else [(a, track / 2), (a, -track / 2)])]
    length = np.ptp([x for x, _ in places]) + 0.6
    box = world.add_box((length, track, 0.3), np.add(at, (0, 0, 0.485)), mass=mass)
    for x, y in places:
        options = {"tyre.radius": 0.3} | (settings or {})
        world.add_wheel(
            box, (x, y, -0.2), powered=True, steered=x == places[0][0], settings=options
        )
    return box, world.group_of(box)


def run(world, seconds, sample=None):
    """Steps the world, and returns what `sample()` gave after each tick."""
    samples = []
    for _ in range(round(seconds * world.tick_rate)):
        world.step()
        if sample:
            samples.append(sample())
    return np.array(samples)


def run_until(world, is_done, limit=60.0):
    """Steps until `is_done()`, and returns the seconds that took."""
    start = world.time
    while not is_done():
        assert world.time - start < limit, f"not done after {limit} s"
        world.step()
    return world.time - start


def speed_of(body):
    return float(np.linalg.norm(body.velocity))


def rotation_about(axis, degrees):
    angle, (x, y, z) = math.radians(degrees), np.eye(3)["xyz".index(axis)]
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross


def magic_formula(coefficients, slip):
    b, c, d, e = coefficients
    s = b * np.minimum(np.abs(slip), 1.0)
    return np.maximum(0.0, d * np.sin(c * np.arctan(s - e * (s - np.arctan(s)))))


def on_tir(path=TOURING):
    """Settings that put a vehicle on that file's tyres, as they were measured."""
    ways, kinds = ("longitudinal", "lateral"), ("grip", "stiffness")
    return {"tyre.file": str(path)} | {f"tyre.{way}_{kind}": 1 for way in ways for kind in kinds}


def locked_friction(car, slowing=0.0):
    """Of a car's four locked tyres on the test road, as it slows by that many g."""
    x, _, height = car.centre_of_mass
    front = (x - car.get("axle.rear.position") + height * slowing) / car.wheelbase
    loads = car.mass * G * np.array([front, 1 - front])
    forces = [car.wheels[2 * n].tyre_model.forces(loads[n] / 2, -1, 0).fx for n in range(2)]
    return -2 * float(np.sum(forces)) / loads.sum()
