import os
from pathlib import Path

import pytest

from game.cli import main


@pytest.fixture
def data():
    """Files that other makers wrote."""
    if not os.environ.get("SKIDPAD_TEST_DATA"):
        pytest.skip("needs other makers' files: set SKIDPAD_TEST_DATA to their folder")
    return Path(os.environ["SKIDPAD_TEST_DATA"])


@pytest.fixture
def skidpad(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder, and gives its exit code and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        code = main([str(word) for word in words])
        return code, "".join(capsys.readouterr())

    return run
