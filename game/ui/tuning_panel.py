"""Every setting of the vehicle and of the ground, laid out from the declarations."""

from collections.abc import Sequence
from itertools import groupby

from imgui_bundle import imgui

import physics
from game.console import Console, Variable
from game.tuning.vehicle import PREFIX, VehicleTuning
from game.ui import widgets
from game.ui.save_field import SaveField
from physics import vehicle_keys

# The sections that are tuned most come first.
_FIRST = (
    *("axle", "suspension", "tyre", "heat", "steering", "brakes"),
    *("body", "engine", "gearbox", "drive"),
)
_OPEN = ("suspension", "material: asphalt")


def _rank(key: str) -> int:
    section = key.partition(".")[0] if "." in key else "axle"
    return _FIRST.index(section) if section in _FIRST else len(_FIRST)


class ScopeChooser:
    """Chooses which wheels a change is for."""

    def __init__(self) -> None:
        self._scope = ""

    def draw(self, spec: physics.VehicleSpec) -> str:
        """Returns the start of their keys: "", "axle.front." or "axle.front.left."."""
        scopes = ["", *(f"axle.{name}." for name in spec.axles)]
        scopes += [wheel.scope for wheel in spec.wheels]
        labels = [" ".join(scope.split(".")[1:]).strip() or "all wheels" for scope in scopes]
        index = scopes.index(self._scope) if self._scope in scopes else 0
        imgui.set_next_item_width(widgets.em(8))
        self._scope = scopes[imgui.combo("##scope", index, labels)[1]]
        return self._scope


class TuningPanel:
    def __init__(self, console: Console, tuning: VehicleTuning) -> None:
        self._tuning = tuning
        self._console = console
        self._scopes = ScopeChooser()
        self._save = SaveField(console, "save_vehicle", "my_car.toml")
        self._filter = ""

    def draw(self) -> None:
        with widgets.panel(
            self._console, "Tuning", "show.tuning", (1.0, 0.0), (29, 30)
        ) as is_visible:
            if not is_visible:
                return
            imgui.begin_tab_bar("what")
            if imgui.begin_tab_item("Vehicle")[0]:
                self._draw_vehicle()
                imgui.end_tab_item()
            if imgui.begin_tab_item("Ground")[0]:
                self._draw_sections(self._console.registry.family("ground"), "")
                imgui.end_tab_item()
            if imgui.begin_tab_item("World")[0]:
                names = ("gravity", "tick_rate", "wheel_rate", "time_scale")
                widgets.variable_rows(self._console, map(self._console.registry.variable, names))
                imgui.end_tab_item()
            imgui.end_tab_bar()

    def _draw_vehicle(self) -> None:
        console, spec = self._console, self._tuning.spec
        imgui.align_text_to_frame_padding()
        imgui.text_unformatted(f"{spec.name}, set-up {self._tuning.label}")
        for label, command in {
            "Swap": "swap_setup",
            "Revert all": "revert_setup",
            "Curves": "toggle show.curves",
        }.items():
            imgui.same_line()
            widgets.command_button(console, label, command)
        self._save.draw()
        scope = self._scopes.draw(spec)
        imgui.same_line()
        names = (PREFIX + scope + key for key in sorted(vehicle_keys.settings_in(scope), key=_rank))
        variables = [console.registry.variable(name) for name in names]
        self._draw_sections(variables, PREFIX + scope, self._tuning.tyre_notes(scope))

    def _draw_sections(
        self, variables: list[Variable], prefix: str, tyre_notes: Sequence[str] = ()
    ) -> None:
        imgui.set_next_item_width(-1)
        _, self._filter = imgui.input_text_with_hint("##filter", "Search", self._filter)
        wanted = self._filter.lower().split()
        found = [
            each
            for each in variables
            if all(w in f"{each.name} {each.help}".lower() for w in wanted)
        ]
        imgui.begin_child("sections")
        for section, members in groupby(found, lambda each: each.name.rpartition(".")[0] + "."):
            title = section.removeprefix(prefix).rstrip(".").replace(".", ": ") or "axle"
            if wanted:
                imgui.separator_text(title)
            starts_open = imgui.TreeNodeFlags_.default_open if title in _OPEN else 0
            if wanted or imgui.collapsing_header(title, starts_open):
                for note in tyre_notes if title == "tyre" else ():
                    widgets.note(note)
                widgets.variable_rows(self._console, members, section)
        imgui.end_child()
