"""Keeps each linkage's table in a world's pool of nodes, for as long as anything refers to it."""

import weakref
from collections import defaultdict

from physics.numerics import grown, new_rows
from physics.suspension.linkage.solved import Linkage
from physics.suspension.linkage.table import Node

_SPARE = 3  # nodes at the start, which the lanes of wheels with no linkage read


class LinkageStore:
    """Blocks never move, so a snapshot's rows stay right: its specs keep their linkages alive."""

    def __init__(self) -> None:
        self.nodes, self._used = new_rows(Node, _SPARE), _SPARE
        self._firsts: weakref.WeakKeyDictionary[Linkage, int] = weakref.WeakKeyDictionary()
        self._freed: defaultdict[int, list[int]] = defaultdict(list)  # first nodes, by size

    def first_node(self, linkage: Linkage) -> int:
        if linkage not in self._firsts:
            nodes = linkage.nodes()
            freed = self._freed[len(nodes)]
            first = self._firsts[linkage] = freed.pop() if freed else self._used
            self._used = max(self._used, first + len(nodes))
            self.nodes = grown(self.nodes, self._used)
            self.nodes[first : first + len(nodes)] = nodes
            weakref.finalize(linkage, freed.append, first)
        return self._firsts[linkage]
