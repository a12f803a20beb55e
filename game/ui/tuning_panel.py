"""Every setting of the vehicle and of the ground, laid out from the declarations."""

import math
import typing
from collections.abc import Callable, Iterable
from itertools import groupby

from imgui_bundle import imgui

import physics
from game.console import Console, Variable
from game.tuning.comparison import Comparison
from game.tuning.figures import AxleFigures, axle_figures
from game.tuning.vehicle import PREFIX, VehicleTuning
from game.ui import labels, theme, widgets
from game.ui.save_field import SaveField
from physics import vehicle_keys

# The sections that are tuned most come first.
_FIRST = (
    *("suspension", "linkage", "tyre", "steering", "brakes", "drive", "axle"),
    *("body", "engine", "gearbox", "heat"),
)
_OPEN = ("Common", "Material: asphalt")
_MOST_COLUMNS = 3
_HINT = "Search; Ctrl-click a value to type it"

Columns = dict[str, str]  # each one's heading, and the start of its keys
Rows = dict[str, list[Variable]]  # each one's label, and its cells


def _section(key: str) -> str:
    return key.rpartition(".")[0] or "axle"


def _rank(key: str) -> tuple[int, str]:
    section = _section(key)
    return _FIRST.index(section) if section in _FIRST else len(_FIRST), section


def _is_spare_point(key: str, variable: Variable) -> bool:
    """A linkage uses a few of its section's many points and columns, and refuses the others."""
    return _section(key) == "linkage" and variable.get() == []


class ScopeChooser:
    """Chooses which wheels a change is for."""

    def __init__(self) -> None:
        self._scope = ""

    def draw(self, spec: physics.VehicleSpec) -> str:
        """Returns the start of their keys: "", "axle.front." or "axle.front.left."."""
        scopes = ["", *(f"axle.{name}." for name in spec.axles)]
        scopes += [wheel.scope for wheel in spec.wheels]
        names = [" ".join(scope.split(".")[1:]).strip() or "all wheels" for scope in scopes]
        index = scopes.index(self._scope) if self._scope in scopes else 0
        imgui.set_next_item_width(widgets.em(8))
        self._scope = scopes[imgui.combo("##scope", index, names)[1]]
        return self._scope


def column_choices(spec: physics.VehicleSpec) -> dict[str, Columns]:
    """The ways to lay the wheels' settings out. The first has the axles side by side."""
    choices = {}
    for first in range(0, len(spec.axles), _MOST_COLUMNS):
        names = spec.axles[first : first + _MOST_COLUMNS]
        title = "By axle" if names == spec.axles else f"Axles {first + 1} to {first + len(names)}"
        choices[title] = {labels.words(name): f"axle.{name}." for name in names}
    choices["All wheels"] = {"All wheels": ""}
    for name in spec.axles:
        scopes = [each.scope for each in spec.wheels if each.scope.startswith(f"axle.{name}.")]
        choices[f"{labels.words(name)} wheels"] = {
            labels.words(each.split(".")[2]): each for each in scopes
        }
    return choices


class TuningPanel:
    def __init__(self, console: Console, tuning: VehicleTuning, comparison: Comparison) -> None:
        self._tuning, self._comparison = tuning, comparison
        self._console = console
        self._save = SaveField(console, "save_vehicle", "my_car.toml")
        self._filter = self._choice = ""
        self._figures: tuple[physics.VehicleSpec | None, list[AxleFigures]] = None, []
        self._keys = sorted(
            {**vehicle_keys.settings_in(""), **vehicle_keys.settings_in("axle.any.")}, key=_rank
        )

    def draw(self) -> None:
        with widgets.panel(self._console, "Tuning", "show.tuning") as is_visible:
            if not is_visible:
                return
            imgui.begin_tab_bar("what")
            if imgui.begin_tab_item("Vehicle")[0]:
                self._draw_vehicle()
                imgui.end_tab_item()
            if imgui.begin_tab_item("Ground")[0]:
                self._draw_ground()
                imgui.end_tab_item()
            if imgui.begin_tab_item("World")[0]:
                names = ("gravity", "wind", "tick_rate", "wheel_rate", "time_scale")
                widgets.variable_rows(self._console, map(self._console.registry.variable, names))
                imgui.end_tab_item()
            imgui.end_tab_bar()

    def _draw_vehicle(self) -> None:
        tuning = self._tuning
        widgets.note(f"{tuning.spec.name}, set-up {tuning.label}", theme.AMBER)
        widgets.command_buttons(
            self._console,
            {
                "Swap": "swap_setup",
                "Undo": "undo_setup" if tuning.setups.undos else "",
                "Redo": "redo_setup" if tuning.setups.redos else "",
                "Revert all": "revert_setup",
                "Compare": "show.compare on" + "; compare" * (not self._comparison.is_complete),
                "Curves": "toggle show.curves",
            },
        )
        self._save.draw()
        choices = column_choices(tuning.spec)
        titles = list(choices)
        imgui.set_next_item_width(widgets.em(7.5))
        index = titles.index(self._choice) if self._choice in titles else 0
        self._choice = titles[imgui.combo("##columns", index, titles)[1]]
        columns = choices[self._choice]
        imgui.same_line()
        wanted = self._draw_search()
        # The figures stay in sight while the settings scroll, if there is room for both.
        is_pinned = imgui.get_content_region_avail().y > widgets.em(22)
        if is_pinned:
            self._draw_figures(columns)
        imgui.begin_child("sections", child_flags=imgui.ChildFlags_.nav_flattened)
        if not wanted and self._opens("Common", wanted):
            self._draw_rows(labels.COMMON, columns, True)
        if tuning.note:  # under the rows, so that none moves during a drag
            widgets.note(tuning.note, theme.AMBER)
        if not is_pinned:
            self._draw_figures(columns)
        found = [key for key in self._keys if self._matches(key, wanted)]
        for section, keys in groupby(found, _section):
            if self._opens(labels.words(section), wanted):
                for note in tuning.tyre_notes() if section == "tyre" else ():
                    widgets.note(note)
                self._draw_rows(keys, columns)
        imgui.end_child()

    def _matches(self, key: str, wanted: list[str]) -> bool:
        if not wanted:
            return True
        setting = vehicle_keys.setting_of(key if "." in key else f"axle.any.{key}")
        text = f"{key} {labels.words(key)} {labels.COMMON.get(key, '')} {setting.help}".lower()
        return all(word in text for word in wanted)

    def _draw_rows(self, keys: Iterable[str], columns: Columns, is_common: bool = False) -> None:
        """A wheel's setting has a cell in each column, and the whole vehicle's has one.

        A wheel's list needs the whole width, so each column's lists come under their own heading.
        """
        registry = self._console.registry
        by_wheel, whole = Rows(), Rows()
        lists = {heading: Rows() for heading in columns}
        for key in keys:
            is_whole = key in vehicle_keys.VEHICLE_KEYS or key == "brakes.bias"
            names = [PREFIX + scope + key for scope in ([""] if is_whole else columns.values())]
            if not all(name in registry for name in names):  # a wheel has no track of its own
                continue
            variables = list(map(registry.variable, names))
            setting = variables[0].setting
            own = labels.label_of(key.rpartition(".")[2], setting)
            label = labels.COMMON[key] if is_common else own
            if is_whole or typing.get_origin(setting.kind) is not tuple:
                (whole if is_whole else by_wheel)[label] = variables
                continue
            for heading, variable in zip(columns, variables, strict=True):
                if self._filter or not _is_spare_point(key, variable):
                    lists[heading][label] = [variable]
        imgui.push_id(int(is_common))
        widgets.variable_table(self._console, by_wheel, list(columns))
        for heading, rows in lists.items():
            widgets.variable_table(self._console, rows, [heading])
        widgets.variable_table(self._console, whole)
        imgui.pop_id()

    def _draw_figures(self, columns: Columns) -> None:
        spec = self._tuning.spec
        if self._figures[0] is not spec:
            self._figures = spec, axle_figures(spec)
        every = self._figures[1]
        shown = [each for each in every if f"axle.{each.name}." in columns.values()] or [
            each for each in every if next(iter(columns.values())).startswith(f"axle.{each.name}.")
        ]
        shown = shown or every[:: max(len(every) - 1, 1)]
        roll = sum(each.roll_stiffness for each in every) or math.inf
        rows: dict[str, Callable[[AxleFigures], str]] = {
            "Ride frequency": lambda axle: f"{axle.ride_frequency:.2f} Hz",
            "Wheel rate": lambda axle: f"{axle.wheel_rate / 1000:.1f} kN/m",
            "Damping ratio": lambda axle: f"{axle.bump_damping:.2f} / {axle.rebound_damping:.2f}",
            "Roll stiffness share": lambda axle: f"{axle.roll_stiffness / roll:.1%}",
            "Wheel load": lambda axle: f"{axle.wheel_load:.0f} N",
        }
        if widgets.begin_columns("figures", [labels.words(each.name) for each in shown]):
            for label, text in rows.items():
                imgui.table_next_row()
                imgui.table_next_column()
                imgui.text_disabled(label)
                for axle in shown:
                    imgui.table_next_column()
                    widgets.text(text(axle), theme.BLUE, align=0.5)
            imgui.end_table()

    def _draw_ground(self) -> None:
        wanted = self._draw_search()
        found = [
            each
            for each in self._console.registry.family("ground")
            if all(word in f"{each.name} {each.help}".lower() for word in wanted)
        ]
        imgui.begin_child("sections", child_flags=imgui.ChildFlags_.nav_flattened)
        for section, members in groupby(found, lambda each: _section(each.name)):
            if self._opens(labels.words(section), wanted):
                widgets.variable_rows(self._console, members, f"{section}.")
        imgui.end_child()

    def _draw_search(self) -> list[str]:
        imgui.set_next_item_width(-1)
        _, self._filter = imgui.input_text_with_hint("##filter", _HINT, self._filter)
        return self._filter.lower().replace("tire", "tyre").split()

    def _opens(self, title: str, wanted: list[str]) -> bool:
        """Draws a section's heading. During a search, every section is open."""
        if wanted:
            imgui.separator_text(title)
            return True
        return imgui.collapsing_header(title, imgui.TreeNodeFlags_.default_open * (title in _OPEN))
