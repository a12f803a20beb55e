import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from game.level import load_level
from game.level.loader import PIECES
from physics.settings import SettingError, declared

PAD = "[[pad]]\nposition = [0, 0, 0]\nsize = [50, 50]\n"
MANUAL = Path(__file__).parents[3] / "docs" / "levels.md"


def load(tmp_path, text):
    path = tmp_path / "yard.toml"
    path.write_text(text)
    return load_level(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PAD + "[[ramps]]", r"ramps: no such table. Did you mean 'ramp'"),
        (PAD + "[ramp]", r"ramp: .*\[\[ramp\]\]"),
        (PAD + "[[ramp]]\nheight = 1", r"ramp\[1\].position: missing"),
        (PAD + PAD + "hieght = 1", r"pad\[2\].hieght: no such setting"),
        (PAD + "[[log]]\nposition = [0, 0, 0]\nradius = -1", r"log\[1\].radius: .* 0.01 to 2 m"),
        (PAD + "[[bumps]]\nposition = [0, 0, 0]\nspacing = 0.1", r"bumps\[1\].spacing: .* 0.9 m"),
        (PAD + "[[kerb]]\nposition = [0, 0, 0]\nedge_radius = 1", r"kerb\[1\].edge_radius: .*0.12"),
        (PAD + "[[road]]\npoints = [[0, 0]]", r"road\[1\].points: give 2 to"),
        (PAD + "[[line]]\npoints = [[0, 0], [0, 0]]", r"line\[1\].points: two in a row"),
        (PAD + "[[line]]\npoints = [[0, 0], [999, 0]]\ndash = 1e-6\ngap = 1e-6", r"line\[1\].dash"),
        (PAD + "[spawn]\nposition = [0, nan, 0]", r"spawn.position: .*-20000 to 20000 m"),
        (PAD + '[[station]]\nname = "a"\n' * 2, r"station\[2\].name: 'a' is taken"),
        (PAD + '[[station]]\nname = "a b"', r"station\[1\].name: must be one word"),
        (
            PAD + "[[traffic]]\npoints = [[0, 0], [9000, 0], [0, 9000]]\ncount = 2000\n" * 3,
            "traffic: 6,000",
        ),
        ("version = 2\n" + PAD, r"version: .*Upgrade"),
        ("", r"nothing to drive on"),
        ("[[pad", r"not valid TOML"),
    ],
)
def test_a_mistake_is_reported_with_file_key_and_cure(tmp_path, text, message):
    with pytest.raises(SettingError, match=rf"yard.toml: {message}"):
        load(tmp_path, text)


def test_a_misspelt_level_name_gets_a_suggestion():
    with pytest.raises(SettingError, match="Did you mean 'proving_ground'"):
        load_level("proving_grounds")


def test_places_are_in_radians_and_stations_keep_their_order(tmp_path):
    stations = '[[station]]\nname = "Curb"\nposition = [1, 2, 3]\n[[station]]\nname = "a"\n'
    level = load(tmp_path, f"[spawn]\nheading_deg = 90\n{PAD}{stations}")
    assert level.name == "yard"
    assert level.spawn.heading == pytest.approx(np.pi / 2)
    assert list(level.stations) == ["kerb", "a"]
    assert level.stations["kerb"].position == (1, 2, 3)


def test_loading_imports_nothing_that_draws():
    script = "import sys, game.level as l; l.load_level('proving_ground'); print(*sys.modules)"
    root = Path(__file__).parents[3]
    modules = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=root).split()
    assert "game.level.loader" in modules
    assert not [name for name in modules if name.startswith(("direct", "game.render"))]


def test_the_manual_lists_every_setting_of_every_piece():
    rows = dict(re.findall(r"^\| `(\w+)` \|(.*\|.*)\|$", MANUAL.read_text(), re.MULTILINE))
    for name, piece in PIECES.items():
        keys = set(declared(piece)) - {"position", "heading_deg"}
        assert keys <= set(re.findall(r"`(\w+)`", rows[name])), name


def test_the_manuals_example_loads(tmp_path):
    example = re.search(r"```toml\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    level = load(tmp_path, example)
    assert max(surface.mesh.vertices[:, 2].max() for surface in level.surfaces) == 1.2
