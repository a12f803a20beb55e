import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest

from game.app.saved_settings import SavedSettings
from game.console import Console
from game.console.history import CommandHistory
from game.input.bindings import Bindings
from physics.settings import setting


@dataclass(frozen=True)
class Sample:
    fov: float = setting(50.0, "Field of view", "deg", 10, 110)
    lag: float = setting(0.2, "Lag", "s", 0, 2)
    label: str = setting("", "A name")


def start(folder):
    console = Console()
    console.registry.declare("camera", Sample)
    bindings = Bindings(console)
    SavedSettings(console, bindings, folder).load()
    return SimpleNamespace(
        run=console.execute,
        get=lambda name: console.registry.variable(name).get(),
        keys=bindings.table,
        printed=lambda: "\n".join(line.text for line in console.log),
    )


def test_changes_last_until_exit_unless_saved(tmp_path):
    start(tmp_path).run("camera.fov_deg 70")
    assert start(tmp_path).get("camera.fov_deg") == 50
    start(tmp_path).run("camera.fov_deg 70; bind k 'echo a; echo b'; unbind w; save")
    again = start(tmp_path)
    assert again.get("camera.fov_deg") == 70
    assert again.keys["k"] == "echo a; echo b"
    assert "w" not in again.keys
    assert again.printed() == ""


def test_saving_one_name_leaves_the_others_as_they_were_saved(tmp_path):
    start(tmp_path).run("camera.lag 1; save")
    start(tmp_path).run("camera.lag 2; camera.fov_deg 70; save camera.fov_deg")
    again = start(tmp_path)
    assert (again.get("camera.lag"), again.get("camera.fov_deg")) == (1, 70)


def test_text_comes_back_as_it_was(tmp_path):
    name = 'Roué "GT" \\ #1; [x] = 1e3 \N{RACING CAR}'
    start(tmp_path).run(f"camera.label '{name}'; save")
    assert start(tmp_path).get("camera.label") == name


@pytest.mark.parametrize(
    "damage", [b"[variables\n", b"\xff\x00\x81", b"variables = 3", b"version = 0"]
)
def test_a_damaged_file_is_set_aside_with_a_message(tmp_path, damage):
    for number in (1, 2):
        (tmp_path / "settings.toml").write_bytes(damage)
        aside = tmp_path / f"settings.damaged-{number}.toml"
        assert f"set aside as {aside.name}" in start(tmp_path).printed()
        assert aside.read_bytes() == damage


@pytest.mark.skipif(os.name != "posix", reason="Windows restricts links")
def test_behind_a_link_a_damaged_file_is_set_aside_but_a_folder_is_left_alone(tmp_path):
    link, dotfiles = tmp_path / "settings.toml", tmp_path.resolve() / "dotfiles"
    dotfiles.mkdir()
    link.symlink_to(dotfiles)
    assert "set aside as settings.damaged-1.toml" in start(tmp_path).printed()
    assert dotfiles.is_dir()

    (dotfiles / "mine.toml").write_text("[variables\n")
    link.symlink_to(dotfiles / "mine.toml")
    game = start(tmp_path)
    assert f"set aside as {dotfiles / 'mine.damaged-1.toml'}" in game.printed()
    game.run("camera.lag 1; save")
    assert "lag" in (dotfiles / "mine.toml").read_text()


def test_one_bad_value_is_named_and_kept_and_the_rest_applies(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_text("[variables]\ncamera.fov_deg = 500\ncamera.lag = 1\nfrom_later.on = true\n")
    game = start(tmp_path)
    assert "variables.camera.fov_deg: 500 is not allowed. Give a number from 10" in game.printed()
    assert game.get("camera.lag") == 1
    game.run("save")
    assert tomllib.loads(path.read_text())["variables"]["from_later"] == {"on": True}


def test_a_file_from_a_newer_version_is_never_touched(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_text("version = 2\n")
    game = start(tmp_path)
    game.run("camera.lag 1; save")
    assert "Upgrade" in game.printed()
    assert path.read_text() == "version = 2\n"


def test_an_interrupted_save_leaves_the_old_file(tmp_path, monkeypatch):
    start(tmp_path).run("camera.lag 1; save")

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "replace", full_disk)
    game = start(tmp_path)
    game.run("camera.lag 2; save")
    assert "No space left" in game.printed()
    assert start(tmp_path).get("camera.lag") == 1


def test_history_survives_a_restart_and_keeps_the_unfinished_line(tmp_path):
    history = CommandHistory(tmp_path, pytest.fail)
    assert history.is_first_start
    for line in ("one", "two", "one"):
        history.add(line)
    history.save()
    history = CommandHistory(tmp_path, pytest.fail)
    assert not history.is_first_start
    steps = [history.step(direction, "draft") for direction in (-1, -1, -1, 1, 1)]
    assert steps == ["one", "two", "two", "one", "draft"]
