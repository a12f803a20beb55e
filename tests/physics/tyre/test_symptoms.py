"""The manual's symptom table: each cure lessens its symptom."""

import numpy as np
import pytest

from tests.support import add_car, flat_world, run

UNAIDED = {"assists.abs": False, "assists.tcs": False, "assists.esc": False}


def scene(settings, material="asphalt", grade=0.0, speed=0.0, **controls):
    world = flat_world(material, grade, tick_rate=200)
    car = add_car(world, UNAIDED | settings, position=(0, 0, 1), speed=speed)
    for name, value in controls.items():
        setattr(car.controls, name, value)
    return world, car


def wheelspin(settings):
    world, car = scene(settings, "asphalt_wet", throttle=1)
    return run(world, 2, lambda: car.wheels[0].slip_speed).mean()


def body_slip(settings):
    world, car = scene({"axle.rear.tyre.lateral_grip": 0.85} | settings, speed=30, steer=0.1)
    return np.abs(run(world, 3, lambda: car.velocity @ car.rotation[:, 1])).max()


def turning_radius(settings):
    world, car = scene({"tyre.lateral_grip": 0.4} | settings, speed=20, steer=0.2)
    run(world, 1.5)
    return np.linalg.norm(car.velocity) / car.angular_velocity[2]


def steering_delay(settings):
    world, car = scene(settings, speed=12, steer=0.02)
    yaw_rate = run(world, 1, lambda: car.angular_velocity[2])
    return np.argmax(yaw_rate > 0.63 * yaw_rate[-1])


def jitter(settings):
    world, car = scene({"anchor.damping": 0} | settings, brake=1)
    car.angular_velocity = (0, 0, 0.05)
    return np.abs(run(world, 0.6, lambda: car.angular_velocity[2])[40:]).max()


def creep(settings):
    world, car = scene({"anchor.strength": 0.1} | settings, grade=0.3, brake=1)
    run(world, 3)
    return abs(car.speed)


def locking(settings):
    world, car = scene({"brakes.strength": 3} | settings, speed=25, brake=0.6)
    return -run(world, 1, lambda: [wheel.slip_ratio for wheel in car.wheels]).mean()


@pytest.mark.parametrize(
    ("symptom", "cure"),
    [
        (wheelspin, {"tyre.longitudinal_grip": 1.8}),
        (wheelspin, {"assists.tcs": True}),
        (body_slip, {"axle.rear.tyre.lateral_grip": 1.1}),
        (body_slip, {"axle.front.suspension.anti_roll": 90_000}),
        (turning_radius, {"tyre.lateral_grip": 0.9}),
        (steering_delay, {"tyre.lateral_stiffness": 1.6}),
        (steering_delay, {"tyre.lateral_relaxation": 0.05}),
        (jitter, {"anchor.damping": 1}),
        (creep, {"anchor.strength": 1}),
        (locking, {"brakes.strength": 1.5}),
        (locking, {"assists.abs": True}),
    ],
)
def test_cure_lessens_its_symptom(symptom, cure):
    assert symptom(cure) < 0.9 * symptom({})
