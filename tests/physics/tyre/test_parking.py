"""What the settings of the anchor, of low speed and of light brakes do to the whole sedan."""

import math

import numpy as np
import pytest
from scipy.integrate import quad

from tests import drives
from tests.physics.tyre.test_tuning import LINEAR, LONG, MASS, NOMINAL, PLAIN, SIDE, YAW_INERTIA
from tests.support import G, add_car, flat_world, magic_formula, run, run_until

OFF = {"anchor.enabled": False}
SLIPPERY = {"tyre.longitudinal_grip": 0.3, "tyre.lateral_grip": 0.3}  # it slides before it tips
EVEN = {"body.centre_of_mass": (0.025, 0, 0.01)}  # equal loads, whatever pushes on it
# m/s down a slope, per unit of its grade, when locked tyres hold by slip at their lowest speeds.
CREEP = 0.3 / (math.prod(LONG[:3]) * 0.95)


def parked(settings, grade=0.0, heading=0.0, brake=1, rate=60):
    world = flat_world(grade=grade, tick_rate=rate, wheel_rate=max(rate, 240))
    car = add_car(world, PLAIN | LINEAR | settings, position=(0, 0, 1), heading=heading)
    car.controls.brake, car.controls.selector = brake, "N"
    return world, car


@pytest.mark.parametrize(
    ("settings", "axis", "brake", "share"),
    [
        ({}, 0, 1, 1.15),
        ({}, 1, 1, 1.15),
        ({}, 1, 0, 0.8),
        ({"anchor.strength": 0.5}, 0, 1, 0.5 * 1.15),
        ({"anchor.break_threshold": 1.6}, 0, 1, 1.6),
        ({"anchor.break_threshold": 1.6}, 1, 0, 0.8),
        ({"anchor.unpowered_break_threshold": 0.5}, 1, 0, 0.5),
        ({"anchor.unpowered_break_threshold": 0.5}, 1, 1, 1.15),
    ],
)
def test_tilt_table_breaks_a_parked_cars_hold_at_grip_times_threshold(settings, axis, brake, share):
    world, car = parked(SLIPPERY | EVEN | settings, brake=brake)
    run(world, 0.5)

    def has_let_go():
        world.gravity = G * (0.02 * world.time * np.eye(3)[axis] - (0, 0, 1))
        return any(wheel.release_reason == "grip" for wheel in car.wheels)

    run_until(world, has_let_go)
    assert world.gravity[axis] / G == pytest.approx(0.3 * (1.15, 1.1)[axis] * share, rel=0.02)


@pytest.mark.parametrize(
    ("settings", "axis", "stiffness"),
    [
        ({"anchor.longitudinal_stiffness": 40}, 0, 40),
        ({"anchor.longitudinal_stiffness": 40}, 1, 40),
        ({"anchor.lateral_stiffness_multiplier": 0.5}, 0, 160),
        ({"anchor.lateral_stiffness_multiplier": 2}, 1, 320),
        ({"anchor.lateral_stiffness_multiplier": 0.5}, 1, 80),
    ],
)
def test_pushed_car_gives_by_the_anchors_stiffness_and_springs_back(settings, axis, stiffness):
    def give(settings):
        world, car = parked(settings)
        run(world, 1)
        start = car.position[axis]
        world.gravity = G * (0.2 * np.eye(3)[axis] - (0, 0, 1))
        run(world, 4)
        pushed, world.gravity = car.position[axis], (0, 0, -G)
        run(world, 4)
        assert abs(car.position[axis] - start) < 2e-5
        return pushed - start

    extra = give(settings) - give({})  # the body leans as far on either
    assert extra == pytest.approx(0.2 / stiffness - 0.2 / 160, rel=0.02, abs=1e-6)


@pytest.mark.parametrize("ratio", [0.1, 0.3])
def test_twisted_car_rings_down_by_the_anchors_damping(ratio):
    world, car = parked(EVEN | {"anchor.damping": ratio, "anchor.anchor_relax_rate": 0}, rate=4000)
    run(world, 0.1)
    car.angular_velocity = (0, 0, 0.01)
    yaw = run(world, 0.25, lambda: drives.yaw_rate(car))[::40]
    (first, second), *_ = np.linalg.lstsq(np.column_stack([yaw[1:-1], yaw[:-2]]), yaw[2:])
    pole = np.log(np.roots([1, -first, -second])[0]) * 100

    spring, arms = 160 * NOMINAL, 4 * (1.375**2 + 0.78**2)
    damper = 2 * ratio * math.sqrt(spring * MASS / 4)
    assert abs(pole) == pytest.approx(math.sqrt(spring * arms / YAW_INERTIA), rel=0.03)
    assert -pole.real == pytest.approx(damper * arms / (2 * YAW_INERTIA), rel=0.05)


@pytest.mark.parametrize("rate", [0, 0.002, 0.02])
def test_axles_that_fight_after_a_stop_let_go_at_the_relax_rate(rate):
    world, car = parked(EVEN, brake=0.4, rate=1000)
    car.teleport((0, 0, 0), speed=3)
    car.set("anchor.anchor_relax_rate", 0)
    run(world, 3)
    fight, start = car.wheels[0].longitudinal_force, car.position
    assert abs(fight) > 20
    car.set("anchor.anchor_relax_rate", rate)
    run(world, 0.5)
    drained = -math.log(car.wheels[0].longitudinal_force / fight)
    assert drained == pytest.approx(-100 * math.log(1 - rate), rel=0.04, abs=0.002)
    assert np.linalg.norm((car.position - start)[:2]) < 1e-5


def test_car_whose_hold_is_broken_creeps_for_the_cooldown():
    def slip(cooldown):
        world, car = parked({"anchor.cooldown": cooldown}, grade=0.2)
        run(world, 3)
        start = car.position
        car.group.break_hold()
        run(world, 5)
        return np.linalg.norm(car.position - start)

    assert slip(2) < 0.0003
    assert slip(600) - slip(200) == pytest.approx(0.2 * CREEP * 400 * 0.005, rel=0.02)


@pytest.mark.parametrize(("mode", "creep"), [("demand_gated", 0), ("input_gated", 0.2 * CREEP)])
def test_light_throttle_against_the_brake_on_a_hill_creeps_only_if_input_gated(mode, creep):
    world, car = parked({"anchor.drive_break_mode": mode}, grade=0.2)
    car.controls.selector, car.controls.throttle = "D", 0.2
    run(world, 5)
    assert -car.speed == pytest.approx(creep, rel=0.03, abs=1e-6)


@pytest.mark.parametrize(("axis", "key"), [(0, "min_force_scale"), (1, "lateral_min_scale")])
@pytest.mark.parametrize(("least", "full_speed"), [(1, 1), (0.4, 4), (0.4, 8)])
def test_force_ramp_lengthens_the_end_of_a_skid(axis, key, least, full_speed):
    ramp = {f"low_speed.{key}": least, "low_speed.full_force_speed": full_speed}
    world, car = parked(SLIPPERY | ramp, rate=240)
    car.velocity = 8 * np.eye(3)[axis]
    run_until(world, lambda: car.velocity[axis] < 5)
    seconds = run_until(world, lambda: car.velocity[axis] < 1)

    def slowing(speed):
        slip = (1, 0.8 * math.atan(speed / 0.3))[axis]
        scale = np.interp(speed, (0, full_speed), (least, 1))
        return 0.3 * magic_formula((LONG, SIDE)[axis], slip) * scale * G

    assert seconds == pytest.approx(quad(lambda speed: 1 / slowing(speed), 1, 5)[0], rel=0.02)


@pytest.mark.parametrize("at_peak", [True, False])
def test_slow_sideways_slide_ends_at_peak_grip_only_if_its_slip_is_limited(at_peak):
    slow = {"anchor.entry_speed": 3, "low_speed.lateral_slip_at_peak": at_peak}
    world, car = parked(SLIPPERY | OFF | slow, rate=240)
    car.velocity = (0, 6, 0)
    run_until(world, lambda: car.velocity[1] < 2.8)
    seconds = run_until(world, lambda: car.velocity[1] < 1)
    friction = 1.1 if at_peak else magic_formula(SIDE, 1)
    assert 1.8 / seconds == pytest.approx(0.3 * friction * G, rel=0.03)


@pytest.mark.parametrize("floor", [0.004, 0.008])
def test_grip_floor_saves_its_share_of_the_sag_on_a_side_slope(floor):
    """Without a floor the carcass must stretch to hold the car. The slope is gentle, so that
    the tyres stay linear."""

    def slide(floor):
        settings = OFF | EVEN | {"low_speed.lateral_grip_floor": floor}
        world, car = parked(settings, grade=0.01, heading=math.pi / 2, rate=1000)
        run(world, 1.5)
        return -car.position[0]

    stiffness = math.prod(SIDE[:3]) * 0.8 / 0.3  # per unit of load, over the relaxation length
    assert slide(0) - slide(floor) == pytest.approx(1.1 * floor / stiffness, rel=0.05)
    assert slide(0) - slide(0.9) > 0.01 / stiffness  # the whole sag


@pytest.mark.parametrize(("blend", "lock"), [(0.5, 50), (2, 42), (2, 38)])
def test_light_brake_lets_an_unanchored_car_roll_unless_it_is_over_the_lock_threshold(blend, lock):
    thresholds = {"spin.brake_blend_threshold": blend, "spin.brake_lock_threshold": lock}
    world, car = parked(OFF | thresholds, grade=0.02, brake=0)
    for wheel in car.wheels:
        wheel.brake_torque = 40
    run(world, 15)
    radius = car.wheels[0].radius
    rolling = blend * radius * (0.02 * NOMINAL * radius / 40) if lock > 40 else 0
    assert -car.speed == pytest.approx(rolling + 0.02 * CREEP, rel=0.03)
