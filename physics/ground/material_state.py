"""A ground material as the substeps see it."""

import enum
from dataclasses import dataclass

from physics.settings import setting


class Waveform(enum.IntEnum):
    TRIANGLE = 0
    SAW = 1
    PERLIN = 2
    STEP = 3


@dataclass(frozen=True)
class Rumble:
    """Bumps that need no collision geometry: a height for each place on the ground."""

    waveform: Waveform = setting(Waveform.PERLIN, "The shape of the bumps")
    amplitude: float = setting(0.0, "From lowest to highest", "m", 0, 0.12)
    mid_point: float = setting(0.5, "Share of that which lies below the surface", "", 0, 1)
    period: float = setting(0.5, "Length of a cycle, or of a unit of noise", "m", 0.01, 1000)
    seed: int = setting(0, "Chooses the noise", "", 0, 1_000_000)
    axis: tuple[float, float, float] = setting(
        (1.0, 0.0, 0.0), "Direction across the ribs, where the piece gives none", "", -1, 1
    )
    force_limit: float = setting(1.0, "Largest force, in present suspension forces", "", 0, 20)
    no_effect_speed: float = setting(0.5, "No rumble below this", "m/s", 0, 100)
    full_effect_speed: float = setting(3.0, "Full rumble above this", "m/s", 0, 100)


class MaterialState:
    friction: int  # row of its preset; -1 leaves the tyre's own
    grip: float
    drag: float  # N per kN of load per (m/s)^2
    rumble: Rumble
