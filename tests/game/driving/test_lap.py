"""A lap of the proving ground's lane: the bumps, the kerb and the ramp."""

import numpy as np
import pytest

import physics
from game.driving.driver import Driver, Route
from game.level import load_level
from tests.support import add_car, run, speed_of


@pytest.mark.parametrize("contact", ["shape", "ray"])
def test_lap_over_bumps_kerb_and_ramp_ends_upright_and_still(contact):
    world, level = physics.World(sleep=False), load_level("proving_ground")
    level.add_to(world)
    start = np.array(level.spawn.position)
    car = add_car(world, {"tyre.contact": contact}, position=start, heading=level.spawn.heading)
    ahead = car.rotation[:, 0]
    kerb, ramp = ((level.stations[name].position - start) @ ahead for name in ("kerb", "ramp"))
    driver = Driver(car, Route([start, start + 400 * ahead]), 5)
    history = []
    while (distance := (car.position - start) @ ahead) < ramp + 90:
        assert world.time < 60
        driver.speed = 5 if distance < ramp else 16
        driver.update()
        world.step()
        is_flying = not any(wheel.grounded for wheel in car.wheels)
        history.append((distance, car.wheels[0].hub_position[2] - start[2], is_flying))
    car.controls.throttle, car.controls.brake = 0, 1
    run(world, 7)

    distance, hub, flying = np.array(history).T
    lift = hub - hub[0]
    assert lift[distance < kerb].max() > 0.04
    assert lift[(kerb < distance) & (distance < ramp)].max() > 0.11
    assert flying[distance > ramp].sum() * world.tick_length > 0.3
    assert car.rotation[2, 2] > 0.999
    assert speed_of(car) < 0.001
