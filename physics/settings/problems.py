"""Gathers what is wrong with a file, so that its author hears of everything at once.

with Problems() as problems:  # raises one `SettingError` as it ends, with a line for each
    with problems.gathering():
        first_check()
    second_check()
"""

import contextlib
import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from types import TracebackType
from typing import Any, NoReturn, Self, TypeVar

from physics.settings.errors import SettingError

Section = TypeVar("Section")


class _RefusedValueError(Exception):
    """A check needs a value that has been reported already."""


class Problems:
    def __init__(self) -> None:
        self._lines: dict[str, None] = {}
        self._is_cut_short = False  # by a value that an enclosing `Problems` has refused

    @property
    def lines(self) -> list[str]:
        """In the order found, each once."""
        return list(self._lines)

    def add(self, message: str, prefix: str = "") -> None:
        self._lines |= dict.fromkeys(prefix + line for line in message.split("\n"))

    @contextlib.contextmanager
    def gathering(self, prefix: str = "") -> Iterator[None]:
        """Notes the block's error, and goes on after the block."""
        try:
            yield
        except SettingError as error:
            self.add(str(error), prefix)
        except _RefusedValueError:
            self._is_cut_short = True

    def raise_any(self) -> None:
        if self._lines:
            raise SettingError("\n".join(self._lines)) from None
        if self._is_cut_short:
            raise _RefusedValueError

    def give_up(self) -> NoReturn:
        """Ends the checks, as those that remain rest on what has been reported."""
        raise _RefusedValueError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> None:
        if isinstance(error, SettingError):
            self.add(str(error))
        if error is None or isinstance(error, SettingError | _RefusedValueError):
            self.raise_any()


@contextlib.contextmanager
def prefixed(prefix: str) -> Iterator[None]:
    """Puts the file or key before each line of the block's error."""
    try:
        yield
    except SettingError as error:
        raise SettingError("\n".join(prefix + line for line in str(error).split("\n"))) from None


def partly(section: type[Section], values: Mapping[str, Any], refused: Iterable[str]) -> Section:
    """A dataclass that lacks its refused fields. A check that reads one ends without a word.

    So the checks between the other fields still run, and none blames a default that stands in.
    """
    lacking = dict.fromkeys(refused, property(_refuse))
    if not lacking:
        return section(**values)
    kind: Any = section
    made: Section = object.__new__(type(section.__name__, (section,), lacking))
    for field in dataclasses.fields(kind):
        if field.default_factory is not dataclasses.MISSING:
            vars(made)[field.name] = field.default_factory()
    vars(made).update(values)
    return made


def _refuse(_: object) -> NoReturn:
    raise _RefusedValueError
