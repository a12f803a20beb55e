import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from game.imports import check as check_command
from game.qa.validation import check_stations
from physics import assets
from tests.game.imports.modelling import car

SEDAN = 'extends = "sedan"\n'
PAD = "[[pad]]\nposition = [0, 0, 0]\nsize = [50, 50]\n"


def check_file(path):
    return check_command.check_file(path, check_stations)


def checked(folder, text):
    (folder / "a.toml").write_text(text, encoding="utf-8")
    return check_file(folder / "a.toml")


def test_a_centre_line_is_checked_as_a_level(tmp_path):
    turns = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    rows = np.column_stack([80 * np.cos(turns), 80 * np.sin(turns), np.full((40, 2), 5)])
    np.savetxt(tmp_path / "track.csv", rows, delimiter=",")
    report = check_file(tmp_path / "track.csv")
    assert (report.kind, report.errors) == ("level", [])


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
        (
            "fallback = 'x'\nlookup = [{ tags = 'a', material = 'ic' }]\n[rumble.r]\nperiod = 0\n"
            "axis = [0, 0, 0]\nno_effect_speed = 9\n[material.a]\nrumble = 'r'\ndrag = -1\n"
            "marks = 'ruber'\nparticles = ['smok', 'dus']\nfriction = 'sno'\ncustum = 1",
            "materials",
            [
                *("fallback: ", "'tag'", "'ice'", "r.period", "r.axis", "r.full_effect_speed"),
                *("a.drag", "'rubber'", "'smoke'", "'dust'", "'snow'", "'custom'"),
            ],
        ),
        (
            "longitudinal = [0, 1, 1, 1]\nlateral = [-1, 1, 1, 1]\nx = 1",
            "preset",
            ["x: ", "longitudinal: ", "lateral: "],
        ),
        ("longitudnal = [1, 1, 1, 1]", "preset", ["'longitudinal'", "missing"]),
        (
            SEDAN + "body.clearance = 1.4\ngearbox.ratios = [1, 2]\nengine.idle_rpm = 3500\n"
            "tyre.rim_radius = 0.5\ntyre.preset = 'slik'\nlook.body = 'sedn'\naero.drag = 1\n"
            "[axle.rear]\ntyre.surface_presets = { sand = 'trax', mud = 'x.toml' }",
            "vehicle",
            [
                *("body.clearance: ", "gearbox.ratios: ", "engine.redline_rpm: ", "'sedan'"),
                *("toml: tyre.rim_radius: ", "toml: tyre.preset: ", "'aero.drag_coefficient'"),
                *("axle.rear.tyre.surface_presets.sand: ", "surface_presets.mud: "),
            ],
        ),
        (SEDAN + "tyre.raduis = 0.6\ntyre.rim_radius = 0.5", "vehicle", ["'tyre.radius'"]),
        ('extnds = "sedan"\ntyre.preset = "x"', "vehicle", ["'extends'", "tyre.preset: "]),
        ('extends = "sedn"\nname = 1\n[axle.front]\ntrack = 1', "vehicle", ["'sedan'", "name: "]),
        (
            SEDAN + "mass = 900\naxle.front.radius = 0.3\naxle.rear.lft.tyre.width = 0.2",
            "vehicle",
            ["'body.mass'", "'axle.front.tyre.radius'", "'axle.rear.left.tyre.width'"],
        ),
        (SEDAN + "axle.frnt.tyre.width = 0.2", "vehicle", ["position: missing", "axle 'front'"]),
        (SEDAN + '"body.mass" = 900\nbody.mass = 1000', "vehicle", ["body.mass: given twice"]),
        (SEDAN + "body.mass = 1,5", None, ["decimal point"]),
        (PAD + '[[model]]\nfile = "maps\\track.glb"', "level", ["with / in place"]),
        (
            PAD + "[[model]]\nfile = 'a.glb'\nscael = 2\n[[crg]]\nfile = 'b.crg'\nposition = 1\n"
            "[[bumps]]\nposition = [0]\nspacing = 0.1\n[[bumps]]\nposition = [0, 0, 0]\n"
            "spacing = 0.1\nlength = -1\n[[vehicle]]\nposition = [0, 0, 0]\nmodel = 'trukc'",
            "level",
            [
                *("model[1].scael", "model[1].file", "crg[1].position", "crg[1].file", "'truck'"),
                *("bumps[1].position", "bumps[1].spacing", "bumps[2].length"),
            ],
        ),
        (
            PAD + "[[station]]\nname = 'a b'\ndrvie = []\nvehicle = 'hutch'\noverlay = 'force'\n"
            "[[station]]\nname = 'c'\nset = { body.mas = 1, tyre.radius = -1 }\ndrive = [\n"
            "{ secnds = 1, action = 'rest', expect = { distanse = [0, 1], seconds = 2 } }]",
            "level",
            [
                *("station[1].name", "'drive'", "'hatch'", "'forces'", "'reset'", "'distance'"),
                *("station[2].set.body.mas: ", "station[2].set.tyre.radius: ", "'seconds'"),
                *("drive[1].seconds: missing", "drive[1].expect.seconds"),
            ],
        ),
        (
            "[model]\nfile = 'gone.glb'\nforward = 'y'\n[[wheel]]\nhub = [0, 0, 0]\nwidth = 1",
            "body",
            ["model.file", "model.forward", "wheel[1].radius"],
        ),
        (
            "[[terrain]]\nposition = [0, 0, 0]\nsize = -1\n[[track]]\npoints = [[0, 0], [9, 0]]",
            "level",
            ["terrain[1].size"],
        ),
        (
            "[[terrain]]\nposition = [0, 0]\nsize = -1\n[[bumps]]\nposition=[0, 0]\nspacing = 0.1",
            "level",
            ["terrain[1].size", "bumps[1].spacing"],
        ),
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
        (SEDAN + "suspension.damper_curve = [[100, 480], [500, 1300]]", '"500 mm/s"'),
        (SEDAN + "suspension.bump_stop_curve = [[8, 300], [30, 9000]]", '"30 mm"'),
        (SEDAN + "tyre.pressure_kpa = 30", "nearly flat"),
        (SEDAN + "engine.torque_table = [[1000, 200], [4000, 400]]", "last torque holds"),
        ('extends = "truck"\ngearbox.clutch = "converter"', "past the redline"),
        ('extends = "carrier"\nengine.kind = "none"\nmotor.kind = "wheel"', "do not steer"),
        (PAD + "material = 'gravl'", "pad[1].material: the tag 'gravl' falls"),
        (PAD + "[spawn]\nposition = [99, 0, 0]", "spawn: has no ground"),
        (PAD + "[[circle]]\nposition = [0, 0, 0]\nradius = 99\nwidth = 100", "millimetres"),
    ],
)
def test_likely_slips_are_warned_of(tmp_path, text, part):
    report = checked(tmp_path, text)
    assert not report.errors
    assert any(part in line for line in report.warnings)


def test_the_problems_of_an_extended_file_are_listed_with_that_file(tmp_path):
    (tmp_path / "base.toml").write_text(SEDAN + "body.mass = -1")
    errors = checked(tmp_path, 'extends = "base.toml"\ntyre.width = -1').errors
    assert [line.removeprefix(str(tmp_path))[1:].split(": ")[:2] for line in errors] == [
        ["a.toml", "tyre.width"],
        ["base.toml", "body.mass"],
    ]


def test_a_slip_is_warned_of_beside_an_error(tmp_path):
    report = checked(tmp_path, SEDAN + "cargo.mass = 1800\ntyre.rim_radius = 0.5\naero.x = 1")
    assert len(report.errors) == 2
    assert "cannot carry" in report.warnings[0]


def test_every_fault_of_a_model_is_listed(tmp_path):
    gltf = car()
    gltf.json["nodes"][0]["scale"] = [1, 1]
    gltf.json["nodes"][1]["mesh"] = 9
    gltf.json["nodes"][2]["translation"] = [np.nan, 0, 0]
    gltf.json["accessors"][0]["count"] = 9999
    errors = check_file(gltf.save(tmp_path / "a.gltf")).errors
    keys = {line.split(": ")[1] for line in errors}
    assert keys == {"nodes[0]", "meshes[9]", "nodes[2]", "accessors[0]"}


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
