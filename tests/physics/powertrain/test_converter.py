"""The torque converter, the turbo and the CVT."""

import math

import numpy as np
import pytest

import physics
from tests.drives import NO_LOSSES, RPM, acceleration, cruise, start
from tests.support import G, run, run_until, spec

FLAT = {"engine.torque_curve": [(0, 1)], "assists.tcs": False}
CONVERTER = FLAT | {"gearbox.clutch": "converter"}
STALL_TEST = CONVERTER | {"brakes.strength": 6}
ATMOSPHERE = 101.325  # kPa


@pytest.mark.parametrize(("torque", "k_factor", "ratio"), [(250, 150, 2.0), (160, 220, 2.4)])
def test_stall_speed_and_torque_come_from_the_curves(torque, k_factor, ratio):
    curves = {
        "engine.torque": torque,
        "converter.capacity_curve": [(0, k_factor), (0.9, 1.4 * k_factor)],
        "converter.ratio_curve": [(0, ratio), (0.5, 1.4), (0.85, 1)],
    }
    world, car = start(STALL_TEST | curves, throttle=1, brake=1)
    run(world, 3)
    assert abs(car.speed) < 1e-3
    assert car.engine_rpm == pytest.approx(k_factor * math.sqrt(torque), rel=0.002)
    at_wheels = sum(wheel.applied_drive_torque for wheel in car.wheels)
    assert at_wheels == pytest.approx(torque * ratio * 3.5 * 3.9 * 0.9, rel=0.002)


def test_a_stall_speed_scales_the_capacity():
    settings = {"gearbox.clutch": "converter", "converter.stall_rpm": 3100, "brakes.strength": 6}
    world, car = start(settings | {"assists.tcs": False}, throttle=1, brake=1)
    run(world, 3)
    assert car.engine_rpm == pytest.approx(3100, rel=0.002)


def test_torque_ratio_and_capacity_follow_their_curves_through_a_launch():
    world, car = start(CONVERTER | {"brakes.strength": 6, "engine.torque": 80}, throttle=1, brake=1)
    car.gear = 1
    run(world, 1.5)
    car.controls.brake = 0
    run(world, 0.15)
    rows = run(
        world,
        4,
        lambda: (car.wheels[0].spin * 3.5 * 3.9, car.engine_rpm, car.clutch_torque),
    )
    turbine, rpm, out = rows.T
    speed_ratio = turbine / RPM / rpm
    assert speed_ratio.min() < 0.3
    assert speed_ratio.max() > 0.9
    within = speed_ratio < 0.8
    k_factor = np.interp(speed_ratio, *np.array(car.get("converter.capacity_curve")).T)
    ratio = np.interp(speed_ratio, *np.array(car.get("converter.ratio_curve")).T)
    expected = 0.9 * ratio * (rpm / k_factor) ** 2
    assert out[within] == pytest.approx(expected[within], rel=0.01)


def test_it_creeps_at_idle_with_its_stall_torque_and_up_to_its_idle_speed():
    world, car = start(CONVERTER | NO_LOSSES, brake=1)
    run(world, 1)
    assert car.engine_rpm == pytest.approx(800, rel=0.002)
    creep = 0.9 * 2.0 * (800 / 150) ** 2
    assert car.clutch_torque == pytest.approx(creep, rel=0.01)
    car.controls.brake = 0
    run(world, 15)
    assert car.speed == pytest.approx(800 * RPM / (3.5 * 3.9) * 0.33, rel=0.03)


def test_creep_holds_the_car_on_the_grade_that_its_torque_balances():
    force = 0.9 * 2.0 * (800 / 150) ** 2 * 3.5 * 3.9 / 0.33
    grade = math.tan(math.asin(force / (1500 * G)))
    for share, way in ((0.85, 1), (1.15, -1)):
        world, car = start(CONVERTER | NO_LOSSES, grade=share * grade)
        run(world, 3)
        assert way * car.speed > 0.1


def test_lockup_ends_the_slip_saves_fuel_and_opens_for_a_stop():
    used = []
    for gear in (0, 2):
        world, car = start(CONVERTER | {"converter.lockup_gear": gear}, speed=20, grade=0.05)
        cruise(world, car, 20, 10)
        before = car.powertrain.fuel_energy
        cruise(world, car, 20, 3)
        used.append(car.powertrain.fuel_energy - before)
        assert (car.powertrain.speed_ratio == pytest.approx(1, abs=1e-3)) == bool(gear)
    assert used[1] < 0.98 * used[0]
    car.controls.throttle, car.controls.brake = 0, 0.6
    assert run(world, 5, lambda: car.engine_rpm).min() > 750
    assert car.powertrain.lockup == 0


def test_a_converter_changes_gear_without_cutting_the_drive():
    world, car = start(CONVERTER | {"engine.torque": 150}, speed=8, throttle=1)
    run(world, 0.5)
    gears, torques = run(world, 12, lambda: (car.gear, car.wheels[0].applied_drive_torque)).T
    assert list(np.unique(gears)) == [1, 2, 3]
    assert torques.min() > 0.5 * 0.8 * 150 * 0.9 * 1.42 * 3.9


def test_the_pickup_changes_up_on_a_hill_in_low_range():
    """A cut in the drive would cost it too much speed there, but a converter makes none."""
    world, car = start(name="pickup", grade=0.3, throttle=1, low_range=True)
    run(world, 3)
    assert car.powertrain.low_range
    assert car.gear > 2


def test_the_pickup_stalls_its_converter_at_the_stated_speed_in_either_range():
    world, car = start({"brakes.torque": 1e5, "assists.tcs": False}, "pickup", brake=1, throttle=1)
    for is_low, ratio in ((False, 3.6 * 3.9), (True, 3.6 * 3.9 * 2.57)):
        car.controls.low_range = is_low
        run(world, 6)
        at_the_wheels = sum(wheel.applied_drive_torque for wheel in car.wheels)
        assert car.engine_rpm == pytest.approx(2200, rel=0.005)
        assert at_the_wheels == pytest.approx(500 * 0.87 * 2 * ratio, rel=0.005)


def test_a_loose_converter_changes_up_before_the_limiter():
    settings = {"converter.stall_rpm": 4000, "converter.lockup_gear": 0}
    world, car = start(CONVERTER | settings | {"engine.torque": 150}, throttle=1, grade=0.1)
    assert run(world, 10, lambda: car.engine_rpm).max() < 6490
    assert car.gear > 1


@pytest.mark.parametrize(
    ("key", "value", "cure"),
    [
        ("converter.ratio_curve", [(0, 2), (0.9, 1.5)], "more power than it takes"),
        ("converter.ratio_curve", [(0.5, 1.2), (0, 2)], "rising order"),
        ("converter.capacity_curve", [(0, 150), (80, 175)], "speed ratios from 0 to 1"),
        ("converter.stall_rpm", 9000, "between engine.idle_rpm"),
        ("engine.torque_table", [(0, 0.4), (1, 0.8)], "give rpm and N m"),
        ("engine.torque_table", [(3000, 200), (2000, 180)], "rising order"),
    ],
)
def test_curves_that_make_no_sense_are_refused(key, value, cure):
    with pytest.raises(physics.SettingError, match=f"{key}: .*{cure}"):
        spec().changed({"gearbox.clutch": "converter", key: value})


def on_the_dyno(settings, rpm):
    """So great a flywheel holds the revs."""
    world, car = start(FLAT | {"engine.inertia": 50} | settings, selector="N")
    car.engine_rpm = rpm
    car.controls.throttle = 1
    return world, car


def test_a_torque_table_is_in_rpm_and_newton_metres():
    table = {"engine.torque_table": [(1000, 100), (4000, 400), (6000, 300)]}
    world, car = start(table, selector="N", throttle=1)
    rpm, torque = run(world, 0.3, lambda: (car.engine_rpm, car.engine_torque)).T
    assert torque == pytest.approx(0.9 * np.interp(rpm, (1e3, 4e3, 6e3), (100, 400, 300)), rel=0.04)
    assert car.powertrain.peak_torque == 400


def test_a_power_limit_caps_the_torque():
    world, car = on_the_dyno({"engine.power_kw": 60}, 5000)
    run(world, 0.1)
    assert car.engine_torque * car.engine_rpm * RPM == pytest.approx(0.9 * 60e3, rel=0.002)


@pytest.mark.parametrize("lag", [0.3, 1.0])
@pytest.mark.parametrize("in_curve", [False, True])
def test_boost_builds_with_its_lag_and_multiplies_the_torque(lag, in_curve):
    turbo = {"turbo.boost_kpa": 80, "turbo.lag": lag, "turbo.in_curve": in_curve}
    world, car = on_the_dyno(turbo, 3000)
    boost, torque = run(world, 3, lambda: (car.powertrain.boost / 1000, car.engine_torque)).T
    expected = 80 * (1 - np.exp(-np.arange(1, 181) / 60 / lag))
    assert boost == pytest.approx(expected, rel=0.002)
    unboosted = 0.9 * 250 / (1 + 80 / ATMOSPHERE if in_curve else 1)
    assert torque == pytest.approx(unboosted * (1 + expected / ATMOSPHERE), rel=0.002)
    car.controls.throttle = 0
    run(world, 0.7)
    assert car.powertrain.boost < 1000


def test_there_is_little_boost_below_the_spool_speed():
    world, car = on_the_dyno({"turbo.boost_kpa": 80, "turbo.lag": 0, "turbo.spool_rpm": 3200}, 2000)
    run(world, 0.05)
    assert car.powertrain.boost == pytest.approx(80e3 * 0.5**2, rel=0.01)


def test_a_cvt_holds_peak_power_while_the_car_gathers_speed():
    curve = {"engine.torque_table": [(1000, 180), (5000, 180), (6500, 100)]}
    world, car = start(NO_LOSSES | curve | {"gearbox.kind": "cvt"}, speed=18, throttle=1)
    run(world, 3)
    speed, before = car.speed, car.powertrain.ratio
    assert run(world, 4, lambda: car.engine_rpm) == pytest.approx(
        5000, rel=0.03
    )  # and the tyres' slip
    assert car.powertrain.ratio < 0.8 * before
    gained = 0.5 * (1500 + 4 * 1.2 / 0.33**2) * (car.speed**2 - speed**2)
    assert gained == pytest.approx(4 * 0.9 * 180 * 5000 * RPM, rel=0.03)


@pytest.mark.parametrize("sweep", [1.5, 4])
def test_a_cvt_takes_its_sweep_time_and_keeps_within_its_range(sweep):
    world, car = start({"gearbox.kind": "cvt", "gearbox.sweep_time": sweep}, speed=20)
    run(world, 2)
    assert car.powertrain.ratio == pytest.approx(0.7 * 3.9, rel=0.001)
    car.controls.throttle = 1
    run(world, 0.5)
    assert car.powertrain.ratio == pytest.approx(0.7 * 3.9 * 5 ** (0.5 / sweep), rel=0.01)
    car.controls.throttle, car.controls.brake = 0, 0.4
    run_until(world, lambda: car.speed < 0.01)
    run(world, sweep)
    assert car.powertrain.ratio == pytest.approx(3.5 * 3.9, rel=0.001)
    car.controls.throttle, car.controls.brake = 0.5, 0
    run(world, 1)
    assert acceleration(world, car) > 1
