"""`skidpad import`."""

import argparse
from pathlib import Path

from game.imports import tyre, vehicle
from physics.settings import SettingError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(required=True, metavar="KIND")
    for name, aliases, module, summary in (
        ("vehicle", [], vehicle, "from a glTF or GLB model"),
        ("tyre", ["tire"], tyre, "from a Magic Formula .tir file"),
    ):
        kind = kinds.add_parser(name, aliases=aliases, help=summary)
        kind.add_argument("file", type=Path)
        kind.add_argument(
            "--output", type=Path, metavar="FILE", help="the vehicle file (NAME.toml)"
        )
        kind.add_argument("--force", action="store_true", help="replace files that exist")
        kind.set_defaults(importer=module.run)
        module.add_arguments(kind)


def run(arguments: argparse.Namespace) -> int:
    if arguments.output and arguments.output.suffix.lower() != ".toml":
        raise SettingError(f"--output: {arguments.output} must end in .toml.")
    return int(arguments.importer(arguments))
