"""Runs commands, from whatever source, and keeps what they print."""

import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from game.console import basics, syntax, values
from game.console.registry import Registry
from game.console.syntax import Statement
from physics.settings import SettingError, decoded, is_file, read_bytes

SCRIPT_VERSION = 1
MAX_SCRIPT_BYTES = 4_000_000
MAX_NESTING = 16
LOG_LINES = 2000


@dataclass(frozen=True)
class Line:
    text: str
    is_error: bool = False
    is_input: bool = False


@dataclass(eq=False)
class _Script:
    """Statements that run in order. Scripts wait independently, so keys work while one waits."""

    # Each with the script files that led to it, outermost first.
    statements: deque[tuple[Statement, tuple[Path, ...]]]
    files: tuple[Path, ...] = field(default=())  # of the statement that is running
    waiting: float = 0.0  # s
    is_in_a_command: bool = False  # `step` runs ticks, in which other scripts go on
    owns_the_pause: bool = False  # then its waits count the ticks that the pause skips


class Console:
    def __init__(self, is_paused: Callable[[], bool] = bool) -> None:
        self._is_paused = is_paused
        self.registry = Registry()
        self.log: deque[Line] = deque(maxlen=LOG_LINES)
        self.lines_printed = 0
        self.failures = 0
        self._scripts: list[_Script] = []
        self._running = _Script(deque())
        basics.declare(self.registry)
        command = self.registry.command
        command("run", "FILE", "Run a script file of commands", self._run_file)
        command("wait", "[SECONDS]", "Hold this script for simulated time, or one tick", self._wait)
        command("stop", "", "End every script that is running or waiting", self.stop)
        command("version", "NUMBER", "State the format of a script file: 1", _check_version)
        command("clear", "", "Empty the console", lambda: self.log.clear())

    @property
    def busy(self) -> bool:
        return bool(self._scripts)

    def submit(self, text: str, source: str = "") -> None:
        """Queues commands, to run between ticks. A failure ends them, and is printed."""
        try:
            statements = syntax.split(_fit(text, "utf-8"), source)
        except SettingError as error:
            self.fail(str(error))
        else:
            self._scripts.append(_Script(deque((each, ()) for each in statements)))

    def execute(self, text: str, source: str = "") -> None:
        """Runs commands now, as far as their first `wait`."""
        self.submit(text, source)
        self.run_due()

    def advance(self, tick_length: float, was_skipped: bool = False) -> None:
        """Counts a tick against every `wait`, and goes on with the scripts whose wait is over.

        A pause holds every script but the one that paused, which would otherwise never end.
        """
        for script in self._scripts:
            if script.owns_the_pause or not was_skipped:
                script.waiting -= tick_length
                if script.waiting < tick_length / 2:  # the nearest tick, whatever the rounding
                    script.waiting = 0.0
        self.run_due()

    def run_due(self) -> None:
        while due := [each for each in self._scripts if not (each.waiting or each.is_in_a_command)]:
            if due[0].statements:
                self._run_next(due[0])
            else:
                self._scripts.remove(due[0])

    def stop(self) -> None:
        self._scripts.clear()

    def print(self, text: str) -> None:
        self._record(text, is_error=False)
        print(_fit(text, sys.stdout.encoding), flush=True)

    def warn(self, text: str) -> None:
        self._record(text, is_error=True)
        print(f"skidpad: {text}", file=sys.stderr, flush=True)

    def fail(self, text: str) -> None:
        self.failures += 1
        self.warn(text)

    def _record(self, text: str, is_error: bool) -> None:
        for line in _fit(text, "utf-8").split("\n"):
            self.log.append(Line(line, is_error))
            self.lines_printed += 1

    def _run_next(self, script: _Script) -> None:
        statement, script.files = script.statements.popleft()
        self._running, script.is_in_a_command = script, True
        was_paused = self._is_paused()
        name, *arguments = statement.words
        try:
            output = self.registry.find(name)(arguments)
        except (ValueError, OSError) as error:  # how the physics refuses, too
            script.statements.clear()
            culprit = name if name in self.registry else ""  # else the message has it
            self.fail(": ".join(filter(None, (statement.origin, culprit, _explain(error)))))
        else:
            if output is not None:
                self.print(output)
        finally:
            script.is_in_a_command = False
            script.owns_the_pause = self._is_paused() and (script.owns_the_pause or not was_paused)

    def _wait(self, seconds: str = "0") -> None:
        self._running.waiting = max(values.number(seconds, "SECONDS", 0, 86400, "s"), 1e-9)

    def _run_file(self, name: str) -> None:
        outer = self._running.files
        path = outer[-1].parent / name if outer else Path(name)
        if len(outer) >= MAX_NESTING or path.resolve() in map(Path.resolve, outer):
            raise SettingError(f"{path}: scripts run each other in a circle. Remove this line.")
        statements = syntax.split(_read_script(path) + "\n", str(path))
        self._running.statements.extendleft((each, (*outer, path)) for each in reversed(statements))


def _fit(text: str, encoding: str | None) -> str:
    """The text with `?` for what the encoding cannot hold, such as stray bytes of an argument."""
    return text.encode(encoding or "utf-8", "replace").decode(encoding or "utf-8")


def _explain(error: ValueError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def _check_version(number: str) -> None:
    if values.count(number, "NUMBER", 1, 10**6) > SCRIPT_VERSION:
        raise SettingError(
            f"this Skidpad reads scripts of version {SCRIPT_VERSION}, not {number}. Upgrade it."
        )


def _read_script(path: Path) -> str:
    if not is_file(path):
        raise SettingError(f"{path}: no such file. Give the path of a script.")
    try:
        text = decoded(read_bytes(path, MAX_SCRIPT_BYTES))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise SettingError(f"{path}: not UTF-8 text. Save it as UTF-8.")
    return text
