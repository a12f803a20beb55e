import re
from pathlib import Path

from game.lab.manoeuvres import MANOEUVRES
from physics.objects.wheel_channels import WHEEL
from physics.recording import channels

MANUAL = (Path(__file__).parents[3] / "docs" / "lab.md").read_text(encoding="utf-8")


def test_the_manual_names_every_manoeuvre_and_channel():
    tables = channels.BODY, channels.CONTROLS, channels.POWERTRAIN, channels.HITCH, WHEEL
    names = {*MANOEUVRES, *(channel.name for table in tables for channel in table)}
    assert names <= set(re.findall(r"`([\w-]+)`", MANUAL))


def test_the_manuals_examples_run():
    scope = {}
    for example in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        exec(example, scope)
    assert scope["result"]["understeer_gradient"] > 0
    assert abs(scope["driver"].offset) < 0.5
