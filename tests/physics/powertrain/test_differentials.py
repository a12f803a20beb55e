"""Differentials across and between axles, and steering by tracks."""

import numpy as np
import pytest

import physics
from tests.drives import acceleration, cruise, split_world, start, yaw_rate
from tests.support import G, add_car, add_plane, flat_world, run, speed_of

UNAIDED = {"assists.tcs": False}


def half_on_ice(settings, throttle=0.5):
    """The right wheels are on the ice."""
    world = split_world("asphalt", "ice")
    car = add_car(world, UNAIDED | settings)
    car.controls.throttle = throttle
    run(world, 1.5)
    return world, car


def torques(car):
    return np.array([wheel.applied_drive_torque for wheel in car.wheels])


def test_open_differential_spins_the_wheel_on_ice_and_pulls_with_twice_its_grip():
    world, car = half_on_ice({"tyre.rolling_resistance": 0}, throttle=1)
    gripping, spinning = car.wheels[:2]
    assert spinning.spin > 10 * gripping.spin
    assert gripping.applied_drive_torque == pytest.approx(spinning.applied_drive_torque)
    assert acceleration(world, car) == pytest.approx(2 * 0.115 * spinning.load / car.mass, rel=0.08)


def test_locked_differential_drives_away_with_one_wheel_on_ice():
    _, open_car = half_on_ice({})
    _, car = half_on_ice({"drive.differential": "locked"})
    assert car.wheels[0].spin == pytest.approx(car.wheels[1].spin, abs=0.02)
    assert car.speed > 2.5 * open_car.speed


@pytest.mark.parametrize(("preload", "lock"), [(0, 0.3), (0, 0.6), (150, 0), (80, 0.3)])
def test_limited_slip_biases_torque_by_its_preload_and_lock(preload, lock):
    settings = {"drive.differential": "limited_slip", "drive.preload": preload, "drive.lock": lock}
    _, car = half_on_ice(settings)
    gripping, spinning = torques(car)[:2]
    assert car.wheels[1].spin > 2 * car.wheels[0].spin
    assert gripping - spinning == pytest.approx(
        2 * preload + lock * (gripping + spinning), rel=0.01
    )


@pytest.mark.parametrize(("front", "rear"), [(1, 0), (0, 1), (0.3, 0.7), (1, 1)])
def test_open_centre_splits_torque_by_the_axles_shares(front, rear):
    settings = {"axle.front.drive.share": front, "axle.rear.drive.share": rear}
    world, car = start(settings, speed=10, throttle=0.5)
    run(world, 1)
    shares = np.repeat([front, rear], 2) / (2 * (front + rear))
    assert torques(car) / torques(car).sum() == pytest.approx(shares)


def front_on_ice(settings):
    world = physics.World(sleep=False)
    add_plane(world, "asphalt", x=(-50, 0))
    add_plane(world, "ice", x=(0, 50))
    car = add_car(world, UNAIDED | {"drive.share": 1} | settings, position=(-0.8, 0, 0))
    car.controls.throttle = 0.6
    run(world, 1)
    return car


def test_locked_centre_drives_away_with_one_axle_on_ice():
    open_car, car = front_on_ice({}), front_on_ice({"driveline.centre_differential": "locked"})
    assert open_car.wheels[0].spin > 3 * open_car.wheels[2].spin
    assert car.wheels[0].spin == pytest.approx(car.wheels[2].spin, abs=0.02)
    assert car.speed > 1.5 * open_car.speed


@pytest.mark.parametrize(("preload", "lock"), [(0, 0.3), (150, 0)])
def test_limited_slip_centre_biases_torque_by_its_preload_and_lock(preload, lock):
    settings = {"driveline.centre_preload": preload, "driveline.centre_lock": lock}
    car = front_on_ice(settings | {"driveline.centre_differential": "limited_slip"})
    front, rear = torques(car).reshape(2, 2).sum(axis=1)
    assert rear - front == pytest.approx(2 * preload + lock * (front + rear), rel=0.01)


@pytest.mark.parametrize("name", ["offroader", "truck"])
@pytest.mark.parametrize("wheel_rate", [20, 60, 480])
def test_locked_driveline_does_not_chatter_in_a_turn(name, wheel_rate):
    world = flat_world(tick_rate=min(wheel_rate, 60), wheel_rate=wheel_rate)
    settings = {"drive.differential": "locked", "driveline.centre_differential": "locked"}
    car = add_car(world, UNAIDED | settings | {"gearbox.kind": "manual"}, name, speed=5)
    car.controls.steer, driven = 0.3, [wheel for wheel in car.wheels if wheel.powered]
    cruise(world, car, 5, 6)
    states = run(world, 1, lambda: [(wheel.spin, wheel.applied_drive_torque) for wheel in driven])
    assert np.ptp(states[..., 0], axis=1).max() < 0.05
    assert np.abs(np.diff(states[..., 1], 2, axis=0)).max() < 0.02 * np.abs(states[..., 1]).max()


def test_differential_can_be_locked_and_opened_while_driving():
    world, car = half_on_ice({})
    car.set("drive.differential", "locked")
    run(world, 0.3)
    assert car.wheels[0].spin == pytest.approx(car.wheels[1].spin, abs=0.02)
    car.set("drive.differential", "open")
    run(world, 0.3)
    assert torques(car)[0] == pytest.approx(torques(car)[1])


@pytest.mark.parametrize("material", ["asphalt", "sand"])
@pytest.mark.parametrize(("difference", "steer"), [(3, 1), (1.5, -1)])
def test_tracks_turn_on_the_spot_at_their_speed_difference(difference, steer, material):
    settings = {"driveline.track_steer_speed": difference}
    world, car = start(settings, "carrier", material=material, steer=steer)
    run(world, 5)
    left, right = (wheel.spin * wheel.radius for wheel in car.wheels[:2])
    assert right - left == pytest.approx(steer * difference, rel=0.02)
    without_slip = steer * difference / car.get("axle.first.track")
    assert 0.4 < yaw_rate(car) / without_slip < 1
    assert np.linalg.norm(car.position[:2]) < 0.1


def test_tracks_steer_in_reverse_as_a_car_does():
    world, car = start(name="carrier", selector="R", throttle=0.5, steer=0.5)
    run(world, 3)
    assert car.speed < -1
    assert yaw_rate(car) < -0.1


def test_full_steer_at_top_speed_does_not_spin_a_tracked_vehicle():
    world, car = start(name="carrier", speed=17, throttle=1, steer=1)
    run(world, 5)
    assert 0.2 < yaw_rate(car) * car.speed / G < 0.62
    assert car.speed > 0.95 * speed_of(car)
