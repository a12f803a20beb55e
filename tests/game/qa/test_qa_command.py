import json
import shlex
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

from game import cli
from game.level import load_level
from game.level.stations import Station
from game.qa import measures
from game.qa.actions import ACTIONS
from game.qa.audit import audit
from game.qa.demonstrations import DEMONSTRATIONS
from game.qa.drive import Drive, Stage
from physics import assets


def qa(capsys, *words):
    code = cli.main(["qa", *map(str, words)])
    return code, "".join(capsys.readouterr())


@pytest.mark.parametrize("name", assets.shipped_names("levels"))
def test_every_station_of_a_shipped_level_passes_and_its_geometry_is_sound(capsys, name):
    code, text = qa(capsys, name)
    assert code == 0, text
    assert " 0 failed, 0 skipped" in text
    for station in load_level(name).stations.values():
        assert station.instruction
        assert station.look_for


def without_its_feature(station):
    """The station less each kind of thing that it sets out to show."""
    bare = Station(name=station.name)
    for key in ("changes", "demonstration", "trigger", "tick_rate"):
        if getattr(station, key) != getattr(bare, key):
            yield replace(station, **{key: getattr(bare, key)})
    for key, nothing in (("changes", {}), ("action", "")):
        if any(getattr(leg, key) for leg in station.drive):
            legs = tuple(replace(leg, **{key: nothing}) for leg in station.drive)
            yield replace(station, drive=legs)


def test_a_workshop_station_fails_if_its_feature_does_nothing():
    stage = Stage(load_level("workshop"))

    def passes(station):
        drive = Drive(stage, station)
        while not drive.finished and all(check.passed for check in drive.checks):
            drive.tick()
        return all(check.passed for check in drive.checks)

    controls = [c for each in stage.level.stations.values() for c in without_its_feature(each)]
    assert len(controls) > 30
    assert [control.name for control in controls if passes(control)] == []


def test_a_demonstration_ends_with_its_station(capsys):
    words = ["workshop", "puddle", "trigger", "long_steps", "lookup", "--json"]
    last = json.loads(qa(capsys, *words)[1])["stations"][-1]
    assert [last] == json.loads(qa(capsys, "workshop", "lookup", "--json")[1])["stations"]


def test_json_gives_each_measured_value(capsys, write):
    code, text = qa(capsys, write(), "--json")
    report = json.loads(text)
    assert (code, report["version"], report["passed"]) == (0, 1, True)
    assert [each["verdict"] for each in report["stations"]] == ["pass", "skip"]
    assert report["stations"][0]["checks"][0]["value"] == pytest.approx(5 / 10, abs=0.02)


def test_a_failed_station_says_why_and_how_to_see_it(capsys, write):
    path = write(old="[300, 60]", new='[300, 60]\nmaterial = "ice"')
    code, text = qa(capsys, path, "stop")
    assert code == 1
    assert "left_material is ice, expected asphalt" in text
    command = shlex.split(text.partition("See it: ")[2].splitlines()[0])
    assert command == ["skidpad", "--level", str(path), "--exec", "qa.watch stop"]


def test_junit_has_a_case_for_each_station_and_the_audit(capsys, write, tmp_path):
    extra = '[[station]]\nname = "<a&\\u0001>"\nposition = [0, 0, 3]\n'
    extra += "drive = [{ seconds = 0.5, expect = { distance = [1, 2] } }]"
    code, _ = qa(capsys, write(extra), "--junit", tmp_path / "new" / "qa.xml")
    suite = ElementTree.parse(tmp_path / "new" / "qa.xml").find("testsuite")
    counts = [suite.get(key) for key in ("tests", "failures", "skipped")]
    assert (code, counts) == (1, ["4", "2", "1"])
    passed, skipped, failed, geometry = suite
    assert [each.tag for each in (*passed, *skipped)] == ["system-out", "skipped"]
    assert "left_material is asphalt" in passed[0].text
    assert failed.get("name").startswith("<a&")
    assert "expected 1 to 2" in failed.find("failure").get("message")
    assert "is 3.00 m up" in geometry.find("failure").text


def test_junit_does_not_write_over_the_level(capsys, write):
    text = write().read_text()
    code, said = qa(capsys, path := write(), "--junit", path)
    assert (code, "ends in .xml" in said, path.read_text()) == (1, True, text)


def test_another_vehicle_is_held_to_the_limits_and_skips_what_it_cannot_tow(capsys, write):
    path = write('vehicle = "truck"\ntrailer = "semitrailer"\ndrive = [{ seconds = 1 }]')
    weak = path.with_name("weak.toml")
    weak.write_text('extends = "sedan"\ntyre.longitudinal_grip = 0.5')
    assert qa(capsys, path, "--vehicle", "sedan")[0] == 0
    code, text = qa(capsys, path, "--vehicle", weak, "--json")
    stop, look = json.loads(text)["stations"]
    assert (code, stop["verdict"], look["verdict"]) == (1, "fail", "skip")
    assert shlex.split(stop["command"])[-1] == f"qa.vehicle {weak}; qa.watch stop"
    assert "cannot tow" in look["reason"]
    assert "--vehicle: hutch: no such file" in qa(capsys, path, "--vehicle", "hutch")[1]


def test_a_measure_with_no_value_fails_and_is_null_in_json(capsys, write):
    path = write(old="seconds = [0.48, 0.53]", new="lap_seconds = [0, 99]")
    code, text = qa(capsys, path, "--json")
    assert code == 1
    assert json.loads(text)["stations"][0]["checks"][0]["value"] is None


def test_a_station_does_not_depend_on_those_before_it(capsys, write):
    path = write(
        "[[crate]]\nposition = [-93, 0, 0]\n", "distance = [4, 7]", "things_moved = [1, 1]"
    )
    first, second = json.loads(qa(capsys, path, "stop", "stop", "--json")[1])["stations"]
    assert first["verdict"] == "pass"
    assert first == second


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("distance = [4", "distanse = [4", "drive[2].expect.distanse: no such measure. Did you"),
        ("[4, 7]", "[7, 4]", "drive[2].expect.distance: give [lowest, highest]"),
        ("[4, 7]", '"far"', "drive[2].expect.distance: give [lowest, highest]"),
        ("brake = 1", "brake = 1, speed_kmh = 5", "drive[2]: give speed_kmh or the pedals"),
        ("brake = 1", 'selector = "P"', "drive[2].selector: give"),
        ("seconds = 2, ", "", "drive[2].seconds: missing"),
        ('"hatch"', '"hutch"', "vehicle: hutch: no such file. Did you mean 'hatch'"),
        ('"hatch"', '"sedan"\ntrailer = "semitrailer"', "trailer: Sedan cannot tow"),
        ('"forces"', '"force"', "overlay: no such overlay. Did you mean 'forces'"),
        ("assists.abs", "assists.asb", "set.assists.asb: "),
        ("picture_at = 0.2", "route = [[0, 0]]", "route: give 2 to"),
    ],
)
def test_a_wrong_station_is_refused_with_its_file_and_key(capsys, write, old, new, message):
    code, text = qa(capsys, write(old=old, new=new))
    assert code == 1
    assert f"small.toml: station[1].{message}" in text


def piece(kind, position, more=""):
    return f"[[{kind}]]\nposition = {position}\n{more}\n"


@pytest.mark.parametrize(
    ("extra", "kind", "words"),
    [
        (piece("kerb", [45, 0, 0], "height = 0.4"), "buried", "station look is under the ground"),
        ("[spawn]\nposition = [0, 0, 3]", "floating", "the spawn is 3.00 m up"),
        ("[spawn]\nposition = [0, 99, 0]", "floating", "no ground under it"),
        (piece("pad", [0, 42, 0], "size = [20, 20]"), "hole", "up to 0.5 m wide"),
        (piece("pad", [25, 0, 0.08], "size = [20, 9]"), "step", "a step of 20 mm"),
        (piece("ramp", [10, 0, 0], 'material = "gravle"'), "fallback", "Did you mean 'gravel'"),
    ],
)
def test_the_audit_finds_a_fault_that_was_put_in(write, extra, kind, words):
    level = load_level(write(extra))
    findings = audit(level, Stage(level).world)
    assert {each.kind for each in findings} == {kind}
    assert words in findings[0].message


def test_a_tag_with_a_lookup_rule_is_no_fault(tmp_path, capsys):
    pad = piece("pad", [0, 0, 0], 'size = [9, 9]\nmaterial = "road_1"')
    (tmp_path / "bare.toml").write_text(pad)
    assert qa(capsys, tmp_path / "bare.toml")[0] == 1
    (tmp_path / "bare.toml").write_text(
        'lookup = [{ tag = "road_*", material = "concrete" }]\n' + pad
    )
    assert qa(capsys, tmp_path / "bare.toml")[0] == 0


@pytest.mark.usefixtures("base")
def test_screenshots_make_a_picture_of_each_station_and_a_contact_sheet(write, tmp_path):
    words = ["qa", write(old='"look"', new='"../$x^$"'), "--screenshots", tmp_path / "new"]
    main = assets.folder("levels").parent / "main.py"
    subprocess.run([sys.executable, main, *words], check=True, capture_output=True)
    pictures = sorted((tmp_path / "new").iterdir())
    assert [each.name for each in pictures] == [
        "01-stop.png",
        "02-____x__.png",
        "contact-sheet.png",
    ]
    assert all(imread(each)[..., :3].std() > 0.1 for each in pictures)


def test_the_manual_names_every_measure_and_its_example_passes(capsys, tmp_path):
    manual = (assets.folder("levels").parent / "docs" / "qa.md").read_text(encoding="utf-8")
    names = [*measures.CHANNELS, *measures.TOTALS, *measures.WORDS, *ACTIONS, *DEMONSTRATIONS]
    assert [name for name in names if f"`{name}`" not in manual] == []
    example = manual.partition("```toml")[2].partition("```")[0]
    (tmp_path / "example.toml").write_text(piece("pad", [0, 0, 0], "size = [300, 20]") + example)
    code, text = qa(capsys, tmp_path / "example.toml")
    assert (code, text.split()[0]) == (0, "PASS"), text
