import math

import numpy as np
import pytest

from game.lab.manoeuvres import lane_change, sine_dwell
from game.lab.manoeuvres.ride import Roughness, road_profile
from game.lab.results import Verdict
from game.lab.runner import Setup, measure
from game.lab.signals import spectrum
from physics import load_preset
from tests.support import G, magic_formula, spec
from tests.validation.commonroad import BMW
from tests.validation.sedan import sedan_result

NO_LOSSES = {"aero.drag_area": 0, "tyre.rolling_resistance": 0}
LINEAR_TYRES = {"tyre.longitudinal_load_sensitivity": 1, "tyre.lateral_load_sensitivity": 1}


def test_a_motor_of_constant_torque_accelerates_as_newton_says():
    motor = {"engine.kind": "electric", "engine.torque_curve": [[0, 1]], "engine.torque": 200}
    motor |= {"engine.redline_rpm": 7000, "engine.inertia": 0.005, "wheel.inertia": 0.01}
    gears = {"gearbox.ratios": [1], "gearbox.final_drive": 5, "gearbox.efficiency": 1}
    result = measure("acceleration", Setup(changes=NO_LOSSES | motor | gears))
    radius = spec().get("tyre.radius")
    pull = 200 * 5 / radius / spec().body.mass
    assert result["time_to_100_kmh"] == pytest.approx(100 / 3.6 / pull, rel=0.01)
    assert result["time_to_400_m"] == pytest.approx(math.sqrt(800 / pull), rel=0.01)
    assert result["top_speed"] == pytest.approx(7000 * math.pi / 30 / 5 * radius * 3.6, rel=0.02)


def test_locked_wheels_stop_by_the_sliding_friction():
    locked = {"assists.abs": False, "brakes.strength": 10, "test.steer": False}
    result = measure("braking", Setup(changes=NO_LOSSES | LINEAR_TYRES | locked))
    wheel = spec().wheels[0]
    curve = wheel.friction.longitudinal
    friction = magic_formula((curve.b, curve.c, curve.d, curve.e), 1.0)
    friction *= wheel.settings.tyre.longitudinal_grip
    assert result["distance"] == pytest.approx((100 / 3.6) ** 2 / (2 * friction * G), rel=0.01)
    assert result["mean_deceleration"] == pytest.approx(friction, rel=0.01)


def test_split_ground_turns_a_braking_car_toward_the_grip():
    for material, side in (("asphalt,ice", 1), ("ice,asphalt", -1)):
        result = measure("braking", Setup(material=material, changes={"test.steer": False}))
        assert result["largest_yaw"] > 2
        assert side * result.plots[1].curves[0].y[30] > 0


def test_tyres_linear_in_load_steer_neutrally_and_corner_near_their_friction():
    left, right = (
        measure("skidpad", Setup(BMW, changes={"test.clockwise": side, "test.rise": 0.2}))
        for side in (False, True)
    )
    assert left["understeer_gradient"] == pytest.approx(0, abs=0.1)
    assert 0.85 * 1.0489 < left["limit"] <= 1.0489
    for figure in left.figures:
        assert right[figure.name] == pytest.approx(figure.value, abs=0.01)


def test_on_ice_the_gradients_are_fitted_below_the_limit_and_a_step_is_out_of_reach():
    circle = measure("skidpad", Setup(material="ice"))
    assert "the gradients are over" in circle.note
    ice, dry = (load_preset(name).lateral for name in ("ice", "asphalt"))
    softening = (dry.b * dry.c * dry.d) / (ice.b * ice.c * ice.d)
    expected = softening * sedan_result("skidpad")["understeer_gradient"]
    assert circle["understeer_gradient"] == pytest.approx(expected, rel=0.5)
    step = measure("step-steer", Setup(material="ice"))
    assert (step.verdict, step.figures) == (Verdict.FAILED, [])


def test_a_tall_narrow_car_tips_before_it_slides():
    tall = {"body.centre_of_mass.z": 1.3, "assists.esc": False, "test.rise": 0.2}
    result = measure("skidpad", Setup(changes=tall))
    assert 0.4 < result["limit"] < spec().get("axle.front.track") / (2 * 1.3)


def test_the_step_is_sized_for_4_metres_per_second_squared():
    assert measure("step-steer")["lateral_acceleration"] == pytest.approx(4 / G, rel=0.01)


def test_the_gates_have_the_standard_widths_and_places():
    cones = lane_change.cones_for(2.0)
    left, right = cones.y[cones.side > 0][::5], cones.y[cones.side < 0][::5]
    assert left - right == pytest.approx([2.45, 3.0, 3.0])
    assert right[1] - left[0] == pytest.approx(1.0)
    assert np.diff(cones.x[[0, 9, 10, 19, 20, 29]]) == pytest.approx([12, 13.5, 11, 12.5, 12])


def test_driving_straight_on_misses_the_second_gate():
    width, x = spec().body.size[1], np.arange(-10.0, 70.0, 0.2)
    gaps = lane_change.clearances(lane_change.cones_for(width), x, 0 * x, 0 * x, spec())
    assert gaps[:10] == pytest.approx((0.1 * width + 0.25) / 2)
    assert (gaps[11:20:2] < 0).all()


def test_the_lane_change_is_clean_and_slower_with_less_grip():
    dry, snow = (
        measure("lane-change", Setup(material=material, changes={"test.attempts": 2}))
        for material in ("asphalt", "snow")
    )
    assert min(dry["least_clearance"], snow["least_clearance"]) >= 0
    assert 55 < dry["entry_speed"] < 85
    assert snow["entry_speed"] < 0.8 * dry["entry_speed"]


def test_the_sine_dwells_at_its_second_peak():
    period = 1 / 0.7
    times = [period / 4, 0.75 * period, 0.75 * period + 0.5, period + 0.499, period + 0.6]
    assert list(map(sine_dwell.steering_wave, times)) == pytest.approx([1, -1, -1, 0, 0], abs=0.01)


def test_yaw_ratios_are_of_the_first_peak_even_if_a_spin_goes_beyond_it():
    end, time = 1 / 0.7 + 0.5, np.arange(0, 4, 0.001)
    yaw_rate = np.interp(time, [0, 0.4, 1.2, 1.6, end + 1, end + 1.75], [0, 3, -2, -1, -1, -4])
    assert sine_dwell.yaw_ratios(time, yaw_rate) == pytest.approx([0.5, 2.0], rel=0.01)


@pytest.mark.parametrize("material", ["asphalt", "asphalt_wet"])
def test_the_coupe_holds_a_drift_and_changes_side(material):
    result = measure("drift", Setup("coupe", material))
    assert result.verdict is Verdict.PASSED
    assert result["radius"] == pytest.approx(20, rel=0.1)
    assert 0.5 < result["time_to_change_side"] < 4


def test_a_drift_fails_without_the_power_for_it():
    assert measure("drift", Setup("coupe", changes={"engine.torque": 80})).verdict is Verdict.FAILED


def test_cargo_at_the_tail_makes_a_trailer_sway():
    nose, tail = (
        measure(
            "trailer-sway",
            Setup(changes={"trailer.cargo.position.x": x, "test.speed_step_kmh": 25}),
        )
        for x in (0.3, -0.9)
    )
    assert nose["critical_speed"] is None
    assert nose["least_damping"] > 0
    assert 60 < tail["critical_speed"] < tail["highest_speed"]
    swing = np.abs(tail.plots[1].curves[0].y)
    assert swing.argmax() > len(swing) / 2


def test_a_parked_car_holds_on_asphalt_and_slides_on_ice():
    short = {"test.duration": 10}
    assert measure("hill-hold", Setup(changes=short)).verdict is Verdict.PASSED
    assert measure("hill-hold", Setup(material="ice", changes=short)).verdict is Verdict.FAILED


def test_a_road_has_the_spectrum_of_its_class():
    x, z = road_profile(Roughness.C, 20_000, seed=3)
    waves, density = spectrum(z, x[1], 200.0)
    band = (waves > 0.05) & (waves < 2)
    assert np.mean(density[band] * (waves[band] / 0.1) ** 2) == pytest.approx(256e-6, rel=0.05)


def test_a_class_rougher_doubles_the_shaking():
    smooth, rough = (
        measure("ride", Setup(changes={"test.road": road, "test.duration": 10})) for road in "ab"
    )
    for name in ("body_acceleration", "load_variation"):
        assert rough[name] == pytest.approx(2 * smooth[name], rel=0.05)


@pytest.mark.parametrize(
    ("manoeuvre", "vehicle", "reason"),
    [
        ("drift", "sedan", "drive at the rear"),
        ("trailer-sway", "coupe", "hitch"),
        ("skidpad", "carrier", "steered wheels"),
        ("braking", "trailer", "does not steer"),
    ],
)
def test_a_manoeuvre_that_does_not_apply_is_skipped_with_the_reason(manoeuvre, vehicle, reason):
    result = measure(manoeuvre, Setup(vehicle))
    assert result.verdict is Verdict.SKIPPED
    assert reason in result.note
