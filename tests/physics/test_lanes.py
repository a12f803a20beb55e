"""Code in lanes gives what the same code gives as plain Python, a row at a time."""

import math
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from physics.kernel import entry_kernel, kernel
from physics.lanes import abreast, anywhere, each_where, is_not, only, total, where
from physics.records import new_rows
from physics.vector import Vec3, clamp, cross, length
from tests.physics.short_drives import short_drives


class Sample:
    is_on: bool
    value: float
    vector: Vec3
    partner: int
    visits: int


@kernel
def work(rows):
    weight = 0.0
    for row in abreast(rows):
        turned = cross(row.vector, Vec3(1.0, 2.0, 3.0))
        row.vector = where(row.is_on, turned, -turned) * math.sqrt(abs(row.value))
        is_wanted = is_not(rows[row.partner].is_on) | (length(turned) > 5.0)
        for one in each_where(row, is_wanted):
            one.visits += 1
        if anywhere(is_wanted):
            wanted = only(row, is_wanted)
            wanted.value = clamp(row.value / 3.0, -0.2, 0.2)
            weight += total(wanted, row.vector).y
        row.visits += 10
    return weight


@entry_kernel
def work_in_lanes(rows):
    return work(rows)


@pytest.mark.parametrize("count", [0, 1, 3, 4, 5, 10])
def test_lanes_write_the_same_rows_and_no_others(count):
    random = np.random.default_rng(count)
    plain = new_rows(Sample, count + 2)
    plain["is_on"][:], plain["value"][:] = (
        random.random(count + 2) < 0.5,
        random.normal(size=count + 2),
    )
    plain["vector"][:] = random.normal(size=(count + 2, 3))
    plain["partner"][:] = random.integers(max(count, 1), size=count + 2)
    compiled = plain.copy()
    assert work_in_lanes(compiled[1:-1]) == pytest.approx(work(plain[1:-1]), abs=1e-12)
    for name in Sample.__annotations__:
        assert compiled[name].tolist() == plain[name].tolist()
    assert plain["visits"][[0, -1]].tolist() == [0, 0]


def test_vehicles_drive_alike_with_the_compiler_off():
    program = "import pickle, sys; from tests.physics.short_drives import short_drives as run; "
    plain = subprocess.run(
        [sys.executable, "-c", program + "pickle.dump(run(), sys.stdout.buffer)"],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        check=True,
    )
    assert short_drives() == pytest.approx(pickle.loads(plain.stdout), rel=1e-7, abs=1e-7)
