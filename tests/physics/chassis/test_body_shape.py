"""The shape that rays, the ground and other bodies meet."""

import numpy as np
import pytest

from tests.drives import start
from tests.support import G, rotation_about, run

SHAPE = {
    "body.size": (5, 1.8, 2),
    "body.clearance": 0.2,
    "body.end_clearance": 0.3,
    "body.waist": 0.6,
    "body.roof": (0.3, 0.7),
}


def outline_at(settings, x):
    """The heights of the underside and the top."""
    world, car = start(SHAPE | settings)
    x += car.position[0] - car.centre_of_mass[0]
    return world.cast_rays([(x, 0.1, 0.05), (x, 0.1, 5)], [(x, 0.1, 5), (x, 0.1, 0.05)]).point[:, 2]


@pytest.mark.parametrize(
    ("change", "x", "heights"),
    [
        ({}, 0.5, (0.2, 2)),
        ({}, 2.49, (0.5, 1.2)),
        ({"body.end_clearance": 0.1, "body.waist": 0.8}, -2.49, (0.3, 1.6)),
        ({}, -1.3, (0.2, 1.84)),
        ({"body.roof": (0.3, 0.9)}, -1.3, (0.2, 2)),
        ({"body.deck": 0.9}, -1.3, (0.2, 0.9)),
        ({"body.deck": 0.9}, 0.5, (0.2, 2)),
    ],
    ids=str,
)
def test_outline_follows_the_bodys_settings(change, x, heights):
    assert outline_at(change, x) == pytest.approx(heights, abs=0.05)


def test_crate_dropped_behind_the_cab_rests_on_the_deck():
    world, truck = start(name="truck", brake=1)
    crate = world.add_box((0.6, 0.6, 0.6), (0, 0, 1.6), mass=40)
    run(world, 2)
    assert crate.position == pytest.approx((0, 0, truck.get("body.deck") + 0.3), abs=0.06)


@pytest.mark.parametrize("friction", [0.1, 0.3])
def test_car_on_its_roof_slows_by_its_scrape_friction(friction):
    world, car = start({"body.scrape_friction": friction, "aero.drag_area": 0})
    car.rotation = rotation_about("x", 180)
    car.position, car.velocity = (0, 0, 1.44 - 0.54), (15, 0, 0)
    speeds = run(world, 2, lambda: car.velocity[0])
    assert -np.diff(speeds[30:]).mean() / world.tick_length == pytest.approx(friction * G, rel=0.02)
