"""The rolling tyre on a tester, against the formula."""

import math

import numpy as np
import pytest

from tests.physics.tyre.rig import LOAD, RADIUS, Rig
from tests.support import G, add_car, flat_world, magic_formula, run

LONG, SIDE = (12, 1.9, 1.15, 0.97), (12, 1.8, 1.1, 0.75)


def formula(rig, grip=(1, 1), stiffness=(1, 0.8), sensitivity=(0.85, 0.8)):
    """Pure-slip forces at the wheel's own slips and load."""
    wheel = rig.wheel
    slips = wheel.slip_ratio, -wheel.slip_angle
    return [
        np.sign(slip) * magic_formula(curve, slip * k) * g * LOAD * (wheel.load / LOAD) ** power
        for slip, curve, g, k, power in zip(
            slips, (LONG, SIDE), grip, stiffness, sensitivity, strict=True
        )
    ]


@pytest.mark.parametrize("speed", [20, -20])
@pytest.mark.parametrize(
    ("ratio", "angle"),
    [(0.02, 0), (0.15, 0), (-0.4, 0), (-1, 0), (3, 0), (0, 0.02), (0, -0.17), (0, 0.7)],
)
def test_steady_pure_slip_follows_the_curve(speed, ratio, angle):
    rig = Rig()
    force = rig.steady(speed, ratio, angle)
    axis = int(angle != 0)
    assert force[axis] == pytest.approx(formula(rig)[axis], rel=0.005)
    assert abs(force[1 - axis]) < 5


@pytest.mark.parametrize(("axis", "name"), [(0, "longitudinal"), (1, "lateral")])
@pytest.mark.parametrize(
    ("key", "argument", "value"),
    [
        ("grip", "grip", 0.6),
        ("stiffness", "stiffness", 1.7),
        ("load_sensitivity", "sensitivity", 0.5),
    ],
)
def test_tuning_acts_as_its_formula_says(axis, name, key, argument, value):
    rig = Rig({f"tyre.{name}_{key}": value, "tyre.stiffest_load": 0}, load=1.6 * LOAD)
    force = rig.steady(20, *np.eye(2)[axis] * 0.03)[axis]
    assert force == pytest.approx(formula(rig, **{argument: (value, value)})[axis], rel=0.005)
    assert force != pytest.approx(formula(rig)[axis], rel=0.1)


@pytest.mark.parametrize("share", [0.4, 1, 1.6, 2.5])
def test_cornering_stiffness_saturates_with_load_and_the_peak_keeps_its_own_law(share):
    rig = Rig({"tyre.stiffest_load": 2}, load=share * LOAD)
    share = rig.wheel.load / LOAD
    by_load = math.sin(2 * math.atan(min(share / 2, 1))) / math.sin(2 * math.atan(1 / 2))
    stiffness = math.prod(SIDE[:3]) * 0.8 * LOAD * by_load
    assert -rig.steady(20, 0, 0.001)[1] / 0.001 == pytest.approx(stiffness, rel=0.005)
    peak = -rig.wheel.tyre_model.forces(share * LOAD, 0, np.linspace(0, 0.6, 600)).fy.min()
    assert peak == pytest.approx(1.1 * LOAD * share**0.8, rel=0.002)


def test_nominal_load_is_the_mean_static_load_whatever_the_cargo():
    car = add_car(flat_world(), {"cargo.mass": 400})
    assert [wheel.nominal_load for wheel in car.wheels] == pytest.approx([1500 * G / 4] * 4)


@pytest.mark.parametrize("angle", [0.05, 0.4, -1.0])
def test_locked_wheel_opposes_its_sliding_and_does_not_steer(angle):
    along, across = Rig().steady(15, -1, angle)
    assert math.atan2(-across, -along) == pytest.approx(angle, abs=0.002)


def test_drive_slip_takes_lateral_grip_away():
    rig = Rig()
    across = [-rig.steady(20, ratio, 0.08)[1] for ratio in (0, 0.1, 0.3, 1)]
    assert np.all(np.diff(across) < 0)
    assert across[-1] < 0.15 * across[0]


@pytest.mark.parametrize("speed", [5, 15])
@pytest.mark.parametrize(
    ("axis", "key", "length"),
    [(0, None, 0.1), (1, None, 0.3), (0, "longitudinal", 0.4), (1, "lateral", 0.8)],
)
def test_force_builds_over_the_relaxation_length(speed, axis, key, length):
    rig = Rig({f"tyre.{key}_relaxation": length} if key else {}, rate=2000)
    rig.move(speed).run(0.02)
    force = np.abs(rig.move(speed, *np.eye(2)[axis] * 0.004).run(6 * length / speed)[:, axis])
    distance = speed * (1 + np.arange(len(force))) / 2000
    assert np.interp(0.632 * force[-1], force, distance) == pytest.approx(length, rel=0.08)


@pytest.mark.parametrize("thrust", [0.06, 0.15])
@pytest.mark.parametrize("speed", [20, -20])
def test_leaning_tyre_pulls_toward_its_lean(thrust, speed):
    rig = Rig({"tyre.camber_thrust": thrust})
    lean = 0.05
    rig.box.rotation = [
        [1, 0, 0],
        [0, math.cos(lean), math.sin(lean)],
        [0, -math.sin(lean), math.cos(lean)],
    ]
    expected = LOAD * magic_formula(SIDE, 0.8 * thrust * lean)
    assert rig.steady(speed)[1] == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize("resistance", [0.012, 0.05])
def test_rolling_resistance_slows_a_coasting_car(resistance):
    world = flat_world()
    car = add_car(world, {"tyre.rolling_resistance": resistance, "aero.drag_area": 0}, speed=10)
    car.controls.selector = "N"
    run(world, 4)
    mass = car.mass + sum(wheel.inertia / wheel.radius**2 for wheel in car.wheels)
    assert 10 - car.speed == pytest.approx(4 * resistance * car.mass * G / mass, rel=0.02)


@pytest.mark.parametrize(("pneumatic", "mechanical"), [(0.08, 0.08), (0.2, 0.08), (0.08, 0.0)])
def test_pneumatic_trail_fades_at_the_limit_and_mechanical_trail_stays(pneumatic, mechanical):
    rig = Rig({"tyre.pneumatic_trail": pneumatic, "tyre.mechanical_trail": mechanical})

    def trail(angle):
        return -(rig.steady(20, 0, angle)[1] ** -1) * rig.wheel.aligning_moment / RADIUS

    assert trail(0.0005) == pytest.approx(pneumatic + mechanical, rel=0.02)
    assert mechanical < trail(0.06) < trail(0.02)
    assert trail(0.175) == pytest.approx(mechanical, abs=0.001)
    assert trail(0.5) == pytest.approx(mechanical, abs=1e-6)


@pytest.mark.parametrize("event", ["lock-up", "traction control", "stopping"])
def test_aligning_moment_is_continuous(event):
    """A jump stays the same size as the step shrinks; a continuous change shrinks with it."""

    def largest_change(rate):
        world = flat_world("asphalt_wet", tick_rate=rate, wheel_rate=rate)
        car = add_car(
            world,
            {"assists.abs": False, "assists.tcs": True},
            speed=4 if event == "stopping" else 8,
        )
        car.controls.steer = 0.35
        run(world, 0.6)
        car.controls.throttle = event == "traction control"
        car.controls.brake = {"lock-up": 1, "stopping": 0.15}.get(event, 0)
        moments = run(world, 2.5, lambda: car.wheels[0].aligning_moment)
        assert event == "traction control" or car.wheels[0].mode == "anchored"
        return np.abs(np.diff(moments)).max() / np.abs(moments).max()

    coarse, fine = largest_change(500), largest_change(2000)
    assert fine < max(0.4 * coarse, 0.01)
    assert fine < 0.1


@pytest.mark.parametrize("speed", [20, -20])
@pytest.mark.parametrize("ratio", [0.05, -0.05, 0.6, -0.6])
def test_longitudinal_asymmetry_bends_the_curve_one_way_in_driving_and_the_other_in_braking(
    speed, ratio
):
    rig = Rig({"tyre.longitudinal_curve": [10, 1.6, 1, 0.2], "tyre.longitudinal_asymmetry": 0.6})
    expected = magic_formula((10, 1.6, 1, 0.8 if ratio > 0 else -0.4), ratio) * LOAD
    assert abs(rig.steady(speed, ratio)[0]) == pytest.approx(expected, rel=0.005)


@pytest.mark.parametrize("angle", [0.4, -0.4])
def test_lateral_asymmetry_is_mirrored_from_left_to_right(angle):
    curve = {"tyre.lateral_curve": [10, 1.6, 1, 0.2], "tyre.lateral_asymmetry": 0.6}
    world = flat_world()
    car = add_car(world, curve | {"tyre.lateral_load_sensitivity": 1}, speed=30)
    for _ in range(10):
        car.velocity, car.angular_velocity = (30, 30 * math.tan(angle), 0), (0, 0, 0)
        world.step()
    for wheel, side in zip(car.wheels[2:], (1, -1), strict=True):
        e = 0.8 if side * angle > 0 else -0.4
        expected = magic_formula(
            (10, 1.6, 1, e), wheel.get("tyre.lateral_stiffness") * wheel.slip_angle
        )
        expected *= wheel.get("tyre.lateral_grip")
        assert abs(wheel.lateral_force) / wheel.load == pytest.approx(expected, rel=0.02)
