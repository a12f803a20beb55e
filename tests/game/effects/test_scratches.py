import numpy as np
import pytest

from tests.support import add_car, rotation_about


def slide_on_right_side(rig):
    rig.car.rotation, rig.car.position = rotation_about("x", 92), (0, 0, 1)
    rig.car.velocity = 14, 0, 0
    rig.run(1.5)


def stand_up(rig, side=-1):
    """Returns the pixels that scratches change, seen from one side."""
    rig.car.teleport((0, 30, 1))
    rig.run(0.05)
    rig.effects.clear()
    view = (0, 30 + 7 * side, 1), (0, 30, 0.7)
    for _ in range(12):  # a decal is cut in each frame
        rig.pose(*view)
    shown = rig.picture(*view)
    decals = rig.scene.root.find_all_matches("**/centre of mass/**/scratch")
    decals.hide()
    changed = np.abs(shown - rig.picture(*view)).sum(axis=2) > 30
    decals.show()
    return changed


@pytest.mark.parametrize(("material", "scratches"), [("asphalt", 1), ("ice", 1), ("grass", 0)])
def test_hard_and_neutral_ground_scratch_the_body_where_it_slid(rig_on, material, scratches):
    rig = rig_on(material)
    rig.console.execute("effects.repair_on_reset off")
    slide_on_right_side(rig)
    changed = stand_up(rig)
    assert (changed.sum() > 150) if scratches else not changed.any()
    assert not stand_up(rig, side=1).any()


def test_scratches_outlast_a_respray_and_go_with_a_repair(rig_on):
    rig = rig_on()
    rig.console.execute("effects.repair_on_reset off")
    slide_on_right_side(rig)
    assert stand_up(rig).sum() > 150
    rig.car.set("look.colour", [0.1, 0.1, 0.5])
    assert stand_up(rig).sum() > 150
    rig.console.execute("repair")
    assert not stand_up(rig).any()


def test_a_reset_repairs_by_default(rig_on):
    rig = rig_on()
    slide_on_right_side(rig)
    assert rig.effects.scratches.by_vehicle[rig.car]
    assert not stand_up(rig).any()


@pytest.mark.parametrize("command", ["effects.scratches off", "effects.vehicle scratches off"])
def test_scratches_can_be_switched_off(rig_on, command):
    rig = rig_on()
    rig.console.execute(command)
    slide_on_right_side(rig)
    assert not rig.effects.scratches.by_vehicle


@pytest.mark.parametrize("other", ["pole", "crate", "vehicle"])
def test_what_rubs_along_the_body_scratches_that_side(rig_on, other):
    rig = rig_on()
    rig.console.execute("effects.repair_on_reset off")
    if other == "vehicle":
        add_car(rig.world, name="truck", position=(1, -2.3, 0)).controls.brake = 1
    else:
        rig.world.add_box((0.3, 0.3, 1.6), (1, -1.15, 0.8), 900 * (other == "crate"))
    rig.car.velocity = 12, -4, 0
    rig.run(0.5)
    assert stand_up(rig).sum() > 50
    assert not stand_up(rig, side=1).any()
