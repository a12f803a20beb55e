"""Settings, each declared once: validation, record fields and help all come from there."""

from physics.settings.declare import (
    REQUIRED,
    Setting,
    SettingError,
    declared,
    setting,
    suggestion,
)
from physics.settings.files import check_version, read_toml, write_atomically
from physics.settings.tables import Table, build, normal_name

__all__ = [
    "REQUIRED",
    "Setting",
    "SettingError",
    "Table",
    "build",
    "check_version",
    "declared",
    "normal_name",
    "read_toml",
    "setting",
    "suggestion",
    "write_atomically",
]
