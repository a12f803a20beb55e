import re
from pathlib import Path

from game.lab.manoeuvres import MANOEUVRES
from physics.objects import body_channels as channels
from physics.objects.wheel_channels import WHEEL

DOCS = Path(__file__).parents[3] / "docs"
MANUAL = (DOCS / "lab.md").read_text(encoding="utf-8")


def test_the_manual_names_every_manoeuvre_and_channel():
    tables = channels.BODY, channels.CONTROLS, channels.POWERTRAIN, channels.HITCH, WHEEL
    names = {*MANOEUVRES, *(channel.name for table in tables for channel in table)}
    linked = (DOCS / "powertrain.md").read_text(encoding="utf-8").split("## Energy and channels")[1]
    assert names <= set(re.findall(r"[`.]([\w-]+)`", MANUAL + linked))


def test_the_manuals_examples_run():
    scope = {}
    for example in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        exec(example, scope)
    assert scope["result"]["understeer_gradient"] > 0
    assert abs(scope["driver"].offset) < 0.5
