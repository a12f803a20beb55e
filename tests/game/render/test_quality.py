"""`auto` quality, in a live game whose frames take as long as the test says."""

from contextlib import closing

import pytest

from game.app.app import App
from game.render import quality


class Machine:
    def __init__(self, app, monkeypatch):
        self.app, self.now, self.seconds = app, 0.0, {}
        self.console = app.session.console
        app.session.stopwatch.clock = lambda: self.now
        monkeypatch.setattr(app.view, "render", lambda: self._spend(self.seconds[self.level]))
        monkeypatch.setattr(app.session.clock, "advance", lambda _: self._spend(self.physics))

    @property
    def level(self):
        return quality.Quality(self.app.view.scene.preset.level).name.lower()

    def play(self, seconds, physics=0.002, **drawing):
        self.seconds, self.physics, end = drawing, physics, self.now + seconds
        while self.now < end:
            self.app.frame(1 / 60)

    def notices(self):
        return [line.text for line in self.console.log if "stepped down" in line.text]

    def _spend(self, seconds):
        self.now += seconds


@pytest.fixture
def machine(base, bare_session, config_folder, monkeypatch):
    monkeypatch.setattr(quality, "is_software_renderer", lambda _: False)
    with closing(App(base, bare_session, config_folder, is_live=True)) as app:
        yield Machine(app, monkeypatch)


def test_it_steps_down_until_the_frames_are_fast_and_says_so(machine):
    machine.play(8, high=0.048, medium=0.02)
    assert machine.level == "medium"
    (notice,) = machine.notices()
    assert "20 frames a second" in notice
    assert "medium" in notice

    machine.play(12, medium=0.1, low=0.1)
    assert (machine.level, len(machine.notices())) == ("low", 2)
    machine.console.execute("graphics.quality auto")
    assert machine.level == "high"


def test_stalls_slow_physics_and_a_window_in_the_background_do_not_lower_it(machine):
    machine.play(4, high=5.0)
    machine.play(4, high=0.02)
    machine.play(7, physics=0.08, high=0.02)
    machine.app.interface.events.has_focus = False
    machine.play(30, high=1.0)
    assert (machine.level, machine.notices()) == ("high", [])


def test_a_chosen_quality_is_left_alone(machine):
    machine.console.execute("graphics.quality high")
    machine.play(8, high=0.2)
    assert (machine.level, machine.notices()) == ("high", [])
