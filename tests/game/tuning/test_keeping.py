"""No tuning is lost, and any of it can be undone."""

import gc
import math
import weakref

import pytest

import physics
from game.session import Session
from game.tuning.figures import axle_figures
from game.tuning.garage import own_vehicles
from game.tuning.kept_setups import KeptSetups
from game.tuning.vehicle import VehicleTuning
from game.ui.view import check_look
from tests.support import flat_world

REAR_BAR = "axle.rear.suspension.anti_roll"


def do(session, commands):
    session.console.execute(commands)
    assert session.console.failures == 0, session.console.log[-1].text
    return session.car.spec


@pytest.fixture
def start(yard, tmp_path):
    def start(vehicle="sedan"):
        session = Session(yard, physics.load_vehicle(vehicle))
        kept = KeptSetups(tmp_path / "setups", session.console.warn, check_look)
        return session, VehicleTuning(session.console, session.sandbox, kept)

    return start


def test_each_vehicle_keeps_both_its_set_ups_while_another_is_driven(session):
    do(session, "car.body.mass 1700; swap_setup; car.body.mass 1800; vehicle hatch")
    assert do(session, "car.body.mass 1111; vehicle sedan").get("body.mass") == 1800
    assert do(session, "swap_setup").get("body.mass") == 1700
    assert do(session, "vehicle hatch").get("body.mass") == 1111


def test_tuning_survives_a_crash(start, tir_file):
    session, tuning = start()
    changes = f"car.{REAR_BAR} 9000; car.gearbox.ratios 3 2 1; car.tyre.file '{tir_file}'"
    driven = do(session, f"car.body.mass 1700; swap_setup; {changes}")
    tuning.watch_files(1.0)  # a frame passes, and nothing is closed
    session, tuning = start()
    assert (session.car.spec, tuning.label) == (driven, "B")
    assert do(session, "swap_setup").get("body.mass") == 1700


def test_kept_tuning_goes_on_top_of_a_file_that_was_edited_meanwhile(start, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('extends = "sedan"\n')
    session, tuning = start(path)
    do(session, f"car.{REAR_BAR} 9000; vehicle hatch")
    tuning.keep()
    path.write_text('extends = "sedan"\nbody.mass = 1234\n')
    for spec in (do(session, f"vehicle '{path}'"), start(path)[0].car.spec):
        assert (spec.get(REAR_BAR), spec.get("body.mass")) == (9000, 1234)


@pytest.mark.parametrize("key", ["tyre.file", "look.body"])
def test_kept_tuning_that_no_longer_fits_is_set_aside_and_named(start, tmp_path, tir_file, key):
    body = tmp_path / "body.toml"
    body.write_bytes((physics.assets.folder("models") / "bodies" / "hatch.toml").read_bytes())
    file = tir_file if key == "tyre.file" else body
    session, tuning = start()
    do(session, f"car.{REAR_BAR} 9000; car.{key} '{file}'")
    tuning.keep()
    file.unlink()
    session, _ = start()
    (aside,) = (tmp_path / "setups").glob("*.damaged-1.toml")
    assert "9000" in aside.read_text()
    assert aside.name in session.console.log[-1].text
    assert session.car.spec == physics.load_vehicle("sedan")


def test_undo_and_redo_go_through_changes_and_reverts_and_a_drag_is_one_step(session, tuning):
    do(session, "car.body.mass 1600")
    tuning.hold(True)
    do(session, "car.body.mass 1610; car.body.mass 1620")
    tuning.hold(False)
    do(session, "revert_setup")
    steps = ["undo_setup"] * 3 + ["redo_setup"] * 2
    assert [do(session, each).get("body.mass") for each in steps] == [1620, 1600, 1500, 1600, 1620]
    session.console.execute("car.body.mass 1700; redo_setup")
    assert "no change to redo" in session.console.log[-1].text


def test_the_history_keeps_no_old_spec_and_undo_reads_no_file(session, tir_file, tmp_path):
    own = tmp_path / "own.tir"
    own.write_bytes(tir_file.read_bytes())
    old = weakref.ref(do(session, f"car.tyre.file '{own}'; car.body.mass 1600"))
    values, wheels = old().values, old().wheels
    do(session, "revert_setup")
    own.unlink()
    gc.collect()
    assert old() is None
    again = do(session, "undo_setup")
    assert (again.values, again.wheels) == (values, wheels)


def test_a_set_up_that_a_loaded_file_replaced_comes_back_with_undo(session):
    do(session, "car.body.mass 1600; swap_setup; swap_setup hatch")
    assert do(session, "undo_setup; swap_setup").get("body.mass") == 1600


@pytest.mark.parametrize("vehicle", ["sedan", "racer"])
@pytest.mark.parametrize("change", ["spring_rate 91000", "frequency 2.7"])
def test_a_spring_given_either_way_is_kept_and_its_reset_gives_the_file_s_own(
    start, vehicle, change
):
    session, tuning = start(vehicle)
    name = f"car.axle.rear.suspension.{change}"
    changed = do(session, name)
    tuning.keep()
    session, _ = start(vehicle)
    assert session.car.spec.fit == changed.fit != physics.load_vehicle(vehicle).fit
    do(session, f"default {name.split()[0]}; changes")
    assert session.console.log[-1].text == "Set-up A is as its file has it."


@pytest.mark.parametrize(
    "change", ["axle.rear.suspension.preload 3000", "body.front_weight_share 0.6"]
)
def test_a_reset_figure_follows_from_the_file_s_own_keys_again(session, change):
    variable = session.console.registry.variable(f"car.{change.split()[0]}")
    do(session, f"car.{change}")
    assert variable.is_changed
    heavier = do(session, f"default {variable.name}; car.body.mass 1800")
    assert heavier == physics.load_vehicle("sedan").changed({"body.mass": 1800})


def test_a_value_that_is_typed_back_gives_the_set_up_its_laps_again(session, tuning):
    do(session, "car.cargo.mass 100; car.cargo.mass 0")
    driven, other = tuning.setups.pair
    assert driven.fingerprint == other.fingerprint


def test_a_choice_for_both_set_ups_outlasts_a_swap(session):
    assert do(session, "both car.gearbox.kind manual; swap_setup").get("gearbox.kind") == "manual"


def test_the_figures_are_those_of_a_car_that_leans_under_cargo_on_one_side():
    cargo = {"cargo.mass": 200, "cargo.position": (-0.5, -0.5, 0.6)}
    spec = physics.load_vehicle("sedan").changed(cargo | {"suspension.roll_centre_height": 0})
    world = flat_world()
    car = world.add_vehicle(spec)
    for _ in range(240):
        world.step()
    roll = math.asin(car.rotation[2, 1])
    for axle, (left, right) in zip(
        axle_figures(spec), (car.wheels[:2], car.wheels[2:]), strict=True
    ):
        assert (left.load + right.load) / 2 == pytest.approx(axle.wheel_load, rel=0.01)
        moment = (right.load - left.load) * left.spec.y
        assert moment / roll == pytest.approx(axle.roll_stiffness, rel=0.03)


def test_with_a_rigid_tyre_the_figures_are_the_file_s_own():
    stiff = {"suspension.frequency": 1.0, "suspension.bump_damping": 0.3}
    spec = physics.load_vehicle("sedan").changed(stiff | {"tyre.resting_deflection": 0.005})
    for axle in axle_figures(spec):
        assert (axle.ride_frequency, axle.bump_damping) == pytest.approx((1.0, 0.3), rel=0.01)


def test_the_garage_finds_the_user_s_vehicles_and_no_other_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "far").mkdir()
    for name, text in {
        "mine.toml": 'extends = "sedan"',
        "far/other.toml": 'extends = "hatch"',
        "faulty.toml": 'extends = "sedan"\nbody.mass = -1',
        "cart.toml": 'extends = "trailer"',
        "pyproject.toml": "[project]",
        "broken.toml": "[",
    }.items():
        (tmp_path / name).write_text(text)
    found = own_vehicles([tmp_path / "far/other.toml", tmp_path / "gone.toml"])
    paths = [
        str((tmp_path / name).resolve()) for name in ("far/other.toml", "faulty.toml", "mine.toml")
    ]
    assert list(found) == paths
    assert "body.mass" in found[paths[1]]
