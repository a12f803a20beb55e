"""Rumble: bumps with no collision geometry, and their height under a moving tyre."""

import enum
import math
from dataclasses import dataclass

from physics.numerics import Vec3, dot, kernel, length, lerp, ramp, unit
from physics.settings import setting

_SAMPLES = 4  # along the stretch of ribs that a substep covers
_NOISE_RMS, _RIB_RMS = 0.15, math.sqrt(1 / 12)  # of each wave about its mean, in amplitudes
# Cycles a substep: far above the wheel's hop, and below the Nyquist rate of 0.5. They keep clear of
# thirds, quarters and fifths, which would look slow to whatever reads the load once a tick.
_BUZZ_CYCLES = (0.289, 0.367, 0.443)
# From this force limit up, a rumble bears at least this many times a wheel's resting load.
_CARRYING_LIMIT, _CARRYING_MARGIN = 1.5, 1.25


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
    force_limit: float = setting(1.0, "Largest force, in suspension forces", "", 0, 20)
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
def fade_in(rumble: Rumble, speed: float) -> float:
    return ramp(speed, rumble.no_effect_speed, max(rumble.full_effect_speed, 0.01))


@kernel
def rumble_rms(rumble: Rumble, speed: float) -> float:
    """The root mean square of the bumps about their mean, in m, as felt at a speed in m/s."""
    if rumble.waveform == Waveform.STEP:
        return 0.0
    share = _NOISE_RMS if rumble.waveform == Waveform.PERLIN else _RIB_RMS
    return fade_in(rumble, speed) * rumble.amplitude * share


@kernel
def most_force(rumble: Rumble, live_force: float, mean_force: float, wheel_weight: float) -> float:
    """The largest rumble force, in N.

    The suspension's live force answers the rumble, so a wheel on a step would hop for ever if the
    limit fell with it. A limit that carries the wheel does rise with it, to bear load transfer.
    """
    force = max(mean_force, 0.0)
    if rumble.force_limit < _CARRYING_LIMIT:
        return rumble.force_limit * force
    force = max(force, live_force)
    return max(rumble.force_limit * force, _CARRYING_MARGIN * (force + wheel_weight))


@kernel
def buzz(is_noise: bool, phase: float) -> float:
    """A wave of unit RMS with no slow part, at a `phase` that rises by 1 each substep."""
    angle = 2.0 * math.pi * phase
    if not is_noise:
        return math.sqrt(2.0) * math.sin(_BUZZ_CYCLES[1] * angle)
    total = 0.0
    for cycles in _BUZZ_CYCLES:
        total += math.sin(cycles * angle)
    return math.sqrt(2.0 / len(_BUZZ_CYCLES)) * total


@kernel
def rumble_height(
    rumble: Rumble, place: Vec3, distance: float, velocity: Vec3, step: float, phase: float = 0.0
) -> float:
    """Metres above the surface. `place` and `velocity` are in the ground's own frame.

    `distance` is how far along its piece the place lies, or NaN if the mesh does not say.

    Bumps too short for the substep would alias into slow false ones. So ribs are averaged over the
    stretch travelled, and as that nears half a period, every wave gives way to a `buzz` of the same
    RMS. The two are uncorrelated, so it is their squares that are blended.
    """
    speed, is_noise = length(velocity), rumble.waveform == Waveform.PERLIN
    cycles = speed * step / rumble.period
    level = 1.0
    if is_noise:
        level = perlin(place.x / rumble.period, place.y / rumble.period, rumble.seed)
    elif rumble.waveform != Waveform.STEP:
        if math.isnan(distance):
            axis = unit(Vec3(rumble.axis[0], rumble.axis[1], rumble.axis[2]))
            distance = dot(place, axis)
            cycles = abs(dot(velocity, axis)) * step / rumble.period
        level = 0.0
        for sample in range(_SAMPLES):
            within = (distance / rumble.period + cycles * ((sample + 0.5) / _SAMPLES - 0.5)) % 1.0
            rise = within if rumble.waveform == Waveform.SAW else 1.0 - abs(2.0 * within - 1.0)
            level += rise / _SAMPLES
    unresolved = 0.0 if rumble.waveform == Waveform.STEP else ramp(cycles, 0.35, 0.5)
    level = lerp(0.5, level, math.sqrt(1.0 - unresolved))
    height = fade_in(rumble, speed) * rumble.amplitude * (level - rumble.mid_point)
    if unresolved > 0.0:
        height += math.sqrt(unresolved) * rumble_rms(rumble, speed) * buzz(is_noise, phase)
    return height
