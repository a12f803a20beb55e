"""The commands that explain and change the registry itself."""

from game.console import values
from game.console.registry import Command, Entry, Registry, Variable
from physics.settings import SettingError, normal_name


def declare(registry: Registry) -> None:
    def names() -> list[str]:
        return [entry.name for entry in registry.entries()]

    def variable_names() -> list[str]:
        return sorted(variable.name for variable in registry.variables())

    def explain(name: str = "") -> str:
        if not name:
            return _overview(registry)
        members = registry.variables(normal_name(name).rstrip(".") + ".")
        parts = [_details(registry.find(name))] if name in registry or not members else []
        return "\n".join(parts + [_summary(member) for member in members])

    def find(word: str, *more: str) -> str:
        wanted = [normal_name(each) for each in (word, *more)]
        found = [
            entry
            for entry in registry.entries()
            if all(each in f"{entry.name} {entry.help}".lower() for each in wanted)
        ]
        names = {entry.name for entry in found}
        narrower = {
            each.name: each.general
            for each in found
            if isinstance(each, Variable) and each.general != each.name and each.general in names
        }
        lines = [_summary(entry) for entry in found if entry.name not in narrower]
        if narrower:
            name = min(narrower, key=len)
            lines.append(f"Axles and wheels have their own: {narrower[name]} as {name}, and so on.")
        return "\n".join(lines) or f"Nothing mentions '{' '.join(wanted)}'."

    def toggle(name: str, *options: str) -> None:
        variable = registry.variable(name)
        cycle = [values.read(variable.setting, [word]) for word in options or variable.complete()]
        if not cycle:
            raise SettingError(f"{name} is not a switch. List the values to go through.")
        now = variable.get()
        variable.set(cycle[(cycle.index(now) + 1) % len(cycle)] if now in cycle else cycle[0])

    def default(name: str) -> None:
        registry.variable(name).restore()

    command = registry.command
    command("help", "[NAME]", "List the commands, or explain a name or a group", explain, names)
    command("find", "WORD...", "Search the names and their help", find)
    command("toggle", "NAME [VALUE...]", "Give a variable its next value", toggle, variable_names)
    command("default", "NAME", "Put a variable back to its default", default, variable_names)
    command("echo", "[TEXT...]", "Print text", lambda *words: " ".join(words))


def _overview(registry: Registry) -> str:
    listed = [
        _summary(entry)
        for entry in registry.entries()
        if "." not in entry.name and not entry.name.startswith("-")
    ]
    groups = sorted({each.name.split(".")[0] for each in registry.variables() if "." in each.name})
    return "\n".join([*listed, f"'help GROUP' lists the variables of: {', '.join(groups)}."])


def _summary(entry: Entry) -> str:
    rest = entry.usage if isinstance(entry, Command) else values.show(entry.get())
    return f"{entry.name + ' ' + rest:<38}  {entry.help}"


def _details(entry: Entry) -> str:
    if not isinstance(entry, Variable):
        return _summary(entry)
    default = f" The default is {values.show(entry.default)}."
    return f"{_summary(entry)}\n    Give {entry.setting.allowed}.{default}"
