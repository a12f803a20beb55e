"""The manual clutch, gears that a program sets, the transfer case and the lockers."""

import numpy as np
import pytest

from tests.drives import RPM, overall_ratio, split_world, start
from tests.support import add_car, flat_world, run, run_until

MANUAL = {"gearbox.kind": "manual", "gearbox.clutch": "manual", "assists.tcs": False}
TRANSFER = {
    "driveline.low_range": 2.5,
    "driveline.centre_differential": "open",
    "driveline.centre_locker": True,
    "drive.differential": "open",
    "drive.locker": True,
}


def let_in(world, car, seconds):
    for pedal in np.linspace(1, 0, round(seconds * world.tick_rate)):
        car.controls.clutch = pedal
        world.step()


def test_it_is_put_down_in_neutral_at_rest_and_in_gear_at_speed():
    for speed, selector in ((0, "N"), (15, "D")):
        world, car = start(MANUAL, speed=speed)
        run(world, 1)
        assert (car.controls.selector, car.powertrain.stalled) == (selector, False)


@pytest.mark.parametrize(
    ("gear", "throttle", "seconds", "stalls"),
    [(1, 0.3, 1.2, False), (1, 0, 4, False), (1, 0, 0.05, True), (6, 0.3, 1.2, True)],
)
def test_a_start_stalls_in_sixth_or_with_a_dropped_clutch(gear, throttle, seconds, stalls):
    world, car = start(MANUAL, clutch=1, throttle=throttle)
    car.gear = gear
    let_in(world, car, seconds)
    run(world, 2)
    assert car.powertrain.stalled == stalls
    assert (car.speed > 1.8) != stalls


def test_a_slipping_clutch_carries_its_capacity():
    world, car = start(MANUAL | {"engine.inertia": 5}, clutch=1, brake=1)
    car.gear, car.engine_rpm = 6, 5000
    for pedal, share in ((0.95, 0), (0.5, 0.25), (0, 1)):
        car.controls.clutch = pedal
        run(world, 0.1)
        assert car.clutch_torque == pytest.approx(share * 1.6 * 250)


def test_braking_to_rest_in_gear_stalls_and_the_starter_restarts_it():
    world = flat_world(sleep=True)
    car = add_car(world, MANUAL, speed=8)
    car.controls.brake = 0.6
    run(world, 6)
    assert car.powertrain.stalled
    assert car.sleeping
    fuel = car.powertrain.fuel_energy
    car.controls.throttle = car.controls.clutch = 1
    assert run(world, 1, lambda: car.engine_rpm).max() < 0.1
    assert car.powertrain.fuel_energy == fuel
    car.controls.throttle, car.controls.starter = 0, True
    assert 0.3 < run_until(world, lambda: not car.powertrain.stalled) < 1
    run(world, 1)
    assert car.engine_rpm == pytest.approx(800, rel=0.02)


@pytest.mark.parametrize(("speed", "starts"), [(4, True), (0.7, False)])
def test_a_rolling_car_is_bump_started_in_second(speed, starts):
    world, car = start(MANUAL, speed=speed, clutch=1)
    car.gear, car.engine_rpm = 2, 0
    run(world, 0.5)
    assert car.powertrain.stalled
    car.controls.clutch = 0
    run(world, 1)
    assert car.powertrain.stalled != starts


@pytest.mark.parametrize(("grade", "holds"), [(0.045, True), (0.085, False)])
def test_a_stalled_engine_in_first_holds_a_gentle_hill(grade, holds):
    """20 N m of friction through 13.65 to 1 is 830 N, and the tyres add about 1%: 6.5% in all."""
    world, car = start(MANUAL, grade=grade, brake=1)
    car.gear = 1
    run(world, 1)
    car.controls.brake = 0
    run(world, 3)
    assert (abs(car.speed) < 0.01) == holds


def test_a_program_sets_the_gear_and_the_revs_with_no_break_in_the_drive():
    world, car = start(speed=20, throttle=0.5)
    car.gear = 2
    car.engine_rpm = 20 / 0.33 * overall_ratio(car) / RPM
    assert (car.gear, car.engine_rpm) == (2, pytest.approx(4740, rel=0.01))
    assert run(world, 0.3, lambda: car.clutch_torque)[2:].min() > 60
    car.controls.throttle = 0.1
    assert set(run(world, 12, lambda: car.gear)) == {2}
    car.release_gear()
    run(world, 3)
    assert car.gear > 2
    car.gear = -1
    assert car.controls.selector == "R"


@pytest.mark.parametrize(
    ("name", "value"),
    [("gear", 7), ("gear", 1.5), ("gear", -2), ("engine_rpm", -1), ("engine_rpm", np.nan)],
)
def test_a_gear_or_speed_that_cannot_be_is_refused(name, value):
    with pytest.raises(ValueError, match=name):
        setattr(start()[1], name, value)


@pytest.mark.parametrize("hold", [3, 8])
def test_an_automatic_keeps_the_drivers_gear_for_a_while(hold):
    world, car = start({"gearbox.manual_hold": hold}, speed=20, throttle=0.15)
    run(world, 1)
    car.shift(-2)
    world.step()
    chosen = car.gear
    assert run_until(world, lambda: car.gear != chosen) == pytest.approx(hold, abs=0.1)


def test_the_drivers_gear_is_given_up_at_the_redline():
    world, car = start(speed=12, throttle=1)
    car.shift(-5)
    run(world, 3)
    assert car.gear == 2


def test_the_drivers_gear_is_given_up_for_a_stop():
    world, car = start(speed=20)
    car.shift(1)
    car.controls.brake = 1
    run(world, 4)
    assert car.gear == 2


def test_low_range_multiplies_the_ratio_while_driving_and_waits_if_too_fast():
    world, car = start(TRANSFER, "offroader", speed=3, throttle=0.2)
    car.gear = 1
    run(world, 1)
    car.controls.low_range = True
    run(world, 1.5)
    assert car.engine_rpm * RPM / car.wheels[0].spin == pytest.approx(4.7 * 4.3 * 2.5, rel=0.01)
    car.controls.low_range = False
    car.teleport((0, 0, 0), speed=34)
    car.controls.throttle, car.controls.low_range = 0, True
    run(world, 0.5)
    assert not car.powertrain.low_range
    car.controls.brake = 0.3
    run_until(world, lambda: car.powertrain.low_range)
    assert car.speed == pytest.approx(
        5200 * RPM / (0.8 * 4.3 * 2.5) * car.wheels[0].radius, rel=0.03
    )


def test_lockers_join_the_wheels_while_driving_and_let_go_again():
    world = split_world("asphalt", "ice")
    car = add_car(world, TRANSFER, "offroader")
    car.controls.throttle = 0.6

    def spins():
        run(world, 0.7)
        return np.reshape([wheel.spin for wheel in car.wheels], (2, 2))

    assert np.ptp(spins()) > 10
    car.controls.centre_lock = True
    front, rear = spins()
    assert front.mean() == pytest.approx(rear.mean(), abs=0.05)
    assert np.ptp(front) > 10
    car.controls.axle_lock = True
    assert np.ptp(spins()) < 0.05
    car.controls.centre_lock = car.controls.axle_lock = False
    assert np.ptp(spins()) > 10


@pytest.mark.parametrize(
    ("throttle", "coast", "lock"), [(0.6, 0.05, 0.3), (0, 0.05, 0.05), (0, 0.2, 0.2), (0, -1, 0.3)]
)
def test_a_limited_slip_locks_by_its_power_or_its_coast_ramps(throttle, coast, lock):
    settings = {"drive.preload": 0, "drive.lock": 0.3, "drive.coast_lock": coast}
    world, car = start(settings | {"engine.torque": 150}, "coupe", 8, throttle=throttle, steer=0.6)
    car.gear = 3
    run(world, 1.5)
    inner, outer = (wheel.applied_drive_torque for wheel in car.wheels[2:])
    assert (inner + outer > 0) == bool(throttle)
    assert inner - outer == pytest.approx(lock * abs(inner + outer), rel=0.02)
