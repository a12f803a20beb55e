"""Results as one HTML page, with no scripts and nothing to fetch."""

from collections.abc import Iterable, Sequence
from html import escape

from game.lab.charts import svg_of
from game.lab.manoeuvres import MANOEUVRES
from game.lab.results import Plot
from game.lab.study import Study
from game.lab.tables import notes_of, rows_of

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Skidpad report 1">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff;
       max-width: 1290px; margin: 2em auto; padding: 0 1em }
h2 { margin: 1.6em 0 0; border-top: 1px solid #ccc; padding-top: .8em }
p { color: #555; margin: .3em 0 }
table { border-collapse: collapse; margin: 1em 0; font-variant-numeric: tabular-nums }
th, td { padding: .2em .9em; text-align: right; border-bottom: 1px solid #e4e4e4 }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
.passed { color: #00704f; font-weight: bold }
.failed { color: #b3261e; font-weight: bold }
svg { max-width: 100%; height: auto }
</style>"""


def as_html(study: Study) -> str:
    vehicles = ", ".join(dict.fromkeys(variant.vehicle for variant in study.variants))
    setup = study.variants[0].setup
    conditions = [
        f"material {setup.material}",
        *([f"trailer {setup.trailer}"] if setup.trailer else []),
        *([f"level {setup.level}"] if setup.level else []),
        *(f"{key} = {value}" for key, value in setup.changes.items() if key not in study.swept),
    ]
    sections = [
        section(
            name,
            MANOEUVRES[name].__doc__ or "",
            rows_of(study, name),
            notes_of(study, name),
            study.plots(name),
        )
        for name in study.results
    ]
    return page(f"Skidpad tests: {vehicles}", conditions, sections)


def page(title: str, conditions: Iterable[str], sections: Iterable[str]) -> str:
    top = f"<title>{escape(title)}</title>", f"<h1>{escape(title)}</h1>"
    return "\n".join([_HEAD, *top, _line("; ".join(conditions)), *sections, "</html>\n"])


def section(
    title: str,
    summary: str,
    table: Sequence[Sequence[str]],
    notes: Iterable[str] = (),
    plots: Iterable[Plot] = (),
) -> str:
    heading, *rows = table
    parts = [
        f"<h2>{escape(title)}</h2>",
        _line(summary),
        "<table>",
        "<tr>" + "".join(f"<th>{escape(cell)}</th>" for cell in ["", *heading[1:]]) + "</tr>",
        *("<tr>" + "".join(map(_cell, row)) + "</tr>" for row in rows),
        "</table>",
        *map(_line, notes),
        *(svg_of([plot]) for plot in plots),
    ]
    return "\n".join(parts)


def _line(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _cell(text: str) -> str:
    style = f' class="{text}"' if text in ("passed", "failed") else ""
    return f"<td{style}>{escape(text)}</td>"
