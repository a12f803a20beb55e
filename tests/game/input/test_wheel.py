import random
import tomllib
from types import SimpleNamespace

import pytest

from game import cli
from game.app import launch
from game.input.devices import EFFECT_MS, sdl2


def calibrate(desk, wheel, pedals, rest=-1.0, full=1.0, noise=0.0, left=-1.0):
    """Does what the calibration screen asks. The pedals are a device of their own."""
    rng = random.Random(1)

    def hold_and_accept(device, axis, reading, afterwards):
        device.move(axis, reading)
        desk.play()
        desk.run("calibrate next")
        device.move(axis, afterwards)

    desk.run("calibrate")
    for _ in range(30):
        for axis in (0, 1):
            pedals.move(axis, rest + rng.uniform(-noise, noise))
        desk.play()
    desk.run("calibrate next")
    hold_and_accept(wheel, 0, left, 0)
    hold_and_accept(wheel, 0, -left, 0)
    hold_and_accept(pedals, 1, full, rest)
    hold_and_accept(pedals, 0, full, rest)
    desk.run("calibrate skip")
    for paddle in (4, 5):
        wheel.button(paddle, True)
        desk.play()
        desk.run("calibrate next")
        wheel.button(paddle, False)
    desk.play(0.05)
    assert desk.session.console.failures == 0
    assert desk.controllers.calibration is None


@pytest.fixture
def motor(monkeypatch):
    """Virtual devices have no motor, so this records the calls that SDL would get."""
    record = SimpleNamespace(levels=[], lengths=set())

    def update(haptic, effect_id, pointer):
        record.levels.append(pointer._obj.constant.level / 32767)
        record.lengths.add(pointer._obj.constant.length)

    for name, fake in {
        "OpenFromJoystick": lambda joystick: "haptic",
        "Query": lambda haptic: sdl2.SDL_HAPTIC_CONSTANT,
        "NewEffect": lambda *_: 0,
        "UpdateEffect": update,
        "RunEffect": lambda *_: 0,
        "SetAutocenter": lambda *_: 0,
        "Close": lambda *_: None,
    }.items():
        monkeypatch.setattr(sdl2, f"SDL_Haptic{name}", fake)
    return record


@pytest.fixture
def rig(motor, desk):
    wheel, pedals = desk.plug("Test wheel", [0]), desk.plug("Test pedals", [-1, -1])
    calibrate(desk, wheel, pedals)
    return SimpleNamespace(wheel=wheel, pedals=pedals)


@pytest.fixture
def cornering(desk, rig):
    desk.run("goto start 50")
    rig.wheel.move(0, -0.1)
    desk.play(1)


@pytest.mark.parametrize("noise", [0.0, 0.05])
@pytest.mark.parametrize(("rest", "full"), [(-1, 1), (1, -1), (0, 1), (0, -1)])
def test_a_pedal_reads_0_at_rest_1_at_full_and_0_once_unplugged(desk, rest, full, noise):
    wheel, pedals = desk.plug("Test wheel", [0]), desk.plug("Test pedals", [rest, rest])
    calibrate(desk, wheel, pedals, rest, full, noise)
    rng, controls = random.Random(2), desk.session.car.controls
    for place, expected in [(rest, 0), (full, 1)]:
        for _ in range(20):
            pedals.move(1, place + rng.uniform(-noise, noise))
            desk.play()
            assert (controls.throttle, controls.brake) == (expected, 0)
    pedals.unplug()
    desk.play(0.1)
    assert controls.throttle == 0


def test_a_pedal_that_reads_mid_travel_when_plugged_in_is_not_pressed(desk, rig):
    rig.pedals.unplug()
    desk.play()
    desk.plug("Test pedals", [0, 0])
    desk.play(0.1)
    assert desk.session.car.controls.throttle == 0


def test_wheel_and_pedals_drive_the_car(desk, rig):
    rig.pedals.move(1, 1)
    rig.wheel.move(0, 0.3)
    desk.play(2)
    car = desk.session.car
    assert car.controls.steer == pytest.approx(-0.3, abs=1e-3)
    assert car.speed > 3
    assert car.heading < -0.1


def test_an_inverted_wheel_steers_the_right_way_and_the_range_scales_it(desk):
    wheel, pedals = desk.plug("Test wheel", [0]), desk.plug("Test pedals", [-1, -1])
    calibrate(desk, wheel, pedals, left=1.0)
    desk.run("wheel.range_deg 900; wheel.lock_deg 360")
    wheel.move(0, 90 / 450)
    desk.play()
    assert desk.session.car.controls.steer == pytest.approx(90 / 180, abs=1e-3)


def test_paddles_shift(desk, rig):
    desk.run("goto start 60")
    desk.play(0.2)
    gear = desk.session.car.gear
    rig.wheel.button(4, True)
    desk.play(0.6)
    assert desk.session.car.gear == gear + 1


def test_a_calibration_is_saved_and_a_cancelled_one_changes_nothing(desk, rig):
    desk.run("calibrate; calibrate next; calibrate skip; calibrate cancel")
    assert desk.controllers.wheel.name == "Test wheel"
    saved = tomllib.loads(desk.saved.path.read_text())
    assert saved["variables"]["pedal"]["throttle"]["device"] == "Test pedals"
    assert saved["bindings"]["wheel_5"] == "shift up"


def test_a_step_in_which_nothing_moved_is_refused(desk, rig):
    desk.run("calibrate; calibrate next; calibrate next")
    assert "nothing new has moved" in desk.session.console.log[-1].text
    assert desk.controllers.calibration.step == "left"


@pytest.mark.usefixtures("cornering")
def test_the_force_pulls_back_to_centre_in_proportion_to_the_gain(desk, motor):
    before = motor.levels[-1]
    assert before < -0.1  # the wheel is turned left
    desk.run("feedback.gain 0.35")
    desk.play()
    assert motor.levels[-1] == pytest.approx(before / 2, rel=0.05)


@pytest.mark.usefixtures("cornering")
def test_the_cap_holds_and_the_meter_shows_the_clipping(desk, motor):
    assert desk.controllers.feedback.clipping == 0
    desk.run("feedback.cap 0.1")
    desk.play(1)
    assert motor.levels[-1] == pytest.approx(-0.1, abs=1e-4)
    assert desk.controllers.feedback.clipping > 0.2


@pytest.mark.usefixtures("cornering")
@pytest.mark.parametrize("event", ["pause", "focus", "exit"])
def test_the_force_goes_to_zero(desk, motor, event):
    assert motor.levels[-1] != 0
    if event == "exit":
        desk.controllers.close()
    desk.session.clock.paused = event == "pause"
    desk.has_focus = event != "focus"
    desk.play()
    assert motor.levels[-1] == 0


@pytest.mark.usefixtures("cornering")
def test_every_force_lapses_by_itself_if_the_program_dies(motor):
    assert motor.lengths == {EFFECT_MS}
    assert EFFECT_MS <= 250


def test_a_crash_of_the_game_zeroes_the_force_on_its_way_out(
    motor, desk, rig, base, yard, monkeypatch
):
    def crash_once_there_is_force(app):
        for _ in range(30):
            app.frame(1 / 30, render=False)
        assert motor.levels[-1] < -0.05
        raise ZeroDivisionError

    monkeypatch.setenv("SKIDPAD_CONFIG_DIR", str(desk.saved.path.parent))
    monkeypatch.setattr(launch, "open_window", lambda *_: base)
    monkeypatch.setattr(launch, "_run_live", crash_once_there_is_force)
    rig.wheel.move(0, -0.1)
    with pytest.raises(ZeroDivisionError):
        cli.main(["--level", str(yard.path), "--exec", "goto start 50"])
    assert motor.levels[-1] == 0
