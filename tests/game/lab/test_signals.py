import math

import numpy as np
import pytest

from game.lab import signals


def test_step_response_of_a_first_and_of_a_second_order_system():
    time = np.arange(0, 8, 1 / 60)
    lag = signals.step_response(time, -3 * (1 - np.exp(-time / 0.2)))
    assert lag == pytest.approx((-3, 0.2 * math.log(10), 0), abs=1e-3)
    ringing = 1 - np.exp(-3 * time) * (np.cos(4 * time) + 0.75 * np.sin(4 * time))
    overshoot = signals.step_response(time, ringing).overshoot
    assert overshoot == pytest.approx(math.exp(-0.75 * math.pi), rel=0.01)


@pytest.mark.parametrize("damping", [-0.05, 0.0, 0.1, 0.6])
def test_a_mode_is_found_under_an_offset_and_a_decay(damping):
    time, rate = np.arange(0, 6, 0.05), 2 * math.pi * 0.8
    swing = np.exp(-damping * rate * time) * np.sin(rate * math.sqrt(1 - damping**2) * time)
    found = signals.modes(swing + 0.5 + np.exp(-time), 0.05, 6)
    assert found[0][:2] == pytest.approx((0.8, damping), abs=1e-4)


def test_a_spectrum_peaks_at_the_sine_and_sums_to_its_variance():
    time = np.arange(0, 40, 1 / 240)
    hertz, density = signals.spectrum(5 + 2 * np.sin(2 * math.pi * 11 * time), 1 / 240, 4.0)
    assert hertz[density.argmax()] == pytest.approx(11)
    assert np.trapezoid(density, hertz) == pytest.approx(2, rel=0.01)


def test_a_level_that_is_never_reached_has_no_crossing():
    assert signals.crossing(np.arange(3.0), np.array([0.0, 2.0, 1.0]), 3) is None
