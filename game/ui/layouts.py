"""Which panels are on show, and the shipped choices of them."""

from dataclasses import dataclass
from typing import NamedTuple

from game.console import Registry
from game.ui.docking import Docking
from physics.settings import SettingError, setting, suggestion


@dataclass(frozen=True)
class Shown:
    hud: bool = setting(True, "The dial and the messages")
    keys: bool = setting(False, "The list of keys")
    console: bool = setting(False, "The console")
    menu: bool = setting(False, "The menu; time stops while it is open")
    garage: bool = setting(False, "The garage; time stops while it is open")
    map: bool = setting(False, "The map with the stations; time stops while it is open")
    minimap: bool = setting(False, "The small map over the scene")
    debug: bool = setting(False, "The panel of overlays")
    tuning: bool = setting(False, "The panel of the vehicle's settings")
    compare: bool = setting(False, "The panel of both set-ups' figures")
    curves: bool = setting(False, "The editor of friction curves")
    plots: bool = setting(False, "The scrolling plots")
    controls: bool = setting(False, "The panel of bindings and controllers")

    @property
    def stops_time(self) -> bool:
        return self.menu or self.garage or self.map


# The docked panels: each one's field of `Shown`, and its title.
PANELS = {
    "tuning": "Tuning",
    "compare": "Compare",
    "debug": "Overlays",
    "plots": "Plots",
    "curves": "Friction curves",
    "controls": "Controls",
    "keys": "Keys",
}
REMEMBERED = ("minimap", "debug", "tuning", "compare", "curves", "plots")


class Layout(NamedTuple):
    panels: tuple[str, ...]
    overlays: tuple[str, ...] = ()


LAYOUTS = {
    "drive": Layout(("minimap",)),
    "tune": Layout(("tuning",), ("suspension", "friction_circles")),
    "test": Layout(("compare", "plots", "minimap"), ("motion", "slip_curves")),
}


class Layouts:
    def __init__(self, registry: Registry, docking: Docking) -> None:
        self.name = "drive"  # the one that was chosen last
        self._registry, self._docking = registry, docking
        meaning = f"Arrange the panels and overlays to {', '.join(LAYOUTS)}; or the next"
        registry.command("layout", "NAME", meaning, self._choose, lambda: [*LAYOUTS, "next"])

    def _choose(self, name: str) -> str:
        names, name = list(LAYOUTS), name.lower()
        if name == "next":
            name = names[(names.index(self.name) + 1) % len(names)]
        if name not in names:
            raise SettingError(
                f"{name}: no such layout.{suggestion(name, names)} Give one of: {', '.join(names)}."
            )
        self.name, (panels, overlays) = name, LAYOUTS[name]
        for panel in {*PANELS, *REMEMBERED}:
            self._registry.variable(f"show.{panel}").set(panel in panels)
        for variable in self._registry.variables("overlay."):
            variable.set(variable.name.removeprefix("overlay.") in overlays)
        self._registry.find("keep")(["overlay"])
        self._docking.restore()
        return f"Layout: {name}"
