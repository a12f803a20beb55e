"""What `save_level` writes, and what it refuses to."""

import difflib
import tomllib

import pytest

from game.editor.document import Document
from game.editor.starters import KINDS
from game.level import load_level
from physics import assets
from tests.game.editor.conftest import LEVEL
from tests.game.imports.modelling import Gltf, slab


def changed_lines(old, new):
    lines = difflib.ndiff(old.splitlines(keepends=True), new.splitlines(keepends=True))
    return [line.rstrip() for line in lines if line[0] in "+-"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (
            "select ramp[1]; piece.height 2",
            [
                "- height   = 1.20  # any higher breaks the car",
                "+ height   = 2  # any higher breaks the car",
            ],
        ),
        (
            "select spawn; move 3 4",
            ["- position = [0, 0]   # by the gate", "+ position = [3, 4]   # by the gate"],
        ),
        ("select road[1]; move_point 2 31 55.5", ["-     [30, 60],", "+     [31, 55.5],"]),
        ("select road[1]; add_point 3 45 66", ["+     [45, 66],"]),
        ("select road[1]; delete_point 2", ["-     [30, 60],"]),
        ("select ramp[2]; turn 45", ["+ heading_deg = 45"]),
        ("select ramp[2]; delete", ["- [[ramp]]", "- position = [40, -20]", "-"]),
        ("place log 1 9", ["+", "+ [[log]]", "+ position = [1, 9]"]),
    ],
)
def test_saving_changes_only_the_lines_that_were_edited(run, path, newline, commands, expected):
    path.write_text(LEVEL, newline=newline)
    run(f"level mine.toml; {commands}; save_level")
    old = LEVEL.replace("\n", newline)
    assert changed_lines(old, path.read_bytes().decode()) == expected


@pytest.mark.parametrize("name", assets.shipped_names("levels"))
def test_a_shipped_level_s_text_comes_back_as_it_was(name):
    text = assets.find("levels", name).read_text(encoding="utf-8")
    document, table = Document.of(text), tomllib.loads(text)
    assert document.text == text
    for number, station in enumerate(table.get("station", []), start=1):
        assert document.entries[f"station[{number}]"].table["name"] == station["name"]


def test_inline_tables_other_spellings_and_long_strings_are_edited_in_place(run, path):
    path.write_text(
        "Pad = [{ position = [0, 0, 0], size = [99, 99] }]\n"
        '[[station]]\nname = "a"\ninstruction = """\n[[ramp]]\n# no comment"""\n'
        "[[station.drive]]\nseconds = 1\n"
        "[[Curb]]\nPosition = [9, 0, 0]"
    )
    run("level mine.toml; select kerb[1]; move 8 1; place kerb 20 0; place pad 0 80 0")
    run("select a; move 2 3; duplicate; save_level")
    table = tomllib.loads(path.read_text())
    assert table["Curb"] == [{"Position": [8, 1, 0]}, {"position": [20, 0]}]
    assert len(table["Pad"]) == 2
    for station in table["station"]:
        assert station["instruction"] == "[[ramp]]\n# no comment"
        assert station["drive"] == [{"seconds": 1}]


def test_a_user_s_text_stays_text(run, path):
    text = 'Say "hi" \\ # [[ramp]] é'
    run(f"place sign 5 5; piece.text '{text}'; save_level")
    assert tomllib.loads(path.read_text(encoding="utf-8"))["sign"][0]["text"] == text


def test_a_shipped_level_is_never_saved_over(session, run, refusal, path):
    shipped = assets.find("levels", "workshop")
    text = shipped.read_bytes()
    run("level workshop; place ramp")
    for words in ("", f"'{shipped}'", f"'{shipped}' overwrite"):
        assert "the shipped levels cannot be saved over" in refusal(f"save_level {words}")
    run("save_level copy; place log; save_level")
    assert shipped.read_bytes() == text
    copy = load_level(path.with_name("copy.toml"))
    assert copy.pieces.keys() == session.sandbox.level.pieces.keys()
    assert physics_file(copy).is_file()


def physics_file(level):
    """A file that the workshop names by a relative path."""
    return level.path.parent / level.stations["tir_file"].changes["tyre.file"]


def test_another_file_or_one_changed_outside_is_replaced_only_on_request(run, refusal, path):
    other = path.with_name("other.toml")
    other.write_text("precious")
    assert "already exists" in refusal("place log; save_level other")
    path.write_text(LEVEL + "# by hand\n")
    assert "was changed outside the game" in refusal("save_level")
    assert (other.read_text(), path.read_text()) == ("precious", LEVEL + "# by hand\n")
    run("save_level other overwrite")
    assert "[[log]]" in other.read_text()


def test_unsaved_edits_are_kept_in_a_file_when_the_level_is_left(run, path):
    run("place log; level empty")
    assert "log[1]" in load_level(path.parent / "unsaved" / "mine-1.toml").pieces
    assert path.read_text() == LEVEL


def test_a_bare_model_is_saved_as_a_level_that_finds_it_from_another_folder(run, refusal, path):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(slab((80, 80, 1))))
    gltf.save(path.with_name("track.glb"))
    assert "a model cannot be saved over" in refusal("level track.glb; place ramp 5 5; save_level")
    run("save_level deep/down/track; undo; redo")
    assert list(load_level("deep/down/track.toml").pieces) == ["model[1]", "ramp[1]"]


@pytest.mark.parametrize("name", assets.shipped_names("levels"))
def test_an_edit_of_any_table_of_a_shipped_level_leaves_every_other_line(name):
    """The workshop has its [material.NAME] tables here and there among its pieces."""
    text = assets.find("levels", name).read_text(encoding="utf-8")
    document = Document.of(text)
    for key, entry in document.entries.items():
        if entry.kind in KINDS:
            marked = document.changed(key, {"mark": 1}).text
            assert marked.replace("mark = 1\n", "") == text, key


def test_a_leg_written_far_below_its_station_goes_with_it(run, path):
    leg = "[[station.drive]]\nseconds = 1"
    path.write_text(f"{LEVEL}[sun]\nbearing_deg = 3\n\n# A log\n[[log]]\nposition = [0, 9]\n{leg}")
    run("level mine.toml; select log[1]; delete; save_level")
    assert len(load_level(path).stations["jump"].drive) == 1
    run("select jump; delete; save_level")
    assert not load_level(path).stations
    assert "# A log" in path.read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_saving_keeps_a_byte_order_mark_and_its_encoding(run, path, encoding):
    text = f"\ufeff# Café\n{LEVEL}"
    path.write_bytes(text.encode(encoding))
    run("level mine.toml; select spawn; move 1 2; save_level; move 3 4; save_level")
    assert path.read_bytes() == text.replace("[0, 0] ", "[3, 4] ").encode(encoding)


def test_a_tilde_is_the_home_folder_and_not_a_new_one(run, path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(path.with_name("home")))
    run("save_level ~/yard")
    assert (path.with_name("home") / "yard.toml").read_text() == LEVEL
