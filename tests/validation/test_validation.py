import pytest

import physics
from game.lab.results import Verdict
from tests.validation import closed_forms, commonroad
from tests.validation.sedan import RANGES, sedan_result, sine_dwell


def test_bmw_file_is_derived_from_commonroads_parameters():
    bmw = physics.load_vehicle(commonroad.BMW)
    for key, value in commonroad.derived_settings().items():
        assert bmw.get(key) == pytest.approx(value, rel=1e-4), key


@pytest.mark.parametrize("degrees", [1, 2])
@pytest.mark.parametrize(("figure", "limit"), commonroad.LIMITS.items())
def test_step_steer_agrees_with_commonroads_multi_body_model(degrees, figure, limit):
    theirs = commonroad.their_step(degrees)[0][figure]
    assert commonroad.our_step(degrees)[figure] == pytest.approx(theirs, rel=limit)


@pytest.mark.parametrize("kmh", closed_forms.SPEEDS)
def test_gentle_step_agrees_with_the_linear_single_track_model(kmh):
    ours, theory = closed_forms.gentle_step(kmh), closed_forms.single_track_figures(kmh)
    assert ours["yaw_rate_gain"] == pytest.approx(theory["yaw_rate_gain"], rel=0.02)
    assert ours["response_time"] == pytest.approx(theory["response_time"], rel=0.10)


@pytest.mark.parametrize(
    ("rates", "limit"), [({}, 0.05), ({"tick_rate": 240, "wheel_rate": 1920}, 0.01)]
)
def test_body_and_wheel_resonate_as_the_quarter_car_does(rates, limit):
    ours, theory = closed_forms.measured_modes(**rates), closed_forms.quarter_car_modes()
    assert [hertz for hertz, _ in ours] == pytest.approx([hertz for hertz, _ in theory], rel=limit)
    assert [zeta for _, zeta in ours] == pytest.approx([zeta for _, zeta in theory], rel=2 * limit)


@pytest.mark.parametrize(("manoeuvre", "figure"), RANGES)
def test_sedan_is_within_the_range_of_real_sedans(manoeuvre, figure):
    low, high = RANGES[manoeuvre, figure]
    assert low <= sedan_result(manoeuvre)[figure] <= high


def test_sedan_passes_the_sine_with_dwell_with_stability_control():
    assert sine_dwell("sedan", True).verdict is Verdict.PASSED


def test_coupe_slides_on_in_the_sine_with_dwell_without_stability_control():
    result = sine_dwell("coupe", False)
    assert result.verdict is Verdict.FAILED
    assert result["yaw_rate_after_1_s"] > 35
