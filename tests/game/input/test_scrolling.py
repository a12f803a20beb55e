import pytest
from imgui_bundle import imgui


def distance_after(app, notches_by_frame, rate):
    for notches in notches_by_frame:
        imgui.get_io().add_mouse_wheel_event(0, notches)
        app.frame(1 / rate, render=False)
    app.frame(1 / rate, render=False)
    return app.view.cameras.settings.value.distance


@pytest.mark.parametrize("rate", [20, 120])
def test_a_swipe_of_a_trackpad_stops_well_short_of_the_limit(app, rate):
    """With its glide, a swipe is 120 events a second for a second and a half."""
    assert 0.4 < distance_after(app, [120 / rate] * round(1.5 * rate), rate) < 0.6


def test_each_notch_of_a_mouse_wheel_counts(app):
    assert distance_after(app, [1, 0, 0] * 3, 60) == pytest.approx(0.9**3)
