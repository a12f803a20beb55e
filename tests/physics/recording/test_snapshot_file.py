import itertools
import pickle
from pathlib import Path

import numpy as np
import pytest

import physics
from tests.support import add_car, add_cart, add_plane, flat_world, run

SAVED = Path(__file__).with_name("snapshot_v1.npz")


def trace(world, seconds=1.0):
    return run(world, seconds, lambda: [(each.position, each.velocity) for each in world.bodies])


def yard(name):
    world = flat_world(sleep=True)
    add_plane(world, "deep_sand", x=(8, 60), y=(-9, 9), z=0.01)
    car = add_car(world, name=name, speed=10)
    world.add_box((0.5, 0.5, 0.5), (12, 0.5, 0.3), mass=10)
    add_cart(world, at=(0, 30, 0))
    return world, car


@pytest.mark.parametrize("name", physics.assets.shipped_names("models"))
def test_loaded_world_goes_on_to_the_bit(tmp_path, name):
    world, car = yard(name)
    car.controls.throttle, car.controls.steer = 0.8, 0.1
    car.update({"heat.enabled": True, "cargo.mass": 30})
    world.wind = (3, 1, 0)
    run(world, 1.2)
    snapshot, expected = world.snapshot(), trace(world)
    later = world.time, car.position.tolist()
    snapshot.save(tmp_path / "state.npz")
    assert (world.time, car.position.tolist()) == later

    like, twin = yard(name)
    run(like, 0.1)
    like.load_snapshot(tmp_path / "state.npz")
    assert like.time == pytest.approx(1.2)
    assert twin.get("cargo.mass") == 30
    assert np.array_equal(trace(like), expected)


def test_saving_or_failing_to_load_leaves_no_gap_in_a_log(tmp_path):
    world = flat_world()
    car = add_car(world, speed=10)
    car.controls.brake, log = 0.3, physics.Telemetry(car)
    run(world, 0.2, log.sample)
    world.snapshot().save(tmp_path / "state.npz")
    with pytest.raises(physics.SettingError):
        world.load_snapshot(tmp_path / "absent.npz")
    run(world, 0.1, log.sample)
    assert (log["longitudinal_acceleration"][6:] < -1).all()


def test_hitches_are_loaded_and_rows_may_differ(tmp_path):
    def rig(spare):
        world = flat_world()
        gone = [add_car(world, position=(0, -9 * i - 9, 0)) for i in range(spare)]
        cars = add_car(world, speed=10), add_car(world, name="trailer", position=(0, 20, 0))
        for each in gone:
            world.remove(each)
        return world, cars

    (world, cars), (like, _) = rig(0), rig(3)
    world.hitch(*cars)
    cars[0].controls.steer = 0.2
    run(world, 0.5)
    world.snapshot().save(tmp_path / "rig.npz")
    like.load_snapshot(tmp_path / "rig.npz")
    assert len(like.hitches) == 1
    assert trace(like) == pytest.approx(trace(world), abs=1e-9)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda world: add_car(world, position=(0, -9, 0)), "bodies: it has 3"),
        (lambda world: add_plane(world, z=-1), "other ground"),
        (lambda world: world.remove(world.vehicles[0].wheels[0]), "body 1: wheels"),
    ],
)
def test_unlike_world_is_refused_with_the_difference(tmp_path, change, message):
    yard("sedan")[0].snapshot().save(tmp_path / "state.npz")
    change(world := yard("sedan")[0])
    with pytest.raises(physics.SettingError, match=rf"state\.npz: .*{message}"):
        world.load_snapshot(tmp_path / "state.npz")


def rewritten(path, **columns):
    with np.load(path) as file:
        kept = dict(file)
    np.savez(path, **kept | columns)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(path.read_bytes()[:-99]),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(pickle.dumps([1])),
        lambda path: rewritten(path, description=np.array([{}], object)),
        lambda path: rewritten(path, **{"body.position": np.full((3, 3), np.nan)}),
        lambda path: rewritten(path, **{"body.velocity": np.full((3, 3), np.inf)}),
        lambda path: rewritten(path, **{"group.powertrain.state.gear": np.full(3, 99)}),
    ],
)
def test_damaged_file_is_refused_and_changes_nothing(tmp_path, damage):
    saved, car = yard("sedan")
    car.set("cargo.mass", 99)
    saved.snapshot().save(path := tmp_path / "state.npz")
    damage(path)
    world, _ = yard("sedan")
    with pytest.raises(physics.SettingError, match=r"state\.npz: not a snapshot"):
        world.load_snapshot(path)
    assert np.array_equal(trace(world, 0.2), trace(yard("sedan")[0], 0.2))


def test_file_of_version_1_still_loads():
    """The sedan of `yard`, saved in the sand after 1.2 s at full throttle."""
    world, car = yard("sedan")
    world.load_snapshot(SAVED)
    assert (world.time, car.controls.throttle) == pytest.approx((1.2, 1.0))
    before = car.velocity
    world.step()
    assert car.position[0] > 10
    assert car.velocity == pytest.approx(before, abs=0.2)


def test_every_whole_number_but_a_count_is_refused_out_of_its_range(tmp_path):
    world, path = flat_world(), tmp_path / "state.npz"
    add_car(world)
    world.snapshot().save(path)
    with np.load(path) as file:
        saved = dict(file)
    counts = ("shift_request", "rumble_substeps", "iterations", "unconverged")
    names = [name for name in saved if saved[name].dtype == int and not name.endswith(counts)]
    assert {"contact.wheel", "contact.other", "wheel.tyre.state.contact.material"} < set(names)
    for name, wrong in itertools.product(names, (-2, 999)):
        damaged = {"description": saved["description"], name: np.full_like(saved[name], wrong)}
        np.savez(path, **damaged)
        with pytest.raises(physics.SettingError) as refusal:
            world.load_snapshot(path)
        assert str(refusal.value.__cause__) == f"{name} is out of range"


def test_car_that_brakes_in_the_air_is_loaded(tmp_path):
    world = flat_world()
    car = add_car(world, {"assists.abs": True}, speed=20)
    car.controls.brake = 1
    run(world, 0.3)
    car.velocity += (0, 0, 5)
    run(world, 0.2)
    assert not any(wheel.grounded for wheel in car.wheels)
    world.snapshot().save(tmp_path / "state.npz")
    expected = trace(world)
    world.load_snapshot(tmp_path / "state.npz")
    assert np.array_equal(trace(world), expected)
