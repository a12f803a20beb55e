"""Keeps variables and bindings for the next start, on request or from a panel."""

from pathlib import Path

from game.console.interpreter import Console
from game.console.registry import Variable
from game.formats import user_files
from game.formats.toml import write_toml
from game.input.bindings import DEFAULTS, Bindings
from physics.settings import SettingError, Table, flattened, normal_name

VERSION = 1


class SavedSettings:
    def __init__(self, console: Console, bindings: Bindings, folder: Path) -> None:
        self.path = folder / "settings.toml"
        self._console = console
        self._bindings = bindings
        console.registry.command(
            "save",
            "[NAME...]",
            "Keep settings for the next start: all, or variables, groups and 'bindings'",
            self._save,
            lambda: ["bindings", *sorted(each.name for each in self._savable())],
        )
        meaning = "The same, quietly, as the menu does; a capture keeps nothing"
        console.registry.command("keep", "NAME...", meaning, self._keep)
        self._to_keep: set[str] = set()

    def write_kept(self) -> None:
        """What `keep` has named since the last call. A slider names its variable in every frame."""
        names, self._to_keep = self._to_keep, set()
        try:
            if names:
                self._save(*sorted(names))
        except SettingError as error:
            self._console.warn(f"That choice will not be there at the next start: {error}")

    def _keep(self, name: str, *more: str) -> None:
        for each in map(normal_name, (name, *more)):
            if each == "bindings" or self._named(each):
                self._to_keep.add(each)

    def load(self) -> None:
        """Applies what is good in the file, and warns of the rest, which stays in the file."""
        try:
            table = self._read()
        except SettingError as error:
            self._console.warn(str(error))
            return
        for key in table.keys() - {"version", "variables", "bindings"}:
            self._console.warn(f"{self.path}: {key}: ignored. Put it in [variables] or [bindings].")
        for name, value in table["variables"].items():
            try:
                self._apply(self._console.registry.variable(name), value)
            except SettingError as error:
                self._console.warn(f"{self.path}: variables.{error}")
        for key, commands in table["bindings"].items():
            try:
                if not isinstance(commands, str):
                    raise SettingError("Give the commands as text in quotes.")
                self._bindings.bind(key, commands)
            except SettingError as error:
                self._console.warn(f"{self.path}: bindings.{key}: {error}")

    def _apply(self, variable: Variable, value: object) -> None:
        if not variable.saved:
            raise SettingError(f"{variable.name}: is not a saved setting. Set it with --exec.")
        try:
            variable.set(value)
        except SettingError as error:
            raise SettingError(f"{variable.name}: {error}") from None

    def _savable(self, prefix: str = "") -> list[Variable]:
        return [each for each in self._console.registry.variables(prefix) if each.saved]

    def _read(self) -> Table:
        shape = {"variables": dict, "bindings": dict}
        table = user_files.read_or_set_aside(self.path, VERSION, shape, self._console.warn)
        variables = dict(flattened(table.get("variables", {})))
        return table | {"variables": variables, "bindings": table.get("bindings", {})}

    def _save(self, *names: str) -> str:
        wanted = [normal_name(name) for name in names]
        chosen = [each for name in wanted if name != "bindings" for each in self._named(name)]
        table = self._read()
        for variable in chosen if wanted else self._savable():
            table["variables"][variable.name] = variable.get()
            if not variable.is_changed:
                del table["variables"][variable.name]
        if not wanted or "bindings" in wanted:
            bound = dict.fromkeys(DEFAULTS, "") | self._bindings.table
            table["bindings"] = {
                key: text for key, text in bound.items() if DEFAULTS.get(key) != text
            }
        heading = "Skidpad's settings, where they differ from the defaults. 'save' rewrites this."
        write_toml(self.path, {"version": VERSION} | table, heading)
        return f"Saved {self.path}"

    def _named(self, name: str) -> list[Variable]:
        found = [each for each in self._savable(name) if f"{each.name}.".startswith(f"{name}.")]
        if not found:
            variable = self._console.registry.variable(name)
            cure = "save_vehicle" if variable.name.startswith("car.") else "a script"
            raise SettingError(f"{name}: is not a saved setting. Keep it with {cure}.")
        return found
