"""Tells whether a long run's memory stays flat."""

import ctypes
import gc
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# Beyond the most of a run's first half, in which caches fill.
MOST_GROWTH = {"objects": 0.02, "resident_mb": 0.05}


@dataclass(frozen=True)
class Reading:
    objects: int  # Python's small blocks, of which every array and every wrapper has one
    resident_mb: float  # of the whole process; 0 where that cannot be read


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
    status = Path("/proc/self/status")
    if not status.exists():
        return 0.0
    give_back_free_pages = getattr(ctypes.CDLL(None), "malloc_trim", None)
    if give_back_free_pages:
        give_back_free_pages(0)
    return int(status.read_text().partition("VmRSS:")[2].split()[0]) * 1024 / 1e6
