"""Where the wheels point: steering, Ackermann, toe and camber."""

import math

import numpy as np
import pytest

from tests.drives import (
    NO_LOSSES,
    acceleration,
    cruise,
    start,
    steady_turn,
    understeer,
    yaw_rate,
)
from tests.support import G, run


def angles(car):
    return np.degrees([wheel.steer_angle for wheel in car.wheels])


def cambers(car):
    """Degrees in the body frame, negative with the top leaning in."""
    rises = [(car.rotation.T @ wheel.axle)[2] for wheel in car.wheels]
    return np.degrees(np.arcsin(rises)) * [-1, 1, -1, 1]


def turning_radius(settings, steer=1.0, speed=1.5):
    """Of the point on the centre line that is nearest the turning centre."""
    world, car = start(settings, steer=steer, selector="D" if speed > 0 else "R")
    cruise(world, car, speed, 5)
    return car.speed / yaw_rate(car)


@pytest.mark.parametrize("speed", [1.5, -1.5])
@pytest.mark.parametrize(("lock", "steer"), [(35, 1), (35, -1), (35, 0.4), (20, 1)])
def test_slow_circle_has_the_radius_of_its_geometry_both_ways(lock, steer, speed):
    expected = 2.75 / math.tan(math.radians(lock * steer))
    assert turning_radius({"steering.lock_deg": lock}, steer, speed) == pytest.approx(
        expected, rel=0.03
    )


@pytest.mark.parametrize(("front", "rear"), [(1, -1), (0, -1), (1, 0.3), (0.5, 0)])
def test_any_axle_can_steer(front, rear):
    settings = {"axle.front.steering.share": front, "axle.rear.steering.share": rear}
    expected = 2.75 / (math.tan(math.radians(20 * front)) - math.tan(math.radians(20 * rear)))
    assert turning_radius(settings | {"steering.lock_deg": 20}) == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("ackermann", [0, 0.5, 1])
def test_ackermann_parts_the_cotangents_by_the_track_over_the_wheelbase(ackermann):
    world, car = start({"steering.ackermann": ackermann}, steer=1)
    run(world, 0.5)
    inner, outer = 1 / np.tan(np.radians(angles(car)[:2]))
    assert outer - inner == pytest.approx(ackermann * 1.56 / 2.75, abs=1e-3)


def test_toe_in_points_the_wheels_together_and_scrubs_off_speed():
    settings = NO_LOSSES | {"axle.rear.suspension.toe_deg": 2}
    world, car = start(settings, speed=20, selector="N")
    run(world, 1)
    left, right = car.wheels[2:]
    assert angles(car)[2:] == pytest.approx([-2, 2])
    assert left.lateral_force == pytest.approx(-right.lateral_force)
    scrub = 2 * right.lateral_force * math.sin(math.radians(2))
    assert -acceleration(world, car) == pytest.approx(scrub / car.mass, rel=0.05)


def test_negative_camber_leans_the_tops_in_and_thrusts_inward():
    world, car = start({"suspension.camber_deg": -4}, speed=15)
    run(world, 1)
    assert cambers(car) == pytest.approx([-4] * 4, abs=0.1)
    assert car.wheels[2].lateral_force < -100 < 100 < car.wheels[3].lateral_force


def test_camber_and_toe_change_with_bump_by_their_gains():
    world, car = start({"suspension.camber_gain_deg": -3, "suspension.roll_steer_deg": 2})
    world.gravity = (0, 0, -1.4 * G)
    run(world, 3)
    bumps = np.array([wheel.travel for wheel in car.wheels]) / 0.1
    assert bumps.min() > 0.3
    assert cambers(car) == pytest.approx(-3 * bumps, rel=0.01)
    assert angles(car) == pytest.approx(2 * bumps * [-1, 1, -1, 1], rel=0.01)


def test_camber_gain_keeps_the_outer_tyre_upright_and_takes_away_understeer():
    plain, gained = (steady_turn({"axle.front.suspension.camber_gain_deg": g}) for g in (0, -7))
    assert abs(gained.wheels[1].axle[2]) < 0.5 * abs(plain.wheels[1].axle[2])
    assert understeer(gained) < understeer(plain) - 0.1


@pytest.mark.parametrize(("axle", "outer", "sign"), [("front", 1, -1), ("rear", 3, 1)])
def test_roll_steer_changes_understeer_by_the_angle_that_roll_gives(axle, outer, sign):
    plain, car = (steady_turn({f"axle.{axle}.suspension.roll_steer_deg": g}, 1.5) for g in (0, 2))
    bump = (car.wheels[outer].travel - car.wheels[outer - 1].travel) / 2
    per_g = 2 * bump / 0.1 / (yaw_rate(car) * car.speed / G)
    assert understeer(car) - understeer(plain) == pytest.approx(sign * per_g, rel=0.15)


@pytest.mark.parametrize(("axle", "share"), [("front", 1.55 / 2.75), ("rear", -1.2 / 2.75)])
def test_compliance_adds_understeer_at_the_front_and_oversteer_at_the_rear(axle, share):
    key = f"axle.{axle}.suspension.compliance_steer_deg"
    rigid, soft = (understeer(steady_turn({key: degrees}, 1)) for degrees in (0, 0.8))
    assert soft - rigid == pytest.approx(0.8 * 2 * share, rel=0.1)
