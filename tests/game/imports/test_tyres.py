from pathlib import Path

import numpy as np
import pytest

import physics
from game.imports.magic_formula import lateral_force, longitudinal_force
from game.imports.tir import read_tir
from game.imports.tyre_fit import fit_tyre
from physics.ground.curve import friction_and_slope
from physics.settings import SettingError
from tests.support import flat_world, run

MAKERS = ["Sedan_Pac02Tire", "mf_185_80R14", "MagicFormula52_Parameters"]
TIR = """\
[UNITS]
LENGTH = 'meter'
[MODEL]
FITTYP = 61 $ MF 6.1
[DIMENSION]
UNLOADED_RADIUS = 0.3
WIDTH = 0.2
RIM_RADIUS = 0.19
[OPERATING_CONDITIONS]
INFLPRES = 200000
NOMPRES = 200000
[VERTICAL]
FNOMIN = 4000
VERTICAL_STIFFNESS = 250000
[LONGITUDINAL_COEFFICIENTS]
PCX1 = 1.6
PDX1 = 0.6
PDX2 = -0.06
PEX1 = 0.4
PKX1 = 19.2
PPX3 = -0.2
[LATERAL_COEFFICIENTS]
PCY1 = 1.4
PDY1 = 0.5
PKY1 = -14
PKY2 = 1
PKY4 = 2
PPY1 = 0.4
"""


def written(folder, text=TIR):
    (folder / "a.tir").write_bytes(text.encode())
    return folder / "a.tir"


def reference(data, name):
    """For each load and direction: the function, slips and forces of pure slip."""
    rows = np.genfromtxt(data / "tir" / "expected" / f"{name}.csv", delimiter=",", names=True)
    for load in np.unique(rows["Fz_N"]):
        upright = rows[(rows["Fz_N"] == load) & (rows["gamma_rad"] == 0)]
        along, across = upright[upright["alpha_rad"] == 0], upright[upright["kappa"] == 0]
        yield load, longitudinal_force, along["kappa"], along["Fx_N"]
        yield load, lateral_force, across["alpha_rad"], across["Fy_N"]


@pytest.mark.parametrize("name", MAKERS)
def test_pure_slip_matches_an_independent_evaluation(data, name):
    tyre = read_tir(data / "tir" / f"{name}.tir")
    for load, force, slips, forces in reference(data, name):
        assert force(tyre, load, slips) == pytest.approx(forces, abs=0.005 * abs(forces).max())


@pytest.mark.parametrize("name", MAKERS)
def test_the_written_tyre_is_within_5_percent_of_the_reference_at_nominal_load(skidpad, data, name):
    assert skidpad("import", "tyre", data / "tir" / f"{name}.tir", "--output", "a.toml")[0] == 0
    wheel = physics.load_vehicle("a.toml").wheels[0]
    nominal = wheel.settings.tyre.nominal_load
    curves = [each[2:] for each in reference(data, name) if each[0] == pytest.approx(nominal)]
    tyre = wheel.settings.tyre
    ours = (
        (wheel.friction.longitudinal, tyre.longitudinal_asymmetry, 1),
        (wheel.friction.lateral, tyre.lateral_asymmetry, -1),
    )
    for (slips, forces), (curve, skew, sign) in zip(curves, ours, strict=True):
        friction = [friction_and_slope(curve, abs(slip), skew * np.sign(slip))[0] for slip in slips]
        fitted = sign * np.sign(slips) * friction * nominal
        assert fitted == pytest.approx(forces, abs=0.05 * abs(forces).max())


@pytest.mark.parametrize("name", MAKERS)
def test_the_fit_is_within_5_percent_at_every_slip(data, name):
    for fit in fit_tyre(read_tir(data / "tir" / f"{name}.tir")).values():
        assert fit.slips[[0, -1]].tolist() == [-1, 1]
        assert fit.errors[1] < 0.05


@pytest.mark.parametrize(("side", "sign"), [("", 1), ("TYRESIDE = 'RIGHT'", -1)])
def test_the_fit_recovers_asymmetry_and_mirrors_a_right_tyres(tmp_path, side, sign):
    text = TIR.replace("[MODEL]", f"[MODEL]\n{side}").replace("PKX1", "PEX4 = 0.5\nPKX1")
    fits = fit_tyre(read_tir(written(tmp_path, text + "PEY1 = 0.2\nPEY3 = -2\n")))
    assert fits["longitudinal"].asymmetry == pytest.approx(-0.2, abs=0.01)
    assert fits["lateral"].asymmetry == pytest.approx(0.4 * sign, abs=0.01)


def test_the_fit_recovers_a_known_curve_and_load_sensitivity(tmp_path):
    fits = fit_tyre(read_tir(written(tmp_path)))
    assert fits["longitudinal"].curve == pytest.approx((20, 1.6, 0.6, 0.4), abs=0.01)
    assert fits["lateral"].curve == pytest.approx((20, 1.4, 0.5, 0), abs=0.01)
    assert fits["longitudinal"].load_sensitivity == pytest.approx(0.9, abs=0.03)
    assert fits["lateral"].load_sensitivity == pytest.approx(1, abs=0.001)


def test_pressure_changes_an_mf_61_tyre(tmp_path):
    tyre = read_tir(written(tmp_path, TIR.replace("INFLPRES = 200000", "INFLPRES = 300000")))
    assert longitudinal_force(tyre, 4000, np.linspace(0, 1, 999)).max() == pytest.approx(2160, 1e-3)
    assert lateral_force(tyre, 4000, np.array(1e-6)) == pytest.approx(-14 * 4000 * 1.2e-6)


def test_a_car_on_an_imported_tyre_brakes_at_its_friction(skidpad, tmp_path):
    assert skidpad("import", "tire", written(tmp_path))[0] == 0
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    spec = physics.load_vehicle("a.toml")
    assert spec.fit.corners[0].tyre_rate == pytest.approx(250_000, 1e-4)
    world = flat_world()
    car = world.add_vehicle(spec, speed=20)
    car.controls.brake = 1
    speeds = run(world, 2, lambda: car.velocity[0])
    assert 0.5 < (speeds[-61] - speeds[-1]) / 9.81 < 0.63


def test_spelling_line_ends_and_units_change_nothing(tmp_path):
    clean = read_tir(written(tmp_path)).values
    text = TIR.replace("meter", "mm").replace("= 0.3\n", "= 3.0D+2\n").replace("= 0.2\n", "= 200\n")
    text = text.replace("0.19", "190").replace("250000", "250")
    text = "\ufeff" + (text + "[VENDOR]\nWIDTH = 7 ! not ours").lower().replace("\n", "\r\n")
    assert read_tir(written(tmp_path, text)).values == pytest.approx(clean)


def test_every_problem_of_a_file_is_listed(tmp_path):
    text = TIR.replace("PDX1 = 0.6", "PDX1 = 0,6").replace("FNOMIN", "FNOMIM").replace("61", "7")
    with pytest.raises(SettingError) as refusal:
        read_tir(written(tmp_path, text + "PCY1 = 2\nPEY1 = nan"))
    for part in ("PDX1: '0,6'", "FNOMIM", "FITTYP", "PCY1: given again", "PEY1: 'nan'"):
        assert part in str(refusal.value)
