"""What a level's surfaces and imported models look like in the picture."""

import numpy as np
import pytest
from PIL import Image

import physics
from game.cli import main
from game.formats.mesh import box, polygon
from game.level import load_level
from game.level.model import in_flat_colours
from game.render.looks import LOOKS, material_look
from physics.ground.materials import shipped_materials
from physics.settings import SettingError
from tests.game.imports.modelling import FROM_VEHICLE, FROM_Z_UP, Gltf, car, slab
from tests.game.render.stage import Stage

PAD = "[sun]\nelevation_deg = 89\n[[pad]]\nposition = [0, 0, 0]\nsize = [900, 900]\n"
ABOVE = (20, -0.1, 14), (20, 0, 0)
RED, GREEN, BLUE = range(3)


@pytest.fixture
def staged(base, tmp_path):
    stages = []

    def make(text):
        (tmp_path / "level.toml").write_text(PAD + text)
        stages.append(Stage(base, load_level(tmp_path / "level.toml")))
        return stages[-1]

    yield make
    stages[0].scene.destroy()


def hue(colour):
    """The channel that stands out, if one does."""
    return int(colour.argmax()) if colour.max() > 1.5 * np.median(colour) else None


def square(tmp_path, material, height=0.1, colours=None):
    """4 m across, at x = 20. Its texture is red to the west, blue to the east, and clear north."""
    texels = [[(0, 255, 0, 0)] * 2, [(255, 0, 0, 255), (0, 0, 255, 255)]]
    Image.fromarray(np.uint8(texels)).save(tmp_path / "map.png")
    gltf = Gltf()
    sampler = gltf.add("samplers", {"magFilter": 9728})
    gltf.add("textures", {"source": gltf.add("images", {"uri": "map.png"}), "sampler": sampler})
    mesh = polygon([(18, -2, height), (22, -2, height), (22, 2, height), (18, 2, height)])
    gltf.node(mesh=gltf.mesh(mesh.transformed(FROM_Z_UP), material))
    gltf.node(mesh=gltf.mesh(slab((1, 1, 1))))
    east, north = (mesh.vertices[:, :2] - (18, -2)).T / 4
    attributes = gltf.json["meshes"][0]["primitives"][0]["attributes"]
    attributes["TEXCOORD_0"] = gltf.accessor(np.column_stack([east, 1 - north]))
    if colours:
        attributes["COLOR_0"] = gltf.accessor([colours[int(each)] for each in east])
    gltf.save(tmp_path / "a.glb")
    return "[[model]]\nfile = 'a.glb'"


def textured(**more):
    return {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}, **more}


@pytest.mark.parametrize(("mode", "north"), [("OPAQUE", GREEN), ("MASK", None), ("BLEND", None)])
def test_a_level_shows_its_texture_and_the_ground_through_its_holes(staged, tmp_path, mode, north):
    stage = staged(square(tmp_path, textured(alphaMode=mode)))
    stage.shoot(*ABOVE)
    places = (19, -1, 0.1), (21, -1, 0.1), (19, 1, 0.1)
    assert [hue(stage.colour_at(place)) for place in places] == [RED, BLUE, north]


def test_a_cut_out_casts_the_shadow_of_its_solid_part(staged, tmp_path):
    stage = staged(square(tmp_path, textured(alphaMode="MASK"), height=3))
    stage.shoot((12, 0, 2), (20, 0, 0))
    assert stage.colour_at((20, -1, 0)).sum() < 0.7 * stage.colour_at((20, 1, 0)).sum()


def test_a_level_shows_its_vertex_colours_times_its_factor(staged, tmp_path):
    material = {"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 0.5, 1]}}
    stage = staged(square(tmp_path, material, colours=[(1, 1, 0), (0, 1, 1)]))
    stage.shoot(*ABOVE)
    assert [hue(stage.colour_at((x, 0, 0.1))) for x in (18.2, 21.8)] == [RED, BLUE]


def test_a_textured_surface_can_be_reduced_to_a_colour_for_each_triangle(tmp_path):
    (tmp_path / "level.toml").write_text(square(tmp_path, textured()))
    parts = list(in_flat_colours(load_level(tmp_path / "level.toml").surfaces[0]))
    assert [(len(part.mesh.triangles), part.source) for part in parts] == [(1, None)] * 2
    shares = np.array([part.colour for part in parts]) ** 2.2  # of the texels at its corners
    assert 3 * shares == pytest.approx(np.array([(1, 2, 0), (1, 1, 1)]))


def test_an_imported_vehicle_has_clear_glass_and_brake_lamps(staged, tmp_path, monkeypatch):
    gltf = car()
    for name, colour, mode, size, centre in [
        ("Tail_Lights", [0.1, 0, 0, 1], "OPAQUE", (0.04, 0.3, 0.2), (-2, 0.4, 1)),
        ("Reflector", [0.1, 0, 0, 1], "OPAQUE", (0.04, 0.3, 0.2), (-2, 0, 1)),
        ("Pane", [0.1, 0.1, 0.1, 0.1], "BLEND", (0.04, 0.3, 0.2), (-2.05, -0.4, 1)),
    ]:
        finish = {"baseColorFactor": colour, "metallicFactor": 0}
        material = {"name": name, "alphaMode": mode, "pbrMetallicRoughness": finish}
        gltf.node(mesh=gltf.mesh(box(size, centre).transformed(FROM_VEHICLE), material))
    monkeypatch.chdir(tmp_path)
    assert main(["import", "vehicle", str(gltf.save(tmp_path / "own.glb"))]) == 0
    stage = staged("")
    own = stage.world.add_vehicle(physics.load_vehicle(tmp_path / "own.toml"), (20, 0, 0))

    def seen():
        stage.shoot((14, 0, 1), (20, 0, 1))
        return [stage.colour_at((17.95, y, 1)) for y in (0.4, 0, -0.4)]

    lamp, reflector, pane = seen()
    own.controls.brake = 1
    lit, unlit, _ = seen()
    assert lit[RED] > lamp[RED] + 30
    assert unlit == pytest.approx(reflector)
    assert hue(pane) == GREEN  # the body behind it


def test_a_levels_own_material_is_drawn_in_its_colour_wherever_the_lookup_puts_it(staged):
    rule = {"tag": "asph*", "material": "clay"}
    stage = staged("[material.clay]\nlook = 'sand'\ncolour = [0.6, 0.2, 0.1]")
    ground = stage.world.ground
    ground.library = ground.library.extended({"lookup": [rule]}, "test")
    stage.shoot(*ABOVE)
    assert hue(stage.colour_at((20, 0, 0))) == RED


@pytest.mark.parametrize(
    ("table", "look"),
    [
        ({}, "asphalt"),
        ({"friction": "snow"}, "snow"),
        ({"surface": "soft", "marks": "gravel"}, "gravel"),
        ({"friction": "snow", "look": "Mud"}, "mud"),
    ],
)
def test_a_new_material_looks_like_the_shipped_one_that_it_names_or_resembles(table, look):
    library = shipped_materials().extended({"material": {"own": table}}, "test")
    assert material_look(library.materials["own"]) == LOOKS[look]


def test_a_wrong_look_or_colour_is_refused():
    with pytest.raises(
        SettingError, match=r"(?s)own.look: .*Did you mean 'sand'.*own.colour: give"
    ):
        shipped_materials().extended({"material": {"own": {"look": "snad", "colour": [1]}}}, "test")


def test_a_line_thinner_than_a_pixel_is_unbroken(staged):
    stage = staged("[[line]]\npoints = [[40, -40], [48, 40]]\nwidth = 0.3")
    view = (5, 0, 2), (45, 0, 0)
    painted = stage.shoot(*view)
    stage.scene.root.find("**/paint").hide()
    added = (painted - stage.shoot(*view))[:, 100:540].sum(axis=(0, 2))
    assert added.min() > 0.4 * added.mean() > 0
