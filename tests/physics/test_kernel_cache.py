import os
import subprocess
import sys

from physics.kernel import source_hash

PROGRAM = """
from physics.kernel import entry_kernel, is_compiled

@entry_kernel
def double(value):
    return 2 * value

if __name__ == "__main__":
    print(is_compiled(), double(21), sum(double.stats.cache_hits.values()))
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


def test_hash_changes_with_a_file_that_is_imported_indirectly_and_with_no_other(tmp_path):
    folder = tmp_path / "physics"
    folder.mkdir()
    (folder / "top.py").write_text("from physics.middle import f\n")
    (folder / "middle.py").write_text("from physics.leaf import g\n")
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
