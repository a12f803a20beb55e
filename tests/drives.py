"""Ways of driving that the powertrain, chassis and garage tests share."""

import math

import numpy as np

import physics
from tests.support import G, add_car, add_plane, flat_world, run

RPM = math.pi / 30  # rad/s
AIR = 1.2  # kg/m3
NO_LOSSES = {"aero.drag_area": 0, "tyre.rolling_resistance": 0}


def start(settings=None, name="sedan", speed=0.0, material="asphalt", grade=0.0, **controls):
    """A world, and a vehicle in it with those controls set."""
    world = flat_world(material, grade)
    car = add_car(world, settings, name, speed=speed)
    for control, value in controls.items():
        setattr(car.controls, control, value)
    return world, car


def split_world(left, right, **options):
    world = physics.World(sleep=False, **options)
    add_plane(world, left, y=(0, 3000))
    add_plane(world, right, y=(-3000, 0))
    return world


def tow(world, tractor, settings=None, name="trailer"):
    trailer = add_car(world, settings, name, position=tractor.position - (40, 0, 0))
    return trailer, world.hitch(tractor, trailer)


def cruise(world, car, speed, seconds, sample=None):
    """As `run`, with the pedals holding a speed."""
    held = car.controls.throttle

    def hold():
        nonlocal held
        lag = abs(speed) - abs(car.speed)
        held = min(max(held + 0.6 * lag * world.tick_length, 0), 1)
        car.controls.throttle, car.controls.brake = held + 0.5 * lag, -0.2 * (lag + 0.5)
        return sample() if sample else 0

    return run(world, seconds, hold)


def steer(car, degrees):
    car.controls.steer = math.radians(degrees) / car.steer_lock


def steady_turn(settings=None, degrees=2.0, speed=20.0, name="sedan"):
    world, car = start(settings, name, speed)
    steer(car, degrees)
    cruise(world, car, speed, 5)
    return car


def acceleration(world, car, seconds=0.5):
    before = car.speed
    run(world, seconds)
    return (car.speed - before) / seconds


def yaw_rate(car):
    return car.angular_velocity[2]


def lateral_g(car):
    return (
        sum(wheel.force for wheel in car.wheels)
        @ np.cross((0, 0, 1), car.rotation[:, 0])
        / (car.mass * G)
    )


def body_slip(car):
    """Degrees by which it moves to the left of where it points."""
    forward, left, _ = car.rotation.T @ car.velocity
    return math.degrees(math.atan2(left, forward))


def roll(car):
    """Degrees, positive leaning to the right."""
    return math.degrees(math.asin(car.rotation[2, 1]))


def understeer(car):
    """Degrees of steer beyond the turn's geometry, per g."""
    extra = car.controls.steer * car.steer_lock - car.wheelbase * yaw_rate(car) / car.speed
    return math.degrees(extra) / lateral_g(car)


def rolling_mass(car, ratio=0.0):
    """The mass that a force at the treads must speed up, with the engine at that overall ratio."""
    spinning = sum(wheel.inertia for wheel in car.wheels) + car.get("engine.inertia") * ratio**2
    return car.mass + spinning / car.wheels[0].radius ** 2


def overall_ratio(car):
    return car.get("gearbox.ratios")[car.gear - 1] * car.get("gearbox.final_drive")
