"""The `skidpad` command."""

import argparse
import gc
import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from game.app.arguments import picture_size
from game.app.interrupts import surely_interrupted
from game.formats.version import installed_version

# The subcommands that need no window, as name: (module, help). A module is imported only when it
# is used, and has `add_arguments(parser)` and `run(arguments) -> int`.
SUBCOMMANDS: dict[str, tuple[str, str]] = {
    "test": ("game.app.commands.test", "Measure a vehicle in standard manoeuvres"),
    "tyre": ("game.app.commands.tyre", "Plot or compare tyres' forces and moments"),
    "export": ("game.lab.export", "Write a vehicle's resolved set-up as JSON"),
    "check": ("game.app.commands.check", "List what is wrong with a file"),
    "import": ("game.imports.command", "Make a vehicle from glTF, or a tyre from a .tir file"),
    "doctor": ("game.app.commands.doctor", "Describe this machine, for a bug report"),
    "bench": ("game.bench.command", "Measure what a car costs, beside other engines"),
    "qa": ("game.app.commands.qa", "Drive a level's stations, and audit its geometry"),
}

INTERRUPTED = 130  # the shell's code for Ctrl-C


def main(argv: Sequence[str] | None = None) -> int:
    gc.disable()  # until start-up is over, of which collecting would take a tenth
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more only spin, on products this small
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that its encoding lacks
    try:
        with surely_interrupted(), warnings.catch_warnings():
            warnings.showwarning = partial(_warn_once, set())
            return _explaining_bad_input(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        print("skidpad: interrupted.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # whatever read the output, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    finally:
        gc.enable()


def _explaining_bad_input(words: list[str]) -> int:
    # Imported here, so that Ctrl-C is already caught while the slow imports run.
    from physics.settings import SettingError

    try:
        if words and words[0] in SUBCOMMANDS:
            return _run_subcommand(words[0], words[1:])
        return _drive(words)
    except SettingError as error:
        return _refuse(error)


def _warn_once(told: set[str], message: object, *_: object) -> None:
    if str(message) not in told:
        told.add(str(message))
        print(f"warning: {message}", file=sys.stderr)


def _refuse(error: Exception) -> int:
    print(f"skidpad: {error}", file=sys.stderr)
    return 1


def _run_subcommand(name: str, words: list[str]) -> int:
    module_name, summary = SUBCOMMANDS[name]
    module = importlib.import_module(module_name)
    parser = argparse.ArgumentParser(prog=f"skidpad {name}", description=summary)
    module.add_arguments(parser)
    gc.enable()
    return int(module.run(parser.parse_args(words)))


def _drive(words: list[str]) -> int:
    parser = _driving_parser()
    if words and not words[0].startswith("-"):
        parser.error(
            f"no such command: {words[0]}. Give one of {', '.join(SUBCOMMANDS)}, or drive with "
            "--level and --vehicle."
        )
    arguments = parser.parse_args(words)

    from game.app.launch import Options, launch
    from game.render.window import DisplayError

    try:
        return launch(Options(**vars(arguments)))
    except DisplayError as error:
        return _refuse(error)


def _driving_parser() -> argparse.ArgumentParser:
    rows = [f"  {name:<10}{summary}" for name, (_, summary) in SUBCOMMANDS.items()]
    parser = argparse.ArgumentParser(
        prog="skidpad",
        description="Drive a vehicle round a level. F1 shows the keys, and ` opens the console.",
        epilog="\n".join(["commands that need no window (skidpad COMMAND --help):", *rows]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--level", help="a shipped name or a file (the last one; in a capture, proving_ground)")
    add("--vehicle", help="a shipped name or a file (the last one; in a capture, sedan)")
    add(
        "--exec",
        dest="commands",
        action="append",
        default=[],
        help="console commands, separated by ';'; 'run FILE' runs a script",
    )
    add("--offscreen", action="store_true", help="use no screen, and end when the commands do")
    add("--frames", type=_frames, metavar="N", help="end after N frames, each of 1/60 s")
    add("--screenshot", type=Path, metavar="FILE", help="save the last frame as an image")
    add("--size", type=picture_size, metavar="WxH", help="in pixels (1280x720, times the scaling)")
    add("--version", action="version", version=f"skidpad {installed_version()}")
    return parser


def _frames(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not allowed. Give a whole number from 1.")
    return int(text)
