"""Cars, and obstacles at known places, for measuring the drawn tyre."""

import numpy as np
import pytest

from game.formats.mesh import box, turned
from tests.support import add_car, flat_world, run

MM = 0.001


def park(studio, world, settings=None, **placement):
    car = add_car(world, settings, **placement)
    car.controls.brake = 1
    run(world, 2.5)
    studio.watch(world, car)
    return car


def hover(studio, steer=0.0, camber=0.0, settings=None):
    """A weightless car with spun wheels, to which a test brings obstacles at known places."""
    world = flat_world(gravity=(0, 0, 0))
    car = add_car(world, {"suspension.camber_deg": camber} | (settings or {}))
    car.position = (0, 0, 1.5)
    car.controls.steer, car.controls.selector = steer, "N"
    for wheel in car.wheels:
        wheel.spin = 3.0
    run(world, 1)
    car.rotation = np.eye(3)
    axle = car.wheels[0].axle
    assert axle[0] == pytest.approx(-np.sin(steer * car.steer_lock), abs=0.07)
    assert axle[2] == pytest.approx(-np.sin(np.radians(camber)), abs=0.06)
    assert car.wheels[0].spin_angle > 0.3
    studio.watch(world, car)
    return car


def add_log(world, centre, radius, length=0.9):
    log = turned([(radius, -length / 2), (radius, length / 2)], 48).moved(centre)
    return world.add_mesh(log.vertices, log.triangles)


def add_block(world, low, high):
    block = box(np.subtract(high, low), np.add(high, low) / 2)
    return world.add_mesh(block.vertices, block.triangles)


def towards(degrees):
    return np.array([np.sin(np.radians(degrees)), 0, -np.cos(np.radians(degrees))])


def inside_log(points, centre, radius):
    return radius - np.linalg.norm((points - centre)[:, [0, 2]], axis=1)


def inside_block(points, low, high):
    return np.minimum(points - low, high - points).min(axis=1)
