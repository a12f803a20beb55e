"""Fans of range rays, each fixed to a body that it does not see."""

from physics.chassis.rigid_body import BodyState
from physics.collision.ray_tests import distance_to_tree, distance_to_triangle
from physics.collision.tree import Tree
from physics.collision.triangles import Triangle
from physics.numerics import (
    Floats,
    Ints,
    Rows,
    Vec3,
    dot,
    entry_kernel,
    kernel,
    length,
    to_local,
    to_world,
)
from physics.solver.state import triangle_range


@kernel
def distance_to_body(
    body: BodyState, triangles: Rows[Triangle], start: Vec3, direction: Vec3, nearest: float
) -> float:
    towards = body.position - start
    along = dot(towards, direction)
    is_aside = dot(towards, towards) - along * along > body.reach * body.reach
    if is_aside or not -body.reach < along < nearest + body.reach:
        return nearest
    start, direction = to_local(body.axes, -towards), to_local(body.axes, direction)
    for triangle in triangles[triangle_range(body)]:
        nearest = distance_to_triangle(triangle, start, direction, nearest)
    return nearest


@kernel
def _vector(table: Floats, row: int) -> Vec3:
    return Vec3(table[row, 0], table[row, 1], table[row, 2])


@entry_kernel
def cast_fans(
    tree: Tree,
    bodies: Rows[BodyState],
    body_triangles: Rows[Triangle],
    targets: Ints,
    carriers: Ints,
    origins: Floats,
    directions: Floats,
    reach: float,
    distances: Floats,
) -> None:
    """Fills a row of `distances` for each carrier. Origins and directions are in its own frame."""
    for fan, row in enumerate(carriers):
        carrier = bodies[row]
        start = carrier.position + to_world(carrier.axes, _vector(origins, fan))
        for ray in range(len(directions)):
            direction = to_world(carrier.axes, _vector(directions, ray))
            distances[fan, ray] = distance_to_tree(tree, start, direction, reach)
        for other in targets:
            body = bodies[other]
            if other != row and length(body.position - start) < reach + body.reach:
                for ray in range(len(directions)):
                    direction = to_world(carrier.axes, _vector(directions, ray))
                    distances[fan, ray] = distance_to_body(
                        body, body_triangles, start, direction, distances[fan, ray]
                    )
