"""What a material leaves behind a tyre. The simulation only carries these; the game draws them."""

import enum
from dataclasses import dataclass

from physics.settings import setting

Colour = tuple[float, float, float]

PATTERNS = ("rubber", "tread", "rut")  # the textures of marks that need no file
MOST_PARTICLE_KINDS = 4  # that one material throws


class MarkMode(enum.IntEnum):
    PRESSURE_AND_SKID = 0
    PRESSURE_ONLY = 1


class ParticleMode(enum.IntEnum):
    PRESSURE_AND_SKID = 0
    PRESSURE_AND_VELOCITY = 1


class ParticleShape(enum.IntEnum):
    PUFF = 0
    GRAIN = 1
    SPARK = 2


@dataclass(frozen=True)
class Marks:
    mode: MarkMode = setting(MarkMode.PRESSURE_AND_SKID, "Only while sliding, or always")
    pressure_boost: float = setting(0.5, "How much load darkens a mark", "", 0, 4)
    max_marks: int = setting(4096, "Segments kept", "", 16, 200_000)
    fade_out_range: float = setting(0.3, "The oldest share of them, which fades", "", 0, 1)
    min_distance: float = setting(0.25, "Between segments", "m", 0.02, 5)
    ground_offset: float = setting(0.002, "Lift above the surface", "m", 0, 0.5)
    texture: str = setting("rubber", "A pattern's name, or an image file")
    texture_offset_y: float = setting(0.0, "Share of it shown only as a strip starts", "", 0, 0.95)
    texture_length: float = setting(1.0, "Ground that its whole length covers", "m", 0.01, 100)
    colour: Colour = setting((0.07, 0.07, 0.075), "Multiplies the texture, in sRGB", "", 0, 1)
    opacity: float = setting(0.7, "Under the tyre's nominal load", "", 0, 1)
    depth: float = setting(0.0, "How deep the texture's black is shaded as lying", "m", 0, 0.2)


@dataclass(frozen=True)
class Particles:
    mode: ParticleMode = setting(ParticleMode.PRESSURE_AND_SKID, "By slip speed, or by speed")
    emission_rate: float = setting(60.0, "From one wheel under its nominal load", "1/s", 0, 5000)
    emission_shuffle: float = setting(0.3, "The random share of that", "", 0, 1)
    max_lifetime: float = setting(2.0, "Each lives from half this to all", "s", 0.05, 10)
    min_velocity: float = setting(2.0, "The speed at which emission starts", "m/s", 0, 200)
    max_velocity: float = setting(12.0, "The speed at which it is full", "m/s", 0, 200)
    wheel_velocity_ratio: float = setting(0.3, "Share of the wheel's velocity taken", "", -2, 2)
    tyre_velocity_ratio: float = setting(0.1, "Share of the tread's slip taken", "", -2, 2)
    colour: Colour = setting((0.9, 0.9, 0.9), "The tint, in sRGB", "", 0, 1)
    colour2: tuple[float, ...] = setting((), "Each takes a tint between the two", "", 0, 1)
    shape: ParticleShape = setting(ParticleShape.PUFF, "A soft cloud, a solid bit, or a streak")
    size: float = setting(0.3, "Width at birth", "m", 0.001, 20)
    growth: float = setting(1.0, "Width gained over its life", "m", 0, 20)
    opacity: float = setting(0.3, "At its thickest", "", 0, 1)
    lift: float = setting(0.5, "Starting speed away from the ground", "m/s", 0, 50)
    scatter: float = setting(0.5, "Random starting speed in any direction", "m/s", 0, 50)
    weight: float = setting(0.0, "Share of gravity felt; negative rises", "", -2, 2)
    air_drag: float = setting(1.5, "Rate at which the air takes its speed", "1/s", 0.01, 50)
