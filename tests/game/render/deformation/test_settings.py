"""What each setting does to the drawn tyre, measured on vertices that the real shader gave."""

import numpy as np
import pytest

from game.formats.mesh import box, turned, unit
from game.render.deformation.budget import BudgetSettings
from tests.game.render.deformation.scenes import (
    MM,
    add_block,
    add_log,
    hover,
    inside_block,
    inside_log,
    park,
    towards,
)
from tests.support import flat_world


def squash(studio, wheel):
    return wheel.radius + studio.in_wheel_frame(wheel)[:, 2].min()


def add_floor(car, depth):
    """Square under the first wheel, and that far into it."""
    wheel = car.wheels[0]
    forward = unit(np.cross(wheel.axle, (0, 0, 1)))
    axes = np.column_stack([forward, wheel.axle, np.cross(forward, wheel.axle)])
    floor = box((2, 1, 1), (0, 0, depth - wheel.radius - 0.5)).transformed(axes, wheel.hub_position)
    return car.world.add_mesh(floor.vertices, floor.triangles)


@pytest.mark.parametrize("share", [0.02, 0.05, 0.1])
def test_resting_deflection_is_the_share_of_the_radius_that_a_parked_car_sinks(studio, share):
    car = park(studio, flat_world(), {"tyre.resting_deflection": share})
    expected = share * car.wheels[0].radius
    assert np.mean([squash(studio, w) for w in car.wheels]) == pytest.approx(expected, rel=0.05)
    sunk = [wheel.radius - wheel.hub_position[2] for wheel in car.wheels]
    assert np.mean(sunk) == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize("most", [0.02, 0.05, 0.14])
def test_the_tread_is_dented_no_deeper_than_max_deflection(studio, most):
    car = hover(studio, settings={"deformation.max_deflection": most})
    add_floor(car, 0.08)
    studio.look_afresh()
    assert squash(studio, car.wheels[0]) == pytest.approx(min(most, 0.08), abs=MM)


@pytest.mark.parametrize(("grow", "fade"), [(0.1, 0.3), (0.4, 0.05)])
def test_the_tread_of_a_still_wheel_moves_at_the_speeds_of_the_dent(studio, grow, fade):
    speeds = {"deformation.depth_grow_speed": grow, "deformation.depth_fade_speed": fade}
    car = hover(studio, settings=speeds)
    wheel, floor = car.wheels[0], add_floor(car, 0.06)
    studio.scene.tyre_budget = BudgetSettings(sleep_distance=-1)
    studio.draw(0.1)
    assert squash(studio, wheel) == pytest.approx(0.1 * grow, abs=MM)
    studio.draw(1)
    car.world.remove(floor)
    studio.draw(0.1)
    assert squash(studio, wheel) == pytest.approx(0.06 - 0.1 * fade, abs=MM)


def test_load_sensitivity_swells_a_laden_tyre_up_to_max_load_factor(studio):
    car = park(studio, flat_world())
    car.set("cargo.mass", 900)
    studio.run(2.5)
    wheel = car.wheels[2]
    overload = wheel.load / wheel.nominal_load - 1
    assert overload > 0.4

    def bulge(sensitivity, most):
        car.set("deformation.load_sensitivity", sensitivity)
        car.set("deformation.max_load_factor", most)
        studio.draw(1)
        assert abs(studio.vertices(wheel)[:, 2].min()) < 2 * MM
        return np.ptp(studio.in_wheel_frame(wheel)[:, 1]) - wheel.width

    plain = bulge(0, 10)
    for sensitivity in (1, 2):  # the bulge goes as (1 + factor) / 2, less what the cords hold back
        gain = bulge(sensitivity, 10) / plain - 1
        assert 0.6 < gain / (sensitivity * overload / 2) < 1
    assert bulge(2, 1) == pytest.approx(plain, abs=0.1 * MM)
    assert bulge(2, 1 + overload) == pytest.approx(bulge(1, 10), abs=0.1 * MM)


@pytest.mark.parametrize("pipe", [0.005, 0.015, 0.02])
@pytest.mark.parametrize("least", [0.03, 0.08])
def test_the_notch_over_a_thin_pipe_is_as_round_as_min_obstacle_radius(studio, pipe, least):
    car = hover(studio, settings={"deformation.min_obstacle_radius": least})
    wheel = car.wheels[0]
    for degrees in (0, 7, -22):
        nose = wheel.hub_position + towards(degrees) * (wheel.radius - 0.05)
        log = add_log(car.world, nose + towards(degrees) * pipe, pipe)
        studio.look_afresh()
        car.world.remove(log)
        points, centre = studio.vertices(wheel), nose + towards(degrees) * least
        inside = inside_log(points, centre, least)
        assert inside.max() < MM
        touching = (points[inside > -2 * MM] - centre) @ towards(degrees + 90)
        assert min(-touching.min(), touching.max()) > 0.45 * least


def test_more_arc_samples_find_a_loose_bar_that_few_miss(studio):
    car = hover(studio, settings={"deformation.lateral_rows": 1})
    wheel, shape = car.wheels[0], turned([(0, -0.4), (0.012, -0.4), (0.012, 0.4), (0, 0.4)], 24)
    bar = car.world.add_hull(shape.vertices, shape.triangles, (0, 0, -5), kinematic=True)
    for samples in (7, 13, 41):
        car.set("deformation.arc_samples", samples)
        found = []
        for degrees in np.linspace(0, 25, 50, endpoint=False):
            bar.position = wheel.hub_position + towards(degrees) * 0.3
            studio.look_afresh()
            found.append(len(studio.contacts(wheel)) > 0)
        share = (2 * 0.012 / 0.3) / (np.radians(150) / (samples - 1))  # of the gap between rays
        assert np.mean(found) == pytest.approx(min(share, 1), abs=0.05)


@pytest.mark.parametrize(("rows", "is_found"), [(3, False), (5, True)])
def test_more_lateral_rows_find_a_stone_between_two(studio, rows, is_found):
    car = hover(studio, settings={"deformation.lateral_rows": rows})
    wheel = car.wheels[0]
    top = wheel.hub_position + np.array([0, 0.04, 0.03 - wheel.radius])
    low, high = top - (0.06, 0.015, 0.1), top + np.array([0.06, 0.015, 0])
    add_block(car.world, low, high)
    studio.look_afresh()
    assert (inside_block(studio.vertices(wheel), low, high).max() < 2 * MM) == is_found
