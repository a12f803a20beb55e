"""Shows what commands print for a few seconds, while the console is closed."""

import textwrap
from collections import deque

from game.console import Console
from game.console.interpreter import Line
from game.ui import theme
from game.ui.canvas import Canvas

_MAX_LINES = 4
_FLASH_SECONDS, _SECONDS, _ERROR_SECONDS = 1.5, 3.0, 9.0
_DIAL = 230.0  # the width that it takes


class Notices:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._lines_seen = 0
        self._showing: deque[tuple[Line, float]] = deque(maxlen=_MAX_LINES)  # with when it goes
        self._now = 0.0

    def update(self, dt: float, console_is_open: bool) -> None:
        self._now += dt
        unseen = self._console.lines_printed - self._lines_seen
        self._lines_seen += unseen
        if console_is_open:
            self._showing.clear()
        elif unseen:
            for line in list(self._console.log)[-unseen:]:
                self._showing.append(
                    (line, self._now + (_ERROR_SECONDS if line.is_error else _SECONDS))
                )

    def flash(self, text: str) -> None:
        """Shows it without printing it."""
        self._showing.append((Line(text), self._now + _FLASH_SECONDS))

    def draw(self, canvas: Canvas) -> None:
        """In the middle of the scene's foot, or further left to keep clear of the dial."""
        width = max(min(canvas.width - _DIAL - 20, 680), 100)
        middle = min(canvas.width / 2, canvas.width - _DIAL - width / 2)
        rows = [
            (
                row,
                theme.faded(theme.RED if line.is_error else theme.TEXT, min(until - self._now, 1)),
            )
            for line, until in self._showing
            if until > self._now
            for row in textwrap.wrap(line.text, int(width / 7.4), max_lines=4)
        ]
        for number, (row, colour) in enumerate(reversed(rows)):
            canvas.tag((middle, canvas.height - 52 - 24 * number), row, colour, 16)
