import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from game.imports.check import check_file
from physics import assets

SEDAN = 'extends = "sedan"\n'
PAD = "[[pad]]\nposition = [0, 0, 0]\nsize = [50, 50]\n"


def checked(folder, text):
    (folder / "a.toml").write_text(text, encoding="utf-8")
    return check_file(folder / "a.toml")


def test_every_shipped_model_is_recognised_and_clean():
    kinds = {"models": "vehicle", "tyres": "preset", "ground": "materials", "bodies": "body"}
    for path in assets.folder("models").rglob("*.toml"):
        report = check_file(path)
        assert (report.kind, report.errors, report.warnings) == (kinds[path.parent.name], [], [])


@pytest.mark.parametrize(
    ("text", "kind", "parts"),
    [
        (
            SEDAN + "body.mas = 9\ntire.radius = 330\naero.drag_area = nan",
            "vehicle",
            ["'body.mass'", "millimetres, write 0.33", "aero.drag_area: nan"],
        ),
        (SEDAN + "look.body = 'sedn'", "vehicle", ["'sedan'"]),
        ('extends = "a.toml"', "vehicle", ["leads back"]),
        (
            PAD + "sise = 1\n[[ramp]]\n[[ramps]]\n[spawn]\nheading = 1",
            "level",
            ["'size'", "ramp[1].position: missing", "'ramp'", "'heading_deg'"],
        ),
        (PAD + "[[model]]\nfile = 'gone.glb'", "level", ["model[1].file"]),
        (
            "[material.a]\ngripp = 1\n[material.b]\ngrip = -1",
            "materials",
            ["'grip'", "material.b.grip"],
        ),
        ("longitudnal = [1, 1, 1, 1]", "preset", ["'longitudinal'", "missing"]),
        ("zzz = 1", None, ["--as"]),
    ],
)
def test_each_problem_is_listed_once_with_its_file(tmp_path, text, kind, parts):
    report = checked(tmp_path, text)
    assert (report.kind, len(report.errors)) == (kind, len(parts))
    assert all("a.toml" in line for line in report.errors)
    assert all(any(part in line for line in report.errors) for part in parts)


@pytest.mark.parametrize(
    ("text", "part"),
    [
        (SEDAN + "body.centre_of_mass = [1.6, 0, 0.5]", "outside the wheels"),
        (SEDAN + "cargo.mass = 1800", "cannot carry"),
        (SEDAN + "tyre.pressure_kpa = 30", "nearly flat"),
        (PAD + "material = 'gravl'", "Did you mean 'gravel'"),
        (PAD + "[spawn]\nposition = [99, 0, 0]", "spawn: has no ground"),
        (PAD + "[[circle]]\nposition = [0, 0, 0]\nradius = 99\nwidth = 100", "millimetres"),
    ],
)
def test_likely_slips_are_warned_of(tmp_path, text, part):
    report = checked(tmp_path, text)
    assert not report.errors
    assert any(part in line for line in report.warnings)


def test_json_and_the_exit_code_tell_errors_from_warnings(skidpad):
    Path("soft.toml").write_text(SEDAN + "cargo.mass = 1800")
    assert [skidpad("check", "soft.toml", *more)[0] for more in ([], ["--strict"])] == [0, 1]
    code, output = skidpad("check", "--json", "soft.toml", "gone.tir")
    result = json.loads(output)
    assert (code, result["passed"]) == (1, False)
    assert [len(each["errors"]) for each in result["files"]] == [0, 1]


def test_a_coloured_or_cut_height_map_is_refused(tmp_path):
    path = tmp_path / "a.png"
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (40, 40, 3), np.uint8)).save(path)
    assert "greyscale" in check_file(path).errors[0]
    path.write_bytes(path.read_bytes()[:900])
    assert "not a whole PNG" in check_file(path).errors[0]
