"""Tandem axles share their load."""

import numpy as np
import pytest

from tests.support import add_car, flat_world, run


def loads_over_a_block(name, axle, sides, settings=None):
    """Those of the left wheels, before and after a 10 cm block rises under an axle."""
    world = flat_world()
    car = add_car(world, settings, name)
    car.controls.handbrake = 1
    placed = [wheel.load for wheel in car.wheels[::2]]
    blocks = [
        world.add_box((0.7, 0.8, 0.2), wheel.hub_position * (1, 1, 0) - (0, 0, 0.1), kinematic=True)
        for wheel in car.wheels[2 * axle : 2 * axle + sides]
    ]
    run(world, 1)
    level = np.array([wheel.load for wheel in car.wheels[::2]])
    assert placed == pytest.approx(level, rel=0.03)
    for speed, seconds in ((0.1, 1), (0, 4)):
        for block in blocks:
            block.velocity = (0, 0, speed)
        run(world, seconds)
    return level, np.array([wheel.load for wheel in car.wheels[::2]])


@pytest.mark.parametrize("sides", [1, 2])
@pytest.mark.parametrize(("name", "first"), [("truck", 1), ("semitrailer", 0)])
def test_a_tandems_loads_stay_within_a_tenth_over_a_block(name, first, sides):
    level, raised = loads_over_a_block(name, 1, sides)
    assert level[first:] == pytest.approx(level[first:].mean(), rel=0.03)
    assert raised[first:] == pytest.approx(raised[first:].mean(), rel=0.1)


def test_half_sharing_halves_the_springs_resistance_to_a_block():
    def difference(sharing):
        settings = {f"axle.{axle}.suspension.load_sharing": sharing for axle in ("middle", "rear")}
        settings |= {"suspension.spring_rate": 60_000, "tyre.resting_deflection": 0.005}
        level, raised = loads_over_a_block(
            "truck", 1, 2, settings | {"suspension.bump_stop_load": 0}
        )
        return -np.diff(raised - level)[1]

    assert difference(0.5) == pytest.approx(0.5 * difference(0), rel=0.05)
