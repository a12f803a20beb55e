"""Springs, dampers, bars and links, each against statics or the quarter car."""

import math

import numpy as np
import pytest

from tests.drives import NO_LOSSES, acceleration, lateral_g, roll, start, steady_turn, understeer
from tests.support import G, run

NO_LINKS = {f"suspension.{key}": 0 for key in ("roll_centre_height", "anti_dive", "anti_squat")}
LEVEL = {"body.centre_of_mass": (0.025, 0, 0.54), "suspension.frequency": 1.4}


def loads(car):
    return np.array([wheel.load for wheel in car.wheels])


def spring_rate(car, index=0):
    sprung = car.mass / 4 - car.wheels[index].mass
    return sprung * (2 * math.pi * car.wheels[index].get("suspension.frequency")) ** 2


def pressed(settings, weights):
    """A level sedan at rest, pushed down by that many times its weight."""
    world, car = start(LEVEL | settings)
    world.gravity = (0, 0, -G * (1 + weights))
    run(world, 8)  # on its stops the car bounces on its tyres, which damp little
    return car


@pytest.mark.parametrize("height", [0.4, 0.7])
def test_braking_moves_load_forward_by_the_height_over_the_wheelbase(height):
    settings = NO_LOSSES | {"body.centre_of_mass": (0.2, 0, height), "suspension.frequency": 2.5}
    world, car = start(settings, speed=30, selector="N")
    resting = loads(car)
    car.controls.brake = 0.3
    run(world, 2)
    slowing = -acceleration(world, car)
    spinning = sum(wheel.inertia / wheel.radius for wheel in car.wheels)
    expected = (car.mass * height + spinning) * slowing / car.wheelbase
    assert (loads(car) - resting)[:2].sum() == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("track", [1.4, 1.8])
def test_cornering_moves_load_outward_by_the_height_over_the_track(track):
    tracks = {"axle.front.track": track, "axle.rear.track": track}
    car = steady_turn(tracks | {"suspension.anti_roll": 150_000})
    moved = (loads(car)[1::2].sum() - loads(car)[::2].sum()) / 2
    leaning = math.radians(roll(car))  # moves the weight itself outward
    expected = car.mass * G * (lateral_g(car) + leaning) * car.centre_of_mass[2] / track
    assert moved == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize(("frequency", "wheel_mass"), [(1.2, 40), (2.0, 40), (1.2, 90)])
def test_spring_sags_by_gravity_over_the_frequency_squared(frequency, wheel_mass):
    car = pressed({"suspension.frequency": frequency, "wheel.mass": wheel_mass}, 0.2)
    assert car.wheels[0].travel == pytest.approx(0.2 * G / (2 * math.pi * frequency) ** 2, rel=0.01)
    assert car.wheels[0].load - car.wheels[0].suspension_force == pytest.approx(
        1.2 * G * wheel_mass
    )


@pytest.mark.parametrize(("bump", "rebound"), [(0.2, 0.8), (0.8, 0.2)])
@pytest.mark.parametrize("direction", [1, -1])
def test_damper_has_one_rate_in_bump_and_another_in_rebound(bump, rebound, direction):
    settings = {"suspension.bump_damping": bump, "suspension.rebound_damping": rebound}
    world, car = start(LEVEL | settings)
    wheel = car.wheels[0]
    resting, car.velocity = wheel.suspension_force, (0, 0, -0.3 * direction)
    run(world, 0.05)
    damper = wheel.suspension_force - resting - spring_rate(car) * wheel.travel
    critical = 2 * math.sqrt(spring_rate(car) * (car.mass / 4 - wheel.mass))
    expected = critical * (bump if direction > 0 else rebound)
    assert damper / wheel.travel_speed == pytest.approx(expected, rel=0.08)


@pytest.mark.parametrize(("length", "load"), [(0.04, 3), (0.08, 3), (0.08, 10)])
def test_bump_stop_stiffens_as_the_square_of_its_crush(length, load):
    car = pressed({"suspension.bump_stop_length": length, "suspension.bump_stop_load": load}, 1.5)
    travel, sprung = car.wheels[0].travel, car.mass / 4 - car.wheels[0].mass
    crush = (travel - car.get("suspension.bump_travel") + length) / length
    stop = load * car.mass * G / 4 * crush**2
    assert 0.2 < crush < 1
    assert spring_rate(car) * travel + stop == pytest.approx(1.5 * G * sprung, rel=0.01)


@pytest.mark.parametrize("travel", [0.03, 0.06])
def test_travel_ends_at_the_hard_stops(travel):
    settings = {"suspension.bump_travel": travel, "suspension.droop_travel": 1.5 * travel}
    car = pressed(settings | {"suspension.bump_stop_load": 0}, 1)
    assert car.wheels[0].travel == pytest.approx(travel, abs=1e-4)
    car.position = car.position + np.array([0, 0, 9])
    run(car.world, 0.5)
    assert car.wheels[0].travel == pytest.approx(-1.5 * travel, abs=1e-4)


@pytest.mark.parametrize("pressure", [115, 230, 460])
def test_tyre_squashes_in_inverse_proportion_to_its_pressure(pressure):
    wheel = pressed({"tyre.pressure_kpa": pressure}, 0).wheels[0]
    squash = wheel.get("tyre.resting_deflection") * wheel.radius * 230 / pressure
    assert wheel.radius - wheel.hub_position[2] == pytest.approx(squash, rel=0.02)


@pytest.mark.parametrize(("bar", "centre"), [(0, 0), (20_000, 0), (0, 0.25)])
def test_roll_follows_from_springs_bars_and_the_roll_centre(bar, centre):
    settings = {"suspension.anti_roll": bar, "suspension.roll_centre_height": centre}
    car = steady_turn(LEVEL | NO_LINKS | settings | {"tyre.pressure_kpa": 1500}, degrees=1)
    track, height, weight = car.get("axle.front.track"), car.centre_of_mass[2], car.mass * G
    springs = (spring_rate(car) + 2 * bar) * track**2
    tyres = weight / 4 / (0.05 * car.wheels[0].radius) * 1500 / 230 * track**2
    per_g = weight * ((height - centre) / springs + height / tyres)
    spinning = G * sum(wheel.inertia / wheel.rolling_radius for wheel in car.wheels)  # N m per g
    gyroscopic = spinning * (1 / springs + 1 / tyres)
    expected = math.degrees((per_g + gyroscopic) / (1 - per_g))  # the leaning weight rolls it more
    assert roll(car) / lateral_g(car) == pytest.approx(expected, rel=0.06)


def test_stiffer_front_bar_adds_understeer_and_a_stiffer_rear_bar_takes_it_away():
    front, even, rear = (
        understeer(
            steady_turn(
                {
                    "axle.front.suspension.anti_roll": ahead,
                    "axle.rear.suspension.anti_roll": behind,
                },
                degrees=4.5,
            )
        )
        for ahead, behind in [(60_000, 8000), (8000, 8000), (8000, 60_000)]
    )
    assert front - 0.15 > even > rear + 0.15


@pytest.mark.parametrize("share", [0, 0.5, 1])
@pytest.mark.parametrize(
    ("key", "controls"),
    [("anti_dive", {"brake": 0.2, "selector": "N"}), ("anti_squat", {"throttle": 0.7})],
)
def test_links_take_their_share_of_the_pitch_from_the_springs(key, controls, share):
    settings = {"wheel.inertia": 0.05, "drive.share": 1, "gearbox.ratios": [1.5]}
    settings |= {f"suspension.{key}": share}
    world, car = start(LEVEL | NO_LINKS | NO_LOSSES | settings, speed=18, **controls)
    run(world, 2.5)
    moved = loads(car) - car.mass * G / 4
    by_springs = spring_rate(car) * np.array([wheel.travel for wheel in car.wheels])
    assert np.abs(moved).min() > 200
    assert by_springs / moved == pytest.approx([1 - share] * 4, abs=0.08)
