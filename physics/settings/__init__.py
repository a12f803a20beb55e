"""Settings, each declared once: validation, record fields and help all come from there."""

from physics.settings import assets, checks
from physics.settings.declare import REQUIRED, Setting, declared, setting
from physics.settings.errors import SettingError, nearest, suggestion
from physics.settings.files import (
    MAX_TEXT_BYTES,
    check_version,
    decoded,
    is_file,
    read_bytes,
    read_toml,
    remove_unfinished_writes,
    require_file,
    write_atomically,
)
from physics.settings.problems import Problems, partly, prefixed
from physics.settings.tables import Table, build, flattened, normal_name
from physics.settings.units import convert, has_unit, unit_converter

__all__ = [
    "MAX_TEXT_BYTES",
    "REQUIRED",
    "Problems",
    "Setting",
    "SettingError",
    "Table",
    "assets",
    "build",
    "check_version",
    "checks",
    "convert",
    "declared",
    "decoded",
    "flattened",
    "has_unit",
    "is_file",
    "nearest",
    "normal_name",
    "partly",
    "prefixed",
    "read_bytes",
    "read_toml",
    "remove_unfinished_writes",
    "require_file",
    "setting",
    "suggestion",
    "unit_converter",
    "write_atomically",
]
