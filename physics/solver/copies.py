"""Copies of tables for snapshots. Most columns are settings, which successive copies can share."""

from typing import NamedTuple

import numpy as np

from physics.numerics import Ints

_LEAST_SHARED = 8192  # words; a smaller table is quicker to copy whole
_MOST_CHANGED = 0.5  # share of the columns


class Copy(NamedTuple):
    base: Ints  # (rows, words), never written
    columns: Ints | None = None  # those that differ from it
    values: Ints | None = None

    def write_to(self, words: Ints) -> None:
        """Writes the copy into the first rows and words of a table."""
        words[: len(self.base), : self.base.shape[1]] = self.base
        if self.columns is not None and self.values is not None:
            words[: len(self.base), self.columns] = self.values


def copy_of(words: Ints, earlier: Copy | None) -> Copy:
    if earlier and words.size >= _LEAST_SHARED and words.shape == earlier.base.shape:
        columns = np.flatnonzero((words != earlier.base).any(axis=0))
        if len(columns) < _MOST_CHANGED * words.shape[1]:
            return Copy(earlier.base, columns, words.take(columns, axis=1))
    return Copy(words.copy())
