import numpy as np
import pytest

import physics
from physics.ground import presets
from physics.ground.curve import friction_and_slope
from tests.support import G, add_car, add_cart, flat_world, magic_formula, run, spec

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


def stopping_deceleration(material, settings):
    world = flat_world(material)
    car = add_car(world, {"aero.drag_area": 0, "assists.abs": False} | settings, speed=20)
    car.controls.brake, car.controls.selector = 1, "N"
    speeds = run(world, 1.0, lambda: car.speed)
    return (speeds[29] - speeds[59]) / 0.5 / G


def test_tyre_s_preset_gives_way_to_the_ground_s_unless_it_applies_everywhere():
    """Locked wheels slide at the curve's end value: 0.115 for ice and 0.603 for wet asphalt."""
    linear = {"tyre.longitudinal_load_sensitivity": 1, "tyre.longitudinal_grip": 1}
    wet = linear | {"tyre.preset": "asphalt_wet"}
    assert stopping_deceleration("ice", wet) == pytest.approx(0.115, rel=0.03)
    everywhere = wet | {"tyre.preset_everywhere": True, "tyre.surface_presets": {"ice": "snow"}}
    assert stopping_deceleration("ice", everywhere) == pytest.approx(0.603, rel=0.03)


@pytest.mark.parametrize("copied_on", ["", "axle.front.", "axle.front.left."])
@pytest.mark.parametrize("chosen_on", ["", "axle.front.", "axle.front.left."])
def test_choosing_a_preset_replaces_earlier_curves_on_its_own_wheels(copied_on, chosen_on):
    curve, ice = (9.0, 1.5, 1.2, 0.5), physics.load_preset("ice")
    before = spec().changed({f"{copied_on}tyre.lateral_curve": curve})
    after = before.changed({f"{chosen_on}tyre.preset": "ice"})
    for old, new in zip(before.wheels, after.wheels, strict=True):
        assert new.friction == (ice if new.scope.startswith(chosen_on) else old.friction)
    together = before.changed({f"{chosen_on}tyre.preset": "ice", "tyre.lateral_curve": curve})
    assert together.wheels[0].friction.lateral.d == 1.2


def test_car_corners_as_on_ice_after_a_copied_curve_and_a_switch_to_ice():
    world = flat_world()
    car, (_, cart) = add_car(world, speed=15), add_cart(world, at=(0, 200, 0))
    for group in (car.group, cart):
        for wheel in group.wheels:
            wheel.copy_longitudinal_curve()
        group.set("tyre.preset", "ice")
        assert {wheel.spec.friction for wheel in group.wheels} == {physics.load_preset("ice")}
    car.controls.steer = 0.3
    side_forces = run(world, 2, lambda: sum(wheel.lateral_force for wheel in car.wheels))
    assert 0.05 < side_forces.max() / (car.mass * G) < 0.11


def test_a_file_that_chooses_a_preset_keeps_the_curves_of_the_file_that_it_extends(tmp_path):
    (tmp_path / "a.toml").write_text('extends = "sedan"\ntyre.lateral_curve = [9, 1.5, 0.8, 0.5]')
    (tmp_path / "b.toml").write_text('extends = "a.toml"\ntyre.preset = "asphalt_wet"')
    assert physics.load_vehicle(tmp_path / "b.toml").wheels[0].friction.lateral.d == 0.8
