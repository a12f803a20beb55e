"""Brakes, the handbrake and ABS."""

import numpy as np
import pytest

from tests.drives import NO_LOSSES, acceleration, rolling_mass, split_world, start, steer
from tests.support import G, add_car, flat_world, run, run_until, speed_of


def brake_torques(car):
    return np.array([wheel.applied_brake_torque for wheel in car.wheels])


def stopping_distance(world, car):
    run_until(world, lambda: speed_of(car) < 0.05)
    return car.position[0]


@pytest.mark.parametrize(("strength", "pedal"), [(1.7, 0.2), (0.5, 1)])
def test_deceleration_in_g_is_the_strength_times_the_pedal(strength, pedal):
    world, car = start(
        NO_LOSSES | {"brakes.strength": strength}, speed=25, selector="N", brake=pedal
    )
    run(world, 1)
    expected = strength * pedal * G * car.mass / rolling_mass(car)
    assert -acceleration(world, car) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(("bias", "first_to_lock"), [(0.9, 0), (0.3, 2)])
def test_bias_shares_the_torque_and_decides_which_axle_locks(bias, first_to_lock):
    world, car = start({"brakes.bias": bias, "assists.abs": False}, speed=25, brake=0.55)
    run(world, 1)
    assert brake_torques(car)[:2].sum() / brake_torques(car).sum() == pytest.approx(bias)
    assert car.wheels[first_to_lock].spin == 0
    assert car.wheels[2 - first_to_lock].slip_ratio > -0.1


@pytest.mark.parametrize(("strength", "locks"), [(0.3, False), (1.5, True)])
def test_handbrake_acts_on_its_own_wheels_in_spite_of_abs(strength, locks):
    world, car = start({"axle.rear.brakes.handbrake": strength}, speed=20, handbrake=1)
    run(world, 0.5)
    rear = strength * car.wheels[2].radius * car.mass * G / 4
    assert brake_torques(car) == pytest.approx([0, 0, rear, rear])
    assert (car.wheels[2].spin == 0) == locks


def test_abs_stops_shorter_on_wet_asphalt_and_near_the_ideal():
    linear = NO_LOSSES | {"tyre.longitudinal_load_sensitivity": 1}
    locked, pulsed = (
        stopping_distance(
            *start(linear | {"assists.abs": on}, "sedan", 27.8, "asphalt_wet", brake=1)
        )
        for on in (False, True)
    )
    assert locked == pytest.approx(27.8**2 / (2 * G * 0.603), rel=0.03)
    assert 1 <= pulsed / (27.8**2 / (2 * G * 0.72)) < 1.06


def test_abs_keeps_the_steering_on_wet_asphalt():
    swerves = []
    for on in (False, True):
        world, car = start({"assists.abs": on}, speed=25, material="asphalt_wet", brake=1)
        run(world, 0.3)
        steer(car, 6)
        run(world, 2)
        swerves.append(car.position[1])
    assert abs(swerves[0]) < 0.1
    assert swerves[1] > 3


def test_abs_can_be_switched_while_braking_and_for_one_wheel():
    settings = {"assists.abs": False, "axle.rear.brakes.abs": False}
    world, car = start(settings, speed=25, material="asphalt_wet", brake=1)
    run(world, 0.5)
    assert [wheel.spin > 0 for wheel in car.wheels] == [False] * 4
    car.assists.abs = True
    run(world, 0.5)
    assert [wheel.spin > 0 for wheel in car.wheels] == [True, True, False, False]


@pytest.mark.parametrize("select_low", [False, True])
def test_select_low_brakes_an_axle_evenly_on_split_grip(select_low):
    world = split_world("asphalt", "ice")
    unlimited = {"brakes.split_share": 1, "brakes.split_time": 0}
    car = add_car(world, unlimited | {"axle.rear.brakes.select_low": select_low}, speed=25)
    car.controls.brake = 1
    run(world, 0.3)
    gripping, slipping = brake_torques(car)[2:]
    assert gripping == slipping if select_low else gripping > 4 * slipping


def test_braked_tracks_steer_while_they_roll_but_do_not_pivot():
    world = flat_world()
    carrier = add_car(world, name="carrier", speed=12)
    carrier.controls.brake, carrier.controls.steer = 0.3, 1
    assert run(world, 1, lambda: carrier.angular_velocity[2]).max() > 0.1
    carrier.controls.brake = 1
    run(world, 5)
    assert abs(carrier.angular_velocity[2]) < 0.001
