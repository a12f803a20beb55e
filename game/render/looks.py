"""How each ground material, and each kind of scenery, is drawn."""

from dataclasses import dataclass

from panda3d.core import NodePath

from game.level.parts import Triple
from physics.settings import normal_name


@dataclass(frozen=True)
class Look:
    colour: Triple  # sRGB
    grain: float = 0.2  # strength of the fine detail
    grain_size: float = 1.5  # m, one tile of it
    patches: Triple = (0.85, 0.85, 0.85)  # what broad patches multiply the colour by
    patch_size: float = 60.0  # m, one tile of them
    cracks: float = 0.0
    gloss: float = 0.0
    slab: tuple[float, float] = (0.0, 0.0)  # m between joints; 0: none in that direction
    joint_width: float = 0.015  # m

    def apply_to(self, node: NodePath) -> None:
        per_metre = [1 / side if side else 0.0 for side in self.slab]
        node.set_shader_input("grain", (1 / self.grain_size, self.grain, self.cracks, self.gloss))
        node.set_shader_input("patches", (*self.patches, 1 / self.patch_size))
        node.set_shader_input("joints", (per_metre[0], per_metre[1], self.joint_width / 2, 0.6))


LOOKS = {
    "asphalt": Look((0.335, 0.335, 0.34), 0.62, 1.1, (0.7, 0.71, 0.73), 83, cracks=0.5),
    "asphalt_wet": Look((0.2, 0.2, 0.21), 0.4, 1.6, (0.55, 0.55, 0.57), 40, gloss=0.85),
    "concrete": Look((0.52, 0.515, 0.49), 0.16, 1.3, (0.74, 0.73, 0.7), 31, 0.3, slab=(3.0, 3.5)),
    "kerb": Look((0.72, 0.2, 0.16), 0.2, slab=(0.5, 0.0), joint_width=0.06),
    "pavement": Look((0.55, 0.53, 0.5), 0.22, 0.8, (0.75, 0.74, 0.72), 17, slab=(0.5, 0.5)),
    "cobbles": Look((0.46, 0.43, 0.4), 0.6, 9.0, (0.7, 0.68, 0.66), 9, slab=(0.14, 0.2)),
    "gravel": Look((0.53, 0.49, 0.43), 1.0, 4.0, (0.74, 0.7, 0.64), 37),
    "grass": Look((0.26, 0.33, 0.16), 0.8, 3.1, (1.8, 1.3, 1.2), 310),
    "sand": Look((0.62, 0.53, 0.38), 0.25, 1.0, (0.82, 0.78, 0.7), 23),
    "mud": Look((0.33, 0.25, 0.14), 0.6, 6.0, (0.55, 0.52, 0.46), 19, gloss=0.2),
    "rock": Look((0.48, 0.46, 0.44), 0.55, 7.0, (0.58, 0.6, 0.58), 21, cracks=1.0),
    "snow": Look((0.72, 0.75, 0.8), 0.12, 3.0, (0.8, 0.85, 0.94), 29, gloss=0.15),
    "ice": Look((0.55, 0.67, 0.74), 0.06, 5.0, (0.72, 0.84, 0.92), 27, cracks=-0.8, gloss=0.95),
    "metal": Look((0.5, 0.52, 0.54), 0.05, patches=(0.85, 0.84, 0.82), patch_size=13, gloss=0.5),
    "plastic": Look((0.98, 0.36, 0.05), 0.02, patches=(0.92, 0.92, 0.92), gloss=0.25),
    "water": Look((0.07, 0.17, 0.2), 0.3, 9.0, (0.7, 0.8, 0.8), 17, gloss=1.0),
    "deck": Look((0.42, 0.44, 0.46), 0.2, 0.6, gloss=0.25, slab=(1.0, 1.0), joint_width=0.03),
    "paint": Look((0.9, 0.9, 0.9), 0.25, 1.1, (0.55, 0.55, 0.55), 21),
    "wood": Look((0.58, 0.47, 0.33), 0.22, 2.3, (0.7, 0.62, 0.55), 7, slab=(0.0, 0.16)),
    "bark": Look((0.42, 0.34, 0.27), 0.7, 0.9, (0.45, 0.48, 0.45), 2.3, cracks=1.0),
    "sawn": Look((0.6, 0.5, 0.36), 0.25, 0.5, (0.75, 0.72, 0.68), 1.1, cracks=0.8),
    "cladding": Look((0.8, 0.8, 0.8), 0.02, gloss=0.2, slab=(0.6, 0.0), joint_width=0.04),
    "shutter": Look((0.8, 0.8, 0.8), 0.02, gloss=0.3, slab=(0.0, 0.4), joint_width=0.04),
    "window": Look((0.1, 0.15, 0.2), 0.0, gloss=1.0, slab=(1.4, 0.0), joint_width=0.08),
}
FALLBACK = Look((0.5, 0.5, 0.5), 0.3)


def look_of(tag: str | None) -> Look:
    return LOOKS.get(normal_name(tag or ""), FALLBACK)
