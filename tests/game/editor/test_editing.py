"""The editor's commands, judged by the world that the tyres touch."""

import math

import numpy as np
import pytest

import physics
from game.editor.editor import AHEAD
from game.editor.recorder import Sample, legs_of
from game.editor.starters import KINDS
from game.level import load_level
from game.level.file_piece import FilePiece
from game.qa.drive import Stage, driven


def test_a_piece_is_placed_ahead_of_the_car_and_facing_its_way(session, run, height_at):
    run("teleport -50 -50 0 90")
    foot = session.car.position[1] + session.car.spec.body.size[0] / 2 + AHEAD
    assert run("place ramp length=10 height=2") == "Placed ramp[3]"
    assert [height_at(-50, foot + along) for along in (-1, 2.5, 7.5)] == pytest.approx(
        [0, 0.5, 1.5], abs=0.01
    )


@pytest.mark.parametrize("kind", [k for k in KINDS if not issubclass(KINDS[k], FilePiece)])
def test_every_piece_can_be_placed_turned_saved_and_undone(session, run, path, kind):
    if kind == "area":  # it is a part of the terrain that it lies on
        run("place terrain 0 0; step 5; save_level")
    text, bodies, meshes = path.read_text(), session.world.bodies, list(session.world.meshes)
    run(f"place {kind} 100 20; turn 30; move 110 25; step 5; save_level")
    edited, loaded = session.sandbox.level, load_level(path)
    assert path.read_text() != text
    assert (loaded.spawn, loaded.stations) == (edited.spawn, edited.stations)
    assert loaded.pieces.keys() == edited.pieces.keys()
    for key, built in loaded.pieces.items():
        for one, other in zip(built.surfaces, edited.pieces[key].surfaces, strict=True):
            assert np.array_equal(one.mesh.vertices, other.mesh.vertices), key
    run("undo; undo; undo; step 5; save_level")
    assert path.read_text() == text
    assert (session.world.bodies, len(session.world.meshes)) == (bodies, len(meshes))


@pytest.mark.parametrize("place", ["10 10", "10 200"], ids=["on the pad", "on the grass"])
def test_no_piece_from_the_palette_is_a_fault_where_it_is_put(run, place):
    run("level empty")
    for kind in (name for name in KINDS if not issubclass(KINDS[name], FilePiece)):
        assert run(f"place {kind} {place}; audit; undo") == "The audit finds no fault.", kind


def test_moving_turning_copying_and_deleting_change_the_ground(run, height_at):
    run("select ramp[1]; move 100 0")
    assert (height_at(44, 0), height_at(104, 0)) == pytest.approx((0, 0.6), abs=1e-3)
    run("turn 90")
    assert (height_at(104, 0), height_at(100, 4)) == pytest.approx((0, 0.6), abs=1e-3)
    run("duplicate")  # 6 m wide, with a metre between them
    assert (height_at(100, 4), height_at(93, 4)) == pytest.approx((0.6, 0.6), abs=1e-3)
    run("select ramp[1]; delete")
    assert (height_at(100, 4), height_at(93, 4)) == pytest.approx((0, 0.6), abs=1e-3)


def test_a_piece_s_settings_are_variables_and_undo_and_redo_walk_through_them(
    run, refusal, height_at
):
    run("select ramp[1]; piece.height 2; piece.length 16")
    heights = [height_at(44, 0)]
    for command in ("undo", "undo", "redo", "default piece.height"):
        run(command)
        heights.append(height_at(44, 0))
    assert heights == pytest.approx([0.5, 1, 0.6, 1, 0.5], abs=1e-3)
    assert "nothing to redo" in refusal("redo")


def test_the_points_of_a_turned_road_are_given_in_the_world(editor, run):
    run("select road[1]; turn 90; move_point 1 30 20; add_point 4 20 120; delete_point 2")
    middle = np.array([30, 190 / 3])
    third = middle + np.array([-(70 - middle[1]), 60 - middle[0]])
    assert editor.selection.points == pytest.approx(
        np.array([(30, 20), third, (20, 120)]), abs=0.002
    )


def test_an_edit_builds_only_its_own_piece_and_leaves_the_rest_of_the_world(session, run):
    run("level proving_ground; step 30")
    world, before = session.world, dict(session.sandbox.level.pieces)
    meshes, bodies = set(world.meshes), world.bodies
    run("select ramp[1]; piece.height 2")
    after = session.sandbox.level.pieces
    assert [key for key in after if after[key] is not before[key]] == ["ramp[1]"]
    assert (session.world, world.bodies) == (world, bodies)
    assert len(set(world.meshes) - meshes) == 1


def test_what_stands_on_the_ground_follows_it_and_what_has_a_height_does_not(
    session, run, height_at
):
    run("select pad[1]; move 0 0 -2")
    assert (height_at(44, -20), height_at(44, 0)) == pytest.approx((-1.5, 0.6), abs=1e-3)
    assert session.sandbox.level.stations["jump"].position == pytest.approx((20, 0, -2))


def test_the_editor_pauses_and_a_car_that_was_built_over_comes_out_on_top(session, run):
    height = session.car.position[2]
    run("edit; place kerb -4 0 height=0.5")
    assert session.clock.paused
    run("edit")
    assert not session.clock.paused
    assert session.car.position[2] == pytest.approx(height + 0.5, abs=0.02)


@pytest.mark.parametrize(
    ("commands", "words"),
    [
        ("place rmap", "Did you mean 'ramp'"),
        ("place ramp 5", "place PIECE [X Y [Z]]"),
        ("place ramp nan 0", "X"),
        ("place ramp hieght=2", "Did you mean 'height'"),
        ("place ramp height=-1", "height"),
        ("place model", "place model file=FILE"),
        ("place model file=gone.glb", "gone.glb"),
        ("place station name=jump", "'jump' is taken"),
        ("place vehicle model=hutch", "Did you mean 'hatch'"),
        ("select ramp[9]", "no such piece"),
        ("move 1 2", "nothing is selected"),
        ("select ramp[1]; move_point 1 0 0", "has no points"),
        ("select road[1]; move_point 4 0 0", "1 to 3"),
        ("select road[1]; move_point 2 0 60", "road[1].points"),
        ("select jump; piece.overlay force", "Did you mean 'forces'"),
        ("select spawn; duplicate", "one spawn"),
        ("undo", "nothing to undo"),
    ],
)
def test_a_wrong_edit_is_refused_and_changes_nothing(session, editor, refusal, commands, words):
    level = session.sandbox.level
    assert words in refusal(commands)
    assert (session.sandbox.level is level, editor.draft.undos) == (True, [])


def test_the_last_ground_cannot_be_deleted(run, refusal, height_at):
    run("select ramp[1]; delete; select ramp[1]; delete; select road[1]; delete; select pad[1]")
    assert "nothing to drive on" in refusal("delete")
    assert height_at(0, 0) == pytest.approx(0, abs=1e-6)


def test_the_audit_names_a_piece_that_an_edit_buried(run):
    assert run("audit") == "The audit finds no fault."
    assert "ramp[1] is up to" in run("select ramp[1]; move 40 0 -3; audit")


def drive(session, *legs):
    for commands, seconds in legs:
        session.console.execute(commands)
        for _ in range(round(60 * seconds)):
            session.clock.step()


def test_a_recorded_station_repeats_the_drive_and_notices_a_weaker_engine(session, run, path):
    run("teleport -150 -60 0 10; record_station dash")
    drive(session, ("throttle 1", 3), ("steer 0.1", 1), ("throttle 0; steer 0; brake 1", 3))
    assert run("end_station; save_level").startswith("Saved")
    stage = Stage(load_level(path))
    station = stage.level.stations["dash"]
    assert [leg.seconds for leg in station.drive] == pytest.approx([3, 1, 3], abs=0.02)
    assert driven(stage, station).verdict == "pass"
    assert math.dist(stage.world.vehicles[0].position, session.car.position) < 0.3

    torque = 0.7 * physics.load_vehicle("sedan").get("engine.torque")
    path.with_name("weak.toml").write_text(f'extends = "sedan"\nengine.torque = {torque}')
    run("select dash; piece.vehicle weak.toml; save_level")
    stage = Stage(load_level(path))
    assert driven(stage, stage.level.stations["dash"]).verdict == "fail"


def test_a_recorded_station_keeps_the_vehicle_its_tuning_and_its_speed(session, run):
    run("vehicle hatch; car.body.mass 1400; teleport -150 -60 0 0 50; record_station coast")
    drive(session, ("", 1))
    run("end_station")
    station = session.sandbox.level.stations["coast"]
    assert (station.vehicle, station.changes) == ("hatch", {"body.mass": 1400})
    assert station.speed == pytest.approx(50 / 3.6, abs=0.1)


def test_a_jump_ends_a_recording_and_keeps_what_it_has(session, run, refusal):
    assert "is taken" in refusal("record_station jump")
    assert "nothing was driven" in refusal("record_station short; end_station")
    drive(session, ("throttle 1", 1), ("goto jump", 2))
    run("end_station")
    assert sum(leg.seconds for leg in session.sandbox.level.stations["short"].drive) == 1


def test_a_recording_outlasts_saving_the_level_in_another_folder(session, run, path):
    path.with_name("light.toml").write_text('extends = "sedan"\nbody.mass = 1100')
    run("vehicle light.toml; record_station dash")
    drive(session, ("throttle 1", 1))
    run("save_level far/off; end_station; save_level")
    station = load_level("far/off.toml").stations["dash"]
    assert physics.load_vehicle(station.vehicle).get("body.mass") == 1100


def test_a_slight_drift_of_the_controls_makes_no_leg_of_the_last_tick():
    samples = [Sample((1, 0, 0, 1e-5 * tick), "D") for tick in range(120)]
    assert [leg["seconds"] for leg in legs_of(samples, 1 / 60)] == [2]


def test_a_station_s_route_is_begun_from_where_it_stands(session, run):
    run("select jump; add_point 1 50 0; add_point 3 80 20")
    assert np.array(session.sandbox.level.stations["jump"].route).tolist() == [
        [20, 0],
        [50, 0],
        [80, 20],
    ]


def test_files_are_placed_as_they_are_typed_from_the_working_folder(session, run, path):
    path.with_name("light.toml").write_text('extends = "sedan"\nbody.mass = 1100')
    run("level empty; place vehicle model=light.toml")
    assert session.sandbox.level.parked[0].spec.get("body.mass") == 1100
