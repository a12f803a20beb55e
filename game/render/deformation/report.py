"""Says what a tyre is touching, and why it is round or its rim is in an obstacle."""

import math
from collections.abc import Iterator

import numpy as np

from game.formats.mesh import Floats
from game.render.deformation.budget import BudgetSettings, Refusal
from game.render.deformation.push import rim_of
from game.render.deformation.state import Shortfall
from game.render.deformation.tyres import Tyres

_REMEMBERED = 60.0  # s for which a hit that fell short is still reported
_CAUSES = {
    Shortfall.NO_RIM: "No rim radius, so no push: set deformation.rim_radius_override.",
    Shortfall.DECLINED: "This program has declined the push.",
    Shortfall.PUSH_LIMIT: "The push is at its limit: raise deformation.max_push.",
    Shortfall.DENT_LIMIT: "The dent is at its limit: raise deformation.max_deflection.",
}


def contact_points(tyres: Tyres, index: int) -> Iterator[tuple[Floats, Floats]]:
    """Each contact's nose and normal, in the world."""
    row = tyres.rows[index]
    for angle, depth, _, _, tilt, *_ in _in_use(tyres, index):
        level = math.cos(tilt)
        towards = np.array([math.sin(angle) * level, math.sin(tilt), -math.cos(angle) * level])
        normal = -towards @ np.array(row.axes)
        yield np.add(row.hub, row.push) - normal * (row.radius * level - depth), normal


def explain(tyres: Tyres, index: int, settings: BudgetSettings) -> str:
    refusal, row = tyres.refusal(index), tyres.rows[index]
    if refusal is not Refusal.NONE:
        return "round: " + _refusals(settings)[refusal]
    sentences = [_touching(tyres, index)]
    if push := round(1000 * math.hypot(*row.push)):
        sentences.append(f"Pushed {push} mm.")
    shortfall = Shortfall.NO_RIM if rim_of(row) == 0 else Shortfall(row.shortfall)
    if shortfall:
        sentences.append(_CAUSES[shortfall])
    elif row.worst_shortfall and row.since_shortfall < _REMEMBERED:
        worst = Shortfall(row.worst_shortfall)
        harm = (
            "the tread sank in" if worst is Shortfall.DENT_LIMIT else "the rim's margin fell short"
        )
        when, size = f"{row.since_shortfall:.1f} s ago", f"{1000 * row.worst_size:.0f} mm"
        sentences.append(f"{when} {harm} by {size}. {_CAUSES[worst]}")
    if row.tier > 0:
        sentences.append(f"This tier can miss an obstacle: raise tyre.lod{row.tier}.")
    return " ".join(sentences)


def _touching(tyres: Tyres, index: int) -> str:
    row, contacts = tyres.rows[index], _in_use(tyres, index)
    if contacts:
        shapes = ", ".join(_describe(*contact[1:4]) for contact in contacts)
        return f"tier {row.tier}, {'awake' if row.tracing else 'asleep'}: {shapes}."
    if row.ground_group and not row.mask & row.ground_group:
        return "round: tyre.trace_mask or deformation.trace_mask leaves out what it is on."
    is_touching = row.shortfall or any(row.push)
    return "round: it has no room for a dent." if is_touching else "round: it touches nothing."


def _in_use(tyres: Tyres, index: int) -> list[list[float]]:
    return [contact for contact in tyres.buffers[index].tolist() if contact[7] > contact[6]]


def _describe(depth: float, radius: float, wrap: float) -> str:
    shape = f"a circle of {radius * 1000:.0f} mm" if radius else "an edge" if wrap else "a plane"
    return f"{max(depth, 0) * 1000:.0f} mm on {shape}"


def _refusals(settings: BudgetSettings) -> dict[Refusal, str]:
    return {
        Refusal.DISABLED: "deformation is disabled. Set tyre.enable on.",
        Refusal.NOT_THE_RIG: "tyre.scope is rig_only, and it is not on your rig.",
        Refusal.OUTSIDE_RADIUS: f"outside the radius. tyre.radius is {settings.radius:g} m.",
        Refusal.OVER_CAP: f"over the cap. tyre.max_wheels is {settings.max_wheels}.",
    }
