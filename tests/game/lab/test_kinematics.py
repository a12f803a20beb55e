"""The kinematics rig, against settings that state the answer and against drawn constructions."""

import csv
import math

import numpy as np
import pytest

from game.cli import main
from game.lab.results import Verdict
from game.lab.runner import Setup, measure
from tests.physics.linkage import designs
from tests.support import spec

# Level arms of one length, 0.4 m, and a kingpin that leans back 1 in 10 and in 2 in 10.
PARALLEL = {
    "kind": "double_wishbone",
    "wheel_centre": [0, 0, 0],
    "upper_front": [0.1, -0.53, 0.15],
    "upper_rear": [-0.1, -0.53, 0.15],
    "upper_outer": [-0.015, -0.13, 0.15],
    "lower_front": [0.1, -0.47, -0.15],
    "lower_rear": [-0.1, -0.47, -0.15],
    "lower_outer": [0.015, -0.07, -0.15],
    "tie_rod_inner": [0.14, -0.48, 0],
    "tie_rod_outer": [0.14, -0.08, 0],
}
UPRIGHT = {f"axle.{axle}.suspension.camber_deg": 0 for axle in ("front", "rear")}


def rig(changes, vehicle="coupe"):
    return measure("kinematics", Setup(vehicle, changes=changes))


def test_a_sliding_wheel_gives_back_its_settings():
    changes = {"axle.rear.suspension.roll_steer_deg": 0.5, "axle.rear.suspension.toe_deg": 0.2}
    result = rig(changes)
    expected = {
        "front_camber": -1.5,
        "front_camber_gain": -20,
        "front_roll_centre_height": 60,
        "front_anti_dive": 25,
        "front_ackermann": 60,
        "front_trail": 0.08 * 335,
        "front_roll_camber": 1 - math.radians(20) * 1.58 / 2,
        "rear_toe": 0.2,
        "rear_bump_steer": 5,
        "rear_roll_steer": math.radians(5) * 1.58 / 2,
        "rear_anti_squat": 30,
        "rear_motion_ratio": 1,
    }
    assert {name: result[name] for name in expected} == pytest.approx(expected, rel=0.015)
    assert "no linkage on front, rear" in result.note


def test_parallel_arms_keep_their_camber_and_swing_the_track_in_on_an_arc():
    result = rig(designs.changes(PARALLEL, designs.LEAVES) | UPRIGHT)
    table = result.table
    travel = table["front.bump.travel_mm"]
    assert travel[[0, 20, 40]] == pytest.approx([-80, 0, 80])
    assert table["front.bump.track_change_mm"] == pytest.approx(
        2 * (np.sqrt(400**2 - travel**2) - 400), abs=0.05
    )
    assert table["front.bump.camber_deg"] == pytest.approx(0, abs=0.005)
    assert result["front_roll_centre_height"] == pytest.approx(0, abs=0.2)
    assert result["front_roll_camber"] == pytest.approx(1, abs=0.005)

    height = 1000 * spec("coupe").wheel_params[0].suspension.loaded_radius
    expected = {
        "front_caster": math.degrees(math.atan(0.1)),
        "front_kingpin_inclination": math.degrees(math.atan(0.2)),
        "front_trail": 0.1 * height,
        "front_scrub_radius": 100 - 0.2 * height,
    }
    assert {name: result[name] for name in expected} == pytest.approx(expected, rel=0.01)
    assert result["front_inner_lock"] + result["front_outer_lock"] == pytest.approx(60, abs=0.05)

    assert table["rear.roll.outer_camber_to_road_deg"] == pytest.approx(0, abs=0.05)  # a beam
    assert table["rear.roll.roll_angle_deg"][-1] == pytest.approx(4, abs=0.05)
    assert not result.note


def test_a_trailing_arm_shortens_the_wheelbase_on_its_arc():
    arm = {"pivot_inboard": [0.4, -0.5, 0], "pivot_outboard": [0.4, -0.1, 0]}
    arm |= {"kind": "trailing_arm", "wheel_centre": [0, 0, 0]}
    table = rig(designs.changes(PARALLEL, arm) | {"test.axle": "rear"}).table
    assert all(name.startswith("rear.") for name in table)
    assert table["rear.bump.wheelbase_change_mm"][-1] == pytest.approx(
        math.sqrt(400**2 - 80**2) - 400, abs=0.05
    )


@pytest.mark.parametrize("vehicle", ["truck", "carrier", "trailer", "racer", "pickup"])
def test_every_axle_of_any_vehicle_is_measured(vehicle):
    result = rig({}, vehicle)
    assert all(math.isfinite(result[f"{axle}_camber_gain"]) for axle in spec(vehicle).axles)


def test_an_axle_that_is_not_there_is_named():
    result = rig({"test.axle": "frnt"})
    assert result.verdict is Verdict.SKIPPED
    assert "Did you mean 'front'?" in result.note


def test_the_command_compares_vehicles_and_writes_the_sweeps(tmp_path, capsys):
    line = "test kinematics --vehicle sedan --vehicle coupe --set test.axle=front --jobs 1"
    main([*line.split(), "--csv", str(tmp_path)])
    assert capsys.readouterr().out.split()[:3] == ["kinematics", "Sedan", "Coupe"]
    rows = list(csv.DictReader((tmp_path / "kinematics-2-coupe.csv").read_text().splitlines()))
    assert len(rows) == 41
    assert float(rows[-1]["front.bump.camber_deg"]) == pytest.approx(-1.5 - 20 * 0.085)
