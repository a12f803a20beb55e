import numpy as np
import pytest

from game.render.poses import Poses
from game.session.loop import FixedStep
from tests.support import add_car, flat_world


@pytest.mark.parametrize("frame_rate", [47, 75, 144])
def test_hubs_are_not_drawn_ahead_of_a_fast_body_which_moves_evenly(frame_rate):
    world = flat_world()
    car = add_car(world, speed=50)
    car.controls.throttle, car.controls.steer = 1, 0.01
    poses = Poses(world)

    def tick():
        world.step()
        poses.capture()

    clock, along, places = FixedStep(tick, lambda: world.tick_length), [], []
    for _ in range(frame_rate):
        clock.advance(1 / frame_rate)
        pose = poses.at(clock.blend)
        along.append((pose.hubs - pose.positions[0]) @ pose.axes[0, 0])
        places.append(pose.positions[0])
    assert np.ptp(along, axis=0).max() < 0.001
    drawn_speeds = np.linalg.norm(np.diff(places[3:], axis=0), axis=1) * frame_rate
    assert drawn_speeds == pytest.approx(50, abs=1)
