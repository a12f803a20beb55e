"""Writes the reference part of docs/console.md from the declarations.

Run it from a checkout: python -m game.app.console_reference
"""

import tempfile
from contextlib import closing
from pathlib import Path

import physics
from game.app.app import App
from game.console import Command, Registry, Variable, values
from game.level import load_level
from game.render.window import open_window
from game.session import Session
from game.tuning.ground import KINDS
from game.tuning.vehicle import PREFIX
from game.ui.channels import CHANNELS
from physics.settings import Setting, declared, write_atomically

PAGE = Path(__file__).resolve().parents[2] / "docs" / "console.md"
MARK = "<!-- The rest is written by: python -m game.app.console_reference -->"


def page(registry: Registry) -> str:
    """The page as it should be: its own text, then the tables."""
    commands = [
        _row(f"`{entry.name} {entry.usage}".rstrip() + "`", entry.help)
        for entry in registry.entries()
        if isinstance(entry, Command) and not entry.name.startswith("-")
    ]
    listed_elsewhere = {each.name for each in registry.family(PREFIX) + registry.family("ground")}
    variables = [
        _setting_row(entry.name, entry.setting, "yes" if entry.saved else "")
        for entry in registry.entries()
        if isinstance(entry, Variable) and entry.name not in listed_elsewhere
    ]
    ground = [
        _setting_row(f"{kind}.NAME.{key}", setting)
        for kind, section in KINDS.items()
        for key, setting in declared(section).items()
    ]
    channels = [
        f"`{name}`" + (f" ({each.unit})" if each.unit else "") for name, each in CHANNELS.items()
    ]
    parts = [
        PAGE.read_text("utf-8").partition(MARK)[0] + MARK,
        _table("Commands", ["command", "does"], commands),
        _table("Variables", ["variable", "default", "allowed", "meaning", "saved"], variables),
        _table("Ground variables", ["variable", "default", "allowed", "meaning"], ground),
        f"## Channels\n\n{', '.join(channels)}.",
    ]
    return "\n\n".join(parts) + "\n"


def _setting_row(name: str, setting: Setting, *more: str) -> str:
    allowed = setting.allowed.removeprefix("a number from ").replace("true or false", "on, off")
    return _row(f"`{name}`", values.show(setting.default), allowed, setting.help, *more)


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _table(title: str, heads: list[str], rows: list[str]) -> str:
    return "\n".join([f"## {title}\n", _row(*heads), "|" + "---|" * len(heads), *rows])


def main() -> None:
    session = Session(load_level("proving_ground"), physics.load_vehicle("sedan"))
    base = open_window(offscreen=True, size=(64, 64))
    with tempfile.TemporaryDirectory() as folder, closing(App(base, session, Path(folder), False)):
        write_atomically(PAGE, page(session.console.registry))


if __name__ == "__main__":
    main()
