import math
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread

from game import cli
from tests.support import magic_formula

# At 4000 N, B C D E are 20, 1.6, 0.6, 0 along the wheel, and 20, 1.4, 0.5, 0 across it.
TIR = """\
[MODEL]
FITTYP = 61
[DIMENSION]
UNLOADED_RADIUS = 0.3
[OPERATING_CONDITIONS]
NOMPRES = 200000
[VERTICAL]
FNOMIN = 4000
[VERTICAL_FORCE_RANGE]
FZMAX = 8000
[LONGITUDINAL_COEFFICIENTS]
PCX1 = 1.6
PDX1 = 0.6
PDX2 = -0.1
PKX1 = 19.2
PPX3 = -0.2
[LATERAL_COEFFICIENTS]
PCY1 = 1.4
PDY1 = 0.5
PKY1 = -14
PKY2 = 1
PVY3 = -0.5
PKY6 = -0.5
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.tir").write_text(TIR)


def measured(*words, sweep):
    assert cli.main(["tyre", *words, "--csv", "out.csv"]) == 0
    names = [each.split()[0] for each in Path("out.csv").read_text().split("\n")[0].split(",")]
    rows = np.genfromtxt("out.csv", None, delimiter=",", skip_header=1, names=names)
    return rows[rows["sweep"] == sweep]


def test_pure_slip_follows_the_files_curves():
    rows = measured("a.tir", "--load", "4000", sweep="longitudinal")
    ratio = rows["slip_ratio"]
    assert ratio[[0, -1]].tolist() == [-1, 1]
    expected = 4000 * np.sign(ratio) * magic_formula((20, 1.6, 0.6, 0), ratio)
    assert rows["fx"] == pytest.approx(expected, abs=1)
    rows = measured("a.tir", "--load", "4000", "--slip-angle", "10", sweep="lateral")
    angle = rows["slip_angle"]
    assert np.degrees(angle[[0, -1]]) == pytest.approx([-10, 10])
    expected = -4000 * np.sign(angle) * magic_formula((20, 1.4, 0.5, 0), np.tan(angle))
    assert rows["fy"] == pytest.approx(expected, abs=1)


def test_the_table_has_peaks_and_stiffnesses_at_three_loads(capsys):
    measured("a.tir", sweep="lateral")
    table = np.array([line.split() for line in capsys.readouterr().out.splitlines()[2:]], float)
    assert table[:, 0].tolist() == [2000, 4000, 6000]
    assert table[:, 3] == pytest.approx([0.65, 0.6, 0.55], abs=0.001)
    peak = math.degrees(math.atan(math.tan(math.pi / 2 / 1.4) / 20))
    expected = [0, 200, 0.6, 0.6, 0.5, peak, 0.5, 192 * 4, math.radians(14 * 4000), 0]
    assert table[1, 1:] == pytest.approx(expected, rel=0.01)


def test_the_envelope_of_a_file_without_combined_slip_is_its_friction_ellipse():
    rows = measured("a.tir", "--load", "4000", sweep="envelope")
    assert np.hypot(rows["fx"] / 2400, rows["fy"] / 2000) == pytest.approx(1, abs=0.005)
    assert [np.ptp(rows["fx"]), np.ptp(rows["fy"])] == pytest.approx([4800, 4000], rel=0.005)


def test_pressure_is_in_kilopascals():
    rows = measured("a.tir", "--pressure", "200", "300", sweep="longitudinal")
    peaks = [rows["fx"][rows["pressure"] == each].max() for each in (200e3, 300e3)]
    assert peaks == pytest.approx([2400, 2400 * (1 - 0.2 * 0.5)], rel=0.002)


@pytest.mark.parametrize(("side", "inward"), [("LEFT", -1), ("RIGHT", 1)])
def test_negative_camber_pushes_toward_the_vehicle(side, inward):
    Path("a.tir").write_text(TIR.replace("FITTYP", f"TYRESIDE = '{side}'\nFITTYP"))
    rows = measured("a.tir", "--camber", "-3", sweep="lateral")
    thrust = 0.5 * 4000 * math.sin(math.radians(3))
    assert rows["fy"][rows["slip_angle"] == 0][1] == pytest.approx(inward * thrust, rel=0.01)


def test_a_right_tyre_is_mirrored_to_be_compared_with_a_left():
    Path("a.tir").write_text(TIR + "PVY1 = 0.05")
    Path("b.tir").write_text(TIR.replace("FITTYP", "TYRESIDE = 'RIGHT'\nFITTYP") + "PVY1 = -0.05")
    rows = measured("a.tir", "b.tir", "--camber", "-2", sweep="lateral")
    left, right = (rows["fy"][rows["tyre"] == name] for name in ("a.tir", "b.tir"))
    assert len(left) == 3 * 401
    assert right == pytest.approx(left, abs=0.1)


def test_a_vehicles_tyre_is_that_of_the_axle_named():
    Path("car.toml").write_text(
        'extends = "sedan"\ntyre.lateral_grip = 1\naxle.rear.tyre.lateral_grip = 0.5'
    )
    rows = measured("car.toml", "car.toml:rear", sweep="lateral")
    front, rear = (rows["fy"][rows["tyre"] == name].max() for name in ("car.toml", "car.toml:rear"))
    assert rear / front == pytest.approx(0.5, rel=0.01)


def test_the_plot_has_a_colour_for_each_case_in_every_panel_of_force():
    assert cli.main(["tyre", "a.tir", "asphalt", "--load", "2000", "5000", "-o", "rig.png"]) == 0
    picture = (imread("rig.png")[..., :3] * 255).round()
    for panel in np.array_split(picture[: len(picture) // 2], 3, axis=1):
        for colour in ((0x00, 0x72, 0xB2), (0xD5, 0x5E, 0x00)):
            assert np.all(panel == colour, axis=2).sum() > 100


def test_a_load_outside_the_files_range_is_warned_of(capsys):
    measured("a.tir", "--load", "8000", sweep="lateral")
    assert "FZMAX" not in capsys.readouterr().err
    measured("a.tir", "--load", "9000", sweep="lateral")
    assert "outside FZMIN to FZMAX" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        ("a.tir --pressure 2.2", "20 to 1500 kPa"),
        ("a.tir --load nan", "--load: nan is not allowed"),
        ("a.tir --slip-angle 0", "--slip-angle: 0 is not allowed"),
        ("a.tir --csv a.tir", "ends in .csv"),
        ("a.tir --csv no/such/folder.csv", "cannot be written"),
        ("a.tir --load 1 2 3 --camber 0 1 2", "9 cases"),
        ("a.tir sedam", "Did you mean 'sedan'"),
        ("sedan:middle", "front, rear"),
        ("gone.tir", "gone.tir"),
    ],
)
def test_bad_input_is_explained_and_nothing_is_written(words, cure, capsys):
    assert cli.main(["tyre", *words.split(), "-o", "rig.png"]) == 1
    assert cure in capsys.readouterr().err
    assert [each.name for each in Path().iterdir()] == ["a.tir"]
