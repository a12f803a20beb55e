from dataclasses import replace

import numpy as np
import pytest

from game.formats.body_style import Finish, Finished, find_style, load_style
from game.formats.mesh import box, merged
from game.render import store
from game.render.body.assembly import COARSE_CELL, body_parts
from game.render.body.packing import packed, unpacked
from game.render.body.shell import Arch, Fit, curve
from physics import assets
from physics.settings import SettingError

BRICK = """
[drawing]
size = [4, 2, 1]
clearance = 0
[[shell]]
name = "box"
top = [[0, 1]]
bottom = [[0, 0]]
plan = [[0, 1]]
front = [[0, 2]]
rear = [[0, -2]]
rounding = [0.001, 0.001, 0.001]
"""
PATCH = '[[patch]]\nshell = "box"\nview = "side"\nfinish = "glass"\n'
SEDAN = Fit(
    (4.6, 1.8, 1.44),
    0.16,
    (Arch(1.4, 0.78, 0.31, 0.33, 0.215), Arch(-1.35, 0.78, 0.31, 0.33, 0.215)),
)
LIMOUSINE = Fit(
    (6.5, 2.1, 1.7), 0.3, (Arch(2.3, 0.9, 0.4, 0.42, 0.3), Arch(-1.9, 0.9, 0.4, 0.42, 0.3))
)


def style_of(tmp_path, text):
    (tmp_path / "body.toml").write_text(text)
    return load_style(find_style("body.toml", tmp_path / "vehicle.toml"))


def area_vectors(mesh):
    a, b, c = mesh.vertices[mesh.triangles.T]
    return np.cross(b - a, c - a) / 2


@pytest.mark.parametrize("fit", [SEDAN, LIMOUSINE, replace(SEDAN, arches=SEDAN.arches[:1])])
def test_the_sedan_takes_any_vehicles_size_and_leaves_room_for_its_wheels(fit):
    parts = body_parts(load_style(find_style("sedan", None)), fit, COARSE_CELL)
    points = merged(part.mesh for part in parts).vertices
    length, width, height = fit.size
    assert points[:, 0].min() == pytest.approx(-length / 2, abs=0.03)
    assert points[:, 0].max() == pytest.approx(length / 2, abs=0.03)
    assert points[:, 2].min() == pytest.approx(fit.clearance, abs=0.02)
    assert points[:, 2].max() == pytest.approx(height, abs=0.02)
    below_mirrors = points[:, 2] < 0.5 * height
    assert points[below_mirrors, 1].max() == pytest.approx(width / 2, abs=0.03)
    for arch in fit.arches:
        beside = abs(points[:, 1]) > arch.y - arch.width / 2
        gaps = np.hypot(points[beside, 0] - arch.x, points[beside, 2] - arch.z) / arch.radius
        assert 1.05 < gaps.min() < 1.2


def test_triangles_face_the_way_of_their_normals():
    parts = body_parts(load_style(find_style("sedan", None)), SEDAN, COARSE_CELL)
    mesh = merged(part.mesh for part in parts)
    areas = area_vectors(mesh)
    agree = (areas * mesh.normals[mesh.triangles].mean(axis=1)).sum()
    assert agree / np.linalg.norm(areas, axis=1).sum() > 0.99


def test_a_patch_has_the_area_of_its_outline_on_both_sides(tmp_path):
    style = style_of(tmp_path, BRICK + PATCH + "outline = [[-1, 0.2], [0.7, 0.2], [0.1, 0.9]]")
    parts = body_parts(style, Fit((4, 2, 1), 0, ()), COARSE_CELL)
    areas = [
        area_vectors(part.mesh).sum(axis=0)[1] for part in parts if part.finish is Finish.GLASS
    ]
    assert areas == pytest.approx([1.7 * 0.7 / 2, -1.7 * 0.7 / 2], rel=1e-4)


def test_a_curve_passes_through_its_points_and_never_overshoots():
    pairs = ((0, 0), (1, 0), (1.1, 5), (4, 5))
    values = curve(pairs, np.linspace(-1, 5, 601))
    assert curve(pairs, np.array([0, 1, 1.1, 4])) == pytest.approx([0, 0, 5, 5])
    assert (np.diff(values) >= -1e-12).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BRICK.replace("[[0, 1]]", "[[1, 1], [0, 1]]", 1), r"shell\[1\].top: .*rising"),
        (BRICK.replace("[[0, 2]]", "[[0, -3]]"), r"shell\[1\].front: must be ahead of `rear`"),
        (BRICK.replace("clearance = 0", "clearance = 2"), r"drawing.clearance: .*1 m"),
        (BRICK + 'finish = "fur"', r'shell\[1\].finish: .*"glass"'),
        (BRICK + PATCH + "outline = [[0, 0], [2, 0], [1, 0.2], [1, 1]]", r"patch\[1\].*not convex"),
        (BRICK + PATCH.replace("box", "lid") + "outline = []", r"patch\[1\].shell: .*box"),
        (BRICK.partition("[[shell]]")[0], r"shell: give one"),
    ],
)
def test_a_mistake_is_reported_with_file_key_and_cure(tmp_path, text, message):
    with pytest.raises(SettingError, match=f"body.toml: {message}"):
        style_of(tmp_path, text)


def test_a_missing_body_names_the_vehicle_file_and_the_choices(tmp_path):
    with pytest.raises(SettingError, match=r"mine.toml: look.body: .*Did you mean 'sedan'"):
        find_style("sedn", tmp_path / "mine.toml")


def test_the_manuals_example_builds(tmp_path):
    manual = (assets.folder("models").parent / "docs" / "graphics.md").read_text()
    style = style_of(tmp_path, manual.partition("```toml")[2].partition("```")[0])
    assert Finish.GLASS in {part.finish for part in body_parts(style, SEDAN, COARSE_CELL)}


def test_a_stored_body_is_read_back_and_a_damaged_one_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "folder", lambda: tmp_path / "bodies")
    monkeypatch.setattr(store, "FILES_KEPT", 2)
    made = []

    def parts(length):
        return [Finished(box((length, 1, 1)), Finish.GLASS, 2.01), Finished(box(1), Finish.PAINT)]

    @store.stored
    def make(length):
        made.append(length)
        return packed(parts(length))

    make(3)
    first, again = parts(3), unpacked(make(3))
    assert made == [3]
    assert [part[1:] for part in again] == [part[1:] for part in first]
    assert again[0].mesh.vertices[again[0].mesh.triangles] == pytest.approx(
        first[0].mesh.vertices[first[0].mesh.triangles]
    )
    (file,) = store.folder().iterdir()
    file.write_bytes(file.read_bytes()[:900])
    for length in (3, 4, 5):
        make(length)
    assert made == [3, 3, 4, 5]
    assert len(list(store.folder().iterdir())) == 2


def test_stored_arrays_are_made_again_whichever_byte_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "folder", lambda: tmp_path)
    make = store.stored(lambda: (np.arange(600), np.arange(2)))
    make()
    (file,) = tmp_path.iterdir()
    whole = file.read_bytes()
    monkeypatch.setattr(store, "_write", lambda path, arrays: None)
    flipped = (whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at:][1:] for at in range(-200, 200))
    for damaged in (b"", bytes(4), bytes(len(whole)), *flipped):
        file.write_bytes(damaged)
        assert [each.tolist() for each in make()] == [list(range(600)), [0, 1]]


HOLLOW = '[[hollow]]\nshell = "box"\nfloor = 0.4\n'
TUBE = "[[tube]]\nradius = 0.1\n"


def volume(parts):
    """By the divergence theorem, so it is right only for a closed surface that faces outward."""
    mesh = merged(part.mesh for part in parts)
    return (area_vectors(mesh) * mesh.vertices[mesh.triangles[:, 0]]).sum() / 3


@pytest.mark.parametrize(("inner", "area"), [(-0.6, 2 * 1.2), (0.2, 2 * 2 * 0.4)])
def test_a_hollow_takes_its_volume_out_of_a_shell_and_leaves_it_closed(tmp_path, inner, area):
    outline = f"outline = [[-1.5, {inner}], [0.5, {inner}], [0.5, 0.6], [-1.5, 0.6]]"
    parts = body_parts(style_of(tmp_path, BRICK + HOLLOW + outline), Fit((4, 2, 2), 0, ()), 0.05)
    assert 16 - volume(parts) == pytest.approx(area * 2 * 0.6, rel=0.01)


@pytest.mark.parametrize(("mirrored", "count"), [("true", 2), ("false", 1)])
def test_a_tube_is_a_closed_bar_on_one_side_or_both(tmp_path, mirrored, count):
    text = BRICK + TUBE + f"path = [[0, 0.5, 1], [0, 0.5, 3]]\nmirrored = {mirrored}"
    parts = body_parts(style_of(tmp_path, text), Fit((4, 2, 1), 0, ()), 0.05)
    decagon = 5 * 0.1**2 * np.sin(np.pi / 5)
    assert volume(parts) - 8 == pytest.approx(count * 2 * decagon, rel=0.01)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TUBE + "path = [[0, 0, 1]]", r"tube\[1\].path: give 2 to 64"),
        (TUBE + "path = [[0, 0, 1], [0, 0, 1]]", r"tube\[1\].path: two points"),
        (HOLLOW + "outline = [[0, 0], [1, 0], [0.2, 0.2], [0, 1]]", r"hollow\[1\].outline: is not"),
    ],
)
def test_a_wrong_tube_or_hollow_is_refused_by_its_key(tmp_path, text, message):
    with pytest.raises(SettingError, match=message):
        style_of(tmp_path, BRICK + text)
