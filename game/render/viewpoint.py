"""Where the camera is, and what it sees."""

import math
from dataclasses import dataclass

import numpy as np
from direct.showbase.ShowBase import ShowBase

from game.formats.mesh import Floats


@dataclass(frozen=True)
class Viewpoint:
    eye: Floats
    axes: Floats  # rows: forward, left, up
    slopes: tuple[float, float]  # tangents of half the field of view, across and up
    pixel: float = 0.0  # rad, in the middle of the picture

    @staticmethod
    def of(base: ShowBase) -> "Viewpoint":
        placed = base.cam.get_mat(base.render)
        cells = [[placed.get_cell(row, axis) for axis in range(3)] for row in range(4)]
        right, forward, up, eye = np.array(cells)
        across, upwards = (math.tan(math.radians(fov) / 2) for fov in base.camLens.get_fov())
        pixel = 2 * upwards / max(base.camNode.get_display_region(0).get_pixel_height(), 1)
        return Viewpoint(eye, np.array([forward, -right, up]), (across, upwards), pixel)
