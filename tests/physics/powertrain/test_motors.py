"""Motors on axles and wheels, and regeneration."""

import numpy as np
import pytest

import physics
from tests.drives import NO_LOSSES, RPM, acceleration, body_slip, split_world, start
from tests.support import add_car, run, run_until

NO_ENGINE = {"engine.kind": "none", "motor.braking": 0}
LAYOUTS = {
    "rear axle": ({"axle.rear.motor.kind": "axle"}, 1),
    "both axles": ({"motor.kind": "axle"}, 2),
    "four wheels": ({"motor.kind": "wheel"}, 4),
}


def moving_mass(motors):
    return 1500 + (4 * 1.2 + motors * 0.03 * 9**2) / 0.33**2


@pytest.mark.parametrize("layout", LAYOUTS)
def test_motors_give_their_torque_and_then_their_power(layout):
    kinds, count = LAYOUTS[layout]
    limits = {"motor.torque": 120 / count, "motor.power_kw": 50 / count}
    for speed in (5, 30):
        world, car = start(NO_ENGINE | NO_LOSSES | kinds | limits, speed=speed, throttle=1)
        run(world, 0.5)
        gained = acceleration(world, car)
        force = min(120 * 9 / 0.33, 50e3 / (car.speed - gained / 4))
        assert car.powertrain.motor_power == pytest.approx(
            min(120 * 9 / 0.33 * car.speed, 50e3), rel=0.03
        )
        assert gained == pytest.approx(force / moving_mass(count), rel=0.02)


def test_motors_stop_at_their_redline_reverse_and_rest_in_neutral():
    settings = NO_ENGINE | {"motor.kind": "axle", "motor.redline_rpm": 3000}
    world, car = start(settings, throttle=1)
    assert run(world, 4, lambda: car.engine_rpm).max() == pytest.approx(3000, rel=0.01)
    assert car.speed == pytest.approx(3000 * RPM / 9 * 0.33, rel=0.01)
    assert car.redline_rpm == pytest.approx(3000)
    for selector, way in (("R", -1), ("N", 0)):
        world, car = start(settings, throttle=0.5, selector=selector)
        run(world, 1)
        assert (np.sign(round(car.speed)), car.gear) == (way, way)


def test_motors_alone_have_one_forward_gear():
    _, car = start(NO_ENGINE | {"motor.kind": "axle"}, speed=25)
    assert car.gear == 1
    with pytest.raises(ValueError, match="from -1 to 1"):
        car.gear = 2


def test_a_motor_adds_to_an_engine_on_the_other_axle():
    gains = []
    for kind in ("none", "axle"):
        motor = {"axle.rear.motor.kind": kind, "motor.torque": 100, "motor.inertia": 0.001}
        world, car = start(motor | {"engine.inertia": 0.02}, speed=25, throttle=1)
        car.gear = 4
        run(world, 1)
        gains.append(acceleration(world, car, 0.2))
    assert gains[1] - gains[0] == pytest.approx(100 * 9 / 0.33 / moving_mass(0), rel=0.05)


@pytest.mark.parametrize(
    ("name", "settings", "key"),
    [
        ("sedan", NO_ENGINE | {"motor.kind": "axle"}, "motor.regeneration"),
        ("sedan", NO_ENGINE | {"motor.kind": "wheel"}, "motor.regeneration"),
        ("hatch", {"engine.braking": 0, "drive.share": 1}, "engine.regeneration"),
    ],
)
def test_regeneration_stands_in_for_the_brakes_and_leaves_the_stop_alike(name, settings, key):
    distances, charges = [], []
    for share in (0, 1):
        world, car = start(settings | NO_LOSSES | {key: share}, name, 20, brake=0.1)
        assert run(world, 16, lambda car=car: car.wheels[0].spin).min() > -0.01
        distances.append(car.position[0])
        charges.append(-car.powertrain.battery_energy / (0.5 * car.mass * 20**2))
    assert distances[1] == pytest.approx(distances[0], rel=0.005)
    assert charges[0] == pytest.approx(0, abs=1e-6)
    assert (0.5 if name == "hatch" else 0.88) < charges[1] < 0.99


def test_abs_works_through_the_motors_on_ice():
    distances = []
    for share in (0, 1):
        settings = NO_ENGINE | {"motor.kind": "wheel", "motor.regeneration": share}
        world, car = start(settings, speed=15, material="ice", brake=1)
        run(world, 1)
        assert run(world, 2, lambda car=car: car.wheels[0].slip_ratio).min() > -0.35
        assert (car.powertrain.regeneration.min() > 10) == bool(share)
        run_until(world, lambda car=car: car.speed < 0.5)
        distances.append(car.position[0])
    assert distances[1] == pytest.approx(distances[0], rel=0.02)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_tcs_holds_the_motors_near_the_tyres_peak_on_snow(layout):
    for has_tcs in (False, True):
        settings = NO_ENGINE | LAYOUTS[layout][0] | {"assists.tcs": has_tcs, "motor.torque": 400}
        world, car = start(settings, speed=5, material="snow", throttle=1)
        run(world, 1.5)
        wheel = car.wheels[2]
        assert (wheel.slip_ratio < 0.4, car.tcs_active) == (has_tcs, has_tcs)
    assert wheel.longitudinal_force > 0.9 * physics.Fleet([car]).wheels("longitudinal_capacity")[2]


@pytest.mark.parametrize("kind", ["axle", "wheel"])
def test_tcs_sends_a_motors_drive_to_the_side_with_grip(kind):
    world = split_world("asphalt", "ice")
    car = add_car(world, NO_ENGINE | {"axle.front.motor.kind": kind})
    car.controls.throttle = 1
    run(world, 1)
    gripping, spinning = car.wheels[:2]
    assert gripping.longitudinal_force > 3 * spinning.longitudinal_force
    assert spinning.slip_speed < 1.5


def test_esc_cuts_the_motors_and_catches_a_power_slide():
    slips = []
    for has_esc in (False, True):
        settings = {"axle.rear.motor.kind": "wheel", "assists.tcs": False, "assists.esc": has_esc}
        world, car = start(NO_ENGINE | settings, speed=15, throttle=1, steer=0.2)
        slips.append(np.abs(run(world, 3, lambda car=car: body_slip(car))).max())
    assert slips[0] > 45
    assert slips[1] < 15


@pytest.mark.parametrize("share", [0, 1])
def test_a_locked_differential_joins_the_wheels_of_an_axle_motor(share):
    world = split_world("asphalt", "ice")
    settings = {
        "axle.rear.motor.kind": "axle",
        "drive.differential": "locked",
        "drive.share": share,
    }
    car = add_car(world, NO_ENGINE | settings | {"assists.tcs": False})
    car.controls.throttle = 0.5
    run(world, 1)
    assert car.wheels[2].spin == pytest.approx(car.wheels[3].spin, abs=0.02)
    assert car.speed > 1.5
