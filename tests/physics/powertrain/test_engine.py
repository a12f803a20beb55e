"""The engine and the electric motor."""

import numpy as np
import pytest

from tests.drives import NO_LOSSES, RPM, acceleration, overall_ratio, rolling_mass, start
from tests.support import run, run_until

FLAT = {"engine.torque_curve": [(0, 1)]}
ONE_GEAR = {"gearbox.ratios": [1.2], "assists.tcs": False} | NO_LOSSES


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"engine.torque": 120},
        {"engine.inertia": 4},
        {"gearbox.efficiency": 0.5},
        {"gearbox.final_drive": 5},
        {"wheel.inertia": 10},
        {"engine.kind": "electric"},
    ],
    ids=str,
)
def test_acceleration_is_the_geared_torque_over_the_rolling_mass(change):
    world, car = start(FLAT | ONE_GEAR | change, speed=20, throttle=1)
    run(world, 1)
    ratio = overall_ratio(car)
    force = car.get("engine.torque") * car.get("gearbox.efficiency") * ratio / car.wheels[0].radius
    assert acceleration(world, car) == pytest.approx(force / rolling_mass(car, ratio), rel=0.015)


def test_torque_follows_its_curve():
    curve = [(0, 0.3), (0.5, 1), (1, 0.6)]
    settings = {"engine.torque_curve": curve, "gearbox.efficiency": 1, "engine.inertia": 1}
    world, car = start(settings, selector="N", throttle=1)
    revs = run(world, 2, lambda: car.engine_rpm)
    torque = np.diff(revs) * RPM / world.tick_length
    expected = car.get("engine.torque") * np.interp(revs[1:] / car.redline_rpm, *np.array(curve).T)
    assert revs[-1] > 0.6 * car.redline_rpm
    assert torque == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(("idle", "redline"), [(800, 6500), (1200, 4000)])
def test_revs_stop_at_the_limiter_and_fall_back_to_idle(idle, redline):
    world, car = start(
        {"engine.idle_rpm": idle, "engine.redline_rpm": redline}, selector="N", throttle=1
    )
    assert run(world, 2, lambda: car.engine_rpm).max() == pytest.approx(redline)
    car.controls.throttle = 0
    revs = run(world, 6, lambda: car.engine_rpm)
    assert revs.min() > 0.99 * idle
    assert revs[-1] == pytest.approx(idle, rel=0.01)


@pytest.mark.parametrize("braking", [0.1, 0.4])
def test_engine_brakes_at_the_redline_by_its_share_of_the_peak(braking):
    settings = ONE_GEAR | {"engine.braking": braking, "engine.redline_rpm": 4200}
    world, car = start(settings, speed=31)
    run(world, 0.3)
    force = braking * car.get("engine.torque") * overall_ratio(car) / car.wheels[0].radius
    slowing = force / rolling_mass(car, overall_ratio(car))
    assert -acceleration(world, car, 0.2) == pytest.approx(slowing, rel=0.03)


def test_motor_regenerates_down_to_rest_and_does_not_run_backward():
    world, car = start(NO_LOSSES, "hatch", speed=15)
    run(world, 0.5)
    ratio = overall_ratio(car)
    force = car.get("engine.braking") * car.get("engine.torque") * ratio / car.wheels[0].radius
    assert -acceleration(world, car) == pytest.approx(force / rolling_mass(car, ratio), rel=0.015)
    speeds = run(world, 25, lambda: car.speed)
    assert speeds.min() > -0.005
    assert speeds[-1] < 0.005


def test_motor_pulls_from_rest_with_no_idle_and_no_clutch_slip():
    world, car = start(name="hatch")
    run(world, 0.5)
    assert car.engine_rpm < 0.1
    car.controls.throttle = 0.5
    run(world, 0.5)
    assert car.engine_rpm * RPM == pytest.approx(car.wheels[0].spin * overall_ratio(car), rel=0.01)
    assert car.speed > 0.5


def test_vehicle_with_no_engine_stays_where_it_is():
    world, car = start({"engine.kind": "none"}, throttle=1)
    run(world, 1)
    assert abs(car.speed) < 1e-3
    assert car.engine_rpm == 0


@pytest.mark.parametrize("name", ["sedan", "coupe", "offroader", "truck"])
def test_a_tenth_of_the_throttle_pulls_away(name):
    world, car = start(name=name, throttle=0.1)
    assert run_until(world, lambda: car.speed > 1) < 8
