import tomllib

import pytest

from game.level import load_level


def test_the_tour_sets_each_station_up_and_survives_leaving_half_way(app, run, config_folder):
    session, folder = app.session, config_folder / "qa" / "small"
    overlay = session.console.registry.variable("overlay.forces")
    run("qa")
    assert (session.car.spec.name, app.view.cameras.name, overlay.get()) == ("Hatch", "chase", True)
    assert session.car.position[0] == pytest.approx(-100, abs=0.1)

    run("qa.fail '<script>it pulls</script>'")
    assert (session.sandbox.station, session.car.spec.name, overlay.get()) == (
        "look",
        "Sedan",
        False,
    )
    saved = tomllib.loads((folder / "report.toml").read_text())
    assert saved["results"] == [["stop", "fail", "<script>it pulls</script>", "01-stop.png"]]
    assert (folder / "01-stop.png").stat().st_size > 10_000
    page = (folder / "report.html").read_text()
    assert "&lt;script&gt;it pulls" in page
    assert "<script>" not in page
    assert "<b>hard" not in page

    run("qa stop; qa.stop")
    assert (app.view.cameras.name, overlay.get()) == ("chase", False)
    run("qa")
    assert app.guide.station.name == "look"
    run("qa.pass")
    assert app.guide.station is None
    assert len(tomllib.loads((folder / "report.toml").read_text())["results"]) == 2


def test_a_watched_drive_is_measured_and_then_hands_the_car_back(app, run):
    run("qa.watch stop")
    for _ in range(160):
        app.session.clock.step()
    assert [check.passed for check in app.guide.drive.checks] == [True] * 3
    assert app.session.sandbox.director is None
    run("throttle 1")
    assert app.session.car.controls.throttle == 1


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("qa.pass", "Start one with 'qa'"),
        ("qa stp", "Did you mean"),
        ("qa.watch look", "no scripted"),
    ],
)
def test_a_wrong_command_leaves_the_drive_as_it_was(app, run, command, words):
    car = app.session.car
    app.session.console.execute(command)
    assert words in app.session.console.log[-1].text
    assert app.session.car is car


def test_an_edited_level_is_reloaded_round_the_car_and_a_wrong_one_is_not(app, run, write):
    session = app.session
    run("teleport 20 5 0")
    write("[[kerb]]\nposition = [15, 5, 0]\nheight = 0.3\nlength = 10\n")
    height = session.car.position[2]
    app.frame(0.6, render=False)
    assert session.car.position == pytest.approx([20, 5, height + 0.3], abs=0.02)

    level = session.sandbox.level
    write("[[kerb]]\nposition = [15, 5, 0]\nheigth = 0.3\n")
    app.frame(0.6, render=False)
    assert session.sandbox.level is level
    assert "kerb[1].heigth" in session.console.log[-2].text


def test_the_display_names_the_station_and_the_surface(app, run):
    run("goto look")
    assert [text for text, _ in app.interface.readouts.rows()] == ["asphalt", "LOOK"]


def test_a_level_s_machines_run_in_the_game(app, write):
    lift = "[[lift]]\nposition = [20, 0, 0]\nheight = 2\npause = 0\nseconds = 1\n"
    app.session.sandbox.change_level(load_level(write(lift)))
    for _ in range(60):
        app.session.clock.step()
    assert app.session.world.bodies[0].position[2] == pytest.approx(2.2)


def test_a_station_that_cannot_be_set_up_leaves_the_player_a_car(app, write):
    session = app.session
    session.sandbox.change_level(load_level(write('trailer = "semitrailer"')))
    session.console.execute("qa stop; qa look")
    app.frame(1 / 60, render=False)
    assert any("cannot tow" in line.text for line in session.console.log)
    assert session.world.vehicles == [session.car]


def test_a_demonstration_and_an_action_work_in_the_game(app, run, write):
    more = """
demonstration = "puddle"
overlay = "tyres"
speed_kmh = 72
drive = [
    { seconds = 1.2, speed_kmh = 72 },
    { seconds = 0.2, expect = { left_material = "asphalt_wet", right_material = "asphalt" } },
    { seconds = 0.1, action = "teleport", expect = { max_speed_kmh = [-0.1, 0.1] } },
]"""
    session, debug = app.session, app.session.console.registry.variable("tyre.debug")
    session.sandbox.change_level(load_level(write(more)))
    run("qa.watch look")
    while session.sandbox.director:
        session.clock.step()
    assert [check.passed for check in app.guide.drive.checks] == [True] * 3
    run("qa look; qa.do drop")
    assert (session.car.position[2], debug.get()) == (pytest.approx(5.54, abs=0.05), 2)
    run("qa.stop")
    assert debug.get() == 0


def test_a_station_that_the_chosen_vehicle_cannot_take_has_its_own(app, run, write):
    towing = 'vehicle = "offroader"\ntrailer = "trailer"\n'
    app.session.sandbox.change_level(load_level(write(towing)))
    run("qa.vehicle coupe; qa")
    assert app.session.car.spec.name == "Coupe"
    run("qa.skip")
    assert (app.guide.station.name, app.guide.station.vehicle) == ("look", "offroader")
    assert "Coupe cannot tow" in app.session.console.log[-1].text
    app.session.console.execute("qa.vehicle cope; qa")
    assert "qa.vehicle: cope: no such file" in app.session.console.log[-1].text
