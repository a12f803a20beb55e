"""Bounding boxes over the static triangles: a list of balanced subtrees, and walks through them.

In a subtree, node 1 is the root and node n has children 2n and 2n + 1, so it needs no links and a
walk needs no stack. Each of its leaves owns the same number of rows. A spare row, or that of a
removed triangle, has a negative tag.
"""

from typing import Annotated, NamedTuple

from physics.collision.triangles import (
    NearTriangle,
    OrientedBox,
    Triangle,
    box_touches,
    world_extent,
)
from physics.numerics import (
    Ints,
    Rows,
    Vec3,
    absolute,
    anywhere,
    as_bits,
    by_reference,
    everywhere,
    kernel,
    splat,
)

_CACHED_TRIANGLES = 96
_CACHE_MARGIN = 0.2  # m


class Bounds:
    low: Vec3
    high: Vec3


class TriangleCache:
    """The triangles round a body, from tick to tick. Clear `is_filled` when the tree changes."""

    is_filled: bool
    bounds: Bounds
    count: int  # more than `rows` holds, on ground too fine for the list
    rows: Annotated[Ints, _CACHED_TRIANGLES]


class Subtree:
    """Its part of a tree's tables."""

    first_node: int
    leaves: int  # it has twice as many nodes
    first_row: int
    leaf_size: int  # rows


@by_reference
class Tree(NamedTuple):
    nodes: Rows[Bounds]
    triangles: Rows[Triangle]
    subtrees: Rows[Subtree]


@kernel
def overlaps(bounds: Bounds, low: Vec3, high: Vec3) -> bool:
    return anywhere(
        (bounds.low.x <= high.x)
        & (bounds.high.x >= low.x)
        & (bounds.low.y <= high.y)
        & (bounds.high.y >= low.y)
        & (bounds.low.z <= high.z)
        & (bounds.high.z >= low.z)
    )


@kernel
def bounds_overlap(triangle: Triangle, low: Vec3, high: Vec3) -> bool:
    """Whether the triangle's bounds overlap these."""
    a, b, c = triangle.a, triangle.b, triangle.c
    return anywhere(
        (min(a.x, b.x, c.x) <= high.x)
        & (max(a.x, b.x, c.x) >= low.x)
        & (min(a.y, b.y, c.y) <= high.y)
        & (max(a.y, b.y, c.y) >= low.y)
        & (min(a.z, b.z, c.z) <= high.z)
        & (max(a.z, b.z, c.z) >= low.z)
    )


@kernel
def node_after(node: int) -> int:
    """The next in a walk that does not enter this one's children, or 0 at the subtree's end."""
    while node & 1:  # climb out of right children; leaving the root gives 0
        node //= 2
    return node + 1 if node else 0


@kernel
def next_leaf(tree: Tree, subtree: Subtree, low: Vec3, high: Vec3, last_leaf: int) -> int:
    """The next leaf within the bounds, or 0 at the end. Start with a `last_leaf` of 0."""
    node = node_after(last_leaf) if last_leaf else 1
    while node:
        if not overlaps(tree.nodes[subtree.first_node + node], low, high):
            node = node_after(node)
        elif node >= subtree.leaves:
            break
        else:
            node *= 2
    return node


@kernel
def first_row_of(subtree: Subtree, leaf: int) -> int:
    return subtree.first_row + (leaf - subtree.leaves) * subtree.leaf_size


@kernel
def contains(bounds: Bounds, low: Vec3, high: Vec3) -> bool:
    below, above = low - bounds.low, bounds.high - high
    return everywhere(min(below.x, below.y, below.z, above.x, above.y, above.z) >= 0.0)


@kernel
def next_triangle(tree: Tree, low: Vec3, high: Vec3, last_row: int) -> int:
    """The row of the next triangle whose bounds overlap these; -1 before the first and after."""
    for subtree in tree.subtrees:
        leaf, row = 0, last_row + 1
        if last_row >= first_row_of(subtree, 2 * subtree.leaves):
            continue
        if last_row >= subtree.first_row:
            leaf = subtree.leaves + (last_row - subtree.first_row) // subtree.leaf_size
        while True:
            if not leaf or row == first_row_of(subtree, leaf + 1):
                leaf = next_leaf(tree, subtree, low, high, leaf)
                if not leaf:
                    break
                row = first_row_of(subtree, leaf)
            if tree.triangles[row].tag >= 0 and bounds_overlap(tree.triangles[row], low, high):
                return row
            row += 1
    return -1


@kernel
def refresh(cache: TriangleCache, tree: Tree, low: Vec3, high: Vec3, ahead: Vec3) -> None:
    """Makes the cache cover these bounds, with room to move `ahead`, unless it does already."""
    if cache.is_filled and contains(cache.bounds, low, high):
        return
    low += (ahead - absolute(ahead)) * 0.5 - splat(_CACHE_MARGIN)
    high += (ahead + absolute(ahead)) * 0.5 + splat(_CACHE_MARGIN)
    cache.is_filled, cache.bounds.low, cache.bounds.high, cache.count = True, low, high, 0
    row = next_triangle(tree, low, high, -1)
    while row >= 0 and cache.count < _CACHED_TRIANGLES:
        cache.rows[cache.count] = row
        cache.count += 1
        row = next_triangle(tree, low, high, row)
    cache.count += row >= 0


@kernel
def next_near(
    tree: Tree, cache: TriangleCache, low: Vec3, high: Vec3, cursor: int
) -> tuple[int, int]:
    """As `next_triangle`, with the cursor for the next call. Start with a cursor of -1.

    The cache only saves the walk: the triangles and their order are the same without it.
    """
    if cache.is_filled and cache.count <= _CACHED_TRIANGLES and contains(cache.bounds, low, high):
        for index in range(cursor + 1, cache.count):
            if bounds_overlap(tree.triangles[cache.rows[index]], low, high):
                return cache.rows[index], index
        return -1, cursor
    row = next_triangle(tree, low, high, cursor)
    return row, row


@kernel
def gather_static(
    tree: Tree, cache: TriangleCache, box: OrientedBox, found: Rows[NearTriangle], count: int
) -> int:
    """Adds the triangles that touch the box. The new count can exceed the room in `found`."""
    extent, cursor = world_extent(box), -1
    low, high = box.centre - extent, box.centre + extent
    while True:
        row, cursor = next_near(tree, cache, low, high, cursor)
        if row < 0:
            return count
        triangle = tree.triangles[row]
        lanes = as_bits(box_touches(box, triangle))
        if lanes and count < len(found):
            near = found[count]
            near.world, near.owner, near.carrier, near.lanes = triangle, 0, 0, lanes
        count += lanes != 0
