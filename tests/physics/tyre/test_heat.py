"""Heat, wear and punctures, against the conservation of energy and the gas law."""

import math

import numpy as np
import pytest
from scipy.linalg import expm

from tests import drives
from tests.physics.tyre.rig import Rig
from tests.support import add_car, flat_world, on_tir, run

ON = {"heat.enabled": True}
INSULATED = ON | {"heat.air_cooling": 0, "heat.road_cooling": 0}
LAWS = pytest.mark.parametrize("tyres", [{}, on_tir()], ids=["preset", "tir"])


def area(wheel):
    return 2 * math.pi * wheel.radius * wheel.settings.tyre.width


def stored_heat(wheel):
    """J above the air's 20 degrees."""
    tread, carcass = np.mean(wheel.tread_temperatures) - 20, wheel.carcass_temperature - 20
    return area(wheel) * (4000 * tread + 25_000 * carcass)


def test_it_is_off_by_default():
    wheel = drives.steady_turn(degrees=6).wheels[1]
    assert wheel.tread_temperatures == (20, 20, 20)
    assert (wheel.tyre_wear, wheel.tyre_pressure) == (0, pytest.approx(230e3))


@LAWS
@pytest.mark.parametrize("steer", [0, 0.3])
def test_the_energy_that_a_coasting_car_loses_is_the_heat_in_its_tyres(tyres, steer):
    settings = tyres | INSULATED | {"heat.slip_share": 1, "aero.drag_area": 0}
    world, car = drives.start(settings, speed=25, selector="N", steer=steer)

    def energies():
        turning = 2550 * drives.yaw_rate(car) ** 2
        spinning = sum(wheel.inertia * wheel.spin**2 for wheel in car.wheels)
        kinetic = (car.mass * car.velocity @ car.velocity + turning + spinning) / 2
        return np.array([kinetic, sum(stored_heat(wheel) for wheel in car.wheels)])

    run(world, 2)
    before = energies()
    run(world, 4)
    kinetic, heat = energies() - before
    assert heat > 10_000
    assert heat == pytest.approx(-kinetic, rel=0.02)


def test_a_warm_tyre_cools_as_two_masses_do():
    rig = Rig(ON | {"heat.preheat": 60, "heat.road_cooling": 0}, rate=100)
    rig.move(25).run(30)
    flows = np.array([[-70 - 120, 120], [120, -70 - 120]]) / [[4000], [25_000]]
    measured = rig.wheel.tread_temperatures[1], rig.wheel.carcass_temperature
    assert measured == pytest.approx(20 + expm(30 * flows) @ (60, 60), abs=0.2)


def test_pressure_follows_the_gas_law():
    rig = Rig(INSULATED | {"heat.preheat": 50})
    assert rig.wheel.tyre_pressure == pytest.approx(331_325 * 343.15 / 293.15 - 101_325)


@LAWS
def test_grip_is_best_inside_its_window(tyres):
    def force(degrees):
        heat = {"heat.best_temperature": 20 - degrees}
        rig = Rig(tyres | ON | heat | {"heat.tread_capacity": 1e6})
        return rig.move(20, -0.2).run(0.2)[-1, 0]

    assert force(-50) / force(0) == pytest.approx(0.875, abs=0.003)
    assert force(50) / force(0) == pytest.approx(0.875, abs=0.003)


def test_wear_is_the_work_of_slip_and_costs_grip_until_the_tyre_is_renewed():
    rig = Rig(ON | {"heat.tread_life": 0.2, "heat.temperature_loss": 0, "heat.slip_share": 0})
    forces = -rig.move(20, -1).run(1)[:, 0]
    wear = forces.mean() * 20 / (0.2e6 * area(rig.wheel))
    assert 0.3 < wear < 1
    assert rig.wheel.tyre_wear == pytest.approx(wear, rel=0.01)
    assert forces[-1] / forces[5] == pytest.approx(1 - 0.25 * wear, rel=0.01)
    rig.wheel.renew_tyre()
    assert -rig.run(0.012)[-1, 0] == pytest.approx(forces[5], rel=0.01)


def strips(settings):
    world, car = drives.start(ON | settings, speed=30)
    drives.cruise(world, car, 30, 10)
    return np.array([wheel.tread_temperatures for wheel in car.wheels[2:]]).T


def test_camber_and_pressure_can_be_read_across_the_tread():
    inner, _, outer = strips({"suspension.camber_deg": -4})
    assert (inner > outer + 0.1).all()
    for kpa, sign in [(330, 1), (140, -1)]:
        inner, middle, outer = strips({"tyre.pressure_kpa": kpa})
        assert (sign * (middle - (inner + outer) / 2) > 0.05).all()


def test_hard_cornering_heats_the_outer_shoulder_of_the_outer_tyre():
    inside, outside = drives.steady_turn(ON, 6).wheels[:2]
    assert outside.tread_temperatures[2] > outside.tread_temperatures[0] + 5
    assert outside.tread_temperatures[2] > max(inside.tread_temperatures)


@LAWS
def test_a_punctured_tyre_sinks_and_drags_until_it_is_renewed(tyres):
    world = flat_world()
    car = add_car(world, tyres, speed=15)
    run(world, 1)
    flat, whole = car.wheels[:2]
    flat.puncture(1)
    run(world, 1)
    assert flat.tyre_pressure == pytest.approx(0.05 * 230e3, rel=0.05)
    run(world, 2)
    assert flat.punctured
    assert not whole.punctured
    assert flat.hub_position[2] < whole.hub_position[2] - 0.03
    assert flat.moment[1] / flat.load < 2 * whole.moment[1] / whole.load < 0
    flat.renew_tyre()
    run(world, 3)
    assert flat.hub_position[2] == pytest.approx(whole.hub_position[2], abs=0.002)


def test_a_puncture_wakes_a_parked_car_and_a_snapshot_undoes_it():
    world = flat_world(sleep=True)
    car = add_car(world)
    car.controls.brake = 1
    run(world, 3)
    assert car.sleeping
    before, wheel = world.snapshot(), car.wheels[0]
    wheel.puncture()
    run(world, 15)
    assert wheel.tyre_pressure == 0
    assert car.sleeping
    world.restore(before)
    run(world, 1)
    assert wheel.tyre_pressure == pytest.approx(230e3)
