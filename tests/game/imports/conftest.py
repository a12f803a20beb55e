import pytest

from game.cli import main


@pytest.fixture
def skidpad(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder, and gives its exit code and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        code = main([str(word) for word in words])
        return code, "".join(capsys.readouterr())

    return run
