"""How bright a vehicle's lamps are, and which parts of an imported model are lamps."""

import enum
from collections.abc import Sequence

import numpy as np

from game.formats.body_style import Finish
from game.formats.gltf import Primitive
from game.formats.mesh import Floats, area_vectors
from game.formats.names import words_of
from game.render.geometry import linear

RUNNING_GLOW, TAIL_GLOW, BRAKE_GLOW, REVERSE_GLOW = 3.0, 1.0, 14.0, 12.0
BRAKING = 0.02  # of the pedal, past which the lamps light

_ENDINGS = "light", "lights", "lamp", "lamps"
_LARGEST_LAMP = 0.05  # of the body's area; "light red" on more than that is paint
_END_SHARE = 0.25  # of the length, at each end


class Lamp(enum.Enum):
    """Each value is the finish that the lamp has on a drawn body."""

    HEAD = Finish.HEAD_LAMP
    BRAKE = Finish.BRAKE_LAMP
    REVERSE = Finish.REVERSE_LAMP

    @property
    def lens(self) -> Floats:
        """The `lens` of shaders/include/model_vertex.glsl."""
        return np.append(linear(self.value.value[:3]), self.value.value[-1])


def plain_lenses(primitive: Primitive) -> Floats:
    """For each vertex, a glow that no pedal changes."""
    return np.tile((*primitive.material.glow, 0.0), (len(primitive.uvs), 1))


def vehicle_lenses(body: Sequence[Primitive]) -> list[Floats]:
    """Of small parts that glow or are named as lamps, red behind brakes and white ahead is lit."""
    along = np.concatenate([part.mesh.vertices[:, 0] for part in body])
    rear, front = np.interp([_END_SHARE, 1 - _END_SHARE], [0, 1], [along.min(), along.max()])
    areas = [_area(part) for part in body]
    largest, lenses = _LARGEST_LAMP * sum(areas), [plain_lenses(part) for part in body]
    for part, area, lens in zip(body, areas, lenses, strict=True):
        material, x = part.material, part.mesh.vertices[:, 0]
        words = words_of(" ".join([material.name, *part.names]))
        is_named = any(word.endswith(_ENDINGS) for word in words)
        if area > largest or not (is_named or material.glow.any()):
            continue
        colours = part.colours * material.sample(part.uvs) if not lens.any() else lens[:, :3]
        red, green, blue = colours.T
        is_white = colours.min(axis=1) > np.maximum(0.5 * colours.max(axis=1), 0.25)
        is_red = red > np.maximum(5 * np.maximum(green, blue), 0.05)
        lens[is_white & (x > front)] = Lamp.HEAD.lens
        lens[is_red & (x < rear)] = Lamp.BRAKE.lens
        if any(word.startswith(("revers", "backup")) for word in words):
            lens[is_white & (x < rear)] = Lamp.REVERSE.lens
    return lenses


def _area(part: Primitive) -> float:
    return float(
        np.linalg.norm(area_vectors(part.mesh.vertices, part.mesh.triangles), axis=1).sum()
    )
