"""What has changed since the last run of a guided test."""

import contextlib
from collections.abc import Iterator, Sequence

from game.qa.records import Detail, Run

_NAMED = 5  # of the stations that share a change
NOTABLE = 0.02  # the share by which a measured value must move


def changes_since(earlier: Sequence[Run], run: Run) -> Iterator[str]:
    """`earlier` are oldest first. A station is compared with the last run that had it."""
    for key in ("version", "system", "renderer", "level"):
        old, new = (getattr(each.conditions, key) for each in (earlier[-1], run))
        if old and new and old != new:
            yield f"The {key} was {old}, and is {new}."
    stations: dict[str, list[str]] = {}  # by what changed at them
    for name, result in run.results.items():
        before = next((each for each in reversed(earlier) if name in each.results), None)
        if before is None:
            yield f"{name}: not tested before, now {result.verdict}."
            continue
        if before.results[name].verdict != result.verdict:
            yield f"{name}: was {before.results[name].verdict}, now {result.verdict}."
        if name in before.details and name in run.details:
            for change in _between(before.details[name], run.details[name]):
                stations.setdefault(change, []).append(name)
    for change, names in stations.items():
        more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
        yield f"{', '.join(names[:_NAMED])}{more}: {change}"


def _between(old: Detail, new: Detail) -> Iterator[str]:
    if old.vehicle != new.vehicle:
        yield f"the vehicle was {old.vehicle}, now {new.vehicle}."
    yield from (f"now with {each}." for each in new.settings if each not in old.settings)
    yield from (f"no longer with {each}." for each in old.settings if each not in new.settings)
    measured = {(leg, name): rest for leg, name, *rest in old.checks}
    for leg, name, value, limits, passed in new.checks:
        if (leg, name) in measured:
            old_value, old_limits, had_passed = measured[leg, name]
            if passed != had_passed or _has_moved(str(old_value), value):
                yield f"leg {leg}, {name} was {old_value}, now {value}."
            if limits != old_limits:
                yield f"leg {leg}, the limits of {name} were {old_limits}, now {limits}."


def _has_moved(old: str, new: str) -> bool:
    with contextlib.suppress(ValueError):  # a word
        return abs(float(new) - float(old)) > NOTABLE * abs(float(old)) + 1e-3
    return old != new
