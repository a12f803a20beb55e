import math

import pytest

from game.formats.files import FileWarning
from game.formats.log import Columns, read_log
from physics import SettingError

CHANNELS = {"time": "s", "speed": "m/s", "yaw_rate": "rad/s", "steer_angle": "rad", "steer": ""}
ROWS = "10.0,20.5,0.125\n10.25,21,-0.25\n10.5,21.5,0.5\n"
CLEAN = "time,speed,yaw_rate\n" + ROWS
KMH = (
    f"0,73.8,{math.degrees(0.125)}\n250,75.6,{math.degrees(-0.25)}\n500,77.4,{math.degrees(0.5)}\n"
)
FORMS = {
    "clean": CLEAN,
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "titles": '"Time","10:22 AM"\n"Rate","4","Hz"\n\n' + CLEAN,
    "blank lines and comments": CLEAN.replace("\n", "\n\n,,\n# lap\n"),
    "other columns": "note,T,Vx,YawRate\n" + "".join(f'"a, b",{r}\n' for r in ROWS.split()),
    "units in brackets": "Time [ms],Speed (km/h),Yaw rate [°/s]\n" + KMH,
    "units as suffixes": "time_ms,speed_kmh,yaw_rate_deg_s\n" + KMH,
    "units in a row": "time,speed,yaw_rate\nms,km/h,deg/s\n" + KMH,
    "capitals": "TIME [MS],SPEED [KM/H],Yaw Rate [Deg/S]\n" + KMH,
    "a row with no units": "time [ms],speed [km/h],yaw_rate [dps]\n-,-,-\n" + KMH,
    "units after commas": "time, ms;speed, km/h;yaw rate, deg/s\n" + KMH.replace(",", ";"),
    "units in a comment": "# time,speed,yaw_rate\n# ms,km/h,deg/s\n" + KMH,
    "units above": "ms,km/h,deg/s\ntime,speed,yaw_rate\n" + KMH,
    "a comment that is no units": CLEAN.replace("\n", "\n# dry,cold,new tyres\n", 1),
    "units after spaces": "time ms,speed km/h,yaw rate °/s\n" + KMH,
    "wrapped headings": '"time\n[ms]","speed\r\n[km/h]","yaw_rate\n[deg/s]"\n' + KMH,
    "a note of two lines": CLEAN.replace("rate", "rate,note").replace("125", '125,"a\n""b"""'),
    "coordinates": CLEAN.replace("rate", "rate,gps").replace("125", '125,"48.1371,11.5754"'),
    "a note with a comma": "time;speed;yaw_rate;n\n" + ROWS.replace(",", ";")[:-1] + ";laps 1,2",
    "a first row of NaN": CLEAN.replace("\n", "\nNaN,NaN,NaN\n", 1),
    "midnight": CLEAN.replace("10.0", "23:59:59.75")
    .replace("10.25", "0:0:0")
    .replace("10.5", "0:00:00.25"),
    "a spreadsheet's minutes": CLEAN.replace("10.0", "59:59.5")
    .replace("10.25", "59:59.75")
    .replace("10.5", "00:00.0"),
    "clock": CLEAN.replace("\n10.", "\n14:59:10."),
    "date and clock": CLEAN.replace("\n10.", "\n2024-05-01 14:59:10."),
}


@pytest.fixture
def read(tmp_path):
    def read(text, headings=(), units=()):
        (tmp_path / "log.csv").write_text(text, encoding="utf-8")
        return read_log(tmp_path / "log.csv", CHANNELS, Columns(dict(headings), dict(units)))

    return read


@pytest.mark.parametrize("form", FORMS)
def test_a_log_reads_the_same_however_it_was_saved(read, form):
    signals = read(FORMS[form]).signals
    assert signals["speed"].time == pytest.approx([0, 0.25, 0.5])
    assert signals["speed"].values == pytest.approx([20.5, 21, 21.5])
    assert signals["yaw_rate"].values == pytest.approx([0.125, -0.25, 0.5])


def test_options_name_columns_and_units_and_a_named_column_keeps_its_own_unit(read):
    headings = {"time": "Zeit", "speed": "v", "yaw_rate": "Gierrate"}
    log = read("Zeit [ms],v,Gierrate (deg/s)\n" + KMH, headings, {"speed": "km/h"})
    assert log.signals["speed"].at(0.25) == pytest.approx(21)
    assert log.signals["yaw_rate"].at(0.25) == pytest.approx(-0.25)


def test_a_channel_with_blanks_has_only_its_own_samples(read):
    signals = read(CLEAN.replace(",21,", ",,")).signals
    assert signals["speed"].time.tolist() == [0, 0.5]
    assert len(signals["yaw_rate"].time) == 3


def test_steer_with_the_unit_of_an_angle_is_the_road_wheel_angle(read):
    assert list(read("time,speed,steer_rad\n" + ROWS).signals) == ["speed", "steer_angle"]
    assert list(read("time,speed,steer\n" + ROWS).signals) == ["speed", "steer"]


def test_times_that_were_rounded_are_warned_of(read):
    with pytest.warns(FileWarning, match="1 lines repeat the time"):
        read(CLEAN.replace("10.25", "10.0"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "--column time=HEADER"),
        (ROWS, "--column time=HEADER"),
        ("time,speed\n", "fewer than two samples"),
        (CLEAN.replace("10.25", "9"), "line 3: 'time': '9.0' is earlier"),
        (CLEAN.replace("21.5", "fast"), "line 4: 'speed': 'fast' is not a number"),
        (CLEAN.replace("10.25", "#DIV/0!"), "line 3: 'time': '#DIV/0!' is not a number"),
        (CLEAN.replace("10.25", "inf"), "line 3: 'time': 'inf' is not a time"),
        (CLEAN.replace(".", ","), "line 2: has more cells"),
        ("time,speed,yaw_rate\n" + KMH, "--unit time=ms"),
        ("time [ms],speed,yaw_rate\n" + KMH, "--unit yaw_rate=deg/s"),
        ("time,speed [kg],yaw_rate\n" + ROWS, "kg does not convert.*--unit speed="),
        ('time,"speed\n[m/s]"\n0,1\n0.1,x\n', "line 4: .*'x' is not a number"),
        ("d;time [ms];speed\n01.05.2024;0;20,125\n01.05.2024;9;20,250\n", "'20,125' is ambiguous"),
        ("time,speed,vx\n" + ROWS, "both 'speed' and 'vx'"),
    ],
)
def test_what_cannot_be_read_is_explained(read, text, message):
    with pytest.raises(SettingError, match=message):
        read(text)


def test_a_degree_sign_in_a_windows_code_page_is_named_as_the_cause(tmp_path):
    (tmp_path / "log.csv").write_text("time,speed,yaw_rate [°/s]\n" + ROWS, encoding="cp1252")
    with pytest.raises(SettingError, match="not UTF-8"):
        read_log(tmp_path / "log.csv", CHANNELS, Columns())
