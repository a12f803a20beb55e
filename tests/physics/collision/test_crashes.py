import pytest

from tests.physics.crashes import crash


@pytest.mark.parametrize("first", range(0, 300, 25))
def test_random_collisions_lose_energy_bury_no_hub_and_come_to_rest(first):
    outcomes = {seed: crash(seed) for seed in range(first, first + 25)}
    assert not {seed: (each.faults, each) for seed, each in outcomes.items() if each.faults}


@pytest.mark.parametrize(
    "seed",
    [519, 547, 583, 756, 1975, 2163, 3710, 5741, 30345],
    ids=[
        "roof's edge",
        "pinch",
        "tilt",
        "on a log",
        "needle triangle",
        "rocking",
        "stand up",
        "corner",
        "cone",
    ],
)
def test_rare_collisions(seed):
    assert not crash(seed).faults
