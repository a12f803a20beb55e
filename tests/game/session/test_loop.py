import itertools
import random

import pytest

import physics
from game.session import Session
from game.session.loop import MAX_CATCH_UP, FixedStep

DRIVE = """
+throttle; wait 1.03; +left; time_scale 0.5; wait 0.4; -left; tick_rate 90; spawn sedan 12; wait 0.7
pause; wait 0.2; step 3; pause; goto kerb 30; steer -0.1; wait 1; +handbrake; wait 0.5
"""


def states(yard, frame_lengths):
    session = Session(yard, physics.load_vehicle("sedan"))
    trace = []
    session.clock.after_step.append(
        lambda: trace.append([*session.car.position, *session.car.velocity, session.car.engine_rpm])
    )
    session.console.submit(DRIVE)
    for seconds in frame_lengths:
        session.clock.advance(seconds)
        if not session.console.busy:
            assert session.console.failures == 0
            return trace[:280]


def test_a_script_gives_the_same_state_each_tick_at_any_frame_rate(yard):
    rng = random.Random(3)
    expected = states(yard, itertools.repeat(1 / 60))
    assert len(expected) == 280
    for rate in (13, 47, 144):
        assert states(yard, itertools.repeat(1 / rate)) == expected
    assert states(yard, iter(lambda: rng.uniform(0, 0.4), None)) == expected


@pytest.mark.parametrize("rate", [47, 60, 75, 144])
def test_drawn_time_keeps_pace_with_the_frames(rate):
    ticks = []
    clock = FixedStep(lambda: ticks.append(1), lambda: 1 / 60)
    for frame in range(1, 200):
        clock.advance(1 / rate)
        assert (len(ticks) + clock.blend) / 60 == pytest.approx(frame / rate)


def test_a_stall_is_not_made_up_in_full(session):
    session.clock.advance(30)
    assert session.world.time == pytest.approx(MAX_CATCH_UP)


def test_pause_single_step_and_slow_motion(session):
    session.console.execute("pause")
    session.clock.advance(0.2)
    assert session.world.tick_count == 0
    session.console.execute("step; step 2")
    assert session.world.tick_count == 3
    session.console.execute("pause off; time_scale 0.25")
    session.clock.advance(0.2)
    assert session.world.tick_count == 6


def test_pausing_and_stepping_through_a_script_does_not_change_its_drive(yard):
    endings = []
    for interruption in ("", "pause", "step 25"):
        session = Session(yard, physics.load_vehicle("sedan"))
        session.console.execute(
            "throttle 1; wait 0.3; steer 0.5; wait 0.3; brake 1; wait 0.2; status"
        )
        session.clock.advance(0.1)
        session.console.execute(interruption)
        for _ in range(10):
            session.clock.advance(0.2)
        session.console.execute("pause off")
        while session.console.busy:
            session.clock.advance(0.1)
        endings.append(session.console.log[-1].text)
    assert endings[0].startswith("time 0.800")
    assert endings == [endings[0]] * 3
