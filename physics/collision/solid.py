"""A convex solid in the world: a core, known by its support function, and a skin round it."""

import enum
import math

from physics.collision.hulls import Hulls, Point
from physics.collision.triangles import OrientedBox, Triangle, swept
from physics.numerics import (
    Axes,
    Rows,
    Vec3,
    cross,
    dot,
    kernel,
    length,
    to_local,
    to_world,
    unit,
)
from physics.numerics.kernels import shared_kernel

_DISC_CORNERS = 8


class SolidKind(enum.IntEnum):
    HULL = 0  # a piece of a body
    CYLINDER = 1  # about `axes.left`; with no size, the solid is a ball
    TRIANGLE = 2  # of the static ground


class Solid:
    kind: SolidKind
    position: Vec3  # m; with `axes`, its frame
    axes: Axes
    velocity: Vec3  # m/s, at `position`
    angular_velocity: Vec3  # rad/s
    centre: Vec3  # m, of the box round it, in the world frame
    half: Vec3  # m, half that box's size
    skin: float  # m
    piece: int  # row, of a hull
    radius: float  # m, of a cylinder's core
    half_width: float  # m, likewise
    triangle: Triangle


@kernel
def velocity_at(solid: Solid, point: Vec3) -> Vec3:
    return solid.velocity + cross(solid.angular_velocity, point - solid.position)


@kernel
def path_of(solid: Solid, step: float, margin: float) -> OrientedBox:
    """A box that holds the solid throughout a substep."""
    swing = length(solid.angular_velocity) * length(solid.half) * step
    box = OrientedBox(solid.centre, solid.axes, solid.half)
    return swept(box, velocity_at(solid, solid.centre) * step, margin + swing)


@kernel
def radial_part(solid: Solid, direction: Vec3) -> Vec3:
    """The unit vector nearest the direction that is square to a cylinder's axis."""
    local = to_local(solid.axes, direction)
    return to_world(solid.axes, unit(Vec3(local.x, 0.0, local.z)))


@shared_kernel
def support(solid: Solid, hulls: Hulls, direction: Vec3) -> Vec3:
    """The core's farthest point in a direction."""
    if solid.kind == SolidKind.TRIANGLE:
        a, b, c = solid.triangle.a, solid.triangle.b, solid.triangle.c
        farthest = a if dot(a - b, direction) >= 0.0 else b
        return farthest if dot(farthest - c, direction) >= 0.0 else c
    local = to_local(solid.axes, direction)
    if solid.kind == SolidKind.CYLINDER:
        side = solid.axes.left * math.copysign(solid.half_width, local.y)
        return solid.position + side + radial_part(solid, direction) * solid.radius
    piece, best, most = hulls.pieces[solid.piece], 0, -math.inf
    for row in range(piece.first_vertex, piece.first_vertex + piece.vertex_count):
        reach = dot(hulls.points[row].at, local)
        if reach > most:
            best, most = row, reach
    return solid.position + to_world(solid.axes, hulls.points[best].at)


@shared_kernel
def face_towards(
    solid: Solid, hulls: Hulls, direction: Vec3, corners: Rows[Point]
) -> tuple[Vec3, int]:
    """Lists the corners of the core's face that best faces a direction.

    Returns its normal and their count. A cylinder's round side gives a line of two.
    """
    if solid.kind == SolidKind.TRIANGLE:
        triangle = solid.triangle
        corners[0].at, corners[1].at, corners[2].at = triangle.a, triangle.b, triangle.c
        return triangle.normal * math.copysign(1.0, dot(triangle.normal, direction)), 3
    local, axes = to_local(solid.axes, direction), solid.axes
    if solid.kind == SolidKind.CYLINDER:
        normal = axes.left * math.copysign(1.0, local.y)
        end = solid.position + normal * solid.half_width
        if solid.radius == 0.0 or abs(local.y) < math.sqrt(0.5):
            outward = radial_part(solid, direction)
            corners[0].at = end + outward * solid.radius
            corners[1].at = corners[0].at - normal * (2.0 * solid.half_width)
            return outward, 2
        for index in range(_DISC_CORNERS):
            angle = index * (math.tau / _DISC_CORNERS)
            spoke = axes.forward * math.cos(angle) + axes.up * math.sin(angle)
            corners[index].at = end + spoke * solid.radius
        return normal, _DISC_CORNERS
    piece, best, most = hulls.pieces[solid.piece], -1, -math.inf
    for row in range(piece.first_face, piece.first_face + piece.face_count):
        facing = dot(hulls.faces[row].normal, local)
        if facing > most:
            best, most = row, facing
    if best < 0:
        return direction, 0
    face = hulls.faces[best]
    for index in range(face.corner_count):
        corner = hulls.points[face.first_corner + index].at
        corners[index].at = solid.position + to_world(axes, corner)
    return to_world(axes, face.normal), face.corner_count


@kernel
def face_normal(solid: Solid, hulls: Hulls, index: int, towards: Vec3) -> Vec3:
    """Of one of its `face_count` faces. A triangle or a cylinder gives those facing a point."""
    if solid.kind == SolidKind.HULL:
        face = hulls.faces[hulls.pieces[solid.piece].first_face + index]
        return to_world(solid.axes, face.normal)
    normal, outward = solid.axes.left, towards - solid.centre
    if solid.kind == SolidKind.TRIANGLE:
        normal = solid.triangle.normal
    elif index:
        return radial_part(solid, outward)
    return normal * math.copysign(1.0, dot(normal, outward))


@kernel
def face_count(solid: Solid, hulls: Hulls) -> int:
    if solid.kind == SolidKind.HULL:
        return hulls.pieces[solid.piece].face_count
    return 1 if solid.kind == SolidKind.TRIANGLE else 2
