"""The page that shows a run of a guided test. Whatever a user wrote goes through `escape`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from urllib.parse import quote

from game.level import Level
from game.qa.comparison import changes_since
from game.qa.records import Bug, Conditions, Detail, Result, Run

BUGS = "bugs"  # the folder of their pictures and replays

_UNTESTED = Result("not tested", "", "")
_TOTALS = {"fail": "failed", "skip": "skipped", "pass": "passed", "not tested": "not tested"}
_STYLE = (
    "body{font:15px/1.4 sans-serif;margin:2em auto;padding:0 1em;max-width:90em;color:#1c2026}"
    "table{border-collapse:collapse}td,th{padding:.5em;vertical-align:top;text-align:left}"
    ".list{width:100%}.list>tbody>tr{border-top:1px solid #ccd}img{width:24em;max-width:30vw}"
    ".list>tbody>tr>td:first-child{width:22%}.facts td,.facts th,.values td,.values th"
    "{padding:.1em .8em .1em 0}.values{font-size:90%;white-space:nowrap}small{color:#567}"
    "code{user-select:all;overflow-wrap:anywhere}.pass{color:#18794e}.fail{color:#c62828}"
)


def page_of(level: Level, run: Run, earlier: Mapping[str, Run], root: str = "") -> str:
    """`earlier` are by their folders, oldest first. `root` leads to the level's folder."""
    results = dict.fromkeys([*level.stations, *run.notes], _UNTESTED) | run.results
    ranks = {verdict: rank for rank, verdict in enumerate(_TOTALS)}
    names = sorted(results, key=lambda name: ranks.get(results[name].verdict, 0))
    title = escape(f"Guided test of {level.name}")
    lines = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>',
        f"<style>{_STYLE}</style>\n<h1>{title}</h1>\n<p>{_totals(results.values(), run)}</p>",
        *_facts(run),
    ]
    if earlier:
        changes = list(changes_since(list(earlier.values()), run)) or ["Nothing has changed."]
        lines += ["<h2>Since the last run</h2>", _list(map(escape, changes))]
    if run.bugs:
        rows = (_bug(bug, root) for bug in run.bugs)
        lines += ['<h2>Bugs</h2>\n<table class="list">', *rows, "</table>"]
    if names:
        rows = (_station(level, name, results[name], run) for name in names)
        lines += ['<h2>Stations</h2>\n<table class="list">', *rows, "</table>"]
    if earlier:
        links = (
            f'<a href="{root}{name}/report.html">{escape(each.conditions.date or name)}</a>: '
            + _totals(each.results.values(), each)
            for name, each in reversed(list(earlier.items()))
        )
        lines += ["<h2>Earlier runs</h2>", _list(links)]
    return "\n".join(lines) + "\n"


def _totals(results: Iterable[Result], run: Run) -> str:
    counts = Counter(result.verdict for result in results)
    totals = [
        f'<span class="{each}">{counts[each]} {done}</span>' for each, done in _TOTALS.items()
    ]
    broken = sum(not all(check[-1] for check in each.checks) for each in run.details.values())
    return f"{', '.join(totals)}. Bugs: {len(run.bugs)}. Scripted drives outside limits: {broken}."


def _facts(run: Run) -> Iterator[str]:
    began, made = run.conditions, [*run.details.values(), *run.bugs]
    last = max((each.date for each in made), default=began.date)
    facts = {
        "Date": began.date if last == began.date else f"{began.date} to {last}",
        **{
            key.capitalize(): ", ".join(dict.fromkeys(getattr(each, key) for each in made))
            for key in ("version", "system", "renderer", "level", "vehicle")
        },
        "Changed settings": "; ".join(_shared_settings(run)) or "none" * bool(made),
    }
    yield '<table class="facts">'
    yield from (f"<tr><th>{key}<td>{escape(text or 'not recorded')}" for key, text in facts.items())
    yield "</table>"


def _shared_settings(run: Run) -> list[str]:
    """Those that held all through. The rest are given where they did."""
    made: list[Conditions] = [*run.details.values(), *run.bugs]
    return [each for each in run.conditions.settings if all(each in m.settings for m in made)]


def _station(level: Level, name: str, result: Result, run: Run) -> str:
    station, detail = level.stations.get(name), run.details.get(name)
    task = f"{station.instruction} {station.look_for}" if station else "No longer in the level."
    notes = filter(None, (result.note, run.notes.get(name)))
    verdict, note = escape(result.verdict), "<br>".join(map(escape, notes))
    return (
        f'<tr><td><b>{escape(name)}</b><br>{escape(task)}<td class="{verdict}">{verdict}<td>{note}'
        f"<td>{_detail(detail, _shared_settings(run)) if detail else ''}"
        f"<td>{_image('', result.picture)}"
    )


def _detail(detail: Detail, shared: list[str]) -> str:
    rows = "".join(
        f'<tr class="{"pass" if passed else "fail"}"><td>{leg}<td>{escape(name)}'
        f"<td>{escape(value)}<td>{escape(limits)}<td>{'' if passed else 'outside'}"
        for leg, name, value, limits, passed in detail.checks
    )
    heads = "<tr><th>leg<th>scripted drive<th>measured<th>limits"
    faults = "".join(f'<p class="fail">{escape(each)}</p>' for each in detail.faults)
    remarks = [detail.vehicle, *(each for each in detail.settings if each not in shared)]
    remarks += [f"Before: {each}" for each in detail.earlier]
    table = f'<table class="values">{heads}{rows}</table>' if rows else ""
    return f"{table}{faults}<small>{'<br>'.join(map(escape, remarks))}</small>"


def _bug(bug: Bug, root: str) -> str:
    remarks = [bug.date, bug.place, bug.vehicle, *bug.settings]
    elsewhere = f"On another machine, in the folder that holds {BUGS}/:<br><code>"
    elsewhere += f"{escape(bug.relative_command)}</code><br>"
    return (
        f"<tr><td><strong>{escape(bug.note or 'No note')}</strong>"
        f"<td><code>{escape(bug.command)}</code><br><small>"
        f"{elsewhere if bug.relative_command else ''}{'<br>'.join(map(escape, remarks))}"
        f"</small><td>{_image(f'{root}{BUGS}/', bug.picture)}"
    )


def _image(folder: str, name: str) -> str:
    address = folder + quote(name, safe="")
    return f'<a href="{address}"><img src="{address}" alt="Picture"></a>' if name else ""


def _list(items: Iterable[str]) -> str:
    return "<ul>\n" + "".join(f"<li>{item}\n" for item in items) + "</ul>"
