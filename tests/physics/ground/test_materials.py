import math

import numpy as np
import pytest

import physics
from physics.ground.effects import MarkMode, ParticleShape
from physics.ground.materials import shipped_materials
from tests.physics.tyre.test_tuning import LINEAR, PLAIN
from tests.support import G, add_car, flat_world, run, speed_of

SHIPPED = shipped_materials().materials


def load(tmp_path, text):
    path = tmp_path / "ground.toml"
    path.write_text(text)
    return physics.load_materials(path).materials


def test_each_shipped_material_is_slippery_in_one_way_only():
    assert " ".join(SHIPPED) == (
        "asphalt asphalt_wet concrete kerb pavement cobbles gravel grass sand mud rock snow "
        "ice metal wood plastic deep_sand deep_mud deep_snow standing_water"
    )
    assert all(each.friction is None or each.grip == 1 for each in SHIPPED.values())
    assert SHIPPED["asphalt"].friction is SHIPPED["concrete"].friction is None


@pytest.mark.parametrize("name", ["asphalt", "asphalt_wet", "ice"])
def test_the_reference_surfaces_have_no_drag_or_rumble(name):
    assert (SHIPPED[name].drag, SHIPPED[name].rumble) == (0, None)


def test_soft_ground_takes_prints_and_throws_no_sparks():
    soft = [each for each in SHIPPED.values() if each.surface == physics.Surface.SOFT]
    assert {each.name for each in soft if not each.soil} == {
        "gravel",
        "grass",
        "sand",
        "mud",
        "snow",
    }
    for each in soft:
        assert each.soil or each.marks.mode == MarkMode.PRESSURE_ONLY
        assert each.particles
        assert all(kind.shape != ParticleShape.SPARK for kind in each.scrape_particles)


def test_a_file_adds_materials_and_changes_only_the_keys_it_gives(tmp_path):
    materials = load(
        tmp_path,
        """
        material.Sand.drag = 2
        material.asphalt.particles = ""
        material.oil = { grip = 0.2, marks = "rubber", particles = "spray", custom = { toll = 3 } }
        marks.rubber.max_marks = 100
        """,
    )
    assert (materials["sand"].drag, materials["sand"].friction) == (2, SHIPPED["sand"].friction)
    assert materials["asphalt"].particles == ()
    assert materials["oil"].custom == {"toll": 3}
    assert materials["oil"].particles == SHIPPED["asphalt_wet"].particles[:1]
    assert materials["oil"].marks is materials["concrete"].marks
    assert (materials["oil"].marks.max_marks, SHIPPED["sand"].drag) == (100, 0.6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("materials.oil.grip = 1", "materials: no such table. Did you mean 'material'"),
        ("[[material]]\ngrip = 1", r"material: each needs a table of its own"),
        ("material.oil.grip = -1", "material.oil.grip: -1 is not allowed"),
        ("material.oil.marks = 'ruber'", "material.oil.marks: .* Did you mean 'rubber'"),
        ("material.oil.particles = ['smok']", "material.oil.particles: .* Did you mean 'smoke'"),
        ("material.oil.friction = 'missing.toml'", "material.oil.friction: .*no such file"),
        ("marks.rubber.texture = 'missing.png'", "marks.rubber.texture: .* PNG or JPEG"),
        ("particles.smoke.min_velocity = 99", "particles.smoke.max_velocity: give at least"),
        ("particles.smoke.colour2 = [1]", "particles.smoke.colour2: give a list of 3"),
        ("rumble.ribs.no_effect_speed = 9", "rumble.ribs.full_effect_speed: give at least"),
        ("rumble.ribs.axis = [0, 0, 0]", "rumble.ribs.axis: has no direction"),
        ("fallback = 'tarmac'", "fallback: 'tarmac' is not defined"),
        ("lookup = [{ tag = 'a' }]", r"lookup\[1\].material: missing"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_cure(tmp_path, text, message):
    with pytest.raises(physics.SettingError, match=f"ground.toml: {message}"):
        load(tmp_path, text)


def test_a_material_made_in_python_has_the_limits_of_a_file():
    with pytest.raises(physics.SettingError, match=r"'bog': rumble\.period: 0 is not allowed"):
        physics.Material("bog", rumble=physics.Rumble(period=0))


def skidding(material, velocity, settings=None):
    """A sedan with locked wheels, half a second into a slide on a new material."""
    world = flat_world("test")
    world.ground.library = world.ground.library.extended({"material": {"test": material}}, "a.toml")
    car = add_car(world, PLAIN | LINEAR | (settings or {}))
    car.controls.brake, car.controls.selector, car.velocity = 1, "N", velocity
    run(world, 0.5)
    return world, car


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize(
    ("material", "tyre", "friction"),
    [  # the curves' published end values, along and across
        ({"grip": 0.3}, {}, (0.3 * 1.035, 0.3 * 0.744)),
        ({"grip": 0.5}, {"tyre.preset": "gravel"}, (0.5 * 0.671, 0.5 * 0.578)),
        ({"friction": "sand"}, {}, (0.432, 0.311)),
        ({"friction": "sand", "grip": 0.5}, {}, (0.5 * 0.432, 0.5 * 0.311)),
        ({"friction": "sand"}, {"tyre.surface_presets": {"test": "ice"}}, (0.115, 0.098)),
    ],
)
def test_friction_and_grip_set_how_fast_a_skid_slows(material, tyre, friction, axis):
    world, car = skidding(material, 20 * np.eye(3)[axis], tyre)
    before = speed_of(car)
    run(world, 1)
    assert before - speed_of(car) == pytest.approx(friction[axis] * G, rel=0.02)


@pytest.mark.parametrize(("drag", "cargo", "angle"), [(0.5, 0, 0), (2, 400, 0), (2, 0, 2.2)])
def test_drag_slows_a_car_of_any_weight_alike_in_any_direction(drag, cargo, angle):
    """With no grip, dv/dt = -drag g v^2 / 1000, so 1 / v rises steadily."""
    way = np.array([math.cos(angle), math.sin(angle), 0])
    world, car = skidding({"grip": 0, "drag": drag}, 15 * way, {"cargo.mass": cargo})
    before = speed_of(car)
    run(world, 2)
    assert 1 / speed_of(car) - 1 / before == pytest.approx(2 * drag * G / 1000, rel=0.01)
    assert car.velocity / speed_of(car) == pytest.approx(way, abs=0.002)
