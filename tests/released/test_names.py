"""Every name of every release still exists, with the same unit or parameters."""

import json

import pytest

from tests.released.conftest import RELEASES
from tests.released.names import SURVEYS, takes_the_same_calls


def is_kept(released, present):
    if released.startswith("(") and (present or "").startswith("("):
        return takes_the_same_calls(released, present)
    return released == present


@pytest.mark.parametrize("kind", SURVEYS)
def test_every_released_name_is_kept(run, kind):
    tables = [(each / "names" / f"{kind}.json").read_text("utf-8") for each in RELEASES]
    released = dict.fromkeys(each for table in tables for each in json.loads(table).items())
    present = run(SURVEYS[kind])
    broken = [
        f"{name}: was {detail!r}, is {present[name]!r}" if name in present else f"{name}: is gone"
        for name, detail in released
        if not is_kept(detail, present.get(name))
    ]
    assert released
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(
    ("present", "expected"),
    [
        ("(a, b=, *, c=)", True),
        ("(a=, b=, c=, d=)", True),
        ("(a, b=, *, d=, c=)", True),
        ("(a, b, *, c=)", False),
        ("(a, renamed=, *, c=)", False),
        ("(a, new=, b=, *, c=)", False),
        ("(a, *, b=, c=)", False),
        ("(a, b=, *, c=, d)", False),
        ("(a, b=)", False),
    ],
)
def test_parameters_may_change_only_so_that_released_calls_work(present, expected):
    assert takes_the_same_calls("(a, b=, *, c=)", present) == expected
