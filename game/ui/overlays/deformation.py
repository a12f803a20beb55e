"""The tyre deformation's debug view: its counts, and each tyre's grant, hub and contacts."""

from dataclasses import dataclass

import numpy as np

from game.render.deformation.budget import Refusal
from game.render.deformation.report import contact_points
from game.ui import theme
from game.ui.overlays.sheet import Sheet
from physics.settings import setting

_YELLOW = theme.rgb(0xFFE94D)
_NORMAL_LENGTH = 0.18  # m
_MOST_MARKED = 48  # tyres, nearest first


@dataclass(frozen=True)
class TyreDebug:
    debug: int = setting(0, "Deformation's debug view: 0 off, 1 counts, 2 rays", "", 0, 2)


def draw(sheet: Sheet, level: int) -> None:
    if level >= 2:
        _draw_markers(sheet)
    if level >= 1:
        _draw_counts(sheet)


def _draw_counts(sheet: Sheet) -> None:
    counts = sheet.view.scene.tyres.counts()
    rows = [("Granted", counts.granted)]
    rows += [(f"Tier {tier}", count) for tier, count in enumerate(counts.by_tier)]
    rows += [("Asleep", counts.asleep), ("Rays", counts.rays)]
    sheet.table("Tyre deformation", [(name, str(count)) for name, count in rows])


def _draw_markers(sheet: Sheet) -> None:
    tyres = sheet.view.scene.tyres
    hubs = tyres.rows["hub"] + tyres.pushes
    on_screen = np.flatnonzero(tyres.rows["unseen_time"] == 0)
    nearest = on_screen[np.argsort(np.linalg.norm(hubs[on_screen] - sheet.eye, axis=1))]
    for index in nearest[:_MOST_MARKED].tolist():
        wheel, row, refusal = tyres.readout.wheels[index], tyres.rows[index], tyres.refusal(index)
        if refusal is not Refusal.NONE:
            sheet.label_wheel(wheel, refusal.name.lower().replace("_", " "), theme.DIM)
            continue
        for point, normal in contact_points(tyres, index):
            sheet.segment(point, point + normal * _NORMAL_LENGTH, _YELLOW)
            sheet.dot(point, theme.RED)
        sheet.dot(hubs[index], theme.GREEN if row.tracing else theme.BLUE)
        sheet.label_wheel(wheel, f"T{row.tier} granted")
