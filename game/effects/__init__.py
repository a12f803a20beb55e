"""Marks, particles, scratches and sound. They only read the simulation."""

from game.effects.commands import declare_commands
from game.effects.compiling import compile_kernels
from game.effects.effects import Effects
from game.effects.options import EffectOptions

__all__ = ["EffectOptions", "Effects", "compile_kernels", "declare_commands"]
