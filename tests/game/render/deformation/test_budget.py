"""Which tyres deform, and how they move from frame to frame. No window is needed."""

from dataclasses import replace

import numpy as np
import pytest

from game.bench.deformation import measure_deformation
from game.formats.mesh import extruded, turned
from game.render.deformation.budget import BudgetSettings, Refusal, Scope
from game.render.deformation.report import contact_points, explain
from game.render.deformation.tyres import Tyres
from game.render.poses import Poses
from game.render.viewpoint import Viewpoint
from tests.support import add_car, flat_world, rotation_about, run

DEPTH = 1


class Watcher:
    """A camera that looks along +x, with a field of view of 90 degrees."""

    def __init__(self, world, viewer, may_push=True, **settings):
        self.world, self.viewer, self.settings = world, viewer, BudgetSettings(**settings)
        self.poses = Poses(world)
        self.tyres = Tyres(self.poses.readout, may_push)
        self.eye, self.axes = np.array([0.0, 0, 0.3]), np.eye(3)
        self.frame()

    def frame(self, dt=1 / 60, blend=1.0):
        pose, view = self.poses.at(blend), Viewpoint(self.eye, self.axes, (1.0, 1.0))
        self.tyres.update(pose.hubs, pose.wheel_axes, dt, self.viewer, view, self.settings)

    def run(self, seconds):
        for _ in range(round(seconds * 60)):
            self.world.step()
            self.poses.capture()
            self.frame()

    def set(self, **changes):
        self.settings = replace(self.settings, **changes)
        self.frame()

    def of(self, car):
        return list(self.tyres.readout.wheel_indices[car])

    def why(self, car):
        return explain(self.tyres, self.of(car)[0], self.settings)

    @property
    def tiers(self):
        return self.tyres.rows["tier"]

    @property
    def dents(self):
        return self.tyres.buffers[..., DEPTH].max(axis=1)

    @property
    def distances(self):
        return np.linalg.norm(self.poses.at(1).hubs - self.eye, axis=1)


def crowd():
    """Forty cars in a spiral round the origin, from 7 to 50 m out."""
    world = flat_world(sleep=True)
    for number in range(40):
        place = (7 + 1.1 * number) * np.array([np.cos(2.4 * number), np.sin(2.4 * number), 0])
        add_car(world, position=place, heading=number).controls.brake = 1
    return world


@pytest.fixture(scope="module")
def parked_crowd():
    world = crowd()
    run(world, 1)
    return world


def parked(settings=None, **budget):
    world = flat_world(sleep=True)
    car = add_car(world, settings)
    car.controls.brake = 1
    run(world, 2)
    return Watcher(world, car, **budget), car


def test_the_cap_goes_to_the_rig_then_to_the_nearest_tyres_on_screen(parked_crowd):
    viewer = parked_crowd.vehicles[-1]  # outside the radius
    watcher = Watcher(parked_crowd, viewer)
    granted, hubs, distances = watcher.tiers >= 0, watcher.poses.at(1).hubs, watcher.distances
    assert granted.sum() == 30
    assert granted[watcher.of(viewer)].all()
    seen = np.flatnonzero((abs(hubs[:, 1]) - hubs[:, 0] < 0.33 * 2**0.5) & (distances < 40))
    assert len(seen) > 26
    nearest = seen[np.argsort(distances[seen])][:26]
    assert set(np.flatnonzero(granted)) == {*nearest, *watcher.of(viewer)}
    assert ((watcher.dents > 0.01) == granted).all()
    assert (watcher.tyres.buffers[~granted] == 0).all()


def test_tyres_off_screen_share_what_is_left_by_distance(parked_crowd):
    watcher = Watcher(parked_crowd, parked_crowd.vehicles[0], max_wheels=60)
    hidden, distances = watcher.tyres.rows["unseen_time"] > 1, watcher.distances
    granted = watcher.tiers >= 0
    assert granted[~hidden & (distances < 40)].all()
    assert distances[hidden & granted].max() < distances[hidden & ~granted].min()


@pytest.mark.parametrize("tolerance", [0.5, 3])
def test_a_tyre_keeps_its_place_for_the_tolerance_after_it_leaves_the_screen(
    parked_crowd, tolerance
):
    budget = {"max_wheels": 20, "update_interval": 0, "on_screen_tolerance": tolerance}
    watcher = Watcher(parked_crowd, parked_crowd.vehicles[0], **budget)
    on_screen = watcher.tiers >= 0
    watcher.axes = np.array([[0, 0, 1.0], [0, 1, 0], [-1, 0, 0]])  # at the sky
    watcher.frame(tolerance - 0.1)
    watcher.frame(0)
    assert ((watcher.tiers >= 0) == on_screen).all()
    watcher.frame(0.2)
    watcher.frame(0)
    assert watcher.distances[watcher.tiers >= 0].max() < watcher.distances[on_screen].max() - 2


def test_tiers_follow_distance_and_cast_their_numbers_of_rays(parked_crowd, monkeypatch):
    cast, cast_rays = [], parked_crowd.cast_rays
    spy = lambda starts, *rest: cast.append(len(starts)) or cast_rays(starts, *rest)  # noqa: E731
    monkeypatch.setattr(parked_crowd, "cast_rays", spy)
    watcher = Watcher(parked_crowd, parked_crowd.vehicles[0], max_wheels=999)
    expected = np.digitize(watcher.distances, [15, 30, 40])
    assert (watcher.tiers == np.where(expected == 3, -1, expected)).all()
    fine, middle, coarse = counts = tuple(np.bincount(expected)[:3])
    assert min(counts) > 0
    assert watcher.tyres.counts().by_tier == counts
    assert watcher.tyres.counts().rays == 39 * fine + 7 * middle + 3 * coarse
    assert cast == []  # the ground is one plane
    deflections = np.array([wheel.deflection for wheel in watcher.tyres.readout.wheels])
    assert watcher.dents[expected < 3] == pytest.approx(deflections[expected < 3], abs=0.001)


def test_the_rays_that_skip_bullet_on_flat_ground_meet_what_bullet_would_have():
    world = flat_world()
    car = add_car(world, speed=4, heading=0.2)
    car.controls.throttle = 0.15
    ramp = extruded([(3, 0), (6, 0.2), (9, 0.2)], -9, 9)  # it ends in a drop
    world.add_mesh(ramp.vertices, ramp.triangles)
    world.add_box((0.3, 9, 0.05), (13, 2, 0.025))
    watcher, skipped = Watcher(world, car), []
    for _ in range(240):
        watcher.run(1 / 60)
        tyres = watcher.tyres
        count = tyres.rows["ray_count"].sum()
        found = world.cast_rays(*tyres._segments[:count].swapaxes(0, 1), car)
        assert tyres._hits[:count, 0] == pytest.approx(found.fraction, abs=1e-5)
        assert tyres._hits[:count, 1:][found.hit] == pytest.approx(found.normal[found.hit])
        skipped.append(tyres.rows["is_flat"].mean())
    assert car.position[0] > 15
    assert 0.2 < np.mean(skipped) < 0.9


def test_each_scope(parked_crowd):
    viewer = parked_crowd.vehicles[3]
    watcher = Watcher(parked_crowd, viewer, scope=Scope.RIG_ONLY)
    assert np.flatnonzero(watcher.tiers >= 0).tolist() == watcher.of(viewer)
    watcher.set(scope=Scope.UNLIMITED)
    assert (watcher.tiers == 0).all()
    watcher.set(enable=False)
    assert watcher.dents.max() > 0  # they relax, and do not pop
    watcher.frame(0.1)
    assert (watcher.tyres.buffers == 0).all()
    assert watcher.tyres.counts().rays == 0


@pytest.mark.parametrize("scope", [Scope.RIG_ONLY, Scope.BUDGETED])
def test_the_cap_never_excludes_the_rig_or_its_trailer(scope):
    world = flat_world()
    car, trailer = add_car(world, position=(60, 0, 0)), add_car(world, name="trailer")
    other = add_car(world, position=(6, 4, 0))
    world.hitch(car, trailer)
    watcher = Watcher(world, car, scope=scope, max_wheels=2)
    assert np.flatnonzero(watcher.tiers >= 0).tolist() == watcher.of(car) + watcher.of(trailer)
    assert (watcher.tiers[watcher.of(other)] < 0).all()


@pytest.mark.parametrize(("hysteresis", "slack"), [(0.15, 1.15), (-1, 1), (5, 1.9)])
@pytest.mark.parametrize("limits", [{}, {"lod1": 6, "lod2": 21, "radius": 45}])
def test_leaving_a_tier_or_the_radius_takes_further_than_entering(hysteresis, slack, limits):
    world = flat_world()
    car, viewer = add_car(world), add_car(world, position=(0, 500, 0))
    watcher = Watcher(world, viewer, hysteresis=hysteresis, update_interval=0, **limits)
    entering = np.array([*limits.values()] or [15, 30, 40])
    hub, steps = car.wheels[0].hub_position, np.arange(1.05, 90, 0.1)

    def changes(distances):
        tiers = []
        for distance in distances:
            watcher.eye = hub - (distance, 0, 0)
            watcher.frame()
            tiers.append(watcher.tiers[0])
        return sorted(distances[1:][np.diff(tiers) != 0])

    assert changes(steps) == pytest.approx(entering * slack, abs=0.11)
    assert changes(steps[::-1]) == pytest.approx(entering, abs=0.11)


@pytest.mark.parametrize("interval", [0.25, 2])
def test_the_budget_waits_for_its_interval(interval):
    watcher, _ = parked(update_interval=interval)
    watcher.eye = np.array([-25.0, 0, 0])
    watcher.frame(interval - 0.05)
    assert (watcher.tiers == 0).all()
    watcher.frame(0.06)
    assert (watcher.tiers == 1).all()


@pytest.mark.parametrize(
    ("disturb", "wakes"),
    [
        (lambda car: setattr(car, "position", car.position + np.array([0.008, 0, 0])), False),
        (lambda car: setattr(car, "position", car.position + np.array([0.012, 0, 0])), True),
        (lambda car: setattr(car.controls, "steer", 0.005), False),
        (lambda car: setattr(car.controls, "steer", 0.1), True),
        (lambda car: car.set("tyre.pressure_kpa", 200), True),
        (lambda car: car.set("cargo.mass", 600), True),
        (lambda car: car.set("deformation.max_deflection", 0.01), True),
        (lambda car: car.world.add_box((9, 9, 0.2), (0, 0, -0.0999), kinematic=True), True),
    ],
    ids=["8 mm", "12 mm", "0.2 degrees", "3 degrees", "pressure", "load", "profile", "ground"],
)
def test_a_settled_tyre_sleeps_until_something_changes(disturb, wakes):
    watcher, car = parked()
    watcher.run(0.2)
    assert (watcher.tyres.counts().asleep, watcher.tyres.counts().rays) == (4, 0)
    disturb(car)
    if not watcher.poses.readout.is_current():
        watcher.poses.catch_up()  # the wheels are the same, so the tyres can stay
    traced = False
    for _ in range(10):
        watcher.run(1 / 60)
        traced |= watcher.tyres.rows["tracing"][0]
    assert traced == wakes


@pytest.mark.parametrize("share", [0.9, 1.1])
@pytest.mark.parametrize(("distance", "degrees"), [(0.003, 4), (0.05, 0.2)])
def test_a_tyre_wakes_at_the_distance_and_the_angle_that_are_set(distance, degrees, share):
    for shift, turn in [(share * distance, 0), (0, share * degrees)]:
        watcher, car = parked(sleep_distance=distance, sleep_angle=np.radians(degrees))
        watcher.run(0.2)
        pose, view = watcher.poses.at(1), Viewpoint(watcher.eye, watcher.axes, (1.0, 1.0))
        hubs, axes = (
            pose.hubs + np.array([shift, 0, 0]),
            pose.wheel_axes @ rotation_about("z", turn),
        )
        watcher.tyres.update(hubs, axes, 1 / 60, car, view, watcher.settings)
        assert watcher.tyres.counts().asleep == (4 if share < 1 else 0)


def test_a_negative_sleep_distance_never_sleeps():
    watcher, _ = parked(sleep_distance=-1)
    watcher.run(0.5)
    assert watcher.tyres.counts().rays == 4 * 39


def test_no_scope_or_camera_changes_how_any_vehicle_moves():
    def paths(**budget):
        world = crowd()
        log = turned([(0.06, -60), (0.06, 60)], 24).moved((9, 0, 0))
        world.add_mesh(log.vertices, log.triangles)
        world.add_box((1, 3, 0.06), (11, 0, 0.03), mass=30)
        for number, car in enumerate(world.vehicles):
            car.controls.brake, car.controls.throttle, car.controls.steer = 0, 0.8, np.sin(number)
        watcher = Watcher(world, world.vehicles[0], **budget) if budget else None
        states = []
        for tick in range(100):
            if watcher:
                watcher.eye = np.array([tick * 0.3, 0, 2])
                watcher.run(1 / 60)
            else:
                world.step()
            states += [body.position.tobytes() + body.rotation.tobytes() for body in world.bodies]
        return states

    unwatched = paths()
    assert unwatched[0] != unwatched[-41]
    for scope in Scope:
        assert paths(scope=scope) == unwatched


def test_a_dent_grows_and_fades_at_its_speeds_and_keeps_its_slot():
    speeds = {"deformation.depth_grow_speed": 0.1, "deformation.depth_fade_speed": 0.05}
    watcher, car = parked(speeds, enable=False)
    watcher.settings = BudgetSettings()
    watcher.frame(0.05)
    assert watcher.dents == pytest.approx(0.005)
    watcher.frame(1)
    settled = watcher.tyres.buffers[0, 0, DEPTH]

    car.position = car.position + np.array([0, 0, 1])
    watcher.poses.snap()
    ahead = car.wheels[0].hub_position + 0.4 * np.array([np.sin(0.9), 0, -np.cos(0.9)])
    log = turned([(0.1, -0.3), (0.1, 0.3)], 32).moved(ahead)
    watcher.tyres.rows["traced_hub"][:] = watcher.poses.at(1).hubs  # as if it had risen slowly
    car.world.add_mesh(log.vertices, log.triangles)
    watcher.set(sleep_distance=-1)
    assert watcher.tyres.buffers[0, :2, DEPTH] == pytest.approx([settled - 0.05 / 60, 0.1 / 60])


@pytest.mark.parametrize(("sensitivity", "limit"), [(1, 2.5), (0.5, 2.5), (4, 1.2), (10, 10)])
def test_the_load_factor_follows_the_formula(sensitivity, limit):
    profile = {"deformation.load_sensitivity": sensitivity, "deformation.max_load_factor": limit}
    watcher, car = parked(profile)
    for index, wheel in enumerate(car.wheels):
        expected = np.clip(1 + sensitivity * (wheel.load / wheel.nominal_load - 1), 0, limit)
        assert watcher.tyres.strain(index)[0] == pytest.approx(expected)


def test_a_profile_can_differ_by_wheel_and_change_while_running():
    watcher, car = parked(sleep_distance=-1)
    car.wheels[2].set("deformation.arc_samples", 41)
    car.wheels[2].set("deformation.lateral_rows", 7)
    watcher.frame()
    assert watcher.tyres.rows["ray_count"].tolist() == [39, 39, 287, 39]
    assert watcher.dents[2] == pytest.approx(car.wheels[2].deflection, abs=0.001)


def sunk(profile, **options):
    """A car put 13 cm into the ground: further than its 11.4 cm sidewalls allow."""
    watcher, car = parked({"tyre.rim_radius": 0.216} | profile, **options)
    car.position = car.position - (0, 0, 0.13 - car.wheels[0].deflection)
    watcher.poses.snap()
    watcher.tyres.snap()
    watcher.frame()
    return watcher, car


@pytest.mark.parametrize(
    ("profile", "may_push", "push", "reason"),
    [
        ({}, True, 0.036, "Pushed 36 mm"),
        ({"deformation.rim_radius_override": 0.25}, True, 0.07, "Pushed 70 mm"),
        ({"deformation.max_push": 0.01}, True, 0.01, "push is at its limit"),
        ({"deformation.max_deflection": 0.08}, True, 0.036, "dent is at its limit"),
        ({}, False, 0, "declined"),
    ],
)
def test_the_push_follows_the_formula_and_is_explained(profile, may_push, push, reason):
    watcher, car = sunk(profile, may_push=may_push)
    dent = min(0.13 - push, car.get("deformation.max_deflection"))
    assert watcher.tyres.pushes[0] == pytest.approx([0, 0, push], abs=5e-4)
    assert watcher.dents[0] == pytest.approx(dent, abs=5e-4)
    assert reason in watcher.why(car)


def test_a_round_tyre_is_explained(parked_crowd):
    cars = parked_crowd.vehicles
    watcher = Watcher(parked_crowd, cars[0], max_wheels=4)
    assert "mm on a plane" in watcher.why(cars[0])
    assert "raise tyre.lod1" in Watcher(parked_crowd, cars[0], lod1=1).why(cars[0])
    assert "over the cap" in watcher.why(cars[1])
    assert "outside the radius" in watcher.why(cars[-1])
    watcher.set(enable=False)
    assert "disabled" in watcher.why(cars[0])
    assert watcher.tyres.refusal(0) is Refusal.DISABLED


def test_a_contact_is_reported_on_the_ground_with_its_normal():
    watcher, car = parked()
    ((point, normal),) = contact_points(watcher.tyres, 0)
    assert point == pytest.approx(car.wheels[0].hub_position * (1, 1, 0), abs=0.005)
    assert normal == pytest.approx([0, 0, 1], abs=1e-4)


@pytest.mark.parametrize(
    ("own", "shared", "dented"), [(7, 7, [1, 1]), (1, 7, [0, 1]), (7, 2, [1, 0]), (1, 2, [0, 0])]
)
def test_masks_choose_what_counts_as_ground(own, shared, dented):
    world = flat_world()
    world.add_box((2, 4, 0.2), (1.4, 0, 0), kinematic=True)  # under the front wheels
    car = add_car(world, {"deformation.trace_mask": own}, position=(0, 0, 0.5))
    car.controls.brake = 1
    run(world, 1.5)
    watcher = Watcher(world, car, trace_mask=shared)
    assert (watcher.dents[[0, 2]] > 0.005).tolist() == dented
    assert ("trace_mask" in watcher.why(car)) != dented[0]


def test_a_tyre_on_another_vehicle_is_dented_by_it():
    world = flat_world()
    carrier = add_car(world, name="semitrailer")
    car = add_car(world, position=(0, 0, 9))
    car.controls.brake = carrier.controls.brake = 1
    run(world, 2)
    watcher = Watcher(world, car)
    wheel = car.wheels[0]
    assert wheel.ground_body is carrier
    assert watcher.dents[watcher.of(car)[0]] == pytest.approx(wheel.deflection, abs=0.002)
    assert Watcher(world, car, trace_mask=3).dents[watcher.of(car)[0]] == 0


def test_the_dent_is_steady_between_ticks_on_a_rising_lift():
    world = flat_world()
    lift = world.add_box((8, 4, 0.4), (0, 0, 1), kinematic=True)
    car = add_car(world, position=(0, 0, 2))
    car.controls.brake, lift.velocity, car.velocity = 1, (0, 0, 1), (0, 0, 1)
    watcher = Watcher(world, car)
    watcher.run(2)
    for blend in (0.0, 0.5, 1.0):
        watcher.frame(blend=blend)
        assert watcher.dents[0] == pytest.approx(car.wheels[0].deflection, abs=0.001)


def test_the_benchmark_measures_the_work_that_it_names():
    costs = measure_deformation(frames=3)
    assert [cost.tyres for cost in costs] == [4, 4, 30, 30, 32]
    assert [costs[index].rays for index in (0, 2, 4)] == [4 * 39, 30 * 39, 0]
    assert costs[1].rays > costs[0].rays
