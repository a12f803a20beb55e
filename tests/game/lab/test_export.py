"""`skidpad export`, and the generated reference of settings."""

import argparse
import json
import math
from pathlib import Path

import numpy as np
import pytest

import physics
from game.lab import export
from game.lab.reference import reference_page
from physics import assets
from physics.spec import keys
from tests.support import G, flat_world, magic_formula, run, spec


def run_export(*words):
    parser = argparse.ArgumentParser()
    export.add_arguments(parser)
    return export.run(parser.parse_args([str(word) for word in words]))


def columns(curve):
    return [np.array(column["value"]) for column in curve.values()]


@pytest.mark.parametrize("name", assets.shipped_names("models"))
def test_export_is_strict_json_with_every_setting(name, capsys):
    assert run_export(name) == 0
    result = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert result["version"] == 1
    assert sum(map(len, result["settings"].values())) == len(keys.VEHICLE_KEYS)
    assert len(result["wheels"]) == len(spec(name).wheels)
    for wheel in result["wheels"]:
        assert sum(map(len, wheel["settings"].values())) == len(keys.CORNER_KEYS)


def test_export_resolves_an_extending_file_into_si_units(tmp_path):
    vehicle, output = tmp_path / "mine.toml", tmp_path / "mine.json"
    vehicle.write_text('extends = "sedan"\naxle.rear.tyre.pressure_kpa = 300\ncargo.mass = 100')
    assert run_export(vehicle, "--output", output) == 0
    result = json.loads(output.read_text())
    assert result["mass"] == {"value": 1600, "unit": "kg"}
    redline = {"value": pytest.approx(6500 * math.pi / 30), "unit": "rad/s"}
    assert result["settings"]["engine"]["redline"] == redline
    pressures = {w["name"]: w["settings"]["tyre"]["pressure"]["value"] for w in result["wheels"]}
    assert (pressures["front.left"], pressures["rear.right"]) == (230_000, 300_000)
    loads = [wheel["resolved"]["static_load"]["value"] for wheel in result["wheels"]]
    assert sum(loads) == pytest.approx(1500 * G)


def test_sampled_curves_are_those_of_the_settings():
    sedan = spec()
    result = export.exported(sedan)
    speeds, torques, powers = columns(result["curves"]["engine"])
    assert torques.max() == pytest.approx(sedan.get("engine.torque"))
    assert powers == pytest.approx(speeds * torques)

    wheel = result["wheels"][0]
    curves = {name: columns(curve) for name, curve in wheel["curves"].items()}
    angles, friction = curves["lateral_friction"]
    slips = angles * sedan.get("axle.front.tyre.lateral_stiffness")
    grip = sedan.get("axle.front.tyre.lateral_grip")
    assert friction == pytest.approx(grip * magic_formula((12, 1.8, 1.1, 0.75), slips))
    assert curves["longitudinal_friction"][1].max() == pytest.approx(1.15, rel=1e-3)
    assert np.interp(0.05 * 0.33, *curves["tyre"]) == pytest.approx(1500 * G / 4)
    sprung_weight = 1500 * G * 1.55 / 2.75 / 2 - 40 * G
    assert np.interp(0, *curves["spring"]) == pytest.approx(sprung_weight)
    inner = math.atan(2.75 / (2.75 / math.tan(math.radians(35)) - 0.78))
    assert curves["steering"][1][-1] == pytest.approx(inner)


@pytest.mark.parametrize(("name", "tolerance"), [("sedan", 1e-6), ("racer", 0.02)])
def test_b_c_d_and_e_give_the_sampled_friction(name, tolerance):
    wheel = export.exported(spec(name))["wheels"][0]
    for way, figures in wheel["magic_formula"].items():
        slips, friction = (each[:50] for each in columns(wheel["curves"][f"{way}_friction"]))
        coefficients = [figures[letter]["value"] for letter in "BCDE"]
        assert magic_formula(coefficients, slips) == pytest.approx(friction, abs=tolerance)
        assert figures["peak_friction"]["value"] == pytest.approx(friction.max(), rel=0.01)
        assert figures["peak_slip"]["value"] == pytest.approx(slips[friction.argmax()], rel=0.1)


def test_tables_are_exported_in_si_and_sampled_at_the_wheel():
    car = spec().changed(
        {
            "engine.torque_table": [[3000, 200]],
            "suspension.spring_rate": 40_000,
            "suspension.motion_ratio": 0.5,
            "suspension.damper_curve": [[0.1, 1000], [1.1, 2000]],
        }
    )
    result = export.exported(car)
    table, wheel = result["settings"]["engine"]["torque_table"], result["wheels"][0]
    assert (table["value"][0], table["unit"]) == (pytest.approx((100 * math.pi, 200)), "rad/s, N m")
    assert np.interp(1.2, *columns(wheel["curves"]["damper"])) == pytest.approx(0.5 * 1500)
    frequency = math.sqrt(10_000 / wheel["resolved"]["sprung_mass"]["value"]) / (2 * math.pi)
    assert wheel["settings"]["suspension"]["frequency"]["value"] == pytest.approx(frequency)


def test_kinematics_and_spring_of_a_linkage_are_those_of_its_table():
    travel = np.linspace(-0.11, 0.11, 5)
    rig = {"kind": "table", "travel": travel, "camber_deg": -20 * travel, "wheel_y": 0.1 * travel}
    rig["spring_length"] = 0.4 - 0.5 * travel - travel**2
    changes = {f"axle.rear.linkage.{key}": value for key, value in rig.items()}
    wheel = export.exported(spec().changed(changes | {"suspension.spring_rate": 9e4}))["wheels"][2]
    found = {name: np.array(column["value"]) for name, column in wheel["kinematics"].items()}
    assert np.degrees(found["camber"]) == pytest.approx(-20 * found["travel"], abs=0.001)
    assert found["hub_y"] == pytest.approx(0.1 * found["travel"], abs=1e-5)
    assert found["motion_ratio"] == pytest.approx(0.5 + 2 * found["travel"], abs=0.001)
    in_spring = wheel["resolved"]["preload"]["value"] / 0.5 + 9e4 * (0.5 * 0.05 + 0.05**2)
    force = np.interp(0.05, *columns(wheel["curves"]["spring"]))
    assert force == pytest.approx(0.6 * in_spring, rel=0.002)


def test_a_tir_tyre_is_exported_with_its_files_size_values_and_forces(tir_file):
    changes = {"axle.front.tyre.file": str(tir_file), "tyre.surface_presets": {"asphalt": "snow"}}
    car = spec().changed(changes | {"tyre.lateral_stiffness": 1, "tyre.lateral_grip": 1})
    left, right, rear, _ = json.loads(json.dumps(export.exported(car), allow_nan=False))["wheels"]
    assert rear["tyre_file"] is None
    assert (left["tyre_file"]["mirrored"], right["tyre_file"]["mirrored"]) == (False, True)
    assert left["tyre_file"]["values"]["PKY1"] == -14
    assert left["settings"]["tyre"]["radius"]["value"] == 0.28
    assert left["resolved"]["tyre_rate"]["value"] == pytest.approx(250_000)
    angles, friction = columns(left["curves"]["lateral_friction"])
    formula = magic_formula((14 / (1.4 * 0.8), 1.4, 0.8, 0), np.tan(angles[:60]))
    assert friction[:60] == pytest.approx(formula, abs=1e-3)

    world = flat_world()
    wheel = world.add_vehicle(car).wheels[0]
    run(world, 0.1)
    _, on_snow = columns(left["surface_curves"]["asphalt"]["lateral_friction"])
    assert on_snow.max() == pytest.approx(wheel.friction.lateral.capacity, rel=0.005)


@pytest.mark.parametrize("output", ["missing/car.json", "."])
def test_output_that_cannot_be_written_is_explained(tmp_path, monkeypatch, output):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(physics.SettingError, match=r"cannot be written.*--output"):
        run_export("sedan", "-o", output)
    assert not list(tmp_path.iterdir())


def test_reference_of_settings_is_current():
    page = Path(__file__).parents[3] / "docs" / "vehicle-settings.md"
    cure = "run: python -m game.lab.reference > docs/vehicle-settings.md"
    assert page.read_text(encoding="utf-8") == reference_page(), cure
