from pathlib import Path

import numpy as np
import pytest

import physics
from game.imports.tyre import load_tir
from game.imports.tyre_fit import fit_tyre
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
[SLIP_ANGLE_RANGE]
ALPMIN = -0.15
ALPMAX = 0.15
[LONGITUDINAL_COEFFICIENTS]
PCX1 = 1.6
PDX1 = 0.6
PDX2 = -0.06
PEX1 = 0.4
PKX1 = 19.2
PPX3 = -0.2
RBX1 = 13
QDZ1 = 0.1
RCX1 = 1
[LATERAL_COEFFICIENTS]
PCY1 = 1.4
PDY1 = 0.5
PKY1 = -14
PKY2 = 1
PKY4 = 2
PPY1 = 0.4
RBY1 = 7
RCY1 = 1
"""


def written(folder, text=TIR):
    (folder / "a.tir").write_bytes(text.encode())
    return folder / "a.tir"


def read_tir(path):
    return load_tir(path)[1]


def left_tyre(spec):
    return physics.TyreModel(spec.wheel_params[0].tyre)


@pytest.fixture
def imported(skidpad, tmp_path):
    """Imports the text of a .tir file, and gives the vehicle that was written."""

    def run(text, *words):
        code, output = skidpad("import", "tyre", written(tmp_path, text), "--force", *words)
        assert code == 0, output
        return physics.load_vehicle("a.toml")

    return run


@pytest.mark.filterwarnings("ignore:.*friction ellipse")
@pytest.mark.parametrize("name", MAKERS)
def test_the_written_vehicle_has_the_reference_forces_at_every_load(skidpad, data, name):
    assert skidpad("import", "tyre", data / "tir" / f"{name}.tir", "--output", "a.toml")[0] == 0
    tyre = left_tyre(physics.load_vehicle("a.toml"))
    rows = np.genfromtxt(data / "tir" / "expected" / f"{name}.csv", delimiter=",", names=True)
    upright = rows[rows["gamma_rad"] == 0]
    along, across = upright[upright["alpha_rad"] == 0], upright[upright["kappa"] == 0]
    fx = tyre.forces(along["Fz_N"], along["kappa"], 0).fx
    # The reference puts the slip angle where the equations have its tangent.
    fy = tyre.forces(across["Fz_N"], 0, np.arctan(across["alpha_rad"])).fy
    assert fx / along["Fz_N"] == pytest.approx(along["Fx_N"] / along["Fz_N"], abs=0.002)
    assert fy / across["Fz_N"] == pytest.approx(across["Fy_N"] / across["Fz_N"], abs=0.002)


def test_without_its_file_the_written_vehicle_has_the_fitted_curves(imported):
    spec = imported(TIR + "PEY1 = 0.2\nPEY3 = -2\n")
    given, fitted = left_tyre(spec), left_tyre(spec.changed({"tyre.file": ""}))
    assert given.file
    assert not fitted.file
    slips = np.linspace(-0.15, 0.15, 61)
    assert fitted.forces(4000, slips, 0).fx == pytest.approx(given.forces(4000, slips, 0).fx, abs=5)
    assert fitted.forces(4000, 0, slips).fy == pytest.approx(given.forces(4000, 0, slips).fy, abs=5)


def test_the_base_vehicles_multipliers_and_pressure_give_way_to_the_files(imported):
    Path("base.toml").write_text(
        'extends = "sedan"\naxle.front.tyre = {lateral_grip = 2, pressure_kpa = 400}\n'
        "axle.rear.left.tyre = {longitudinal_stiffness = 3, lateral_stiffness = 0.5}\n"
        "tyre.longitudinal_grip = 0.7"
    )
    for wheel in imported(TIR, "--vehicle", "base.toml").wheel_params:
        tyre = physics.TyreModel(wheel.tyre)
        assert tyre.pressure == 200_000
        assert tyre.forces(4000, np.linspace(0, 1, 999), 0).fx.max() == pytest.approx(2400, 1e-3)
        assert tyre.forces(4000, 1e-5, 0).fx == pytest.approx(19.2 * 4000 * 1e-5, 1e-3)
        assert tyre.forces(4000, 0, 1e-5).fy == pytest.approx(-14 * 4000 * 1e-5, 1e-3)


def test_a_vehicle_and_its_tyre_file_can_be_moved_together(skidpad, tmp_path):
    (tmp_path / "old").mkdir()
    source = written(tmp_path / "old")
    assert skidpad("import", "tyre", source, "--output", "old/cars/a.toml")[0] == 0
    Path("old").rename("new")
    assert left_tyre(physics.load_vehicle("new/cars/a.toml")).file["FNOMIN"] == 4000


@pytest.mark.parametrize(("load", "stiffness"), [(650, 100_000), (24_000, 900_000)])
def test_an_imported_tyre_does_not_resize_the_brakes(imported, load, stiffness):
    text = TIR.replace("FNOMIN = 4000", f"FNOMIN = {load}").replace("250000", str(stiffness))
    text = text.replace("PDX2 = -0.06", "")
    slowing = []
    for spec in (physics.load_vehicle("sedan"), imported(text)):
        car = (world := flat_world()).add_vehicle(spec, speed=25)
        car.controls.selector, car.controls.brake = "N", 0.3
        speeds = run(world, 1, lambda car=car: car.speed)
        slowing.append(speeds[29] - speeds[-1])
    assert slowing[1] == pytest.approx(slowing[0], rel=0.05)


def test_each_axle_keeps_its_own_brakes(imported):
    Path("base.toml").write_text(
        'extends = "sedan"\naxle.front.tyre.nominal_load = 5000\n'
        "axle.rear.wheel.reference_load = 2000"
    )
    corners = imported(TIR, "--vehicle", "base.toml").fit.corners
    assert [corner.reference_load for corner in corners] == [5000, 5000, 2000, 2000]


def test_lfzo_scales_the_nominal_load(imported):
    plain = imported(TIR), Path("a.preset.toml").read_text()
    text = TIR.replace("FNOMIN = 4000", "FNOMIN = 16000") + "[SCALING_COEFFICIENTS]\nLFZO = 0.25"
    assert (imported(text), Path("a.preset.toml").read_text()) == plain
    assert plain[0].values["tyre.nominal_load"] == 4000


def test_lcz_scales_the_vertical_stiffness(imported):
    spec = imported(TIR + "[SCALING_COEFFICIENTS]\nLCZ = 0.5")
    for each in (spec, spec.changed({"tyre.file": ""})):
        assert each.fit.corners[0].tyre_rate == pytest.approx(125_000, 1e-4)


def test_check_reads_a_tir_file_by_any_name(skidpad, tmp_path):
    written(tmp_path).rename("a.txt")
    code, output = skidpad("check", "--strict", "--as", "tir", "a.txt")
    assert code == 0
    assert "MF 6.1, radius 0.3 m, nominal load 4000 N" in output


@pytest.mark.filterwarnings("ignore:.*friction ellipse")
@pytest.mark.parametrize("name", MAKERS)
def test_the_fit_is_within_5_percent_at_every_slip(data, name):
    for fit in fit_tyre(*load_tir(data / "tir" / f"{name}.tir")).values():
        assert fit.slips[[0, -1]].tolist() == [-1, 1]
        assert fit.errors[1] < 0.05


@pytest.mark.parametrize(("side", "sign"), [("", 1), ("TYRESIDE = 'RIGHT'", -1)])
def test_the_fit_recovers_asymmetry_and_mirrors_a_right_tyres(tmp_path, side, sign):
    text = TIR.replace("[MODEL]", f"[MODEL]\n{side}").replace("PKX1", "PEX4 = 0.5\nPKX1")
    fits = fit_tyre(*load_tir(written(tmp_path, text + "PEY1 = 0.2\nPEY3 = -2\n")))
    assert fits["longitudinal"].asymmetry == pytest.approx(-0.2, abs=0.01)
    assert fits["lateral"].asymmetry == pytest.approx(0.4 * sign, abs=0.01)


def test_the_fit_recovers_a_known_curve_and_load_sensitivity(tmp_path):
    fits = fit_tyre(*load_tir(written(tmp_path)))
    assert fits["longitudinal"].curve == pytest.approx((20, 1.6, 0.6, 0.4), abs=0.01)
    assert fits["lateral"].curve == pytest.approx((20, 1.4, 0.5, 0), rel=0.005, abs=0.01)
    assert fits["longitudinal"].load_sensitivity == pytest.approx(0.9, abs=0.03)
    assert fits["lateral"].load_sensitivity == pytest.approx(1, abs=0.002)


def test_pressure_changes_an_mf_61_tyre(tmp_path):
    text = TIR.replace("INFLPRES = 200000", "INFLPRES = 300000")
    fits = fit_tyre(*load_tir(written(tmp_path, text)))
    assert fits["longitudinal"].curve[2] == pytest.approx(0.6 * (1 - 0.2 * 0.5), abs=0.002)
    assert np.prod(fits["lateral"].curve[:3]) == pytest.approx(14 * (1 + 0.4 * 0.5), rel=0.02)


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
