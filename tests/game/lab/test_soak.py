import pytest

from game.lab.soak import Soak


@pytest.mark.parametrize("seed", range(2))
def test_a_minute_of_random_meddling_keeps_every_vehicle_finite_and_above_the_ground(seed):
    soak = Soak(seed)
    soak.run(60)
    assert soak.world.time == pytest.approx(60)


def test_soak_notices_a_vehicle_under_the_ground():
    soak = Soak(0)
    for car in soak.world.vehicles:
        car.position = car.position - (0, 0, 20)
    with pytest.raises(AssertionError, match="moves at"):
        soak.run(0.5)
