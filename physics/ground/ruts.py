"""A world's ruts: reading them, smoothing them, and going back to what they were."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics.ground import rut_grid
from physics.ground.rut_grid import RutGrid, Stamp
from physics.numerics import Floats, Ints

REACH = 1e7  # m from the origin, beyond which there are no ruts
LONGEST_STAMP = 30.0  # m
_TILE_FIELDS = ("x", "y", "pressed", "passed", "is_fading")
_LEAST_STAMPS, _STAMPS_A_TILE = 4096, 16  # between keyframes, and for each tile that one copies
_STATE_BYTES = 400
_STAMP_LIMITS = np.array(
    [
        Stamp(-REACH, -REACH, -1, -1, 0, 0, 0.001, 0, 0, 0, 0),
        Stamp(REACH, REACH, 1, 1, LONGEST_STAMP, 3, 3, 3, 3, 3, 1),
    ]
)


class RutKeyframe(NamedTuple):
    """The whole grid. Keyframes share the cells of the tiles that did not change between them."""

    stamps: int
    hand: int
    tiles: Ints  # a row for each: x, y, and three numbers that say how old it is
    cells: list[bytes]  # of each tile: its heights, then its prints


_SMOOTH = RutKeyframe(0, 0, np.zeros((0, len(_TILE_FIELDS)), np.int64), [])


@dataclass(frozen=True, eq=False, slots=True)
class SavedRuts:
    """Made by `ruts.save()`: a keyframe, or an earlier one of these and the stamps since."""

    base: "RutKeyframe | SavedRuts"
    stamps: Floats | None = None  # that made it of the one before; None if more than stamps did
    follows: object = None  # the `token` of that one
    since_keyframe: int = 0  # stamps
    bytes_so_far: int = 0
    token: object = field(default_factory=object)

    def bytes_since(self, earlier: "SavedRuts") -> int:
        """About how much memory all that were saved from that one to this one take."""
        return self.bytes_so_far - earlier.bytes_so_far

    def stamps_after(self, earlier: "SavedRuts") -> Floats | None:
        """What `press` needs to make this of that one, if it came straight after it."""
        return self.stamps if self.follows is earlier.token else None


class Ruts:
    """Heights above the undisturbed soil, on a grid in plan. The arrays are live, and read-only."""

    SPACING, TILE, CAPACITY = rut_grid.SPACING, rut_grid.TILE, rut_grid.CAPACITY
    HEIGHT_UNIT = rut_grid.HEIGHT_UNIT
    STAMP_WIDTH, TILE_WIDTH = len(Stamp._fields), len(_TILE_FIELDS)
    _HEIGHT_BYTES, CELL_BYTES = 2 * TILE * TILE, 5 * TILE * TILE

    def __init__(self, after_smoothing: Callable[[], None] = lambda: None) -> None:
        self._after_smoothing = after_smoothing
        self._saved = SavedRuts(_SMOOTH)  # the journal holds what has been pressed since
        self._keyframe, self._keyed_at = _SMOOTH, 0  # the last one, and `changes` at that time

    @cached_property
    def grid(self) -> RutGrid:
        """Made when it is first needed, as most worlds have no soil."""
        return rut_grid.new_grid(self.CAPACITY)

    @property
    def changes(self) -> int:
        """Rises whenever a height may have changed."""
        return int(self.grid.counts["changes"][0]) if "grid" in vars(self) else 0

    @property
    def versions(self) -> Ints:
        """For each slot, `changes` when it last changed."""
        return _read_only(self.grid.versions)

    @property
    def in_use(self) -> NDArray[np.bool_]:
        return np.arange(self.CAPACITY) < self.grid.counts[0].tiles

    @property
    def places(self) -> Ints:
        """For each slot, its tile's x and y, in tiles from the origin."""
        return np.column_stack([self.grid.tiles["x"], self.grid.tiles["y"]])

    @property
    def heights(self) -> NDArray[np.int16]:
        """By slot, y and x, in `HEIGHT_UNIT`."""
        return _read_only(self.grid.heights)

    @property
    def prints(self) -> NDArray[np.uint8]:
        """By slot, y and x, three numbers of the last tyre there.

        They are its heading in 256ths of a turn; 128 + 100 times the half-widths to its left, or 0
        for no print; and the distance along its rut, in 256ths of a metre.
        """
        return _read_only(self.grid.prints)

    def height_at(self, points: ArrayLike) -> Floats:
        """Metres above the undisturbed soil, for an (x, y) or an array of them. A z is ignored."""
        given = np.asarray(points, np.float64)
        if given.shape[-1:] not in ((2,), (3,)) or not (np.abs(given) <= REACH).all():
            raise ValueError(f"points must be an (x, y) or an array of them, within {REACH:g} m")
        heights = np.zeros(given.shape[:-1])
        rows = given.reshape(-1, given.shape[-1]).copy()
        rut_grid.read_heights(self.grid, rows, heights.reshape(-1))
        return heights[()]

    def smooth(self) -> None:
        """Takes every rut away."""
        self.restore(SavedRuts(_SMOOTH, bytes_so_far=self._saved.bytes_so_far))
        self._after_smoothing()

    def save(self) -> SavedRuts:
        """It costs only what was pressed since the last call, but for a keyframe now and then."""
        last = self._saved
        count = int(self.grid.counts["journalled"][0]) if "grid" in vars(self) else 0
        if not count:
            return last
        grid, since, size = self.grid, last.since_keyframe + count, _STATE_BYTES
        stamps = grid.journal[:count].copy() if count <= len(grid.journal) else None
        grid.counts["journalled"][0] = 0
        base: RutKeyframe | SavedRuts = last
        if stamps is None or since > _LEAST_STAMPS:
            changed = np.count_nonzero(grid.versions > self._keyed_at)
            if stamps is None or since > _STAMPS_A_TILE * changed:
                base, since = self.keyframe(), 0
                size += int(changed) * self.CELL_BYTES + base.tiles.nbytes
        size += 0 if stamps is None else stamps.nbytes
        self._saved = SavedRuts(base, stamps, last.token, since, last.bytes_so_far + size)
        return self._saved

    def restore(self, saved: SavedRuts) -> None:
        """Goes back, or forward, to what this or any other `Ruts` saved."""
        if "grid" not in vars(self) and saved.base is _SMOOTH:
            self._saved = saved
            return
        is_pressed, chain, step = self.grid.counts["journalled"][0] > 0, [], saved
        while is_pressed or step is not self._saved:
            if isinstance(step.base, RutKeyframe):
                self._load(step.base)
                break
            chain.append(step.stamps)
            step = step.base
        if chain:
            rut_grid.press_all(self.grid, np.concatenate(chain[::-1]))  # type: ignore[arg-type]
        self.grid.counts["journalled"][0], self._saved = 0, saved

    def keyframe(self) -> RutKeyframe:
        """The whole grid as it is now."""
        grid, counts = self.grid, self.grid.counts[0]
        cells = self._keyframe.cells + [b""] * (counts.tiles - len(self._keyframe.cells))
        for slot in np.flatnonzero(grid.versions[: counts.tiles] > self._keyed_at).tolist():
            cells[slot] = grid.heights[slot].astype("<i2").tobytes() + grid.prints[slot].tobytes()
        tiles = np.column_stack([grid.tiles[name][: counts.tiles] for name in _TILE_FIELDS])
        self._keyframe = RutKeyframe(int(counts.stamps), int(counts.hand), tiles, cells)
        self._keyed_at = self.changes
        return self._keyframe

    def load(self, keyframe: RutKeyframe) -> None:
        """For one from a file. `ValueError` if it is not one that `keyframe` could have made."""
        stamps, hand, tiles, cells = keyframe
        is_whole = len(tiles) == len(cells) <= self.CAPACITY and 0 <= hand < self.CAPACITY
        is_whole &= all(len(each) == self.CELL_BYTES for each in cells)
        if not (is_whole and 0 <= stamps < 2**62 and (tiles[:, 2:] <= stamps).all()):
            raise ValueError("the ruts are malformed")
        self.restore(SavedRuts(keyframe))

    def press(self, stamps: ArrayLike) -> None:
        """For those from a file. `ValueError` if a wheel could not have made them."""
        rows = np.array(stamps, np.float64).reshape(-1, self.STAMP_WIDTH)
        if not ((rows >= _STAMP_LIMITS[0]) & (rows <= _STAMP_LIMITS[1])).all():
            raise ValueError("a rut is out of range")
        rut_grid.press_all(self.grid, rows)

    def _load(self, keyframe: RutKeyframe) -> None:
        grid, counts = self.grid, self.grid.counts[0]
        changed = (grid.versions > self._keyed_at).tolist()
        counts.changes += 1
        slots = zip_longest(range(counts.tiles), self._keyframe.cells, keyframe.cells)
        for slot, (_, present, wanted) in enumerate(slots):
            if wanted is not present or changed[slot]:
                cells = np.frombuffer(wanted or bytes(self.CELL_BYTES), np.uint8)
                grid.heights[slot].flat = cells[: self._HEIGHT_BYTES].view("<i2")
                grid.prints[slot].flat = cells[self._HEIGHT_BYTES :]
                grid.versions[slot] = counts.changes
        counts.stamps, counts.hand, counts.tiles = *keyframe[:2], len(keyframe.cells)
        for name, column in zip(_TILE_FIELDS, keyframe.tiles.T, strict=True):
            grid.tiles[name][: len(column)] = column
        rut_grid.link_all(grid)
        self._keyframe, self._keyed_at = keyframe, self.changes


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view
