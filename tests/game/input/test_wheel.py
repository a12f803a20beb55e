import math
import random
import sys
import tomllib
from types import SimpleNamespace

import pytest

from game import cli
from game.app import launch
from game.input.devices import EFFECT_MS, sdl2


def calibrate(desk, wheel, pedals, rest=-1.0, full=1.0, noise=0.0, left=-1.0, motor=None):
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
    if motor:
        check_force(desk, motor, wheel)
    desk.play(0.05)
    assert desk.session.console.failures == 0
    assert desk.controllers.calibration is None


class Motor:
    """Virtual devices have no motor, so this takes the calls that SDL would get. While `rim` is
    set, the force turns that wheel: a rotor with inertia and dry friction, 900 degrees round.
    """

    def __init__(self, monkeypatch):
        self.levels, self.lengths, self.runs = [], set(), 0
        self.rim = None
        self.sign = -1  # of the reading's change for a positive level
        self.torque, self.friction, self.inertia = 8.0, 0.3, 0.04  # N m, N m, kg m²
        self.angle = self.speed = self.fastest = 0.0
        self._monkeypatch = monkeypatch
        monkeypatch.setattr(sdl2, "SDL_JoystickIsHaptic", lambda _: 1)
        for name, fake in {
            "OpenFromJoystick": lambda joystick: "haptic",
            "Query": lambda haptic: sdl2.SDL_HAPTIC_CONSTANT | sdl2.SDL_HAPTIC_AUTOCENTER,
            "NewEffect": lambda *_: 0,
            "UpdateEffect": self._update,
            "RunEffect": self._run,
            "SetAutocenter": lambda *_: 0,
            "Close": lambda *_: None,
        }.items():
            monkeypatch.setattr(sdl2, f"SDL_Haptic{name}", fake)

    def refuse(self, name):
        def refuse(*_):
            sdl2.SDL_SetError(b"Device is busy")
            return None if name.startswith("Open") else -1

        self._monkeypatch.setattr(sdl2, f"SDL_Haptic{name}", refuse)

    def _update(self, haptic, effect_id, pointer):
        self.levels.append(pointer._obj.constant.level / 32767)
        self.lengths.add(pointer._obj.constant.length)
        return 0

    def _run(self, *_):
        self.runs += 1
        if self.rim:
            speed = self.speed + self.sign * self.levels[-1] * self.torque / self.inertia / 60
            braked = max(abs(speed) - self.friction / self.inertia / 60, 0)
            self.speed, self.fastest = math.copysign(braked, speed), max(self.fastest, braked)
            self.angle += self.speed / 60
            self.rim.move(0, self.angle / math.radians(450))
        return 0


@pytest.fixture
def motor(monkeypatch):
    return Motor(monkeypatch)


def check_force(desk, motor, wheel):
    motor.rim = wheel
    desk.run("calibrate next")
    while desk.controllers.calibration and desk.controllers.calibration.is_pulsing:
        desk.play()
    motor.rim = None
    wheel.move(0, 0)
    desk.play(0.05)


def warnings(desk):
    return [line.text for line in desk.session.console.log if line.is_error]


@pytest.fixture
def rig(motor, desk):
    wheel, pedals = desk.plug("Test wheel", [0]), desk.plug("Test pedals", [-1, -1])
    calibrate(desk, wheel, pedals, motor=motor)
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


def force_at_the_limit(desk, motor, wheel):
    desk.run("goto start 50; feedback.gain 5")
    wheel.move(0, 0.1)
    desk.play(1)
    return motor.levels[-1]


@pytest.mark.parametrize("left", [-1.0, 1.0])
@pytest.mark.parametrize("sign", [-1, 1])
def test_calibration_makes_any_motor_pull_any_axis_back_to_centre(motor, desk, sign, left):
    motor.sign = sign
    wheel, pedals = desk.plug("Test wheel", [0]), desk.plug("Test pedals", [-1, -1])
    calibrate(desk, wheel, pedals, left=left, motor=motor)
    assert force_at_the_limit(desk, motor, wheel) * sign == pytest.approx(-0.8, abs=1e-3)
    assert not warnings(desk)
    saved = tomllib.loads(desk.saved.path.read_text())["variables"]["feedback"]
    assert saved["checked_wheel"] == f"Test wheel (1209:0001), axis 0, on {sys.platform}"
    assert saved["checked_sign"] == sign


@pytest.mark.parametrize(
    ("torque", "friction", "inertia"),
    [(25, 0.1, 0.05), (2.2, 0.3, 0.02)],
    ids=["direct drive", "gears"],
)
def test_the_pulse_is_gentle_on_a_strong_wheel_and_moves_a_weak_one(
    motor, desk, torque, friction, inertia
):
    motor.torque, motor.friction, motor.inertia = torque, friction, inertia
    wheel, pedals = desk.plug("Test wheel", [0]), desk.plug("Test pedals", [-1, -1])
    calibrate(desk, wheel, pedals, motor=motor)
    assert desk.controllers.feedback.is_checked
    assert max(map(abs, motor.levels)) * torque < 1  # N m: a finger holds it
    assert motor.fastest < math.radians(90)


@pytest.mark.parametrize(
    "doubt",
    [
        "feedback.checked_wheel ''; feedback.checked_sign 0",  # as in an older settings file
        "feedback.checked_wheel 'Another wheel'",
        "toggle feedback.invert",
        "wheel.left 1; wheel.right -1",
    ],
)
def test_a_force_whose_direction_is_in_doubt_stays_under_a_fifth(desk, motor, rig, doubt):
    desk.run(f"{doubt}; feedback.cap 1")
    motor.levels.clear()
    assert abs(force_at_the_limit(desk, motor, rig.wheel)) > 0.1
    assert max(map(abs, motor.levels)) < 0.2
    (warning,) = warnings(desk)
    assert "calibrate force" in warning

    desk.run("calibrate force")
    check_force(desk, motor, rig.wheel)
    assert force_at_the_limit(desk, motor, rig.wheel) * motor.sign == pytest.approx(-1)


@pytest.mark.parametrize(
    ("product", "axis", "is_checked"),
    [(1, 0, True), (2, 0, False), (1, 1, False)],
    ids=["the same wheel", "another model of the same name", "another axis"],
)
def test_a_check_holds_only_for_the_model_and_axis_that_it_was_made_on(
    desk, motor, rig, product, axis, is_checked
):
    rig.wheel.unplug()
    desk.play()
    wheel = desk.plug("Test wheel", [0, 0], product=product)
    desk.run(f"wheel.axis {axis}")
    wheel.move(1, 0.1)
    assert abs(force_at_the_limit(desk, motor, wheel)) > 0.1
    assert (max(map(abs, motor.levels)) > 0.2) == is_checked


def test_a_wheel_that_is_held_gets_no_more_than_a_fifth_and_stays_unchecked(desk, motor, rig):
    motor.friction = 100
    desk.run("feedback.checked_sign 0; calibrate force")
    check_force(desk, motor, rig.wheel)
    assert "did not turn" in warnings(desk)[-1]
    assert 0.15 < max(map(abs, motor.levels)) < 0.2
    assert motor.levels[-1] == 0
    desk.run("calibrate skip")
    assert 0.1 < abs(force_at_the_limit(desk, motor, rig.wheel)) < 0.2


@pytest.mark.parametrize("ending", ["skip", "cancel"])
def test_a_second_check_that_fails_does_not_leave_the_first_in_force(desk, motor, rig, ending):
    """A driver checks again because the wheel has begun to pull the wrong way."""
    motor.sign, motor.friction = -motor.sign, 100
    desk.run("calibrate force")
    check_force(desk, motor, rig.wheel)
    desk.run(f"calibrate {ending}")
    assert 0.1 < abs(force_at_the_limit(desk, motor, rig.wheel)) < 0.2
    failure, limit = warnings(desk)
    assert "did not turn" in failure
    assert "calibrate force" in limit
    assert "checked_sign" not in desk.saved.path.read_text()


def test_a_hand_that_turns_the_wheel_is_not_taken_for_the_motor(desk, motor, rig):
    desk.run("feedback.checked_sign 0; calibrate force; calibrate next")
    for place in (0.05, 0.1):
        desk.play(0.8)
        rig.wheel.move(0, place)
    desk.play(0.1)
    assert "the same way" in warnings(desk)[-1]
    assert not desk.controllers.feedback.is_checked


@pytest.mark.parametrize("event", ["cancel", "focus"])
def test_a_pulse_ends_at_once(desk, motor, rig, event):
    desk.run("wheel.device ''; calibrate; calibrate next")
    for reading in (-1, 1):
        rig.wheel.move(0, reading)
        desk.play()
        desk.run("calibrate next")
    desk.run("calibrate skip; " * 5 + "calibrate next")
    desk.play(1)
    assert motor.levels[-1] != 0
    desk.has_focus = event != "focus"
    desk.run("calibrate cancel" * (event == "cancel"))
    desk.play()
    assert motor.levels[-1] == 0


@pytest.mark.parametrize(
    "call", ["OpenFromJoystick", "NewEffect", "SetAutocenter", "UpdateEffect", "RunEffect"]
)
def test_a_refusal_is_told_once_with_its_reason(motor, desk, call):
    motor.refuse(call)
    desk.run("wheel.device 'Test wheel'")
    desk.plug("Test wheel", [0])
    desk.play(0.2)
    (refusal,) = [text for text in warnings(desk) if text.startswith("Test wheel refused")]
    assert "Device is busy" in refusal


@pytest.mark.usefixtures("cornering")
def test_a_force_that_cannot_be_changed_is_left_to_lapse(desk, motor):
    motor.refuse("UpdateEffect")
    runs = motor.runs
    desk.play(0.2)
    assert motor.runs == runs


def test_a_device_that_cannot_be_opened_is_told_once(desk, monkeypatch):
    desk.plug("Test wheel", [0])
    desk.controllers.close()
    monkeypatch.setattr(sdl2, "SDL_JoystickOpen", lambda index: None)
    desk.controllers.devices.start()
    desk.play(0.1)
    (warning,) = warnings(desk)
    assert warning.startswith("Test wheel cannot be opened")


def test_xbox_pads_are_not_read_by_raw_input(desk):
    assert sdl2.SDL_GetHint(b"SDL_JOYSTICK_RAWINPUT") == b"0"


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


def test_a_vehicles_own_steering_ratio_sets_the_rims_travel(desk, rig):
    desk.run("car.steering.ratio 10")
    desk.plugged[0].move(0, -0.4)  # 180 degrees to the left
    desk.play(0.05)
    car = desk.session.sandbox.car
    assert math.degrees(car.controls.steer * car.steer_lock) == pytest.approx(18, rel=0.01)
