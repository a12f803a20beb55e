import numpy as np

from tests.physics import soak


def test_every_kind_of_vehicle_survives_half_a_minute_of_random_driving():
    assert list(soak.soak(hours=0, spells=15)) == []


def test_the_soak_finds_a_push_from_nowhere_and_a_car_under_the_ground(monkeypatch):
    arena = soak.Arena(0)
    (pushed, buried), step = arena.cars[:2], arena.world.step
    pushed.teleport((0, 80, 9))
    buried.position -= np.array([0, 0, 4])

    def step_and_push():
        pushed.velocity += np.array([0, 0, 0.2])
        step()

    monkeypatch.setattr(arena, "meddle", lambda: None)
    monkeypatch.setattr(arena.world, "step", step_and_push)
    faults = "\n".join(arena.spell())
    assert f"{pushed.spec.name} 0 gained" in faults
    assert f"{buried.spec.name} 1 went" in faults
