"""Splits command text into statements and words. Nothing is expanded or evaluated."""

import re
from dataclasses import dataclass

from physics.settings import SettingError

# A backslash is an ordinary character, so that Windows paths can be typed as they are.
_TOKEN = re.compile(
    r"""\s*(?:
        (?P<end>;) | (?P<comment>\#.*)
      | "(?P<double>(?:[^"]|"")*)" | '(?P<single>(?:[^']|'')*)'
      | (?P<bare>[^\s;"'][^\s;]*) | (?P<unclosed>["'])
    )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Statement:
    words: tuple[str, ...]
    origin: str = ""  # "lap.cfg:3", for error messages


def split(text: str, source: str = "") -> list[Statement]:
    """The statements of `text`, which end at `;` or at the end of a line."""
    statements = []
    lines = re.split(r"\r\n|\r|\n", text)
    for number, line in enumerate(lines, start=1):
        origin = f"{source}:{number}" if source and len(lines) > 1 else source
        statements += [Statement(tuple(words), origin) for words in _split_line(line, origin)]
    return statements


def quote(word: str) -> str:
    """The text that `split` reads back as this one word."""
    if re.fullmatch(r"""[^\s;"'#][^\s;]*""", word):
        return word
    return '"' + word.replace('"', '""') + '"'


def join(words: tuple[str, ...] | list[str]) -> str:
    return " ".join(map(quote, words))


def _split_line(line: str, origin: str) -> list[list[str]]:
    statements: list[list[str]] = [[]]
    for token in _TOKEN.finditer(line.rstrip()):
        match token.lastgroup:
            case "end":
                statements.append([])
            case "bare":
                statements[-1].append(token["bare"])
            case "double":
                statements[-1].append(token["double"].replace('""', '"'))
            case "single":
                statements[-1].append(token["single"].replace("''", "'"))
            case "unclosed":
                where = f"{origin}: " if origin else ""
                raise SettingError(f"{where}a quote is not closed. Add {token['unclosed']}.")
    return [words for words in statements if words]
