import threading

import numpy as np
import pytest

import physics
from game.bench.scene import make_scene
from physics.solver.workers import Workers
from tests.support import add_car, run


def busy_world(threads):
    """Cars that crash, tow, stand on a loose slab, use rays, have a hook, and cross fine ground."""
    scene = make_scene(100, 20_000)
    world = physics.World(threads=threads)
    world.add_mesh(scene.vertices, scene.triangles, material="gravel")
    fine = make_scene(1, 80_000)
    world.add_mesh(fine.vertices * 0.01 + scene.places[90] + (0, 0, 0.1), fine.triangles)
    world.add_box((7, 4, 0.2), scene.places[7] + (0, 0, 0.4), mass=900)
    cars = [add_car(world, position=np.add(place, (0, 0, 1)), speed=5) for place in scene.places]
    for index, car in enumerate(cars):
        car.controls.throttle, car.controls.steer = index % 3 / 2, np.sin(index)
    cars[3].set("tyre.contact", "ray")
    cars[20].group.attach(lambda _: setattr(cars[60].controls, "brake", cars[80].speed / 20))
    world.hitch(cars[49], add_car(world, name="trailer", position=(0, 200, 2)))
    cars[31].teleport(np.add(cars[30].position, (6, 0, 1)), heading=np.pi, speed=10)
    return world


def states(world):
    return run(world, 0.4, lambda: [np.r_[body.position, body.velocity] for body in world.bodies])


def test_threads_share_the_work_and_change_no_result(monkeypatch):
    alone, callers, step = states(busy_world(1)), set(), Workers._step_share
    monkeypatch.setattr(
        Workers, "_step_share", lambda *given: callers.add(threading.get_ident()) or step(*given)
    )
    for threads in (2, 3):
        assert np.array_equal(states(busy_world(threads)), alone)
    assert len(callers) > 1


def test_a_vehicle_that_diverges_in_a_thread_is_reported_and_reset():
    world = busy_world(2)
    world.vehicles[95].wheels[0]._state.suspension.state.travel_speed = np.nan
    with pytest.warns(physics.SimulationWarning, match="stopped being finite") as caught:
        assert np.isfinite(states(world)).all()
    assert len(caught) == 1


@pytest.mark.parametrize("threads", [0, 1.5, 1000, np.nan])
def test_a_senseless_number_of_threads_is_refused(threads):
    with pytest.raises(ValueError, match="threads must be"):
        physics.World(threads=threads)
