import pytest

from game.level import load_level

LEVEL = """
[[pad]]
position = [0, 0, 0]
size = [300, 60]

[[station]]
name = "stop"
position = [-100, 0, 0]
instruction = "Brake <b>hard</b>."
vehicle = "hatch"
overlay = "forces"
camera = "orbit"
speed_kmh = 36
picture_at = 0.2
set = { assists.abs = true }
drive = [
    { seconds = 9, distance = 5, speed_kmh = 36, expect = { seconds = [0.48, 0.53] } },
    { seconds = 2, brake = 1, expect = { distance = [4, 7], left_material = "asphalt" } },
]

[[station]]
name = "look"
position = [50, 0, 0]
"""


@pytest.fixture
def write(tmp_path):
    """Writes the small level, with something added or replaced."""

    def write(extra="", old="", new=""):
        assert old in LEVEL
        (tmp_path / "small.toml").write_text(LEVEL.replace(old, new) + extra)
        return tmp_path / "small.toml"

    return write


@pytest.fixture
def run(app, write):
    app.session.sandbox.change_level(load_level(write()))

    def run(commands):
        app.session.console.execute(commands)
        app.frame(1 / 60, render=False)
        assert app.session.console.failures == 0, app.session.console.log[-1].text

    return run
