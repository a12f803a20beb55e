"""Records a release: makes it write its files, then notes what it reads from them, and its names.

At the release's commit, copy the last release's folder and run:

    uv run python -m tests.released.record tests/released/v2

Files in `SOURCES` have no writer in Skidpad: extend them to use the release's new keys. All the
others are replaced. A folder is never changed once its release is out.
"""

import contextlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

from tests.released import meanings, names
from tests.released.game_run import observe

SOURCES = ("vehicle.toml", "body.toml", "level.toml", "materials.toml", "script.cfg", "car.glb")
SOURCES += ("source_preset.toml", "tyre.tir")

_DRIVE = """
    hitch trailer; teleport 0 0 0 0 30; throttle 0.7; steer 0.15; wait 0.6
    throttle 0; brake 0.9; record telemetry.csv; wait 0.05; end_record; wait 0.55
    save_replay drive.replay
    car.body.mass 1390; car.axle.rear.right.suspension.toe_deg 0.3; car.gearbox.kind automatic
    car.tyre.lateral_curve 9 1.4 0.95 -0.5; car.engine.torque_curve [[0, 0.5], [1, 0.9]]
    save_vehicle saved_vehicle.toml; save_preset preset.toml
    camera.orbit_yaw_deg -35; sound.mute on; sound.volume 0.25; graphics.quality low
    pad.brake_axis right_y; wheel.device 'Räder "GT" \\ 900'; wheel.range_deg 540
    bind k "camera orbit; echo 'a b'"; unbind n; save
    qa; qa.fail 'It pulls <left> & "squeals"'
"""


def write_files(folder):
    observe(print, folder, _DRIVE, *meanings.GAME_FLAGS)
    meanings.skidpad("import", "vehicle", "car.glb", "--output", "imported.toml")
    for name, words in meanings.REPORTS.items():
        (folder / name).write_text(meanings.portable(meanings.skidpad(*words)), "utf-8")


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield Path.cwd()


def _rounded(value):
    if isinstance(value, list):
        return list(map(_rounded, value))
    return float(f"{value:.9g}") if isinstance(value, float) else value


def _write_table(path, table):
    """JSON with a line for each name."""
    lines = [f"{json.dumps(name)}: {json.dumps(_rounded(each))}" for name, each in table.items()]
    path.parent.mkdir(exist_ok=True)
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def record(release):
    files = release / "files"
    with scratch() as folder:
        for name in SOURCES:
            shutil.copy(files / name, folder)
        write_files(folder)
        shutil.copytree(folder, files, dirs_exist_ok=True)
    for name, reader in meanings.READERS.items():
        with scratch() as folder:
            shutil.copytree(files, folder, dirs_exist_ok=True)
            _write_table(release / "meanings" / f"{name}.json", meanings.flat(reader(folder)))
    for name, survey in names.SURVEYS.items():
        with scratch() as folder:
            _write_table(release / "names" / f"{name}.json", dict(sorted(survey(folder).items())))


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
