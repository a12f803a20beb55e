"""The commands of the effects."""

from collections.abc import Callable

import physics
from game.console import Registry, values
from game.effects.effects import Effects
from game.effects.roster import KINDS


def declare_commands(
    registry: Registry, effects: Callable[[], Effects], driven: Callable[[], physics.Vehicle]
) -> None:
    """Both functions are asked each time, as levels and vehicles come and go."""

    def switch(kind: str, state: str) -> None:
        effects().switch(driven(), kind.lower(), values.switch(state, kind))

    registry.command(
        "effects.vehicle",
        f"{'|'.join(KINDS)} on|off",
        "Switch one effect for the driven vehicle alone",
        switch,
        lambda: KINDS,
    )
    registry.command(
        "effects.clear", "", "Wipe away marks and particles", lambda: effects().clear()
    )
    registry.command(
        "repair", "", "Take scratches and dirt off the vehicle", lambda: effects().repair(driven())
    )
