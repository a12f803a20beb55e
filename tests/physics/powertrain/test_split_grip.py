import math

import numpy as np
import pytest

import physics
from game.driving.driver import Driver, Route
from tests.support import G, add_car, add_plane, speed_of

CARS = ["sedan", "coupe", "hatch", "offroader", "roadster", "racer", "pickup", "truck"]


def stop(name, left, right, settings=None):
    """From 100 km/h with ABS alone: metres, and the greatest yaw in degrees."""
    world = physics.World()
    add_plane(world, left, y=(0, 500))
    add_plane(world, right, y=(-500, 0))
    assists = {"assists.abs": True, "assists.esc": False}
    car = add_car(world, assists | (settings or {}), name, speed=100 / 3.6)
    driver, yaw = Driver(car, Route(np.array([(0, 0), (2000, 0)])), 100 / 3.6), 0.0
    while speed_of(car) > 0.5:
        driver.update()
        car.controls.throttle, car.controls.brake = 0, 1
        world.step()
        yaw = max(yaw, abs(math.degrees(car.heading)))
    return car.position[0], yaw


@pytest.mark.parametrize("name", CARS)
def test_abs_keeps_a_car_straight_on_split_grip_and_uses_the_better_side(name):
    """As shipped, and as a file that says nothing of select-low would have it."""
    on_ice, _ = stop(name, "ice", "ice")
    for sides, settings in (
        (("asphalt", "ice"), {}),
        (("ice", "asphalt"), {}),
        (("asphalt", "ice"), {"brakes.select_low": False}),
    ):
        distance, yaw = stop(name, *sides, settings)
        assert yaw < 10
        assert distance < 0.5 * on_ice


def test_abs_keeps_tracks_straight_on_split_grip():
    assert stop("carrier", "asphalt", "ice")[1] < 10


def test_with_no_share_it_brakes_as_on_the_worse_side():
    distance, yaw = stop("sedan", "asphalt", "ice", {"brakes.split_share": 0})
    assert distance == pytest.approx(stop("sedan", "ice", "ice")[0], rel=0.05)
    assert yaw < 2


def test_yaw_moment_builds_in_the_split_time():
    world = physics.World()
    add_plane(world, "asphalt", y=(0, 500))
    add_plane(world, "ice", y=(-500, 0))
    car = add_car(world, {"brakes.split_time": 2.0, "assists.abs": True}, speed=20)
    car.controls.brake = 1
    while world.time < 0.5:
        world.step()
    left, right = car.wheels[:2]
    spare = left.load * (left.friction.longitudinal.capacity - right.friction.longitudinal.capacity)
    extra = right.longitudinal_force - left.longitudinal_force
    assert extra == pytest.approx(0.6 * 0.5 / 2 * spare, abs=0.01 * car.mass * G)


def test_even_ground_is_left_alone():
    plain = stop("sedan", "asphalt", "asphalt", {"brakes.split_share": 0})
    assert stop("sedan", "asphalt", "asphalt") == pytest.approx(plain, abs=1e-6)
