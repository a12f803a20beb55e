import numpy as np
import pytest

from physics import SettingError
from physics.recording.telemetry_file import TelemetryWriter, read_telemetry

UNITS = {
    "time": "s",
    "wheel.front.left.inclination": "rad",
    "wheel.front.left.slip_angle": "rad",
    "trailer1.wheel.main.right.inclination": "rad",
}


def columns_of(path):
    channels, units = read_telemetry(path)
    assert units == UNITS
    return [channels[name].tolist() for name in UNITS]


def test_version_1_opens_with_the_sign_of_its_inclinations_changed_and_nothing_else(tmp_path):
    path = tmp_path / "old.csv"
    headings = ",".join(f"{name} [{unit}]" for name, unit in UNITS.items())
    path.write_text(f"# skidpad telemetry, version 1\n{headings}\n1,0.02,0.1,-0.03\n2,-0.04,0,0\n")
    assert columns_of(path) == [[1, 2], [-0.02, 0.04], [0.1, 0], [0.03, 0]]


def test_version_2_is_written_and_opens_as_it_was_written(tmp_path):
    path, rows = tmp_path / "new.csv", np.array([[1, 0.02, 0.1, -0.03], [2, -0.04, 0, 0]])
    writer = TelemetryWriter(path, UNITS)
    writer.write(rows)
    writer.close()
    assert path.read_text().startswith("# skidpad telemetry, version 2\n")
    assert columns_of(path) == rows.T.tolist()


CLEAN = "# skidpad telemetry, version 2\ntime [s],x [m],load [N]\n0.5,-1.25,4000.5\n1,2e-07,3900\n"
HEAD, BODY = CLEAN.split("\n", 1)
RESAVED = {
    "padded": f"{HEAD},\n{BODY},,\n\n",
    "no last line end": CLEAN.rstrip(),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "quoted decimal commas": CLEAN.replace("0.5,-1.25,4000.5", '"0,5","-1,25","4.000,5"'),
    "thousands": CLEAN.replace("4000.5", '"4,000.5"').replace("3900", '"3,900"'),
    "spaces": CLEAN.replace(",", ", "),
    "title": "Run 4, dry\n\n" + CLEAN,
}


@pytest.mark.parametrize("form", RESAVED)
def test_a_file_that_a_spreadsheet_saved_again_reads_the_same(tmp_path, form):
    (tmp_path / "run.csv").write_bytes(RESAVED[form].encode())
    channels, units = read_telemetry(tmp_path / "run.csv")
    assert units == {"time": "s", "x": "m", "load": "N"}
    assert np.array([*channels.values()]).tolist() == [[0.5, 1], [-1.25, 2e-7], [4000.5, 3900]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1;1,250\n2;3,500\n", r"line 3: 'x \[m\]': '1,250' is ambiguous"),
        ("0,5;1\n1;2.5\n", "line 4: .* has a decimal point"),
        ("1;2\n\n2;#REF!\n", "line 5: .* '#REF!' is not a number"),
        ("1;2\n2;3;4\n", "line 4: has more cells"),
        ('1;"2\n2;3\n', "line 3: a quote is not closed"),
    ],
)
def test_a_cell_that_cannot_be_read_for_sure_is_named(tmp_path, rows, message):
    (tmp_path / "run.csv").write_text(f"{HEAD}\ntime [s];x [m]\n{rows}")
    with pytest.raises(SettingError, match=message):
        read_telemetry(tmp_path / "run.csv")


def test_a_file_with_no_samples_has_empty_channels(tmp_path):
    TelemetryWriter(tmp_path / "run.csv", UNITS).close()
    assert columns_of(tmp_path / "run.csv") == [[]] * len(UNITS)
