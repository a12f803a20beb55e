"""The `tyre.*` variables, and the command that explains a tyre's look."""

from collections.abc import Callable

import numpy as np

import physics
from game.console import values
from game.console.registry import Live, Registry
from game.render.deformation.budget import BudgetSettings
from game.render.deformation.report import explain
from game.render.deformation.tyres import Tyres


def declare(
    registry: Registry, driven: Callable[[], physics.Vehicle], drawn_tyres: Callable[[], Tyres]
) -> Live[BudgetSettings]:
    """`drawn_tyres` gives the tyres as they would be drawn now."""
    budget = registry.declare("tyre", BudgetSettings)

    def why(vehicle: str = "0") -> str:
        tyres, car = drawn_tyres(), driven()
        vehicles = sorted(
            car.world.vehicles, key=lambda each: np.linalg.norm(each.position - car.position)
        )
        chosen = vehicles[values.count(vehicle, "VEHICLE", 0, len(vehicles) - 1)]
        return "\n".join(
            f"{chosen.spec.name} wheel {number}: {explain(tyres, index, budget.value)}"
            for number, index in enumerate(tyres.readout.wheel_indices[chosen])
        )

    meaning = "Say why each tyre looks as it does; vehicle 0 is yours, and 1 the nearest to it"
    registry.command("tyre.why", "[VEHICLE]", meaning, why)
    return budget
