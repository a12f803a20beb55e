import csv
import math
import sys

import numpy as np
import pytest
from panda3d.core import Filename, PNMImage
from PIL import Image

import physics
from game.formats.crg import read_road
from game.formats.mesh import about_y
from game.level import load_level
from game.level.height_map import read_shares
from game.level.model import Model
from physics.settings import SettingError
from tests.game.imports.modelling import Gltf, slab
from tests.support import add_car, run

ROAD = """\
$ROAD_CRG
reference_line_start_u = 0
reference_line_end_u = 2
reference_line_increment = 1
long_section_v_right = -1
long_section_v_left = 1
long_section_v_increment = 2
$
$KD_DEFINITION
#:LRFI
U:reference line u,m,0,1
D:long section 1,m
D:long section 2,m
$
$$$$$$$$10$$$$$$$$20
 0.0000000 0.0000000
 0.1000000 0.3000000
 0.1000000 0.1000000
"""


def level_of(folder, text):
    (folder / "level.toml").write_text(text, encoding="utf-8")
    return load_level(folder / "level.toml")


def world_of(level):
    world = physics.World()
    level.add_to(world)
    return world


def heights(level, places):
    starts = np.column_stack([places, np.full(len(places), 50.0)])
    hits = world_of(level).cast_rays(starts, starts - (0, 0, 100))
    assert hits.hit.all()
    assert not hits.is_back.any()
    return hits.point[:, 2]


def test_nested_scaled_and_mirrored_transforms_give_the_baked_ground(tmp_path):
    nested, baked, turn = Gltf(), Gltf(), 0.6
    child = nested.node(mesh=nested.mesh(slab()), scale=[-1, 2, 0.5], translation=[3, 1, 0])
    rotation = [0, math.sin(turn / 2), 0, math.cos(turn / 2)]
    nested.node(children=[child], rotation=rotation, scale=[2, 1, 1])
    mesh = slab().transformed(np.diag([-1, 2, 0.5]), (3, 1, 0))
    baked.node(mesh=baked.mesh(mesh.transformed(about_y(turn) @ np.diag([2, 1, 1]))))
    a, b = (
        next(Model(file=str(gltf.save(tmp_path / "a.glb"))).shape()).mesh
        for gltf in (nested, baked)
    )
    assert a.vertices[a.triangles] == pytest.approx(b.vertices[b.triangles], abs=1e-4)
    assert a.normals[a.triangles] == pytest.approx(b.normals[b.triangles], abs=1e-4)


def test_a_bare_model_starts_the_car_along_its_road_and_not_on_a_roof_or_the_grass(tmp_path):
    gltf = Gltf()
    gltf.node(name="Lawn", mesh=gltf.mesh(slab((300, 300, 1), (0, 0, -0.6))))
    gltf.node(name="Road.001", mesh=gltf.mesh(slab((7, 120, 1), (40, 0, -0.5))))
    gltf.node(name="House", mesh=gltf.mesh(slab((30, 70, 9), (0, 0, 4.4))))
    level = load_level(gltf.save(tmp_path / "my café.glb"))
    world = world_of(level)
    car = add_car(world, position=level.spawn.position, heading=level.spawn.heading)
    car.controls.throttle = 1
    run(world, 4)
    assert math.dist(car.position, level.spawn.position) > 15
    assert abs(car.position[0] - 40) < 2.5
    assert 0.3 < car.position[2] < 0.8


def walled_road(length, turn):
    """9 m wide, along the level's x once it is turned by `turn`."""
    gltf = Gltf()
    slabs = [slab((length, 9, 1)), *(slab((length, 0.2, 1), (0, y, 0.5)) for y in (-4.5, 4.5))]
    children = [gltf.node(mesh=gltf.mesh(each)) for each in slabs]
    gltf.node(children=children, rotation=[0, math.sin(turn / 2), 0, math.cos(turn / 2)])
    return gltf


@pytest.mark.parametrize(("length", "degrees"), [(10, 90), (30, 37), (200, 113)])
def test_the_car_starts_along_a_walled_road_and_not_on_its_diagonal(tmp_path, length, degrees):
    turn = math.radians(degrees)
    spawn = load_level(walled_road(length, turn).save(tmp_path / "a.glb")).spawn
    assert abs(math.remainder(spawn.heading - turn, math.pi)) < math.radians(8)


@pytest.mark.parametrize(("degrees", "heading"), [(0, 0), (90, 90)])
def test_a_start_at_the_origin_is_turned_only_if_it_faces_a_wall(tmp_path, degrees, heading):
    walled_road(200, math.radians(degrees)).save(tmp_path / "a.glb")
    spawn = level_of(tmp_path, "[[model]]\nfile = 'a.glb'").spawn
    assert (*spawn.position, math.degrees(spawn.heading) % 180) == pytest.approx((0, 0, 0, heading))


def test_the_start_does_not_face_a_thin_post(tmp_path):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(slab((100, 3, 1))))
    for x in (-30, -10, 10):
        gltf.node(mesh=gltf.mesh(slab((0.3, 0.3, 3), (x, 0.5, 1.5))))
    spawn = load_level(gltf.save(tmp_path / "a.glb")).spawn
    assert 12 < spawn.position[0] < 25
    assert spawn.heading == 0


@pytest.mark.parametrize(
    "extras", [{"data": "collision"}, {"Type": "CollisionMesh"}, {"isCollider": True}]
)
def test_a_level_s_collision_shapes_are_left_out_and_its_solid_meshes_are_not(tmp_path, extras):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(slab()), extras={"collision": True, "isCollider": False})
    gltf.node(mesh=gltf.mesh(slab((5, 5, 2), (0, 0, 1))), extras=extras)
    with pytest.warns(UserWarning, match="1 collision shapes are left out"):
        level = load_level(gltf.save(tmp_path / "a.glb"))
    assert heights(level, [(0, 0)]) == pytest.approx([0])


@pytest.mark.parametrize("command", [["check"], ["qa"], ["import", "vehicle"]])
def test_a_known_kind_of_file_that_is_not_read_is_named(skidpad, tmp_path, command):
    (tmp_path / "Town.XODR").write_text("<?xml version='1.0'?><OpenDRIVE/>")
    code, output = skidpad(*command, "Town.XODR")
    assert code == 1
    assert "Town.XODR: is an OpenDRIVE road network" in output
    assert "TOML" not in output


def test_a_model_with_no_room_for_a_car_starts_over_its_middle_with_a_warning(tmp_path):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(slab((2, 2, 1), (5, 6, 0))))
    with pytest.warns(UserWarning, match="no level place"):
        level = load_level(gltf.save(tmp_path / "a.glb"))
    assert level.spawn.position == pytest.approx((5, 6, 0.5))


def test_an_empty_named_spawn_gives_the_place_and_heading(tmp_path):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(slab()))
    gltf.node(name="Spawn", translation=[1, 2, 3], rotation=[0, 1, 0, 0])
    spawn = load_level(gltf.save(tmp_path / "a.glb")).spawn
    assert (*spawn.position, spawn.heading) == pytest.approx((1, -3, 2, math.pi / 2))


def test_names_extras_and_the_level_choose_ground_materials(tmp_path):
    gltf = Gltf()
    for node, material in [
        ({}, "Curb.002"),
        ({"name": "GravelRoad"}, "Material"),
        ({"name": "wet_tarmac"}, ""),
        ({"name": "Grass", "extras": {"Material": "Ice"}}, ""),
        ({"name": "Service area"}, ""),
        ({}, "Dune 7"),
    ]:
        gltf.node(mesh=gltf.mesh(slab(), {"name": material}), **node)
    gltf.save(tmp_path / "maps" / "a.glb")
    text = "[[model]]\nfile = 'maps\\a.glb'\nmaterial = 'rock'\nmaterials = { 'DUNE*' = 'sand' }"
    tags = [surface.material for surface in level_of(tmp_path, text).surfaces]
    assert tags == ["kerb", "gravel", "asphalt_wet", "ice", "rock", "sand"]


def test_a_sky_is_left_out_and_a_sky_blue_wall_is_not(tmp_path):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(slab()), extras={"Surface": "Snow"})
    gltf.node(name="SkyDome", mesh=gltf.mesh(slab((90, 90, 90))))
    gltf.node(mesh=gltf.mesh(slab((1, 9, 3), (25, 0, 1)), {"name": "Sky blue"}))
    with pytest.warns(UserWarning, match="sky is left out"):
        level = load_level(gltf.save(tmp_path / "a.glb"))
    assert [surface.material for surface in level.surfaces] == ["snow", "asphalt"]


def test_a_level_places_other_makers_tiles(tmp_path, data):
    tile = f"[[model]]\nfile = '{data / 'gltf' / 'track-straight.glb'}'\n"
    level = level_of(tmp_path, f"{tile}{tile}position = [30, 0, 2]\nscale = 2\nheading_deg = 90")
    assert heights(level, [(0, 0), (39, 0)]) == pytest.approx([0, 2], abs=0.02)


@pytest.mark.parametrize(("kind", "white"), [(np.uint8, 255), (np.uint16, 65535)])
def test_a_height_map_has_north_at_its_top(tmp_path, kind, white):
    Image.fromarray(kind([[0, white // 5, white], [0, 0, 0]])).save(tmp_path / "hill.png")
    level = level_of(tmp_path, "[[height_map]]\nfile = 'hill.png'\nsize = [40, 10]\nheight = 5")
    places = [(19.999, 4.999), (0, 4.999), (19.999, -4.999)]
    assert heights(level, places) == pytest.approx([5, 1, 0], abs=0.01)


def test_a_level_of_files_with_no_spawn_starts_on_its_ground(tmp_path):
    Image.new("L", (4, 4), 255).save(tmp_path / "mesa.png")
    level = level_of(tmp_path, "[[height_map]]\nfile = 'mesa.png'\nsize = [90, 90]\nheight = 5")
    assert level.spawn.position[2] == pytest.approx(5)


def test_a_road_is_placed_and_turned_like_any_piece(tmp_path):
    (tmp_path / "a.crg").write_text(ROAD)
    level = level_of(tmp_path, "[[crg]]\nfile = 'a.crg'\nposition = [10, 0, 0]\nheading_deg = 90")
    places = [(9.001, 1), (10.999, 1), (10, 3)]
    assert heights(level, places) == pytest.approx([0.3, 0.1, 0.05], abs=1e-3)


@pytest.mark.parametrize(
    "content",
    [
        ROAD.encode("utf-16"),
        ROAD.replace("\n", "\r").encode("utf-8-sig"),
        ROAD.replace("\n", " \n").rstrip("\n").encode(),
    ],
    ids=["UTF-16", "byte-order mark and CR", "spaces, and no last line end"],
)
def test_a_text_road_as_an_editor_saves_it_is_the_same(tmp_path, content):
    (tmp_path / "a.crg").write_text(ROAD)
    (tmp_path / "b.crg").write_bytes(content)
    assert (read_road(tmp_path / "b.crg")[0] == read_road(tmp_path / "a.crg")[0]).all()


def test_a_road_with_modifiers_may_have_ragged_edges(tmp_path):
    (tmp_path / "data.crg").write_text(ROAD[:-11] + "*missing**\n")
    mods = "$ROAD_CRG_FILE\ndata.crg\n$\n$ROAD_CRG_MODS\nSCALE_Z_GRID = 2.0\n$\n"
    (tmp_path / "a.crg").write_text(mods)
    plain, scaled = (read_road(tmp_path / name)[0][..., 2] for name in ("data.crg", "a.crg"))
    assert np.ptp(scaled) == pytest.approx(2 * np.ptp(plain))


def test_a_road_that_takes_its_data_from_itself_is_refused(tmp_path):
    (tmp_path / "a.crg").write_text("$ROAD_CRG_FILE\na.crg\n$\n")
    with pytest.raises(SettingError, match="leads back"):
        read_road(tmp_path / "a.crg")


def test_all_16_bits_of_a_height_map_with_colour_channels_are_read(tmp_path):
    image = PNMImage(2, 2, 4, 65535)
    image.alpha_fill(1)
    image.set_xel_val(1, 0, 300, 300, 300)
    assert image.write(Filename.from_os_specific(str(tmp_path / "a.png")))
    shares, steps = read_shares(tmp_path / "a.png")
    assert shares * steps == pytest.approx(np.array([[0, 300], [0, 0]]), abs=0.01)


def test_a_text_road_that_is_cut_short_is_refused(tmp_path):
    (tmp_path / "a.crg").write_text(ROAD[:-4])
    with pytest.raises(SettingError, match="is 2, but the data stops at 1"):
        level_of(tmp_path, "[[crg]]\nfile = 'a.crg'")


def test_without_the_extra_a_road_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pycrg", None)
    (tmp_path / "a.crg").touch()
    with pytest.raises(SettingError, match=r"crg\[1\]\.file: .*pip install pycrg"):
        level_of(tmp_path, "[[crg]]\nfile = 'a.crg'")


@pytest.mark.parametrize(
    ("name", "within"), [("belgian_block.crg", 0.001), ("handmade_curved_banked_sloped.crg", 0.006)]
)
def test_measured_roads_have_the_reference_heights(tmp_path, data, name, within):
    """A cell is two flat triangles here and bilinear there, which shows on a grid of 1 m."""
    with (data / "crg" / "expected.csv").open() as file:
        rows = [
            [float(r[axis]) for axis in "xyz"] for r in csv.DictReader(file) if r["file"] == name
        ]
    points, level = np.array(rows), level_of(tmp_path, f"[[crg]]\nfile = '{data / 'crg' / name}'")
    assert heights(level, points[:, :2]) == pytest.approx(points[:, 2], abs=within)


def test_the_sedan_is_shaken_by_the_belgian_block_and_crosses_it(tmp_path, data):
    pad = "[[pad]]\nposition = [0, 0, -0.1]\nsize = [90, 90]\n"
    road = f"[[crg]]\nfile = '{data / 'crg' / 'belgian_block.crg'}'\nheading_deg = 5"
    world = world_of(level_of(tmp_path, pad + road))
    car = add_car(world, position=(-1.5, 0, 0.5), speed=6)
    car.controls.throttle = 0.15
    loads = run(world, 1.2, lambda: car.wheels[0].load)
    assert np.std(loads) > 500
    run(world, 1.5)
    assert car.position[0] > 12
    assert car.rotation[2, 2] > 0.98


@pytest.mark.parametrize(
    "damage", [lambda b: b.replace(b"\n", b"\r\n"), lambda b: b[:700_000], lambda b: b[:900]]
)
def test_a_damaged_binary_road_is_refused(tmp_path, data, damage):
    (tmp_path / "a.crg").write_bytes(damage((data / "crg" / "belgian_block.crg").read_bytes()))
    with pytest.raises(SettingError, match="Copy it again"):
        level_of(tmp_path, "[[crg]]\nfile = 'a.crg'")


def test_trees_and_tracks_stand_on_height_maps_and_models(tmp_path):
    Image.fromarray(np.uint8([[0, 255], [0, 255]])).save(tmp_path / "hill.png")
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(slab((50, 100, 1), (75, 0, 19.5))))
    gltf.save(tmp_path / "terrace.glb")
    level = level_of(
        tmp_path,
        "[[trees]]\nposition = [25, 0, 0]\nsize = [150, 90]\n[[model]]\nfile = 'terrace.glb'\n"
        "[[height_map]]\nfile = 'hill.png'\nsize = [100, 100]\nheight = 10\n"
        "[[track]]\npoints = [[-40, 0], [40, 20]]",
    )
    trunks = [each.mesh.vertices for each in level.surfaces if each.look == "bark"]
    x, z = np.array([(trunk[:, 0].mean(), trunk[:, 2].min()) for trunk in trunks]).T
    assert 3 < (x > 50).sum() < 17
    assert z == pytest.approx(np.where(x > 50, 20, 5 + x / 10) - 0.6, abs=0.2)
    x, _, z = next(each for each in level.surfaces if each.material == "gravel").mesh.vertices.T
    assert z == pytest.approx(5 + x / 10, abs=0.071)
