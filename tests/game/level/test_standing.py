"""Positions with no height, and places and pieces that are under the ground."""

import math

import numpy as np
import pytest
from PIL import Image

import physics
from game.level import load_level
from game.qa.audit import audit
from tests.support import add_car, run

# The land rises by 0.1 m in a metre of x, and is 15 m high at the origin.
HILL = '[[height_map]]\nfile = "hill.png"\nposition = [0, 0, 5]\nsize = [200, 200]\nheight = 20\n'


@pytest.fixture
def load(tmp_path):
    Image.fromarray(np.array([[0, 65535]] * 2, np.uint16)).save(tmp_path / "hill.png")

    def load(text):
        (tmp_path / "hill.toml").write_text(text + "\n" + HILL)
        level, world = load_level(tmp_path / "hill.toml"), physics.World()
        level.add_to(world)
        return level, world

    return load


def test_a_position_with_no_height_stands_on_the_land_or_its_paving(load):
    level, _ = load(
        "spawn = { position = [-50, 0] }\n"
        "station = [{ name = 'a', position = [30, 40] }, { name = 'b', position = [60, 0] }]\n"
        "ramp = [{ position = [20, 0] }, { position = [20, 20, 30] }]\n"
        "pad = [{ position = [60, 0], size = [9, 9] }, { position = [58, 0], size = [1, 1] }]\n"
    )
    places = [level.spawn, *level.stations.values()]
    assert [each.position[2] for each in places] == pytest.approx([10, 18, 21.04])
    heights = {key: each.piece.position[2] for key, each in level.pieces.items()}
    assert heights == pytest.approx(
        {"height_map[1]": 5, "pad[1]": 21.04, "pad[2]": 21.05, "ramp[1]": 17, "ramp[2]": 30}
    )


@pytest.mark.parametrize("table", ["[spawn]", "[[station]]\nname = 'a'"])
def test_a_buried_start_is_put_on_the_surface_with_a_warning(load, table):
    with pytest.warns(UserWarning, match=r"position: is under the ground.*z = 18.00.*\[30, 0\]"):
        level, world = load(f"{table}\nposition = [30, 0, 0]")
    place = level.stations.get("a", level.spawn)
    car = add_car(world, position=place.position, heading=place.heading)
    car.controls.brake = 1
    run(world, 2)
    assert math.dist(car.position, (30, 0, 18.5)) < 0.3


def test_a_start_under_a_gantry_stays_there(load):
    level, _ = load(
        "spawn = { position = [0, 0, 15] }\n"
        "sign = [{ position = [0, 0], text = 'GO', size = [12, 1], clearance = 5 }]"
    )
    assert (level.spawn.position, level.buried) == ((0, 0, 15), {})


@pytest.mark.parametrize(
    "piece", ["[[ramp]]", "[[crate]]", "[[pad]]\nsize = [9, 9]", "[[vehicle]]\nmodel = 'hatch'"]
)
def test_the_audit_finds_a_buried_piece_until_it_stands_on_the_land(load, piece):
    def buried(position):
        text = f"spawn = {{ position = [-50, 0] }}\n{piece}\nheading_deg = 180\n"
        findings = audit(*load(f"{text}position = {position}"))
        return [each.message for each in findings if each.kind == "buried"]

    [message] = buried([0, 0, 12])
    assert message.startswith(f"{piece[2:].partition(']')[0]}[1] is up to")
    assert "give its position as [x, y]" in message
    assert buried([0, 0]) == []
