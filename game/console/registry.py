"""Every command and variable, by name."""

import dataclasses
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from game.console import values
from physics.settings import Setting, SettingError, declared, normal_name, suggestion

Section = TypeVar("Section")


@dataclass(frozen=True)
class Command:
    name: str
    usage: str  # "STATION", or "[SECONDS]" for an optional argument
    help: str
    run: Callable[..., str | None]  # takes the words as arguments, and returns what to print
    complete: Callable[[], Iterable[str]] = tuple  # choices for the first argument

    def __call__(self, words: Sequence[str]) -> str | None:
        try:
            inspect.signature(self.run).bind(*words)
        except TypeError:
            raise SettingError(f"write it as: {self.name} {self.usage}".rstrip() + ".") from None
        return self.run(*words)


@dataclass(frozen=True)
class Variable:
    """A typed value. `get` and `set` use the setting's own unit, as a file does."""

    name: str
    setting: Setting
    getter: Callable[[], Any]
    setter: Callable[[Any], None]
    saved: bool = False  # whether `save` keeps it for the next start

    @property
    def help(self) -> str:
        return self.setting.help

    @property
    def default(self) -> Any:
        return values.plain(self.setting.default)

    @property
    def is_changed(self) -> bool:
        return bool(self.get() != self.default)

    @property
    def remark(self) -> str:
        """What a reader of the value needs to know besides."""
        return ""

    @property
    def why_unused(self) -> str:
        """Why a change to it would do nothing at present; empty if it would act."""
        return ""

    @property
    def general(self) -> str:
        """The name of the variable that sets this one along with others, or else its own."""
        return self.name

    def restore(self) -> None:
        self.set(self.default)

    def complete(self) -> list[str]:
        return values.choices(self.setting)

    def get(self) -> Any:
        return values.plain(self.getter())

    def set(self, value: object) -> None:
        parsed = self.setting.parse(value)
        self.setter(value if isinstance(parsed, float | tuple) else values.plain(parsed))

    def __call__(self, words: Sequence[str]) -> str | None:
        if not words:
            comment = f"  # {self.remark}" if self.remark else ""
            return f"{self.name} {values.show(self.get())}{comment}"
        self.set(values.read(self.setting, words))
        return None


Entry = Command | Variable


@dataclass
class Live(Generic[Section]):
    """The present value of a section of settings. Read `value` each time: it is replaced."""

    value: Section


class Registry:
    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}
        self._families: dict[str, list[str]] = {}

    def add(self, entry: Entry) -> None:
        name = normal_name(entry.name)
        if name in self._entries:
            raise ValueError(f"'{name}' is declared twice")
        self._entries[name] = entry

    def command(
        self,
        name: str,
        usage: str,
        help: str,
        run: Callable[..., str | None],
        complete: Callable[[], Iterable[str]] = tuple,
    ) -> None:
        self.add(Command(name, usage, help, run, complete))

    def declare(
        self,
        prefix: str,
        section: type[Section],
        saved: bool = True,
        on_change: Callable[[Section], None] | None = None,
    ) -> Live[Section]:
        """Makes a variable `prefix.key` of each setting of a frozen dataclass."""
        live: Live[Any] = Live(section())
        kind: type = section

        def add_variable(key: str, setting: Setting) -> None:
            as_given = setting.default

            def assign(value: Any) -> None:
                nonlocal as_given
                changed = dataclasses.replace(live.value, **{setting.name: setting.parse(value)})
                if on_change:
                    on_change(changed)
                live.value, as_given = changed, value

            name = f"{prefix}.{key}" if prefix else key
            self.add(Variable(name, setting, lambda: as_given, assign, saved))

        for key, setting in declared(kind).items():
            add_variable(key, setting)
        return live

    def replace_family(self, family: str, variables: Iterable[Variable]) -> None:
        """Swaps variables that come and go together, such as those of the driven vehicle."""
        for name in self._families.pop(family, []):
            del self._entries[name]
        names = self._families[family] = []
        for variable in variables:
            self.add(variable)
            names.append(normal_name(variable.name))

    def family(self, family: str) -> list[Variable]:
        return [self.variable(name) for name in self._families.get(family, [])]

    def __contains__(self, name: str) -> bool:
        return normal_name(name) in self._entries

    def find(self, name: str) -> Entry:
        entry = self._entries.get(name) or self._entries.get(normal_name(name))
        if entry is None:
            raise SettingError(
                f"{name}: no such command or variable.{self._cure(normal_name(name))}"
            )
        return entry

    def variable(self, name: str) -> Variable:
        entry = self.find(name)
        if not isinstance(entry, Variable):
            raise SettingError(f"{name}: is a command. Name a variable.")
        return entry

    def entries(self) -> list[Entry]:
        return [self._entries[name] for name in sorted(self._entries)]

    def variables(self, prefix: str = "") -> list[Variable]:
        """In the order of their declaration."""
        return [
            entry
            for name, entry in self._entries.items()
            if isinstance(entry, Variable) and name.startswith(prefix)
        ]

    def completions(self, text: str) -> list[str]:
        """The words that could stand in place of the last, unfinished word of `text`."""
        *before, last = text.rpartition(";")[2].lstrip().split(" ")
        before = [word for word in before if word]
        options: Iterable[str] = ()
        if not before:
            options = sorted(self._entries)
        elif len(before) == 1 and before[0] in self:
            options = self.find(before[0]).complete()
        return [option for option in options if normal_name(option).startswith(normal_name(last))]

    def _cure(self, name: str) -> str:
        group, _, last = name.rpartition(".")
        endings = [
            known
            for known in self._entries
            if known.startswith(group) and known.endswith((f".{last}", f"_{last}"))
        ]
        if endings:
            return f" Did you mean '{min(endings, key=len)}'?"
        return suggestion(name, self._entries) or " 'help' lists the commands."
