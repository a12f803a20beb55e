"""The fishhook, braking in a turn, and the tightest skidpad."""

import pytest

from game.lab.results import Verdict
from game.lab.runner import Setup, measure


def test_the_fishhook_rolls_a_car_over_only_if_its_stability_factor_is_under_its_grip():
    """Half the track over the height of the centre of mass: 1.44 and 0.74, for 0.9 g of grip."""
    low = measure("fishhook")
    assert (low.verdict, low["two_wheel_lift"], low["rollover_speed"]) == (Verdict.PASSED, 0, None)
    high = measure("fishhook", Setup(changes={"body.centre_of_mass.z": 1.05}))
    assert high.verdict is Verdict.FAILED
    assert high["tip_up_speed"] <= high["rollover_speed"] <= 80
    assert high["wheel_lift"] >= high["two_wheel_lift"] > 50


@pytest.mark.parametrize(("bias", "spins"), [(0.9, False), (0.3, True)])
def test_braking_in_a_turn_spins_a_car_whose_rear_locks_first(bias, spins):
    changes = {"assists.abs": False, "brakes.bias": bias, "brakes.strength": 0.9}
    result = measure("brake-in-turn", Setup(changes=changes))
    assert (result.verdict is Verdict.FAILED) == spins
    if spins:
        assert result["highest_yaw_ratio"] > 2
        # The rear has 42% of the weight and does 70% of the braking, so it locks by 0.6 g.
        assert 0.2 < result["spin_deceleration"] < 0.6
    else:
        assert result["lowest_yaw_ratio"] < 0.3  # locked front wheels do not steer
        assert 0.25 < result["largest_drift"] < 5 / 2  # which is straight on from the start


def test_a_five_metre_skidpad_gives_the_roll_of_a_wide_one():
    tight, wide = (measure("skidpad", Setup("coupe", changes={"test.radius": r})) for r in (5, 40))
    assert tight["roll_gradient"] == pytest.approx(wide["roll_gradient"], rel=0.1)
    assert 0.6 < tight["limit"] < wide["limit"]
