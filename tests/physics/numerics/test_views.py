"""A view shares its source's memory, and kernels can only read it."""

from typing import Annotated

import pytest

from physics.numerics import Vec3, abreast, entry_kernel, new_packs, new_rows, view_of
from physics.numerics.packs.table import viewed_packs
from physics.numerics.records import viewed_rows


class Source:
    place: Vec3
    force: float


@view_of(Source)
class View:
    load: Annotated[float, "force"]


@entry_kernel
def first_load(table):
    return table[0].load


@entry_kernel
def clear_first_load(table):
    table[0].load = 0.0


@entry_kernel
def clear_loads_in_lanes(table):
    for row in abreast(table):
        row.load = 0.0


@pytest.mark.parametrize(
    ("new_table", "viewed", "clear"),
    [
        (new_rows, viewed_rows, clear_first_load),
        (new_packs, viewed_packs, clear_first_load),
        (new_packs, viewed_packs, clear_loads_in_lanes),
    ],
)
def test_kernel_that_writes_to_a_view_is_refused(new_table, viewed, clear):
    source = new_table(Source, 4)
    source[0].force = 7.0
    view = viewed(source, View)
    with pytest.raises(TypeError, match="load is only to be read"):
        clear(view)
    assert first_load(view) == source[0].force == 7.0
