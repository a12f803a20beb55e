"""Levels: TOML files of parametric pieces. Loading one needs no window."""

from game.level.level import Level, Place
from game.level.loader import load_level

__all__ = ["Level", "Place", "load_level"]
