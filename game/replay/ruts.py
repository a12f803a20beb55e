"""The ruts of a drive, into a replay and out of it: as they were at its start, and each stamp."""

from collections.abc import Sequence

import numpy as np

from game.replay.archive import Archive
from physics import RutKeyframe, Ruts, SavedRuts
from physics.settings import Table


def pack_ruts(frames: Sequence[SavedRuts], archive: Archive) -> Table:
    """A frame that stamps alone do not lead to, as after smoothing, gets a keyframe."""
    ruts, keyframes = Ruts(), []
    stamps, counts = [np.zeros((0, Ruts.STAMP_WIDTH))], np.zeros(len(frames), np.int64)
    for index, saved in enumerate(frames):
        if index and saved is frames[index - 1]:
            continue
        pressed = saved.stamps_after(frames[index - 1]) if index else None
        if pressed is not None:
            stamps.append(pressed)
            counts[index] = len(pressed)
            continue
        ruts.restore(saved)
        keyframe = ruts.keyframe()
        keyframes.append(
            {
                "frame": index,
                "stamps": keyframe.stamps,
                "hand": keyframe.hand,
                "tiles": archive.put(keyframe.tiles, "<i8"),
                "cells": archive.put(np.frombuffer(b"".join(keyframe.cells), np.uint8), "u1"),
            }
        )
    return {
        "keyframes": keyframes,
        "counts": archive.put(counts, "<u4"),
        "stamps": archive.put(np.concatenate(stamps), "<f8"),
    }


def unpack_ruts(table: Table | None, length: int, archive: Archive) -> list[SavedRuts]:
    """For each of that many frames. A replay from before there were ruts has no table."""
    ruts = Ruts()
    if table is None:
        return [ruts.save()] * length
    keyframes = {each["frame"]: each for each in table["keyframes"]}
    counts = archive.get(table["counts"], 1, "<u4").ravel().tolist()
    stamps = archive.get(table["stamps"], Ruts.STAMP_WIDTH, "<f8")
    if len(counts) != length or sum(counts) != len(stamps):
        raise ValueError("the ruts do not fit the frames")
    frames, first = [], 0
    for index, count in enumerate(counts):
        if index in keyframes:
            ruts.load(_keyframe(keyframes[index], archive))
        if count:
            ruts.press(stamps[first : first + count])
            first += count
        frames.append(ruts.save())
    return frames


def _keyframe(table: Table, archive: Archive) -> RutKeyframe:
    tiles = archive.get(table["tiles"], Ruts.TILE_WIDTH, "<i8")
    cells = [each.tobytes() for each in archive.get(table["cells"], Ruts.CELL_BYTES, "u1")]
    return RutKeyframe(table["stamps"], table["hand"], tiles, cells)
