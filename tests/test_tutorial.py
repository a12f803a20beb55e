import json
import re
import shlex
from pathlib import Path

import pytest

import physics
from game import cli

PAGE = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGE)


def test_the_tutorial_goes_from_a_data_sheet_to_a_faster_car_and_its_export(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SKIDPAD_CONFIG_DIR", str(tmp_path / "config"))
    (sheet,) = blocks("toml")
    Path("hot_hatch.toml").write_text(sheet, encoding="utf-8")
    for line in "".join(blocks("sh")).replace("\\\n", "").splitlines():
        assert cli.main(shlex.split(line)[1:]) == 0, line
    printed = capsys.readouterr().out

    assert float(re.search(r"roll gradient +deg/g +(\S+)", printed)[1]) == pytest.approx(5, abs=0.2)
    first, (again, tuned) = (each.split() for each in re.findall(r"lap time +s +(.*)", printed))
    assert first == [again]
    assert float(tuned) < float(again)
    assert all(Path(name).stat().st_size for name in ("lap.html", "both.html", "tuned.png"))
    bar = physics.load_vehicle("tuned.toml").get("axle.rear.suspension.anti_roll_bar_nm_per_deg")
    assert 400 < bar < 800
    exported = json.loads(Path("hot_hatch.json").read_text(encoding="utf-8"))
    assert exported["mass"]["value"] == pytest.approx(2850 * 0.45359237)
