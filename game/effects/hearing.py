"""How hard each body is making each noise, from what it touched in the tick."""

import math

from game.effects.palette import MaterialEffects
from game.effects.roster import Member
from physics import BodyKind, BodyOutput, Surface, Touch, Waveform, rumble_rms
from physics.numerics import ZERO, Rows, Vec3, entry_kernel, kernel, length, ramp

_LOUD_SPEED = 30.0  # m/s at which rolling and dragging are loudest
_LOUD_RUMBLE = 0.003  # m RMS
_THUMP_PRESSURE = 3.0  # nominal loads, above which a landing is heard
_LEAST_JOLT = 0.15  # m/s in a tick
_MEMORY = 0.9  # of an impact, from tick to tick: one that nobody heard must not wait for a listener


class Noise:
    """Summed over a body's touches, each of which gives up to a quarter."""

    level: float
    pitch: float  # weighted by level


class Hearing:
    skid: Noise  # pitch: slip speed in m/s
    road: Noise  # pitch: the material's
    off_road: Noise
    ribs: Noise  # pitch: ribs a second
    rough: Noise  # pitch: bumps a second
    hard_drag: Noise  # pitch: slide speed in m/s
    soft_drag: Noise
    hard_impact: float  # m/s, the hardest since the last frame
    soft_impact: float
    velocity: Vec3  # m/s, in the last tick
    change: Vec3  # of that, over the last tick


@kernel
def add(noise: Noise, level: float, pitch: float) -> None:
    noise.level += 0.25 * level
    noise.pitch += 0.25 * level * pitch


@kernel
def hear_tyre(hearing: Hearing, touch: Touch, material: MaterialEffects) -> None:
    speed, slip, weight = length(touch.travel), length(touch.slip), min(touch.pressure, 1.5)
    if material.surface == Surface.HARD:
        squeal = ramp(touch.saturation, 0.7, 1.4) * ramp(slip, 0.4, 4.0)
        add(hearing.skid, squeal * weight, slip)
        add(hearing.road, ramp(speed, 0.0, _LOUD_SPEED) * weight, material.sound_pitch)
    elif material.surface == Surface.SOFT:
        churn = math.sqrt(ramp(speed + 2.0 * slip, 0.2, _LOUD_SPEED))
        add(hearing.off_road, churn * weight, material.sound_pitch)
    rumble = material.rumble
    rms = rumble_rms(rumble, speed)
    if rms > 0.0:
        level = min(rms / _LOUD_RUMBLE, 1.0) * ramp(speed / rumble.period, 1.0, 12.0)
        is_noise = rumble.waveform == Waveform.PERLIN
        add(hearing.rough if is_noise else hearing.ribs, level * weight, speed / rumble.period)
    hearing.soft_impact = max(hearing.soft_impact, touch.pressure - _THUMP_PRESSURE)


@kernel
def hear_scrape(hearing: Hearing, touch: Touch, material: MaterialEffects) -> None:
    speed = length(touch.slip)
    level = math.sqrt(ramp(speed, 0.1, _LOUD_SPEED) * min(touch.pressure, 4.0))
    if material.surface == Surface.SOFT:
        add(hearing.soft_drag, level, speed)
        hearing.soft_impact = max(hearing.soft_impact, touch.impact_speed)
    else:
        add(hearing.hard_drag, level, speed)
        hearing.hard_impact = max(hearing.hard_impact, touch.impact_speed)


@entry_kernel
def listen(
    hearings: Rows[Hearing],
    touches: Rows[Touch],
    materials: Rows[MaterialEffects],
    members: Rows[Member],
    bodies: Rows[BodyOutput],
    scraping: Rows[Touch],
) -> None:
    for row in range(1, len(hearings)):
        hearing, body = hearings[row], bodies[row]
        for noise in (hearing.skid, hearing.road, hearing.off_road, hearing.ribs, hearing.rough):
            noise.level = noise.pitch = 0.0
        for noise in (hearing.hard_drag, hearing.soft_drag):
            noise.level = noise.pitch = 0.0
        hearing.hard_impact *= _MEMORY
        hearing.soft_impact *= _MEMORY

        # A blow on a wheel's side is no scrape, and shows only as a sudden jolt.
        change = ZERO if members[row].jumped else body.velocity - hearing.velocity
        jolt = min(length(change - hearing.change), length(change))
        is_struck = body.kind == BodyKind.WHEELED and body.hull_near and jolt > _LEAST_JOLT
        for touch in scraping:
            is_struck &= touch.body != row
        if is_struck:
            hearing.hard_impact = max(hearing.hard_impact, 1.0 + jolt)
        hearing.velocity, hearing.change = body.velocity, change
    for touch in touches:
        if touch.is_scrape:
            hear_scrape(hearings[touch.body], touch, materials[touch.material])
        elif touch.pressure > 0.0:
            hear_tyre(hearings[touch.body], touch, materials[touch.material])
