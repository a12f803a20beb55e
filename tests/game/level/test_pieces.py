import numpy as np
import pytest

import physics
from game.formats.mesh import merged
from game.level import load_level
from game.level.ground import Circle, Line, Pad, Road, Terrain
from game.level.land import Faces, Land
from game.level.obstacles import Bumps, Kerb, Log, Ramp, Slope
from game.level.parts import Surface
from game.level.scenery import Barrier, Building, Lamps, Sign
from game.level.trees import Trees

AT = {"position": (0.0, 0.0, 0.0)}
BEND = {"points": ((0.0, 0.0), (30.0, 0.0), (40.0, 20.0))}


def solid(piece, ground=None):
    parts = piece.parts(ground)
    return merged(part.mesh for part in parts if isinstance(part, Surface) and part.solid)


def volume(mesh):
    """Above z = 0, by the divergence theorem: right only if every triangle faces outwards."""
    a, b, c = mesh.vertices[mesh.triangles.T]
    return np.einsum("ij,ij", a, np.cross(b, c)) / 6


def heights(world, points, top=500.0):
    starts = np.column_stack([points, np.full(len(points), top)])
    hits = world.cast_rays(starts, starts - (0, 0, 1000))
    assert hits.hit.all()
    return hits.point[:, 2]


def world_of(piece):
    world, mesh = physics.World(), solid(piece)
    world.add_mesh(mesh.vertices, mesh.triangles, material="asphalt")
    return world


@pytest.mark.parametrize(
    ("piece", "expected"),
    [
        (Ramp(**AT, length=8, height=1, width=6), 8 * 1 * 6 / 2),
        (Kerb(**AT, height=0.12, length=8, width=6), 0.12 * 8 * 6),
        (Kerb(**AT, height=0.2, length=1, width=1, edge_radius=0.2), 0.12 + np.pi * 0.04 / 2),
        (Bumps(**AT, count=3, length=1, height=0.1, width=2), 3 * 0.1 / 2 * 2),
        (Slope(**AT, grade=0.2, height=3, top_length=10, width=5), (15 + 4 + 10) * 3 * 5),
        (Log(**AT, radius=0.2, length=3), np.pi * 0.04 * 3),
    ],
)
def test_an_obstacle_encloses_the_volume_of_its_shape(piece, expected):
    assert volume(solid(piece)) == pytest.approx(expected, rel=0.005)


@pytest.mark.parametrize(
    "piece",
    [
        Terrain(**AT),
        Pad(**AT, size=(5, 9)),
        Road(**BEND),
        Road(points=((0, 0), (60, 0), (60, 60), (0, 60)), closed=True),
        Line(**BEND, dash=2),
        Circle(**AT, radius=5),
    ],
)
def test_ground_and_paint_face_up(piece):
    for part in piece.parts(None):
        a, b, c = part.mesh.vertices[part.mesh.triangles.T]
        assert (np.cross(b - a, c - a)[:, 2] > 0).all()


@pytest.mark.parametrize(
    "piece", [Barrier(**BEND), Lamps(**BEND), Sign(**AT, text="A"), Building(**AT)]
)
def test_scenery_shows_only_its_outside(piece):
    mesh, random = solid(piece), np.random.default_rng(1)
    targets = mesh.vertices[mesh.triangles].mean(axis=1)
    targets = targets[targets[:, 2] > 0]
    starts = targets + random.normal(size=targets.shape) * (60, 60, 0) + (0, 0, 40)
    hits = world_of(piece).cast_rays(starts, targets + (targets - starts) * 1e-3)
    assert hits.hit.mean() > 0.9
    assert hits.is_back[hits.hit & (hits.point[:, 2] > 0)].mean() < 0.03


def test_a_ramp_runs_along_its_heading_from_its_position():
    ramp = Ramp(position=(10, 20, 1), heading=np.pi / 2, length=8, height=2)
    assert heights(world_of(ramp), [(10, 22), (11, 26)]) == pytest.approx([1.5, 2.5])


def test_a_slope_has_its_grade():
    low, high = heights(world_of(Slope(**AT, grade=0.3, height=6)), [(6, 0), (16, 0)])
    assert (high - low) / 10 == pytest.approx(0.3)


def test_terrain_is_level_on_its_plain_and_trees_stand_on_its_hills():
    terrain = Terrain(position=(50, 0, -2), heading=0.4, plain=(300, 300), hill_height=200)
    world = world_of(terrain)
    assert heights(world, np.random.default_rng(0).uniform(-50, 100, (50, 2))) == pytest.approx(-2)
    wood = Trees(position=(900, 300, 0), size=(800, 800), count=40)
    land = Land([Faces([next(terrain.parts(Land().heights)).mesh])])
    trunks = [part.mesh.vertices for part in wood.parts(land.heights) if part.solid]
    feet = np.array([(*trunk[:, :2].mean(axis=0), trunk[:, 2].min()) for trunk in trunks])
    sunk = heights(world, feet[:, :2]) - feet[:, 2]
    assert np.ptp(feet[:, 2]) > 20
    assert ((sunk > 0.3) & (sunk < 1)).all()


@pytest.fixture(scope="module")
def proving_ground():
    level, world = load_level("proving_ground"), physics.World()
    level.add_to(world)
    return level, world


def test_the_lane_has_bumps_then_a_kerb_then_a_ramp_then_a_run_out(proving_ground):
    _, world = proving_ground
    x = np.arange(23.025, 390, 0.05)
    z = heights(world, np.column_stack([x, np.full_like(x, 0.78)]))
    peaks = [z[(x > low) & (x < high)].max() for low, high in ((0, 58), (58, 86), (86, 140))]
    assert peaks == pytest.approx([0.06, 0.12, 1.0], abs=0.005)
    assert z[x > 140] == pytest.approx(0)


def test_every_station_is_on_the_ground_and_faces_its_obstacle(proving_ground):
    level, world = proving_ground
    for name in ("bumps", "kerb", "ramp", "slopes", "log"):
        station = level.stations[name]
        ahead = np.array([np.cos(station.heading), np.sin(station.heading)])
        z = heights(world, station.position[:2] + ahead * np.arange(0, 50, 0.1)[:, None], top=4)
        assert z[:40] == pytest.approx(station.position[2]), name
        assert ((z > 0.05) & (z < 3)).any(), name


def test_crates_become_loose_boxes(proving_ground):
    level, world = proving_ground
    boxes = [body for body in world.bodies if isinstance(body, physics.Box)]
    assert [body.mass for body in boxes] == [box.mass for box in level.boxes] != []
