import subprocess
import sys
from pathlib import Path

import pytest

from game import cli

ROOT = Path(__file__).parents[3]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a screen")
@pytest.mark.parametrize(
    ("words", "cure"),
    [(["tyre", "asphalt"], "Give --output"), (["test", "braking", "--watch"], "No screen")],
)
def test_a_subcommand_that_wants_a_window_says_when_there_is_none(words, cure, monkeypatch, capsys):
    monkeypatch.setenv("DISPLAY", "")
    assert cli.main(words) == 1
    assert cure in capsys.readouterr().err


def test_the_lab_commands_load_no_renderer_until_a_window_is_asked_for():
    script = "import sys, game.app.commands.test, game.app.commands.tyre; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert "game.lab.command" in modules
    assert not [name for name in modules if name.startswith(("direct", "game.render"))]
