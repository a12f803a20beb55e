"""The convex shapes that Bullet is given for bodies and for vehicles' hulls."""

import numpy as np
from panda3d.bullet import BulletBoxShape, BulletConvexHullShape, BulletRigidBodyNode, BulletShape
from panda3d.core import LPoint3f, LVector3f, TransformState

from physics.collision.shapes import Shape
from physics.numerics import Floats, Vec3

_HULL_MARGIN = 0.01  # m
_BOX_MARGIN = 0.04  # m by which a box's edges are rounded


def body_shape(shape: Shape, box_half: Vec3 | None) -> BulletShape:
    return _box(box_half) if box_half else _hull(shape.inset(_HULL_MARGIN))


def add_vehicle_hull(node: BulletRigidBodyNode, shape: Shape, inset: float) -> None:
    """The hull lies `inset` metres inside the shape."""
    points = shape.inset(inset)
    for piece in shape.pieces or (slice(None),):
        node.add_shape(_hull(points[piece]))
        _add_inner_box(node, points[piece])


def _box(half: Vec3) -> BulletShape:
    """With Bullet's own margin, a tenth of the half-thickness, a plank can sink through a mesh."""
    box = BulletBoxShape(LVector3f(*half))
    box.set_margin(min(0.8 * min(half), _BOX_MARGIN))
    return box


def _add_inner_box(node: BulletRigidBodyNode, points: Floats) -> None:
    """The box that runs inside a hull from the face of its nose to that of its tail.

    Two hulls meet at one point a step, so in a crash they pitch about it and one rides up the
    other. Two boxes meet over their whole overlap at once.
    """
    along = points[:, 0]
    ends = [points[np.isclose(along, end)] for end in (along.min(), along.max())]
    low, high = (
        np.maximum(*(end.min(axis=0) for end in ends)),
        np.minimum(*(end.max(axis=0) for end in ends)),
    )
    low[0], high[0] = along.min(), along.max()
    if np.all(high - low > 4 * _HULL_MARGIN):
        box = BulletBoxShape(LVector3f(*((high - low) / 2 + _HULL_MARGIN)))
        node.add_shape(box, TransformState.make_pos(LPoint3f(*((low + high) / 2))))


def _hull(points: Floats) -> BulletShape:
    hull = BulletConvexHullShape()
    hull.set_margin(_HULL_MARGIN)
    for vertex in points.tolist():
        hull.add_point(LPoint3f(*vertex))
    return hull
