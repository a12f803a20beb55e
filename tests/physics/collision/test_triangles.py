"""The compiled geometry, against brute force."""

import itertools

import numpy as np
import pytest

import physics
from physics.collision.mesh_tree import MeshTree
from physics.collision.shapes import Shape, box_shape, solid_inertia, triangle_rows
from physics.collision.tree import TriangleCache, gather_static, refresh
from physics.collision.triangles import NearTriangle, OrientedBox, nearest_to_origin
from physics.numerics import Axes, Vec3, entry_kernel, new_rows, splat
from tests.support import add_car, flat_world, rotation_about, spec


@entry_kernel
def gather(tree, caches, box, reach, found):
    if reach > 0:
        refresh(caches[0], tree, box.centre - splat(reach), box.centre + splat(reach), splat(0.0))
    return gather_static(tree, caches[0], box, found, 0)


def random_triangles(random, count):
    sizes = 10 ** random.uniform(-1, 1.3, (count, 1, 1))
    return random.uniform(-10, 10, (count, 1, 3)) + random.normal(size=(count, 3, 3)) * sizes


def soup(corners):
    return Shape(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3))


def tree_built_in_steps(corners, random):
    """Each triangle's tag is its index. Other meshes come and go meanwhile."""
    meshes, passing = MeshTree(), []
    cuts = np.sort(random.integers(0, len(corners) + 1, 9))
    for number, part in enumerate(np.split(np.arange(len(corners)), cuts)):
        meshes.add(number, triangle_rows(soup(corners[part]), part))
        other = random_triangles(random, 200 // (number + 1) ** 2)
        passing.append(f"passing {number}")
        meshes.add(passing[-1], triangle_rows(soup(other), np.full(len(other), 10_000)))
        meshes.update()
        if number % 3:
            meshes.remove(passing.pop(random.integers(len(passing))))
    for name in passing:
        meshes.remove(name)
    return meshes.update()


def survives_clipping(polygon, half):
    """Whether anything is left of a polygon cut by the six faces of a box."""
    for axis, sign in itertools.product(range(3), (-1, 1)):
        kept = []
        for a, b in zip(polygon, polygon[1:] + polygon[:1], strict=True):
            at_a, at_b = half[axis] - sign * a[axis], half[axis] - sign * b[axis]
            kept += [a] * bool(at_a >= 0)
            if at_a * at_b < 0:
                kept.append(a + (b - a) * at_a / (at_a - at_b))
        polygon = kept
    return bool(polygon)


@pytest.mark.parametrize("count", [0, 1, 4, 5, 37, 600])
def test_tree_finds_every_triangle_that_touches_a_box_and_few_others(count):
    random = np.random.default_rng(count)
    corners = random_triangles(random, count)
    tree, found = tree_built_in_steps(corners, random), new_rows(NearTriangle, 600)
    touched = extra = 0
    for _ in range(12):
        centre, half = random.uniform(-6, 6, 3), random.uniform(0.1, 8, 3)
        turn = rotation_about("x", random.uniform(0, 360)) @ rotation_about(
            "z", random.uniform(0, 360)
        )
        box = OrientedBox(Vec3(*centre), Axes(*(Vec3(*axis) for axis in turn.T)), Vec3(*half))
        local = (corners - centre) @ turn
        expected = [i for i in range(count) if survives_clipping(list(local[i]), half)]
        walked, cached = (
            found["world"]["tag"][
                : gather(tree, new_rows(TriangleCache, 1), box, reach, found)
            ].tolist()
            for reach in (0.0, 12.0)
        )
        assert cached == walked
        assert len(set(walked)) == len(walked)
        assert set(expected) <= set(walked) <= set(range(count))
        extra += len(walked) - len(expected)
        touched += len(expected)
    assert touched or count < 5
    assert extra <= 0.2 * touched + 2


def test_nearest_point_is_no_farther_than_any_sampled_point():
    weights = np.array([(a, b, 60 - a - b) for a in range(61) for b in range(61 - a)]) / 60
    for corners in random_triangles(np.random.default_rng(1), 300):
        nearest = np.linalg.norm(nearest_to_origin(*(Vec3(*corner) for corner in corners)))
        sampled = np.linalg.norm(weights @ corners, axis=1).min()
        assert sampled - np.ptp(corners) / 30 <= nearest <= sampled + 1e-9


def test_rays_match_brute_force():
    random = np.random.default_rng(2)
    corners, world = random_triangles(random, 80), physics.World()
    world.add_mesh(soup(corners).vertices, soup(corners).triangles)
    starts, ends = random.uniform(-12, 12, (2, 200, 3))
    hits = world.cast_rays(starts, ends)
    for start, end, fraction in zip(starts, ends, hits.fraction, strict=True):
        edges = corners[:, 1:] - corners[:, :1]
        systems = np.concatenate([edges, np.tile(start - end, (80, 1, 1))], axis=1).swapaxes(1, 2)
        u, v, t = np.linalg.solve(systems, (start - corners[:, 0])[..., None])[..., 0].T
        crossed = (u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0)
        assert fraction == pytest.approx(t[crossed].min(initial=1.0), abs=1e-9)
    assert 20 < hits.hit.sum() < 200
    assert np.all((hits.normal * (ends - starts)).sum(axis=1) <= 0)


def test_rays_are_exact_on_a_large_moving_box_far_out():
    world = physics.World()
    turn = rotation_about("y", 10)
    box = world.add_box((400, 400, 2), (5000, 0, 0), kinematic=True, rotation=turn)
    box.velocity = (0, 0, 60)
    world.step()
    hits = world.cast_rays([(5100, 7, 50)], [(5100, 7, -50)])
    assert (hits.point[0] - box.position) @ turn[:, 2] == pytest.approx(1, abs=1e-9)
    assert hits.normal[0] == pytest.approx(turn[:, 2])
    assert world.body_at(hits.body_row[0]) is box


def test_rays_find_a_moving_vehicle_unless_told_to_ignore_it():
    world = flat_world()
    car = add_car(world, speed=30)
    for _ in range(30):
        world.step()
        ray = [car.position + np.array([-0.6, 0, 5])], [car.position - (0.6, 0, 5)]
        assert world.cast_rays(*ray).point[0, 2] == pytest.approx(car.get("body.size")[2], abs=0.02)
        assert world.cast_rays(*ray, ignore=car).point[0, 2] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("shape", [box_shape(np.array([1.0, 2.0, 3.0])), spec().shape])
def test_shapes_are_closed_and_wound_outward(shape):
    edges = [(t[i], t[(i + 1) % 3]) for t in shape.triangles.tolist() for i in range(3)]
    assert sorted(edges) == sorted((b, a) for a, b in edges)
    assert np.linalg.det(shape.corners).min() > -1e-9


def test_solid_inertia_of_a_box():
    inertia = solid_inertia(box_shape(np.array([1.0, 2.0, 3.0])), 12)
    assert inertia == pytest.approx((13, 10, 5))


def test_wheel_on_a_very_fine_mesh_finds_all_its_triangles():
    xs = np.linspace(-2, 2, 401)
    vertices = np.array([(x, y / 2, 0) for x in xs for y in xs])
    cell = (np.arange(400)[:, None] * 401 + np.arange(400)).ravel()
    triangles = np.vstack([np.c_[cell, cell + 401, cell + 402], np.c_[cell, cell + 402, cell + 1]])
    world = physics.World()
    world.add_mesh(vertices, triangles)
    car = add_car(world)
    for _ in range(3):
        world.step()
        assert sum(wheel.load for wheel in car.wheels) == pytest.approx(car.mass * 9.81, rel=0.005)
