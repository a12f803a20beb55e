"""A user's whole job, with real keys and clicks. Each step leaves a screenshot in `tmp_path`.

SKIDPAD_TEST_WINDOW=1920x1080 runs it at another size.
"""

import os
import tomllib
from pathlib import Path

import pytest

from tests.game.app.real_window import PATIENCE, playing

RING = Path(__file__).parents[1] / "ring.toml"
OPTIONS = "--size", os.environ.get("SKIDPAD_TEST_WINDOW", "960x540"), "--exec", "render_less"
REAR_BAR = "car.axle.rear.suspension.anti_roll"


def picture(game):
    game.look(3)
    game.xdotool("key", "F12")
    game.line_starting("Saved")


def readout(game, start):
    found = [text for text in game.look()["readouts"] if text.startswith(start)]
    return found[0].removeprefix(start).strip() if found else None


def circle(game, speed, until):
    """On full left lock, with the throttle key down whenever the car is slower than `speed`."""
    game.xdotool("keydown", "a")
    deadline = game.status("time") + 30
    while not until():
        assert game.status("time") < deadline
        game.xdotool("keydown" if game.look()["speed"] < speed else "keyup", "w")
    game.xdotool("key", "p", "keyup", "w", "keyup", "a")


def ask(game, name):
    game.press("grave")
    game.enter(name)
    answer = game.line_starting(name)
    game.press("grave")
    return answer.removeprefix(name).strip()


@pytest.mark.usefixtures("base")
def test_tune_race_the_ghost_compare_and_find_it_all_at_the_next_start(display, tmp_path):
    with playing(display, "--level", RING, *OPTIONS, folder=tmp_path) as game:
        game.press("Escape")
        game.click("Speed in")
        game.click("mph##mph")
        picture(game)
        game.click("Garage")
        game.look(12)
        picture(game)
        game.click("##hatch")
        assert game.ask("F6", "vehicle") == "vehicle Hatch"

        circle(game, 4.0, until=lambda: readout(game, "Last"))
        first_lap = readout(game, "Best")
        picture(game)

        game.press("F9")
        original = ask(game, REAR_BAR)
        game.point_at(REAR_BAR)
        game.xdotool("keydown", "ctrl", "click", "1", "keyup", "ctrl")
        game.look(6)
        game.xdotool("type", "999")
        game.press("ctrl+a")
        game.xdotool("type", "23456.5")
        picture(game)
        game.press("Return")
        assert ask(game, REAR_BAR) == "23456.5"
        game.press("ctrl+z")
        assert ask(game, REAR_BAR) == original
        game.press("ctrl+y")

        game.press("BackSpace", "p")
        circle(game, 2.0, until=lambda: float((readout(game, "Ghost") or "0").split()[0]) > 1.2)
        picture(game)

        game.click("Compare")
        game.press("p")
        game.line_starting("The comparison is ready")
        game.press("p")
        picture(game)
        game.click("Save")
        saved = tomllib.loads((tmp_path / "my_car.toml").read_text())
        assert saved["extends"] == "hatch"
        assert saved["axle"]["rear"]["suspension"] == {"anti_roll": 23456.5}
        game.press("Escape")
        game.point_at("Quit")
        game.xdotool("click", "1")
        assert game.process.wait(PATIENCE) == 0

    with playing(display, *OPTIONS, folder=tmp_path) as game:
        assert game.ask("F6", "vehicle") == "vehicle Hatch"
        assert readout(game, "Best") == first_lap
        assert {REAR_BAR, "Run the quick tests"} <= game.look(3)["widgets"].keys()
        picture(game)
        assert [ask(game, name) for name in (REAR_BAR, "level", "ui.speed_unit")] == [
            *("23456.5", "ring", "mph")
        ]
        game.press("grave")
        game.enter("compare")  # it answers at once, from what it measured before
        *_, with_the_bar, without, _, _ = game.line_starting("  roll gradient").split()
        assert float(with_the_bar) < 0.95 * float(without)
        game.press("grave", "Escape")
        game.click("Garage")
        game.look(12)
        picture(game)
        game.click(f"##{(tmp_path / 'my_car.toml').resolve()}")
        assert game.ask("F6", "vehicle") == "vehicle my_car"
        assert not [line for line in game.output if line.startswith("skidpad:")]
