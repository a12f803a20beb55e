"""What each tuning setting of a tyre does to the whole sedan, beside the textbook's models."""

import math

import numpy as np
import pytest
from scipy import signal
from scipy.optimize import brentq

from tests import drives
from tests.support import G, add_car, flat_world, magic_formula, run

LONG, SIDE = (12, 1.9, 1.15, 0.97), (12, 1.8, 1.1, 0.75)
MASS, YAW_INERTIA, FRONT, REAR = 1500, 2550, 1.2, 1.55  # the axles, in m from the centre of mass
WHEELBASE, NOMINAL = FRONT + REAR, MASS * G / 4
AXLE_LOADS = MASS * G * np.array([REAR, FRONT]) / WHEELBASE
# The sedan, less what those models leave out, on four equal tyres.
PLAIN = drives.NO_LOSSES | {
    "assists.abs": False,
    "assists.tcs": False,
    "tyre.camber_thrust": 0,
    "tyre.camber_grip": 0,
    "tyre.lateral_camber_loss": 0,
    "tyre.stiffest_load": 0,
    "tyre.pneumatic_trail": 0,
    "suspension.compliance_steer_deg": 0,
    "tyre.lateral_grip": 1,
    "tyre.lateral_stiffness": 0.8,
}
LINEAR = {"tyre.longitudinal_load_sensitivity": 1, "tyre.lateral_load_sensitivity": 1}


def coasting(settings, speed, rate=60):
    world = flat_world(tick_rate=rate, wheel_rate=max(rate, 240))
    car = add_car(world, PLAIN, speed=speed)
    car.update(settings)  # while it runs
    car.controls.selector = "N"
    return world, car


def cornering_stiffnesses(stiffness=(0.8, 0.8), sensitivity=0.8, nominal=NOMINAL):
    """N/rad of the front and the rear axle."""
    load = nominal * (AXLE_LOADS / 2 / nominal) ** sensitivity
    return 2 * math.prod(SIDE[:3]) * np.array(stiffness) * load


def cornering_limit(settings):
    """g, as the steer is slowly wound on."""
    world, car = coasting(settings, 45)

    def wind_on():
        drives.steer(car, 0.5 * world.time)
        return drives.lateral_g(car)

    return run(world, 12, wind_on).max()


@pytest.mark.parametrize("grip", [0.5, 0.8])
def test_longitudinal_grip_scales_a_skidding_stop(grip):
    world, car = coasting(LINEAR | {"tyre.longitudinal_grip": grip, "brakes.strength": 5}, 25)
    car.controls.brake = 1
    run(world, 0.5)
    expected = grip * magic_formula(LONG, 1) * G
    assert -drives.acceleration(world, car, 1) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("grip", [0.4, 0.7])
def test_lateral_grip_scales_the_cornering_limit(grip):
    grips = {"axle.front.tyre.lateral_grip": grip, "axle.rear.tyre.lateral_grip": 1.2 * grip}
    assert cornering_limit(LINEAR | grips) == pytest.approx(1.1 * grip, rel=0.02)


@pytest.mark.parametrize(
    ("sensitivity", "nominal", "cargo"), [(0.85, 0, 0), (0.5, 0, 0), (0.5, 0, 400), (0.5, 2000, 0)]
)
def test_load_sensitivity_makes_a_laden_car_or_an_underrated_tyre_stop_later(
    sensitivity, nominal, cargo
):
    world, car = coasting(
        {
            "tyre.longitudinal_load_sensitivity": sensitivity,
            "tyre.nominal_load": nominal,
            "cargo.mass": cargo,
            "brakes.strength": 8,
        },
        35,
    )
    car.controls.brake, rated = 1, nominal or NOMINAL
    run(world, 1)
    ahead, _, height = car.centre_of_mass

    def surplus(slowing):
        front = (G * (ahead + 1.35) + slowing * height) / WHEELBASE
        loads = (MASS + cargo) * np.array([front, G - front]) / 2
        force = 2 * magic_formula(LONG, 1) * rated * ((loads / rated) ** sensitivity).sum()
        return force - (MASS + cargo) * slowing

    assert -drives.acceleration(world, car, 1) == pytest.approx(brentq(surplus, 0, 15), rel=0.01)


@pytest.mark.parametrize(
    ("settings", "model"),
    [
        ({}, {}),
        ({"axle.front.tyre.lateral_stiffness": 0.5}, {"stiffness": (0.5, 0.8)}),
        ({"axle.rear.tyre.lateral_stiffness": 0.6}, {"stiffness": (0.8, 0.6)}),  # it oversteers
        ({"tyre.lateral_load_sensitivity": 0.4}, {"sensitivity": 0.4}),
    ],
)
def test_lateral_stiffness_and_load_sensitivity_set_the_understeer_gradient(settings, model):
    world, car = coasting(settings, 20)
    drives.steer(car, 0.1)
    run(world, 3)
    front, rear = AXLE_LOADS / cornering_stiffnesses(**model)
    assert drives.understeer(car) == pytest.approx(math.degrees(front - rear), rel=0.04)


@pytest.mark.parametrize("stiffness", [0.5, 2])
def test_longitudinal_stiffness_sets_how_far_driven_wheels_outrun_the_others(stiffness):
    world, car = coasting(LINEAR | {"tyre.longitudinal_stiffness": stiffness}, 10)
    for wheel in car.wheels[:2]:
        wheel.motor_torque = 100
    run(world, 2)
    front, rear = car.wheels[::2]
    gain = 200 / front.radius / drives.rolling_mass(car)
    spin_up = front.inertia * gain / front.radius**2
    transfer = MASS * gain * 0.54 / WHEELBASE * np.array([-1, 1])
    usage = 2 * np.array([100 / front.radius - spin_up, -spin_up]) / (AXLE_LOADS + transfer)
    slips = usage / (math.prod(LONG[:3]) * stiffness)
    assert front.spin / rear.spin - 1 == pytest.approx(slips[0] - slips[1], rel=0.02)


def rise_time(time, response, level):
    """When it first reaches that level."""
    end = np.argmax(response >= level) + 1
    return np.interp(level, response[end - 2 : end], time[end - 2 : end])


@pytest.mark.parametrize("length", [0.3, 1.2])
def test_lateral_relaxation_delays_the_yaw_as_in_the_single_track_model(length):
    speed, angle = 8, 0.002
    world, car = coasting(LINEAR | {"tyre.lateral_relaxation": length}, speed, rate=1000)
    # The tyre relaxes over `length` at its nominal load, and in proportion to its load.
    stiffness = cornering_stiffnesses(sensitivity=1)
    (front, rear), rates = stiffness, speed / (length * AXLE_LOADS / 2 / NOMINAL)
    system = [  # of the lateral speed, the yaw rate, and each axle's force
        [0, -speed, 1 / MASS, 1 / MASS],
        [0, 0, FRONT / YAW_INERTIA, -REAR / YAW_INERTIA],
        rates[0] * np.array([-front / speed, -front * FRONT / speed, -1, 0]),
        rates[1] * np.array([-rear / speed, rear * REAR / speed, 0, -1]),
    ]
    steer, time = [[0], [0], [rates[0] * front * angle], [0]], np.arange(301) / 1000
    _, expected = signal.step((system, steer, [[0, 1, 0, 0]], 0), T=time)
    drives.steer(car, math.degrees(angle))
    measured = np.r_[0, run(world, 0.3, lambda: drives.yaw_rate(car))]
    level = 0.2 * speed * angle / WHEELBASE
    assert rise_time(time, measured, level) == pytest.approx(
        rise_time(time, expected, level), rel=0.03
    )


@pytest.mark.parametrize("length", [0.1, 0.5])
def test_longitudinal_relaxation_delays_the_push_of_a_torque_step(length):
    """Each wheel's inertia winds up its carcass, a spring in series with the slipping tread."""
    speed, torque = 10, 30
    world, car = coasting(LINEAR | {"tyre.longitudinal_relaxation": length}, speed, rate=8000)
    run(world, 0.2)
    radius, inertia, time = car.wheels[0].radius, car.wheels[0].inertia, np.arange(241) / 8000
    spring = math.prod(LONG[:3]) * NOMINAL / length
    tread = math.prod(LONG[:3]) * AXLE_LOADS[0] / 2 / speed
    mobility = radius**2 / inertia + 2 / MASS
    transfer = [spring * radius * torque / inertia], [1, spring / tread, spring * mobility]
    for wheel in car.wheels[:2]:
        wheel.motor_torque = torque
    measured = np.r_[0, run(world, 0.03, lambda: car.wheels[0].longitudinal_force)]
    level = 0.5 * torque / radius
    assert rise_time(time, measured, level) == pytest.approx(
        rise_time(time, signal.step(transfer, T=time)[1], level), rel=0.03
    )


@pytest.mark.parametrize(("pneumatic", "mechanical"), [(0.08, 0.08), (0.3, 0), (0, 0.2)])
def test_both_trails_weight_the_steering_and_only_the_mechanical_one_in_a_slide(
    pneumatic, mechanical
):
    def trail(degrees):
        """The moment that straightens the wheels, over the front axle's share of m v r."""
        trails = {"tyre.pneumatic_trail": pneumatic, "tyre.mechanical_trail": mechanical}
        world, car = coasting(LINEAR | trails | {"axle.front.tyre.lateral_grip": 0.5}, 30)
        drives.steer(car, degrees)
        run(world, 3)
        twist = sum(wheel.moment[2] for wheel in car.wheels)
        force = (MASS * REAR * drives.lateral_g(car) * G - twist) / WHEELBASE
        moment = -sum(wheel.aligning_moment for wheel in car.wheels[:2])
        return moment * math.cos(math.radians(degrees)) / force / car.wheels[0].radius

    assert trail(0.02) == pytest.approx(pneumatic + mechanical, rel=0.03)
    assert trail(-18) == pytest.approx(mechanical, rel=0.03, abs=1e-4)
