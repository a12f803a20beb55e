"""The guided test's panel, worked with the mouse and the keys."""

import webbrowser

import pytest


@pytest.fixture
def tour(app, hand, run):
    hand.open("ui.scale 0.6; qa")
    return app.guide


def test_typing_a_note_pauses_and_enter_keeps_it_and_frees_the_keys(app, hand, tour):
    hand.click("##note")
    hand.type("it pulls; quit")
    assert (app.session.clock.paused, app.interface.events.is_typing) == (True, True)
    hand.enter()
    assert (app.session.clock.paused, app.interface.events.is_typing) == (False, False)
    hand.type("wwww")
    hand.click("Fail")
    assert tour.report.results["stop"][:2] == ("fail", "it pulls; quit")
    assert not app.wants_to_quit


def test_a_note_does_not_end_the_tester_s_own_pause(app, hand, tour):
    hand.press("p")
    hand.click("##note")
    hand.enter()
    assert app.session.clock.paused


def test_n_and_the_panel_agree_on_the_station(app, hand, tour):
    def where():
        shown = app.interface.readouts.rows()[-1][0].lower()
        return tour.station.name, app.session.sandbox.station, shown, app.session.car.spec.name

    hand.press("n")
    assert where() == ("look", "look", "look", "Sedan")
    hand.click("Previous")
    assert where() == ("stop", "stop", "stop", "Hatch")


def test_failed_only_visits_what_failed_in_the_last_run(hand, run, tour):
    run("qa.pass; qa.fail; qa.new")
    hand.frames()
    assert tour.station.name == "stop"
    hand.click("Failed only")
    assert [each.name for each in tour.listed] == ["look"]
    hand.click("Next")
    hand.click("Pass")
    assert tour.station is None


def test_the_report_opens_in_the_browser(hand, tour, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    hand.click("Open the report")
    assert opened == [tour.report.page.as_uri()]
    assert "2 not tested" in tour.report.page.read_text(encoding="utf-8")


@pytest.mark.parametrize("note", ["a hole", ""])
def test_b_logs_a_bug_and_waits_for_its_note(app, hand, note):
    hand.frames()
    hand.press("b")
    hand.frames()
    assert app.session.clock.paused
    hand.type(note)
    hand.enter()
    assert [bug.note for bug in app.logbook.report.run.bugs] == [note]
    assert (app.session.clock.paused, app.interface.events.is_typing) == (False, False)


def test_a_pad_starts_the_guided_test_from_the_menu_and_gives_a_verdict(app, hand, run):
    def press(*buttons):
        for button in buttons:
            hand.press(button)
            hand.frames(3)

    press("pad_b", *["pad_down"] * 6, "pad_a")
    assert app.guide.station.name == "stop"
    press(*["pad_down"] * 3, "pad_a")
    assert app.guide.report.results["stop"].verdict == "pass"


def test_the_editor_stays_open_when_it_takes_over_from_a_note(app, hand, tour):
    hand.click("##note")
    hand.press("f5")
    hand.frames(5)
    assert app.workbench.editor.is_open
    hand.press("f5")
    hand.frames()
    assert not app.session.clock.paused
