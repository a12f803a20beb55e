import sys

import pytest

from game.bench.edits import measure_edits
from game.bench.frames import measure_frames
from game.bench.game_parts import game_tables, measure_game


def test_a_frame_is_measured_with_its_effects_at_work_and_its_stages_add_up(base):
    cost = measure_frames(base, "one car drifting", rounds=1, frames=100)
    assert (cost.vehicles_moving, cost.deformed_tyres) == (1, 4)
    assert cost.particles > 20
    assert {"physics", "recording", "scene", "effects", "panels"} <= cost.stages.keys()
    assert sum(cost.stages.values()) == pytest.approx(cost.milliseconds, rel=0.05)


def test_each_timed_edit_builds_at_most_its_own_piece(base):
    built = {cost.edit: cost.pieces_built for cost in measure_edits(base, rounds=1)}
    assert (built["place a ramp"], built["the circuit"], built["delete it"]) == (1, 1, 0)
    assert max(built.values()) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="it hides the EGL drivers")
def test_with_no_opengl_a_part_is_skipped_with_the_cure(monkeypatch, tmp_path):
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_DIRS", str(tmp_path))
    results = measure_game(["frames"])
    assert "OpenGL 3.3" in results["frames"]["skipped"]
    assert game_tables(results)[-1].startswith("  skipped. ")


def test_tables_have_a_column_for_each_row_with_stages_set_in():
    rows = [
        {"drive": "a", "milliseconds": 1.5, "stages": {"physics": 0.25}},
        {"drive": "b", "milliseconds": 12.0, "stages": {"physics": 4.0}},
    ]
    lines = game_tables({"frames": {"rows": rows}})[2:]
    assert [line.split() for line in lines] == [
        ["drive", "a", "b"],
        ["milliseconds", "1.50", "12.00"],
        ["physics", "0.25", "4.00"],
    ]
