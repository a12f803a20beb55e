"""The ruts' sparse grid: square tiles of heights in plan, found by a hash of their place."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.numerics import (
    Floats,
    Ints,
    Rows,
    atan2,
    by_reference,
    clamp,
    entry_kernel,
    kernel,
    lerp,
    new_rows,
)

SPACING = 0.0625  # m between nodes
_TILE_BITS = 5
TILE = 1 << _TILE_BITS  # nodes a side
CAPACITY = 4096  # tiles
HEIGHT_UNIT = 1e-4  # m
WALL = 1.25 * SPACING  # m across, from a rut's floor to the surface
LIP = 2.5 * SPACING  # m across
_FADES = 8  # steps in which an old tile goes flat
_JOURNAL = 16_384  # stamps


class Stamp(NamedTuple):
    """A stretch of rut, in metres. It ends at (x, y), and its floor reaches `cap` beyond."""

    x: float
    y: float
    way_x: float  # unit
    way_y: float
    length: float
    cap: float
    half_width: float
    start_depth: float
    depth: float
    lip: float  # height
    rolled: float  # along the rut, for the tread's print


class Tile:
    x: int  # in tiles
    y: int
    next: int  # 1 + the slot of the next in its bucket; 0 at the end
    pressed: int  # the count of stamps when it was last pressed
    passed: int  # the count of stamps when the hand last passed it
    is_fading: bool


class Counts:
    changes: int  # it never goes back, so that a reader can tell what is new
    journalled: int  # stamps since the journal was emptied, which can exceed its room
    stamps: int
    tiles: int  # the slots in use are the first ones
    hand: int  # the slot to reuse next, when all are in use


@by_reference
class RutGrid(NamedTuple):
    counts: Rows[Counts]  # one row
    tiles: Rows[Tile]
    buckets: Ints  # 1 + the slot of the first tile with that hash
    versions: Ints  # `changes` when each slot last changed
    heights: NDArray[np.int16]  # by slot, y and x
    prints: NDArray[np.uint8]  # the same, then heading, across and along
    journal: Floats  # a row for each `Stamp`


def new_grid(capacity: int) -> RutGrid:
    return RutGrid(
        new_rows(Counts, 1),
        new_rows(Tile, capacity),
        np.zeros(2 * CAPACITY, np.int64),
        np.zeros(capacity, np.int64),
        np.zeros((capacity, TILE, TILE), np.int16),
        np.zeros((capacity, TILE, TILE, 3), np.uint8),
        np.zeros((_JOURNAL, len(Stamp._fields))),
    )


@kernel
def bucket_of(x: int, y: int) -> int:
    return (((x & 0xFFFFF) * 374761393 + (y & 0xFFFFF) * 668265263) >> 11) & (2 * CAPACITY - 1)


@kernel
def find_tile(grid: RutGrid, x: int, y: int) -> int:
    """Its slot, or -1."""
    slot = int(grid.buckets[bucket_of(x, y)]) - 1
    while slot >= 0 and (grid.tiles[slot].x != x or grid.tiles[slot].y != y):
        slot = grid.tiles[slot].next - 1
    return slot


@kernel
def link(grid: RutGrid, slot: int) -> None:
    tile = grid.tiles[slot]
    bucket = bucket_of(tile.x, tile.y)
    tile.next, grid.buckets[bucket] = grid.buckets[bucket], slot + 1


@kernel
def unlink(grid: RutGrid, slot: int) -> None:
    tile = grid.tiles[slot]
    bucket = bucket_of(tile.x, tile.y)
    before = grid.buckets[bucket] - 1
    if before == slot:
        grid.buckets[bucket] = tile.next
        return
    while grid.tiles[before].next != slot + 1:
        before = grid.tiles[before].next - 1
    grid.tiles[before].next = tile.next


@kernel
def flatten(grid: RutGrid, slot: int, kept: float) -> None:
    """Keeps that share of a tile's heights."""
    for row in range(TILE):
        for column in range(TILE):
            grid.heights[slot, row, column] = int(grid.heights[slot, row, column] * kept)
            if kept == 0.0:
                grid.prints[slot, row, column, 1] = 0
    grid.versions[slot] = grid.counts[0].changes


@kernel
def oldest_slot(grid: RutGrid) -> int:
    """A hand goes round the slots, and those in the eighth of a turn ahead of it fade in steps.

    A tile that was pressed in the last half turn, or is pressed as it fades, is passed over.
    """
    counts, capacity = grid.counts[0], len(grid.tiles)
    stride = max(capacity // (8 * _FADES), 1)
    while True:
        slot = counts.hand
        counts.hand, grid.tiles[slot].passed = (slot + 1) % capacity, counts.stamps
        half_a_turn_ago = grid.tiles[(slot + capacity // 2) % capacity].passed
        for left in range(1, _FADES + 1):
            ahead = (slot + left * stride) % capacity
            tile = grid.tiles[ahead]
            if left == _FADES:
                tile.is_fading = tile.pressed <= half_a_turn_ago
            if tile.is_fading:
                flatten(grid, ahead, left / (left + 1.0))
        if grid.tiles[slot].is_fading:
            return slot


@kernel
def tile_to_press(grid: RutGrid, x: int, y: int) -> int:
    counts, slot = grid.counts[0], find_tile(grid, x, y)
    if slot < 0:
        if counts.tiles < len(grid.tiles):
            slot = counts.tiles
            counts.tiles += 1
        else:
            slot = oldest_slot(grid)
            unlink(grid, slot)
            flatten(grid, slot, 0.0)
        tile = grid.tiles[slot]
        tile.x, tile.y, tile.passed = x, y, counts.stamps
        link(grid, slot)
    grid.tiles[slot].pressed, grid.tiles[slot].is_fading = counts.stamps, False
    grid.versions[slot] = counts.changes
    return slot


@kernel
def node_height(grid: RutGrid, x: int, y: int) -> float:
    slot = find_tile(grid, x >> _TILE_BITS, y >> _TILE_BITS)
    return float(grid.heights[slot, y & (TILE - 1), x & (TILE - 1)]) if slot >= 0 else 0.0


@kernel
def height_at(grid: RutGrid, x: float, y: float) -> float:
    """Metres above the undisturbed ground: negative in a rut, and positive on a lip."""
    x, y = x * (1.0 / SPACING), y * (1.0 / SPACING)
    left, low = math.floor(x), math.floor(y)
    column, row = left & (TILE - 1), low & (TILE - 1)
    if column < TILE - 1 and row < TILE - 1:
        slot = find_tile(grid, left >> _TILE_BITS, low >> _TILE_BITS)
        if slot < 0:
            return 0.0
        a, b = float(grid.heights[slot, row, column]), float(grid.heights[slot, row, column + 1])
        c = float(grid.heights[slot, row + 1, column])
        d = float(grid.heights[slot, row + 1, column + 1])
    else:
        a, b = node_height(grid, left, low), node_height(grid, left + 1, low)
        c, d = node_height(grid, left, low + 1), node_height(grid, left + 1, low + 1)
    return HEIGHT_UNIT * lerp(lerp(a, b, x - left), lerp(c, d, x - left), y - low)


@kernel
def floor_share(outside: float) -> float:
    """Of a rut's depth, that many metres outside its floor."""
    return clamp(1.0 - outside * (1.0 / WALL), 0.0, 1.0)


@kernel
def press_tile(grid: RutGrid, stamp: Stamp, left: int, right: int, low: int, high: int) -> None:
    """Presses the nodes in these ranges, which lie in one tile."""
    slot, rear = -1, rear_of(stamp)
    heading = int(atan2(stamp.way_y, stamp.way_x) * (128.0 / math.pi) + 256.5) & 255
    per_length, per_width = 1.0 / max(stamp.length, 1e-9), 100.0 / stamp.half_width
    for y in range(low, high):
        for x in range(left, right):
            dx, dy = x * SPACING - stamp.x, y * SPACING - stamp.y
            along, across = dx * stamp.way_x + dy * stamp.way_y, dy * stamp.way_x - dx * stamp.way_y
            aside, beyond = abs(across) - stamp.half_width, along - stamp.cap
            if along < -rear or beyond >= WALL or aside >= WALL + LIP:
                continue
            if slot < 0:
                slot = tile_to_press(grid, x >> _TILE_BITS, y >> _TILE_BITS)
            row, column = y & (TILE - 1), x & (TILE - 1)
            old = int(grid.heights[slot, row, column])
            if aside >= WALL:
                if old >= 0 and beyond < 0.0:  # a lip does not fill an older rut
                    share = (aside - WALL) * (1.0 / LIP)
                    lip = 6.75 * share * (1.0 - share) * (1.0 - share) * stamp.lip
                    grid.heights[slot, row, column] = max(old, int(lip * (1.0 / HEIGHT_UNIT)))
                continue
            depth = lerp(stamp.depth, stamp.start_depth, clamp(-along * per_length, 0.0, 1.0))
            depth *= floor_share(max(aside, beyond))
            grid.heights[slot, row, column] = min(old, -int(depth * (1.0 / HEIGHT_UNIT)))
            if aside <= 0.0:
                grid.prints[slot, row, column, 0] = heading
                grid.prints[slot, row, column, 1] = int(128.5 + across * per_width)
                grid.prints[slot, row, column, 2] = math.floor((stamp.rolled + along) * 256.0) & 255


@kernel
def rear_of(stamp: Stamp) -> float:
    """Metres behind its end at which a stamp starts. The last one has pressed the rest."""
    return max(stamp.length, stamp.cap)


@kernel
def press(grid: RutGrid, stamp: Stamp) -> None:
    counts = grid.counts[0]
    if counts.journalled < len(grid.journal):
        for index in range(len(stamp)):
            grid.journal[counts.journalled, index] = stamp[index]
    counts.journalled += 1
    counts.stamps += 1
    counts.changes += 1

    front, rear, side = stamp.cap + WALL, rear_of(stamp), stamp.half_width + WALL + LIP
    middle, half = 0.5 * (front - rear), 0.5 * (front + rear)
    x, reach_x = stamp.x + stamp.way_x * middle, abs(stamp.way_x) * half + abs(stamp.way_y) * side
    y, reach_y = stamp.y + stamp.way_y * middle, abs(stamp.way_y) * half + abs(stamp.way_x) * side
    right, high = math.ceil((x + reach_x) / SPACING), math.ceil((y + reach_y) / SPACING)
    low = math.ceil((y - reach_y) / SPACING)
    while low < high:
        top, left = min((low | (TILE - 1)) + 1, high), math.ceil((x - reach_x) / SPACING)
        while left < right:
            end = min((left | (TILE - 1)) + 1, right)
            press_tile(grid, stamp, left, end, low, top)
            left = end
        low = top


@entry_kernel
def press_all(grid: RutGrid, stamps: Floats) -> None:
    for s in stamps:
        press(grid, Stamp(s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7], s[8], s[9], s[10]))


@entry_kernel
def link_all(grid: RutGrid) -> None:
    for bucket in range(len(grid.buckets)):
        grid.buckets[bucket] = 0
    for slot in range(grid.counts[0].tiles):
        link(grid, slot)


@entry_kernel
def read_heights(grid: RutGrid, points: Floats, heights: Floats) -> None:
    for index in range(len(heights)):
        heights[index] = height_at(grid, points[index, 0], points[index, 1])
