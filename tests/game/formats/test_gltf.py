import socket

import numpy as np
import pytest
from PIL import Image

from game.formats.files import FileWarning
from game.formats.gltf import read_scene
from game.formats.mesh import Mesh
from physics.settings import SettingError
from tests.game.imports.modelling import Gltf, slab

SQUARE = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)]


def one_slab():
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(slab()))
    return gltf


def square(gltf, positions, node=(), **attributes):
    primitive = {"attributes": {"POSITION": positions, **attributes}, "mode": 5}
    gltf.node(mesh=gltf.add("meshes", {"primitives": [primitive]}), **dict(node))
    return primitive


def corners(path):
    meshes = [primitive.mesh for primitive in read_scene(path).primitives]
    return np.concatenate([mesh.vertices[mesh.triangles] for mesh in meshes])


def test_binary_embedded_and_separate_files_give_the_same_triangles(tmp_path):
    gltf = one_slab()
    (tmp_path / "Côte d'Azur.BIN").write_bytes(gltf.data)
    gltf.json["nodes"][0]["mesh"] = 0.0
    separate = gltf.save(tmp_path / "c.gltf", uri="c%C3%B4te%20d'azur.bin")
    separate.write_bytes(b"\xef\xbb\xbf" + separate.read_bytes().replace(b",", b",\r\n"))
    for path in (gltf.save(tmp_path / "a.GLB"), gltf.save(tmp_path / "b.gltf"), separate):
        assert corners(path) == pytest.approx(slab().vertices[slab().triangles])


def test_a_quantised_sparse_strip_is_read(tmp_path):
    gltf = Gltf()
    gltf.json["extensionsRequired"] = ["KHR_mesh_quantization"]
    row, value = gltf.accessor([3], "<u4"), gltf.accessor([(32767, 32767, 0)], "<i2")
    sparse = {"count": 1, "indices": {"bufferView": row, "componentType": 5125}}
    sparse["values"] = {"bufferView": value}
    whole = np.array([*SQUARE[:3], (0, 0, 0)]) * 32767
    square(gltf, gltf.accessor(whole, "<i2", normalized=True, sparse=sparse))
    assert corners(gltf.save(tmp_path / "a.glb")) == pytest.approx(
        np.array(SQUARE)[[[0, 1, 2], [1, 3, 2]]]
    )


def test_a_skinned_mesh_follows_its_joint_and_not_its_node(tmp_path):
    gltf = Gltf()
    skin = gltf.add("skins", {"joints": [gltf.node(translation=[0, 0, 5])]})
    joints, weights = gltf.accessor([[0] * 4] * 4, "u1"), gltf.accessor([(1, 0, 0, 0)] * 4)
    node = {"skin": skin, "translation": [0, 0, 99]}
    square(gltf, gltf.accessor(SQUARE), node, JOINTS_0=joints, WEIGHTS_0=weights)
    assert corners(gltf.save(tmp_path / "a.glb"))[..., 2] == pytest.approx(5)


def test_every_instance_of_a_mesh_is_placed(tmp_path):
    gltf = Gltf()
    places = {"attributes": {"TRANSLATION": gltf.accessor([(0, 0, 1), (0, 0, 2)])}}
    square(gltf, gltf.accessor(SQUARE), {"extensions": {"EXT_mesh_gpu_instancing": places}})
    assert corners(gltf.save(tmp_path / "a.glb"))[:, 0, 2].tolist() == [1, 1, 2, 2]


def test_a_texture_is_sampled_from_its_top_left_and_a_missing_one_warns(tmp_path):
    gltf = Gltf()
    texture = gltf.add("textures", {"source": gltf.add("images", {"uri": "map.png"})})
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}}
    gltf.node(mesh=gltf.mesh(slab(), material))
    path = gltf.save(tmp_path / "a.glb")
    with pytest.warns(FileWarning, match=r"map\.png: no such file"):
        assert read_scene(path).primitives[0].material.texture is None
    Image.fromarray(np.uint8([[(255, 0, 0)], [(0, 0, 255)]])).save(tmp_path / "map.png")
    colours = read_scene(path).primitives[0].material.sample(np.array([(0.5, 0.1), (0.5, 0.9)]))
    assert colours.tolist() == [[1, 0, 0], [0, 0, 1]]


def test_triangles_with_no_area_are_left_out(tmp_path):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(Mesh(np.array(SQUARE), None, np.array([(0, 1, 2), (0, 1, 1)]))))
    assert len(corners(gltf.save(tmp_path / "a.glb"))) == 1


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda j: j.update(extensionsRequired=["KHR_draco_mesh_compression"]), "without compr"),
        (lambda j: j["asset"].update(version="1.0"), "asset.version"),
        (lambda j: j["nodes"][0].update(children=[0]), "no triangles"),
        (lambda j: j.update(scenes=[{"nodes": [0, 0]}]), "two parents"),
        (lambda j: j["nodes"][0].update(scale=[1, float("nan"), 1]), "not a number"),
        (lambda j: j["nodes"][0].update(mesh=-1), r"meshes\[-1\]"),
        (lambda j: j["accessors"][0].update(count=3), "index names a vertex"),
        (lambda j: j["accessors"][0].update(count=99), "does not fit"),
        (lambda j: j["accessors"][1].update(count=10**9), "4,000,000 triangles"),
        (lambda j: j["accessors"][0].pop("type"), r"accessors\[0\]"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, damage, message):
    gltf = one_slab()
    damage(gltf.json)
    with pytest.raises(SettingError, match=rf"a\.glb: .*{message}"):
        read_scene(gltf.save(tmp_path / "a.glb"))


def test_a_vertex_that_is_not_a_number_is_refused(tmp_path):
    gltf = Gltf()
    square(gltf, gltf.accessor([*SQUARE[:3], (np.nan, 0, 0)]), {"name": "Road"})
    with pytest.raises(SettingError, match="'Road': a vertex is not a number"):
        read_scene(gltf.save(tmp_path / "a.glb"))


def test_a_file_cut_anywhere_is_refused(tmp_path):
    path = one_slab().save(tmp_path / "a.glb")
    whole = path.read_bytes()
    for length in (*range(24), 100, len(whole) - 1):
        path.write_bytes(whole[:length])
        with pytest.raises(SettingError, match=r"cut short|damaged"):
            read_scene(path)


def test_an_address_is_never_opened(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        uri = f"http://127.0.0.1:{server.getsockname()[1]}/a.bin"
        with pytest.raises(SettingError, match="is not opened"):
            read_scene(one_slab().save(tmp_path / "a.gltf", uri))
        with pytest.raises(BlockingIOError):
            server.accept()
