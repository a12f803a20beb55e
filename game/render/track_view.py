"""Tracks: a belt of links round each side's wheels, which follows their travel and their spin."""

from collections.abc import Sequence

import numpy as np
from panda3d.core import GeomNode, NodePath

import physics
from game.formats.body_style import Finish, Finished
from game.formats.mesh import Floats, Mesh, box, merged, unit
from game.render.body.assembly import finished_node

_PITCH = 0.42  # of a link, in wheel radii
_MOST_LINKS = 200
_HALF_TURN = np.linspace(0, np.pi, 9)


class TrackView:
    """`node` is in the vehicle's frame."""

    def __init__(self, parent: NodePath, wheels: Sequence[physics.Wheel]) -> None:
        sides = ([wheel for wheel in wheels if wheel.spec.y * side > 0] for side in (1, -1))
        self._belts = [Belt(side) for side in sides if side]
        self._geometry = GeomNode("tracks")
        self.node = parent.attach_new_node(self._geometry)
        self._drawn: list[list[float]] | None = None

    def update(self) -> None:
        poses = [belt.pose() for belt in self._belts]
        if poses != self._drawn and poses:
            self._drawn = poses
            links = [Finished(belt.mesh(), Finish.PLASTIC) for belt in self._belts]
            self._geometry.remove_all_geoms()
            self._geometry.add_geoms_from(finished_node("tracks", links))


class Belt:
    def __init__(self, wheels: Sequence[physics.Wheel]) -> None:
        """`wheels` are one side's, front to back."""
        self._wheels = wheels
        self._hubs = np.array([wheel.rest_position for wheel in wheels])
        self._radii = np.array([wheel.radius for wheel in wheels])
        radius, width = self._radii.mean(), 1.12 * wheels[0].width
        self._length = _distances(self._loop(self._hubs))[-1]
        self._count = min(round(self._length / (_PITCH * radius)), _MOST_LINKS)
        pitch, depth = self._length / self._count, 0.07 * radius
        plate = box((0.9 * pitch, width, depth), (0, 0, -0.2 * depth))
        cleat = box((0.3 * pitch, 1.04 * width, 2 * depth), (0, 0, 0.2 * depth))
        self._link = merged([plate, cleat])  # x along the belt, z out of it
        starts = np.arange(self._count) * len(self._link.vertices)
        self._triangles = (self._link.triangles + starts[:, None, None]).reshape(-1, 3)

    def pose(self) -> list[float]:
        return [self._wheels[0].spin_angle, *(wheel.travel for wheel in self._wheels)]

    def mesh(self) -> Mesh:
        angle, *travels = self.pose()
        loop = self._loop(self._hubs + np.outer(travels, (0, 0, 1)))
        distances = _distances(loop)
        shares = np.arange(self._count + 1) / self._count + angle * self._radii[0] / self._length
        pins = np.column_stack(
            [np.interp(shares % 1, distances / distances[-1], c) for c in loop.T]
        )
        along, across = unit(np.diff(pins, axis=0)), np.tile((0.0, 1.0, 0.0), (self._count, 1))
        frames = np.stack([along, across, np.cross(along, across)], axis=1)
        vertices = self._link.vertices @ frames + (pins[1:] + pins[:-1])[:, None] / 2
        normals = self._link.normals @ frames
        return Mesh(vertices.reshape(-1, 3), normals.reshape(-1, 3), self._triangles)

    def _loop(self, hubs: Floats) -> Floats:
        """Down round the first wheel, back under them all, up round the last, and forward."""
        arc = np.column_stack([np.sin(_HALF_TURN), 0 * _HALF_TURN, np.cos(_HALF_TURN)])
        rises = np.outer(self._radii, (0, 0, 1))
        first, last = hubs[0] + arc * self._radii[0], hubs[-1] - arc * self._radii[-1]
        return np.vstack([first, (hubs - rises)[1:-1], last, (hubs + rises)[-2::-1]])


def _distances(points: Floats) -> Floats:
    return np.concatenate([[0.0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])
