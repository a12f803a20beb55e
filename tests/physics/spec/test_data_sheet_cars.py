"""The vehicles that are given in absolute keys. The driving checks run on them too."""

import math
import re
from pathlib import Path

import numpy as np
import pytest

import physics
from tests.drives import RPM, body_slip, cruise, roll, start, tow
from tests.support import (
    G,
    add_car,
    add_plane,
    flat_world,
    run,
    run_until,
    speed_of,
)

each_car = pytest.mark.parametrize("name", ["roadster", "racer", "pickup"])


@each_car
def test_stands_level_at_its_ride_height(name):
    world, car = start(name=name, selector="N")
    run(world, 3)
    assert [wheel.travel for wheel in car.wheels] == pytest.approx([0] * 4, abs=0.002)


@each_car
@pytest.mark.parametrize("way", [1, -1])
def test_slow_circle_has_the_radius_of_its_geometry(name, way):
    world, car = start(name=name, speed=2 * way, selector="N", steer=0.5)
    run(world, 2)
    cotangent = np.mean([1 / math.tan(wheel.steer_angle) for wheel in car.wheels[:2]])
    assert car.speed / car.angular_velocity[2] == pytest.approx(car.wheelbase * cotangent, rel=0.05)


@each_car
def test_full_reverse_is_bounded_by_the_redline(name):
    world, car = start(name=name, selector="R", throttle=1)
    ratio = car.get("gearbox.reverse_ratio") * car.get("gearbox.final_drive")
    most = car.redline_rpm * RPM / ratio * car.wheels[2].radius
    assert run(world, 30, lambda: -car.speed).max() <= most
    assert -car.speed > 0.85 * most


@pytest.mark.parametrize("mass_ratio", [0.1, 1, 4])
def test_pickups_trailer_rests_and_follows_a_circle_as_geometry_gives(mass_ratio):
    world, car = start(name="pickup", brake=1)
    trailer, hitch = tow(
        world, car, {"body.mass": mass_ratio * car.mass, "body.inertia": (0, 0, 0)}
    )
    run(world, 4)
    assert run(world, 1, lambda: speed_of(trailer)).max() < 0.001
    car.controls.steer = 0.5
    assert cruise(world, car, 2, 12, lambda: hitch.gap).max() < 0.01
    radius, overhang, drawbar = car.speed / car.angular_velocity[2], 2.8 - 1.48, 2.6 + 0.15
    expected = math.atan(overhang / radius) + math.asin(drawbar / math.hypot(radius, overhang))
    assert hitch.angle == pytest.approx(expected, abs=math.radians(2))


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


def test_pickups_axle_tramps_with_its_dampers_leverage_squared():
    """Leaves 0.54 m and dampers 0.45 m from the middle act less on a tilt than on a rise."""

    def hop(signs):
        world = flat_world("ice", tick_rate=480, wheel_rate=960)
        damper = {"axle.rear.suspension.damper_curve": [[1, 3000]]}
        car = add_car(world, damper | {"tyre.radial_damping": 0}, "pickup", speed=20)
        car.controls.selector, rear = "N", car.wheels[2:]
        run(world, 0.3)
        for wheel, sign in zip(rear, signs, strict=True):
            wheel._state.suspension.state.travel_speed = 0.3 * sign
        heights = run(world, 0.3, lambda: np.dot([each.hub_position[2] for each in rear], signs))
        speeds = np.diff(heights)
        (first, second), *_ = np.linalg.lstsq(np.c_[speeds[1:-1], speeds[:-2]], speeds[2:])
        return np.log(np.roots([1, -first, -second])[0]) * world.tick_rate

    together, tramp = hop((1, 1)), hop((1, -1))
    stiffness = 290_000 + 40_000 * (0.54 / 0.79) ** 2
    assert abs(tramp) == pytest.approx(math.sqrt(stiffness / 85), rel=0.03)
    assert tramp.real / together.real == pytest.approx((0.45 / 0.79) ** 2, rel=0.15)


def test_manuals_data_sheet_is_a_sports_car(tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "data-sheets.md").read_text(encoding="utf-8")
    (tmp_path / "sports.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    world = flat_world()
    car = world.add_vehicle(physics.load_vehicle(tmp_path / "sports.toml"))
    car.controls.throttle = 1
    assert 6 < run_until(world, lambda: car.speed > 100 / 3.6) < 8
