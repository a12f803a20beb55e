import runpy
from pathlib import Path

import pytest

from tests.support import G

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
