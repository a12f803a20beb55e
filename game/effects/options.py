"""The variables and commands of the effects. They outlast a level."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import physics
from game.console import Registry, values
from game.effects.roster import KINDS
from physics.settings import setting

if TYPE_CHECKING:
    from game.effects.effects import Effects


@dataclass(frozen=True)
class EffectSettings:
    marks: bool = setting(True, "Tyres leave marks")
    particles: bool = setting(True, "Tyres and scraping bodies throw particles")
    scratches: bool = setting(True, "A body is scratched where it scrapes")
    repair_on_reset: bool = setting(True, "A reset or a teleport takes the scratches away")
    smoke_layers: float = setting(
        0.0, "Screens of smoke drawn before it is thinned; 0 follows the quality", "", 0, 500
    )


@dataclass(frozen=True)
class SoundSettings:
    volume: float = setting(0.7, "Loudness of everything", "", 0, 1)
    mute: bool = setting(False, "Silence, which keeps the volume")


class EffectOptions:
    def __init__(self, registry: Registry) -> None:
        self.effects = registry.declare("effects", EffectSettings)
        self.sound = registry.declare("sound", SoundSettings)


def declare_commands(
    registry: Registry, effects: Callable[[], "Effects"], driven: Callable[[], physics.Vehicle]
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
        "repair", "", "Take the scratches off the vehicle", lambda: effects().repair(driven())
    )
