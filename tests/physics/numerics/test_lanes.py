"""Code in lanes gives what the same code gives as plain Python, a row at a time."""

import math
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from physics.numerics import (
    Vec3,
    abreast,
    anywhere,
    clamp,
    cross,
    each_where,
    entry_kernel,
    is_not,
    kernel,
    length,
    new_packs,
    new_rows,
    only,
    total,
    where,
)
from physics.numerics.packs.table import block, words_of
from tests.physics.short_drives import short_drives

ROOT = Path(__file__).parents[3]


class Sample:
    is_on: bool
    value: float
    vector: Vec3
    partner: int
    visits: int


class Listed:
    weight: float
    direction: Vec3


@kernel
def work(rows, listed):
    weight = 0.0
    for row in abreast(rows):
        turned = cross(row.vector, listed[row.partner].direction) * listed[row.partner].weight
        row.vector = where(row.is_on, turned, -turned) * math.sqrt(abs(row.value))
        is_wanted = is_not(rows[row.partner].is_on) | (length(turned) > 5.0)
        for one in each_where(row, is_wanted):
            one.visits += 1
        if anywhere(is_wanted):
            wanted = only(row, is_wanted)
            wanted.value = clamp(row.value / 3.0, -0.2, 0.2)
            weight += total(wanted, row.vector).y
        row.visits += 10
    for index, one in enumerate(rows):
        one.value += index
    return weight


@entry_kernel
def work_in_lanes(rows, listed):
    return work(rows, listed)


@pytest.mark.parametrize("count", [0, 1, 3, 4, 5, 10])
def test_lanes_write_the_same_rows_and_no_others(count):
    random, listed = np.random.default_rng(count), new_rows(Listed, max(count, 1))
    listed["weight"][:], listed["direction"][:] = 3.0, random.normal(size=(len(listed), 3))
    plain, compiled = new_packs(Sample, 20), new_packs(Sample, 20)
    rows = block(plain, 4, count)
    rows.is_on, rows.value = random.random(count) < 0.5, random.normal(size=count)
    rows.vector, rows.partner = (
        random.normal(size=(3, count)),
        random.integers(len(listed), size=count),
    )
    words_of(compiled)[:] = words_of(plain)
    weight = work_in_lanes(block(compiled, 4, count), listed)
    assert weight == pytest.approx(work(rows, listed), abs=1e-12)
    assert words_of(compiled).tobytes() == words_of(plain).tobytes()  # spare lanes too
    assert min(rows.visits, default=10) >= 10
    assert not words_of(compiled)[[0, -1]].any()


def test_spare_lanes_repeat_the_last_row_after_any_write():
    rows = new_packs(Sample, 6)
    rows.value = np.arange(6.0)
    rows[4].visits, rows[5].visits, rows[5].vector = 1, 2, (7, 8, 9)
    assert rows.visits.tolist() == [0, 0, 0, 0, 1, 2]
    assert rows[5].vector == Vec3(7, 8, 9)
    last = words_of(rows)[1].view(np.int64)
    assert (last[:, 2:] == last[:, 1:2]).all()


def test_vehicles_drive_alike_with_the_compiler_off():
    program = "import pickle, sys; from tests.physics.short_drives import short_drives as run; "
    plain = subprocess.run(
        [sys.executable, "-c", program + "pickle.dump(run(), sys.stdout.buffer)"],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        cwd=ROOT,
        stdout=subprocess.PIPE,
        check=True,
    )
    assert short_drives() == pytest.approx(pickle.loads(plain.stdout), rel=1e-7, abs=1e-7)


def test_bounds_checks_cover_packs_and_lanes(tmp_path):
    program = """
import pytest
from tests.physics.numerics.test_lanes import *
@entry_kernel
def reach(rows, listed, way):
    for row in abreast(rows):
        if way == 0:
            row.value = listed[row.partner].weight
        elif way == 1:
            row.value = rows[row.partner].value
    return rows[way].value if way < 5 else block(rows, 0, way)[0].value
rows, listed = new_packs(Sample, 4), new_rows(Listed, 4)
rows.partner = 3
assert [reach(rows, listed, way) for way in (0, 1, 3)] == [0, 0, 0]
rows.partner = [0, 0, 4, 0]
for way in (0, 1, 4, 5):
    pytest.raises(IndexError, reach, rows, listed, way)
"""
    (file := tmp_path / "program.py").write_text(program)
    checking = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_DISABLE_JIT": "0", "PYTHONPATH": str(ROOT)}
    assert subprocess.run([sys.executable, file], env=os.environ | checking).returncode == 0


@kernel
def twice_by_a_closure(value):
    result = 0.0

    def add(part):
        nonlocal result
        result += part

    add(value)
    add(value)
    return result


def test_a_kernel_can_hold_a_closure():
    assert entry_kernel(lambda value: twice_by_a_closure(value))(2.0) == 4.0
