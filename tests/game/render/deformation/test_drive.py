"""The sedan on the proving ground: over the bumps, off the ramp, and stopped on a log."""

import numpy as np
import pytest

import physics
from game.level import load_level
from tests.support import add_car


def start(studio, station, speed):
    level, world = load_level("proving_ground"), physics.World()
    level.add_to(world)
    place = level.stations[station]
    car = add_car(world, position=place.position, heading=place.heading, speed=speed)
    studio.watch(world, car)
    return car


def drive_to(studio, car, x, speed):
    """The deepest drawn dent and the physical compression of a front tyre, each tick."""
    wheel, record = car.wheels[0], []
    while wheel.hub_position[0] < x:
        assert studio.world.time < 30
        car.controls.throttle = np.clip(0.2 + speed - car.speed, 0, 1)
        car.controls.brake = np.clip(car.speed - speed - 0.2, 0, 1)
        studio.base.camera.set_pos(*car.position)
        studio.run(1 / 60)
        record.append((studio.contacts(wheel)[:, 1].max(initial=0), wheel.deflection))
    return np.array(record).T


def test_over_the_bumps_the_dent_follows_the_compression(studio):
    drawn, physical = drive_to(studio, start(studio, "bumps", 6), x=52, speed=6)
    assert np.ptp(physical) > 0.02
    assert np.quantile(abs(drawn - physical), 0.95) < 0.004


def test_off_the_ramp_the_tyre_is_round_and_then_lands_flat(studio):
    car = start(studio, "ramp", 18)
    drive_to(studio, car, x=144, speed=18)
    assert studio.movement(car.wheels[0]).max() < 0.001
    drawn, physical = drive_to(studio, car, x=175, speed=18)
    assert drawn.max() > 0.05
    assert drawn.max() == pytest.approx(physical.max(), rel=0.25)


def test_stopped_on_the_log_the_tyre_wraps_it(studio):
    car = start(studio, "log", 1.5)
    drive_to(studio, car, x=17.9, speed=1.2)
    car.controls.throttle, car.controls.brake = 0, 1
    studio.run(2)
    wheel = car.wheels[0]
    ((_, depth, radius, *_),) = studio.contacts(wheel)
    assert radius == pytest.approx(0.1, rel=0.1)
    assert depth == pytest.approx(wheel.deflection, abs=0.002)
    from_axis = np.linalg.norm(studio.vertices(wheel)[:, [0, 2]] - (18, 0.03), axis=1)
    assert 0.095 < from_axis.min() < 0.101
