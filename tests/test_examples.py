import re
import runpy
from pathlib import Path

import pytest

import physics
from game.lab.manoeuvres import MANOEUVRES
from game.lab.runner import measure
from game.level import load_level
from game.level.loader import PIECES
from tests.support import G, add_car, flat_world

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_wheel_forces_prints_loads_that_carry_the_car_and_lean_outward(capsys):
    runpy.run_path(str(EXAMPLES / "wheel_forces.py"))
    loads = [float(line.split()[2]) for line in capsys.readouterr().out.splitlines()[2:]]
    assert sum(loads) == pytest.approx(1500 * G, rel=0.02)
    assert loads[1] > loads[0]
    assert loads[3] > loads[2]


def test_cart_drives_turns_left_and_stops(capsys):
    runpy.run_path(str(EXAMPLES / "cart.py"))
    driven, steered, braked = (line.split() for line in capsys.readouterr().out.splitlines())
    assert float(driven[8]) == pytest.approx(3 * (2 * 40 / 0.25 / 180 - 0.012 * G), rel=0.05)
    assert float(steered[5]) > 2
    assert braked[-1] == "asleep"


def test_torque_vectoring_takes_out_most_of_the_understeer(capsys):
    runpy.run_path(str(EXAMPLES / "torque_vectoring.py"))
    plain, vectored = (float(line.split()[2]) for line in capsys.readouterr().out.splitlines())
    assert 0 < vectored < 0.6 * plain


def python_blocks(page):
    text = (EXAMPLES.parent / page).read_text(encoding="utf-8")
    return re.findall(r"(?ms)^```python\n(.*?)^```", text)


def test_the_piece_and_the_manoeuvre_in_contributing_work(monkeypatch, tmp_path):
    made = {"__name__": __name__}
    for block in python_blocks("CONTRIBUTING.md"):
        exec(block, made)
    monkeypatch.setitem(PIECES, "plinth", made["Plinth"])
    (tmp_path / "level.toml").write_text("[[plinth]]\nposition = [9, 0, 0]\nheight = 0.7\n")
    world = physics.World()
    load_level(tmp_path / "level.toml").add_to(world)
    assert world.cast_rays([(9, 0, 5)], [(9, 0, -5)]).point[0, 2] == pytest.approx(0.7)
    monkeypatch.setitem(MANOEUVRES, "coast", made["Coast"])
    assert 1 < measure("coast")["speed_lost"] < 4


def test_the_models_on_arrays_run_as_the_library_page_shows(capsys):
    (block,) = [each for each in python_blocks("docs/library.md") if "steady_forces" in each]
    exec(block, {})
    assert capsys.readouterr().out.count("[") == 2


def test_the_readout_s_columns_are_read_as_the_library_page_shows():
    (block,) = [each for each in python_blocks("docs/library.md") if "wheel_table" in each]
    world = flat_world()
    car = add_car(world)
    made = {"world": world}
    exec(block, made)
    assert made["positions"].tolist() == [car.position.tolist()]
    assert made["gears"].tolist() == [car.gear]
    assert made["loads"].tolist() == [wheel.load for wheel in car.wheels]
    hubs = [(wheel.hub_position - car.position) @ car.rotation for wheel in car.wheels]
    assert made["hub_heights"] == pytest.approx([hub[2] for hub in hubs])


def test_the_lone_tyre_of_the_library_page_opposes_its_slip_angle():
    (block,) = [each for each in python_blocks("docs/library.md") if "load_tyre" in each]
    made = {}
    exec(block, made)
    assert made["tyre"].nominal_load == 3500
    assert (made["forces"].fy[1:] < 0).all()
