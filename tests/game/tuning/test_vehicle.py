import math
import os
import tomllib

import pytest

import physics
from physics.ground import presets


@pytest.fixture
def run(session, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(commands, fails=False):
        session.console.failures = 0
        session.console.execute(commands)
        while session.console.busy:
            session.clock.advance(0.1)
        last = session.console.log[-1].text if session.console.log else ""
        assert session.console.failures == fails, last
        return last

    return run


def wheel_settings(spec):
    return [wheel.settings for wheel in spec.wheels]


def edit(tuning, path, text):
    stamp = path.stat().st_mtime_ns
    path.write_text(text)
    os.utime(path, ns=(stamp + 10**9, stamp + 10**9))
    tuning.watch_files(1.0)


def test_a_change_acts_at_once_on_the_moving_car(session, run):
    run("goto start 72; car.body.mass 2000; car.steering.lock_deg 20; wait 1.5")
    assert session.car.speed == pytest.approx(20, abs=1)
    assert sum(wheel.load for wheel in session.car.wheels) == pytest.approx(2000 * 9.81, rel=0.02)
    assert session.car.steer_lock == pytest.approx(math.radians(20))


def numbers_of(record):
    return {name: value for name, value in vars(record).items() if isinstance(value, float)}


def test_every_variable_accepts_what_it_prints(session, run, tuning):
    """A figure that followed from another key is then given itself, so the parts are compared."""
    before, registry = session.car.spec, session.console.registry
    ground = registry.family("ground")
    unlike = {(each.help, str(each.get())): each for each in ground}.values()
    skipped = {each.name for each in ground} - {each.name for each in unlike}
    for variable in registry.variables():
        if not (
            variable.name.startswith("car.axle.") or variable.name in skipped or variable.remark
        ):
            run(run(variable.name))
    for old, new in zip(before.fit.corners, session.car.spec.fit.corners, strict=True):
        assert numbers_of(new) == pytest.approx(numbers_of(old), rel=1e-8, abs=1e-9)
    # The weight share is printed to ten figures, and sets this point.
    assert tuning.setups.pair[0].changes.keys() <= {"body.centre_of_mass"}
    assert session.car.spec.laden.centre == pytest.approx(before.laden.centre, abs=1e-9)


def test_default_brings_back_what_the_file_gives_each_axle(session, run):
    original = session.car.spec
    assert "The wheels differ" in run("car.suspension.frequency")
    run("car.suspension.frequency 1.4")
    assert session.console.registry.variable("car.suspension.frequency").is_changed
    run("default car.suspension.frequency")
    assert wheel_settings(session.car.spec) == wheel_settings(original)


def test_values_that_do_not_fit_together_are_refused(session, run):
    original = session.car.spec
    assert "at least twice" in run("car.engine.idle_rpm 4000", fails=True)
    assert session.car.spec is original


def test_each_set_up_keeps_its_changes_and_a_swap_keeps_the_speed(session, run):
    run("goto start 72; car.body.mass 1800; swap_setup")
    assert session.car.mass == 1500
    run("car.body.mass 1200; swap_setup")
    assert session.car.mass == 1800
    run("swap_setup")
    assert (session.car.mass, session.car.speed) == pytest.approx((1200, 20), rel=0.01)


def test_a_saved_file_is_small_extends_the_original_and_gives_the_same_car(session, run, tmp_path):
    run("car.body.mass 1600; car.suspension.frequency 2; car.axle.rear.suspension.frequency 1.5")
    run("car.engine.torque 300; default car.engine.torque; save_vehicle mine")
    assert tomllib.loads((tmp_path / "mine.toml").read_text()) == {
        "version": 1,
        "name": "mine",
        "extends": "sedan",
        "body": {"mass": 1600},
        "suspension": {"frequency": 2},
        "axle": {"rear": {"suspension": {"frequency": 1.5}}},
    }
    assert wheel_settings(physics.load_vehicle("mine.toml")) == wheel_settings(session.car.spec)


def test_saving_never_overwrites_without_being_told_to(run, tmp_path):
    (tmp_path / "mine.toml").write_text("precious")
    assert "overwrite" in run("save_vehicle mine.toml", fails=True)
    assert "overwrite" in run("save_preset mine.toml", fails=True)
    assert (tmp_path / "mine.toml").read_text() == "precious"
    run("save_vehicle mine.toml overwrite")
    assert physics.load_vehicle("mine.toml").name == "mine"


def test_saving_over_its_own_file_keeps_earlier_changes_but_never_eats_a_parent(run):
    run("car.body.mass 1600; save_vehicle one; vehicle one.toml")
    run("car.engine.torque 300; save_vehicle one overwrite; vehicle one.toml; save_vehicle two")
    run("vehicle two.toml")
    assert "extends this file" in run("save_vehicle one overwrite", fails=True)
    spec = physics.load_vehicle("two.toml")
    assert (spec.get("body.mass"), spec.get("engine.torque")) == (1600, 300)


def test_an_edited_curve_is_saved_as_a_preset_that_moves_with_its_vehicle(run, tmp_path):
    run("car.tyre.lateral_curve 9 1.5 0.8 0.5; save_preset kit/soft; revert_setup")
    run("car.tyre.preset kit/soft.toml; save_vehicle kit/car")
    (tmp_path / "kit").rename(tmp_path / "moved")
    friction = physics.load_vehicle("moved/car.toml").wheels[0].friction
    assert friction.lateral == presets.make_curve([9, 1.5, 0.8, 0.5])


def test_editing_a_file_or_its_parent_reloads_it_and_keeps_other_changes(
    session, tuning, run, tmp_path
):
    parent, child = tmp_path / "parent.toml", tmp_path / "child.toml"
    parent.write_text('extends = "sedan"')
    child.write_text('extends = "parent.toml"')
    run("vehicle child.toml; goto start 72; car.engine.torque 300; car.body.mass 1000")
    edit(tuning, parent, 'extends = "sedan"\nbody.mass = 1900')
    assert (session.car.mass, session.car.get("engine.torque")) == (1900, 300)
    assert session.car.speed == pytest.approx(20, rel=0.01)

    edit(tuning, child, 'extends = "parent.toml"\nbody.mass = ')
    assert "not valid TOML" in session.console.log[-2].text
    assert session.car.mass == 1900

    edit(tuning, child, 'extends = "parent.toml"\naxle.middle = { position = -0.5, track = 1.5 }')
    run("car.axle.middle.tyre.width 0.3; wait 0.5")
    assert [wheel.grounded for wheel in session.car.wheels] == [True] * 6


def test_a_material_setting_changes_the_stop_and_outlasts_the_level(session, run):
    def stopping_distance():
        run("brake 1; teleport 0 30 0 0 50; wait 5")
        return session.car.position[0]

    dry = stopping_distance()
    run(f"material.asphalt.grip 0.5; level '{session.sandbox.level.path}'")
    assert stopping_distance() == pytest.approx(2 * dry, rel=0.15)
    run("default material.asphalt.grip")
    assert stopping_distance() == pytest.approx(dry, rel=0.01)


def test_a_body_that_cannot_be_drawn_is_refused_and_the_game_goes_on(app, run, tmp_path):
    (tmp_path / "odd.toml").write_text('extends = "sedan"\nlook.body = "nothing"')
    for line in (
        "car.look.body nothing",
        "vehicle odd.toml",
        "spawn odd.toml",
        "swap_setup odd.toml",
    ):
        assert "look.body" in run(line, fails=True)
        app.frame(1 / 60, render=False)
    assert (app.tuning.label, len(app.session.world.vehicles)) == ("A", 1)


def test_choosing_a_preset_says_where_it_does_not_apply(run):
    said = run("car.tyre.preset ice")
    assert "gravel" in said
    assert "tyre.preset_everywhere" in said
    assert "gravel" not in run("echo cleared; car.tyre.preset_everywhere 1; car.tyre.preset snow")


def test_saved_vehicle_keeps_its_file_s_curve_when_set_again_after_a_preset(session, run, tmp_path):
    curve = "[9, 1.5, 0.8, 0.5]"
    (tmp_path / "base.toml").write_text(f'extends = "sedan"\n[tyre]\nlateral_curve = {curve}\n')
    run("vehicle base.toml; car.tyre.preset ice; save_vehicle plain")
    assert physics.load_vehicle("plain.toml").wheels[0].friction == physics.load_preset("ice")
    run(f"car.tyre.lateral_curve {curve}; save_vehicle curved")
    assert (
        physics.load_vehicle("curved.toml").wheels[0].friction
        == session.car.wheels[0].spec.friction
    )
    assert session.car.wheels[0].spec.friction.lateral.d == 0.8


def test_the_tyre_notes_name_every_material_and_any_file_in_their_scope(run, tuning, tir_file):
    [note] = tuning.tyre_notes()  # the car stands on asphalt
    assert all(name in note for name in ("gravel", "snow", "ice"))
    run(f"car.axle.front.tyre.file '{tir_file}'")
    [front], [rear] = tuning.tyre_notes("axle.front."), tuning.tyre_notes("axle.rear.")
    assert front.startswith("These tyres are from small.tir")
    assert rear == note
    assert tuning.tyre_notes()[0].startswith("Some of these")


def test_a_saved_set_up_keeps_its_tir_file_and_its_pressure_when_both_are_moved(
    run, tmp_path, tir_file
):
    (tmp_path / "kit" / "cars").mkdir(parents=True)
    tir_file.rename("kit/small.tir")
    run("car.tyre.file kit/small.tir; car.tyre.pressure_kpa 230; save_vehicle kit/cars/mine")
    (tmp_path / "kit").rename("moved")
    tyre = physics.load_vehicle("moved/cars/mine.toml").wheels[0].settings.tyre
    assert (tyre.radius, tyre.pressure) == (0.28, 230e3)


def test_an_edit_to_a_tir_file_reloads_the_tyre(run, session, tuning, tmp_path, tir_file):
    (tmp_path / "mine.toml").write_text('extends = "sedan"\ntyre.file = "small.tir"')
    run("vehicle mine.toml")
    edit(tuning, tir_file, tir_file.read_text().replace("0.28", "0.31"))
    assert session.car.wheels[0].radius == 0.31


def test_a_tir_file_counts_as_one_change_and_its_default_undoes_it(run, session, tir_file):
    run(f"car.tyre.file '{tir_file}'")
    variables = session.console.registry.variables("car.tyre.")
    assert [each.name for each in variables if each.is_changed] == ["car.tyre.file"]
    run("default car.tyre.file")
    assert session.car.wheels[0].radius == 0.33
