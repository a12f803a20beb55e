"""A study's results as one HTML page, with no scripts and nothing to fetch."""

from html import escape

from game.lab.charts import svg_of
from game.lab.manoeuvres import MANOEUVRES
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
    title, setup = escape(f"Skidpad tests: {vehicles}"), study.variants[0].setup
    swept = study.sweep and study.sweep.key
    conditions = [
        f"material {setup.material}",
        *([f"trailer {setup.trailer}"] if setup.trailer else []),
        *(f"{key} = {value}" for key, value in setup.changes.items() if key != swept),
    ]
    parts = [_HEAD, f"<title>{title}</title>", f"<h1>{title}</h1>", _line("; ".join(conditions))]
    for name in study.results:
        heading, *rows = rows_of(study, name)
        parts += [
            f"<h2>{name}</h2>",
            _line(MANOEUVRES[name].__doc__ or ""),
            "<table>",
            "<tr>" + "".join(f"<th>{escape(cell)}</th>" for cell in ["", *heading[1:]]) + "</tr>",
            *("<tr>" + "".join(map(_cell, row)) + "</tr>" for row in rows),
            "</table>",
            *map(_line, notes_of(study, name)),
            *(svg_of([plot]) for plot in study.plots(name)),
        ]
    return "\n".join([*parts, "</html>\n"])


def _line(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _cell(text: str) -> str:
    style = f' class="{text}"' if text in ("passed", "failed") else ""
    return f"<td{style}>{escape(text)}</td>"
