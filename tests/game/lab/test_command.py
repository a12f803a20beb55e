import argparse
import json
import re
import sys
from html.parser import HTMLParser

import pytest

from game.lab import command
from game.lab.manoeuvres import MANOEUVRES
from physics import PresetWarning, SettingError
from physics.recording.telemetry_file import read_telemetry


@pytest.fixture
def lab(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line):
        parser = argparse.ArgumentParser()
        command.add_arguments(parser)
        status = command.run(parser.parse_args(line.split()), watch=pytest.fail)
        return status, capsys.readouterr().out

    return run


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text += data


def test_vehicles_stand_side_by_side_with_the_figures_that_json_has(lab):
    code, table = lab("braking --vehicle sedan --vehicle truck")
    runs = json.loads(lab("braking --vehicle sedan --vehicle truck --json")[1])["runs"]
    sedan, truck = (run["figures"]["distance"]["value"] for run in runs)
    assert code == 0
    assert table.split()[:3] == ["braking", "Sedan", "Truck"]
    assert re.search(rf"distance +m +{sedan:.1f} +{truck:.1f}\n", table)


def test_a_failure_or_a_named_manoeuvre_that_does_not_apply_exits_non_zero(lab):
    assert lab("hill-hold --material ice")[0] == 1
    assert lab("drift")[0] == 1


def test_all_runs_every_manoeuvre_and_forgives_those_that_do_not_apply(lab):
    code, text = lab(
        "all --vehicle carrier --set test.duration=5 --set test.laps=1 --json --jobs 1"
    )
    runs = json.loads(text)["runs"]
    assert [run["manoeuvre"] for run in runs] == list(MANOEUVRES)
    assert code == 0
    assert "skipped" in [run["verdict"] for run in runs]


def test_a_sweep_in_several_processes_gives_what_single_runs_do(lab, tmp_path):
    line = "braking --sweep test.speed_kmh=40:160:4 --json --jobs 2 --report sweep.html"
    runs = json.loads(lab(line)[1])["runs"]
    alone = json.loads(lab("braking --set test.speed_kmh=80 --json")[1])["runs"]
    assert [run["set"]["test.speed_kmh"] for run in runs] == [40, 80, 120, 160]
    assert runs[1] == alone[0]
    page = Page(tmp_path / "sweep.html")
    assert page.tags.count("svg") == len(runs[0]["figures"])
    assert page.text.count("test.speed_kmh") > page.tags.count("svg")


def test_two_sweeps_make_a_grid_with_a_contour_plot_of_each_figure(lab, tmp_path):
    sweeps = "--sweep test.speed_kmh=40:80:2 --sweep tyre.longitudinal_grip=0.5:1:3"
    runs = json.loads(lab(f"braking {sweeps} --json --jobs 1 --report grid.html")[1])["runs"]
    points = [tuple(run["set"].values()) for run in runs]
    assert points == [(speed, grip) for speed in (40, 80) for grip in (0.5, 0.75, 1)]
    scaled = [
        run["figures"]["distance"]["value"] * grip / speed**2
        for run, (speed, grip) in zip(runs, points, strict=True)
    ]
    assert scaled == pytest.approx([scaled[0]] * 6, rel=0.15)  # distance is v^2 / (2 mu g)
    page = Page(tmp_path / "grid.html")
    assert page.tags.count("svg") == len(runs[0]["figures"])
    assert page.text.count("tyre.longitudinal_grip") == page.tags.count("svg") + 1


def test_the_ends_of_a_sweep_may_have_units(lab):
    runs = json.loads(lab("braking --sweep tyre.pressure=2:3bar:2 --json")[1])["runs"]
    assert [run["set"] for run in runs] == [{"tyre.pressure_kpa": kpa} for kpa in (200, 300)]


def test_a_change_of_mass_that_resizes_the_springs_is_warned_of(lab):
    with pytest.warns(PresetWarning, match="resized"):
        lab("braking --set body.mass=1800")


def test_a_terminal_gets_a_progress_bar(lab, monkeypatch):
    written = []
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(sys.stderr, "write", written.append)
    lab("braking --sweep body.mass=1400:1600:2")
    assert f"[{'#' * 15}{'.' * 15}] 1/2" in "".join(written)


def test_a_report_stands_alone_and_a_name_stays_text(lab, tmp_path):
    name = r"_<script>alert(1)</script> $\oops$"
    (tmp_path / "odd.toml").write_text(f"extends = 'sedan'\nname = '{name}'\n")
    (tmp_path / "bell.toml").write_text('extends = "sedan"\nname = "a\\u001b[2Jb"\n')
    _, table = lab("braking --vehicle odd.toml --vehicle bell.toml --report page.html")
    page = Page(tmp_path / "page.html")
    assert "\x1b" not in table
    assert "script" not in page.tags
    assert page.text.count(name) == 3 + page.tags.count("svg")  # title, heading, table, legends
    assert all(link.startswith("#") for link in page.links)


def test_csv_has_each_run_at_tick_or_substep_rate_and_is_never_overwritten(lab, tmp_path):
    lab("braking --trailer trailer --csv ticks")
    lab("braking --trailer trailer --csv fine --substeps")
    ticks, fine = (read_telemetry(next((tmp_path / f).iterdir()))[0] for f in ("ticks", "fine"))
    assert len(fine["time"]) == 4 * len(ticks["time"])
    assert ticks["trailer1.speed"][[0, -1]] == pytest.approx([100 / 3.6, 0], abs=0.5)
    with pytest.raises(SettingError, match="already exists"):
        lab("braking --csv ticks")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("brakes", "Did you mean 'braking'"),
        ("braking --vehicle sedn", "Did you mean 'sedan'"),
        ("braking --material icy", "Did you mean 'ice'"),
        ("braking --material ice,ice,ice", "LEFT,RIGHT"),
        ("braking --set body.mas=3", "sedan.toml: body.mas: no such setting"),
        ("braking --set body.mass=nan", "body.mass: nan is not allowed"),
        ("braking --set body.mass", "KEY=VALUE"),
        ("braking --set body.mass.x=1", "not a vector"),
        ("braking --set test.speed=50", "Did you mean 'test.speed_kmh'"),
        ("braking --set test.speed_kmh=900", "from 5 to 400"),
        ("braking --set world.tick_rate=0", "world.tick_rate"),
        ("braking --set trailer.cargo.mass=9", "nothing is towed"),
        ("braking --trailer semitrailer", "cannot tow"),
        ("braking --sweep body.mass=1:2", "KEY=A:B:N"),
        ("braking --sweep body.mass=1500:inf:3", "KEY=A:B:N"),
        ("braking --sweep body.mass=1500:0:3", "body.mass: 0.0 is not allowed"),
        ("braking --report sedan.toml", "End it in .html"),
        ("braking --report nowhere/page.html", "no folder"),
        ("braking --sweep body.mass=900:999:2 --sweep body.mass=800:899:2", "given twice"),
        ("braking --sweep body.mass=900:999:40 --sweep cargo.mass=0:9:40", "1,600 points"),
        ("braking --level workshop", "only a lap"),
        ("braking --substeps", "--csv"),
    ],
)
def test_a_mistake_is_explained_before_anything_runs(lab, line, message):
    with pytest.raises(SettingError, match=message):
        lab(line)


@pytest.mark.filterwarnings("error")
def test_a_preset_that_the_ground_replaces_is_warned_of(lab):
    with pytest.warns(PresetWarning, match="do not apply on gravel.*preset_everywhere"):
        lab("braking --material gravel --set tyre.preset=ice")
    lab("braking --material gravel")
    lab("braking --material gravel --set tyre.preset=sand --set tyre.preset_everywhere=true")
