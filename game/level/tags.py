"""Finds the tags of a level's surfaces that match no ground material."""

import fnmatch

from physics import MaterialLibrary
from physics.settings import normal_name, suggestion


def fallback_slip(tag: str, library: MaterialLibrary) -> str:
    """What to say of a tag that names no material and matches no rule; empty for any other."""
    name, patterns = normal_name(tag), [pattern for pattern, _ in library.lookup if pattern]
    if name in (*library.materials, *patterns) or any(
        fnmatch.fnmatchcase(name, p) for p in patterns
    ):
        return ""
    cure = suggestion(tag, library.materials) or " Name a material, or add a lookup rule."
    return f"the tag {tag!r} falls to the fallback, {library.fallback}.{cure}"
