"""The editor's camera, which looks down at a point of the ground."""

import math

import numpy as np

from game.formats.mesh import Floats, about_z, unit
from game.level.parts import REACH
from game.render.cameras import UP, CameraSettings, Shot, Subject
from physics.numerics import clamp

NEAREST, FARTHEST = 2.0, 5000.0  # m
_CLEARANCE = 0.5  # m over the ground
_SKY = 3000.0  # m


class EditorCamera:
    def __init__(self, target: Floats, heading: float) -> None:
        self.target, self.heading = target, heading
        self.pitch, self.distance = math.radians(38), 40.0

    def __call__(self, subject: Subject, settings: CameraSettings, dt: float) -> Shot:
        back = about_z(self.heading) @ (-math.cos(self.pitch), 0, math.sin(self.pitch))
        eye = self.target + self.distance * back
        over = subject.world.cast_rays([eye], [eye + _SKY * UP])
        if over.is_back[0]:  # it is inside a hill
            eye = over.point[0] + _CLEARANCE * UP
        return Shot(eye, self.target, UP, settings.fov)

    def orbit(self, turn: float, tilt: float) -> None:
        self.heading += turn
        self.pitch = clamp(self.pitch + tilt, math.radians(3), math.radians(89))

    def pan(self, shift: Floats) -> None:
        self.target = (self.target + shift).clip(-REACH, REACH)

    def zoom(self, factor: float, towards: Floats) -> None:
        """That point stays where it is in the picture."""
        distance = clamp(self.distance * factor, NEAREST, FARTHEST)
        self.pan((towards - self.target) * (1 - distance / self.distance))
        self.distance = distance


def ray_through(shot: Shot, x: float, y: float) -> Floats:
    """The direction of a point of the picture: right and down from its middle, in heights."""
    ahead = unit(shot.target - shot.eye)
    right = unit(np.cross(ahead, shot.up))
    return unit(ahead + 2 * math.tan(shot.fov / 2) * (x * right + y * np.cross(ahead, right)))
