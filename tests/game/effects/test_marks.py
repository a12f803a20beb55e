import math

import numpy as np
import pytest
from panda3d.core import PNMImage

import physics
from game.effects.emission import emit
from game.effects.flight import place_particles
from game.effects.hearing import listen
from game.effects.strips import lay_marks
from physics.ground.effects import MarkMode, Marks
from physics.recording.touches import list_touches
from tests.support import add_car

STRENGTH = 12  # column
INK = {"mode": "pressure_only", "texture": "rubber", "colour": [0, 0, 0], "opacity": 1}


def inked(**marks):
    """Concrete that any tyre marks."""
    return {"marks": {"ink": INK | marks}, "material": {"concrete": {"marks": "ink"}}}


def segments(rig, material):
    return rig.effects.marks.segments(rig.world.ground.named(material).marks)


def ends(segments):
    return segments[:, :2, :3].mean(axis=1), segments[:, 2:, :3].mean(axis=1)


def lengths(segments):
    tails, heads = ends(segments)
    return np.linalg.norm(heads - tails, axis=1)


def darkening(rig, points, *view, **options):
    """The share of each point's brightness that marks take away."""
    marked = rig.picture(*view, **options)
    node = rig.scene.root.find("**/marks")
    node.hide()
    clean = rig.picture(*view, **options)
    node.show()
    taken = 1 - marked.sum(axis=2) / np.maximum(clean.sum(axis=2), 1)
    return np.array([taken[rig.pixel_of(point)] for point in points])


def test_tarmac_is_marked_by_a_skid_and_not_by_rolling(rig_on):
    rig = rig_on(speed=20)
    rig.run(0.5)
    assert len(segments(rig, "asphalt")) == 0
    rig.car.controls.brake = 1
    rig.run(1.5)
    x = rig.car.position[0] - 6
    on, between = darkening(rig, [(x, 0.78, 0), (x, 0, 0)], (x, -3, 6), (x, 0, 0))
    assert on > 0.3
    assert between == 0


def test_a_strip_is_unbroken_as_wide_as_the_tyre_and_cut_at_min_distance(rig_on):
    rig = rig_on("concrete", ground=inked(min_distance=0.7, ground_offset=0.02), speed=5)
    for wheel in rig.car.wheels:
        wheel.set("tyre.width", 0.3)
    rig.run(1)
    laid = segments(rig, "concrete")
    left = laid[laid[:, 0, 1] > 0]
    starts = [each for each in left if not (left[:, 2:, :3] == each[:2, :3]).all(axis=(1, 2)).any()]
    assert len(starts) == 2  # front and rear
    assert np.linalg.norm(laid[:, 1, :3] - laid[:, 0, :3], axis=1) == pytest.approx(0.3, abs=1e-4)
    assert laid[:, :, 2] == pytest.approx(0.02, abs=1e-3)
    assert (lengths(laid) < 0.7).sum() <= 4  # those still being stretched
    assert lengths(laid).max() < 0.7 + 5 / 60 + 0.01


def test_a_sideways_slide_leaves_a_strip_of_full_width(rig_on):
    rig = rig_on()
    rig.car.velocity = (0, 8, 0)
    rig.run(0.4)
    laid = segments(rig, "asphalt")
    assert np.abs(laid[:, 3, 0] - laid[:, 2, 0]).min() > 0.9 * rig.car.wheels[0].width


@pytest.mark.parametrize("boost", [0, 1.5])
def test_pressure_boost_darkens_a_mark_with_load(rig_on, boost):
    rig = rig_on("concrete", ground=inked(opacity=0.3, pressure_boost=boost), speed=5)
    rig.world.gravity = (0, 0, -1.4 * 9.81)
    rig.run(3)
    pressure = np.mean([wheel.load / wheel.nominal_load for wheel in rig.car.wheels])
    assert pressure > 1.2
    darkness = segments(rig, "concrete")[-8:, 2, STRENGTH].mean()
    assert darkness == pytest.approx(0.3 * (1 + boost * (pressure - 1)), rel=0.05)


def test_a_skid_is_darker_under_the_axle_that_braking_loads(rig_on):
    ground = inked(mode="pressure_and_skid", opacity=0.4, pressure_boost=0.8)
    rig = rig_on("concrete", ground=ground, settings={"axle.rear.track": 1.2}, speed=30)
    rig.car.controls.brake = 1
    rig.run(1.5)
    laid = segments(rig, "concrete")[-8:]
    is_front = np.abs(ends(laid)[1][:, 1]) > 0.7
    for wheel, own in zip(rig.car.wheels[::2], (is_front, ~is_front), strict=True):
        expected = 0.4 * (1 + 0.8 * (wheel.load / wheel.nominal_load - 1))
        assert laid[own, 2, STRENGTH] == pytest.approx(expected, rel=0.02)
    assert laid[is_front, 2, STRENGTH].min() > 2 * laid[~is_front, 2, STRENGTH].max()


def test_a_faster_skid_is_darker(rig_on):
    rig = rig_on(speed=12)
    rig.car.controls.brake = 1
    rig.run(2)
    laid = segments(rig, "asphalt")
    front = laid[ends(laid)[1][:, 0].argsort()][-20:, 2, STRENGTH]
    assert front[:6].mean() > 1.3 * front[-2:].mean()


@pytest.mark.parametrize("shift", [(0, 0.4, 0), (0, 60, 0)])
def test_a_teleport_never_joins_two_marks(rig_on, shift):
    rig = rig_on("snow", speed=8)
    rig.run(0.5)
    rig.car.teleport(rig.car.position + shift, speed=8)
    rig.run(0.5)
    tails, heads = ends(segments(rig, "snow"))
    assert (heads[:, 1] > 0.78 + shift[1] - 0.05).any()
    assert np.abs(heads - tails)[:, 1].max() < 0.05


def test_a_strip_ends_in_the_air_and_at_a_change_of_material(rig_on):
    mud = '[[pad]]\nposition = [60, 0, 0.002]\nsize = [100, 20]\nmaterial = "mud"'
    rig = rig_on("snow", mud, speed=10)
    rig.run(1.6)
    assert segments(rig, "snow")[:, :, 0].max() < 10.2
    assert segments(rig, "mud")[:, :, 0].min() > 9.4
    rig.car.velocity = rig.car.velocity + np.array([0, 0, 5])
    rig.run(1.5)
    laid = segments(rig, "mud")
    assert np.diff(np.sort(laid[:, 0, 0])).max() > 2
    assert lengths(laid).max() < 0.5


def test_marks_follow_bumps_even_at_speed(rig_on):
    bumps = "[[bumps]]\nposition = [6, 0, 0]\ncount = 1\nlength = 2\nheight = 0.03\n"
    ground = inked(min_distance=0.1, ground_offset=0)
    rig = rig_on("concrete", bumps + 'material = "concrete"', ground, speed=30)
    rig.run(0.6)
    middles = segments(rig, "concrete")[:, :, :3].mean(axis=1)
    over = middles[(middles[:, 0] > 6) & (middles[:, 0] < 8)]
    assert over[:, 2].max() > 0.02
    assert over[:, 2] == pytest.approx(0.03 * np.sin(np.pi * (over[:, 0] - 6) / 2) ** 2, abs=0.003)


def test_no_mark_hangs_in_the_air_before_a_kerb(rig_on):
    kerb = '[[kerb]]\nposition = [4, 0, 0]\nheight = 0.12\nmaterial = "concrete"'
    rig = rig_on("concrete", kerb, inked(), speed=5)
    rig.run(1.6)
    heights = segments(rig, "concrete")[:, :, 2].mean(axis=1)
    assert heights.max() > 0.11
    assert np.minimum(heights, np.abs(heights - 0.12)).max() < 0.02


def test_the_ring_keeps_max_marks_and_fades_the_oldest(rig_on):
    rig = rig_on("concrete", ground=inked(max_marks=200, fade_out_range=0.6), speed=12)
    rig.run(4)
    laid = segments(rig, "concrete")
    assert len(laid) == 200
    first, last = laid[:, 0, 0].min(), rig.car.position[0] - 3
    points = [(x, 0.79, 0) for x in (first - 1, first + 2, first + 6, last)]
    middle = (first + last) / 2
    gone, faint, fading, fresh = darkening(rig, points, (middle, -1, 26), (middle, 0, 0))
    assert gone == 0
    assert 0 < faint < fading < fresh


@pytest.mark.parametrize("share", [0.3, 0.8])
def test_marks_fade_evenly_over_the_fade_out_range(rig_on, tmp_path, share):
    image = PNMImage(8, 8)
    image.fill(1)
    image.write(str(tmp_path / "plain.png"))

    def profile(share):
        ground = inked(texture="plain.png", max_marks=240, fade_out_range=share, pressure_boost=0)
        rig = rig_on("concrete", ground=ground, settings={"axle.rear.track": 1.0}, speed=12)
        rig.run(2)
        rig.pose((0, -1, 30), rig.car.position)
        rig.scene.views[rig.car].node.hide()
        laid = segments(rig, "concrete")
        middles = laid[:, :, :3].mean(axis=1)
        own, x = (middles[:, 1] > 0.7) & (lengths(laid) > 0.25), middles[:, 0].mean()
        ages = (np.flatnonzero(own) + 0.5) / len(laid)
        return ages, darkening(rig, middles[own], (x, -1, 30), (x, 0, 0))

    (ages, faded), (_, whole) = profile(share), profile(0)
    expected = np.minimum(ages / share, 1)
    assert (1 - faded / whole).sum() == pytest.approx((1 - expected).sum(), rel=0.07)
    assert faded / whole == pytest.approx(expected, abs=0.15)


def test_marks_on_a_moving_body_go_with_it_and_go_when_it_does(rig_on):
    rig = rig_on(ground=inked())
    deck = rig.world.add_box((24, 8, 0.4), (0, 0, 0.5), kinematic=True, material="concrete")
    rig.car.teleport((-8, 0, 2), speed=10)
    rig.run(1)
    rig.car.teleport((0, -60, 0))
    deck.velocity, deck.angular_velocity = (0, 20, 0), (0, 0, math.pi / 2)
    rig.run(1)
    view = (0, 19, 14), (0, 20, 0)
    on, between = darkening(rig, [(0.79, 18, 0.7), (0, 18, 0.7)], *view)
    assert on > 0.5
    assert between == 0
    rig.world.remove(deck)
    rig.world.add_box((24, 8, 0.4), (0, 20, 0.5), material="concrete")
    rig.run(0.05)
    assert darkening(rig, [(0.79, 18, 0.7), (-2, 20.79, 0.7)], *view).max() == 0


@pytest.mark.parametrize("distance", [8, 600])
def test_marks_do_not_fight_a_slope_for_depth_near_or_far(rig_on, distance):
    slope = '[[slope]]\nposition = [4, 0, 0]\ngrade = 0.2\nheight = 9\nmaterial = "concrete"'
    rig = rig_on("concrete", slope, inked(ground_offset=0), position=(12, 0, 9), speed=15)
    rig.run(1.5)
    tails, _ = ends(segments(rig, "concrete"))
    points = tails[(np.abs(tails[:, 0] - 18) < 1.5) & (tails[:, 1] > 0)]
    eye = points.mean(axis=0) + distance * np.array([-0.8, 0, 0.6])
    taken = darkening(rig, points, eye, points.mean(axis=0), math.degrees(7 / distance))
    assert len(taken) > 10
    assert taken.min() > 0.4


def test_a_mark_is_lit_like_the_ground_and_does_not_outrun_its_tyre(rig_on):
    rig = rig_on("concrete", ground=inked(colour=[1, 1, 1]), speed=30)
    rig.world.add_box((6, 30, 0.1), (6, 0, 3))  # a roof, for its shadow
    rig.run(0.6)
    tails, _ = ends(segments(rig, "concrete"))
    image = rig.picture((9, -12, 2.5), (9, 0, 0), 80)
    light = [image[rig.pixel_of(p)].sum() for p in tails if 2 < p[0] < 14 and p[1] < 0]
    assert min(light) < 0.85 * max(light)

    ahead = rig.car.wheels[1].contact_point - (0.15, 0, 0)
    rig.scene.views[rig.car].node.hide()
    view = ahead + np.array([0, -1, 5]), ahead
    assert darkening(rig, [ahead], *view, blend=1.0) < -0.05
    assert darkening(rig, [ahead], *view, blend=0.0) == 0


def test_a_users_texture_shows_its_start_once_and_then_repeats(rig_on, tmp_path):
    image = PNMImage(8, 64)
    image.fill(0, 0, 1)
    for y in range(32, 64):  # the bottom is where a strip starts
        for x in range(8):
            image.set_xel(x, y, 1, 0, 0)
    image.write(str(tmp_path / "two.png"))
    ground = inked(texture="two.png", texture_offset_y=0.5, texture_length=4, colour=[1, 1, 1])
    rig = rig_on("concrete", ground=ground, speed=12)
    rig.run(1.6)
    picture = rig.picture((6, -1, 22), (6, 0, 0))
    is_red = [picture[rig.pixel_of((x, 0.79, 0))].argmax() == 0 for x in (-0.4, 1.1, *range(4, 13))]
    assert is_red == [True] + [False] * 10


@pytest.mark.parametrize("cut", [0, 0.4])
def test_a_texture_repeats_from_its_cut(rig_on, tmp_path, cut):
    image = PNMImage(8, 64)
    image.fill(0, 0, 1)
    for y, x in np.ndindex(16, 8):  # the last quarter of its length
        image.set_xel(x, y, 1, 0, 0)
    image.write(str(tmp_path / "band.png"))
    ground = inked(texture="band.png", texture_offset_y=cut, texture_length=4, colour=[1, 1, 1])
    rig = rig_on("concrete", ground=ground, settings={"axle.rear.track": 1.0}, speed=12)
    start = rig.car.wheels[0].hub_position[0]
    rig.run(2)
    picture, along = rig.picture((9, -1, 22), (9, 0, 0)), np.arange(1, 13.5, 0.02)
    red, _, blue = np.array([picture[rig.pixel_of((start + x, 0.78, 0))] for x in along]).T
    bands = along[1:][np.diff((red > blue).astype(int)) > 0]
    assert bands == pytest.approx(np.arange(3, 13.5, 4 * (1 - cut)), abs=0.2)


def test_marks_can_be_switched_off_for_one_vehicle_or_all_and_wiped(rig_on):
    rig = rig_on("snow", speed=8)
    add_car(rig.world, position=(0, 20, 0), speed=8)
    rig.console.execute("effects.vehicle marks off")
    rig.run(0.5)
    assert segments(rig, "snow")[:, :, 1].min() > 15
    rig.console.execute("effects.vehicle marks on; effects.clear; effects.marks off")
    rig.run(0.2)
    assert len(segments(rig, "snow")) == 0
    rig.console.execute("effects.marks on")
    rig.run(0.2)
    assert segments(rig, "snow")[:, :, 1].min() < 0
    with pytest.raises(physics.SettingError, match="Did you mean 'marks'"):
        rig.effects.switch(rig.car, "mark", False)


def test_restoring_a_snapshot_wipes_what_has_not_happened_yet(rig_on):
    rig = rig_on("snow", speed=8)
    snapshot = rig.world.snapshot()
    rig.run(1)
    rig.world.restore(snapshot)
    rig.run(0.1)
    assert segments(rig, "snow")[:, :, 0].max() < 2.5


def test_a_damaged_texture_is_named_and_the_level_still_runs(rig_on, tmp_path):
    (tmp_path / "torn.png").write_bytes(b"\x89PNG")
    with pytest.warns(physics.SimulationWarning, match=r"torn\.png: a damaged image"):
        rig = rig_on("concrete", ground=inked(texture="torn.png"), speed=8)
    rig.run(0.8)
    assert darkening(rig, [(1, 0.79, 0)], (1, -1, 6), (1, 0, 0)) > 0.3


def test_a_resolver_can_bring_new_marks_in_mid_drive_and_nothing_compiles(rig_on):
    rig = rig_on(speed=8)
    kernels = list_touches, lay_marks, emit, place_particles, listen
    assert [len(each.signatures) for each in kernels] == [1] * 5
    dust = rig.world.ground.named("gravel").particles
    ink = Marks(mode=MarkMode.PRESSURE_ONLY, max_marks=600)
    tar = physics.Material("tar", marks=ink, particles=dust)
    rig.world.resolver = physics.Resolver(lambda *_: tar, each_tick=True)
    for lane in range(1, 5):
        add_car(rig.world, position=(0, 5 * lane, 0), speed=8)
    rig.run(0.8)
    rig.effects.switch(rig.car, "particles", False)
    along = [(x / 4, 0.79, 0) for x in range(-2, 11)]  # a puff of dust can hide any one point
    assert darkening(rig, along, (1, -1, 6), (1, 0, 0), blend=1).mean() > 0.2
    assert [len(each.signatures) for each in kernels] == [1] * 5
