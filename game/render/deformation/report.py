"""Says what a tyre is touching, and why it is round or its rim is in an obstacle."""

import math
from collections.abc import Iterator

import numpy as np

from game.formats.mesh import Floats
from game.render.deformation.budget import BudgetSettings, Refusal
from game.render.deformation.dents import rim_of
from game.render.deformation.tyres import Tyres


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
    contacts = _in_use(tyres, index)
    if not contacts:
        if row.ground_group and not row.mask & row.ground_group:
            return "round: tyre.trace_mask or deformation.trace_mask leaves out what it is on."
        return "round: it touches nothing."
    shapes = ", ".join(_describe(*contact[1:4]) for contact in contacts)
    state = f"tier {row.tier}, {'awake' if row.tracing else 'asleep'}: {shapes}."
    push, profile = math.hypot(*row.push), row.profile
    if rim_of(row) == 0:
        return f"{state} No rim radius, so no push: set deformation.rim_radius_override."
    if row.wanted_push > profile.max_push:
        return f"{state} The push is at its limit: raise deformation.max_push."
    if row.wanted_push > push + 1e-6:
        return f"{state} This program has declined the push."
    if max(contact[1] for contact in contacts) + push >= profile.max_deflection - 1e-4:
        return f"{state} The dent is at its limit: raise deformation.max_deflection."
    return f"{state} Pushed {push * 1000:.0f} mm." if push else state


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
