import json

import pytest

import physics
from game.lab.runner import Setup, measure

GRIP = "tyre.longitudinal_grip"
TUNE = "tune --jobs 1 --json --set test.speed_kmh=60"


def test_a_target_is_met_by_the_file_that_is_written(skidpad, tmp_path):
    code, output, progress = skidpad(f"{TUNE} --free {GRIP}=0.4:1 --target distance=20 --trials 20")
    assert code == 0
    assert "set-ups; the best has distance" in progress
    driven = measure("braking", Setup("tuned.toml", changes={"test.speed_kmh": 60}))["distance"]
    assert driven == json.loads(output)["figures"]["braking.distance"]
    assert driven == pytest.approx(20, rel=0.01)
    assert (tmp_path / "tuned.png").read_bytes().startswith(b"\x89PNG")
    distances = [
        each["figures"]["braking.distance"] for each in json.loads(output)["influence"][GRIP]
    ]
    assert distances[0] / distances[-1] == pytest.approx(1 / 0.4, rel=0.15)


def test_an_objective_goes_as_far_as_a_target_allows(skidpad):
    """The gentlest stop in 20 m is the one from the least speed, at v^2 / 2d."""
    free = f"--free {GRIP}=0.3:1 test.speed_kmh=50:70"
    code, output, _ = skidpad(
        f"tune --jobs 1 --json {free} --target distance=20 --minimise mean_deceleration"
    )
    found = json.loads(output)
    assert code == 0
    assert found["set"]["test.speed_kmh"] == pytest.approx(50, abs=1)
    least = (50 / 3.6) ** 2 / (2 * 20 * physics.STANDARD_GRAVITY)
    assert found["figures"]["braking.mean_deceleration"] == pytest.approx(least, rel=0.04)


def test_a_target_out_of_reach_is_told(skidpad):
    code, _, messages = skidpad(f"{TUNE} --free {GRIP}=0.58:0.6 --target distance=5 --trials 15")
    assert code == 1
    assert "not 5. Widen a range" in messages
    assert physics.load_vehicle("tuned.toml").get(GRIP) == pytest.approx(0.6, abs=0.001)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--free body.mass=900:2000", "give --target"),
        ("--free body.mass --minimise distance", "needs a range"),
        ("--free body.mass=1:2000 --minimise distance", "from 20 to"),
        ("--free body.mass=900:2000 --minimise distanse", "Did you mean 'distance'"),
        ("--free body.mass=900:2000 --target distance=far", "FIGURE=VALUE"),
        ("--free test.speed=9:20 --minimise distance", "Did you mean 'test.speed_kmh'"),
        ("--free body.mass=900:2000 --minimise distance --trials 2", "from 10"),
        ("--free body.mass=900:2000 --minimise distance --level workshop", "only a lap"),
    ],
)
def test_a_mistake_is_explained(skidpad, line, message):
    code, _, messages = skidpad(f"tune {line}")
    assert code == 1
    assert message in messages
