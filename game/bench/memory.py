"""Tells whether a long run's memory stays flat."""

import ctypes
import gc
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import psutil

# Beyond the most of a run's first half, in which caches fill.
MOST_GROWTH = {"objects": 0.02, "resident_mb": 0.05}


@dataclass(frozen=True)
class Reading:
    objects: int  # Python's small blocks, of which every array and every wrapper has one
    resident_mb: float  # of the whole process


def read_memory() -> Reading:
    gc.collect()
    return Reading(sys.getallocatedblocks(), _resident_mb())


def growth(readings: Sequence[Reading]) -> list[str]:
    """What is wrong with readings that were taken in like states, evenly through a run."""
    faults = []
    for name, allowed in MOST_GROWTH.items():
        values = [getattr(reading, name) for reading in readings]
        before = max(values[: (len(values) + 1) // 2])
        if values[-1] > before * (1 + allowed):
            faults.append(f"{name} grew from {before:.0f} to {values[-1]:.0f}")
    return faults


def _resident_mb() -> float:
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)  # glibc keeps free pages
    return psutil.Process().memory_info().rss / 1e6
