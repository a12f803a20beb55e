"""Levels: TOML files of parametric pieces. Loading one needs no window."""

from game.level.level import Level
from game.level.loader import load_level
from game.level.machinery import Machinery
from game.level.stations import Place

__all__ = ["Level", "Machinery", "Place", "load_level"]
