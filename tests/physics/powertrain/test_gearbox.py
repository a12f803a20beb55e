"""The clutch, and the automatic and manual gearboxes."""

import numpy as np
import pytest

import physics
from tests.drives import RPM, cruise, overall_ratio, start, steer, tow
from tests.support import add_car, add_plane, flat_world, run, run_until

MANUAL = {"gearbox.kind": "manual"}


def changes(gears):
    return [int(step) for step in np.diff(gears) if step]


def test_car_in_gear_neither_creeps_nor_stalls():
    world, car = start(speed=25, brake=1)
    car.assists.abs = False
    assert run(world, 6, lambda: car.engine_rpm).min() > 0.98 * car.get("engine.idle_rpm")
    car.controls.brake = 0
    run(world, 3)
    assert abs(car.speed) < 0.005


@pytest.mark.parametrize("tcs", [False, True])
def test_launch_does_not_bog(tcs):
    world, car = start({"assists.tcs": tcs}, throttle=1)
    revs = run(world, 2.5, lambda: car.engine_rpm)
    assert (np.maximum.accumulate(revs) - revs).max() < 300


@pytest.mark.parametrize(("launch", "capacity"), [(0.2, 1.6), (0.6, 1.6), (0.6, 4)])
def test_clutch_slips_at_the_revs_where_it_carries_the_engines_torque(launch, capacity):
    settings = {"gearbox.launch": launch, "gearbox.clutch_capacity": capacity, "assists.tcs": False}
    settings |= {"engine.torque_curve": [(0, 1)], "gearbox.efficiency": 1, "brakes.strength": 8}
    world, car = start(settings, throttle=1, brake=1)
    run(world, 2)
    bite = 1.1 * car.get("engine.idle_rpm")
    expected = bite + launch * (car.redline_rpm - bite) / capacity**0.5  # it closes as a square
    assert car.engine_rpm == pytest.approx(expected, rel=0.01)


def test_weak_clutch_carries_only_its_capacity():
    world, car = start({"gearbox.clutch_capacity": 0.4}, speed=20, throttle=1)
    run(world, 2)
    assert car.clutch_torque == pytest.approx(0.4 * car.get("engine.torque"))


def test_clutch_pedal_frees_the_engine_and_takes_it_up_again():
    world, car = start(MANUAL, speed=20, clutch=1)
    run(world, 4)
    assert car.engine_rpm == pytest.approx(car.get("engine.idle_rpm"), rel=0.01)
    car.controls.clutch = 0
    run(world, 1)
    assert car.engine_rpm * RPM == pytest.approx(car.wheels[0].spin * overall_ratio(car), rel=1e-3)


@pytest.mark.parametrize("wheel_rate", [20, 60, 480])
def test_locked_clutch_does_not_chatter(wheel_rate):
    world = flat_world(tick_rate=min(wheel_rate, 60), wheel_rate=wheel_rate)
    car = add_car(world, MANUAL, speed=15)
    car.controls.throttle = 0.6
    run(world, 1.5)
    torque, slip = run(
        world,
        1,
        lambda: (car.clutch_torque, car.engine_rpm * RPM - car.wheels[0].spin * overall_ratio(car)),
    ).T
    assert np.abs(slip).max() < 0.1
    assert np.abs(np.diff(torque, 2)).max() < 0.01 * torque.mean()


@pytest.mark.parametrize("shift_time", [0.2, 0.8])
def test_manual_change_cuts_the_drive_for_the_shift_time(shift_time):
    world, car = start(MANUAL | {"gearbox.shift_time": shift_time}, speed=18, throttle=1)
    run(world, 1)
    gear, before = car.gear, car.clutch_torque
    car.shift(1)
    torque = run(world, 2, lambda: car.clutch_torque)
    assert car.gear == gear + 1
    assert torque[0] == 0
    assert np.sum(torque < 0.9 * before) * world.tick_length == pytest.approx(shift_time, rel=0.2)
    assert torque[round(shift_time * world.tick_rate) + 1 :].min() > 0.9 * before
    assert torque.max() <= car.get("engine.torque")


def test_manual_stays_in_gear_at_the_limiter_and_refuses_to_over_rev():
    world, car = start(MANUAL, throttle=1)
    run(world, 6)
    assert (car.gear, car.engine_rpm) == (1, pytest.approx(car.redline_rpm))
    car.shift(1)
    run(world, 3)
    car.shift(-1)
    run(world, 0.1)
    assert car.gear == 2


@pytest.mark.parametrize(("throttle", "least", "most"), [(0.3, 0.3, 0.5), (1, 0.93, 1)])
def test_automatic_changes_up_later_with_more_throttle(throttle, least, most):
    world, car = start(throttle=throttle)
    gears, revs = run(world, 14, lambda: (car.gear, car.engine_rpm / car.redline_rpm)).T
    assert changes(gears)[:2] == [1, 1]
    assert least < revs[gears == 2].max() <= most


@pytest.mark.parametrize("brake", [0, 0.4])
def test_automatic_does_not_change_up_when_the_driver_lifts(brake):
    world, car = start(throttle=1)
    run_until(world, lambda: car.speed > 22)
    gear, car.controls.throttle, car.controls.brake = car.gear, 0, brake
    assert run(world, 4, lambda: car.gear).max() == gear


def test_automatic_holds_its_gear_through_a_hard_corner():
    gears = []
    for degrees in (0, 5):
        world, car = start(throttle=1)
        run_until(world, lambda car=car: car.speed > 19)
        car.controls.throttle = 0.3
        steer(car, degrees)
        run(world, 4)
        gears.append(car.gear)
    assert gears[0] > gears[1] == 2


def test_automatic_kicks_down_several_gears_at_once():
    world, car = start(speed=25)
    gears = [car.gear]
    car.controls.throttle = 1
    (change,) = changes([*gears, *run(world, 1.5, lambda: car.gear)])
    assert change <= -2
    assert 0.55 < car.engine_rpm / car.redline_rpm < 0.9


@pytest.mark.parametrize(
    ("name", "trailer"), [("sedan", None), ("carrier", None), ("truck", "semitrailer")]
)
@pytest.mark.parametrize("grade", [0, 0.04, 0.08, 0.15])
def test_automatic_does_not_hunt_on_a_steady_pedal(name, trailer, grade):
    for throttle in (0.3, 0.55, 1):
        world = physics.World(tick_rate=10, wheel_rate=60, sleep=False)
        add_plane(world, grade=grade, x=(-500, 5000))
        car = add_car(world, name=name)
        if trailer:
            tow(world, car, name=trailer)
        car.controls.throttle = throttle
        assert set(changes(run(world, 80, lambda car=car: car.gear))) <= {1}, throttle


@pytest.mark.parametrize("name", ["sedan", "coupe"])
@pytest.mark.parametrize("speed", [14, 28])
def test_automatic_settles_to_low_revs_in_a_cruise(name, speed):
    world, car = start(name=name, throttle=1)
    run_until(world, lambda: car.speed > speed)
    car.controls.throttle = 0.2
    cruise(world, car, speed, 12)
    assert car.engine_rpm < 0.45 * car.redline_rpm


def test_automatic_does_not_hunt_on_a_tapped_pedal():
    world, car = start(speed=20)
    gears = []
    for tap in range(40):
        car.controls.throttle = tap % 3 == 0
        gears += list(run(world, 0.3, lambda: car.gear))
    assert set(changes(gears)) <= {1}


def test_handbrake_turn_opens_the_clutch_of_a_rear_driven_car():
    world, car = start(name="coupe", speed=15, handbrake=1, throttle=0.5)
    run(world, 0.7)
    assert car.wheels[2].spin == 0
    assert car.engine_rpm > 4000


@pytest.mark.parametrize(
    ("name", "settings"), [("sedan", {}), ("sedan", {"gearbox.reverse_ratio": 6}), ("hatch", {})]
)
def test_reverse_speed_is_bounded_by_the_redline(name, settings):
    world, car = start(settings, name, selector="R", throttle=1)
    ratio = car.get("gearbox.reverse_ratio") * car.get("gearbox.final_drive")
    most = car.redline_rpm * RPM / ratio * car.wheels[0].radius
    assert run(world, 30, lambda: car.engine_rpm).max() <= 1.001 * car.redline_rpm
    assert 0.97 * most < -car.speed <= most


def test_selecting_reverse_at_speed_does_not_jolt_an_electric_car():
    world, car = start({"assists.tcs": False}, "hatch", speed=20, selector="R")
    assert np.abs(run(world, 1, lambda: car.wheels[0].slip_ratio)).max() < 0.05


@pytest.mark.parametrize("name", ["sedan", "coupe", "offroader"])
def test_automatic_lands_in_the_gear_that_it_jumped_in(name):
    world = flat_world()
    car = add_car(world, name=name)
    car.controls.throttle = 1
    run(world, 4)
    gear, car.velocity = car.gear, car.velocity + np.array([0, 0, 6])
    assert set(run(world, 1.4, lambda: car.gear)) == {gear}
    assert any(wheel.grounded for wheel in car.wheels)
