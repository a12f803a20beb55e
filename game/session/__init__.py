"""A world, its level, the driven vehicle and the clock. It needs no window."""

from game.session.session import Session

__all__ = ["Session"]
