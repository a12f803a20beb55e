import numpy as np
import pytest

import physics
from physics.ground import presets
from physics.ground.curve import friction_and_slope
from tests.support import add_car, flat_world, magic_formula, run

# Peak, slip at the peak and value at slip 1, longitudinal then lateral.
PUBLISHED = {
    "asphalt": [(1.150, 0.150, 1.035), (1.100, 0.139, 0.744)],
    "asphalt_wet": [(0.720, 0.107, 0.603), (0.660, 0.152, 0.460)],
    "gravel": [(0.740, 0.284, 0.671), (0.680, 0.269, 0.578)],
    "sand": [(0.450, 0.488, 0.432), (0.330, 0.422, 0.311)],
    "ice": [(0.120, 0.190, 0.115), (0.100, 0.251, 0.098)],
    "tracks": [(0.395, 1.000, 0.395)] * 2,
    "default": [(0.987, 0.081, 0.704)] * 2,
}


def test_twelve_presets_load_without_a_warning(recwarn):
    assert len([physics.load_preset(name) for name in physics.preset_names()]) == 12
    assert not recwarn


@pytest.mark.parametrize("name", PUBLISHED)
def test_preset_has_its_published_peak_and_end_value(name):
    friction = physics.load_preset(name)
    for curve, expected in zip(
        (friction.longitudinal, friction.lateral), PUBLISHED[name], strict=True
    ):
        measured = curve.capacity, curve.peak_slip, friction_and_slope(curve, 7.0)[0]
        assert measured == pytest.approx(expected, abs=0.0011)


@pytest.mark.parametrize("name", physics.preset_names())
def test_slope_is_the_derivative_of_the_curve(name):
    curve = physics.load_preset(name).lateral
    for slip in (0.01, 0.1, 0.6):
        rise = np.diff(curve.sample(np.array([slip - 1e-6, slip + 1e-6])))[0] / 2e-6
        assert friction_and_slope(curve, slip)[1] == pytest.approx(rise, abs=1e-5)


def test_capacity_is_below_d_when_c_is_below_one():
    coefficients = (10, 0.7, 1, 0.5)
    assert presets.make_curve(coefficients).capacity == pytest.approx(
        magic_formula(coefficients, 1)
    )


@pytest.mark.parametrize("coefficients", [(10, 3.5, 1, 0.2), (10, 1.9, 1, 1.8)])
def test_curve_that_goes_negative_warns_and_gives_no_grip_there(coefficients, tmp_path):
    path = tmp_path / "odd.toml"
    path.write_text(f"longitudinal = {list(coefficients)}")
    with pytest.warns(physics.PresetWarning, match=r"odd\.toml: longitudinal.*negative"):
        curve = physics.load_preset(path).longitudinal
    assert friction_and_slope(curve, 0.9) == (0, 0)


@pytest.mark.parametrize("lateral", ["[9, 0, 1, 0.5]", "[9, 1.5]"])
def test_partly_filled_lateral_curve_warns_and_is_not_used(lateral, tmp_path):
    path = tmp_path / "part.toml"
    path.write_text(f"longitudinal = [12, 1.9, 1.15, 0.97]\nlateral = {lateral}")
    with pytest.warns(physics.PresetWarning, match="lateral: only partly filled"):
        friction = physics.load_preset(path)
    assert friction.lateral == friction.longitudinal


def test_unknown_preset_is_refused_with_the_nearest_name():
    with pytest.raises(physics.SettingError, match=r"tyre\.preset.*Did you mean 'gravel'"):
        add_car(flat_world()).set("tyre.preset", "gravle")


def test_presets_switch_while_driving_for_one_wheel_or_all(tmp_path):
    (tmp_path / "mine.toml").write_text("version = 1\nlongitudinal = [9, 1.6, 0.5, 0.9]")
    world = flat_world()
    car = add_car(world, speed=10)

    def capacities():
        run(world, 0.1)
        return [round(wheel.friction.lateral.capacity, 3) for wheel in car.wheels]

    car.wheels[1].set("tyre.preset", "ice")
    assert capacities() == [1.1, 0.1, 1.1, 1.1]
    car.set("tyre.preset", str(tmp_path / "mine.toml"))
    assert capacities() == [0.5] * 4
    car.set("tyre.preset", "asphalt")
    car.wheels[2].copy_longitudinal_curve()
    assert capacities() == [1.1, 1.1, 1.15, 1.1]
