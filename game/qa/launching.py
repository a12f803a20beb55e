"""Command lines that start the game at something to see."""

import os
import shlex
import subprocess
from pathlib import Path

from physics import assets


def game_command(commands: str, level: str = "", vehicle: str = "") -> str:
    """Quoted for this system's shell."""
    flags = {"--level": level, "--vehicle": vehicle, "--exec": commands}
    words = ["skidpad", *(word for pair in flags.items() if pair[1] for word in pair)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def name_of(kind: assets.Kind, path: Path) -> str:
    """What finds the file from any folder."""
    return path.stem if is_shipped(kind, path) else str(path.resolve())


def is_shipped(kind: assets.Kind, path: Path) -> bool:
    return path.resolve().parent == assets.folder(kind).resolve()
