"""A released import path for the drivers of `game.driving`."""

from game.driving.driver import Driver, Route, Traffic

__all__ = ["Driver", "Route", "Traffic"]
