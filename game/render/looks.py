"""How each ground material, and each kind of scenery, is drawn."""

from dataclasses import dataclass, replace

from panda3d.core import NodePath

from game.level.model import has_own_colour
from game.level.parts import Surface, Triple
from physics import Ground, Material, shipped_materials


@dataclass(frozen=True)
class Slabs:
    size: tuple[float, float] = (0.0, 0.0)  # m between joints; 0: none in that direction
    joint_width: float = 0.015  # m
    tones: float = 0.0  # how much they differ; above 0.2 their rows are staggered too
    is_painted: bool = False  # its joints are white bands, not dark gaps


@dataclass(frozen=True)
class Look:
    colour: Triple  # sRGB
    grain: float = 0.2  # strength of the fine detail
    grain_size: float = 1.5  # m, one tile of it
    patches: Triple = (0.85, 0.85, 0.85)  # what broad patches multiply the colour by
    patch_size: float = 60.0  # m, one tile of them
    cracks: float = 0.0
    gloss: float = 0.0
    puddles: float = 0.0  # the share of the gloss that only the patches have
    relief: float = 0.0  # strength of the light and shade of hummocks
    relief_size: float = 10.0  # m, one tile of them
    slabs: Slabs | None = None
    ripples: float = 0.0  # slope of the ripples that the wind leaves
    tufts: float = 0.0  # how thickly grass stands on it, where it is blended
    dirt: float = 0.0  # how readily it sticks to a vehicle; mud is 1
    is_soil: bool = False  # it takes ruts; this and the next are the material's
    water_depth: float = 0.0  # m

    @property
    def is_plain(self) -> bool:
        return not (self.gloss or self.relief or self.slabs or self.ripples)

    def unbanded(self) -> "Look":
        return replace(self, slabs=None) if self.slabs and self.slabs.is_painted else self

    def overgrown(self) -> "Look":
        """Grass among its tufts is rougher, and dry in patches."""
        if not self.tufts:
            return self
        return replace(self, grain=1.0, grain_size=4.3, patches=(2.0, 1.15, 1.5), patch_size=97)

    def apply_to(self, node: NodePath) -> None:
        slabs = self.slabs or Slabs()
        along, across = (1 / side if side else 0.0 for side in slabs.size)
        node.set_shader_inputs(
            grain=(1 / self.grain_size, self.grain, self.cracks, self.gloss),
            patches=(*self.patches, 1 / self.patch_size),
            slabs=(along, across, slabs.joint_width, slabs.tones),
            joints=(0.0, 0.5) if slabs.is_painted else (0.4, 0.0),
            relief=(1 / self.relief_size, self.relief, self.puddles, self.ripples),
        )


_WHITE_BANDS = Slabs((2.0, 0.0), 1.0, is_painted=True)
_SOAKED = Look((0.23, 0.225, 0.21), 0.7, 1.1, (0.6, 0.6, 0.6), 31)
_SAND = Look((0.58, 0.49, 0.36), 0.3, 1.0, (0.82, 0.78, 0.7), 23, 0, 0, 0, 0.6, 13, dirt=0.08)
_MUD = Look((0.3, 0.235, 0.15), 0.5, 6.0, (0.55, 0.52, 0.46), 19, 0, 0.4, 0.9, 0.8, dirt=0.5)
_SNOW = Look((0.7, 0.725, 0.76), 0.2, 2.0, (0.8, 0.85, 0.94), 29, relief=0.9, relief_size=17)

LOOKS = {
    "asphalt": Look((0.335, 0.335, 0.34), 0.62, 1.1, (0.7, 0.71, 0.73), 83, cracks=0.5),
    "asphalt_wet": replace(_SOAKED, gloss=0.9, puddles=0.45),
    "standing_water": _SOAKED,
    "concrete": Look(
        (0.5, 0.495, 0.475), 0.2, 1.3, (0.74, 0.73, 0.7), 31, 0.3, slabs=Slabs((3, 3.5), 0.02, 0.1)
    ),
    "kerb": Look((0.58, 0.19, 0.16), 0.3, 1.1, (0.7, 0.7, 0.7), 21, slabs=_WHITE_BANDS),
    "pavement": Look(
        (0.52, 0.5, 0.47), 0.22, 0.8, (0.75, 0.74, 0.72), 17, slabs=Slabs((0.5, 0.5), 0.015, 0.16)
    ),
    "cobbles": Look(
        (0.44, 0.41, 0.385), 0.3, 2.0, (0.7, 0.68, 0.66), 9, slabs=Slabs((0.14, 0.2), 0.022, 0.45)
    ),
    "gravel": Look((0.49, 0.45, 0.395), 1.0, 4.0, (0.74, 0.7, 0.64), 37, relief=0.3, dirt=0.03),
    "grass": Look((0.26, 0.33, 0.16), 0.8, 3.1, (1.8, 1.3, 1.2), 310, tufts=1.0),
    "sand": _SAND,
    "deep_sand": replace(_SAND, colour=(0.575, 0.48, 0.36), relief=0.25, ripples=0.11, dirt=0.12),
    "mud": _MUD,
    "deep_mud": replace(_MUD, colour=(0.345, 0.28, 0.205), grain=0.3, relief=0.45, dirt=1.0),
    "rock": Look((0.45, 0.435, 0.415), 0.55, 7.0, (0.58, 0.6, 0.58), 21, cracks=1.0, relief=0.7),
    "snow": _SNOW,
    "deep_snow": replace(_SNOW, grain=0.08, relief=0.45, dirt=0.35),
    "ice": Look((0.53, 0.6, 0.64), 0.1, 5.0, (0.5, 0.6, 0.68), 27, -1.2, gloss=0.95, puddles=0.4),
    "metal": Look((0.46, 0.48, 0.5), 0.08, patches=(0.8, 0.79, 0.77), patch_size=13, gloss=0.5),
    "plastic": Look((0.98, 0.36, 0.05), 0.02, patches=(0.92, 0.92, 0.92), gloss=0.25),
    "water": Look((0.07, 0.17, 0.2), 0.3, 9.0, (0.7, 0.8, 0.8), 17, gloss=1.0),
    "deck": Look((0.42, 0.44, 0.46), 0.2, 0.6, gloss=0.25, slabs=Slabs((1.0, 1.0), 0.03, 0.08)),
    "paint": Look((0.9, 0.9, 0.9), 0.25, 1.1, (0.55, 0.55, 0.55), 21),
    "wood": Look(
        (0.53, 0.43, 0.31), 0.22, 2.3, (0.7, 0.65, 0.6), 7, slabs=Slabs((0.0, 0.16), 0.012, 0.2)
    ),
    "bark": Look((0.42, 0.34, 0.27), 0.7, 0.9, (0.45, 0.48, 0.45), 2.3, cracks=1.0),
    "sawn": Look((0.6, 0.5, 0.36), 0.25, 0.5, (0.75, 0.72, 0.68), 1.1, cracks=0.8),
    "cladding": Look((0.8, 0.8, 0.8), 0.02, gloss=0.2, slabs=Slabs((0.6, 0.0), 0.04)),
    "shutter": Look((0.8, 0.8, 0.8), 0.02, gloss=0.3, slabs=Slabs((0.0, 0.4), 0.04)),
    "window": Look((0.1, 0.15, 0.2), 0.0, gloss=1.0, slabs=Slabs((1.4, 0.0), 0.08)),
}
FALLBACK = Look((0.5, 0.5, 0.5), 0.3)
_TRAITS = "friction", "surface", "marks", "particles", "rumble"  # the most telling first


def look_of(surface: Surface, ground: Ground) -> Look:
    """Its own, or else that of the material that a tyre would feel on it."""
    if surface.look or not surface.material:
        return LOOKS.get(surface.look, FALLBACK)
    look = material_look(ground.material_for(surface.material))
    is_coloured = surface.colour or (surface.source and has_own_colour(surface.source))
    return look.unbanded() if is_coloured else look


def material_look(material: Material) -> Look:
    """Unless it says otherwise, a new one is drawn like the shipped one that is most like it."""
    shipped = shipped_materials().materials
    given = [each for each in _TRAITS if getattr(material, each) not in (None, ())]

    def likeness(name: str) -> list[bool]:
        return [getattr(shipped[name], each) == getattr(material, each) for each in given]

    name = material.look or material.name
    look = LOOKS[name if name in LOOKS else max(shipped, key=likeness)]
    look = replace(look, is_soil=material.soil is not None, water_depth=material.water_depth)
    if not material.colour:
        return look
    red, green, blue = material.colour
    return replace(look, colour=(red, green, blue))
