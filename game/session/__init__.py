"""A world, its level, the driven vehicle and the clock. It needs no window."""

from game.session.clock import Clock
from game.session.sandbox import Sandbox
from game.session.session import Session
from game.session.stopwatch import Stopwatch

__all__ = ["Clock", "Sandbox", "Session", "Stopwatch"]
