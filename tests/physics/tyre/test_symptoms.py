"""The manual's symptom table: each cure lessens its symptom."""

import math

import numpy as np
import pytest
from scipy.optimize import brentq

from tests import drives
from tests.support import G, add_car, flat_world, run, run_until, spec

UNAIDED = {"assists.abs": False, "assists.tcs": False, "assists.esc": False}


def scene(settings, material="asphalt", grade=0.0, speed=0.0, **controls):
    world = flat_world(material, grade, tick_rate=200)
    car = add_car(world, UNAIDED | settings, position=(0, 0, 1), speed=speed)
    for name, value in controls.items():
        setattr(car.controls, name, value)
    return world, car


def wheelspin(settings):
    world, car = scene(settings, "asphalt_wet", throttle=1)
    return run(world, 2, lambda: car.wheels[0].slip_speed).mean()


def body_slip(settings):
    world, car = scene({"axle.rear.tyre.lateral_grip": 0.85} | settings, speed=30, steer=0.1)
    return np.abs(run(world, 3, lambda: car.velocity @ car.rotation[:, 1])).max()


def turning_radius(settings):
    world, car = scene({"tyre.lateral_grip": 0.4} | settings, speed=20, steer=0.2)
    run(world, 1.5)
    return np.linalg.norm(car.velocity) / car.angular_velocity[2]


def steering_delay(settings):
    world, car = scene(settings, speed=12, steer=0.02)
    yaw_rate = run(world, 1, lambda: car.angular_velocity[2])
    return np.argmax(yaw_rate > 0.63 * yaw_rate[-1])


def jitter(settings):
    world, car = scene({"anchor.damping": 0} | settings, brake=1)
    car.angular_velocity = (0, 0, 0.05)
    return np.abs(run(world, 0.6, lambda: car.angular_velocity[2])[40:]).max()


def creep(settings):
    world, car = scene({"anchor.strength": 0.1} | settings, grade=0.3, brake=1)
    run(world, 3)
    return abs(car.speed)


def locking(settings):
    world, car = scene({"brakes.strength": 3} | settings, speed=25, brake=0.6)
    return -run(world, 1, lambda: [wheel.slip_ratio for wheel in car.wheels]).mean()


@pytest.mark.parametrize(
    ("symptom", "cure"),
    [
        (wheelspin, {"tyre.longitudinal_grip": 1.8}),
        (wheelspin, {"assists.tcs": True}),
        (body_slip, {"axle.rear.tyre.lateral_grip": 1.1}),
        (body_slip, {"axle.front.suspension.anti_roll": 90_000}),
        (turning_radius, {"tyre.lateral_grip": 0.9}),
        (steering_delay, {"tyre.lateral_stiffness": 1.6}),
        (steering_delay, {"tyre.lateral_relaxation": 0.05}),
        (jitter, {"anchor.damping": 1}),
        (creep, {"anchor.strength": 1}),
        (locking, {"brakes.strength": 1.5}),
        (locking, {"assists.abs": True}),
    ],
)
def test_cure_lessens_its_symptom(symptom, cure):
    assert symptom(cure) < 0.9 * symptom({})


def swerve(settings, degrees=6):
    """The most body slip, in degrees, of a tail-happy car in a sine with dwell at 90 km/h."""
    world, car = scene(
        {"axle.rear.tyre.lateral_grip": 0.95 * spec().get("axle.front.tyre.lateral_grip")}
        | settings,
        speed=25,
    )

    def steer():
        cycles = 0.7 * (world.time - np.clip(world.time - 0.75 / 0.7, 0, 0.5))
        drives.steer(car, degrees * math.sin(2 * math.pi * min(cycles, 1)))
        return drives.body_slip(car)

    return np.abs(run(world, 4, steer)).max()


LOW_B = [6, 1.8, 1.1, 0.75]  # asphalt's is 12


@pytest.mark.parametrize(
    "cure",
    [
        {"tyre.lateral_curve": LOW_B},
        {"axle.front.tyre.lateral_curve": LOW_B},
        {"tyre.lateral_load_sensitivity": 0.6},
    ],
)
def test_cure_keeps_a_swerve_from_ending_in_a_spin(cure):
    assert swerve({}) > 60
    assert swerve(cure) < 20


def test_lower_b_costs_body_slip_below_the_limit_unless_it_is_only_at_the_front():
    front, both = ({f"{axle}tyre.lateral_curve": LOW_B} for axle in ("axle.front.", ""))
    assert swerve(front, 2) < swerve({}, 2) < swerve(both, 2)


@pytest.mark.parametrize("nudge", ["velocity", "angular_velocity"])
def test_more_suspension_damping_stills_a_rocking_car(nudge):
    def rocking(ratio):
        damping = {"suspension.bump_damping": ratio, "suspension.rebound_damping": ratio}
        world, car = scene(damping, brake=1)
        run(world, 0.5)
        setattr(car, nudge, (0, 0, -0.2) if nudge == "velocity" else (0.2, 0, 0))
        run(world, 1)
        return np.abs(run(world, 1, lambda: getattr(car, nudge))).max()

    assert rocking(0.7) < 0.2 * rocking(0.35) < 0.05 * rocking(0.1)


def first_lock(sensitivity, bias):
    """The pedal at which an axle locks, and which: as measured, and by the rigid car's statics."""
    tuning = {"tyre.longitudinal_load_sensitivity": sensitivity, "brakes.bias": bias}
    world, car = scene(drives.NO_LOSSES | tuning, speed=70, selector="N")

    def has_locked():
        car.controls.brake = min(world.time, 0.4) + 0.05 * world.time
        return max(wheel.saturation for wheel in car.wheels) > 1

    run_until(world, has_locked)
    measured = car.controls.brake, "front" if car.wheels[0].saturation > 1 else "rear"

    nominal, radius = car.mass * G / 4, car.wheels[0].radius
    full_force = 4 * nominal * car.get("brakes.strength")

    def spare_grip(pedal, wheel, other, share):
        slowing = pedal * full_force / drives.rolling_mass(car)
        ahead, _, height = car.centre_of_mass
        moment = car.mass * (G * (ahead - other.spec.x) + slowing * height)
        moment += 4 * wheel.inertia * slowing / radius
        load = moment / (wheel.spec.x - other.spec.x) / 2
        needed = pedal * full_force * share / 2 - wheel.inertia * slowing / radius**2
        return 1.15 * nominal * (load / nominal) ** sensitivity - needed

    front, rear = car.wheels[::2]
    return measured, min(
        (brentq(spare_grip, 0, 1.2, (front, rear, bias)), "front"),
        (brentq(spare_grip, 0, 1.2, (rear, front, 1 - bias)), "rear"),
    )


@pytest.mark.parametrize(("bias", "axle", "helps"), [(0.62, "rear", True), (0.85, "front", False)])
def test_lower_load_sensitivity_puts_off_a_rear_lock_and_hastens_a_front_one(bias, axle, helps):
    pedals = []
    for sensitivity in (0.85, 0.65):
        (pedal, locked), (expected, first) = first_lock(sensitivity, bias)
        assert pedal == pytest.approx(expected, rel=0.03)
        assert locked == first == axle
        pedals.append(pedal)
    assert pedals[1] > 1.05 * pedals[0] if helps else pedals[1] < 0.95 * pedals[0]
