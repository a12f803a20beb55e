import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from panda3d.core import Filename, PNMImage

from game import cli

MAIN = Path(__file__).parents[2] / "main.py"


def skidpad(*words, **environment):
    return subprocess.run(
        [sys.executable, MAIN, *map(str, words)],
        capture_output=True,
        text=True,
        timeout=600,
        env=os.environ | environment,
    )


@pytest.mark.usefixtures("base")
def test_an_offscreen_run_takes_fixed_frames_and_saves_a_picture(tmp_path):
    picture = tmp_path / "drive.png"
    script = "throttle 1; wait 1; status; wait 1; echo too late"
    done = skidpad(
        *("--offscreen", "--size", "320x200", "--frames", 90, "--screenshot", picture),
        *("--exec", script),
    )
    assert (done.returncode, done.stdout.split()[:2]) == (0, ["time", "1.000"])
    assert "too late" not in done.stdout
    image = PNMImage(Filename.from_os_specific(str(picture)))
    assert (image.get_x_size(), image.get_y_size()) == (320, 200)
    assert len({tuple(image.get_xel_val(160, y)) for y in range(200)}) > 30


@pytest.mark.usefixtures("base")
def test_a_failing_command_ends_an_offscreen_run_with_an_error(yard):
    script = "wait 0.1; throtle 1; echo went on"
    done = skidpad("--offscreen", "--size", "64x64", "--level", yard.path, "--exec", script)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Did you mean 'throttle'?" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a screen")
def test_no_screen_points_to_offscreen(yard):
    done = skidpad("--level", yard.path, DISPLAY="")
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "--offscreen" in done.stderr


def test_a_bad_value_is_one_message_with_file_key_and_range(tmp_path, capsys):
    path = tmp_path / "heavy.toml"
    path.write_text('extends = "sedan"\n[body]\nmass = -5\n')
    assert cli.main(["--vehicle", str(path)]) == 1
    message = capsys.readouterr().err
    assert message.count("\n") == 1
    assert all(part in message for part in ("heavy.toml", "body.mass", "a number from"))


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        (["--level", "nowhere.toml"], "no such file"),
        (["--screenshot", "picture.txt"], ".png"),
        (["--screenshot", "no/such/folder/picture.png"], "Create it"),
    ],
)
def test_bad_paths_are_refused_before_a_window_opens(words, cure, capsys):
    assert cli.main(words) == 1
    assert cure in capsys.readouterr().err


@pytest.mark.parametrize("words", [["--size", "big"], ["--frames", "0"], ["fly"]])
def test_bad_arguments_are_usage_errors(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main(words)
    assert "Give" in capsys.readouterr().err


def test_a_subcommand_is_imported_when_used_and_gives_the_exit_code(tmp_path, monkeypatch):
    (tmp_path / "doubler.py").write_text(
        "def add_arguments(parser): parser.add_argument('n', type=int)\n"
        "def run(arguments): return 2 * arguments.n\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(cli.SUBCOMMANDS, "double", ("doubler", "Doubles"))
    assert cli.main(["double", "21"]) == 42


def test_a_warning_is_one_plain_line_however_often_it_is_given(tmp_path, monkeypatch, capsys):
    (tmp_path / "worrier.py").write_text(
        "import warnings\n"
        "def add_arguments(parser): pass\n"
        "def run(arguments):\n"
        "    warnings.warn('car.toml: odd')\n"
        "    warnings.warn('car.toml: odd')\n"
        "    return 0\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(cli.SUBCOMMANDS, "worry", ("worrier", "Warns"))
    assert cli.main(["worry"]) == 0
    assert capsys.readouterr().err == "warning: car.toml: odd\n"


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
@pytest.mark.parametrize("words", [["--offscreen", "--size", "64x64"], ["test", "skidpad"]])
@pytest.mark.usefixtures("base")
def test_ctrl_c_in_the_first_compile_is_clean_and_leaves_no_process(words, tmp_path):
    with subprocess.Popen(
        [sys.executable, MAIN, *words],
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        assert process.stderr.readline().startswith("Compiling")
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "skidpad: interrupted.\n"
    assert process.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


def test_a_name_that_the_output_cannot_encode_is_escaped(tmp_path):
    path = tmp_path / "\u8f66.toml"
    path.write_text('extends = "sedan"\n[body]\nmass = -5\n')
    done = skidpad("check", path, PYTHONIOENCODING="ascii")
    assert "\\u8f66.toml" in done.stdout
    assert "Traceback" not in done.stderr
