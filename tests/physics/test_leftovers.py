"""What has left a world, or failed to enter it, has no hold on what is there."""

import math

import pytest

from physics.objects import group
from tests.support import add_car, add_cart, flat_world, run


@pytest.mark.parametrize("x", [1.0, -1.0], ids=["first in its group", "last in its group"])
@pytest.mark.parametrize("is_body_removed", [False, True])
def test_wheel_added_after_the_restored_snapshot_cannot_reach_another_s_row(x, is_body_removed):
    world = flat_world()
    box, cart = add_cart(world)
    wheels, snapshot = cart.wheels, world.snapshot()
    added = world.add_wheel(box, (x, 0, -0.2))
    if is_body_removed:
        world.remove(box)
    world.restore(snapshot)

    with pytest.raises(RuntimeError, match="removed from its body"):
        _ = added.load
    with pytest.raises(RuntimeError, match="removed from its body"):
        added.spin = 5.0
    assert cart.wheels == wheels
    assert [wheel.spin for wheel in wheels] == [0.0] * 4


def test_wheel_works_again_when_a_snapshot_that_has_it_is_restored():
    world = flat_world()
    box, _ = add_cart(world)
    without = world.snapshot()
    added = world.add_wheel(box, (1.0, 0, -0.2))
    added.spin = 5.0
    with_wheel = world.snapshot()
    world.restore(without)
    world.restore(with_wheel)
    assert added.spin == 5.0


def assert_drives_as_if_untouched(world, crate):
    assert world.bodies == [crate]
    assert world.readout().wheels == []
    hits = world.cast_rays([(0, 0, 5)], [(0, 0, -5)])
    assert hits.point[0, 2] == pytest.approx(0.0)

    untouched, _ = world_with_crate()
    cars = [add_car(each, speed=10) for each in (world, untouched)]
    for each in (world, untouched):
        run(each, 0.5)
    assert cars[0].position.tolist() == cars[1].position.tolist()


def world_with_crate():
    world = flat_world()
    return world, world.add_box((1, 1, 1), (0, 20, 0.5), mass=40)


@pytest.mark.parametrize("placement", [{"position": (0, 0)}, {"heading": math.nan}, {"speed": 1e4}])
def test_vehicle_that_cannot_be_placed_leaves_nothing_behind(placement):
    world, crate = world_with_crate()
    with pytest.raises(ValueError, match=next(iter(placement))):
        add_car(world, **placement)
    assert_drives_as_if_untouched(world, crate)


@pytest.mark.parametrize("stage", ["write_wheels", "write_group"])
def test_vehicle_that_fails_while_it_is_built_leaves_nothing_behind(monkeypatch, stage):
    def fail(*_):
        raise MemoryError

    world, crate = world_with_crate()
    with monkeypatch.context() as patch:
        patch.setattr(group, stage, fail)
        with pytest.raises(MemoryError):
            add_car(world)
    assert_drives_as_if_untouched(world, crate)
