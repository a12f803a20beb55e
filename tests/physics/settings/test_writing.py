"""What a save leaves on the disk."""

import os
import stat
import subprocess
import sys

import pytest

from physics.settings import SettingError, remove_unfinished_writes, write_atomically

DIE_WHILE_WRITING = """
import os, pathlib, sys
from physics.settings import write_atomically
os.fsync = lambda _: os._exit(9)
write_atomically(pathlib.Path(sys.argv[1]), "half")
"""
on_posix = pytest.mark.skipif(os.name != "posix", reason="links and modes are POSIX's")


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@on_posix
@pytest.mark.parametrize("target_exists", [True, False])
def test_a_link_stays_and_its_target_gets_the_text(tmp_path, target_exists):
    link, target = tmp_path / "settings.toml", tmp_path / "dotfiles" / "mine.toml"
    target.parent.mkdir()
    if target_exists:
        target.write_text("old")
    link.symlink_to("dotfiles/mine.toml")
    write_atomically(link, "new")
    assert link.is_symlink()
    assert target.read_text() == "new"
    assert names(target.parent) == ["mine.toml"]


@on_posix
def test_a_link_to_a_device_or_a_pipe_never_replaces_it(tmp_path):
    link, pipe = tmp_path / "history.toml", tmp_path / "pipe"
    os.mkfifo(pipe)
    link.symlink_to(pipe)
    with pytest.raises(SettingError, match=r"history\.toml: cannot be written: .* ordinary file"):
        write_atomically(link, "new")
    assert pipe.is_fifo()


@on_posix
def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "settings.toml"
    path.touch(0o600)
    write_atomically(path, "new")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "afterwards", [remove_unfinished_writes, lambda path: write_atomically(path, "old")]
)
def test_what_a_killed_save_leaves_is_cleared_away(tmp_path, afterwards):
    path = tmp_path / "set-up [2].toml"
    path.write_text("old")
    assert subprocess.run([sys.executable, "-c", DIE_WHILE_WRITING, path]).returncode == 9
    assert len(names(tmp_path)) == 2
    afterwards(path)
    assert names(tmp_path) == [path.name]
    assert path.read_text() == "old"


def test_the_save_of_a_running_program_is_not_disturbed(tmp_path):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        theirs = tmp_path / f".settings.toml.{other.pid}.partial"
        theirs.touch()
        write_atomically(tmp_path / "settings.toml", "new")
        other.communicate(b"\n")
    assert theirs.exists()


def test_a_failed_save_leaves_nothing(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(SettingError, match="cannot be written"):
        write_atomically(tmp_path / "folder", "new")
    assert names(tmp_path) == ["folder"]
