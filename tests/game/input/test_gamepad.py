import pytest

from game.input.rumble import Rumble
from tests.support import add_car, flat_world, run

LEFT_X, RIGHT_Y, LEFT_TRIGGER, RIGHT_TRIGGER = 0, 3, 4, 5
BUTTON_A, BUTTON_B = 0, 1


@pytest.fixture
def pad(desk):
    return desk.plug_pad()


def strongest(pad, motor):
    return max((each[motor] for each in pad.rumbles), default=0.0)


def test_a_pad_plugged_in_while_running_drives_and_steers(desk, pad):
    car = desk.session.car
    pad.move(RIGHT_TRIGGER, 1)
    pad.move(LEFT_X, -1)
    desk.play(2)
    assert car.speed > 3
    assert car.heading > 0.2


def test_triggers_are_analogue_and_follow_their_curve(desk, pad):
    desk.run("pad.trigger_dead_zone 0; pad.trigger_curve 2")
    pad.move(RIGHT_TRIGGER, 0)  # half way
    desk.play()
    assert desk.session.car.controls.throttle == pytest.approx(0.25, abs=0.02)


def test_a_stick_inside_its_dead_zone_does_nothing_and_leaves_it_without_a_jump(desk, pad):
    steers = []
    for reading in (0.1, 0.14, 1.0):
        pad.move(LEFT_X, reading)
        desk.play()
        steers.append(desk.session.car.controls.steer)
    assert steers[0] == 0
    assert -0.02 < steers[1] < 0
    assert steers[2] == pytest.approx(-1)


def test_unplugging_at_full_throttle_lets_go_and_plugging_back_works(desk, pad):
    controls = desk.session.car.controls
    pad.move(RIGHT_TRIGGER, 1)
    pad.button(BUTTON_A, True)
    desk.play()
    assert (controls.throttle, controls.handbrake) == (1, 1)
    pad.unplug()
    desk.play(0.1)
    assert (controls.throttle, controls.handbrake) == (0, 0)
    pad.plug_in()
    desk.play()
    pad.move(RIGHT_TRIGGER, 1)
    desk.play()
    assert controls.throttle == 1


def test_buttons_and_axes_can_be_rebound(desk, pad):
    desk.run("bind pad_b +handbrake; pad.throttle_axis right_y")
    pad.button(BUTTON_B, True)
    pad.move(RIGHT_Y, -1)
    desk.play()
    assert (desk.session.car.controls.throttle, desk.session.car.controls.handbrake) == (1, 1)


def test_cruising_on_the_flat_is_still(desk, pad):
    desk.run("goto start 50")
    desk.play(1)
    assert strongest(pad, 0) == strongest(pad, 1) == 0


@pytest.mark.parametrize(
    ("commands", "motor"),
    [
        pytest.param("goto kerb 30", 0, id="kerb"),
        pytest.param("goto start 80; handbrake 1", 1, id="slip"),
        pytest.param("goto start 80; brake 1", 0, id="abs"),
        pytest.param("goto wall 60", 0, id="impact"),
    ],
)
def test_the_pad_receives_rumble(desk, pad, commands, motor):
    desk.run(commands)
    desk.play(1.5)
    assert strongest(pad, motor) > 0.2


def test_rumble_stops_on_pause(desk, pad):
    desk.run("goto start 80; handbrake 1")
    desk.play(0.5)
    assert pad.rumbles[-1] != (0, 0)
    desk.run("pause")
    desk.play()
    assert pad.rumbles[-1] == (0, 0)


@pytest.mark.parametrize("material", ["cobbles", "kerb"])
def test_the_pad_feels_rough_ground_at_any_speed_and_not_smooth(material):
    def felt(material, speed):
        world, motors = flat_world(material), Rumble()
        car = add_car(world, speed=speed)
        car.controls.selector = "N"
        return run(world, 1, lambda: motors.feel(car, world.time, 1 / 60) or motors.light).mean()

    slow = felt(material, 15)
    assert slow > 0.3
    assert [felt(material, speed) for speed in (30, 60)] == pytest.approx([slow] * 2, rel=0.05)
    assert felt("asphalt", 60) == 0
