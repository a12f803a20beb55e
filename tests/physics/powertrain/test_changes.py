"""Parts that come and go while driving, and their state in snapshots and frames."""

import numpy as np
import pytest

from tests.drives import start
from tests.physics.powertrain.test_energy import POWERTRAINS
from tests.support import add_car, add_cart, flat_world, run, spec

EVERYTHING = {
    "gearbox.clutch": "converter",
    "turbo.boost_kpa": 60,
    "axle.rear.motor.kind": "wheel",
    "brake_heat.enabled": True,
    "assists.cruise_kmh": 90,
}


def state_of(car):
    parts = car.powertrain
    energies = parts.fuel_energy, parts.battery_energy, parts.loss
    return [parts.boost, parts.lockup, parts.ratio, *energies, *parts.brake_temperatures]


def warmed_up():
    world, car = start(EVERYTHING, speed=20, brake=0.6)
    run(world, 1)
    car.controls.brake, car.assists.cruise = 0, 25
    run(world, 1.5)
    return world, car


def test_a_snapshot_carries_every_parts_state():
    world, car = warmed_up()
    snapshot, first = world.snapshot(), run(world, 1, lambda: state_of(car))
    world.restore(snapshot)
    assert np.array_equal(run(world, 1, lambda: state_of(car)), first)


def test_a_frame_shows_every_parts_state_in_another_world():
    world, car = warmed_up()
    assert np.all(state_of(car))
    other = flat_world()
    twin, source = add_car(other, EVERYTHING), world.frames()
    frames = other.frames()
    frames.write(source.read())
    assert state_of(twin) == pytest.approx(state_of(car), rel=1e-6)


@pytest.mark.parametrize("name", POWERTRAINS)
def test_a_part_that_is_taken_off_while_driving_leaves_nothing_behind(name):
    speeds = []
    for settings in ({}, POWERTRAINS[name] | {"brake_heat.enabled": True}):
        world, car = start(settings, speed=15, throttle=0.7)
        run(world, 0.5)
        car.spec = spec()
        run(world, 0.1)
        car.teleport((0, 0, 0), speed=15)
        speeds.append(run(world, 1, lambda car=car: car.speed)[-1])
    assert speeds[1] == pytest.approx(speeds[0], rel=1e-6)


def test_motors_drive_wheels_that_a_program_added():
    world = flat_world()
    motors = {"motor.kind": "wheel", "motor.torque": 5, "motor.inertia": 0.001}
    box, group = add_cart(world, settings=motors | {"tyre.rolling_resistance": 0})
    group.controls.throttle = 1
    run(world, 1)
    spinning = sum(wheel.inertia + 0.001 * 9**2 for wheel in group.wheels) / 0.3**2
    assert box.velocity[0] == pytest.approx(4 * 5 * 9 / 0.3 / (box.mass + spinning), rel=0.03)
