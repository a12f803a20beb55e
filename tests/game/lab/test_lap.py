import math
import pickle

import numpy as np
import pytest

import physics
from game.lab.course import circuit_level
from game.lab.manoeuvres.lap import Lap
from game.lab.runner import Setup, measure
from physics.settings import SettingError
from tests.game.circuits import figure_of_eight, with_widths, write
from tests.support import G

# Geared for 120 km/h, which keeps the envelope's test short.
SPRINTER = {"gearbox.ratios": [3.2, 2.15], "engine.torque": 250, "cargo.mass": 400}


def test_the_envelope_of_a_simple_car_is_that_of_its_friction_wing_and_motor():
    friction, mass, wing, torque = 0.8, 1400, 4.0, 150
    changes = {
        "tyre.longitudinal_curve": [12, 1.4, friction, 0],
        "tyre.lateral_curve": [16, 1.4, friction, 0],
        "engine.kind": "electric",
        "engine.torque_curve": [[0, 1]],
        "engine.torque": torque,
        "engine.inertia": 0.005,
        "wheel.inertia": 0.2,
        "gearbox.ratios": [1],
        "gearbox.final_drive": 7,
        "gearbox.efficiency": 1,
        "aero.downforce_area": wing,
        "brakes.select_low": False,
        "brakes.bias": 0.66,
    }
    for way in ("longitudinal", "lateral"):
        changes |= {f"tyre.{way}_{name}": 1 for name in ("grip", "load_sensitivity")}
        changes[f"tyre.{way}_camber_loss"] = 0
    changes |= dict.fromkeys(
        (
            "aero.drag_area",
            "aero.downforce_position",
            "tyre.rolling_resistance",
            "tyre.camber_grip",
        ),
        0,
    )
    result = measure("gg", Setup("coupe", changes=changes))
    grip = friction * (1 + 0.6 * wing * (100 / 3.6) ** 2 / (mass * G))
    assert result["lateral_at_100_kmh"] == pytest.approx(grip, rel=0.04)
    assert result["braking_at_100_kmh"] == pytest.approx(grip, rel=0.04)
    assert result["acceleration_at_100_kmh"] == pytest.approx(
        torque * 7 / 0.335 / mass / G, rel=0.03
    )


@pytest.fixture(scope="module")
def lap(tmp_path_factory):
    path = write(tmp_path_factory.mktemp("lap") / "eight.csv", with_widths(figure_of_eight()))
    return lambda changes: measure(
        "lap", Setup("coupe", changes=SPRINTER | {"test.laps": 3} | changes, level=str(path))
    )


@pytest.fixture(scope="module")
def baseline(lap):
    return lap({})


def test_a_figure_of_eight_is_lapped_ever_faster_inside_its_edges_and_near_the_estimate(baseline):
    times = baseline.plots[-1].curves[0].y
    assert baseline.note == ""
    assert times[-1] < times[0]
    assert baseline["lap_time"] == pytest.approx(baseline["estimate"], rel=0.04)
    assert sum(baseline[f"sector_{n}"] for n in (1, 2, 3)) == pytest.approx(baseline["lap_time"])
    assert 3.5 < abs(baseline.traces["offset"]).max() < 5 - 1.86 / 2 + 0.2
    path = baseline.plots[0].curves[0]
    steps = np.hypot(np.diff(path.x), np.diff(path.y))
    assert (steps / path.shade[1:] * 3.6).sum() == pytest.approx(baseline["lap_time"], rel=0.01)


def test_five_percent_more_grip_gains_up_to_its_square_root(lap, baseline):
    grips = {
        "axle.front.tyre.lateral_grip": 1.03 * 1.05,
        "axle.rear.tyre.lateral_grip": 1.02 * 1.05,
    }
    result = lap(grips | {"tyre.longitudinal_grip": 1.05})
    assert 1.012 < baseline["lap_time"] / result["lap_time"] < math.sqrt(1.05) + 0.002
    (gained,) = Lap.comparison({"a": baseline, "b": result})[0].curves
    assert gained.y[[0, -1]] == pytest.approx([0, baseline["lap_time"] - result["lap_time"]])


@pytest.mark.parametrize("change", [{"engine.torque": 262.5}, {"cargo.mass": 380}], ids=str)
def test_five_percent_more_power_or_less_cargo_is_faster(lap, baseline, change):
    assert 1 < baseline["lap_time"] / lap(change)["lap_time"] < 1.01


@pytest.mark.parametrize(
    "name", [n for n in physics.assets.shipped_names("models") if not n.endswith("trailer")]
)
def test_every_shipped_vehicle_laps_cleanly_within_four_percent_of_its_estimate(name):
    result = measure("lap", Setup(name, changes={"test.laps": 2}))
    assert result.note == ""
    assert result["lap_time"] == pytest.approx(result["estimate"], rel=0.04)


def test_a_circuit_travels_without_its_file(tmp_path):
    path = write(tmp_path / "eight.csv", with_widths(figure_of_eight(), 4, 6))
    sent = pickle.dumps(circuit_level(path))
    path.unlink()
    assert pickle.loads(sent).laps[0].track().widths[0].tolist() == [4, 6]


def test_a_level_with_no_circuit_is_refused():
    with pytest.raises(SettingError, match="has no circuit"):
        measure("lap", Setup(level="empty"))
