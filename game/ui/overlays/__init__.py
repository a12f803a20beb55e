"""The debug overlays. Each exists only while it is on, so one that is off costs nothing."""

from collections.abc import Callable
from functools import partial

from game.console import Registry, Variable
from game.session import Sandbox, Stopwatch
from game.ui.canvas import Canvas
from game.ui.overlays import chassis, contact, deformation, heat, linkage, powertrain, timing, tyres
from game.ui.overlays.ground import GroundColours, StaticWireframe, WithGround
from game.ui.overlays.sheet import Sheet
from game.ui.view import View
from physics.settings import Setting

Overlay = Callable[[Sheet], None]

# Name: (help, what makes one). They are drawn in this order.
OVERLAYS: dict[str, tuple[str, Callable[[], Overlay]]] = {
    "forces": ("Tyre forces as arrows", lambda: tyres.draw_forces),
    "friction_circles": (
        "Each tyre's force within its limit, and its trail",
        tyres.FrictionCircles,
    ),
    "slip_curves": ("The live slip point on each tyre's curves", lambda: tyres.draw_slip_curves),
    "heat": ("Temperatures across each tread, pressure and wear", lambda: heat.draw),
    "suspension": ("Suspension travel and wheel loads", lambda: chassis.draw_suspension),
    "linkage": ("Suspension points, instant centres and the roll axis", lambda: linkage.draw),
    "motion": ("Centre of mass, velocity and slip angle", lambda: chassis.draw_motion),
    "modes": ("Anchors, and what each wheel is doing", lambda: contact.draw_modes),
    "contacts": (
        "The ray from each hub to its contact, and the normal",
        lambda: contact.draw_contacts,
    ),
    "materials": ("The material under each wheel", lambda: contact.draw_materials),
    "ground": ("The ground coloured by material", GroundColours),
    "shapes": ("Collision shapes and skid points", StaticWireframe),
    "hitch": ("Hitch forces and angles", lambda: chassis.draw_hitches),
    "powertrain": ("Torque through the powertrain, and assists at work", lambda: powertrain.draw),
    "timing": ("Time per stage, substeps and solver iterations", lambda: timing.draw),
}


class Overlays:
    def __init__(
        self, registry: Registry, sandbox: Sandbox, view: View, stopwatch: Stopwatch
    ) -> None:
        self._sandbox, self._view, self._stopwatch = sandbox, view, stopwatch
        self._active: dict[str, Overlay] = {}
        for name, (meaning, _) in OVERLAYS.items():
            setting = Setting(False, meaning, kind=bool)
            is_on = partial(self._active.__contains__, name)
            switch = partial(self._switch, name)
            registry.add(Variable(f"overlay.{name}", setting, is_on, switch, True))
        self._tyres = registry.declare("tyre", deformation.TyreDebug)
        sandbox.after_level.append(self._restart)

    def draw(self, canvas: Canvas) -> None:
        if self._active or self._tyres.value.debug:
            sheet = Sheet(canvas, self._sandbox, self._view, self._stopwatch)
            deformation.draw(sheet, self._tyres.value.debug)
            for name in OVERLAYS:
                if name in self._active:
                    sheet.next_overlay()
                    self._active[name](sheet)
            sheet.finish()

    def close(self) -> None:
        for name in list(self._active):
            self._switch(name, False)

    def _switch(self, name: str, is_on: bool) -> None:
        old = self._active.pop(name, None)
        if isinstance(old, WithGround):
            old.close()
        if is_on:
            self._active[name] = OVERLAYS[name][1]()

    def _restart(self) -> None:
        for name in list(self._active):
            self._switch(name, True)
