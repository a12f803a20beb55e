"""`skidpad absolute`, and the note that parts were resized."""

import argparse

import numpy as np
import pytest

import physics
from game.lab import absolute
from physics import assets
from tests.support import TOURING, flat_world, run, spec

RATIOS = ("frequency", "_damping", "brakes.strength", "brakes.bias", "resting_deflection")


def rewrite(vehicle, path, *words):
    parser = argparse.ArgumentParser()
    absolute.add_arguments(parser)
    assert absolute.run(parser.parse_args([str(vehicle), "-o", str(path), *words])) == 0
    return physics.load_vehicle(path)


def path_of_a_drive(vehicle):
    world = flat_world()
    car = world.add_vehicle(vehicle, speed=15)
    car.controls.steer, car.controls.throttle = 0.15, 0.3
    turning = run(world, 1.5, lambda: [*car.position, *car.rotation[2]])
    car.controls.throttle, car.controls.brake = 0, 0.25
    return np.vstack([turning, run(world, 1, lambda: [*car.position, *car.rotation[2]])])


@pytest.mark.parametrize("name", assets.shipped_names("models"))
def test_rewritten_vehicle_drives_the_same_and_keeps_its_parts(name, tmp_path):
    rewritten = rewrite(name, tmp_path / "car.toml")
    assert not [key for key in rewritten.values if key.endswith(RATIOS) and "radial" not in key]
    assert path_of_a_drive(rewritten) == pytest.approx(path_of_a_drive(spec(name)), abs=1e-4)
    heavier = rewritten.changed({"body.mass": 1.2 * rewritten.body.mass})
    assert physics.resize_note(rewritten, heavier) == ""


def test_rewritten_file_finds_its_tyre_file_and_replaces_nothing_unasked(tmp_path):
    (tmp_path / "own.tir").write_bytes(TOURING.read_bytes())
    (source := tmp_path / "car.toml").write_text('extends = "sedan"\ntyre.file = "own.tir"')
    rewritten = rewrite(source, tmp_path / "new" / "car.toml")
    assert '"../own.tir"' in rewritten.path.read_text()
    original = physics.load_vehicle(source)
    assert path_of_a_drive(rewritten) == pytest.approx(path_of_a_drive(original), abs=1e-4)
    with pytest.raises(physics.SettingError, match="--force"):
        rewrite(source, source)
    assert "extends" not in rewrite(source, source, "--force").path.read_text()


def test_note_names_the_parts_that_a_new_mass_resizes():
    def note(changes, before=None):
        before = spec().changed(before or {})
        return physics.resize_note(before, before.changed(changes))

    assert "springs, dampers, tyres and brakes are resized" in note({"body.mass": 1800})
    assert "The springs and dampers are" in note({"body.front_weight_share": 0.5})
    assert "The dampers are" in note(
        {"body.mass": 1800}, {"suspension.spring_rate": 3e4, "tyre.nominal_load": 4000}
    )
    assert note({"cargo.mass": 300}) == note({"suspension.frequency": 2}) == ""
