"""A balanced tree of bounding boxes over the static triangles.

Node 1 is the root and node n has children 2n and 2n + 1, so the tree needs no links and a walk
needs no stack. Every leaf owns the same number of rows; spare rows have a negative tag.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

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
    everywhere,
    kernel,
    new_rows,
    splat,
)
from physics.numerics.records import as_bytes

_LEAF_SIZE = 4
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


class Tree(NamedTuple):
    nodes: Rows[Bounds]
    triangles: Rows[Triangle]


def build_tree(triangles: Rows[Triangle]) -> Tree:
    """Splits each node at the median of its longest side, a whole level at a time."""
    count = len(triangles)
    if count == 0:
        spare = new_rows(Triangle, 1)
        spare["tag"][:] = -1
        return Tree(new_rows(Bounds, 2), spare)
    depth = max(0, int(np.ceil(np.log2(count / _LEAF_SIZE))))
    leaves = 2**depth
    slots = np.arange(leaves * -(-count // leaves))  # those from `count` on repeat a triangle
    a, b, c = (np.ascontiguousarray(triangles[corner].T) for corner in "abc")
    centres = (a + b + c).astype(np.float32).take(slots, axis=1, mode="wrap")
    for level in range(depth):
        by_node = centres.reshape(3, 2**level, -1)
        longest = (_along(np.maximum, by_node) - _along(np.minimum, by_node)).argmax(axis=0)
        keys = by_node[longest, np.arange(2**level)]
        order = np.argpartition(keys, keys.shape[1] // 2, axis=1)
        order += np.arange(2**level)[:, None] * keys.shape[1]
        slots, centres = slots.take(order.ravel()), centres.take(order.ravel(), axis=1)

    ordered = new_rows(Triangle, len(slots))
    as_bytes(triangles).take(slots, axis=0, out=as_bytes(ordered), mode="wrap")
    ordered["tag"][slots >= count] = -1
    nodes = new_rows(Bounds, 2 * leaves)
    for side, pick in (("low", np.minimum), ("high", np.maximum)):
        bound = nodes[side]
        of_triangles = pick(pick(a, b), c).take(slots, axis=1, mode="wrap")
        bound[leaves:] = _along(pick, of_triangles.reshape(3, leaves, -1)).T
        for first in 2 ** np.arange(depth)[::-1]:
            children = bound[2 * first : 4 * first]
            bound[first : 2 * first] = pick(children[0::2], children[1::2])
    return Tree(nodes, ordered)


def _along(pick: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
    """Reduces the last axis. NumPy is slow to do that along a short one."""
    if values.shape[-1] > 48:
        return np.asarray(pick.reduce(values, axis=-1))
    return np.asarray(pick.reduce(np.ascontiguousarray(np.moveaxis(values, -1, 0)), axis=0))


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
def next_leaf(tree: Tree, low: Vec3, high: Vec3, last_leaf: int) -> int:
    """The next leaf within the bounds, or 0 at the end. Start with a `last_leaf` of 0."""
    leaves = len(tree.nodes) // 2
    node, may_enter = last_leaf or 1, last_leaf == 0
    while True:
        if may_enter and overlaps(tree.nodes[node], low, high):
            if node >= leaves:
                return node
            node *= 2
            continue
        while node & 1:  # climb out of right children; leaving the root gives 0
            node //= 2
        if node == 0:
            return 0
        node, may_enter = node + 1, True


@kernel
def contains(bounds: Bounds, low: Vec3, high: Vec3) -> bool:
    below, above = low - bounds.low, bounds.high - high
    return everywhere(min(below.x, below.y, below.z, above.x, above.y, above.z) >= 0.0)


@kernel
def next_triangle(tree: Tree, low: Vec3, high: Vec3, last_row: int) -> int:
    """The row of the next triangle whose bounds overlap these; -1 before the first and after."""
    leaves = len(tree.nodes) // 2
    leaf_size = len(tree.triangles) // leaves
    leaf, row = (leaves + last_row // leaf_size if last_row >= 0 else 0), last_row + 1
    while True:
        if not leaf or row == (leaf - leaves + 1) * leaf_size:
            leaf = next_leaf(tree, low, high, leaf)
            if not leaf:
                return -1
            row = (leaf - leaves) * leaf_size
        if tree.triangles[row].tag >= 0 and bounds_overlap(tree.triangles[row], low, high):
            return row
        row += 1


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
