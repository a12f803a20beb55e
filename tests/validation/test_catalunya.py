from game.lab.runner import Setup, measure
from tests.validation.catalunya import OPTIMAL, write_car


def test_a_formula_one_car_laps_within_five_percent_of_the_optimal_time(data, tmp_path):
    car = write_car(data / "circuits" / "limebeer-2014-f1.xml", tmp_path / "f1.toml")
    result = measure("lap", Setup(str(car), level=str(data / "circuits" / "catalunya_track.csv")))
    assert OPTIMAL < result["lap_time"] < 1.05 * OPTIMAL
    assert result.note == ""
