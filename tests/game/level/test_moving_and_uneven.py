import numpy as np
import pytest

import physics
from game.level import Machinery, load_level
from game.level.laps import LapTimer
from game.level.parts import Lap
from physics.settings import SettingError

PAD = "[[pad]]\nposition = [0, 0, -0.04]\nsize = [600, 600]\n"
SQUARE = "points = [[-90, -90], [90, -90], [90, 90], [-90, 90]]"


@pytest.fixture
def build(tmp_path):
    def build(kind, settings=""):
        (tmp_path / "level.toml").write_text(f"{PAD}[[{kind}]]\nposition = [0, 0, 0]\n{settings}")
        world = physics.World()
        load_level(tmp_path / "level.toml").add_to(world)
        return world

    return build


def down(world, x, y):
    starts = np.column_stack(np.broadcast_arrays(np.atleast_1d(x), y, 50.0))
    hits = world.cast_rays(starts, starts - (0, 0, 100))
    assert not hits.is_back.any()
    return hits


def run(world, seconds):
    machinery = Machinery(world)
    for _ in range(round(60 * seconds)):
        machinery.update()
        world.step()


@pytest.mark.parametrize(("roughness", "density"), [("a", 16e-6), ("d", 1024e-6)])
def test_a_rough_road_has_the_spectrum_of_its_class(build, roughness, density):
    world = build("rough_road", f'length = 240\nroughness = "{roughness}"')
    z = down(world, np.arange(10, 230, 0.05), 0.3).point[:, 2]
    window, waves = np.hanning(len(z)), np.fft.rfftfreq(len(z), 0.05)
    spectrum = 2 * 0.05 * abs(np.fft.rfft((z - z.mean()) * window)) ** 2 / (window**2).sum()
    band = (waves > 0.2) & (waves < 1)
    assert (spectrum * (waves / 0.1) ** 2)[band].mean() == pytest.approx(density, rel=0.2)


def test_potholes_lie_under_each_side_in_turn(build):
    world = build("potholes", "length = 24\ndepth = 0.08")
    z = [down(world, [6, 10, 14, 18], y).point[:, 2] for y in (0.78, -0.78)]
    assert np.array(z) == pytest.approx(0.08 * np.array([[0, 1, 0, 1], [1, 0, 1, 0]]), abs=0.003)


def test_a_twist_track_lifts_one_side_where_it_drops_the_other(build):
    world = build("twist", "height = 0.3\nwavelength = 6")
    left, right = (down(world, [13.5, 16.5], y).point[:, 2] for y in (0.8, -0.8))
    assert [*left, *right] == pytest.approx([0.3, 0, 0, 0.3], abs=0.005)


def test_a_circuit_has_kerbs_and_gravel_outside_a_bend_and_is_banked_at_one(build):
    world = build("circuit", f"{SQUARE}\nwidth = 10\nbank_deg = 20\nbank_at = [70, 70]")
    # A corner is rounded to a parabola, which passes a quarter of 90 m inside it on each axis.
    out = 67.5 + np.array([0, 5.5, 10]) / np.sqrt(2)
    tags = [world.ground.surface(tag)[1] for tag in down(world, -out, -out).tag]
    assert tags == ["asphalt", "kerb", "gravel"]
    normal = down(world, 67.5, 67.5).normal[0]
    assert np.degrees(np.arccos(normal[2])) == pytest.approx(20, abs=0.5)
    assert normal[0] < 0


def test_a_lift_keeps_its_timetable_through_a_rewind(build):
    world = build("lift", "height = 2\npause = 1\nseconds = 2")
    (deck,), heights = world.bodies, []
    start = world.snapshot()
    for _ in range(6):
        run(world, 1)
        heights.append(deck.position[2] - 0.2)
    assert heights == pytest.approx([0, 1, 2, 2, 1, 0], abs=1e-6)
    world.restore(start)
    run(world, 2)
    assert deck.position[2] == pytest.approx(1.2)


@pytest.mark.parametrize(("x", "sign"), [(-2, 1), (2, -1)])
def test_a_seesaw_goes_down_at_the_end_that_the_car_is_on(build, x, sign):
    world = build("seesaw", "length = 16\nheight = 0.8")
    plank = world.bodies[0]
    world.add_vehicle(physics.load_vehicle("sedan"), (x, 0, 2)).controls.brake = 1
    run(world, 3)
    assert plank.rotation[2, 0] == pytest.approx(sign * 0.8 / 8, abs=1e-4)


def test_traffic_queues_behind_a_vehicle_that_is_not_of_it(build):
    world = build("traffic", f"{SQUARE}\ncount = 12\nspeed_kmh = 25")
    first, *rest = world.vehicles
    place = rest[0].position, rest[0].heading
    for each in rest:
        world.remove(each)
    parked = world.add_vehicle(physics.load_vehicle("truck"), *place)
    parked.controls.brake, stood, machinery = 1.0, parked.position, Machinery(world)
    for _ in range(1200):
        machinery.update()
        world.step()
    assert abs(first.speed) < 0.05
    assert np.linalg.norm(first.position - stood) < 12
    assert parked.position == pytest.approx(stood, abs=0.02)


def test_traffic_goes_on_when_one_of_it_is_removed(build):
    world = build("traffic", f"{SQUARE}\ncount = 3\nspeed_kmh = 18")
    machinery = Machinery(world)
    for tick in range(400):
        if tick == 30:
            world.remove(world.vehicles[1])
        machinery.update()
        world.step()
    assert [each.speed for each in world.vehicles] == pytest.approx([5, 5], abs=0.3)


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        ("traffic", f"{SQUARE}\ncount = 500", r"traffic\[1\].count: the loop has room for"),
        ("traffic", f'{SQUARE}\nmodels = ["trailer"]', "does not steer"),
        ("vehicle", 'model = "gone.toml"', r"vehicle\[1\].model: .*gone.toml: no such file"),
        ("track", SQUARE, "leaves the terrain"),
        ("seesaw", "height = 9", "too steep"),
    ],
)
def test_a_piece_that_cannot_be_built_says_why(build, kind, settings, message):
    with pytest.raises(SettingError, match=message):
        build(kind, settings)


@pytest.mark.parametrize(("way", "cut", "lap"), [(1, 1.0, 20.0), (-1, 1.0, None), (1, 0.5, None)])
def test_only_a_whole_lap_in_the_right_direction_is_timed(way, cut, lap):
    turn = np.linspace(0, 2 * np.pi, 300)
    timer = LapTimer([Lap((0, 0, 0), 0, 100 * np.column_stack([np.cos(turn), np.sin(turn)]), 10)])
    for time in np.arange(-1, 22, 0.07):
        angle, radius = way * 2 * np.pi * time / 20, 100 * (cut if 6 < time < 14 else 1)
        timer.update(time, radius * np.cos(angle), radius * np.sin(angle))
    assert timer.best == timer.last == pytest.approx(lap, abs=1e-3)
