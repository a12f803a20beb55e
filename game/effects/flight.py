"""Where each particle is at a moment, in closed form, so that no frame rate can change it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.effects.emission import Particle, Pool
from physics import Particles, ParticleShape
from physics.numerics import Vec3, dot, entry_kernel, kernel, length, lerp, ramp

VECTORS = 4  # vec4s for each instance in shaders/particle.vert
_SIZE, _ALPHA, _SHAPE = 3, 7, 15  # columns


class Lens(NamedTuple):
    eye: Vec3
    ahead: Vec3
    area: float  # m2 that the screen covers at 1 m
    corner: float  # m from its middle to its corner there
    layers: float  # screens of puffs that may be drawn


@kernel
def fly(particle: Particle, settings: Particles, gravity: Vec3, age: float) -> tuple[Vec3, Vec3]:
    """Position and velocity under gravity and a drag in proportion to speed."""
    terminal = gravity * (settings.weight / settings.air_drag)
    excess, left = particle.velocity - terminal, math.exp(-settings.air_drag * age)
    position = particle.origin + terminal * age + excess * ((1.0 - left) / settings.air_drag)
    return position, terminal + excess * left


@kernel
def thin_out(
    rows: NDArray[np.float32], depths: NDArray[np.float32], count: int, kept: float
) -> int:
    """Keeps a share of the puffs, made thicker to hide as much. Returns the new count."""
    written = 0
    for index in range(count):
        row = rows[index]
        if row[_SHAPE] < 1.0:  # a puff: the fraction is its seed
            presence = ramp(1.25 * kept - row[_SHAPE], 0.0, 0.5 * kept)
            if presence <= 0.0:
                continue
            row[_ALPHA] = presence * (1.0 - (1.0 - row[_ALPHA]) ** min(1.0 / kept, 6.0))
        for column in range(4 * VECTORS):
            rows[written, column] = row[column]
        depths[written] = depths[index]
        written += 1
    return written


@entry_kernel
def place_particles(
    pool: Pool,
    rows: NDArray[np.float32],
    depths: NDArray[np.float32],
    lens: Lens,
    gravity: Vec3,
    time: float,
) -> int:
    """Fills a row for each that is alive and in view, and returns how many."""
    count, layers = 0, 0.0
    for particle in pool.particles:
        if not particle.birth <= time < particle.death:
            continue
        settings, age = pool.kinds[particle.kind].settings, time - particle.birth
        lived = age / (particle.death - particle.birth)
        position, velocity = fly(particle, settings, gravity, age)
        size = settings.size + settings.growth * lived**0.6
        size *= lerp(0.6, 1.4, particle.seed * 61.0 % 1.0)
        height = dot(position, particle.up) - particle.floor
        away = position - lens.eye
        depth = dot(away, lens.ahead)
        if depth < 0.2 or length(away - lens.ahead * depth) > depth * lens.corner + size:
            continue

        if settings.shape == ParticleShape.PUFF:
            rise = max(0.22 * size - height, 0.0)  # it spreads over the ground, not into it
            position, height = position + particle.up * rise, height + rise
            alpha = ramp(age, 0.0, 0.05) * (1.0 - lived) ** 1.8 * lerp(0.35, 1.0, particle.vigour)
            alpha *= ramp(depth, 0.4 * size + 0.2, 1.3 * size + 0.6)  # never a wall at the lens
        else:
            alpha = ramp(age, 0.0, 0.02) * ramp(1.0 - lived, 0.0, 0.4) * (height > 0.0)
        alpha *= settings.opacity
        if alpha < 0.004:
            continue
        if settings.shape == ParticleShape.PUFF:
            layers += min(size * size / (depth * depth * lens.area), 1.0)

        row = rows[count]
        row[0], row[1], row[2] = position
        row[4], row[5], row[6] = particle.colour
        row[8], row[9], row[10] = particle.up
        row[_SIZE], row[_ALPHA], row[11] = size, alpha, height
        row[12], row[13], row[14] = (
            velocity if settings.shape == ParticleShape.SPARK else Vec3(age, lived, 0.0)
        )
        row[_SHAPE] = settings.shape + 0.999 * particle.seed
        depths[count] = -dot(position - lens.eye, lens.ahead)
        count += 1
    return thin_out(rows, depths, count, lens.layers / layers) if layers > lens.layers else count
