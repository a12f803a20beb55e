"""What a guided test and a logged bug leave for someone else to act on."""

import html
import platform
import re
import shlex
from datetime import date
from importlib import metadata

import numpy as np
import pytest
from PIL import Image

from game.level import load_level
from game.qa.logbook import Display


@pytest.fixture
def folder(config_folder):
    return config_folder / "qa" / "small"


def text_of(page):
    """As a browser shows it, on one line."""
    source = page.read_text(encoding="utf-8").partition("</style>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", source)).split())


def drive(session, seconds):
    for _ in range(round(60 * seconds)):
        session.clock.step()


@pytest.mark.parametrize(("station", "start", "reach"), [("stop", -100, 2), ("look", 50, 20)])
def test_the_picture_is_of_the_moment_of_interest_and_not_of_the_verdict(
    app, run, folder, station, start, reach
):
    """The script is at 10 m/s, with its picture at 0.2 s. Here a picture's grey is the distance."""
    app.logbook.display = Display(
        "", lambda: np.full((1, 1, 3), 5 * (app.session.car.position[0] - start), np.uint8)
    )
    run(f"qa {station}; throttle 1")
    drive(app.session, 4.5)
    assert app.session.car.position[0] - start > 30
    run("qa.fail")
    [picture] = folder.glob("*.png")
    assert np.asarray(Image.open(picture))[0, 0, 0] / 5 == pytest.approx(reach, abs=0.6)


def test_the_report_gives_the_conditions_totals_failures_first_and_measured_values(
    app, run, folder
):
    today = date.today()
    run("material.asphalt.grip 0.5; qa; car.body.mass 1500; qa.pass; qa.fail 'too <dark>'")
    text = text_of(folder / "report.html")
    for fact in (
        "1 failed , 0 skipped , 1 passed , 0 not tested",
        "Scripted drives outside limits: 1",
        f"Skidpad {metadata.version('skidpad')}",
        platform.system(),
        f"Renderer {app.view.base.win.get_gsg().get_driver_renderer()}",
        "small.toml",
        "Vehicle hatch, sedan",
        "Changed settings material.asphalt.grip 0.5",
        "car.body.mass 1500",
    ):
        assert fact in text
    assert f"Date {today}" in text or f"Date {date.today()}" in text
    assert text.index("too <dark>") < text.index("Brake <b>hard</b>.")
    distance = float(re.search(r"distance (\S+) 4 to 7 outside", text)[1])
    assert distance == pytest.approx(10**2 / (2 * 0.5 * 1.1 * 9.81), rel=0.15)


def test_an_earlier_run_is_kept_and_the_next_says_what_changed(run, folder):
    run("qa; qa.pass first; qa.pass")
    picture = (folder / "01-stop.png").read_bytes()
    run("material.asphalt.grip 0.5; qa; qa.fail second; qa.pass")
    assert (folder / "run-001" / "01-stop.png").read_bytes() == picture
    assert "pass first" in text_of(folder / "run-001" / "report.html")
    changes = text_of(folder / "report.html").partition("Since the last run")[2]
    for change in (
        "stop: was pass, now fail",
        "stop, look: now with material.asphalt.grip 0.5",
        "distance was",
    ):
        assert change in changes
    assert "seconds was" not in changes


def test_a_report_that_the_first_release_saved_is_resumed(app, run, folder):
    folder.mkdir(parents=True)
    (folder / "report.toml").write_text(
        'version = 1\nresults = [["stop", "fail", "it pulls", "01-stop.png"]]\n'
    )
    run("qa")
    assert app.guide.station.name == "look"
    run("qa.pass")
    text = text_of(folder / "report.html")
    assert ("1 failed , 0 skipped , 1 passed" in text, "it pulls" in text) == (True, True)


def test_a_report_with_a_wrong_row_is_named_and_left_as_it_is(app, run, folder):
    folder.mkdir(parents=True)
    (folder / "report.toml").write_text(text := 'version = 1\nresults = [["stop"]]\n')
    app.session.console.execute("qa.bug")
    assert "report.toml: results: each is" in app.session.console.log[-1].text
    assert (folder / "report.toml").read_text() == text


@pytest.mark.parametrize("is_sent", [False, True])
def test_a_bug_s_command_opens_the_last_15_seconds_at_that_moment(
    app, run, folder, monkeypatch, is_sent
):
    session = app.session
    run("teleport -140 0 0; throttle 0.1")
    drive(session, 20)
    run("pause on; qa.bug '<img src=x>' here")
    place, time = session.car.position, session.world.time
    [bug] = app.logbook.report.run.bugs
    assert bug.place.startswith(f"At {place[0]:.2f}, ")
    assert np.asarray(Image.open(folder / "bugs" / bug.picture)).std() > 20
    assert "<img src=x> here" in text_of(folder / "report.html")

    session.sandbox.change_level(load_level("empty"))
    command = bug.relative_command if is_sent else bug.command
    assert command in text_of(folder / "report.html")
    if is_sent:
        monkeypatch.chdir(folder.rename(folder.with_name("copy")))
    program, flag, commands = shlex.split(command)
    run(f"pause off; {commands}")
    assert (program, flag, session.clock.paused) == ("skidpad", "--exec", True)
    assert session.car.position == pytest.approx(place, abs=0.005)
    assert app.timeline.span == pytest.approx((time - 15, time), abs=0.02)


def test_a_bug_that_is_typed_in_the_console_has_a_picture_without_it(app, run, folder):
    run("pause on; show.hud off; qa.bug; show.console on")
    run("qa.bug typed")
    clear, typed = (np.asarray(Image.open(each)) for each in sorted(folder.glob("bugs/*.png")))
    assert abs(typed.astype(int) - clear).mean() < 1


def test_a_note_with_no_verdict_is_kept_in_the_report_of_its_own_level(app, run, folder, write):
    other = write().with_name("other.toml")
    other.write_text(write().read_text())
    run(f"qa; qa.note 'it <pulls>'; qa.next; qa.note dark; level '{other}'; qa; qa.pass")
    assert app.guide.report.results["stop"].note == ""
    assert "not tested it <pulls>" in text_of(folder / "report.html")
    run(f"level '{write()}'; qa look; qa.fail; qa.note 'as I quit'")
    assert app.guide.report.results["look"].note == "dark"
    app.guide.save_notes()
    assert "not tested as I quit" in text_of(folder / "report.html")
