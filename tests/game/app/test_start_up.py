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


@pytest.mark.usefixtures("base")
def test_a_start_imports_no_library_that_only_fitting_plotting_or_saving_needs(yard):
    modules = subprocess.check_output([sys.executable, "-c", PROGRAM, yard.path], text=True).split()
    assert "numba.np.arraymath" in modules
    assert not {"scipy.linalg", "scipy.optimize", "matplotlib", "tomlkit"} & set(modules)
