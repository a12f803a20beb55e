"""Starts another Python that imports this copy of the game, wherever it is run from."""

import os
import subprocess
import sys
from pathlib import Path


def start_python(*arguments: str, **variables: str) -> subprocess.Popen[str]:
    """`variables` are added to its environment. Call `communicate()` for its output and errors."""
    paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    return subprocess.Popen(
        [sys.executable, "-P", *arguments],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths)), **variables},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
    )
