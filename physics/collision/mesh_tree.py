"""Builds the tree of the static triangles, and follows meshes that come and go.

New meshes get a subtree of their own, which is merged with those before it while they are of like
size (Bentley and Saxe). A removed mesh's rows are marked, until they are most of a subtree. So a
change costs about what its own triangles cost, and a walk meets only a few subtrees.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from physics.collision.tree import Bounds, Subtree, Tree, first_row_of
from physics.collision.triangles import Triangle
from physics.numerics import Ints, Rows, grown, new_rows
from physics.numerics.records import as_bytes, joined

_LEAF_SIZE = 4
_SIZE_RATIO = 4  # of a subtree to the next, at least


@dataclass
class _Members:
    """The meshes that are still in a subtree."""

    rows: dict[Hashable, Ints]  # where each one's triangles are
    count: int  # of their triangles
    first_count: int  # when it was built


class MeshTree:
    def __init__(self) -> None:
        self.tree = Tree(new_rows(Bounds, 0), new_rows(Triangle, 0), new_rows(Subtree, 0))
        self._triangles: dict[Hashable, Rows[Triangle]] = {}
        self._members: list[_Members] = []
        self._waiting: dict[Hashable, None] = {}

    def add(self, mesh: Hashable, triangles: Rows[Triangle]) -> None:
        """The mesh is in the tree after the next `update`."""
        self._triangles[mesh], self._waiting[mesh] = triangles, None

    def remove(self, mesh: Hashable) -> None:
        count = len(self._triangles.pop(mesh))
        self._waiting.pop(mesh, None)
        for members in self._members:
            if mesh in members.rows:
                self.tree.triangles["tag"][members.rows.pop(mesh)] = -1
                members.count -= count

    def update(self) -> Tree:
        """Gives the tree, with every waiting mesh in it. Its triangles may have changed rows."""
        meshes, self._waiting = list(self._waiting), {}
        count = sum(len(self._triangles[mesh]) for mesh in meshes)
        while self._members and (
            self._members[-1].count < _SIZE_RATIO * count
            or any(2 * each.count < each.first_count for each in self._members)
        ):
            last = self._members.pop()
            meshes, count = [*last.rows, *meshes], count + last.count
        self.tree = self.tree._replace(subtrees=self.tree.subtrees[: len(self._members)])
        if count:
            parts = [self._triangles[mesh] for mesh in meshes]
            self.tree, rows = _with_subtree(self.tree, joined(Triangle, parts))
            by_mesh = np.split(rows, np.cumsum([len(part) for part in parts[:-1]], dtype=int))
            self._members.append(_Members(dict(zip(meshes, by_mesh, strict=True)), count, count))
        return self.tree


def _with_subtree(tree: Tree, triangles: Rows[Triangle]) -> tuple[Tree, Ints]:
    """The tree with a subtree of these triangles added, and the row of each of them."""
    count = len(triangles)
    leaves = 2 ** max(0, int(np.ceil(np.log2(count / _LEAF_SIZE))))
    subtrees = joined(Subtree, [tree.subtrees, new_rows(Subtree, 1)])
    new, last = subtrees[-1], subtrees[max(len(subtrees) - 2, 0)]
    new.first_node = last.first_node + 2 * last.leaves
    new.first_row = first_row_of(last, 2 * last.leaves)
    new.leaves, new.leaf_size = leaves, -(-count // leaves)
    own_nodes = slice(new.first_node, new.first_node + 2 * leaves)
    own_rows = slice(new.first_row, first_row_of(new, 2 * leaves))
    tree = Tree(_with_room(tree.nodes, own_nodes), _with_room(tree.triangles, own_rows), subtrees)

    corners = [np.ascontiguousarray(triangles[corner].T) for corner in "abc"]
    slots = _split(sum(corners[1:], corners[0]), leaves, new.leaf_size)
    ordered, is_spare = tree.triangles[own_rows], slots >= count
    as_bytes(triangles).take(slots, axis=0, out=as_bytes(ordered), mode="wrap")
    ordered["tag"][is_spare] = -1
    _write_bounds(tree.nodes[own_nodes], corners, slots)
    rows = np.empty(count, np.int64)
    rows[slots[~is_spare]] = new.first_row + np.flatnonzero(~is_spare)
    return tree, rows


def _with_room(table: Rows[Any], block: slice) -> Rows[Any]:
    """Grows the table past the block, so that the next small mesh need not copy it all."""
    if block.stop <= len(table):
        return table
    return grown(table[: block.start], block.stop + block.stop // 2)


def _split(centres: NDArray[Any], leaves: int, leaf_size: int) -> Ints:
    """The triangle for each row. Those past the last repeat one.

    Each node is split at the median of its longest side, a whole level at a time.
    """
    slots = np.arange(leaves * leaf_size)
    centres = centres.astype(np.float32).take(slots, axis=1, mode="wrap")
    for level in range(int(leaves).bit_length() - 1):
        by_node = centres.reshape(3, 2**level, -1)
        longest = (_along(np.maximum, by_node) - _along(np.minimum, by_node)).argmax(axis=0)
        keys = by_node[longest, np.arange(2**level)]
        order = np.argpartition(keys, keys.shape[1] // 2, axis=1)
        order += np.arange(2**level)[:, None] * keys.shape[1]
        slots, centres = slots.take(order.ravel()), centres.take(order.ravel(), axis=1)
    return slots


def _write_bounds(nodes: Rows[Bounds], corners: list[NDArray[Any]], slots: Ints) -> None:
    (a, b, c), leaves = corners, len(nodes) // 2
    for side, pick in (("low", np.minimum), ("high", np.maximum)):
        bound = nodes[side]
        of_triangles = pick(pick(a, b), c).take(slots, axis=1, mode="wrap")
        bound[leaves:] = _along(pick, of_triangles.reshape(3, leaves, -1)).T
        for first in 2 ** np.arange(leaves.bit_length() - 1)[::-1]:
            children = bound[2 * first : 4 * first]
            bound[first : 2 * first] = pick(children[0::2], children[1::2])


def _along(pick: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
    """Reduces the last axis. NumPy is slow to do that along a short one."""
    if values.shape[-1] > 48:
        return np.asarray(pick.reduce(values, axis=-1))
    return np.asarray(pick.reduce(np.ascontiguousarray(np.moveaxis(values, -1, 0)), axis=0))
