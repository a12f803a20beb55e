"""Rim and tread against the true obstacle, in every frame of a hit."""

import numpy as np
import pytest

from game.render.deformation.budget import BudgetSettings
from game.render.deformation.report import explain
from tests.game.render.deformation.crossing import Block, Crossing, Log

MM = 0.001
WIDE_MARGIN = {"deformation.rubber_margin": 0.05}  # the solid rim alone stays about 16 mm off a log
RADIUS, WRAP = 2, 3
PACES = [(5, 30), (15, 144), (29, 60), (29, 240), (50, 75), (90, 144), (150, 240)]  # km/h, Hz


def assert_clear(frames):
    assert max(seen.rim_shortfall for seen in frames) < 2 * MM
    assert max(seen.tread_inside for seen in frames) < 5 * MM


def why(studio):
    return explain(studio.scene.tyres, 0, BudgetSettings())


@pytest.mark.parametrize(
    "obstacle",
    [Log(0.1), Log(0.06), Log(0.06, yaw=0.5), Log(0.01), Block(0.12, 5), Block(0.15, 0.2)],
    ids=str,
)
def test_rim_and_tread_stay_out_of_an_obstacle_at_any_speed_and_frame_rate(studio, obstacle):
    for kmh, rate in PACES:
        assert_clear(list(Crossing(studio, obstacle, kmh).watch(rate)))


@pytest.mark.parametrize(
    ("name", "obstacle"),
    [
        ("coupe", Log(0.06)),
        ("hatch", Block(0.12, 5)),
        ("offroader", Log(0.16)),
        ("truck", Log(0.16)),
    ],
    ids=str,
)
def test_every_vehicles_rim_keeps_its_margin_in_a_hit_that_needs_the_push(studio, name, obstacle):
    frames = [
        seen for kmh in (50, 110) for seen in Crossing(studio, obstacle, kmh, name).watch(240)
    ]
    assert min(seen.unpushed for seen in frames) < 15 * MM
    assert_clear(frames)


def test_a_log_that_is_a_body_is_met_where_it_is_drawn(studio):
    for kmh, rate in PACES:
        assert_clear(list(Crossing(studio, Log(0.1), kmh, as_body=True).watch(rate)))


def landing(studio, rate, settings=None, name="sedan"):
    drop = Crossing(studio, None, 50, name, settings)
    drop.car.position = drop.car.position + np.array([0, 0, 0.5])
    drop.car.velocity = drop.car.velocity - (0, 0, 9)
    return [drop.measure(drop.car.wheels[0]) for _ in drop.frames(rate, 0.3)]


@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.parametrize("name", ["sedan", "coupe"])
def test_rim_and_tread_stay_above_the_ground_in_a_hard_landing(studio, rate, name):
    frames = landing(studio, rate, name=name)
    assert min(seen.unpushed for seen in frames) < 45 * MM
    assert_clear(frames)


def test_a_slow_dent_lags_into_the_ground_but_never_delays_the_push(studio):
    frames = landing(studio, 240, {"deformation.depth_grow_speed": 0.05}, "coupe")
    assert max(seen.tread_inside for seen in frames) > 30 * MM
    assert max(seen.push for seen in frames) > 3 * MM
    assert max(seen.rim_shortfall for seen in frames) < 2 * MM


def test_the_push_ends_with_the_obstacle_however_slowly_the_dent_fades(studio):
    settings = WIDE_MARGIN | {"deformation.depth_fade_speed": 0.01}
    frames = list(Crossing(studio, Log(0.1), 90, settings=settings).watch(240))
    assert max(seen.push for seen in frames) > 20 * MM
    assert all(seen.push == 0 for seen in frames if seen.unpushed > 52 * MM)


@pytest.mark.parametrize("margin", [0.02, 0.035, 0.05])
def test_the_rim_comes_exactly_as_near_as_the_rubber_margin(studio, margin):
    crossing = Crossing(studio, Log(0.08), 90, settings={"deformation.rubber_margin": margin})
    assert min(seen.rim for seen in crossing.watch(240)) == pytest.approx(margin, abs=2 * MM)


def test_the_solid_rim_needs_no_push_to_keep_a_margin_of_zero(studio):
    crossing = Crossing(studio, Log(0.08), 90, settings={"deformation.rubber_margin": 0})
    frames = list(crossing.watch(240))
    assert 0 <= min(seen.rim for seen in frames) < 20 * MM
    assert max(seen.push for seen in frames) < MM


def test_a_larger_rim_radius_override_keeps_the_real_rim_that_much_further_off(studio):
    settings = {"deformation.rim_radius_override": 0.216 + 0.03}
    frames = Crossing(studio, Log(0.08), 90, settings=settings).watch(240)
    assert min(seen.rim for seen in frames) == pytest.approx(0.02 + 0.03, abs=2 * MM)


@pytest.mark.parametrize("most", [0, 0.015])
def test_the_push_stops_at_its_limit_and_the_console_says_so_after_the_hit(studio, most):
    crossing = Crossing(studio, Log(0.1), 90, settings=WIDE_MARGIN | {"deformation.max_push": most})
    frames = list(crossing.watch(240))
    assert max(seen.rim - seen.unpushed for seen in frames) == pytest.approx(most, abs=MM)
    studio.run(1)
    before, _, after = why(studio).partition("the rim's margin fell short by ")
    assert float(before.split()[-3]) == pytest.approx(1, abs=0.15)  # s ago
    missing = 0.05 - min(seen.rim for seen in frames)
    assert float(after.split()[0]) * MM == pytest.approx(missing, abs=2 * MM)
    assert "raise deformation.max_push" in after


def test_a_hit_that_kept_its_margin_leaves_no_complaint(studio):
    list(Crossing(studio, Log(0.06), 90).watch(240))
    assert "raise" not in why(studio)


@pytest.mark.parametrize("radius", [0.004, 0.01, 0.015, 0.02, 0.025])
@pytest.mark.parametrize(("yaw", "facets"), [(0, 16), (0.4, 32)])
def test_a_thin_pipe_has_the_least_radius_in_every_frame_of_a_crossing(studio, radius, yaw, facets):
    pipe, settings = Log(radius, 0, yaw, facets), {"deformation.min_obstacle_radius": 0.05}
    crossing = Crossing(studio, pipe, 3, settings=settings, lead=0.4)
    wheel, pressed = crossing.car.wheels[0], 0
    for _ in crossing.frames(144, 0.8):
        x, _, z = np.array(studio.view(wheel).node.get_pos(studio.base.render)) - crossing.origin
        if pipe.distance(x, z) < wheel.radius - 4 * MM:
            contacts, pressed = studio.contacts(wheel), pressed + 1
            assert contacts[:, RADIUS].max() == pytest.approx(0.05, abs=2 * MM)
    assert pressed > 40
