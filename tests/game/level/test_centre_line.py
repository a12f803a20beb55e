import numpy as np
import pytest

import physics
from game.formats.centre_line import read_centre_line
from game.formats.files import FileWarning
from game.formats.mesh import area_vectors
from game.level import load_level
from physics.settings import SettingError
from tests.game.circuits import HEADING, figure_of_eight, ring, stadium, with_widths, write

ROWS = with_widths(ring(40, 24), 4.25, 6.5).round(4)


def lines(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows.tolist())


def ground(level, points):
    """The height and material under each point."""
    world = physics.World()
    level.add_to(world)
    starts = np.column_stack([points, np.full(len(points), 3.0)])
    hits = world.cast_rays(starts, starts * (1, 1, -1))
    return hits.point[:, 2], {world.ground.surface(tag)[1] for tag in set(hits.tag.tolist())}


def assert_level_asphalt_from_edge_to_edge(level, every=1):
    track = level.laps[0].track()
    right, left = track.widths.T - 0.4
    points = [track.points_at(each)[::every] for each in (-right, 0 * left, left)]
    heights, materials = ground(level, np.concatenate(points))
    assert materials == {"asphalt"}
    assert heights == pytest.approx(0, abs=1e-6)
    for surface in level.surfaces:
        if surface.material == "asphalt":
            assert area_vectors(surface.mesh.vertices, surface.mesh.triangles)[:, 2].min() > 0


def test_each_side_has_its_own_width_and_a_kerb(tmp_path):
    level = load_level(write(tmp_path / "ring.csv", ROWS))
    for radius, material in (
        (44.1, "asphalt"),
        (44.8, "kerb"),
        (33.7, "asphalt"),
        (33, "kerb"),
        (25, "grass"),
    ):
        assert ground(level, np.array([[-radius, 0.3]]))[1] == {material}
    assert np.hypot(*level.spawn.position[:2]) == pytest.approx(40 - 1.125, abs=0.05)
    assert level.spawn.heading == pytest.approx(np.pi / 2 - 20 / 40, abs=0.05)


@pytest.mark.parametrize("points", [figure_of_eight(), stadium(80, 3.5)], ids=["crosses", "folds"])
def test_nothing_lies_on_a_road_that_crosses_itself_or_folds(tmp_path, points):
    level = load_level(write(tmp_path / "odd.csv", with_widths(points)))
    assert_level_asphalt_from_edge_to_edge(level)


@pytest.mark.parametrize("name", ["Suzuka", "Shanghai"])
def test_real_circuits_are_whole(data, name):
    assert_level_asphalt_from_edge_to_edge(load_level(data / "circuits" / f"{name}.csv"), 2)


@pytest.mark.parametrize(
    "text",
    [
        lines(ROWS),
        f"{HEADING}\n{lines(ROWS)}{lines(ROWS[:1])}",
        "My track\n\nx_m;y_m;w_tr_right_m;w_tr_left_m\n" + lines(ROWS, ";").replace(".", ","),
        "x,y,right,left\nmetres,metres,m,-\n" + lines(ROWS),
        "Left [m],X [m],Y [m],Right [m],other\n" + lines(ROWS[:, [3, 0, 1, 2, 2]]),
    ],
    ids=["no headings", "closed", "a spreadsheet's", "units", "other headings"],
)
def test_other_forms_of_a_file_read_alike(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    assert sorted(read_centre_line(tmp_path / "a.csv").tolist()) == sorted(ROWS.tolist())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("x,y\n" + lines(ROWS[:, :2]), "no column w_tr_right_m"),
        (f"{HEADING}\n{lines(ROWS)}1,2,,4\n", "line 26.*not a length"),
        (f"{HEADING}\n{lines(ROWS * (1, 1, -1, 1))}", "line 2.*not a width"),
        (f"{HEADING}\n{lines(ROWS * (1e-4, 1e-4, 1, 1))}", "points that are apart"),
        (f"{HEADING}\n{lines(ROWS * (1e3, 1e3, 1, 1))}", "in metres"),
        (f"{HEADING}\n{lines(ROWS[[0, 2, 1, *range(3, 24)]])}", "line [34]: .*doubles back"),
        (f"{HEADING}\n{lines(with_widths(ring(200, 300)[:150]))}", "from its start"),
        ("# x,y,right,left\n# ft,ft,ft,ft\n" + lines(ROWS), "in 'ft'"),
        ("My track\n" + lines(ROWS), "'My track' is neither headings nor 4 numbers"),
    ],
    ids=range(10),
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(SettingError, match=f"a.csv: .*{message}"):
        load_level(tmp_path / "a.csv")


def test_a_second_lap_is_warned_of(tmp_path):
    (tmp_path / "a.csv").write_text(lines(ROWS) + lines(ROWS + np.array([0.3, -0.5, 0, 0])))
    with pytest.warns(FileWarning, match="line 25: passes its start again"):
        read_centre_line(tmp_path / "a.csv")
