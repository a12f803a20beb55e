"""What the wheel rate, a reset and slide stability do to the whole sedan."""

import numpy as np
import pytest

from tests import drives
from tests.support import G, add_car, flat_world, run


def test_each_doubling_of_the_wheel_rate_halves_the_error_of_a_swerve():
    """The substeps are of first order, so successive differences halve too."""

    def heading(rate):
        world = flat_world()
        car = add_car(world, {"simulation.wheel_rate": rate}, speed=25)
        car.controls.steer, car.controls.selector = 0.05, "N"
        run(world, 0.3)
        return car.heading

    coarse, middle, fine = map(heading, (120, 240, 480))
    assert (coarse - middle) / (middle - fine) == pytest.approx(2, rel=0.1)
    assert middle == pytest.approx(fine, rel=0.02)


@pytest.mark.parametrize(("speed", "grade"), [(0, 0.25), (15, 0)])
def test_car_teleported_out_of_a_burnout_drives_on_like_a_new_one(speed, grade):
    def arrival(has_history):
        world = flat_world(grade=grade)
        car = add_car(world, {"assists.tcs": False}, position=(0, 0, 1))
        if has_history:
            car.controls.throttle = car.controls.steer = car.controls.handbrake = 1
            run(world, 2)
            assert car.wheels[0].slip_speed > 5
            car.controls.throttle = car.controls.steer = car.controls.handbrake = 0
        car.controls.brake = speed == 0
        car.teleport((0, 50, 1), heading=1, speed=speed)
        return run(world, 1, lambda: (car.velocity, car.angular_velocity))

    assert arrival(True) == pytest.approx(arrival(False), abs=1e-3)


def test_reset_takes_the_spin_out_of_a_car_that_is_put_down_by_hand():
    def lurch(is_reset):
        world = flat_world()
        car = add_car(world, drives.NO_LOSSES, speed=20)
        car.controls.selector = "N"
        run(world, 0.5)
        car.velocity = (0, 0, 0)
        if is_reset:
            car.group.reset()
        run(world, 2)
        return car.speed, 20 * (1 - car.mass / drives.rolling_mass(car))

    kept, from_the_wheels_momentum = lurch(False)
    assert kept == pytest.approx(from_the_wheels_momentum, rel=0.03)
    assert abs(lurch(True)[0]) < 0.002


@pytest.mark.parametrize(
    ("settings", "factors"),
    [
        ({}, (1.25, 1.25, 2.5)),
        ({"slide_stability.lateral_speed_range": 25}, (1.1, 1.1, 1.6)),
        ({"slide_stability.multiplier": (3, 5, 2)}, (2, 3, 1.5)),
    ],
)
@pytest.mark.parametrize("axis", range(3))
def test_slide_stability_divides_the_turn_that_a_knock_gives_a_sliding_car(settings, factors, axis):
    def turn(is_on):
        world = flat_world("ice", tick_rate=1000, wheel_rate=1000)
        car = add_car(world, {"slide_stability.enabled": is_on} | settings)
        car.velocity = (0, 5, 0)
        world.step()
        before, (arm, push) = car.angular_velocity[axis], np.roll(np.eye(3), -axis, axis=0)[1:]
        car.apply_impulse(100 * push, car.position + arm)
        car.apply_impulse(-100 * push, car.position - arm)
        world.step()
        return car.angular_velocity[axis] - before

    assert turn(False) / turn(True) == pytest.approx(factors[axis], rel=0.02)


def test_slide_stability_slows_the_spin_that_a_rear_axle_without_grip_starts():
    """Sideways on ice, only the front axle's grip turns the car: r' = mu W_front a / I."""

    def yaw_acceleration(is_on):
        world = flat_world("ice")
        settings = {
            "slide_stability.enabled": is_on,
            "tyre.lateral_load_sensitivity": 1,
            "axle.front.tyre.lateral_grip": 1,
            "axle.rear.tyre.lateral_grip": 0,
        }
        car = add_car(world, settings)
        car.velocity = (0, -15, 0)
        return np.diff(run(world, 0.4, lambda: drives.yaw_rate(car)))[6:].mean() * world.tick_rate

    plain = 0.098 * (1500 * G * 1.55 / 2.75) * 1.2 / 2550
    assert yaw_acceleration(False) == pytest.approx(plain, rel=0.02)
    assert yaw_acceleration(True) == pytest.approx(plain / 4, rel=0.02)
