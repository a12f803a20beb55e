import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from physics.numerics.fingerprint import source_hash

PROGRAM = """
from physics.numerics import entry_kernel, is_compiled

@entry_kernel
def double(value):
    return 2 * value

if __name__ == "__main__":
    print(is_compiled(), double(21), sum(double.stats.cache_hits.values()))
"""
DIE_SAVING = """
import os, pathlib, runpy, sys
pathlib.Path.write_bytes = lambda path, _: (path.touch(), os._exit(9))
runpy.run_path(sys.argv[1], run_name="__main__")
"""


def run_program(tmp_path, **environment):
    program = tmp_path / "program.py"
    if not program.exists():
        program.write_text(PROGRAM)
    environment = os.environ | {"NUMBA_CACHE_DIR": "", "NUMBA_DISABLE_JIT": "0"} | environment
    result = subprocess.run(
        [sys.executable, program], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.split()[1:]


@pytest.mark.parametrize(
    "line",
    [
        "from physics.leaf import g",
        "from physics import leaf",
        "from physics import (\n    other,\n    leaf as heat,\n)",
        "import physics.leaf",
        "from . import leaf",
        "from .leaf import g",
        "def f():\n    from physics import leaf",
    ],
)
def test_hash_changes_with_a_file_that_is_imported_indirectly_and_with_no_other(tmp_path, line):
    folder = tmp_path / "physics"
    folder.mkdir()
    (folder / "top.py").write_text("from physics.middle import f\n")
    (folder / "middle.py").write_text(line)
    hashes = []
    for name, text in (("leaf", "g = 1"), ("stranger", "h = 1"), ("leaf", "g = 2")):
        (folder / f"{name}.py").write_text(text)
        hashes.append(source_hash(folder / "top.py", tmp_path))
    assert hashes[0] == hashes[1] != hashes[2]


def test_second_start_loads_from_the_cache_even_if_the_home_cannot_be_written(tmp_path):
    (tmp_path / "not a folder").write_text("")
    home = {name: str(tmp_path / "not a folder") for name in ("HOME", "XDG_CACHE_HOME")}
    assert run_program(tmp_path, **home) == ["42", "0"]
    assert run_program(tmp_path, **home) == ["42", "1"]


def test_a_new_kernel_can_call_one_that_was_loaded_from_the_cache(tmp_path):
    home = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    run_program(tmp_path, **home)
    caller = "entry_kernel(lambda value: double(value) + 1)(21)"
    (tmp_path / "program.py").write_text(PROGRAM.replace("double(21)", caller))
    assert run_program(tmp_path, **home) == ["43", "1"]


def test_damaged_file_is_compiled_again_and_replaced(tmp_path):
    home = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    run_program(tmp_path, **home)
    (file,) = tmp_path.rglob("*.nbc")
    whole = file.read_bytes()
    middle = len(whole) // 2
    for damaged in (b"", whole[:middle], whole[:middle] + bytes(64) + whole[middle + 64 :]):
        file.write_bytes(damaged)
        assert run_program(tmp_path, **home) == ["42", "0"]
    assert run_program(tmp_path, **home) == ["42", "1"]


def test_a_kill_while_saving_leaves_no_kernel_that_passes_for_compiled_and_no_litter(tmp_path):
    home = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_DISABLE_JIT": "0"}
    program = tmp_path / "program.py"
    program.write_text(PROGRAM)
    killed = subprocess.run([sys.executable, "-c", DIE_SAVING, program], env=os.environ | home)
    assert killed.returncode == 9
    assert not list(tmp_path.rglob("*.nbc"))
    assert run_program(tmp_path, **home) == ["42", "0"]
    assert [file.suffix for file in tmp_path.glob("cache/skidpad/*/*")] == [".nbc"]


def test_kernel_follows_each_kind_of_change_in_a_module_that_it_calls_through(tmp_path):
    package = tmp_path / "tyre"
    package.mkdir()
    (package / "__init__.py").write_text("")
    program = PROGRAM.replace("2 * value", "heat.warm(value)")
    (tmp_path / "program.py").write_text("from tyre import heat" + program)
    heat = "from physics.numerics import kernel\nfrom tyre.rates import RATE\n"
    heat += "@kernel\ndef warm(x, gain={}):\n    return gain * RATE * x + {}  # {}\n"
    home = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    for rate, parts, expected in (
        (2, (1, 0, "first"), ["42", "0"]),
        (2, (1, 0, "only the comment"), ["42", "1"]),
        (2, (1, 1, "a constant"), ["43", "0"]),
        (3, (1, 1, "an imported global"), ["64", "0"]),
        (3, (2, 1, "a default"), ["127", "0"]),
    ):
        (package / "rates.py").write_text(f"RATE = {rate}")
        (package / "heat.py").write_text(heat.format(*parts))
        assert run_program(tmp_path, **home) == expected


def test_solver_keeps_its_cache_when_a_message_changes_and_not_when_the_physics_does(tmp_path):
    shutil.copytree(Path(__file__).parents[3] / "physics", tmp_path / "physics")
    program = "from physics.numerics.fingerprint import fingerprint; "
    program += "from physics.solver.stepping import advance; print(fingerprint(advance.py_func))"

    def after_editing(file, old, new):
        path = tmp_path / "physics" / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
        environment = os.environ | {"NUMBA_DISABLE_JIT": "0", "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.check_output(
            [sys.executable, "-c", program], cwd=tmp_path, env=environment
        )

    first = after_editing("settings/declare.py", "is not allowed", "will not do")
    assert after_editing("settings/files.py", "no such file", "no file") == first
    assert after_editing("tyre/settings.py", "Section width", "Width") == first
    second = after_editing("chassis/aero.py", "AIR_DENSITY = 1.2", "AIR_DENSITY = 1.1")
    third = after_editing("numerics/lanes/arithmetic.py", '"fadd"', '"fsub"')
    assert len({first, second, third}) == 3
