"""The `tyre.*` variables, and the command that explains a tyre's look."""

from collections.abc import Callable

import numpy as np

from game.console import values
from game.console.registry import Live
from game.render.deformation.budget import BudgetSettings
from game.render.deformation.report import explain
from game.render.deformation.tyres import Tyres
from game.session import Session


def declare(session: Session, drawn_tyres: Callable[[], Tyres]) -> Live[BudgetSettings]:
    """`drawn_tyres` gives them as they would be drawn now."""
    registry = session.console.registry
    budget = registry.declare("tyre", BudgetSettings)

    def why(vehicle: str = "0") -> str:
        tyres, car = drawn_tyres(), session.car
        vehicles = sorted(
            session.world.vehicles, key=lambda each: np.linalg.norm(each.position - car.position)
        )
        chosen = vehicles[values.count(vehicle, "VEHICLE", 0, len(vehicles) - 1)]
        return "\n".join(
            f"{chosen.spec.name} wheel {number}: {explain(tyres, index, budget.value)}"
            for number, index in enumerate(tyres.readout.wheel_indices[chosen])
        )

    meaning = "Say why each tyre looks as it does; vehicle 0 is yours, and 1 the nearest to it"
    registry.command("tyre.why", "[VEHICLE]", meaning, why)
    return budget
