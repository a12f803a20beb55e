"""Keeps one copy of each shape's convex pieces, for all the bodies that have that shape."""

from typing import Any

from physics.collision.hulls import Hulls, hulls_of, no_hulls
from physics.collision.shapes import Shape
from physics.numerics import grown

_Key = tuple[bytes, bytes, float]


class HullStore:
    def __init__(self) -> None:
        self._own: dict[int, _Key] = {}  # by body row
        self._known: dict[_Key, Hulls] = {}
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.hulls, self._used = no_hulls(), [0, 0, 0]
        self._first_pieces: dict[_Key, int] = {}

    def assign(self, row: int, shape: Shape, skin: float) -> dict[int, tuple[int, int]]:
        """Returns the first piece and the count of pieces, for each body row that must be told."""
        key = self._own[row] = shape.vertices.tobytes(), shape.triangles.tobytes(), skin
        if key not in self._known:
            self._known[key] = hulls_of(shape, skin)
        rows = [row]
        if len(self._known) > 2 * len(self._own) + 64:  # most are no longer in use
            self._known = {each: self._known[each] for each in self._own.values()}
            self._start_afresh()
            rows = list(self._own)
        return {each: self._place(self._own[each]) for each in rows}

    def forget(self, row: int) -> None:
        self._own.pop(row, None)

    def _place(self, key: _Key) -> tuple[int, int]:
        new: Any = self._known[key]
        if key not in self._first_pieces:
            self._first_pieces[key], first_face, first_point = self._used
            ends = [used + len(rows) for used, rows in zip(self._used, new, strict=True)]
            self.hulls = Hulls(*map(grown, self.hulls, ends))  # type: ignore[arg-type]
            blocks = list(map(slice, self._used, ends))
            tables: Any = self.hulls
            for table, block, rows in zip(tables, blocks, new, strict=True):
                table[block] = rows
            self.hulls.pieces["first_vertex"][blocks[0]] += first_point
            self.hulls.pieces["first_face"][blocks[0]] += first_face
            self.hulls.faces["first_corner"][blocks[1]] += first_point
            self._used = ends
        return self._first_pieces[key], len(new.pieces)
