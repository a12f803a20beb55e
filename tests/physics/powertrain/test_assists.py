"""Traction control and stability control."""

import numpy as np
import pytest

from tests.drives import body_slip, cruise, split_world, start, steer
from tests.support import add_car, flat_world, run, run_until


@pytest.mark.parametrize("name", ["sedan", "hatch"])
@pytest.mark.parametrize("wheel_rate", [60, 240])
@pytest.mark.parametrize(("material", "peak"), [("asphalt_wet", 0.107), ("ice", 0.19)])
def test_traction_control_holds_the_slip_near_the_curves_peak(name, wheel_rate, material, peak):
    world = flat_world(material, wheel_rate=wheel_rate)
    car = add_car(world, name=name, speed=4)
    car.controls.throttle = 1
    run(world, 1.2)
    slips = run(world, 1, lambda: car.wheels[0].slip_ratio)
    assert car.tcs_active
    assert 0.5 * peak < slips.min() <= slips.max() < 1.2 * peak


def test_traction_control_is_no_slower_and_can_be_switched_while_driving():
    world, car = start(material="snow", throttle=1)
    unaided_world, unaided = start({"assists.tcs": False}, material="snow", throttle=1)
    run(world, 5)
    run(unaided_world, 5)
    assert car.speed > 1.1 * unaided.speed
    car.assists.tcs = False
    run(world, 1)
    assert car.wheels[0].slip_ratio > 0.6


def test_traction_control_brakes_the_wheel_on_ice_so_that_the_other_pulls():
    speeds = []
    for on in (False, True):
        world = split_world("asphalt", "ice")
        car = add_car(world, {"assists.tcs": on})
        car.controls.throttle = 1
        run(world, 2)
        speeds.append(car.speed)
    assert car.wheels[1].applied_brake_torque > 5 * car.wheels[0].applied_brake_torque
    assert speeds[1] > 3 * speeds[0]


@pytest.mark.parametrize("on", [False, True])
def test_traction_control_keeps_regeneration_from_locking_the_wheels_on_ice(on):
    world, car = start({"assists.tcs": on}, "hatch", speed=15, material="ice")
    run(world, 2)
    assert (car.wheels[0].slip_ratio > -0.19) == on


@pytest.mark.parametrize("on", [False, True])
def test_stability_control_catches_power_oversteer(on):
    world, car = start({"assists.esc": on}, "coupe", 15, "asphalt_wet", throttle=1)
    steer(car, 5)
    most = np.abs(run(world, 4, lambda: body_slip(car))).max()
    assert most < 12 if on else most > 45


@pytest.mark.parametrize("on", [False, True])
def test_stability_control_keeps_a_stop_on_split_grip_straight(on):
    world = split_world("asphalt", "ice")
    car = add_car(
        world, {"assists.esc": on, "brakes.split_share": 1, "brakes.split_time": 0}, speed=27.8
    )
    car.controls.brake = 1
    most = np.abs(run(world, 2.5, lambda: body_slip(car))).max()
    assert most < 6 if on else most > 30


def test_stability_control_tightens_a_turn_that_is_running_wide():
    times = []
    for on in (False, True):
        world, car = start({"assists.esc": on}, speed=22, material="asphalt_wet", throttle=0.5)
        steer(car, 12)
        times.append(run_until(world, lambda car=car: car.heading > 1.5))
    assert times[1] < 0.9 * times[0]


@pytest.mark.parametrize("name", ["sedan", "coupe", "offroader", "truck"])
@pytest.mark.parametrize(("speed", "degrees"), [(7, 15), (25, 1.5)])
def test_stability_control_leaves_ordinary_cornering_alone(name, speed, degrees):
    world, car = start({"assists.esc": True}, name, speed)
    for share in np.linspace(0, 1, 10):
        steer(car, share * degrees)
        assert not cruise(world, car, speed, 0.2, lambda: car.esc_active).any()
