"""The one registry of commands and variables, and the one path by which commands run."""

from game.console.interpreter import Console
from game.console.registry import Command, Live, Registry, Variable

__all__ = ["Command", "Console", "Live", "Registry", "Variable"]
