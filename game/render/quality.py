"""Quality presets."""

import enum
from dataclasses import dataclass, replace

from direct.showbase.ShowBase import ShowBase

from game.render.window import is_software_renderer


class Quality(enum.Enum):
    AUTO = -1  # low on a software renderer, else high
    LOW = 0
    MEDIUM = 1
    HIGH = 2


@dataclass(frozen=True)
class Preset:
    level: int  # QUALITY in the shaders
    samples: int  # of anti-aliasing
    anisotropy: int
    shadow_texels: int  # along the side of a tile
    shadow_sides: tuple[float, ...]  # m; the last tile holds only the level
    detail_ranges: tuple[float, float]  # m within which a vehicle's meshes are fine, and coarse
    branch_range: float  # m within which trees have branches
    fully_drawn: int  # the nearest vehicles of a crowd
    rough_range: float  # m beyond which a vehicle in a crowd has a rough mesh
    smoke_layers: float  # screens of smoke drawn before it is thinned


_PRESETS = {
    Quality.LOW: Preset(0, 0, 1, 768, (16, 200), (3.6, 14), 160, 5, 50, 2.5),
    Quality.MEDIUM: Preset(1, 2, 4, 1536, (12, 60, 360), (12, 40), 450, 9, 110, 20),
    Quality.HIGH: Preset(2, 4, 16, 2048, (12, 70, 500), (25, 80), 900, 14, 200, 60),
}


def preset_for(quality: Quality, base: ShowBase) -> Preset:
    if not is_software_renderer(base):
        return _PRESETS[Quality.HIGH if quality is Quality.AUTO else quality]
    # Mesa's anisotropic filter takes minutes over one frame with a horizon in it.
    return replace(_PRESETS[Quality.LOW if quality is Quality.AUTO else quality], anisotropy=1)
