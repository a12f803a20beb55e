"""Conversions between the tables and Panda3D's Bullet classes."""

from typing import Any

import numpy as np
from panda3d.bullet import BulletTriangleMesh, BulletTriangleMeshShape
from panda3d.core import (
    LMatrix3f,
    LQuaternionf,
    LVector3f,
    PTA_int,
    PTA_LVecBase3f,
    TransformState,
)

from physics.collision.shapes import Shape
from physics.numerics import Axes, Vec3

_UNIT_SCALE = LVector3f(1, 1, 1)


def transform_of(position: Vec3, axes: Axes) -> TransformState:
    turn = LQuaternionf()
    turn.set_from_matrix(LMatrix3f(*axes.forward, *axes.left, *axes.up))
    return TransformState.make_pos_quat_scale(LVector3f(*position), turn, _UNIT_SCALE)


def triangle_mesh(shape: Shape) -> BulletTriangleMeshShape:
    points: Any = PTA_LVecBase3f.empty_array(len(shape.vertices))
    indices: Any = PTA_int.empty_array(shape.triangles.size)
    np.asarray(memoryview(points))[:] = shape.vertices
    np.asarray(memoryview(indices))[:] = shape.triangles.ravel()
    mesh = BulletTriangleMesh()
    mesh.add_array(points, indices)
    # Bullet's compressed tree has room for 21 bits of triangle index.
    bullet_shape = BulletTriangleMeshShape(mesh, False, len(shape.triangles) < 2**21)
    bullet_shape.set_margin(0.0)
    return bullet_shape
