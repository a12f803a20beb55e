from pathlib import Path

import numpy as np
import pytest

import physics
from game.formats.mesh import about_y, about_z, box, merged, turned
from game.imports import wheels
from game.imports.model_parts import deformable, load_parts
from game.render.body_view import load_look
from game.render.quality import Quality
from game.render.scene import Scene
from game.render.window import read_pixels
from game.replay.cast import pack_body, unpack_body
from physics.settings import read_toml
from tests.game.imports.modelling import FROM_VEHICLE, HUBS, NAMES, car, cylinder
from tests.support import flat_world, run

SPARE = cylinder().moved((0, 0.72, 0.9))
BACKWARDS, SIDEWAYS = (FROM_VEHICLE @ about_z(turn) for turn in (np.pi, np.pi / 2))
LAMP = box((0.1, 1, 0.1), (1.9, 0, 0.7))
HALF_AXLE = [(0, 0.85), (0.32, 0.85), (0.32, 0.65), (0.04, 0.65)]
DUMB_BELL = turned([*((radius, -y) for radius, y in HALF_AXLE), *HALF_AXLE[::-1]], 12)


def beside(gltf, name, mesh, matrix=FROM_VEHICLE, **node):
    gltf.node(name=name, mesh=gltf.mesh(mesh.transformed(matrix)), **node)
    return gltf


def imported(skidpad, gltf, *options):
    code, output = skidpad("import", "vehicle", gltf.save(Path("my models/car.glb")), *options)
    assert code == 0, output
    return physics.load_vehicle("car.toml")


def places(spec):
    return np.array([(w.x, w.y, w.settings.tyre.radius) for w in spec.wheels])


@pytest.mark.parametrize(
    ("gltf", "options"),
    [
        (car(), []),
        (
            car(
                ["FrontLeftTire", "FrontRightTire", "RearLeftTire", "RearRightTire"],
                matrix=BACKWARDS,
            ),
            [],
        ),
        (car(["whl.lf", "whl.rf", "whl.lr", "whl.rr"], matrix=SIDEWAYS), []),
        (car([""] * 4, matrix=BACKWARDS), ["--forward=-Z"]),
        (car(joined=True, extra=[SPARE]), []),
        (car(matrix=FROM_VEHICLE * 1000), ["--scale", "0.001"]),
        (car(matrix=np.eye(3)), ["--up", "z"]),
        (car(matrix=about_z(-np.pi / 2), joined=True), []),  # from Blender, with +Y Up left off
        (car(matrix=FROM_VEHICLE @ about_z(0.5)), []),
        (car(["wheelfl", "wheelfr", "wheelrl", "wheelrr"], matrix=BACKWARDS), []),
        (car(["Reifen_VL", "Reifen_VR", "Reifen_HL", "Reifen_HR"], matrix=BACKWARDS), []),
        (car(["", "", "Roue arrière G", "Roue arrière D"], matrix=BACKWARDS), []),
        (car(["左前轮", "右前轮", "左后轮", "右后轮"], matrix=BACKWARDS), []),
        (beside(car([""] * 4, matrix=BACKWARDS), "Headlights", LAMP, BACKWARDS), []),
        (beside(car(), "Plane", box((20, 20, 0.1), (3, 0, -0.05))), []),
        (beside(car(), "UCX_Body", box((4.4, 2, 1.6), (0, 0, 0.8))), []),
        (beside(car(), "Cube", box((4.4, 2, 1.6), (0, 0, 0.8)), extras={"data": "collision"}), []),
        (car([], [], extra=[DUMB_BELL.moved((x, 0, 0.32)) for x in (1.3, -1.2)]), []),
    ],
)
def test_wheels_are_found_and_measured(skidpad, gltf, options):
    spec = imported(skidpad, gltf, *options)
    assert places(spec) == pytest.approx(np.array(HUBS), abs=0.002)
    assert spec.get("tyre.width") == pytest.approx(0.2, abs=0.002)
    assert spec.body.size == pytest.approx((4, 1.7, 1.4), abs=0.002)
    assert skidpad("check", "--strict", "car.toml")[0] == 0


def test_sketchbook_s_collision_shapes_are_not_part_of_its_car(skidpad, data):
    code, output = skidpad("import", "vehicle", data / "gltf" / "sketchbook-car.glb")
    assert (code, "14 of its meshes are left out" in output) == (0, True), output


def test_a_wheel_modelled_steered_is_straightened(skidpad):
    gltf = car()
    gltf.json["nodes"][1]["rotation"] = [0, np.sin(0.2), 0, np.cos(0.2)]
    assert imported(skidpad, gltf).get("axle.front.tyre.width") == pytest.approx(0.2, abs=0.002)
    (part,) = next(iter(load_parts(Path("car.body.toml")).wheels.values()))
    assert np.ptp(part.mesh.vertices[:, 1]) == pytest.approx(0.2, abs=0.002)


def test_a_named_wheel_may_be_square_or_lifted(skidpad):
    gltf = car([], [])
    for name, hub, lift in zip(NAMES, HUBS, (0.2, 0, 0, 0), strict=True):
        beside(gltf, name, box((0.5, 0.2, 0.5), np.add(hub, (0, 0, lift))))
    assert places(imported(skidpad, gltf))[:, :2] == pytest.approx(np.array(HUBS)[:, :2])


def test_tyres_in_a_mesh_that_the_exporter_cut_in_two_are_found(skidpad, monkeypatch):
    monkeypatch.setattr(wheels, "_CUT_AT", 100)
    tyres, gltf = merged(cylinder().moved(hub) for hub in HUBS), car([], [])
    is_low = tyres.vertices[tyres.triangles, 2].mean(axis=1) < 0.32
    for rows in (is_low, ~is_low):
        beside(gltf, "", tyres.only(rows)[0])
    assert places(imported(skidpad, gltf)) == pytest.approx(np.array(HUBS), abs=0.002)


def test_twin_tyres_are_one_wheel_and_a_third_axle_is_kept(skidpad):
    hubs = [*HUBS, (-1.2, 0.97, 0.32), (-1.2, -0.97, 0.32), (0, 0.75, 0.32), (0, -0.75, 0.32)]
    spec = imported(skidpad, car(NAMES * 2, hubs), "--mass", 2345)
    assert (len(spec.wheels), spec.body.mass) == (6, 2345)
    assert (spec.get("axle.rear.track"), spec.get("axle.rear.tyre.width")) == (1.72, 0.42)


def test_loose_tread_blocks_turn_with_the_tyre_and_a_mudguard_does_not(skidpad):
    block = box((0.03, 0.18, 0.02), (0, 0, 0.33))
    tread = merged(block.transformed(about_y(turn)) for turn in np.arange(20) * np.pi / 10)
    loose = merged([tread, box((0.1, 0.2, 0.01), (0, 0, 0.38))])
    spec = imported(skidpad, car(joined=True, extra=[loose.moved(hub) for hub in HUBS]))
    assert spec.get("tyre.radius") == pytest.approx(0.34, abs=0.002)
    (body,) = load_parts(Path("car.body.toml")).body
    assert len(body.mesh.triangles) == 5 * 12  # five boxes


def drives_and_turns(spec):
    world = flat_world()
    vehicle = world.add_vehicle(spec)
    vehicle.controls.throttle = 1
    run(world, 5)
    assert vehicle.position[0] > 25
    vehicle.controls.steer, vehicle.controls.throttle = 1, 0.3
    assert min(run(world, 4, lambda: vehicle.rotation[2, 2])) > 0.95
    assert vehicle.position[1] > 5


@pytest.mark.parametrize("scale", [0.4, 1, 2.5])
def test_an_imported_vehicle_drives_at_once(skidpad, scale):
    drives_and_turns(imported(skidpad, car(), "--scale", scale))


def test_another_makers_truck_is_measured_and_drives(skidpad, data):
    source = data / "gltf" / "vehicle-truck-red.glb"
    assert skidpad("import", "vehicle", source, "--output", "out/truck.toml")[0] == 0
    spec = physics.load_vehicle("out/truck.toml")
    assert places(spec)[::3] == pytest.approx(np.array([(0.857, 0.55, 0.3), (-0.657, -0.55, 0.3)]))
    drives_and_turns(spec)


@pytest.mark.parametrize(
    ("gltf", "message"),
    [
        (car(matrix=FROM_VEHICLE * 1000), "--scale 0.001 makes it 4 m"),
        (car(NAMES[:2], HUBS[:2]), "2 wheels were found"),
        (car(NAMES[:3], HUBS[:3]), "a wheel on each side"),
    ],
)
def test_what_cannot_be_a_vehicle_is_refused_and_writes_nothing(skidpad, gltf, message):
    code, output = skidpad("import", "vehicle", gltf.save(Path("car.glb")))
    assert (code, list(Path().glob("*.toml"))) == (1, [])
    assert message in output


def test_nothing_is_overwritten_without_force(skidpad):
    Path("car.body.toml").write_text("mine")
    code, output = skidpad("import", "vehicle", car().save(Path("car.glb")))
    assert (code, Path("car.body.toml").read_text(), Path("car.toml").exists()) == (
        1,
        "mine",
        False,
    )
    assert "--force" in output
    assert skidpad("import", "vehicle", "car.glb", "--force")[0] == 0


def test_a_coarse_tyre_is_subdivided_and_rounded(skidpad):
    imported(skidpad, car())
    parts = next(iter(load_parts(Path("car.body.toml")).wheels.values()))
    (fine,) = deformable(parts, (0.32, 1.0), 0.2, 0.03)
    corners = fine.mesh.vertices[fine.mesh.triangles]
    tread = corners[np.ptp(corners[..., 1], axis=1) > 1e-6]
    assert np.hypot(tread[..., 0], tread[..., 2]) == pytest.approx(0.32, abs=0.001)
    assert np.ptp(tread[..., ::2], axis=1).max() < 0.032


def test_the_models_own_body_is_drawn_and_its_own_tyre_deforms(skidpad, base, yard):
    world = physics.World()
    yard.add_to(world)
    vehicle = world.add_vehicle(imported(skidpad, car()).changed({"tyre.pressure_kpa": 90}))
    base.camLens.set_near_far(0.1, 5000)
    base.camLens.set_fov(40, 23)
    hub = vehicle.wheels[0].hub_position
    base.camera.set_pos(*np.add(hub, (2, 0.1, 0)))
    base.camera.look_at(*hub)
    scene = Scene(base, world, yard, Quality.LOW)

    def seen():
        base.graphics_engine.render_frame()
        red, green, blue = np.moveaxis(read_pixels(base).astype(int)[..., :3], 2, 0)
        return green > 2 * np.maximum(red, blue), blue > 2 * np.maximum(red, green)

    try:
        for _ in range(30):
            world.step()
            scene.capture()
            scene.draw(1.0, 1 / 60, vehicle)
        body, tyre = seen()
        scene.views[vehicle].wheels[0]._contacts[:] = 0
        _, undeformed = seen()
    finally:
        scene.destroy()
    assert min(body.mean(), tyre.mean()) > 0.05
    assert (tyre & ~undeformed)[240:].sum() > 300  # the sidewall bulges near the ground


def test_an_imported_vehicle_can_be_replayed_without_its_model(skidpad, tmp_path):
    packed = pack_body(flat_world().add_vehicle(imported(skidpad, car())), read_toml)
    Path("my models/car.glb").unlink()
    replayed = unpack_body(packed, tmp_path / "replayed")(flat_world())
    assert places(replayed.spec) == pytest.approx(np.array(HUBS), abs=0.002)
    assert len(load_look(replayed.spec).wheels) == 4, "it has its own model, not a drawn body"

    packed["imported"]["gltf"]["buffers"][0]["uri"] = "../elsewhere.bin"
    with pytest.raises(ValueError, match="names another file"):
        unpack_body(packed, tmp_path / "altered")
