"""The clutch, starter, H-pattern shifter, transfer case and cruise control, from the game."""

import pytest

MANUAL = "car.gearbox.kind manual; car.gearbox.clutch manual; reset"


def test_keys_stall_restart_and_pull_away_with_a_manual_clutch(desk):
    desk.run(f"{MANUAL}; bind lshift +clutch; bind g +starter; gear 6")
    car = desk.session.sandbox.car
    desk.play(1)
    assert car.powertrain.stalled
    for key in ("lshift", "g"):
        desk.bindings.press(key)
    desk.play(1.5)
    desk.bindings.release("g")
    desk.run("gear 1; throttle 0.3")
    desk.bindings.release("lshift")
    desk.play(3)
    assert not car.powertrain.stalled
    assert car.speed > 3
    assert desk.session.console.failures == 0


def test_the_brake_key_does_not_select_reverse_with_a_manual_clutch(desk):
    desk.run(f"{MANUAL}; +clutch; gear 1; +brake")
    desk.play(1)
    assert desk.session.sandbox.car.gear == 1


@pytest.mark.parametrize("is_on_wheel", [False, True])
def test_a_calibrated_clutch_pedal_and_shifter_work_the_gearbox(desk, is_on_wheel):
    wheel = desk.plug("Test wheel", [0, -1])
    shifter = wheel if is_on_wheel else desk.plug("Test shifter", [0], product=2)
    desk.run(f"{MANUAL}; wheel.device 'Test wheel'; calibrate manual")
    desk.play(0.6)
    desk.run("calibrate next")
    wheel.move(1, 1)
    desk.play()
    desk.run("calibrate next")
    wheel.move(1, -1)
    for button in (2, 3, 4, 5, 6, 7, None, 9):
        if button is None:
            desk.run("calibrate skip")
            continue
        shifter.button(button, True)
        desk.play()
        desk.run("calibrate next")
        shifter.button(button, False)
    desk.play(0.05)
    assert (desk.controllers.calibration, desk.session.console.failures) == (None, 0)

    car = desk.session.sandbox.car
    wheel.move(1, 1)
    for button, gear in ((4, 3), (9, -1), (2, 1)):
        shifter.button(button, True)
        desk.play(0.1)
        assert (car.gear, car.controls.clutch) == (gear, 1)
        shifter.button(button, False)
        desk.play(0.05)
        assert car.gear == 0


@pytest.mark.parametrize(
    ("command", "cure"),
    [
        ("gear 7", "Give one of: r, n, 1, 2, 3, 4, 5, 6, auto"),
        ("low_range on", "driveline.low_range"),
        ("axle_lock on", "drive.locker"),
        ("cruise", "give a speed"),
        ("engine_rpm 9000", "from 0 to 6500"),
    ],
)
def test_what_the_vehicle_cannot_do_is_refused_with_the_cure(session, command, cure):
    session.console.execute(command)
    assert session.console.failures == 1
    assert cure in session.console.log[-1].text


def test_the_console_works_the_parts_and_reports_each(desk):
    desk.run("car.driveline.low_range 2; car.gearbox.clutch converter; car.turbo.boost_kpa 50")
    desk.run("car.drive.differential limited_slip; car.drive.coast_lock 0.1")
    desk.run("toggle low_range; cruise 20; wind -4 2 0")
    desk.play(6)
    desk.run("powertrain")
    report = "\n".join(line.text for line in desk.session.console.log)
    for part in ("range: low", "cruise: holding 20 km/h", "of 50 kPa", "converter: ", "fuel: "):
        assert part in report
    assert desk.session.sandbox.car.speed == pytest.approx(20 / 3.6, rel=0.1)
    desk.run("cruise")
    assert desk.session.sandbox.car.assists.cruise == 0
    assert "front LSD: power 40%" in report
    assert "wind: head 4, from right 2 m/s" in report
    desk.play(0.5)
    desk.run("powertrain")
    assert any("front LSD: coast 10%" in line.text for line in desk.session.console.log)
