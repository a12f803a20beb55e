from contextlib import closing

import numpy as np
import pytest

from game.bench.memory import growth, read_memory
from game.bench.soak import Soak


def test_two_minutes_of_meddling_do_every_deed_and_break_nothing(yard):
    with closing(Soak([str(yard.path), "off_road"], seed=0)) as soak:
        soak.round_of_levels(60)
    assert soak.seconds == pytest.approx(120, abs=1)
    assert {
        *("spawn", "remove", "teleport", "hitch", "drop crate", "throw off", "rewind"),
        *("change level", "change vehicle", "tune vehicle", "tune ground", "tune world"),
    } <= soak.meddler.done.keys()


def test_the_whole_game_can_be_soaked(base, yard):
    with closing(Soak([str(yard.path)], seed=1, base=base)) as soak:
        sandbox, count = soak.session.sandbox, len(yard.pieces) + len(yard.stations)
        for deed, more in ((soak.meddler._edit, 1), (soak.meddler.leave_editor, 0)):
            deed()
            assert len(sandbox.level.pieces) + len(sandbox.level.stations) == count + more
        soak.round_of_levels(5)
    assert soak.meddler.done["change level"] == 1


def test_soak_notices_a_vehicle_under_the_ground(yard):
    with closing(Soak([str(yard.path)], seed=0)) as soak:
        soak.check()
        soak.session.car.position = (0, 0, -3)
        with pytest.raises(AssertionError, match="on yard, Sedan is at"):
            soak.check()


def test_a_leak_of_objects_or_of_bytes_is_growth_and_a_cache_that_has_filled_is_not():
    before = read_memory()
    kept = [[] for _ in range(before.objects // 20)], np.ones(int(before.resident_mb * 1e6 / 80))
    after = read_memory()
    assert len(growth([before, before, before, after])) == (2 if before.resident_mb else 1)
    assert growth([before, after, after, after]) == []
    del kept
