import numpy as np
import pytest

import physics
from tests.support import add_car, run


def spinning_in_the_air(spin):
    world = physics.World(gravity=(0, 0, 0), sleep=False)
    car = add_car(world, {"tyre.rolling_resistance": 0})
    car.controls.selector = "N"
    run(world, 2)
    for wheel in car.wheels:
        wheel.spin = spin
    run(world, 0.05)
    car.angular_velocity = (0, 0, 0.2)
    engine = car.get("engine.inertia") * car.engine_rpm * np.pi / 30  # it turns as the wheels do
    return world, car, engine + spin * sum(wheel.inertia for wheel in car.wheels)


@pytest.mark.parametrize("spin", [100, -50])
def test_car_that_yaws_in_the_air_rolls_as_its_wheels_precess(spin):
    world, car, momentum = spinning_in_the_air(spin)
    rate = abs(momentum) / np.sqrt(car.inertia[0] * car.inertia[2])  # rad/s of nutation
    run(world, 1)
    expected = 0.2 * momentum / car.inertia[0] * np.sin(rate) / rate
    assert (car.angular_velocity @ car.rotation)[0] == pytest.approx(expected, rel=0.05)


def test_nutation_gains_no_energy():
    world, car, _ = spinning_in_the_air(300)
    energy = run(world, 60, lambda: car.inertia @ (car.angular_velocity @ car.rotation) ** 2)
    assert energy.max() < 1.005 * energy[0]
