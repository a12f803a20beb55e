import numpy as np
import pytest
from panda3d.core import LPoint3

from game.render.cameras import CLEARANCE, Cameras, Subject


def film(session, commands, seconds):
    """Each frame's shot, with the car's position."""
    cameras = Cameras(session.console.registry)
    session.console.execute(commands)
    assert session.console.failures == 0
    for _ in range(round(seconds * 30)):
        session.clock.advance(1 / 30)
        car = session.car
        yield cameras.shoot(Subject(session.world, car, car.position, car.rotation), 1 / 30), car


@pytest.mark.parametrize(
    "commands",
    [
        pytest.param("teleport -60 0 0; selector r; throttle 0.5", id="backed into a wall"),
        pytest.param("teleport -70.5 -8 0 60; selector r; throttle 0.2", id="along a wall"),
        pytest.param("teleport 34 60 9 180; throttle 0.2", id="down a slope"),
        pytest.param("camera orbit; camera.orbit_pitch_deg -10; camera.distance 3", id="low orbit"),
        pytest.param("camera bonnet; goto wall 40", id="nose into a wall"),
    ],
)
def test_the_camera_is_never_in_the_ground_or_a_wall(session, commands):
    around = 0.15 * np.vstack([np.eye(3), -np.eye(3)])
    for shot, car in film(session, commands, 5):
        starts = np.tile(car.position, (len(around), 1))
        assert not session.world.cast_rays(starts, shot.eye + around, ignore=car).hit.any()


def test_the_chase_camera_stays_behind_and_above_through_a_full_circle(session):
    for shot, car in film(session, "goto start 30; steer 0.6; throttle 0.25", 8):
        behind, _, above = car.rotation.T @ (shot.eye - car.position)
        assert -9 < behind < -4
        assert 1 < above < 3


def test_the_near_plane_fits_inside_the_clearance(app, base):
    app.session.console.execute("goto start 200")
    app.frame(1 / 60, render=False)
    near, corner = LPoint3(), LPoint3()
    base.camLens.extrude((1, 1), near, corner)
    assert near.length() < CLEARANCE


def test_the_free_camera_flies_at_its_speed_and_stops_above_the_ground(session):
    commands = "camera free; camera.fly_speed 4; +fly_ahead; throttle 1"
    eyes = np.array([shot.eye for shot, _ in film(session, commands, 6)])
    assert np.linalg.norm(eyes[15] - eyes[0]) == pytest.approx(2.0)
    assert eyes[-1] == pytest.approx(eyes[-10], abs=0.05)
    assert 0.1 < eyes[-1, 2] < 2 * CLEARANCE


@pytest.mark.parametrize(
    ("commands", "is_ahead"),
    [
        ("selector r; throttle 0.6", True),
        ("selector r; throttle 0.6; camera.swing_in_reverse off", False),
        ("throttle 0.6; +look_back", True),
        ("throttle 0.6; +look_back; wait 1; -look_back", False),
    ],
)
def test_the_camera_looks_back_in_reverse_and_on_request(session, commands, is_ahead):
    *_, (shot, car) = film(session, commands, 3)
    ahead, left, _ = (shot.eye - car.position) @ car.rotation
    assert (ahead if is_ahead else -ahead) > 5
    assert abs(left) < 0.5


def test_trackside_cameras_stand_still_as_the_car_passes_and_hand_it_on(session):
    shots = [
        (tuple(shot.eye), shot.eye[0] - car.position[0])
        for shot, car in film(session, "camera trackside; teleport 0 -30 0 0 72; throttle 0.3", 9)
    ]
    stands = list(dict.fromkeys(eye for eye, _ in shots))
    assert 2 <= len(stands) <= 3
    leads = [lead for eye, lead in shots if eye == stands[0]]
    assert leads[0] > 30 > -30 > leads[-1]
