"""A study's results as a table for a terminal, and as JSON."""

import json
import math
from collections.abc import Sequence

from game.lab.results import Verdict
from game.lab.study import Study

JSON_VERSION = 1


def shown(value: float | None, decimals: int | None = None) -> str:
    """By default three significant figures or so, and never an exponent."""
    if value is None:
        return "-"
    if decimals is None:
        decimals = 3 if abs(value) < 1 else 2 if abs(value) < 10 else 1
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    return "".join(each if each.isprintable() else "?" for each in text)


def rows_of(study: Study, manoeuvre: str) -> list[list[str]]:
    """A heading, then a row for each figure; in a sweep, a row for each variant."""
    figures, results = study.figure_rows(manoeuvre), study.results[manoeuvre]
    rows = [
        [figure.label, figure.unit, *(shown(value, figure.decimals) for value in values)]
        for figure, values in figures
    ]
    if any(result.verdict is not Verdict.MEASURED for result in results):
        rows.append(["verdict", "", *(result.verdict.value for result in results)])
    if not study.sweeps:
        return [[manoeuvre, "", *(variant.vehicle for variant in study.variants)], *rows]
    columns = [
        [manoeuvre, *(variant.vehicle for variant in study.variants)],
        *(
            [key, *(f"{variant.values[index]:.6g}" for variant in study.variants)]
            for index, key in enumerate(study.swept)
        ),
        *([", ".join(filter(None, row[:2])), *row[2:]] for row in rows),
    ]
    return [list(row) for row in zip(*columns, strict=True)]


def notes_of(study: Study, manoeuvre: str) -> list[str]:
    pairs = zip(study.variants, study.results[manoeuvre], strict=True)
    return [f"{variant.label}: {result.note}." for variant, result in pairs if result.note]


def aligned(rows: Sequence[Sequence[str]], words: int = 1, least: Sequence[int] = ()) -> str:
    """A heading over indented rows. The first `words` columns are set left, and the rest right.

    `least` gives the least widths of the first columns.
    """
    cells = [list(map(printable, row)) for row in rows]
    for row in cells[1:]:
        row[0] = f"  {row[0]}"
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    widths[: len(least)] = map(max, widths, least)
    return "\n".join(
        "  ".join(
            cell.ljust(width) if index < words else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in cells
    )


def as_text(study: Study) -> str:
    blocks, least = [], [28, 5, *[8] * len(study.variants)]
    for manoeuvre in study.results:
        rows = rows_of(study, manoeuvre)
        table = aligned(rows) if study.sweeps else aligned(rows, 2, least)
        blocks.append("\n  ".join([table, *map(printable, notes_of(study, manoeuvre))]))
    return "\n\n".join(blocks)


def as_json(study: Study) -> str:
    runs = [
        {
            "manoeuvre": manoeuvre,
            "vehicle": variant.vehicle,
            "material": variant.setup.material,
            "trailer": variant.setup.trailer,
            "level": variant.setup.level,
            "set": dict(variant.setup.changes),
            "verdict": result.verdict.value,
            "note": result.note,
            "figures": {
                each.name: {"value": finite(each.value), "unit": each.unit}
                for each in result.figures
            },
        }
        for manoeuvre, results in study.results.items()
        for variant, result in zip(study.variants, results, strict=True)
    ]
    sweeps = {"sweep": next(iter(study.swept), None), "sweeps": study.swept}
    return json.dumps({"version": JSON_VERSION, **sweeps, "runs": runs}, indent=2)


def finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
