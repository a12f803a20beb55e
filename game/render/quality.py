"""Quality presets, and the choice among them."""

import enum
import statistics
from dataclasses import dataclass, replace

from direct.showbase.ShowBase import ShowBase

from game.render.window import is_software_renderer

_SLOW_FRAME = 1 / 40  # s
_JUDGED_TIME, _JUDGED_FRAMES = 3.0, 10  # s and frames, at least; their median ignores a stall


class Quality(enum.Enum):
    AUTO = -1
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
    tuft_range: float  # m within which grass has tufts
    tuft_density: float  # tufts on a m2


_PRESETS = {
    Quality.LOW: Preset(0, 0, 1, 768, (16, 200), (3.6, 14), 160, 5, 50, 2.5, 30, 2.5),
    Quality.MEDIUM: Preset(1, 2, 4, 1536, (12, 60, 360), (12, 40), 450, 9, 110, 20, 45, 4),
    Quality.HIGH: Preset(2, 4, 16, 2048, (12, 70, 500), (25, 80), 900, 14, 200, 60, 70, 6),
}


def preset_for(quality: Quality, base: ShowBase) -> Preset:
    preset = _PRESETS[AutoQuality(base).quality if quality is Quality.AUTO else quality]
    # Mesa's anisotropic filter takes minutes over one frame with a horizon in it.
    return replace(preset, anisotropy=1) if is_software_renderer(base) else preset


class AutoQuality:
    """Starts at low on a software renderer and at high otherwise, and only ever steps down."""

    def __init__(self, base: ShowBase) -> None:
        self.quality = Quality.LOW if is_software_renderer(base) else Quality.HIGH
        self._frames: list[tuple[float, float]] = []
        self._elapsed = 0.0

    def judge(self, frame: float, drawing: float) -> float | None:
        """Takes a frame's seconds, and those spent on drawing. Returns the frame rate if that has
        made it step down. A lower quality would not cure frames that the physics makes slow.
        """
        self._frames.append((frame, drawing))
        self._elapsed += frame
        if self._elapsed < _JUDGED_TIME or len(self._frames) < _JUDGED_FRAMES:
            return None
        frame, drawing = map(statistics.median, zip(*self._frames, strict=True))
        self._frames, self._elapsed = [], 0.0
        if frame <= _SLOW_FRAME or drawing < frame / 2 or self.quality is Quality.LOW:
            return None
        self.quality = Quality(self.quality.value - 1)
        return 1 / float(frame)
