"""Settings, each declared once: validation, record fields and help all come from there."""

from physics.settings.declare import (
    REQUIRED,
    Setting,
    SettingError,
    declared,
    nearest,
    setting,
    suggestion,
)
from physics.settings.files import check_version, read_toml, write_atomically
from physics.settings.problems import Problems, partly, prefixed
from physics.settings.tables import Table, build, flattened, normal_name

__all__ = [
    "REQUIRED",
    "Problems",
    "Setting",
    "SettingError",
    "Table",
    "build",
    "check_version",
    "declared",
    "flattened",
    "nearest",
    "normal_name",
    "partly",
    "prefixed",
    "read_toml",
    "setting",
    "suggestion",
    "write_atomically",
]
