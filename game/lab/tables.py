"""A study's results as a table for a terminal, and as JSON."""

import json
import math

from game.lab.results import Verdict
from game.lab.study import Study

JSON_VERSION = 1


def shown(value: float | None) -> str:
    """Three significant figures or so, and never an exponent."""
    if value is None:
        return "-"
    decimals = 3 if abs(value) < 1 else 2 if abs(value) < 10 else 1
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    return "".join(each if each.isprintable() else "?" for each in text)


def rows_of(study: Study, manoeuvre: str) -> list[list[str]]:
    """A heading, then a row for each figure; in a sweep, a row for each variant."""
    figures, results = study.figure_rows(manoeuvre), study.results[manoeuvre]
    rows = [[figure.label, figure.unit, *map(shown, values)] for figure, values in figures]
    if any(result.verdict is not Verdict.MEASURED for result in results):
        rows.append(["verdict", "", *(result.verdict.value for result in results)])
    if not study.sweep:
        return [[manoeuvre, "", *(variant.vehicle for variant in study.variants)], *rows]
    columns = [
        [manoeuvre, *(variant.vehicle for variant in study.variants)],
        [study.sweep.key, *(f"{variant.value:.6g}" for variant in study.variants)],
        *([", ".join(filter(None, row[:2])), *row[2:]] for row in rows),
    ]
    return [list(row) for row in zip(*columns, strict=True)]


def notes_of(study: Study, manoeuvre: str) -> list[str]:
    pairs = zip(study.variants, study.results[manoeuvre], strict=True)
    return [f"{variant.label}: {result.note}." for variant, result in pairs if result.note]


def as_text(study: Study) -> str:
    blocks = []
    for manoeuvre in study.results:
        rows = [list(map(printable, row)) for row in rows_of(study, manoeuvre)]
        for row in rows[1:]:
            row[0] = f"  {row[0]}"
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        if not study.sweep:
            widths = [max(widths[0], 28), max(widths[1], 5), *(max(w, 8) for w in widths[2:])]
        words = 1 if study.sweep else 2
        lines = [
            "  ".join(
                cell.ljust(width) if index < words else cell.rjust(width)
                for index, (cell, width) in enumerate(zip(row, widths, strict=True))
            )
            for row in rows
        ]
        blocks.append("\n".join(lines + [f"  {printable(n)}" for n in notes_of(study, manoeuvre)]))
    return "\n\n".join(blocks)


def as_json(study: Study) -> str:
    runs = [
        {
            "manoeuvre": manoeuvre,
            "vehicle": variant.vehicle,
            "material": variant.setup.material,
            "trailer": variant.setup.trailer,
            "set": dict(variant.setup.changes),
            "verdict": result.verdict.value,
            "note": result.note,
            "figures": {
                each.name: {"value": _finite(each.value), "unit": each.unit}
                for each in result.figures
            },
        }
        for manoeuvre, results in study.results.items()
        for variant, result in zip(study.variants, results, strict=True)
    ]
    swept = study.sweep and study.sweep.key
    return json.dumps({"version": JSON_VERSION, "sweep": swept, "runs": runs}, indent=2)


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
