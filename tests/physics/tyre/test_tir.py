"""A .tir file's tyre: by itself against an independent solver, and on a wheel against itself."""

import math
import re

import numpy as np
import pytest

import physics
from physics.ground.presets import PresetWarning
from tests.physics.tyre.rig import Rig
from tests.support import TOURING, add_car, flat_world, on_tir, rotation_about, run

MEASURED = ["mf_185_80R14", "MagicFormula52_Parameters", "MagicFormula61_Parameters"]
SLIPS = np.linspace(-0.5, 0.5, 41)


def edited(folder, **values):
    """The touring tyre with other values. A new key joins the scale factors; None drops one."""
    text = TOURING.read_text() + "[SCALING_COEFFICIENTS]\n"
    for key, value in values.items():
        line = "" if value is None else f"{key} = {value}\n"
        text, count = re.subn(rf"(?m)^{key} = .*\n", line, text)
        text += "" if count else line
    (folder / "edited.tir").write_text(text)
    return folder / "edited.tir"


@pytest.mark.parametrize("name", MEASURED)
def test_every_row_matches_an_independent_solver(data, name):
    rows = np.genfromtxt(data / "tir" / "full" / f"{name}.csv", delimiter=",", names=True)
    tyre = physics.load_tyre(data / "tir" / f"{name}.tir")
    pressure = rows["p_Pa"] if "p_Pa" in rows.dtype.names else None
    point = (rows[key] for key in ("Fz_N", "kappa", "alpha_rad", "gamma_rad"))
    forces = tyre.forces(*point, pressure, rows["Vx_mps"])
    for mine, column, share in [
        (forces.fx, "Fx_tan_N", 0.005),
        (forces.fy, "Fy_tan_N", 0.005),
        (forces.mz, "Mz_tan_Nm", 0.03),
        (forces.mx, "Mx_Nm", 0.03),
        (forces.my, "My_Nm", 0.03),
    ]:
        assert mine == pytest.approx(rows[column], abs=share * abs(rows[column]).max()), column


def test_small_slips_give_the_stiffnesses_of_the_formula():
    tyre, load, step = physics.load_tyre(TOURING), 6000, 1e-4
    along = tyre.forces(load, -0.0003 + np.array([-step, step]), 0).fx
    across = tyre.forces(load, 0, -0.001 + np.array([-step, step])).fy
    assert np.diff(along) / (2 * step) == pytest.approx(load * 23 * math.exp(-0.05), rel=1e-3)
    cornering = -21 * 4000 * math.sin(2 * math.atan(1.5 / 1.9))
    assert np.diff(across) / (2 * step) == pytest.approx(cornering, rel=1e-3)


@pytest.mark.parametrize("source", [TOURING, "asphalt"])
def test_forces_broadcast_and_vanish_without_load(source):
    forces = physics.load_tyre(source).forces([[0], [4000]], SLIPS, 0.05, 0.02)
    for each in (forces.fx, forces.fy, forces.mx, forces.my, forces.mz):
        assert each.shape == (2, 41)
        assert abs(each[0]).max() < 1e-3
    assert forces.fy[1, 20] < -1000  # moving left, it is pushed right
    assert forces.mz[1, 20] > 0  # and turned left
    assert forces.my[1, 20] < 0


def test_inputs_are_held_within_the_valid_ranges(tmp_path):
    tyre = physics.load_tyre(edited(tmp_path, KPUMAX=0.05, ALPMAX=0.04))
    for outside, inside in [
        ((0.4, 0, 0.5, 6e5), (0.05, 0, 0.25, 4e5)),
        ((0, 0.3), (0, 0.04)),
        ((0.4, math.atan(0.16)), (0.05, math.atan(0.02))),  # the slip keeps its direction
    ]:
        expected = tyre.forces(4000, *inside)[:2]
        assert tyre.forces(4000, *outside)[:2] == pytest.approx(expected, rel=1e-6)


def test_a_tyre_that_was_measured_only_in_braking_also_drives(tmp_path):
    with pytest.warns(PresetWarning, match="KPUMIN, KPUMAX: cover one direction"):
        tyre = physics.load_tyre(edited(tmp_path, KPUMIN=-0.8, KPUMAX=0))
    assert tyre.forces(4000, 0.1, 0).fx == physics.load_tyre(TOURING).forces(4000, 0.1, 0).fx


def test_rolling_resistance_that_is_all_zeros_is_the_settings(tmp_path):
    tyre = physics.load_tyre(edited(tmp_path, QSY1=0, QSY3=0))
    assert tyre.forces(4000, 0, 0).my == pytest.approx(-0.012 * 4000 * 0.33)


def test_a_pressure_outside_the_files_range_is_warned_of():
    with pytest.warns(PresetWarning, match="tyre.pressure_kpa is 830, outside"):
        physics.load_vehicle("truck").changed(on_tir())


def test_an_added_wheel_reports_the_files_settings(tmp_path):
    wheel = Rig(on_tir(edited(tmp_path, UNLOADED_RADIUS=0.31, INFLPRES=2.5e5))).wheel
    assert (wheel.get("tyre.radius"), wheel.get("tyre.pressure_kpa")) == (0.31, 250)


def test_without_combined_slip_it_warns_and_keeps_to_the_ellipse(tmp_path):
    with pytest.warns(PresetWarning, match="friction ellipse"):
        tyre = physics.load_tyre(edited(tmp_path, RBX1=None, RBY1=None, PVY1=0, PHY1=0, PHX1=0))
    forces = tyre.forces(4000, SLIPS[:, None], SLIPS)
    assert 0.99 < np.hypot(forces.fx / 4480, forces.fy / 3800).max() < 1.001
    assert forces.fx[:, 20] == pytest.approx(
        physics.load_tyre(edited(tmp_path, PHX1=0)).forces(4000, SLIPS, 0).fx, abs=1
    )


def rolling(path, speed, ratio, angle, load=4000, lean=0):
    """A wheel that has settled at those slips, and its forces and moments."""
    file = physics.load_tyre(path).file
    rig = Rig(
        on_tir(path), load, height=file["UNLOADED_RADIUS"] - load / file["VERTICAL_STIFFNESS"]
    )
    rig.box.rotation = rotation_about("x", lean)
    rig.move(speed, ratio, angle).run(0.4)
    wheel = rig.wheel
    return wheel, np.array([wheel.longitudinal_force, wheel.lateral_force, *wheel.moment])


def assert_wheel_gives_the_files_forces(path, load, ratio, angle, lean):
    wheel, measured = rolling(path, 16.6, ratio, angle, load, lean)
    assert wheel.slip_ratio == pytest.approx(ratio, abs=0.003)
    assert wheel.inclination == pytest.approx(math.radians(lean), abs=0.003)
    point = wheel.load, wheel.slip_ratio, wheel.slip_angle, wheel.inclination
    forces = physics.load_tyre(path).forces(*point, speed=16.6)
    assert measured[:2] == pytest.approx(forces[:2], rel=0.01, abs=5)
    assert measured[2:] == pytest.approx(forces[2:5], rel=0.01, abs=0.2)


POINTS = [(4000, 0.05, 0, 0), (6000, 0, -0.08, 0), (3000, -0.2, 0.1, 3), (6000, 0.03, 0.03, -3)]


@pytest.mark.parametrize("point", POINTS)
def test_rolling_wheel_gives_the_files_forces(point):
    assert_wheel_gives_the_files_forces(TOURING, *point)


@pytest.mark.parametrize("point", POINTS)
@pytest.mark.parametrize("name", MEASURED)
def test_rolling_wheel_gives_a_measured_files_forces(data, name, point):
    assert_wheel_gives_the_files_forces(data / "tir" / f"{name}.tir", *point)


@pytest.mark.parametrize(("side", "as_measured"), [("LEFT", 0), ("RIGHT", 1)])
def test_the_tyre_on_the_other_side_is_a_mirror_image(tmp_path, side, as_measured):
    path = edited(tmp_path, TYRESIDE=f"'{side}'")
    wheels = add_car(flat_world(), on_tir(path)).wheels
    measured = np.array(physics.load_tyre(path).forces(4000, 0.02, 0.04, 0.03)[:5])
    same, other = (wheels[index].tyre_model for index in (as_measured, 1 - as_measured))
    assert same.forces(4000, 0.02, 0.04, 0.03)[:5] == pytest.approx(measured)
    assert other.forces(4000, 0.02, -0.04, -0.03)[:5] == pytest.approx(
        measured * (1, -1, -1, 1, -1)
    )
    assert other.forces(4000, 0.02, 0.04, 0.03).fy != pytest.approx(measured[1], rel=0.02)


def test_a_car_on_tyres_that_pull_runs_straight():
    world = flat_world()
    car = add_car(world, on_tir(), speed=25)
    run(world, 5)
    left, right = car.wheels[:2]
    assert abs(left.lateral_force) > 20
    assert left.lateral_force == pytest.approx(-right.lateral_force, rel=1e-3)
    assert abs(car.position[1]) < 1e-3


def test_size_vertical_stiffness_and_rolling_radius_are_the_files(tmp_path):
    world = flat_world()
    path = edited(tmp_path, UNLOADED_RADIUS=0.35, LCZ=0.8, PHX1=0)
    car = add_car(world, {"axle.rear.tyre.file": str(path), "aero.drag_area": 0}, speed=10)
    car.controls.selector = "N"
    run(world, 2)
    front, rear = car.wheels[::2]
    rate, share = 0.8 * 240_000, rear.load / 4000
    assert (front.radius, rear.radius) == (0.33, 0.35)
    assert 0.35 - rear.hub_position[2] == pytest.approx(rear.load / rate, rel=0.02)
    radius = 0.35 - 4000 / rate * (0.25 * math.atan(8 * share) + 0.05 * share)
    assert car.speed / rear.spin == pytest.approx(radius, rel=0.002)


def test_lateral_force_builds_over_the_files_relaxation_length():
    rig = Rig(on_tir(), 4000, rate=2000, sprung=True, height=0.313)
    before = rig.move(10).run(1)[-1, 1]
    force = abs(rig.move(10, 0, 0.003).run(0.3)[:, 1] - before)
    length = 21 * 4000 * math.sin(2 * math.atan(1 / 1.9)) / 160_000
    distance = 10 * (1 + np.arange(len(force))) / 2000
    assert np.interp(0.632 * force[-1], force, distance) == pytest.approx(length, rel=0.05)


def test_grip_and_stiffness_scale_the_file():
    scaled = {"tyre.lateral_grip": 0.7, "tyre.lateral_stiffness": 2}
    plain = physics.load_tyre(TOURING).forces(4000, 0, np.arctan(2 * SLIPS)).fy
    forces = physics.load_tyre(TOURING, scaled).forces(4000, 0, np.arctan(SLIPS))
    assert forces.fy == pytest.approx(0.7 * plain, abs=1)


def stop(material, settings):
    """The distance, and the most slip of a wheel while it is fast."""
    world = flat_world(material)
    car = add_car(world, settings, speed=20)
    car.controls.brake = 1
    slips = run(world, 0.9, lambda: min(wheel.slip_ratio for wheel in car.wheels))
    run(world, 20)
    return car.position[0], -slips.mean()


def test_abs_keeps_its_wheels_turning_and_the_ground_scales_its_friction():
    dry, slip = stop("asphalt", on_tir())
    locked, sliding = stop("asphalt", on_tir() | {"assists.abs": False, "brakes.strength": 4})
    assert slip < 0.3 < 0.8 < sliding
    assert 20**2 / (2 * 9.81 * 1.15) < dry < locked
    ratio = stop("snow", on_tir())[0] / dry
    assert ratio == pytest.approx(stop("snow", {})[0] / stop("asphalt", {})[0], rel=0.2)


def test_traction_control_holds_its_wheelspin():
    def wheelspin(is_on):
        world = flat_world("snow")
        car = add_car(world, on_tir() | {"assists.tcs": is_on}, speed=5)
        car.controls.throttle = 1
        return run(world, 2, lambda: car.wheels[0].slip_ratio)[60:].mean()

    assert wheelspin(True) < 0.3 < 1 < wheelspin(False)


def test_a_neighbour_on_a_file_changes_nothing_for_a_presets_car():
    def path(neighbour):
        world = flat_world()
        cars = [
            add_car(world, neighbour if i % 2 else None, position=(0, 300 * i, 0), speed=20)
            for i in range(4)
        ]
        cars[0].controls.steer = 0.2
        run(world, 2)
        return cars[0].position

    assert (path(on_tir()) == path(None)).all()


def test_a_negative_use_mode_mirrors_the_file(tmp_path):
    assert physics.load_tyre(edited(tmp_path, USE_MODE=-14)).file.is_right


def test_the_older_name_of_the_camber_scale_factor_is_read(tmp_path):
    old = physics.load_tyre(edited(tmp_path, LKYG=2)).forces(4000, 0, 0, 0.05).fy
    assert old == physics.load_tyre(edited(tmp_path, LKYC=2)).forces(4000, 0, 0, 0.05).fy


@pytest.mark.parametrize(
    ("values", "named"),
    [({"PDYZ": 0.1}, "PDYZ"), ({"LMYU": 0.5}, "LMYU"), ({"QDZ1": None}, "QDZ1")],
)
def test_a_misspelt_coefficient_or_a_missing_trail_is_warned_of(tmp_path, values, named):
    with pytest.warns(PresetWarning, match=named):
        physics.load_tyre(edited(tmp_path, **values))


def test_a_coefficient_that_was_typed_in_wrongly_is_not_passed_over(tmp_path):
    (path := tmp_path / "a.tir").write_text(TOURING.read_text() + "[SCALING]\nLMUY = 0.5\n")
    with pytest.warns(PresetWarning, match="LMUY: .* outside its section"):
        physics.load_tyre(path)
    path.write_text(TOURING.read_text() + "[SCALING_COEFFICIENTS]\nLMUY: 0.5\n")
    with pytest.raises(physics.SettingError, match="has no '='"):
        physics.load_tyre(path)
