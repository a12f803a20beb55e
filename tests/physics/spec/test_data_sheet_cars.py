"""The vehicles that are given in absolute keys pass the driving checks, as the sedan does."""

import math
import re
from pathlib import Path

import numpy as np
import pytest

import physics
from tests.drives import body_slip, roll, start
from tests.support import (
    G,
    add_car,
    add_plane,
    add_profile,
    flat_world,
    run,
    run_until,
    spec,
    speed_of,
)

each_car = pytest.mark.parametrize("name", ["roadster", "racer", "pickup"])


def parked(world, name, **placement):
    """In neutral, as a torque converter creeps."""
    car = add_car(world, name=name, **placement)
    car.controls.selector = "N"
    return car


@each_car
def test_stands_level_at_its_ride_height(name):
    world = flat_world()
    car = parked(world, name)
    run(world, 3)
    assert [wheel.travel for wheel in car.wheels] == pytest.approx([0] * 4, abs=0.002)


@each_car
def test_holds_on_a_30_percent_grade_at_any_heading(name):
    world = flat_world(grade=0.3)
    headings = np.arange(8) * math.pi / 4
    cars = [add_car(world, name=name, position=(0, 30 * a, 1), heading=a) for a in headings]
    for car in cars:
        car.controls.brake = 1
    run(world, 3)
    settled = np.array([car.position for car in cars])
    run(world, 60)
    assert np.linalg.norm([car.position for car in cars] - settled, axis=1).max() < 0.001


@each_car
@pytest.mark.parametrize("nudge", [(0, 0.2, 0), (0, 0, -0.2), (0.12, 0.12, 0.1)])
def test_comes_to_rest_after_a_nudge(name, nudge):
    world, car = start(name=name, brake=1)
    car.velocity = nudge
    run(world, 3)
    assert run(world, 1, lambda: speed_of(car)).max() < 0.001
    assert sum(wheel.load for wheel in car.wheels) == pytest.approx(car.mass * G, rel=0.005)


@each_car
def test_path_does_not_depend_on_the_tick(name):
    def end_of_a_lane_change(tick_rate):
        world = flat_world(tick_rate=tick_rate, wheel_rate=240)
        car = add_car(world, name=name, speed=22)
        for time in np.arange(70) / 10:
            car.controls.steer = 0.07 * math.sin(math.pi * time) if time < 2 else 0
            car.controls.brake = 0.6 if time >= 3 else 0
            run(world, 0.1)
        assert speed_of(car) < 0.1
        return car.position

    slow, fast = end_of_a_lane_change(30), end_of_a_lane_change(240)
    assert np.linalg.norm(slow - fast) < 0.005 * np.linalg.norm(fast)


@each_car
@pytest.mark.parametrize("grade", [0, 0.2])
def test_drives_stops_and_stays_still_with_50_ms_substeps(name, grade):
    world = flat_world(tick_rate=20, wheel_rate=20, grade=grade)
    car = add_car(world, name=name, position=(0, 0, 1))
    car.controls.throttle, car.controls.steer = 1, 0.05
    run(world, 6)
    assert car.speed > 8
    car.controls.throttle, car.controls.brake = 0, 1
    run(world, 8)
    assert run(world, 10, lambda: speed_of(car)).max() < 0.001
    assert car.rotation[2, 2] > 0.95


@each_car
def test_starts_at_speed_and_is_still_after_a_teleport_out_of_a_slide(name):
    world, car = start(name=name, speed=30)
    world.step()
    assert max(abs(wheel.slip_ratio) for wheel in car.wheels) < 0.02
    assert car.get("engine.idle_rpm") < car.engine_rpm < car.redline_rpm
    car.controls.steer, car.controls.handbrake = 0.4, 1
    run(world, 1)
    car.controls.selector = "N"
    car.teleport((200, 100, 0), heading=1.0)
    assert run(world, 2, lambda: speed_of(car)).max() < 0.02


@each_car
def test_lands_from_5_m_and_drives_away(name):
    world, car = start(name=name, brake=1)
    car.position = car.position + np.array([0, 0, 5])
    assert run(world, 5, lambda: car.position[2]).min() > 0.1
    car.controls.brake, car.controls.throttle = 0, 0.6
    run(world, 3)
    assert car.speed > 4
    assert car.rotation[2, 2] > 0.99


@each_car
def test_step_gives_a_coasting_car_no_speed(name):
    height = min(0.12, 0.5 * spec(name).body.clearance)
    world = physics.World(sleep=False)
    add_profile(world, [(-20, 0), (3, 0), (3, height), (60, height)])
    car = parked(world, name, speed=3)
    run(world, 4)
    assert car.position[0] > 5
    assert car.speed**2 < 3**2 - 2 * G * height


@each_car
@pytest.mark.parametrize("way", [1, -1])
def test_slow_circle_has_the_radius_of_its_geometry(name, way):
    world, car = start(name=name, speed=2 * way, selector="N", steer=0.5)
    run(world, 2)
    cotangent = np.mean([1 / math.tan(wheel.steer_angle) for wheel in car.wheels[:2]])
    assert car.speed / car.angular_velocity[2] == pytest.approx(car.wheelbase * cotangent, rel=0.05)


@each_car
def test_slides_before_it_tips_in_a_fishhook(name):
    world, car = start(name=name, speed=25, steer=0.4)
    run(world, 0.7)
    car.controls.steer = -0.5
    assert np.abs(run(world, 4, lambda: roll(car))).max() < 12


@each_car
def test_settles_after_a_twitch_at_160_kmh_and_brakes_straight(name):
    world, car = start(name=name, speed=160 / 3.6, throttle=0.4, steer=0.03)
    run(world, 0.3)
    car.controls.steer = 0
    run(world, 2)
    assert abs(car.angular_velocity[2]) < 0.01
    car.controls.throttle, car.controls.brake = 0, 1
    assert np.abs(run(world, 2, lambda: body_slip(car))).max() < 2


def test_racers_wings_carry_their_coefficients_share_and_leave_it_clear_of_the_ground():
    world = physics.World(sleep=False)
    add_plane(world)
    car = add_car(world, name="racer", speed=62)
    car.controls.throttle = 1
    run(world, 2)
    downforce = 0.5 * 1.2 * car.speed**2 * 1.2 * (0.85 + 1.35)
    assert sum(wheel.load for wheel in car.wheels) == pytest.approx(640 * G + downforce, rel=0.01)
    assert not car.scrapes


def test_pickup_carries_a_tonne_on_its_overload_leaves():
    world, car = start({"cargo.mass": 1000}, "pickup", brake=1)
    run(world, 4)
    rear = car.wheels[2]
    assert 0.05 < rear.travel < 0.11  # where the stop begins; the main leaves alone would give 0.13


def test_manuals_data_sheet_is_a_sports_car(tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "data-sheets.md").read_text(encoding="utf-8")
    (tmp_path / "sports.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    world = flat_world()
    car = world.add_vehicle(physics.load_vehicle(tmp_path / "sports.toml"))
    car.controls.throttle = 1
    assert 6 < run_until(world, lambda: car.speed > 100 / 3.6) < 8
