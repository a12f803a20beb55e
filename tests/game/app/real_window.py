"""Runs the game in a real window, and works it with real key presses and clicks."""

import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

MAIN = Path(__file__).with_name("watched_game.py")
PATIENCE = 300  # s; a first start compiles


class Game:
    def __init__(self, display, options, folder):
        self.environment = os.environ | {"DISPLAY": display, "LC_ALL": "C.UTF-8"}
        script = "bind f5 status; bind f6 vehicle; bind f7 show.menu; bind f10 where"
        script += "; wait 0.2; echo ready"
        self.process = subprocess.Popen(
            [sys.executable, MAIN, *options, "--exec", script],
            cwd=folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.output = []
        self._lines = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        for line in self.process.stdout:
            self._lines.put(line)
        self._lines.put(None)

    def xdotool(self, *words):
        return subprocess.check_output(["xdotool", *words], env=self.environment, text=True).strip()

    def line_starting(self, start):
        while line := self._lines.get(timeout=PATIENCE):
            self.output.append(line)
            if line.startswith(start):
                return line.strip()
        pytest.fail("the game ended:\n" + "".join(self.output))

    def status(self, name):
        self.xdotool("key", "F5")
        words = self.line_starting("time ").split()
        return float(words[words.index(name) + 1])

    def let_pass(self, simulated_seconds):
        until = self.status("time") + simulated_seconds
        while self.status("time") < until:
            time.sleep(0.1)

    def ask(self, function_key, start):
        """After a few frames, in which the panels take what was pressed."""
        for _ in range(3):
            self.status("time")
        self.xdotool("key", function_key)
        return self.line_starting(start)

    def press(self, *keys):
        for key in keys:
            self.xdotool("key", key)
            self.ask("F5", "time")

    def look(self, frames=0):
        """What `where` prints, once that many more frames have been drawn."""
        first = None
        while True:
            self.xdotool("key", "F10")
            seen = json.loads(self.line_starting("where ").removeprefix("where "))
            first = seen["frame"] if first is None else first
            if seen["frame"] >= first + frames:
                return seen

    def point_at(self, label):
        x, y = self.look(3)["widgets"][label]
        self.xdotool("mousemove", "--window", self.window, str(x), str(y))
        self.look(1)

    def click(self, label):
        self.point_at(label)
        self.xdotool("click", "1")
        self.look(4)

    def enter(self, text):
        self.xdotool("type", text)
        self.xdotool("key", "Return")


@contextlib.contextmanager
def playing(display, *options, folder=None):
    game = Game(display, options, folder)
    with game.process:
        try:
            game.line_starting("ready")
            game.window = game.xdotool("search", "--name", "Skidpad")
            game.xdotool("windowfocus", "--sync", game.window)
            yield game
        finally:
            game.process.kill()
