import math
import tomllib

import numpy as np
import pytest

from game.formats.toml import Commented, rounded, toml_text, write_toml
from physics.settings import SettingError

AWKWARD = [
    'a "b"',
    "it's",
    "C:\\new\\e",
    "two\nlines\r",
    "\x1b[0m\x7f\0",
    "é😀",
    "# not",
    '"""',
    "",
]


@pytest.mark.parametrize("text", AWKWARD)
def test_any_text_reads_back_as_a_key_and_as_a_value(text):
    table = {"top": text, "section": {text: [text], "inline": {text: text, "a.b": 1}}}
    assert tomllib.loads(toml_text(table)) == table


def test_numbers_read_back_exactly():
    numbers = [0.1 + 0.2, 1e-300, -1e22, math.inf, 7, np.float64(1) / 3]
    assert tomllib.loads(toml_text({"numbers": numbers}))["numbers"] == numbers


def test_sections_dotted_keys_and_comments_are_laid_out_as_a_person_would():
    table = {
        "axle.front": {"track": Commented(1.5, "m", above="Wide."), "tyre.size": (1, 2)},
        "version": 1,
        "empty": {},
        "wheel": [{"on": True}, {"hub": rounded([-0.0001, 1 / 3])}],
    }
    assert toml_text(table, "One.\nTwo.").split("\n") == [
        *("# One.", "# Two.", "version = 1", ""),
        *("[axle.front]", "# Wide.", "track = 1.5  # m", "tyre.size = [1, 2]", ""),
        *("[[wheel]]", "on = true", "", "[[wheel]]", "hub = [0.0, 0.333]", ""),
    ]


def test_a_file_name_that_is_not_utf8_is_written_with_question_marks(tmp_path):
    write_toml(tmp_path / "a.toml", {"name": "caf\udce9"})
    assert tomllib.loads((tmp_path / "a.toml").read_text("utf-8")) == {"name": "caf?"}


@pytest.mark.parametrize("section", [{"a": 1, "a.b": 2}, {"a": None}])
def test_what_toml_cannot_hold_is_refused_and_the_old_file_stays(tmp_path, section):
    path = tmp_path / "a.toml"
    path.write_text("version = 1\n")
    with pytest.raises(SettingError, match=r"a\.toml: cannot be written"):
        write_toml(path, {"section": section})
    assert path.read_text() == "version = 1\n"
