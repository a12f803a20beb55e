"""The words in the names that artists give to things."""

import re

from physics.settings import normal_name


def words_of(name: str) -> list[str]:
    """In lower case and this project's spelling: "FLTire.001" is fl, tyre."""
    return [normal_name(word) for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
