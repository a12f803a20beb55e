import json
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import physics
from game.level import load_level
from game.replay import archive, history
from game.replay.recording import Recording
from game.replay.replay_file import Replay
from game.replay.timeline import Timeline
from game.session import Session
from physics import assets


def timeline_of(session):
    return Timeline(session.console.registry, session.sandbox, session.clock, session.stopwatch)


@pytest.fixture
def timeline(session, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    timeline = timeline_of(session)
    yield timeline
    timeline.close()


def do(session, commands):
    failures = session.console.failures
    session.console.execute(commands)
    assert session.console.failures == failures, session.console.log[-1].text


def refusal(session, commands):
    session.console.execute(commands)
    assert session.console.log[-1].is_error
    return session.console.log[-1].text


def seen(session):
    """What the picture and the overlays read."""
    car, wheel = session.car, session.car.wheels[1]
    return [
        session.world.time,
        *(x for body in session.world.bodies for x in (*body.position, *body.rotation[0])),
        *(x for hitch in session.world.hitches for x in hitch.force),
        *(car.speed, car.engine_rpm, car.gear, car.controls.steer),
        *(*wheel.hub_position, *wheel.force, wheel.slip_angle, wheel.spin_angle, *wheel.capacity),
    ]


def drive(session, seconds):
    states = []
    for _ in range(round(60 * seconds)):
        session.clock.advance(1 / 60)
        states.append(seen(session))
    return states


def test_a_rewound_drive_goes_on_exactly_as_it_did(session, timeline):
    do(session, "throttle 0.5; steer 0.3")
    first = drive(session, 4)
    do(session, "rewind 3")
    assert drive(session, 0.1) == [first[59]] * 6
    do(session, "pause off")
    assert drive(session, 3) == first[60:]


def test_only_the_last_30_seconds_are_kept(session, timeline):
    drive(session, 33)
    do(session, "rewind 100")
    assert session.world.time == pytest.approx(3, abs=0.02)


def test_keys_scrub_both_ways_and_taking_over_ends_the_old_future(session, timeline):
    do(session, "throttle 0.5; replay.scrub_speed 2")
    first = drive(session, 3)
    do(session, "+rewind")
    assert drive(session, 1)[-1] == first[59]
    do(session, "-rewind; +forward")
    assert drive(session, 2)[-1] == first[-1]
    do(session, "-forward; seek 1; brake 1; pause off")
    drive(session, 0.5)
    assert timeline.span == pytest.approx((0, 1.5))
    assert not timeline.is_away


def test_rewinding_keeps_changed_settings_and_undoes_a_spawn(session, timeline):
    drive(session, 1)
    do(session, "car.body.mass 1700; gravity 0 0 -5; spawn coupe")
    drive(session, 1)
    do(session, "seek 0.5")
    assert (session.car.mass, session.world.gravity[2]) == (1700, -5)
    assert session.world.vehicles == [session.car]
    do(session, "seek 2")
    assert len(session.world.vehicles) == 2


def test_rewinding_stops_at_a_change_of_vehicle(session, timeline):
    drive(session, 1)
    do(session, "vehicle coupe")
    drive(session, 1)
    do(session, "rewind 30")
    assert (session.world.time, session.world.vehicles) == (1, [session.car])


def test_a_crowded_world_keeps_fewer_snapshots_but_never_loses_the_present(
    session, timeline, monkeypatch
):
    monkeypatch.setattr(history, "_BUDGET", 2e6)
    do(session, "throttle 1")
    present = drive(session, 2.05)[-1]
    times = set()
    for time in np.arange(0, 2, 1 / 60):
        do(session, f"seek {time}")
        times.add(session.world.time)
    assert 2 < len(times) < 15
    do(session, "seek 99")
    assert seen(session) == present


def test_a_replay_shows_the_drive_with_its_changes_of_cast(session, timeline):
    do(session, "throttle 0.6; steer 0.2")
    driven = drive(session, 1)
    for commands in ("hitch trailer", "vehicle truck"):
        do(session, commands)
        driven += drive(session, 1)
    drive(session, 0.5)
    do(session, "rewind 0.5; steer -1; pause off")
    driven += drive(session, 1)
    do(session, "save_replay lap; replay lap")
    shown = [seen(session), *drive(session, 4)]
    for original, replayed in zip([*driven, driven[0]], shown, strict=True):
        assert replayed == pytest.approx(original, rel=1e-5, abs=2e-3)


def test_a_replay_needs_none_of_the_files_that_the_drive_did(tmp_path, monkeypatch, yard):
    monkeypatch.chdir(tmp_path)
    files = {
        "slick.toml": "longitudinal = [10, 1.9, 0.7, 0.97]",
        "shell.toml": (assets.folder("models") / "bodies" / "sedan.toml").read_text(),
        "car.toml": 'extends = "sedan"\nname = "Mine"\nlook.body = "shell.toml"\n'
        'tyre.preset = "slick.toml"',
        "level.toml": '[[pad]]\nposition = [0, 0, 0]\nsize = [99, 99]\nmaterial = "cobbles"\n'
        "[[crate]]\nposition = [5, 0, 0]",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    first = Session(load_level("level.toml"), physics.load_vehicle("car.toml"))
    timeline_of(first)
    do(first, "throttle 1; wind 0 3 0")
    driven = drive(first, 3)
    do(first, "save_replay lap")
    for name in files:
        Path(name).unlink()
    assert str(tmp_path).encode() not in zipfile.ZipFile("lap.replay").read("index.json")

    second = Session(yard, physics.load_vehicle("coupe"))
    timeline = timeline_of(second)
    do(second, "replay lap.replay; seek 3")
    wheel = second.car.wheels[0]
    assert seen(second) == pytest.approx(driven[-1], rel=1e-5, abs=2e-3)
    assert second.world.bodies[0].position[0] > 5.5  # the crate was hit
    assert second.world.wind.tolist() == [0, 3, 0]
    assert (second.car.spec.name, wheel.material.name) == ("Mine", "cobbles")
    assert wheel.friction.longitudinal.d == pytest.approx(0.7)
    timeline.close()


def test_a_replay_shows_tir_tyres_and_their_heat_without_the_file(session, timeline, tir_file):
    def tyres():
        return [
            value
            for each in session.car.wheels
            for value in (
                *(each.radius, each.width, each.rim_radius, each.rolling_radius),
                *(*each.hub_position, *each.tread_temperatures, each.tyre_pressure),
            )
        ]

    do(session, f"car.axle.front.tyre.file '{tir_file}'; car.tyre.pressure_kpa 120")
    do(session, "car.heat.enabled on; goto start 40; steer 0.5; puncture rear.left")
    drive(session, 1)
    driven = tyres()
    do(session, "save_replay lap")
    tir_file.unlink()
    assert b".tir" not in zipfile.ZipFile("lap.replay").read("index.json")
    do(session, "replay lap; seek 1")
    assert [wheel.radius for wheel in session.car.wheels] == [0.28, 0.28, 0.33, 0.33]
    assert tyres() == pytest.approx(driven, rel=1e-5, abs=1e-4)


def test_a_version_1_replay_gets_tyres_that_are_as_they_were_set_up():
    assert archive.FORMAT_VERSION == physics.FRAME_VERSION
    path = Path(__file__).parents[2] / "released" / "v1" / "files" / "drive.replay"
    with closing(Replay(archive.Archive.load(path), path)) as replay:
        for wheel in replay.show(30).wheels:
            assert wheel.rolling_radius == pytest.approx(wheel.radius)
            assert wheel.tyre_pressure == pytest.approx(wheel.settings.tyre.pressure)
            assert wheel.tread_temperatures == (20, 20, 20)


def test_the_drive_and_its_set_ups_wait_through_a_replay(session, timeline):
    do(session, "throttle 0.5; car.body.mass 1600")
    car, before = session.car, drive(session, 1)[-1]
    do(session, "replay")
    drive(session, 0.2)
    do(session, "spawn coupe; hitch trailer; reset")
    assert "end_replay" in refusal(session, "vehicle coupe")
    drive(session, 0.2)
    assert session.world.vehicles == [session.car]
    do(session, "replay; end_replay; changes")
    assert (session.car, seen(session)) == (car, before)
    assert session.console.log[-1].text == "car.body.mass 1600"
    do(session, "rewind 0.5")
    assert session.world.time == 0.5


def test_the_oldest_frames_make_room(session, timeline):
    do(session, "replay.megabytes 0.1")
    drive(session, 3)
    do(session, "replay")
    assert 1 < timeline.span[0] < 2.9
    assert timeline.span[1] == 3


def test_saving_overwrites_only_when_told_to(session, timeline):
    assert "nothing has been recorded" in refusal(session, "save_replay lap")
    drive(session, 0.1)
    Path("lap.replay").write_text("mine")
    assert "overwrite" in refusal(session, "save_replay lap")
    assert Path("lap.replay").read_text() == "mine"
    assert "cannot be written" in refusal(session, "save_replay nowhere/lap")
    do(session, "save_replay lap overwrite; replay lap")


def edited(change):
    def damage(path):
        with zipfile.ZipFile(path) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        index = json.loads(members["index.json"])
        change(index, members)
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in (members | {"index.json": json.dumps(index)}).items():
                archive.writestr(name, content)

    return damage


def frames_filled_with(value):
    def change(index, members):
        name = index["takes"][0]["frames"]
        members[name] = np.full(len(members[name]) // 4, value, "<f4").tobytes()

    return edited(change)


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[200] ^= 0x10
    path.write_bytes(content)


DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-200]),
    "a flipped bit": flip_a_byte,
    "no takes": edited(lambda index, _: index.update(takes=[])),
    "no scenery": edited(lambda index, _: index.pop("scenery")),
    "no materials": edited(lambda index, _: index.update(materials=[])),
    "a wrong driver": edited(lambda index, _: index["takes"][0].update(driven=77)),
    "a wrong length": edited(lambda index, _: index["takes"][0].update(length=7)),
    "another file": edited(lambda index, _: index["cast"][-1]["settings"].update(extends="coupe")),
    "no mass": edited(lambda index, _: index["cast"][-1]["settings"].update({"body.mass": 0})),
    "NaN": frames_filled_with(np.nan),
    "no rotation": frames_filled_with(0),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_replay_is_refused_and_the_drive_goes_on(session, timeline, damage):
    car = session.car
    drive(session, 0.1)
    do(session, "save_replay lap")
    edited(lambda *_: None)(Path("lap.replay"))
    do(session, "replay lap; end_replay")
    DAMAGE[damage](Path("lap.replay"))
    assert "lap.replay: damaged" in refusal(session, "replay lap")
    assert (session.car, session.sandbox.director) == (car, None)


def test_a_replay_from_a_newer_version_asks_for_an_upgrade(session, timeline):
    drive(session, 0.1)
    do(session, "save_replay lap")
    edited(lambda index, _: index.update(version=physics.FRAME_VERSION + 1))(Path("lap.replay"))
    assert "Upgrade Skidpad" in refusal(session, "replay lap")


def test_record_streams_chosen_channels_and_ends_at_a_rewind(session, timeline):
    Recording(session.console, session.sandbox, session.clock)
    do(session, "throttle 1; record run substep speed wheel.*.load")
    drive(session, 1)
    speed = session.car.speed
    do(session, "rewind 0.5; pause off")
    drive(session, 0.2)
    channels, _ = physics.read_telemetry("run.csv")
    assert (len(channels), len(channels["time"])) == (6, 240)
    assert channels["speed"][-1] == pytest.approx(speed)
    assert "already exists" in refusal(session, "record run")
    assert "nothing is being recorded" in refusal(session, "end_record")


def test_the_game_draws_a_rewind_and_a_replay_with_every_overlay_and_camera(app):
    session = app.session
    overlays = "; ".join(f"{v.name} on" for v in session.console.registry.variables("overlay."))
    do(session, f"{overlays}; show.plots on; goto start 40; steer 0.3")
    for _ in range(4):
        app.frame(0.25, render=False)
    app.bindings.press("z")
    app.frame(0.2)
    app.bindings.release("z")
    assert session.world.time == pytest.approx(0.7)
    assert app.view.scene.pose(session.car, 1.0)[0] == pytest.approx(session.car.position)
    do(session, "replay")
    for camera in app.view.cameras.makers:
        do(session, f"camera {camera}")
        app.frame(0.2, render=False)
        assert app.view.scene.pose(session.car, 1.0)[0] == pytest.approx(session.car.position)
    do(session, "end_replay; pause off")
    app.frame(0.1)
    assert session.world.time == pytest.approx(0.8)
