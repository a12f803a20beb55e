"""The options that `test`, `tune`, `follow` and `fit` share, and their progress bar."""

import argparse
import math
import os
import re
import sys
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import physics
from game.formats.files import refuse_overwriting
from game.lab.workers import Workers
from physics.settings import SettingError, convert, has_unit, normal_name

Save = Callable[[physics.VehicleSpec, Path, str], None]  # a set-up, its file and a heading
_BAR = 30  # characters


def add_set(parser: argparse.ArgumentParser, others: str) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help=f"a vehicle's setting, or {others}, world.tick_rate or world.wheel_rate",
    )


def add_conditions(parser: argparse.ArgumentParser) -> None:
    """Those of a manoeuvre."""
    add = parser.add_argument
    add("--trailer", help="tow this one")
    add("--material", default="asphalt", help="of the ground, or LEFT,RIGHT (%(default)s)")
    add("--level", help="for a lap: a level with a circuit, or a centre line's CSV file")
    add_set(parser, "test.KEY, trailer.KEY")


def add_workers(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--jobs", type=int, metavar="N", help="processes to use (one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, as tcp://HOST:8786")


def workers(arguments: argparse.Namespace) -> Workers:
    if arguments.jobs is not None and arguments.jobs < 1:
        raise SettingError("--jobs: give a whole number from 1.")
    if arguments.scheduler is not None and not arguments.scheduler.strip():
        raise SettingError("--scheduler: give an address, as tcp://HOST:8786.")
    return Workers(arguments.jobs or os.cpu_count() or 1, arguments.scheduler, resume=True)


def changes(arguments: argparse.Namespace) -> dict[str, Any]:
    return dict(map(_assignment, arguments.set))


def _assignment(text: str) -> tuple[str, Any]:
    key, equals, word = (part.strip() for part in text.partition("="))
    if not (key and equals and word):
        raise SettingError(f"--set: '{text}' is not allowed. Write KEY=VALUE, as body.mass=1600.")
    return normal_name(key), _value(word)


def _value(word: str) -> Any:
    """As in a file, but text needs no quotes."""
    try:
        return tomllib.loads(f"value = {word}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        try:
            return float(word)
        except ValueError:
            return {"on": True, "off": False}.get(word.lower(), word)


def keyed_words(text: str) -> tuple[str, list[str]]:
    """KEY=A:B:... as the key and its values. A with no unit takes B's."""
    key, equals, span = text.partition("=")
    key, words = normal_name(key.strip()), span.split(":") if equals else []
    if len(words) < 2 or not has_unit(words[1]):
        return key, words
    if not has_unit(words[0]):
        words[0] += " " + re.sub(r"^\s*[-+]?[\d.]+([eE][-+]?\d+)?", "", words[1])
    return physics.vehicle_keys.full_key(key, words[1]), words


def number_in(word: str, unit: str) -> float:
    """A number, in `unit` unless it names another. NaN for what is not a number."""
    try:
        return float(word)
    except ValueError:
        return convert(word, unit) if has_unit(word) else math.nan


def add_free(parser: argparse.ArgumentParser, form: str, summary: str) -> None:
    add = parser.add_argument
    add("--free", action="extend", nargs="+", required=True, metavar=form, help=summary)


def add_output(parser: argparse.ArgumentParser, default: Path | None) -> None:
    add, summary = parser.add_argument, "the vehicle to write, which extends --vehicle"
    summary += " (%(default)s)" if default else ""
    add("--output", type=Path, default=default, required=not default, metavar="FILE", help=summary)
    add("--force", action="store_true", help="replace what --output names")


def check_output(arguments: argparse.Namespace, *suffixes: str) -> None:
    """Also the files beside it that have those suffixes."""
    check_destination(arguments.output, "a vehicle file", ".toml")
    paths = [arguments.output, *map(arguments.output.with_suffix, suffixes)]
    refuse_overwriting(paths, physics.assets.find("models", arguments.vehicle), arguments.force)


def check_destination(path: Path | None, what: str, *suffixes: str) -> None:
    """Before the wait, and not after it."""
    if path and path.suffix.lower() not in suffixes:
        raise SettingError(f"{path}: not the name of {what}. End it in {suffixes[0]}.")
    if path and not path.parent.is_dir():
        raise SettingError(f"{path}: there is no folder {path.parent}. Create it first.")


def show_progress(total: int, done: int) -> None:
    if total > 1 and sys.stderr.isatty():
        bar = f"[{'#' * (_BAR * done // total):.<{_BAR}}] {done}/{total}"
        print(f"\r{bar if done < total else ' ' * len(bar)}\r", end="", file=sys.stderr, flush=True)
