import numpy as np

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
