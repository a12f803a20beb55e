"""Runs console commands in the offscreen game, and looks at the game between them.

The game runs in a process of its own, by its public entry point. Wherever the commands say
`echo @LABEL`, an observer is called with the lines printed since the last such mark.
"""

import contextlib
import gc
import io
import json
import os
import pkgutil
import subprocess
import sys
from pathlib import Path

from game.cli import main


class NoDisplayError(RuntimeError):
    pass


def observe(observer, folder, commands, *flags):
    """What `observer(label, lines)` returned, by label. Settings are in `folder`/config."""
    name = f"{observer.__module__}:{observer.__name__}"
    words = [name, "--offscreen", "--size", "64x64", *flags, "--exec", commands]
    environment = os.environ | {
        "SKIDPAD_CONFIG_DIR": str(folder / "config"),
        "PYTHONPATH": str(Path(__file__).parents[2]),
    }
    command = [sys.executable, "-m", __name__, *words]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if "needs OpenGL" in done.stderr:
        raise NoDisplayError(done.stderr)
    assert done.returncode == 0, done.stderr
    assert "skidpad:" not in done.stderr, done.stderr  # a warning
    return json.loads(done.stdout)


def living(kind):
    return [each for each in gc.get_objects() if type(each) is kind]


class _Watcher(io.StringIO):
    encoding = "utf-8"

    def __init__(self, observer):
        super().__init__()
        self.observer, self.seen, self.lines = observer, {}, []

    def write(self, text):
        if text.startswith("@"):
            gc.unfreeze()  # `living` cannot see frozen objects
            self.seen[text[1:]] = self.observer(text[1:], self.lines)
            self.lines = []
        else:
            self.lines += filter(None, text.splitlines())
        return len(text)


if __name__ == "__main__":
    watcher = _Watcher(pkgutil.resolve_name(sys.argv[1]))
    with contextlib.redirect_stdout(watcher):
        code = main(sys.argv[2:])
    print(json.dumps(watcher.seen))
    sys.exit(code)
