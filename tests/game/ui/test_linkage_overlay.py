import numpy as np
import pytest

import physics
from game.ui.overlays.linkage import SampledAxle
from tests.physics.linkage import designs
from tests.support import spec


@pytest.mark.parametrize(("name", "index"), [("front", 0), ("rear", 2)])
def test_the_overlays_centres_are_the_solvers_between_its_samples(name, index):
    car = spec("coupe").changed(designs.changes(designs.WISHBONE, designs.MULTI_LINK))
    pose = -0.021, 0.033, 0.2
    shown, exact = SampledAxle(car, name).at(*pose), physics.axle_geometry(car, name, *pose)
    hub = np.add(car.wheel_params[index].suspension.mount, car.laden.centre)
    assert shown.roll_centre == pytest.approx(np.array(exact.roll_centre), abs=0.005)
    assert shown.roll_centre_height == pytest.approx(exact.roll_centre_height, abs=0.001)
    assert shown.anti_dive == pytest.approx(exact.anti_dive, abs=0.01)
    for centres, centre in (
        (shown.front_view_centres, exact.left.front_view_centre),
        (shown.side_view_centres, exact.left.side_view_centre),
    ):
        assert np.linalg.norm(centres[0] - hub - centre) < 0.02 * np.linalg.norm(centre)
