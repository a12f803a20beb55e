"""The first questions that a vehicle engineer asks of a tyre, put to the whole sedan."""

import math

import numpy as np
import pytest

import physics
from tests import drives
from tests.support import TOURING, add_car, flat_world, on_tir, run

pytestmark = pytest.mark.filterwarnings("ignore:.*PRESMIN")
LAWS = pytest.mark.parametrize("tyres", [{}, on_tir()], ids=["preset", "tir"])


def wound_on(settings, sample):
    """Samples of a car that coasts from 30 m/s as the steer slowly grows."""
    world, car = drives.start(settings | drives.NO_LOSSES | {"assists.tcs": False}, speed=30)
    car.controls.selector = "N"

    def wind_on():
        drives.steer(car, 1.5 * world.time)
        return sample(car)

    return run(world, 9, wind_on)


def grip(settings):
    return wound_on(settings, drives.lateral_g).max()


@LAWS
def test_grip_is_best_at_a_few_degrees_of_negative_camber(tyres):
    cambers = range(-12, 7, 2)
    grips = [grip(tyres | {"suspension.camber_deg": camber}) for camber in cambers]
    best = int(np.argmax(grips))
    assert -6 <= cambers[best] <= -2, grips
    assert (np.diff(grips[: best + 1]) > 0).all()
    assert (np.diff(grips[best:]) < 0).all()
    assert grips[-1] < 0.95 * grips[best]


@LAWS
def test_pressure_far_from_its_best_softens_that_axle_in_cornering(tyres):
    def understeer(axle, kpa):
        return drives.understeer(
            drives.steady_turn(tyres | {f"axle.{axle}.tyre.pressure_kpa": kpa}, 3)
        )

    usual = understeer("front", 230)
    assert min(understeer("front", 80), understeer("front", 380)) > usual + 0.2
    assert understeer("rear", 380) < usual - 0.2
    assert tyres or understeer("rear", 80) < usual - 0.2  # 80 kPa is below the file's range


def test_a_presets_cornering_stiffness_answers_pressure_as_a_measured_tyres(data):
    def stiffnesses(tyre):
        pressures = tyre.params.nominal_pressure * np.array([1, 0.8, 1.2, 1.5])
        loads, angles = tyre.nominal_load * np.array([[0.7], [1], [1.3]]), [[[-0.002]], [[0.002]]]
        one, other = tyre.forces(loads, 0, angles, 0, pressures).fy
        return (one - other) / (one - other)[:, :1]

    measured = physics.load_tyre(data / "tir" / "MagicFormula61_Parameters.tir")
    assert stiffnesses(physics.load_tyre("asphalt")) == pytest.approx(
        stiffnesses(measured), rel=0.06
    )


@LAWS
def test_soft_tyres_lose_grip(tyres):
    assert grip(tyres | {"tyre.pressure_kpa": 80}) < 0.95 * grip(tyres)


@LAWS
def test_hard_tyres_coast_further(tyres):
    def slowing(kpa):
        settings = tyres | {"aero.drag_area": 0, "tyre.pressure_kpa": kpa}
        world, car = drives.start(settings, speed=10, selector="N")
        run(world, 1)
        return -drives.acceleration(world, car, 2)

    assert slowing(120) / slowing(380) == pytest.approx((120 / 380) ** -0.4, rel=0.02)


def test_a_laden_car_braking_in_a_turn_has_the_files_forces():
    world, car = drives.start(on_tir() | {"cargo.mass": 300, "assists.abs": False}, speed=35)
    drives.steer(car, -2)
    car.controls.brake, car.controls.selector = 0.25, "N"
    run(world, 2)
    outer = car.wheels[0]
    assert outer.load > 1.4 * 4000
    assert min(-outer.longitudinal_force, -outer.lateral_force) > 1000
    point = outer.load, outer.slip_ratio, outer.slip_angle, outer.inclination
    forces = physics.load_tyre(TOURING).forces(*point)
    assert (outer.longitudinal_force, outer.lateral_force) == pytest.approx(forces[:2], rel=0.01)


@LAWS
def test_the_steering_goes_light_before_the_grip_peaks(tyres):
    def sample(car):
        return drives.lateral_g(car), -sum(wheel.aligning_moment for wheel in car.wheels[:2])

    lateral, moment = wound_on(tyres, sample).T
    assert lateral[moment.argmax()] < 0.93 * lateral.max()
    assert moment[lateral.argmax()] < 0.8 * moment.max()


def test_a_stiffer_bar_moves_the_balance_though_the_peak_is_linear_in_load():
    def understeer(bar, stiffest_load):
        settings = {
            "tyre.lateral_load_sensitivity": 1,
            "tyre.stiffest_load": stiffest_load,
            "tyre.camber_thrust": 0,
            "tyre.camber_grip": 0,
            "axle.front.suspension.anti_roll": bar,
        }
        return drives.understeer(drives.steady_turn(settings, 2.5))

    saturating, linear = (understeer(60_000, load) - understeer(0, load) for load in (2, 0))
    assert saturating > 0.1 + abs(linear)


def test_the_aligning_moments_act_on_the_car():
    """A trail t moves both axles' forces back, so the front axle takes t / wheelbase more."""

    def front_share(trail):
        car = drives.steady_turn({"tyre.pneumatic_trail": trail} | drives.NO_LOSSES, 0.1)
        forces = [wheel.lateral_force for wheel in car.wheels]
        return sum(forces[:2]) / sum(forces)

    assert front_share(0.3) - front_share(0) == pytest.approx(0.3 * 0.33 / 2.75, rel=0.05)


def test_inclination_is_positive_with_the_top_to_the_right():
    world = flat_world()
    car = add_car(world, {"suspension.camber_deg": -4})
    run(world, 1)
    left, right = car.wheels[:2]
    assert (left.inclination, right.inclination) == pytest.approx(np.radians([4, -4]), abs=0.003)
    assert left.axle[2] == pytest.approx(math.sin(left.inclination), abs=1e-3)
