"""Gives birth to particles in simulated time. Each is written once, into a ring."""

import math
from typing import NamedTuple

from game.effects.palette import MOST_STYLES, MaterialEffects
from game.effects.roster import Member
from physics import MOST_PARTICLE_KINDS, ParticleMode, Particles, StaticProbe, Touch, surface_height
from physics.numerics import (
    Floats,
    Rows,
    Vec3,
    cross,
    dot,
    entry_kernel,
    kernel,
    length,
    lerp,
    new_rows,
    ramp,
    unit,
)

CAPACITY = 8192
# Particles a second from all but the driven vehicle, so that a crowd cannot lap the ring.
CROWD_RATE = 1200.0
_CROWD_RANGE = 40.0  # m from the driven vehicle, beyond which others yield their share
_MOST_PRESSURE = 2.0
_FLOOR_REACH = 1.5  # m below a scrape


class Kind:
    settings: Particles
    colour: Vec3  # linear, as is the next
    colour2: Vec3


class Particle:
    kind: int
    birth: float  # s
    death: float
    origin: Vec3
    velocity: Vec3
    up: Vec3  # the normal of the ground that it came from
    floor: float  # m, dot(up, a point of that ground, or of the water on it)
    colour: Vec3
    vigour: float  # 0 to 1: how near full its source was
    seed: float  # 0 to 1


class Source:
    random: int  # 1 to 2^31 - 2
    count: int  # particles ever born
    quiet_from: float  # s at which the last will have died


class Pool(NamedTuple):
    source: Rows[Source]  # one row
    kinds: Rows[Kind]
    particles: Rows[Particle]


def empty_pool() -> Pool:
    source = new_rows(Source, 1)
    source[0].random = 123_456_789
    return Pool(source, new_rows(Kind, MOST_STYLES), new_rows(Particle, CAPACITY))


@kernel
def uniform(source: Source) -> float:
    """0 to 1, by Park and Miller's generator: the same drive gives the same particles."""
    source.random = source.random * 48271 % 2147483647
    return source.random / 2147483647


@kernel
def in_ball(source: Source) -> Vec3:
    way = Vec3(uniform(source) - 0.5, uniform(source) - 0.5, uniform(source) - 0.5)
    return unit(way) * math.sqrt(uniform(source))


@kernel
def vigour(touch: Touch, settings: Particles) -> float:
    speed, share = length(touch.slip), 1.0
    if settings.mode == ParticleMode.PRESSURE_AND_SKID:
        share = ramp(touch.saturation, 0.9, 1.3)
    else:
        speed = max(speed, length(touch.travel))  # a wheel that spins on the spot throws too
    share *= ramp(speed, settings.min_velocity, max(settings.max_velocity, 0.01))
    return share * min(touch.pressure, _MOST_PRESSURE)


@kernel
def give_birth(
    pool: Pool, number: int, touch: Touch, floor: float, strength: float, time: float, tick: float
) -> None:
    source, kind = pool.source[0], pool.kinds[number]
    settings, particle = kind.settings, pool.particles[source.count % len(pool.particles)]
    source.count += 1
    age = tick * uniform(source)  # spread along the tick's travel, not in clumps at its end
    particle.kind, particle.birth = number, time - age
    particle.death = particle.birth + settings.max_lifetime * lerp(0.5, 1.0, uniform(source))
    source.quiet_from = max(source.quiet_from, particle.death)

    # It leaves the tread where that leaves the ground.
    tread = (
        unit(touch.slip - touch.travel)
        if length(touch.slip - touch.travel) > 0.5
        else unit(-touch.travel)
    )
    origin = touch.point - touch.velocity * age + tread * (0.5 * touch.radius)
    origin += cross(touch.normal, touch.forward) * (touch.width * (uniform(source) - 0.5))
    submerged = max(floor - dot(touch.normal, touch.point), 0.0)
    particle.origin = origin + touch.normal * (submerged + 0.15 * touch.radius)
    velocity = touch.velocity * settings.wheel_velocity_ratio
    velocity += touch.slip * (settings.tyre_velocity_ratio * lerp(0.5, 1.5, uniform(source)))
    energy = lerp(0.4, 1.0, min(strength, 1.0))
    velocity += touch.normal * (settings.lift * energy * lerp(0.3, 1.7, uniform(source)))
    particle.velocity = velocity + in_ball(source) * (settings.scatter * energy)
    particle.up, particle.floor = touch.normal, floor
    particle.colour = kind.colour + (kind.colour2 - kind.colour) * uniform(source)
    particle.vigour, particle.seed = min(strength, 1.0), uniform(source)


@kernel
def kind_at(touch: Touch, material: MaterialEffects, slot: int) -> int:
    return int(material.scrape_particles[slot] if touch.is_scrape else material.particles[slot])


@kernel
def nearness(touch: Touch, centre: Vec3) -> float:
    away = touch.point - centre
    return 1.0 / max(dot(away, away) / _CROWD_RANGE**2, 1.0)


@entry_kernel
def emit(
    pool: Pool,
    owed: Floats,
    touches: Rows[Touch],
    materials: Rows[MaterialEffects],
    members: Rows[Member],
    probe: StaticProbe,
    viewer: int,
    time: float,
    tick: float,
) -> None:
    """`owed` carries each touch's fraction of a particle, for each kind, to the next tick."""
    centre, asked, near_asked = Vec3(0.0, 0.0, 0.0), 0.0, 0.0
    for touch in touches:
        if touch.body == viewer:
            centre = touch.point
    for is_counting in (True, False):
        for index in range(len(touches)):
            touch = touches[index]
            if touch.pressure <= 0.0 or not members[touch.body].particles:
                continue
            for slot in range(MOST_PARTICLE_KINDS):
                number = kind_at(touch, materials[touch.material], slot)
                if number < 0:
                    continue
                settings = pool.kinds[number].settings
                strength = vigour(touch, settings)
                rate = settings.emission_rate * strength
                if is_counting:
                    if touch.body != viewer:
                        asked, near_asked = (
                            asked + rate,
                            near_asked + rate * nearness(touch, centre),
                        )
                    continue
                if touch.body != viewer and asked > CROWD_RATE:
                    rate *= min(nearness(touch, centre) * CROWD_RATE / near_asked, 1.0)
                shuffle = settings.emission_shuffle * (2.0 * uniform(pool.source[0]) - 1.0)
                owed[index, slot] += rate * tick * (1.0 + shuffle)
                floor = dot(touch.normal, touch.point) + materials[touch.material].water_depth
                if touch.is_scrape and owed[index, slot] >= 1.0:
                    height = surface_height(probe, touch.point, touch.normal, _FLOOR_REACH)
                    floor += -_FLOOR_REACH if math.isnan(height) else min(height, 0.0)
                while owed[index, slot] >= 1.0:
                    owed[index, slot] -= 1.0
                    give_birth(pool, number, touch, floor, strength, time, tick)
