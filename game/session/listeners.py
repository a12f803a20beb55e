"""Lists of functions to call when something has happened."""

from collections.abc import Callable

Listeners = list[Callable[[], None]]


def notify(listeners: Listeners) -> None:
    for listener in listeners:
        listener()
