"""Runs folders of tests on every core, and single files in this process. `-n N` overrides that."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def data():
    """Files that other makers wrote."""
    if not os.environ.get("SKIDPAD_TEST_DATA"):
        pytest.skip("needs other makers' files: set SKIDPAD_TEST_DATA to their folder")
    return Path(os.environ["SKIDPAD_TEST_DATA"])


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """Workers take seconds to start, and hide what a test prints. None means one for each core."""
    return None if any(Path(each).is_dir() for each in config.args) else 0


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    if session.config.pluginmanager.has_plugin("dsession"):  # this process starts the workers
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        _fill_the_kernel_cache(session.config.rootpath)


def _fill_the_kernel_cache(root):
    """A start of the game compiles every kernel, which each worker would otherwise do for itself.

    Its failures are left for the tests to report. With no OpenGL, only the physics is compiled.
    """
    game = ["main.py", "--offscreen", "--size", "64x64", "--level", "tests/game/yard.toml"]
    physics = ["-c", "import physics; physics.compile_kernels()"]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"SKIDPAD_CONFIG_DIR": folder}
        for words in (game, physics):
            if subprocess.run([sys.executable, *words], cwd=root, env=environment).returncode == 0:
                return
