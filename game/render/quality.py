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
    fine_range: float  # m from the camera within which a vehicle has its finest meshes


_PRESETS = {
    Quality.LOW: Preset(0, 0, 1, 1024, (18.0, 240.0), 3.6),
    Quality.MEDIUM: Preset(1, 2, 4, 1536, (12.0, 60.0, 360.0), 12.0),
    Quality.HIGH: Preset(2, 4, 16, 2048, (12.0, 70.0, 500.0), 25.0),
}


def preset_for(quality: Quality, base: ShowBase) -> Preset:
    if not is_software_renderer(base):
        return _PRESETS[Quality.HIGH if quality is Quality.AUTO else quality]
    # Mesa's anisotropic filter takes minutes over one frame with a horizon in it.
    return replace(_PRESETS[Quality.LOW if quality is Quality.AUTO else quality], anisotropy=1)
