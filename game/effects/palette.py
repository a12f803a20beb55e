"""The world's materials as a table for kernels, with their marks and particles numbered."""

import warnings
from typing import Annotated, TypeVar

import physics
from game.render.geometry import linear
from game.render.looks import material_look
from physics import MOST_PARTICLE_KINDS, Marks, Particles, Rumble, Surface
from physics.numerics import Ints, Vec3, grown, new_rows, packed

MOST_STYLES = 64  # of marks, and of particles
Style = TypeVar("Style")


class MaterialEffects:
    marks: int  # index among the palette's; -1 is none, as in the next two
    particles: Annotated[Ints, MOST_PARTICLE_KINDS]
    scrape_particles: Annotated[Ints, MOST_PARTICLE_KINDS]
    surface: Surface
    sound_pitch: float
    rumble: Rumble
    dirt: Vec3  # linear colour
    stickiness: float  # mud has 1
    water_depth: float  # m


class Palette:
    def __init__(self, world: physics.World) -> None:
        self._ground = world.ground
        self._known: list[physics.Material] = []
        self.rows = new_rows(MaterialEffects, 1)
        self.marks: dict[Marks, int] = {}
        self.particles: dict[Particles, int] = {}
        self.refresh()

    def refresh(self) -> None:
        """Takes in what a new library or a resolver has brought."""
        materials, known = self._ground.materials_by_row, self._known
        if materials == known:
            return
        self.rows = grown(self.rows, len(materials))
        for row, material in enumerate(materials):
            if row >= len(known) or material is not known[row]:
                look = material_look(material)
                self.rows[row] = (
                    _number(material.marks, self.marks) if material.marks else -1,
                    self._kinds(material.particles),
                    self._kinds(material.scrape_particles),
                    material.surface,
                    material.sound_pitch,
                    packed(material.rumble or Rumble()),
                    linear(look.colour),
                    look.dirt,
                    look.water_depth,
                )
        self._known = materials

    def _kinds(self, kinds: tuple[Particles, ...]) -> list[int]:
        numbers = [_number(kind, self.particles) for kind in kinds]
        return numbers + [-1] * (MOST_PARTICLE_KINDS - len(numbers))


def _number(style: Style, numbers: dict[Style, int]) -> int:
    if style not in numbers and len(numbers) == MOST_STYLES:
        warnings.warn(
            f"a level shows at most {MOST_STYLES} different {type(style).__name__}, so the rest "
            "are left out. Let materials share them.",
            physics.SimulationWarning,
            stacklevel=1,
        )
        return -1
    return numbers.setdefault(style, len(numbers))
