def test_the_game_leaves_marks_and_starts_each_level_clean(app):
    rubber = app.session.world.ground.named("asphalt").marks
    app.session.console.execute("goto start 60; car.assists.abs off; brake 1")
    for _ in range(20):
        app.frame(1 / 20, render=False)
    assert len(app.view.effects.marks.segments(rubber)) > 40
    assert app.view.effects.particles.born > 20
    app.session.change_level(app.session.level)
    app.frame(1 / 20)
    assert len(app.view.effects.marks.segments(rubber)) == 0
