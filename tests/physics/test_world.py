"""The front door."""

import math
import subprocess
import sys

import numpy as np
import pytest

import physics
from tests.support import G, add_car, add_plane, flat_world, rotation_about, run, spec


def test_library_runs_with_no_window_and_no_game():
    program = (
        "import sys, physics; physics.World().step();"
        "print([m for m in sys.modules if m.split('.')[0] in ('game', 'direct')])"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout.strip() == "[]", result.stderr


def test_car_is_added_at_rest_at_ride_height():
    world = flat_world()
    car = add_car(world, position=(3, 4, 20), heading=1.0)
    expected = (3, 4, car.get("body.centre_of_mass")[2])
    assert run(world, 1, lambda: car.position) == pytest.approx(
        np.tile(expected, (60, 1)), abs=1e-4
    )
    assert car.rotation == pytest.approx(rotation_about("z", math.degrees(1.0)), abs=1e-4)
    assert sum(wheel.force for wheel in car.wheels) == pytest.approx((0, 0, car.mass * G), abs=1)
    assert world.time == pytest.approx(1.0)


def test_car_is_tilted_to_a_slope_and_stands_on_the_deck_below_its_position():
    world = flat_world(grade=0.25)
    add_plane(world, x=(-9, 9), y=(-9, 9), z=8)
    under, over = add_car(world, position=(0, 0, 5)), add_car(world, position=(0, 0, 9))
    assert under.rotation[2, 0] == pytest.approx(math.sin(math.atan(0.25)), abs=0.02)
    assert over.position[2] == pytest.approx(8 + over.get("body.centre_of_mass")[2], abs=1e-3)


def test_wheels_are_listed_front_to_back_left_before_right():
    car = add_car(flat_world())
    signs = [np.sign(wheel.hub_position[:2]).tolist() for wheel in car.wheels]
    assert signs == [[1, 1], [1, -1], [-1, 1], [-1, -1]]


def test_signs_of_steer_and_slip():
    world = flat_world()
    car = add_car(world, speed=15)
    car.controls.steer, car.controls.throttle = 0.1, 0.5
    run(world, 2)
    assert car.heading > 0.2
    assert car.wheels[0].steer_angle > 0
    assert car.wheels[0].slip_ratio > 0
    assert all(wheel.slip_angle < 0 and wheel.spin > 0 for wheel in car.wheels)


def test_controls_are_clamped_and_refuse_nan():
    controls = add_car(flat_world()).controls
    controls.throttle, controls.brake, controls.steer = 7, -1, -math.inf
    assert (controls.throttle, controls.brake, controls.steer, controls.selector) == (1, 0, -1, "D")
    with pytest.raises(ValueError, match="throttle"):
        controls.throttle = math.nan
    with pytest.raises(ValueError, match="selector"):
        controls.selector = "P"
    with pytest.raises(AttributeError):
        controls.throtle = 1
    assert controls.throttle == 1


def test_assists_are_the_settings_of_that_name():
    car = add_car(flat_world())
    for is_on in (True, False):
        car.assists.esc = is_on
        assert car.get("assists.esc") is is_on
        car.set("assists.abs", is_on)
        assert car.assists.abs is is_on


@pytest.mark.parametrize("kind", ["vehicle", "free", "kinematic"])
def test_pose_and_velocity_are_assignable_and_read_as_copies(kind):
    world = physics.World(gravity=(0, 0, 0))
    body = (
        add_car(world, {"aero.drag_area": 0, "engine.kind": "none"})  # which would precess
        if kind == "vehicle"
        else world.add_box((1, 2, 3), mass=40 * (kind == "free"), kinematic=kind == "kinematic")
    )
    body.position, body.rotation = (1, 2, 3), rotation_about("z", 30)
    body.velocity, body.angular_velocity = (0.5, 0, 0), (0, 0, 0.1)
    body.position[0] = body.velocity[0] = 99
    run(world, 2)
    assert body.position[:2] == pytest.approx((2, 2), abs=1e-3)
    assert body.position[2] == pytest.approx(3, abs=0.02)  # a vehicle's unloaded springs extend
    assert body.rotation == pytest.approx(rotation_about("z", 30 + math.degrees(0.2)), abs=3e-3)


def test_impulse_off_centre_moves_and_turns_a_box():
    box = physics.World().add_box((1, 2, 3), (5, 0, 0), mass=12)
    box.apply_impulse((0, 6, 0), (5.5, 0, 0))
    assert box.velocity == pytest.approx((0, 0.5, 0))
    assert box.angular_velocity == pytest.approx((0, 0, 3 / (12 * (1 + 4) / 12)))


def test_tumbling_car_keeps_its_angular_momentum_and_falls_freely():
    world = physics.World()
    car = add_car(world, {"aero.drag_area": 0, "wheel.mass": 1})
    car.angular_velocity, height = (1.0, 3.0, 0.5), car.position[2]

    def momentum():
        return car.rotation @ (car.inertia * (car.angular_velocity @ car.rotation))

    start = momentum()
    run(world, 3)
    assert np.linalg.norm(momentum() - start) < 0.02 * np.linalg.norm(start)
    assert height - car.position[2] == pytest.approx(0.5 * G * 9, rel=0.01)


def test_car_pushes_a_crate_with_their_momentum_shared():
    world = flat_world("ice")
    car = add_car(world, {"aero.drag_area": 0}, speed=10)
    car.controls.selector = "N"
    crate = world.add_box((1, 2, 1), (3.2, 0, 0.5), mass=500, material="ice")
    run(world, 0.5)
    assert crate.velocity[0] > 6
    assert car.mass * car.speed + 500 * crate.velocity[0] == pytest.approx(15_000, rel=0.03)


def test_kinematic_body_pushes_a_sleeping_crate():
    world = flat_world(sleep=True)
    crate = world.add_box((1, 1, 1), (3, 0, 0.5), mass=40)
    pusher = world.add_box((1, 4, 1), (0, 0, 0.55), kinematic=True)
    run(world, 3)
    assert crate.sleeping
    pusher.velocity = (1, 0, 0)
    run(world, 4)
    assert crate.position[0] == pytest.approx(5, abs=0.1)
    assert crate.velocity[0] == pytest.approx(1, abs=0.1)


def test_removing_one_car_leaves_the_others_as_they_were():
    paths = []
    for is_removed in (False, True):
        world = flat_world()
        first, second = add_car(world), add_car(world, position=(0, 30, 0), speed=10)
        run(world, 0.5)
        if is_removed:
            world.remove(first)
            with pytest.raises(RuntimeError, match="removed"):
                _ = first.wheels[0].load
            with pytest.raises(ValueError, match="not in this world"):
                world.remove(first)
        paths.append(run(world, 1, lambda car=second: car.position))
    assert np.array_equal(*paths)


def test_car_falls_when_its_mesh_is_removed():
    world = flat_world(sleep=True)
    car = add_car(world)
    run(world, 2)
    world.remove(world.meshes[0])
    run(world, 1)
    assert car.position[2] < -4


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda w: physics.World(tick_rate=0), "tick_rate"),
        (lambda w: physics.World(wheel_rate=math.nan), "wheel_rate"),
        (lambda w: w.add_box((1, 0, 1)), "size"),
        (lambda w: w.add_box((1, 1, 1), mass=-1), "mass"),
        (lambda w: w.add_box((1, 1, 1), rotation=np.eye(3) * 2), "rotation"),
        (lambda w: w.add_mesh([(0, 0, 0)], [(0, 1, 2)]), "index the vertices"),
        (lambda w: w.add_mesh([(0, 0, math.nan)] * 3, [(0, 1, 2)]), "finite"),
        (lambda w: w.add_vehicle(spec(), position=(0, 0)), "position"),
        (lambda w: w.add_vehicle(spec(), speed=math.inf), "speed"),
    ],
)
def test_bad_arguments_are_named_and_add_nothing(call, words):
    world = physics.World()
    with pytest.raises(ValueError, match=words):
        call(world)
    assert not world.bodies
    assert not world.meshes


def test_degenerate_and_empty_meshes_are_harmless():
    world = flat_world()
    world.add_mesh([(0, 0, 0.1), (1, 0, 0.1), (2, 0, 0.1)], [(0, 1, 2), (0, 0, 1)])
    world.add_mesh(np.zeros((0, 3)), np.zeros((0, 3), int))
    car = add_car(world, speed=5)
    assert run(world, 1, lambda: car.wheels[0].travel).max() < 0.01


def test_diverged_body_is_reported_and_reset_and_others_go_on():
    world = flat_world()
    broken, other = add_car(world), add_car(world, position=(0, 50, 0), speed=10)
    broken.wheels[0]._state.suspension.state.travel_speed = math.nan
    with pytest.warns(physics.SimulationWarning, match="stopped being finite"):
        world.step()
    run(world, 1)
    assert np.linalg.norm(broken.position[:2]) < 0.01
    assert other.speed > 9


def test_stack_of_crates_sleeps_and_falls_when_the_lowest_goes():
    world = flat_world(sleep=True)
    crates = [world.add_box((1, 1, 1), (0.1 * i, 0, 0.5 + i), mass=20) for i in range(3)]
    run(world, 4)
    assert all(crate.sleeping for crate in crates)
    world.remove(crates[0])
    run(world, 2)
    assert [crate.position[2] for crate in crates[1:]] == pytest.approx([0.5, 1.5], abs=0.02)


def test_thin_planks_laid_on_a_mesh_stay_on_it():
    world, random = flat_world(), np.random.default_rng(0)
    sizes = random.uniform((0.3, 0.2, 0.02), (3, 0.5, 0.05), (300, 3))
    planks = [
        world.add_box(size, (i // 20 * 6.1 - 40, i % 20 * 4.9 - 50, size[2] / 2), mass=10)
        for i, size in enumerate(sizes)
    ]
    run(world, 1)
    assert [plank.position[2] for plank in planks] == pytest.approx(sizes[:, 2] / 2, abs=0.005)


def test_a_fleet_reads_every_wheel_of_vehicles_of_different_sizes():
    world = flat_world()
    names = ("sedan", "truck", "trailer", "coupe")
    cars = [
        add_car(world, name=name, position=(0, 9 * i, 1), speed=i) for i, name in enumerate(names)
    ]
    run(world, 0.1)
    fleet = physics.Fleet(cars[::-1])
    for channel in ("load", "spin"):
        expected = [getattr(wheel, channel) for car in cars[::-1] for wheel in car.wheels]
        assert fleet.wheels(channel).tolist() == expected
    with pytest.raises(ValueError, match="Did you mean 'load'"):
        fleet.wheels("laod")


def test_a_name_too_long_for_a_file_is_explained():
    with pytest.raises(physics.SettingError, match="no such file"):
        physics.load_vehicle("x" * 300)


@pytest.mark.parametrize(
    ("thing", "name", "right"),
    [
        ("car", "throttle", "controls.throttle"),
        ("car", "steering", "controls.steer"),
        ("car", "abs", "assists.abs"),
        ("car", "velocty", "velocity"),
        ("car", "drive_torque", "controls.throttle"),
        ("group", "brake", "controls.brake"),
        ("wheel", "drive_torque", "motor_torque"),
        ("wheel", "brake_torqe", "brake_torque"),
        ("wheel", "pressure", "tyre.pressure_kpa"),
        ("world", "tickrate", "tick_rate"),
    ],
)
def test_assignment_that_does_nothing_warns_with_the_right_name(thing, name, right):
    world = flat_world()
    car = add_car(world)
    target = {"car": car, "group": car.group, "wheel": car.wheels[0], "world": world}[thing]
    with pytest.warns(physics.SimulationWarning, match=f"{name} does nothing.*{right}") as caught:
        setattr(target, name, 1)
    assert caught[0].filename == __file__
    assert getattr(target, name) == 1


@pytest.mark.filterwarnings("error")
def test_a_user_s_own_attributes_work_and_do_not_warn():
    world = flat_world()
    car = add_car(world)
    for target in (world, car, car.group, car.wheels[0]):
        for name in (
            "name",
            "driver",
            "last_position",
            "target_speed",
            "node",
            "max_torque",
            "position0",
        ):
            setattr(target, name, 5)
            assert getattr(target, name) == 5
