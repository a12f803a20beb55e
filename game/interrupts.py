"""Makes Ctrl-C, and a request to terminate, end a command wherever they land."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_RETRY = 0.02  # s


@contextmanager
def surely_interrupted() -> Iterator[None]:
    """Either signal leaves the block as `KeyboardInterrupt`, with every `finally` run.

    Python drops an exception that is raised in a callback from C, as the compiler makes, and a
    library may turn one into an error of its own, as imports do.
    """
    was_signalled, report_dropped = False, sys.unraisablehook
    retries: list[threading.Timer] = []

    def interrupt(*_: object) -> None:
        nonlocal was_signalled
        was_signalled = True
        raise KeyboardInterrupt

    def try_again(dropped: Any) -> None:
        if dropped.exc_type is KeyboardInterrupt:
            retries.append(threading.Timer(_RETRY, _thread.interrupt_main))
            retries[-1].start()
        else:
            report_dropped(dropped)

    if threading.current_thread() is not threading.main_thread():  # where no signal arrives
        yield
        return
    handlers = {each: signal.signal(each, interrupt) for each in (signal.SIGINT, signal.SIGTERM)}
    sys.unraisablehook = try_again
    try:
        yield
    except Exception:
        if was_signalled:
            raise KeyboardInterrupt from None
        raise
    finally:
        for retry in retries:
            retry.cancel()
        sys.unraisablehook = report_dropped
        for each, handler in handlers.items():
            signal.signal(each, handler)
