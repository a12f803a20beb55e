import subprocess
import sys

import pytest

PROGRAM = """
import sys
from game.cli import main
assert main(["--offscreen", "--size", "64x64", "--level", sys.argv[1]]) == 0
print(*sys.modules)
import scipy.optimize
"""
SECOND_PROCESS = """
import runpy
from physics.solver.tick import advance, survey
runpy.run_module("game.app.first_start", run_name="__main__")
print(*(len(each.__wrapped__.signatures) for each in (advance, survey)))
"""


@pytest.mark.usefixtures("base")
def test_a_start_imports_no_library_that_only_fitting_plotting_or_saving_needs(yard):
    modules = subprocess.check_output([sys.executable, "-c", PROGRAM, yard.path], text=True).split()
    assert "numba.np.arraymath" in modules
    assert not {"scipy.linalg", "scipy.optimize", "matplotlib", "tomlkit"} & set(modules)


def test_the_second_process_of_a_first_start_leaves_the_substeps_to_the_first():
    words = subprocess.check_output([sys.executable, "-c", SECOND_PROCESS], text=True).split()
    assert words == ["0", "1"]
