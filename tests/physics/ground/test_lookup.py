import dataclasses
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import physics
from tests.support import QUAD, add_car, add_plane, flat_world, run, run_until


def extend(world, table):
    world.ground.library = world.ground.library.extended(table, "level.toml")


def names(car):
    return [wheel.material.name for wheel in car.wheels]


def split_world(left, right):
    """One mesh, tagged by triangle."""
    world = physics.World(sleep=False)
    corners = [(x, y, 0) for y in (-200, 0, 200) for x in (-200, 200)]
    triangles = [(0, 1, 3), (0, 3, 2), (2, 3, 5), (2, 5, 4)]
    world.add_mesh(corners, triangles, material=[right, right, left, left])
    return world


@pytest.mark.parametrize(("left", "right", "pull"), [("ice", "asphalt", -1), ("asphalt", "ice", 1)])
def test_braking_with_one_side_on_ice_pulls_towards_the_other(left, right, pull):
    world = split_world(left, right)
    car = add_car(world, {"brakes.split_share": 1, "brakes.split_time": 0}, speed=15)
    world.step()
    assert names(car) == [left, right, left, right]
    car.controls.brake = 1
    run(world, 0.6)
    assert car.heading * pull > np.radians(2)


def test_a_body_carries_its_own_tag_and_a_trigger_is_ignored():
    world = flat_world()
    world.add_box((8, 4, 0.2), (0, 0, 0.1), material="metal")
    world.add_trigger((8, 4, 0.6), (0, 0, 0.3))
    car = add_car(world, position=(0, 0, 1))
    world.step()
    assert names(car) == ["metal"] * 4
    assert car.wheels[0].contact_point[2] == pytest.approx(0.2, abs=0.002)


@pytest.mark.parametrize(
    ("tag", "material"),
    [
        ("road_north", "ice"),  # the first of two rules
        ("road_south", "mud"),
        ("grass", "snow"),  # a rule comes before the material of that name
        (None, "rock"),
        ("Curb", "kerb"),
        ("unheard_of", "sand"),
    ],
)
def test_the_first_rule_wins_then_the_name_then_the_fallback(tag, material):
    world = flat_world(tag)
    car = add_car(world)
    rules = [("road_n*", "ice"), ("road_*", "mud"), ("grass", "snow")]
    lookup = [{"tag": tag, "material": name} for tag, name in rules] + [{"material": "rock"}]
    extend(world, {"lookup": lookup, "fallback": "sand"})
    world.step()
    assert names(car) == [material] * 4


def test_a_resolver_is_asked_once_for_each_wheel_and_tag():
    world = physics.World()
    first = add_plane(world, "first", x=(-50, 10))
    second = add_plane(world, "second", x=(10, 500))
    car = add_car(world, speed=15)
    asked = []

    def choose(vehicle, hit):
        asked.append((vehicle, hit.tag, hit.collider))
        assert hit.point[2] == pytest.approx(0, abs=0.002)
        return "ice" if hit.tag == "first" else "snow"

    world.resolver = physics.Resolver(choose)
    run(world, 0.3)
    assert names(car) == ["ice"] * 4
    run(world, 1)
    assert names(car) == ["snow"] * 4
    assert asked == [(car, "first", first)] * 4 + [(car, "second", second)] * 4


def test_a_mesh_that_a_resolver_removes_bears_nothing_in_that_tick():
    world = flat_world("ice")
    car = add_car(world)
    world.step()

    def break_ice(vehicle, hit):
        if hit.collider in world.meshes:
            world.remove(hit.collider)
        return "ice"

    world.resolver = physics.Resolver(break_ice)
    world.step()
    assert [wheel.load for wheel in car.wheels] == [0] * 4


def test_a_vehicles_resolver_comes_before_the_worlds_and_can_be_taken_away():
    world = flat_world()
    one, two = add_car(world), add_car(world, position=(0, 10, 0))
    world.resolver = physics.Resolver(lambda *_: "sand")
    two.group.resolver = physics.Resolver(lambda *_: "ice")
    run(world, 0.1)
    assert (names(one), names(two)) == (["sand"] * 4, ["ice"] * 4)
    world.resolver = two.group.resolver = None
    world.step()
    assert names(one) == names(two) == ["asphalt"] * 4


def test_a_resolvers_variation_on_a_material_changes_it_for_nobody_else():
    world = flat_world()
    plain, varied = add_car(world, speed=10), add_car(world, position=(0, 10, 0), speed=10)
    asphalt = world.ground.named("asphalt")

    def choose(vehicle, hit):
        return dataclasses.replace(asphalt, grip=0.5, custom=hit.point[0])

    varied.group.resolver = physics.Resolver(choose, each_tick=True)
    run(world, 0.1)
    rows = len(world.ground.materials_by_row)
    run(world, 0.5)
    assert plain.wheels[0].material is asphalt
    assert varied.wheels[0].capacity[0] / plain.wheels[0].capacity[0] == pytest.approx(0.5, 0.01)
    ahead = varied.wheels[0].material.custom - varied.wheels[2].material.custom
    assert ahead == pytest.approx(varied.wheelbase, abs=0.02)
    assert len(world.ground.materials_by_row) == rows


def test_a_restored_snapshot_has_the_materials_that_were_resolved_then():
    world = physics.World()
    add_plane(world, "first", x=(-50, 10))
    add_plane(world, "second", x=(10, 500))
    car = add_car(world, speed=15)
    world.resolver = physics.Resolver(lambda _, hit: physics.Material(hit.tag))
    run(world, 0.1)
    snapshot = world.snapshot()
    run(world, 1)
    assert names(car) == ["second"] * 4
    world.restore(snapshot)
    world.step()
    assert names(car) == ["first"] * 4


@pytest.mark.parametrize("is_resolved", [False, True])
def test_a_tyres_own_preset_for_a_material_comes_before_the_materials(is_resolved):
    world = flat_world("sand")
    tracked = add_car(world, {"tyre.surface_presets": {"sand": "tracks"}})
    plain = add_car(world, position=(0, 10, 0))
    if is_resolved:
        deep = dataclasses.replace(world.ground.named("sand"), drag=2.0)
        world.resolver = physics.Resolver(lambda *_: deep)
    run(world, 0.1)
    for car, preset in ((tracked, "tracks"), (plain, "sand")):
        assert car.wheels[0].friction.lateral.d == physics.load_preset(preset).lateral.d


@pytest.mark.parametrize(
    ("resolver", "message"),
    [
        (physics.Resolver(lambda *_: "snwo"), "Did you mean 'snow'"),
        (physics.Resolver(lambda *_: None), "must return a material"),
        (physics.Resolver(lambda *_: physics.Material("bog", grip=-1)), "'bog': grip"),
        (lambda *_: "snow", r"physics\.Resolver\(function\)"),
    ],
)
def test_a_faulty_resolver_is_told_why(resolver, message):
    world = flat_world()
    add_car(world)

    def drive():
        world.resolver = resolver
        run(world, 0.1)

    with pytest.raises((TypeError, physics.SettingError), match=message):
        drive()


def test_coasting_on_sand_follows_the_drag_formula():
    """Against the same sand without drag: m v dv/dx = -F - c v^2, with c = drag * weight in kN."""
    paths = {}
    for drag in (0.0, 0.6):
        world = flat_world("sand")
        extend(world, {"material": {"sand": {"drag": drag}}})
        car = add_car(world, speed=21)
        car.controls.selector = "N"
        run_until(world, lambda car=car: car.speed < 20)
        paths[drag] = 1 / run_until(world, lambda car=car: car.speed < 15)
        if not drag:
            mass = car.mass + sum(wheel.inertia / wheel.radius**2 for wheel in car.wheels)
            air = 0.5 * 1.225 * car.get("aero.drag_area")
    speeds = np.linspace(15, 20, 1001)

    def seconds(rolling, drag):
        force = rolling + (air + drag * car.mass * 9.81 / 1000) * speeds**2
        return np.trapezoid(mass / force, speeds)

    candidates = np.linspace(0, 0.2 * car.mass * 9.81, 2001)
    rolling = min(candidates, key=lambda force: abs(seconds(force, 0) - 1 / paths[0.0]))
    assert 1 / paths[0.6] == pytest.approx(seconds(rolling, 0.6), rel=0.02)


def test_stopping_distance_is_inverse_to_grip():
    distances = []
    for grip in (0.6, 0.3, 0.15):
        world = flat_world("test")
        extend(world, {"material": {"test": {"grip": grip}}})
        car = add_car(world, {"assists.abs": False, "aero.drag_area": 0}, speed=16)
        car.controls.brake, car.controls.selector = 1, "N"
        run_until(world, lambda car=car: car.speed < 13)
        speed, start = car.speed, car.position[0]
        run_until(world, lambda car=car: car.speed < 0.05)
        distances.append((car.position[0] - start) * grip / speed**2)
    assert distances == pytest.approx([distances[1]] * 3, rel=0.03)


def test_a_mesh_with_no_tag_gets_the_fallback():
    world = physics.World()
    world.add_mesh([(-9, -9, 0), (9, -9, 0), (9, 9, 0), (-9, 9, 0)], QUAD)
    car = add_car(world)
    world.step()
    assert names(car) == ["asphalt"] * 4


def test_the_puddle_example_stops_later_and_pulls_to_the_dry_side(capsys):
    runpy.run_path(str(Path(__file__).parents[3] / "examples/puddles.py"), run_name="__main__")
    dry, dry_turn, wet, wet_turn = map(float, re.findall(r"[-+]?\d+\.\d", capsys.readouterr().out))
    assert wet > dry + 1
    assert dry_turn == 0
    assert wet_turn < -1
