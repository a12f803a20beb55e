import hashlib
import os
import pickle
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import physics
from game.lab import dask_cluster, options
from game.lab.runner import Job, Setup, Task
from game.lab.saved_runs import SavedRuns
from tests.game.lab.test_fitting import FRONT, weave, write

SWEEP = "test braking --sweep body.mass=1400:1600:4 --set test.speed_kmh=40 --json"


def after_runs(monkeypatch, count, act):
    """Calls `act` as a study's progress reaches that many runs."""
    monkeypatch.setattr(options, "show_progress", lambda _, done: done == count and act())


def interrupt():
    raise KeyboardInterrupt


@pytest.fixture
def runs(monkeypatch):
    """The masses of the vehicles that this process drives."""
    masses, run = [], Task.run
    monkeypatch.setattr(Task, "run", lambda t: masses.append(t.rig.vehicle.body.mass) or run(t))
    return masses


def test_an_interrupted_study_resumes_and_then_leaves_nothing(skidpad, monkeypatch, runs, tmp_path):
    whole = skidpad(f"{SWEEP} --jobs 1")[1]
    with monkeypatch.context() as patch:
        after_runs(patch, 3, interrupt)
        assert skidpad(f"{SWEEP} --jobs 1 --csv logs")[0] == 130
    runs.clear()
    _, resumed, messages = skidpad(f"{SWEEP} --jobs 1 --csv logs")
    assert (resumed, runs) == (whole, [1600])
    assert "Resuming" in messages
    assert len(list((tmp_path / "logs").iterdir())) == 4
    assert not list(SavedRuns().folder.iterdir())


def test_a_run_is_not_resumed_after_its_tyre_file_changes(skidpad, monkeypatch, runs, tmp_path):
    tyre = tmp_path / "mine.toml"
    shutil.copy(physics.assets.find("models/tyres", "snow"), tyre)
    line = f"{SWEEP} --jobs 1 --set tyre.preset=mine.toml"
    with monkeypatch.context() as patch:
        after_runs(patch, 2, interrupt)
        skidpad(line)
    shutil.copy(physics.assets.find("models/tyres", "gravel"), tyre)
    skidpad(line)
    assert len(runs) == 2 + 4


def test_a_spec_that_has_travelled_can_be_changed_without_its_tyre_files(tmp_path):
    """As `gg` and `drift` change one, on a worker."""
    snow, touring = tmp_path / "snow.toml", tmp_path / "touring.tir"
    for path in (snow, touring):
        shutil.copy(physics.assets.folder("models/tyres") / path.name, path)
    changes = {"axle.front.tyre.preset": str(snow), "axle.rear.tyre.file": str(touring)}
    changes["tyre.surface_presets"] = {"ice": str(snow)}
    sent = pickle.dumps(physics.load_vehicle("sedan").changed(changes))
    snow.unlink()
    touring.unlink()
    front = pickle.loads(sent).changed({"assists.abs": False}).wheels[0]
    assert front.friction == front.surface_frictions[0][1] == physics.load_preset("snow")


def test_a_run_has_one_name_in_every_process(pytestconfig):
    script = (
        "from game.lab.runner import Job, Setup; from game.lab.saved_runs import SavedRuns;"
        "print(SavedRuns().path_of(Job('trailer-sway', Setup()).checked()))"
    )
    other = subprocess.check_output([sys.executable, "-c", script], cwd=pytestconfig.rootpath)
    assert Path(other.decode().strip()) == SavedRuns().path_of(
        Job("trailer-sway", Setup()).checked()
    )


def test_a_saved_run_that_is_damaged_or_holds_code_is_not_loaded(tmp_path):
    class Code:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    saved, code = SavedRuns(), pickle.dumps(Code())
    path = saved.path_of("a task")
    saved.save(path, [1.5])
    assert saved.load(path) == [1.5]
    for content in (path.read_bytes()[:-2], hashlib.sha256(code).digest() + code):
        path.write_bytes(content)
        assert saved.load(path) is None
    assert not (tmp_path / "ran").exists()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two workers, in a folder where the tests' relative paths lead nowhere."""
    distributed = pytest.importorskip("distributed")
    physics.compile_kernels()
    folder = str(tmp_path_factory.mktemp("workers"))
    with (
        distributed.LocalCluster(
            host="127.0.0.1",
            n_workers=2,
            threads_per_worker=1,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
            local_directory=folder,
        ) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        client.run(os.chdir, folder)
        yield client


def test_a_fit_and_a_search_on_a_cluster_give_what_one_process_does(skidpad, cluster):
    write("log.csv", **weave({FRONT: 0.6}, seconds=2))
    search = "--set test.speed_kmh=30 --minimise distance --trials 10"
    for line in (f"fit log.csv --free {FRONT}", f"tune --free body.mass=1200:1800 {search}"):
        here, there = (
            skidpad(f"{line} --output out.toml --force --json {where}")[:2]
            for where in ("--jobs 1", f"--scheduler {cluster.scheduler.address}")
        )
        assert here == there
        assert here[0] == 0


def test_a_sweep_survives_a_killed_worker_and_the_loss_of_its_files(
    skidpad, cluster, monkeypatch, tmp_path
):
    shutil.copy(physics.assets.folder("models/tyres") / "touring.tir", tmp_path)
    (tmp_path / "car.toml").write_text('extends = "sedan"\ntyre.file = "touring.tir"\n')
    line = "test braking --vehicle car.toml --sweep body.mass=1400:1600:12 --json"
    here = skidpad(f"{line} --jobs 1 --csv here")[1]
    victim = psutil.Process(min(cluster.run(os.getpid).values()))

    def upset(_, done):
        if done == 0:
            (tmp_path / "touring.tir").unlink()
            (tmp_path / "car.toml").unlink()
        elif done == 6:
            victim.kill()

    monkeypatch.setattr(options, "show_progress", upset)
    assert skidpad(f"{line} --scheduler {cluster.scheduler.address} --csv there")[1] == here
    assert victim.pid not in cluster.run(os.getpid, on_error="ignore").values()
    files = [{f.name: f.read_bytes() for f in (tmp_path / n).iterdir()} for n in ("here", "there")]
    assert files[0] == files[1]


def test_a_scheduler_that_does_not_answer_is_explained(skidpad, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(dask_cluster, "_CONNECTING", 0.3)
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        code, _, messages = skidpad(f"{SWEEP} --scheduler tcp://127.0.0.1:{own.getsockname()[1]}")
    assert code == 1
    assert "cannot be reached" in messages
