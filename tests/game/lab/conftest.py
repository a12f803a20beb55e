import shlex

import pytest

from game.cli import main


@pytest.fixture
def skidpad(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, and returns its exit code, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        return main(shlex.split(line)), *capsys.readouterr()

    return run
