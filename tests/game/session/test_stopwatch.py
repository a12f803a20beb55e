from game.session.stopwatch import Stopwatch


def test_an_inner_stage_is_not_counted_twice():
    stopwatch = Stopwatch()
    stopwatch.clock = iter([0, 1, 4, 6, 10, 11]).__next__
    with stopwatch.stage("outer"), stopwatch.stage("inner"):
        pass
    with stopwatch.stage("inner"):
        pass
    stopwatch.end_frame()
    assert stopwatch.last_frame == {"outer": 3, "inner": 4}
