from contextlib import closing

import numpy as np
import pytest

from game.replay.archive import Archive
from game.replay.replay_file import Replay
from physics.settings import SettingError
from tests.game.replay.test_timeline import do, timeline_of
from tests.physics.ground.test_ruts import contents


@pytest.fixture
def timeline(session, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    do(session, "vehicle offroader; material.asphalt.soil sand; throttle 0.5; steer 0.2")
    with closing(timeline_of(session)) as timeline:
        yield timeline


def seen(world):
    return contents(world.ground.ruts), np.float32(world.vehicles[-1].wheels[0].sinkage)


def drive(session, seconds):
    return [
        (session.clock.advance(1 / 60), seen(session.world))[1] for _ in range(round(60 * seconds))
    ]


def test_a_rewind_takes_the_later_ruts_away(session, timeline):
    first = drive(session, 3)
    do(session, "rewind 2")
    assert seen(session.world) == first[59] != first[-1]
    do(session, "pause off")
    assert drive(session, 2) == first[60:]


def test_a_saved_replay_shows_the_ruts_of_each_frame_in_any_order(session, timeline, tmp_path):
    frames = drive(session, 2)
    do(session, "rewind 0.5; pause off; steer -0.4")
    frames = frames[:90] + drive(session, 1)
    do(session, "smooth_ground")
    assert not session.world.ground.ruts.heights.any()
    frames += drive(session, 1)
    do(session, "save_replay dunes.replay")
    with closing(Replay(Archive.load(tmp_path / "dunes.replay"), "dunes")) as replay:
        for index in (*range(len(frames)), 20, 200, 149, 150, 0):
            replay.show(index)
            assert seen(replay.world) == frames[index]


def test_the_last_seconds_of_a_drive_start_with_the_ruts_made_before_them(session, timeline):
    frames = drive(session, 3)
    with closing(Replay(timeline.recent(1), "the last second")) as replay:
        replay.show(0)
        assert seen(replay.world) == frames[120]


@pytest.mark.parametrize("part", ["stamps", "counts", "tiles", "cells"])
def test_damaged_ruts_are_refused(session, timeline, part):
    drive(session, 2)
    archive = timeline.recent(1)
    table = archive.index["ruts"]
    name = table.get(part) or table["keyframes"][0][part]
    archive.members[name] = b"\x50" * len(archive.members[name]) + b"\x50" * 5120 * (
        part == "cells"
    )
    with pytest.raises(SettingError, match="damaged"):
        Replay(archive, "dunes")
