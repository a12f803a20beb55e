"""Seeded collisions of random pairs. Run many with `python -m tests.physics.crashes FIRST LAST`."""

import math
import sys
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import physics
from game.formats.mesh import merged
from game.level.loose import Cones, LooseLog
from physics.numerics import dot, entry_kernel, kernel, times, to_local, to_world
from physics.numerics.kernels import with_fixed_types
from physics.solver.rigid.treads import deepest_unborne
from physics.solver.state import wheels_of
from physics.suspension.impulses import body_speed
from physics.tyre.shape import tread_of
from tests.support import QUAD, G, add_car, add_profile, speed_of

VEHICLES = ("sedan", "coupe", "hatch", "offroader", "truck", "carrier", "trailer", "semitrailer")
PROPS = ("crate", "plank", "cone", "log")
FIXTURES = ("wall", "pole", "rail", "kerb", "slot", "ridge")
BRAKES_AFTER, LONGEST = 3.0, 180.0  # s
FAR = 2000.0  # m


class Outcome(NamedTuple):
    pair: tuple[str, str]
    rise: float  # J, the most by which the energy ever exceeded an earlier one with the carcasses'
    loss: float  # J, from start to end
    buried: float  # m, the depth of the deepest hub in a solid at the end
    speed: float  # m/s of the fastest point at the end

    @property
    def faults(self):
        checks = {
            "gains energy": self.rise > 0.01 * self.loss,
            "ends with a hub in a solid": self.buried > 0,
            "does not come to rest": self.speed > 0.005,
        }
        return [fault for fault, is_there in checks.items() if is_there]


@kernel
def radial_energy(tyre, deflection, share):
    rim = physics.radial_force(tyre, deflection, 0.0)
    linear = 0.5 * tyre.radial_rate * share * deflection**2
    return linear + rim.force**2 / max(rim.slope, 1e-9) * 2 / 3


@with_fixed_types
@entry_kernel
def total_energy(state):
    """J: kinetic, gravitational, and elastic in the springs, bars, stops and tyres."""
    energy = 0.0
    for row in range(1, state.tick[0].body_count):
        body = state.bodies[row]
        if body.kind < physics.BodyKind.DYNAMIC:
            continue
        spin = to_local(body.axes, body.angular_velocity)
        energy += 0.5 * dot(spin, times(spin, body.inertia))
        energy += body.mass * (0.5 * dot(body.velocity, body.velocity) + G * body.position.z)
        wheels = wheels_of(state.groups[row], state)
        for wheel in wheels:
            spring, pose, tyre = wheel.suspension.params, wheel.suspension.state, wheel.tyre.params
            travel, speed, contact = pose.travel, pose.travel_speed, wheel.tyre.state.contact
            energy += spring.mass * speed * (body_speed(wheel.suspension, body) + 0.5 * speed)
            energy += spring.mass * G * travel * body.axes.up.z
            energy += 0.5 * tyre.inertia * wheel.tyre.state.spin.speed**2
            own, partner = travel - pose.equaliser, wheels[spring.partner].suspension.state
            energy += travel * spring.preload + 0.5 * spring.spring_rate * own**2
            energy += 0.5 * spring.equaliser_rate * pose.equaliser**2
            twist = own - (partner.travel - partner.equaliser)
            energy += 0.25 * spring.anti_roll * twist**2
            stop = physics.bump_stop_force(spring, travel)
            energy += (
                stop.force**2 / max(stop.slope, 1e-9) * 2 / 3
            )  # a force that goes as x squared
            share = contact.stiffness_share if contact.touching else 1.0
            energy += radial_energy(tyre, contact.deflection, share)
    return energy


@with_fixed_types
@entry_kernel
def carcass_energy(state):
    """J in the tyres' other springs: along the ground, and radially against a second body.

    It is an estimate, as their rates change with load and anchoring.
    """
    tick = state.tick[0]
    energy, step = 0.0, tick.length / max(tick.substeps, 1)
    for row in range(1, tick.body_count):
        for wheel in wheels_of(state.groups[row], state):
            slip = wheel.tyre.state.slip
            for axis in (slip.longitudinal, slip.lateral):
                spring_rate = axis.impedance * axis.spring_share / step
                energy += 0.5 * axis.carcass_force**2 / max(spring_rate, 1e-9)
    for row in state.members[: tick.wheeled_count]:  # the candidates are the last island's
        body = state.bodies[row]
        for wheel in wheels_of(state.groups[row], state):
            axle = to_world(body.axes, wheel.suspension.state.axle)
            shape = tread_of(wheel.tyre.params, body.position, axle, body.axes.up)
            best = deepest_unborne(wheel, shape, state, 0, 0)
            if best and state.candidates[best].depth > 0:
                energy += radial_energy(wheel.tyre.params, state.candidates[best].depth, 1.0)
    return energy


def energies_of(world):
    """J without the carcasses' energy, and with it."""
    energy = total_energy(world._backend.tables.state)
    return energy, energy + carcass_energy(world._backend.tables.state)


def ground_profile(fixture, random):
    """The (x, z) of the ground, with the fixture at x = 0 if it is part of it."""
    half, height = random.uniform(0.1, 1.0), random.uniform(0.05, 0.4)
    middle = {
        "kerb": [(0, 0), (0, height / 2), (2 * half, height / 2), (2 * half, 0)],
        "slot": [(-half / 2, 0), (-half / 2, -2 * height), (half / 2, -2 * height), (half / 2, 0)],
        "ridge": [(-half, 0), (0, height), (half, 0)],
    }
    return [(-FAR, 0), *middle.get(fixture, []), (FAR, 0)]


def add_fixture(world, fixture, random):
    """Returns the solid bodies among what it adds."""
    if fixture == "wall" and random.random() < 0.5:
        world.add_mesh([(0, -60, 0), (0, 60, 0), (0, 60, 6), (0, -60, 6)], QUAD)
    elif fixture == "wall":
        return [world.add_box((0.5, 120, 6), (0, 0, 3))]
    elif fixture == "pole":
        return [world.add_box((0.2, 0.2, 6), (0, 0, 3))]
    elif fixture == "rail":
        ends = np.linspace(-60, 60, random.choice([2, 31]))
        strips = [np.array([0, 2, 3, 1])[QUAD,] + 2 * i for i in range(len(ends) - 1)]
        vertices = [(0, y, z) for y in ends for z in (0.44, 0.75)]
        world.add_mesh(vertices, np.concatenate(strips), "metal")
    return []


def add_free(world, kind, place, random):
    """Standing on the ground, at any heading. Returns it and its corners, in its own frame."""
    heading = random.uniform(0, math.tau)
    if kind in VEHICLES:
        settings = {"slide_stability.enabled": False}  # an assist that changes the inertia
        car = add_car(world, settings, kind, position=(*place, 0.5), heading=heading)
        car.controls.selector = "N"
        return car
    rotation = Rotation.from_euler("z", heading).as_matrix()
    if kind in ("crate", "plank"):
        size = random.uniform(0.3, 1.2, 3) * ((1, 1, 1) if kind == "crate" else (3, 0.4, 0.08))
        mass = size.prod() * random.uniform(40, 700)
        return world.add_box(size, (*place, size[2] / 2), mass, material="wood", rotation=rotation)
    piece = Cones if kind == "cone" else LooseLog
    (prop,) = piece(position=(0, 0, 0)).shape()
    mesh = merged([surface.mesh for surface in prop.surfaces])
    position = (*place, prop.position[2])
    return world.add_hull(mesh.vertices, mesh.triangles, position, prop.mass, rotation=rotation)


def scene(seed):
    """The first of the pair is thrown, slid or rolled at the second."""
    random = np.random.default_rng(seed)
    first = str(random.choice(VEHICLES if random.random() < 0.75 else PROPS))
    second = str(random.choice((VEHICLES, PROPS, FIXTURES, FIXTURES)[random.integers(4)]))
    world = physics.World()
    add_profile(world, ground_profile(second, random), width=2 * FAR)
    solids, reach = add_fixture(world, second, random), 1.0
    if second not in FIXTURES:
        solids = [add_free(world, second, (0, 0), random)]
        reach = solids[0]._state.reach

    mover = add_free(world, first, (-100, 0), random)
    bearing, speed = random.uniform(-1.3, 1.3), random.uniform(2, 30)
    way = np.array([math.cos(bearing), math.sin(bearing), 0])
    distance = (reach + mover._state.reach + 1) / (way[0] if second in FIXTURES else 1)
    start = -way * distance + (0, random.uniform(-1, 1) * min(reach, 1), mover.position[2])
    style = random.choice(["rolled", "slid", "thrown", "dropped"], p=[0.35, 0.25, 0.25, 0.15])
    if style == "rolled" and first in VEHICLES:
        mover.teleport(start, bearing, speed)
    else:
        mover.position, mover.velocity = start, way * speed
    if style in ("thrown", "dropped"):
        mover.rotation = Rotation.from_quat(random.normal(size=4)).as_matrix()
        mover.angular_velocity = random.normal(0, 1.5, 3)
        mover.position = (*start[:2], mover._state.reach + random.uniform(0.1, 1))
    if style == "dropped" and second not in ("wall", "pole"):
        height = 2 * reach + mover._state.reach + 0.1
        mover.position, mover.velocity = (*random.uniform(-1, 1, 2), height), (0, 0, 0)
    return world, (first, second), [mover, *solids]


def depth_in(body, points):
    """Of the deepest point in the body's shape."""
    shape, local = body.shape, (points - body.position) @ body.rotation
    pieces = [ConvexHull(shape.vertices[each]) for each in shape.pieces or [slice(None)]]
    heights = [local @ piece.equations[:, :3].T + piece.equations[:, 3] for piece in pieces]
    return -min(each.max(axis=1).min() for each in heights)


def deepest_hub(world, bodies):
    depth = -math.inf
    for car in [body for body in bodies if isinstance(body, physics.Vehicle)]:
        hubs = np.array([wheel.hub_position for wheel in car.wheels])
        if not world.cast_rays(hubs, hubs - (0, 0, 20)).hit.all():  # one is under the ground
            return math.inf
        depth = max([depth, *(depth_in(body, hubs) for body in bodies if body is not car)])
    return depth


def crash(seed, watch=None):
    world, pair, bodies = scene(seed)
    free = [body for body in bodies if body.mass > 0]
    energies = [energies_of(world)]
    while world.time < LONGEST and not all(body.sleeping for body in free):
        if len(energies) == round(BRAKES_AFTER * world.tick_rate):
            for car in [body for body in free if isinstance(body, physics.Vehicle)]:
                car.controls.brake = car.controls.handbrake = 1
        world.step()
        energies.append(energies_of(world))
        if watch:
            watch(world, bodies, energies)
    plain, whole = np.transpose(energies)
    rise = (plain - np.minimum.accumulate(whole)).max()
    speeds = [speed_of(b) + np.linalg.norm(b.angular_velocity) * b._state.reach for b in free]
    return Outcome(pair, rise, whole[0] - whole[-1], deepest_hub(world, bodies), max(speeds))


if __name__ == "__main__":
    seeds, failed, worst = range(*map(int, sys.argv[1:])), 0, 0.0
    for seed in seeds:
        outcome = crash(seed)
        worst = max(worst, outcome.rise / outcome.loss)
        if outcome.faults:
            failed += 1
            print(seed, outcome.faults, outcome, flush=True)
    print(f"{failed} of {len(seeds)} failed; the greatest rise was {worst:.2%} of the loss")
    sys.exit(failed > 0)
