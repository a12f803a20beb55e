"""The files of every release still open, and mean what they meant to that release."""

import json
import shlex
import shutil

import pytest

from tests.released.meanings import READERS, REPORTS, flat, report

# A report's figures come from a drive, and a better model may move them. A wrong unit or sign
# moves them by far more.
SIMULATED = {"qa.json", "lab.json"}
# An off-centre car's drift in a straight stop, which the tyres' moments and lean now act on.
CORRECTED = {
    ("v1", "lab.json"): {
        "runs.0.figures.largest_yaw.value": 0.092,
        "runs.0.figures.largest_offset.value": 0.0098,
    }
}


@pytest.fixture(autouse=True)
def files(release, tmp_path):
    shutil.copytree(release / "files", tmp_path, dirs_exist_ok=True)


def is_same(released, present, tolerance):
    if isinstance(released, float | list):
        return present == pytest.approx(released, rel=tolerance, abs=1e-6)
    return present == released


def assert_kept(released, present, tolerance=1e-6):
    broken = [
        f"{name}: was {value!r}, is {present[name]!r}" if name in present else f"{name}: is gone"
        for name, value in released.items()
        if name not in present or not is_same(value, present[name], tolerance)
    ]
    assert released
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize("kind", READERS)
def test_a_released_file_means_what_it_did(release, run, kind):
    released = json.loads((release / "meanings" / f"{kind}.json").read_text("utf-8"))
    if kind == "telemetry" and release.name == "v1":  # its inclination had the wrong sign
        for name in released:
            if name.startswith("channels.") and name.endswith("inclination"):
                released[name] = [-each for each in released[name]]
    assert_kept(released, flat(run(READERS[kind])))


def in_words(values):
    """A command is quoted for the system's own shell."""
    return {
        name: tuple(shlex.split(value)) if name.endswith(".command") else value
        for name, value in values.items()
    }


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_has_every_released_key_with_the_same_meaning(release, run, name):
    released = json.loads((release / "files" / name).read_text("utf-8"))
    present = run(lambda _: report(name))
    expected = flat(released) | CORRECTED.get((release.name, name), {})
    assert_kept(in_words(expected), in_words(flat(present)), 0.05 if name in SIMULATED else 1e-6)
