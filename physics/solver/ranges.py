"""Fans of range rays, each fixed to a body that it does not see."""

from physics.chassis.rigid_body import BodyState
from physics.collision.ray_tests import distance_to_triangle, nearest_in_tree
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


class Sighting:
    distance: float  # m
    body: int  # row; 0 is the static ground
    triangle: int  # row in the tree, or among the bodies' triangles; -1 for none


@kernel
def look_at_body(
    seen: Sighting,
    row: int,
    body: BodyState,
    triangles: Rows[Triangle],
    start: Vec3,
    direction: Vec3,
) -> None:
    towards = body.position - start
    along = dot(towards, direction)
    is_aside = dot(towards, towards) - along * along > body.reach * body.reach
    if is_aside or not -body.reach < along < seen.distance + body.reach:
        return
    start, direction = to_local(body.axes, -towards), to_local(body.axes, direction)
    for index, triangle in enumerate(triangles[triangle_range(body)]):
        distance = distance_to_triangle(triangle, start, direction, seen.distance)
        if distance < seen.distance:
            seen.distance, seen.body, seen.triangle = distance, row, body.first_triangle + index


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
    sightings: Rows[Sighting],
) -> None:
    """Origins and directions are in the carriers' frames.

    `directions` and `sightings` have a row for each ray, one fan's after another's.
    """
    count = len(sightings) // len(carriers)
    for fan, row in enumerate(carriers):
        carrier, first = bodies[row], fan * count
        start = carrier.position + to_world(carrier.axes, _vector(origins, fan))
        for ray in range(first, first + count):
            direction, seen = to_world(carrier.axes, _vector(directions, ray)), sightings[ray]
            seen.distance, seen.triangle = nearest_in_tree(tree, start, direction, reach)
        for other in targets:
            body = bodies[other]
            if other != row and length(body.position - start) < reach + body.reach:
                for ray in range(first, first + count):
                    direction = to_world(carrier.axes, _vector(directions, ray))
                    look_at_body(sightings[ray], other, body, body_triangles, start, direction)
