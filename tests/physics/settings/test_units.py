"""Numbers written as text with a unit."""

import subprocess
import sys

import pytest

import physics
from game.console import values
from physics.settings import SettingError, convert
from physics.spec import keys
from tests.support import spec

POUND, INCH = 0.45359237, 0.0254
POUND_FORCE = POUND * 9.80665


@pytest.mark.parametrize(
    ("text", "unit", "expected"),
    [
        ("228 lbf/in", "N/m", 228 * POUND_FORCE / INCH),
        ("228 lb/in", "N/m", 228 * POUND_FORCE / INCH),
        ("6 kg/mm", "N/m", 6 * 9806.65),
        ("34 PSI", "kPa", 34 * POUND_FORCE / INCH**2 / 1000),
        ("2.3bar", "kPa", 230),
        ("2513 lbs", "kg", 2513 * POUND),
        ("1.2 t", "kg", 1200),
        ("151 lb-ft", "N m", 151 * POUND_FORCE * 12 * INCH),
        ("205 Nm", "N m", 205),
        ("30 kN·m/rad", "N m/deg", 30_000 / 57.29577951308232),
        ("500 Nm/°", "N m/deg", 500),
        ("2.5 Ns/mm", "N s/m", 2500),
        ("2.5 N/(mm/s)", "N s/m", 2500),
        ("184 PS", "kW", 184 * 0.73549875),
        ("100 rad/s", "rpm", 954.929658551372),
        ("60 mph", "km/h", 96.56064),
        ("0.5 g", "m/s²", 4.903325),
        ("500 g", "kg", 0.5),
        ("20 ft^2", "m2", 20 * (12 * INCH) ** 2),
        ("1e7 kg cm²", "kg m2", 1000),
        ("\u22121.5°", "deg", -1.5),
        ("212 °F", "degC", 100),
        ("18 degF", "K", 10),
        ("1 W/cm2/degC", "W/m2/K", 10_000),
        ('17"', "m", 17 * INCH),
        ("52%", "", 0.52),
        ("15.5:1", "", 15.5),
        ("2.43 : 1", "", 2.43),
        ("850 lb", "N", 850 * POUND_FORCE),
        ("228 LBS/IN", "N/m", 228 * POUND_FORCE / INCH),
        ("200 pound-feet", "N m", 200 * POUND_FORCE * 12 * INCH),
        ("23.4 sq. ft.", "m2", 23.4 * (12 * INCH) ** 2),
        ("7000 r/min", "rpm", 7000),
        ("7000 1/min", "rpm", 7000),
        ("-0°45'", "deg", -0.75),
        ("900 deg", "turns", 2.5),
    ],
)
def test_unit_is_read_as_data_sheets_write_it(text, unit, expected):
    assert convert(text, unit) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("key", "text", "cure"),
    [
        ("suspension.spring_rate", "228 lb", '"228 lbf/in"'),
        ("body.mass", "2513 lbf", '"2513 lb"'),
        ("body.mass", "2,513 lb", "no commas"),
        ("body.mass", "2 tons", "tonne"),
        ("body.mass", "3 g", "is 0.003 kg. Give a number from 20"),
        ("body.mass", "9**9**9 kg", "not allowed"),
        ("body.mass", "9 kg**9**9**9", "not a unit"),
        ("body.mass", "1e999 kg", "Give a number from 20"),
        ("body.mass", "1 __import__('os')", "not a unit"),
        ("body.mass", "1 " + "kg/" * 10_000, "not allowed"),
        ("body.mass", "1 Ykg4 Ym4 Ym4 Ym4 Ym4", "not allowed"),
        ("engine.redline_rpm", "100 Hz", "does not convert"),
        ("brakes.bias", "30 deg", "a plain number"),
        ("gearbox.final_drive", "10 dB", "logarithmic"),
    ],
    ids=lambda value: value[:20],
)
def test_wrong_unit_is_refused_with_the_key_and_the_cure(key, text, cure):
    with pytest.raises(SettingError, match=f"{key}: .*{cure}"):
        spec().changed({key: text})


def test_every_settings_unit_is_known():
    units = {unit for each in spec().settings().values() for unit in each.columns or [each.unit]}
    for unit in units - {"", "degC"}:
        assert convert(f"2 {unit} mm/m" if "/" not in unit else f"2 mm {unit}/m", unit) == 0.002


def test_file_has_units_in_numbers_vectors_and_tables(tmp_path):
    (path := tmp_path / "car.toml").write_text(
        'extends = "sedan"\ntyre.pressure = "2 bar"\nbody.size = ["4000 mm", 1.8, "150 cm"]\n'
        'suspension.damper_curve = [["100 mm/s", "1 kN"]]'
    )
    car = physics.load_vehicle(path)
    assert (car.get("tyre.pressure_kpa"), car.get("body.size")) == (200, (4, 1.8, 1.5))
    assert car.get("suspension.damper_curve") == ((0.1, 1000),)


@pytest.mark.parametrize(
    ("key", "line", "expected"),
    [
        ("tyre.pressure_kpa", "2 bar", 200),
        ("body.size", "4000 mm, 1.8 150cm", [4, 1.8, 1.5]),
        ("suspension.damper_curve", "[[100 mm/s, 1 kN], [1, 2e3]]", [[0.1, 1000], [1, 2000]]),
        ("tyre.size", "205/45R17 88W", "205/45R17 88W"),
    ],
)
def test_console_reads_units(key, line, expected):
    assert values.read(keys.setting_of(key), line.split()) == expected


def test_pint_is_not_imported_for_plain_numbers():
    code = "import sys, physics; physics.load_vehicle('roadster'); sys.exit('pint' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
