import gc

import numpy as np
import pytest

from tests.support import add_car, add_cart, flat_world, run


def trace(world, bodies, seconds=2):
    return run(world, seconds, lambda: [(body.position, body.velocity) for body in bodies])


def test_restored_vehicle_goes_on_bit_identically():
    world = flat_world(sleep=True)
    car = add_car(world, speed=20)
    car.controls.steer, car.controls.handbrake = 0.3, 1
    run(world, 0.5)
    snapshot = world.snapshot()
    first = trace(world, [car])
    for _ in range(2):
        car.controls.steer = -1
        car.set("tyre.lateral_grip", 0.3)
        world.gravity, world.tick_rate = (0, 0, -3), 100
        run(world, 0.2)
        world.restore(snapshot)
        assert world.time == pytest.approx(0.5)
        assert car.get("tyre.lateral_grip") != 0.3
        assert np.array_equal(trace(world, [car]), first)


def test_restore_brings_back_what_was_removed_and_removes_what_was_added():
    world = flat_world()
    car = add_car(world, speed=10)
    cart, group = add_cart(world, at=(0, 30, 0))
    snapshot, wheel = world.snapshot(), group.wheels[0]
    first = trace(world, [car, cart])
    world.remove(car)
    world.remove(wheel)
    newcomers = [add_car(world, position=(0, -9 * i, 0)) for i in range(1, 7)]
    world.restore(snapshot)
    assert world.bodies == [car, cart]
    assert group.wheels[0] is wheel
    with pytest.raises(RuntimeError, match="removed"):
        _ = newcomers[0].position
    assert np.array_equal(trace(world, [car, cart]), first)
    hits = world.cast_rays([car.position + np.array([0, 0, 5])], [car.position])
    assert world.ground.surface(hits.tag[0])[0] is car


def test_bodies_in_contact_go_on_alike_after_each_restore():
    world = flat_world()
    bodies = [add_car(world, speed=6), world.add_box((1, 1, 1), (4, 0.3, 0.5), mass=40)]
    run(world, 0.4)
    assert bodies[1].velocity[0] > 1
    snapshot = world.snapshot()
    runs = [trace(world, bodies, 0.5)]
    for _ in range(2):
        world.restore(snapshot)
        runs.append(trace(world, bodies, 0.5))
    assert np.array_equal(runs[1], runs[2])
    assert np.abs(runs[1] - runs[0])[:, :, 0].max() < 0.2


def test_snapshot_of_another_world_is_refused():
    with pytest.raises(ValueError, match="only to the world"):
        flat_world().restore(flat_world().snapshot())


def test_restore_hitches_a_trailer_again():
    world = flat_world()
    rig = [add_car(world, speed=10), add_car(world, name="trailer", position=(0, 20, 0))]
    hitch = world.hitch(*rig)
    snapshot, first = world.snapshot(), trace(world, rig)
    world.remove(hitch)
    world.restore(snapshot)
    assert world.hitches == [hitch]
    assert np.array_equal(trace(world, rig), first)


def test_a_crowds_snapshots_share_what_did_not_change_and_restore_in_any_order():
    world = flat_world()
    cars = [add_car(world, ghost=True, speed=number) for number in range(40)]
    taken = []
    for number in range(3):
        cars[number].set("tyre.pressure_kpa", 150)
        cars[-1].controls.steer = 0.1 * number
        taken.append((world.snapshot(), trace(world, cars, 0.2)))
    first, _, last = (snapshot._tables.copies["wheels"] for snapshot, _ in taken)
    assert last.base is first.base
    for snapshot, path in (taken[2], taken[0], taken[1]):
        world.restore(snapshot)
        assert np.array_equal(trace(world, cars, 0.2), path)


def test_a_snapshot_gives_the_garbage_collector_about_one_object_for_each_vehicle():
    world = flat_world()
    cars = [add_car(world, ghost=True) for _ in range(40)]
    world.snapshot()
    gc.collect()
    before = len(gc.get_objects())
    kept = world.snapshot()
    assert len(gc.get_objects()) - before < 2 * len(cars)
    del kept
