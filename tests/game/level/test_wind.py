"""A level's wind, and units in a level's file."""

import pytest

import physics
from game.level import load_level


def test_level_gives_the_world_its_wind(tmp_path):
    (path := tmp_path / "yard.toml").write_text(
        'wind = { speed = "36 km/h", heading_deg = 90 }\n'
        'spawn.position = [0, 0, 1]\n[[pad]]\nposition = [0, 0, "1 ft"]\nsize = ["50 yd", "50 yd"]'
    )
    world = physics.World()
    load_level(path).add_to(world)
    assert world.wind == pytest.approx([0, 10, 0])
    assert world.cast_rays([(0, 0, 5)], [(0, 0, -5)]).point[0, 2] == pytest.approx(0.3048)
