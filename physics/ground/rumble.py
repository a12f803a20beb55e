"""Rumble: bumps with no collision geometry, and their height under a moving tyre."""

import enum
import math
from dataclasses import dataclass

from physics.numerics import Vec3, dot, kernel, length, lerp, ramp, unit
from physics.settings import setting

_SAMPLES = 4  # along the stretch of ribs that a substep covers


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


@kernel
def lattice_slope(x: int, y: int, seed: int, dx: float, dy: float) -> float:
    """One of four diagonal gradients, chosen by a hash of the lattice point, along (dx, dy)."""
    mixed = ((x & 0xFFFFF) * 374761393 + (y & 0xFFFFF) * 668265263 + seed * 69069) & 0x7FFFFFFF
    mixed = ((mixed ^ (mixed >> 13)) * 1274126177) >> 20
    return (dx if mixed & 1 else -dx) + (dy if mixed & 2 else -dy)


@kernel
def perlin(x: float, y: float, seed: int) -> float:
    """Gradient noise from 0 to 1."""
    column, row = math.floor(x), math.floor(y)
    dx, dy = x - column, y - row
    ease_x, ease_y = dx * dx * (3.0 - 2.0 * dx), dy * dy * (3.0 - 2.0 * dy)
    noise = 0.0
    for right, above in ((0, 0), (1, 0), (0, 1), (1, 1)):
        weight = (ease_x if right else 1.0 - ease_x) * (ease_y if above else 1.0 - ease_y)
        noise += weight * lattice_slope(column + right, row + above, seed, dx - right, dy - above)
    return 0.5 + 0.5 * noise


@kernel
def rumble_height(
    rumble: Rumble, place: Vec3, distance: float, velocity: Vec3, step: float
) -> float:
    """Metres above the surface. `place` and `velocity` are in the ground's own frame.

    `distance` is how far along its piece the place lies, or NaN if the mesh does not say.
    Bumps too short for the substep would alias into slow false ones. Ribs are averaged over the
    stretch travelled, and every wave fades to its mean as that nears half a period.
    """
    speed = length(velocity)
    cycles = speed * step / rumble.period
    level = 1.0
    if rumble.waveform == Waveform.PERLIN:
        level = perlin(place.x / rumble.period, place.y / rumble.period, rumble.seed)
    elif rumble.waveform != Waveform.STEP:
        if math.isnan(distance):
            axis = unit(Vec3(rumble.axis[0], rumble.axis[1], rumble.axis[2]))
            distance = dot(place, axis)
            cycles = abs(dot(velocity, axis)) * step / rumble.period
        level = 0.0
        for sample in range(_SAMPLES):
            phase = (distance / rumble.period + cycles * ((sample + 0.5) / _SAMPLES - 0.5)) % 1.0
            rise = phase if rumble.waveform == Waveform.SAW else 1.0 - abs(2.0 * phase - 1.0)
            level += rise / _SAMPLES
    if rumble.waveform != Waveform.STEP:
        level = lerp(level, 0.5, ramp(cycles, 0.35, 0.5))
    effect = ramp(speed, rumble.no_effect_speed, max(rumble.full_effect_speed, 0.01))
    return effect * rumble.amplitude * (level - rumble.mid_point)
