"""Faults that come from the length of a step, or from what happened before it."""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests import support
from tests.physics.driving_checks.vehicles import sedan_only, stop_creep
from tests.support import G, add_car, flat_world, run, speed_of

TICK_RATES = [30, 60, 120, 240]


def lane_change_and_stop(tick_rate):
    world = flat_world(tick_rate=tick_rate, wheel_rate=240)
    car = add_car(world, speed=22)
    for step in range(7 * 10):  # inputs change at 10 Hz, which every tick rate can follow
        time = step / 10
        car.controls.steer = 0.07 * math.sin(math.pi * time) if time < 2 else 0
        car.controls.brake = 0.6 if time >= 3 else 0
        run(world, 0.1)
    assert speed_of(car) < 0.1
    return car.position


@pytest.mark.parametrize("tick_rate", [30, 50, 100, 120, 240])
def test_path_does_not_depend_on_the_tick(tick_rate):
    reference = lane_change_and_stop(60)
    assert reference[1] > 2
    error = np.linalg.norm(lane_change_and_stop(tick_rate) - reference)
    assert error < 0.005 * np.linalg.norm(reference)


@pytest.mark.parametrize("grade", [0, 0.2])
@pytest.mark.parametrize("tick_rate", [20, 5])
def test_car_drives_stops_and_stays_still_with_50_ms_substeps(tick_rate, grade):
    world = flat_world(tick_rate=tick_rate, wheel_rate=20, grade=grade)
    car = add_car(world, position=(0, 0, 1))
    assert car.group.step_length == pytest.approx(0.05)
    car.controls.throttle, car.controls.steer = 1, 0.05
    run(world, 6)
    assert car.speed > 8
    car.controls.throttle, car.controls.brake = 0, 1
    run(world, 8)
    stopped = car.position
    assert run(world, 10, lambda: speed_of(car)).max() < 0.001
    assert np.linalg.norm(car.position - stopped) < 0.001
    assert car.rotation[2, 2] > 0.95


@pytest.mark.parametrize("tick_rate", TICK_RATES)
def test_heave_matches_the_two_mass_quarter_car(tick_rate, tyres):
    """It rolls on ice, or a linkage's scrub would add the tyres' friction to the dampers'."""
    frequency, ratio, radial, deflection = 1.4, 0.25, 0.03, 0.05
    world, own = flat_world("ice", tick_rate=tick_rate, wheel_rate=240), support.spec("sedan")
    middle = (own.get("axle.front.position") + own.get("axle.rear.position")) / 2
    unsprung = min(40.0, 0.03 * own.body.mass)
    car = add_car(
        world,
        {
            "body.centre_of_mass": (middle, 0, own.body.centre_of_mass[2]),
            "aero.drag_area": 0,
            "aero.downforce_area": 0,
            "suspension.frequency": frequency,
            "suspension.ride_height": own.body.clearance,
            "suspension.bump_damping": ratio,
            "suspension.rebound_damping": ratio,
            "wheel.mass": unsprung,
            "tyre.radial_damping": radial,
        }
        | ({} if tyres else {"tyre.nominal_load": 0, "tyre.resting_deflection": deflection}),
        speed=20,
    )
    car.controls.selector = "N"
    run(world, 2)
    rest, free = car.position[2], own.wheels[0].settings.suspension.droop_travel
    car.position = car.position + np.array([0, 0, min(0.05, 0.6 * free)])
    run(world, 0.3)  # the wheels' own hop dies away
    heave = run(world, 1.5, lambda: car.position[2] - rest)
    (first, second), *_ = np.linalg.lstsq(np.column_stack([heave[1:-1], heave[:-2]]), heave[2:])
    measured = np.log(np.roots([1, -first, -second])[0]) * tick_rate

    sprung, rate = car.mass / 4 - unsprung, 2 * math.pi * frequency
    spring, damper = sprung * rate**2, 2 * ratio * sprung * rate
    tyre = car.mass * G / 4 / (deflection * car.wheels[0].radius)
    if tyres:
        tyre = np.mean([wheel.spec.tyre_file["VERTICAL_STIFFNESS"] for wheel in car.wheels])
    tyre_damper = 2 * radial * math.sqrt(tyre * unsprung)
    stiffness = np.array([[spring, -spring], [-spring, spring + tyre]])
    damping = np.array([[damper, -damper], [-damper, damper + tyre_damper]])
    masses = np.array([[sprung], [unsprung]])
    system = np.block([[np.zeros((2, 2)), np.eye(2)], [-stiffness / masses, -damping / masses]])
    expected = min(np.linalg.eigvals(system), key=abs)
    assert abs(measured.imag) == pytest.approx(abs(expected.imag), rel=0.03)
    assert measured.real / abs(measured) == pytest.approx(expected.real / abs(expected), rel=0.1)


@pytest.mark.parametrize("speed", [30, 5, -5])
def test_car_added_at_speed_has_its_drivetrain_up_to_speed(speed):
    world = flat_world()
    car = add_car(world, speed=speed)
    world.step()
    assert max(abs(wheel.slip_ratio) for wheel in car.wheels) < 0.02
    assert 0.95 * car.get("engine.idle_rpm") <= car.engine_rpm < car.redline_rpm
    assert car.speed == pytest.approx(speed, abs=0.03)


def test_teleport_out_of_a_drift_leaves_the_car_still():
    world = flat_world()
    car = add_car(world, speed=25)
    car.controls.steer, car.controls.handbrake = 0.4, 1
    run(world, 1)
    assert abs(car.wheels[2].slip_angle) > 0.3
    car.controls.handbrake, jumps = 0, car.jumps
    stop_creep(car)
    car.teleport((200, 100, 0), heading=1.0)
    assert run(world, 2, lambda: speed_of(car)).max() < 0.02
    assert max(abs(wheel.spin) for wheel in car.wheels) < 0.01
    assert car.jumps > jumps  # what tells marks and interpolation not to join the two places


def crash_history(tyres):
    import hashlib

    world = flat_world(sleep=True)
    cars = [
        add_car(
            world,
            tyres,
            position=(-25 * math.cos(a), -25 * math.sin(a), 0),
            heading=a,
            speed=12 + a,
        )
        for a in np.arange(8) * math.pi / 4
    ]
    crate = world.add_box((1, 1, 1), (0, 0, 0.5), mass=40)
    states = run(world, 4, lambda: [(b.position, b.velocity) for b in (*cars, crate)])
    assert sum(speed_of(car) < 9 for car in cars) >= 4
    return hashlib.sha256(states.tobytes()).hexdigest()


@sedan_only  # the new process has no fixture
def test_a_crash_repeats_in_this_process_and_in_a_new_one(tyres):
    program = f"import runpy; print(runpy.run_path({__file__!r})['crash_history']({tyres!r}))"
    root = Path(__file__).parents[3]
    other = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, cwd=root
    )
    assert crash_history(tyres) == crash_history(tyres) == other.stdout.strip(), other.stderr


def test_distant_vehicles_and_rays_do_not_change_a_path_by_one_bit():
    def path(is_busy):
        world = flat_world(sleep=True)
        if is_busy:
            add_car(world, position=(500, 0, 0), speed=30)
        car = add_car(world, speed=15)
        if is_busy:
            add_car(world, position=(560, 0.5, 0), heading=math.pi, speed=30)
            add_car(world, {"simulation.wheel_rate": 480}, position=(-300, 0, 0), speed=3)
            world.add_box((1, 1, 1), (0, 300, 5), mass=10)
        car.controls.steer, car.controls.throttle = 0.2, 0.7

        def sample():
            if is_busy:
                world.cast_rays([car.position + np.array([0, 0, 5])], [car.position])
            return car.position, car.velocity, car.angular_velocity

        return run(world, 5, sample)

    assert np.array_equal(path(False), path(True))
