"""Areas reshape a terrain, and give it materials."""

import re
from pathlib import Path

import numpy as np
import pytest

import physics
from game.level import load_level
from game.qa.audit import audit
from physics.settings import SettingError

FIELD = "[[terrain]]\nposition = [0, 0, 2]\nsize = 200\ncells = 20\n"
CORNERS = [[20, -20], [60, -20], [60, 20], [20, 20]]
SQUARE = f"[[area]]\npoints = {CORNERS}\n"


@pytest.fixture
def ground(tmp_path):
    """Builds a level, and gives the heights and materials that a tyre finds at points."""

    def build(text):
        (tmp_path / "level.toml").write_text(text + "\n[spawn]\nposition = [0, 0]\n")
        level, world = load_level(tmp_path / "level.toml"), physics.World()
        level.add_to(world)
        assert audit(level, world) == []

        def at(*points):
            plan = np.array(points, float)
            hits = world.cast_rays(*(np.insert(plan, 2, z, axis=1) for z in (99, -99)))
            return hits.point[:, 2], [world.ground.surface(int(tag))[1] for tag in hits.tag]

        return at

    return build


@pytest.mark.parametrize("corners", [CORNERS, CORNERS[::-1]], ids=["anticlockwise", "clockwise"])
def test_an_area_is_sunk_inside_its_outline_and_eases_out_over_its_bank(ground, corners):
    at = ground(f"{FIELD}[[area]]\npoints = {corners}\nmaterial = 'mud'\nheight = -1\nbank = 10")
    heights, materials = at((40, 0), (58.5, 0), (61.5, 0), (65, 0), (72, 0))
    assert materials == ["mud", "mud", "grass", "grass", "grass"]
    assert heights[[0, 1, 3, 4]] == pytest.approx([1, 1, 1.5, 2], abs=0.02)


def test_a_level_band_cuts_through_hills_and_lies_over_an_earlier_area(ground):
    hills = FIELD + "plain = [0, 0]\nhill_height = 9\nhill_spacing = 60\n"
    band = "[[area]]\npoints = [[0, 0], [80, 0]]\nwidth = 8\nlevel = true\nheight = 1\n"
    at = ground(f"{hills}{SQUARE}material = 'sand'\n{band}material = 'asphalt'")
    heights, materials = at((10, 0), (40, 2), (75, -2), (40, 12))
    assert materials == ["asphalt", "asphalt", "asphalt", "sand"]
    assert heights[:3] == pytest.approx(3)
    assert abs(heights[3] - 3) > 0.2


def test_an_area_keeps_its_place_in_the_world_on_a_moved_and_turned_terrain(ground):
    terrain = FIELD.replace("[0, 0, 2]", "[15, -10, 0]\nheading_deg = 50")
    at = ground(f"{terrain}{SQUARE}position = [5, 0]\nheading_deg = 90\nmaterial = 'snow'")
    assert at((5, 40), (23, 40), (27, 40), (40, 0))[1] == ["snow", "snow", "grass", "grass"]


def test_dunes_have_their_spacing_and_their_steep_side_along_the_heading(ground):
    dunes = "relief = 'dunes'\nrelief_height = 2\nrelief_spacing = 16\ncell = 1"
    at = ground(f"{FIELD}[[area]]\npoints = [[-90, 0], [90, 0]]\nwidth = 30\n{dunes}")
    heights = at(*((x, 0) for x in np.arange(-80, 80, 0.5)))[0] - 2
    rises = np.diff(heights)
    assert 1.4 < heights.max() <= 2
    assert np.abs(np.fft.rfft(heights - heights.mean())).argmax() == 160 / 16
    assert -rises.min() > 1.4 * rises.max()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"[[pad]]\nposition = [0, 0, 0]\nsize = [9, 9]\n{SQUARE}", r"points: lie on no terrain"),
        (f"{FIELD}[[area]]\npoints = [[0, 0], [9, 0]]", r"points: give 3 to"),
        (f"{FIELD}{SQUARE}height = 1\nbank = 900\ncell = 0.2", r"cell: too fine"),
    ],
)
def test_a_wrong_area_is_refused_by_its_key(ground, text, message):
    with pytest.raises(SettingError, match=rf"level.toml: area\[1\].{message}"):
        ground(text)


def test_the_manuals_example_has_its_dunes_and_its_river(ground):
    manual = (Path(__file__).parents[3] / "docs" / "off-road.md").read_text(encoding="utf-8")
    heights, materials = ground(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])(
        (80, 0), (-30, 0)
    )
    assert materials == ["deep_sand", "river"]
    assert heights[1] == pytest.approx(-0.5)
