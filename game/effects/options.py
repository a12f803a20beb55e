"""The variables of the effects. They outlast a level."""

from dataclasses import dataclass

from game.console import Registry
from physics.settings import setting


@dataclass(frozen=True)
class EffectSettings:
    marks: bool = setting(True, "Tyres leave marks")
    particles: bool = setting(True, "Tyres and scraping bodies throw particles")
    scratches: bool = setting(True, "A body is scratched where it scrapes")
    dirt: bool = setting(True, "Soft ground dirties tyres and bodies, and water washes them")
    repair_on_reset: bool = setting(True, "A reset or a teleport takes scratches and dirt away")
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
