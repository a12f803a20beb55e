"""How a tyre's deformation is drawn. Nothing here changes how a vehicle moves."""

from dataclasses import dataclass

from physics.settings import setting


@dataclass(frozen=True)
class DeformationProfile:
    max_deflection: float = setting(0.14, "The deepest dent that is drawn", "m", 0, 1)
