import pytest

from game.editor.editor import Editor
from game.editor.findings import Findings
from game.editor.recorder import StationRecorder
from game.level import load_level

LEVEL = """\
# My yard
version = 1

[spawn]
position = [0, 0]   # by the gate

[[pad]]
position = [0, 0, 0]
size = [400, 200]

# Jumps
[[ramp]]
position = [40, 0, 0]
height   = 1.20  # any higher breaks the car

[[road]]
points = [
    [0, 60],    # the gate
    [30, 60],
    [60, 70],   # the barn
]

[[ramp]]
position = [40, -20]

[[station]]
name = "jump"
position = [20, 0]
# The end
"""


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(LEVEL, newline="")
    return tmp_path / "mine.toml"


@pytest.fixture
def editor(session, path):
    """With no window."""
    parts = session.console, session.sandbox, session.clock
    session.sandbox.change_level(load_level(path))
    editor = Editor(*parts, path.parent / "unsaved")
    StationRecorder(*parts, editor)
    Findings(session.console, session.sandbox)
    return editor


@pytest.fixture
def run(session, editor):
    """Runs commands that must work, and returns the last line printed."""

    def run(commands):
        failures = session.console.failures
        session.console.execute(commands)
        assert session.console.failures == failures, session.console.log[-1].text
        return session.console.log[-1].text if session.console.log else ""

    return run


@pytest.fixture
def refusal(session, editor):
    """Runs commands of which the last must fail, and returns what they printed."""

    def refusal(commands):
        failures = session.console.failures
        session.console.execute(f"clear; {commands}")
        assert session.console.failures == failures + 1
        return "\n".join(line.text for line in session.console.log)

    return refusal


@pytest.fixture
def height_at(session):
    """What a tyre would stand on."""

    def height_at(x, y):
        hits = session.world.cast_rays([(x, y, 500)], [(x, y, -500)], session.car)
        return float(hits.point[0, 2]) if hits.hit[0] else None

    return height_at
