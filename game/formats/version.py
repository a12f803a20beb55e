"""The version of Skidpad, for whatever states it."""

from importlib import metadata


def installed_version() -> str:
    try:
        return metadata.version("skidpad")
    except metadata.PackageNotFoundError:
        return "(not installed)"
