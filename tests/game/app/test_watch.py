from game.app.watch import Watch, showings
from game.lab.runner import Setup
from game.lab.study import Study


def test_the_game_shows_the_same_runs_and_then_quits(app):
    study = Study(["braking", "step-steer"], [Setup("coupe", "asphalt,snow")])
    watch = Watch(showings(study))
    watch.begin(app.session.console, app.session.sandbox)
    app.frame(0.1)
    app.session.console.execute("rewind")
    assert "a test is being driven" in app.session.console.log[-1].text
    for _ in range(2000):
        app.session.clock.advance(1 / 60)
    assert app.wants_to_quit
    study.run()
    assert [each.figures for each in watch.results] == [
        results[0].figures for results in study.results.values()
    ]
    assert watch.results[0].figures


def test_changing_the_vehicles_abandons_the_runs(app):
    watch = Watch(showings(Study(["braking"], [Setup(trailer="trailer")])))
    watch.begin(app.session.console, app.session.sandbox)
    app.session.clock.advance(0.1)
    app.session.console.execute("unhitch")
    app.session.clock.advance(0.1)
    assert app.wants_to_quit
    assert watch.results == []
