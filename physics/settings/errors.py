"""The error for bad input, and the search for what a wrong word was meant to be."""

import difflib
from collections.abc import Iterable


class SettingError(ValueError):
    """Bad input. The message names the file, the key and the cure."""


def nearest(word: str, known: Iterable[str]) -> str:
    """The known word that was probably meant; empty if none is near."""
    return next(iter(difflib.get_close_matches(word.lower(), list(known), n=1)), "")


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, naming the nearest known word; empty if none is near."""
    meant = nearest(word, known)
    return f" Did you mean '{meant}'?" if meant else ""
