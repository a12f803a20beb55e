import json

import pytest

from game import cli


def test_bench_reports_moving_cars_beside_stock_bullet(capsys):
    assert cli.main(["bench", "--cars", "1", "4", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["cars"]
    assert [row["cars"] for row in rows] == [1, 4]
    for row in rows:
        assert {"skidpad", "bullet_240_hz", "bullet_60_hz"} <= row["us_per_car"].keys()
        assert 8 < row["slowest_speed"] < 20
        assert sum(row["stages"].values()) == pytest.approx(1)


def test_bench_measures_only_the_part_of_the_game_that_is_named(capsys):
    assert cli.main(["bench", "--game", "deformation"]) == 0
    text = capsys.readouterr().out
    assert text.startswith("Tyre deformation")
    assert "Bullet" not in text


def test_bench_refuses_no_cars(capsys):
    with pytest.raises(SystemExit):
        cli.main(["bench", "--cars", "0"])
    assert "Give 1 to" in capsys.readouterr().err
