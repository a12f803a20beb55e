"""Brake heat, hill hold and cruise control."""

import math

import numpy as np
import pytest

from tests.drives import NO_LOSSES, acceleration, rolling_mass, start, tow
from tests.support import add_car, flat_world, run, run_until

DISCS = {"brake_heat.enabled": True, "brake_heat.mass": 6}
IRON = 460  # J/(kg K)


def test_a_stop_puts_the_kinetic_energy_into_the_discs_by_the_bias():
    settings = DISCS | NO_LOSSES | {"brake_heat.cooling_time": 10_000}
    world, car = start(settings, speed=30, selector="N", brake=0.2)
    run_until(world, lambda: car.speed < 0.01)
    heat = (car.powertrain.brake_temperatures - car.get("heat.air_temperature")) * 6 * IRON
    assert heat.sum() == pytest.approx(0.5 * rolling_mass(car) * 30**2, rel=0.025)
    assert heat[:2].sum() / heat.sum() == pytest.approx(0.68, rel=0.01)


def test_brakes_do_not_warm_unless_asked():
    world, car = start(speed=30, brake=0.5)
    run(world, 2)
    assert set(car.powertrain.brake_temperatures) == {car.get("heat.air_temperature")}


@pytest.mark.parametrize("left", [0.3, 0.6])
def test_hot_brakes_fade_to_their_share_and_recover_as_they_cool(left):
    light = {"brake_heat.mass": 0.2, "brake_heat.faded_friction": left}
    world, car = start(DISCS | NO_LOSSES | light, speed=50, selector="N", brake=0.2)
    cold = 0.2 * 1.7 * 9.81 * car.mass / rolling_mass(car)
    run_until(world, lambda: car.powertrain.brake_temperatures.min() > 700)
    run(world, 0.2)
    assert -acceleration(world, car) == pytest.approx(left * cold, rel=0.02)

    car.controls.brake = 0
    car.set("brake_heat.cooling_time", 4)
    car.teleport((0, 0, 0), speed=100 / 3.6)
    air = car.get("heat.air_temperature")
    before = car.powertrain.brake_temperatures - air
    run(world, 8)
    assert car.powertrain.brake_temperatures - air == pytest.approx(before / math.e**2, rel=0.01)
    assert not car.powertrain.brake_fades.any()


def test_a_parked_car_stays_awake_until_its_brakes_are_cool():
    world = flat_world(sleep=True)
    car = add_car(world, DISCS | {"brake_heat.cooling_time": 1}, speed=15)
    car.controls.brake = 0.5
    run_until(world, lambda: car.sleeping)
    assert car.powertrain.brake_temperatures.max() < car.get("heat.air_temperature") + 1.01


@pytest.mark.parametrize(("grade", "selector"), [(0.15, "D"), (-0.15, "R")])
def test_hill_hold_keeps_the_brakes_on_for_its_time(grade, selector):
    world, car = start({"assists.hill_hold": True}, grade=grade, brake=0.3, selector=selector)
    run(world, 1)
    car.controls.brake = 0
    assert 2 < run_until(world, lambda: abs(car.speed) > 0.05) < 2.7


@pytest.mark.parametrize("clutch", ["automatic", "converter"])
def test_hill_hold_lets_the_car_pull_away_with_no_rolling_back(clutch):
    rollbacks = []
    for is_on in (False, True):
        settings = {"assists.hill_hold": is_on, "gearbox.clutch": clutch}
        world, car = start(settings, grade=0.22, brake=0.4)
        run(world, 1)
        car.controls.brake, place = 0, car.position[0]
        places = list(run(world, 1, lambda car=car: car.position[0]))
        car.controls.throttle = 0.7
        places += list(run(world, 3, lambda car=car: car.position[0]))
        rollbacks.append(place - min(places))
    assert rollbacks[0] > 0.2
    assert rollbacks[1] < 0.01
    assert car.speed > 2
    assert not car.powertrain.hill_hold_active


def test_hill_hold_does_not_keep_a_car_from_rolling_the_way_it_drives():
    world, car = start({"assists.hill_hold": True}, grade=-0.1, brake=0.3)
    run(world, 1)
    car.controls.brake = 0
    run(world, 0.5)
    assert car.speed > 0.3


@pytest.mark.parametrize(
    ("name", "grade"),
    [("sedan", 0), ("sedan", 0.08), ("sedan", -0.12), ("hatch", 0.05), ("truck", 0.03)],
)
def test_cruise_control_reaches_its_speed_and_holds_it(name, grade):
    world, car = start({"assists.cruise_kmh": 72}, name, 15, grade=grade)
    assert run(world, 25, lambda: car.speed).max() < 21.5
    assert run(world, 5, lambda: car.speed) == pytest.approx(20, abs=0.1)


def test_cruise_control_yields_to_the_throttle_and_a_brake_cancels_it():
    world, car = start(speed=20)
    car.assists.cruise = 20
    car.controls.throttle = 1
    run(world, 3)
    assert car.speed > 24
    car.controls.throttle = 0
    run(world, 20)
    assert car.speed == pytest.approx(20, abs=0.2)
    car.controls.brake = 0.2
    run(world, 0.5)
    car.controls.brake = 0
    run(world, 3)
    assert (car.speed < 18, car.powertrain.cruise_active) == (True, False)
    car.assists.cruise = 20
    run(world, 15)
    assert car.speed == pytest.approx(20, abs=0.2)


def test_a_trailer_brakes_with_hill_hold():
    world, car = start({"assists.hill_hold": True}, grade=0.1, brake=0.5)
    trailer, _ = tow(world, car)
    run(world, 1)
    car.controls.brake = 0
    run(world, 1)
    assert np.all([wheel.applied_brake_torque > 0 for wheel in trailer.wheels])
