import enum
import io
import math
from dataclasses import dataclass

import pytest

from game.console import Console, syntax
from physics.settings import setting


class Scope(enum.IntEnum):
    NEAR = 0
    FAR = 1


@dataclass(frozen=True)
class Sample:
    lock: float = setting(30.0, "Steering lock", "deg", 0, 80)
    rays: int = setting(3, "Rays in the fan", "", 1, 99)
    enable: bool = setting(True, "Whether it is on")
    scope: Scope = setting(Scope.NEAR, "How far it reaches")
    offset: tuple[float, float] = setting((0.0, 0.0), "Offset", "m")
    curve: tuple[tuple[float, float], ...] = setting(((0.0, 1.0),), "Points")
    label: str = setting("plain", "A name")


@pytest.fixture
def console():
    return Console()


@pytest.fixture
def sample(console):
    return console.registry.declare("tyre", Sample)


def printed(console):
    return "\n".join(line.text for line in console.log)


def test_variables_are_typed_in_the_unit_of_their_key_and_read_in_si(console, sample):
    console.execute(
        "tyre.lock_deg 45; tyre.rays 7; tyre.enable 0; tyre.scope FAR; tyre.offset 1 -2"
    )
    console.execute("tyre.curve [[0, 1], [2, 3.5]]; tyre.label 007")
    assert sample.value == Sample(
        math.pi / 4, 7, False, Scope.FAR, (1, -2), ((0, 1), (2, 3.5)), "007"
    )


def test_what_a_variable_prints_can_be_typed_back(console, sample):
    console.execute("tyre.label 'a \"b\"; #c'; tyre.curve [[0, 1], [2, 3]]; tyre.scope 1")
    for variable in console.registry.variables():
        console.execute(variable.name)
    other = Console()
    copy = other.registry.declare("tyre", Sample)
    other.execute(printed(console))
    assert copy.value == sample.value != Sample()


def test_names_ignore_case_and_accept_the_other_spelling(console, sample):
    console.execute("TIRE.Rays 9")
    assert sample.value.rays == 9


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("tyre.lock_deg 81", "from 0 to 80 deg"),
        ("tyre.lock_deg nan", "from 0 to 80 deg"),
        ("tyre.lock_deg 1,5", "from 0 to 80 deg"),
        ("tyre.lock_deg __import__('os')", "from 0 to 80 deg"),
        ("tyre.rays 1e999", "whole number"),
        ("tyre.rays 2.5", "whole number"),
        ("tyre.scope middle", '"near", "far"'),
        ("tyre.offset 1", "a list of 2"),
        ("tyre.ray 4", "Did you mean 'tyre.rays'?"),
        ("rays 4", "Did you mean 'tyre.rays'?"),
        ("wait 1 2", "wait [SECONDS]"),
        ('echo "open', "quote is not closed"),
        ("run nowhere.cfg", "no such file"),
        ("version 2", "Upgrade"),
    ],
)
def test_a_bad_line_changes_nothing_and_names_the_cure(console, sample, line, cure):
    console.execute(f"{line}; tyre.rays 50")
    assert console.failures == 1
    assert cure in printed(console)
    assert sample.value == Sample()


def test_quotes_comments_and_windows_paths():
    statements = syntax.split('run C:\\laps\\a.cfg;echo "a; b" it\'s # ; not this')
    assert [each.words for each in statements] == [
        ("run", "C:\\laps\\a.cfg"),
        ("echo", "a; b", "it's"),
    ]


def test_wait_holds_its_own_script_for_that_many_ticks(console, sample):
    console.execute("wait 0.5; tyre.rays 5")
    console.execute("tyre.enable off")
    assert not sample.value.enable
    ticks = 0
    while console.busy:
        console.advance(1 / 60)
        ticks += 1
    assert (ticks, sample.value.rays) == (30, 5)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_scripts_run_scripts_beside_them_and_errors_name_the_line(
    console, sample, tmp_path, encoding
):
    (tmp_path / "inner.cfg").write_text("tyre.rays 8")
    outer = tmp_path / "outer.cfg"
    outer.write_bytes("version 1\r\nrun inner.cfg\r\nbogus\r\ntyre.rays 9".encode(encoding))
    console.execute(f"run {syntax.quote(str(outer))}")
    assert sample.value.rays == 8
    assert f"{outer}:3: bogus" in printed(console)


def test_a_script_that_runs_itself_is_refused(console, tmp_path):
    (tmp_path / "loop.cfg").write_text("run loop.cfg; run loop.cfg")
    console.execute(f"run {syntax.quote(str(tmp_path / 'loop.cfg'))}")
    assert "in a circle" in printed(console)
    assert not console.busy


def test_toggle_and_default(console, sample):
    console.execute("toggle tyre.enable; toggle tyre.scope; toggle tyre.rays 3 13")
    assert (sample.value.enable, sample.value.scope, sample.value.rays) == (False, Scope.FAR, 13)
    console.execute("default tyre.enable; default tyre.scope; default tyre.rays")
    assert sample.value == Sample()


def test_help_and_find_give_range_default_and_meaning(console, sample):
    console.execute("help tyre.lock_deg; find FAN")
    assert "from 0 to 80 deg. The default is 30." in printed(console)
    assert "tyre.rays 3" in printed(console)


def test_completion_of_names_and_of_first_arguments(console, sample):
    complete = console.registry.completions
    assert complete("echo a; Tyre.l") == ["tyre.label", "tyre.lock_deg"]
    assert complete("tyre.scope f") == ["far"]
    assert complete("default tyre.r") == ["tyre.rays"]


def test_text_that_the_terminal_cannot_show_is_still_printed(console, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr("sys.stdout", terminal)
    console.execute("echo é \N{SNOWMAN} \udcff")
    assert terminal.buffer.getvalue().strip() == "é ? ?".encode("cp1252")
    assert printed(console) == "é \N{SNOWMAN} ?"
