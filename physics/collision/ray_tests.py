"""Where a ray first meets a box, a triangle or the tree, for kernels.

A ray is a start and a unit direction. Each function gives the distance along it, or the distance
that it was given if nothing is nearer.
"""

from physics.collision.tree import Bounds, Tree, first_row_of, node_after
from physics.collision.triangles import Triangle, inner_margin
from physics.numerics import Vec3, dot, kernel, times

_SEAM = 1e-7  # m by which a ray may miss, so that none slips between two triangles


@kernel
def inverse_of(direction: Vec3) -> Vec3:
    """Finite, as a ray along a box's face would otherwise give 0 times infinity."""
    x, y, z = direction
    return Vec3(1.0 / (x or 1e-200), 1.0 / (y or 1e-200), 1.0 / (z or 1e-200))


@kernel
def enters(bounds: Bounds, start: Vec3, inverse: Vec3, distance: float) -> bool:
    """Within that distance, by the slab test."""
    low, high = times(bounds.low - start, inverse), times(bounds.high - start, inverse)
    last_in = max(min(low.x, high.x), min(low.y, high.y), min(low.z, high.z), 0.0)
    first_out = min(max(low.x, high.x), max(low.y, high.y), max(low.z, high.z), distance)
    return last_in <= first_out + _SEAM


@kernel
def distance_to_triangle(triangle: Triangle, start: Vec3, direction: Vec3, nearest: float) -> float:
    facing = dot(triangle.normal, direction)
    distance = dot(triangle.normal, triangle.a - start) / facing if facing else -1.0
    if 0.0 <= distance < nearest:
        is_inside = inner_margin(triangle, start + direction * distance) >= -(_SEAM**2)
        return distance if is_inside else nearest
    return nearest


@kernel
def nearest_in_tree(tree: Tree, start: Vec3, direction: Vec3, nearest: float) -> tuple[float, int]:
    """The distance, and the triangle's row or -1."""
    inverse, found = inverse_of(direction), -1
    for subtree in tree.subtrees:
        node = 1
        while node:
            if enters(tree.nodes[subtree.first_node + node], start, inverse, nearest):
                if node < subtree.leaves:
                    node *= 2
                    continue
                for row in range(first_row_of(subtree, node), first_row_of(subtree, node + 1)):
                    triangle = tree.triangles[row]
                    if triangle.tag >= 0:
                        distance = distance_to_triangle(triangle, start, direction, nearest)
                        if distance < nearest:
                            nearest, found = distance, row
            node = node_after(node)
    return nearest, found
