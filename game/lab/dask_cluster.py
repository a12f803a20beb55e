"""A Dask cluster as a `concurrent.futures.Executor`."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from typing import Any

from game.lab.saved_runs import code_digest
from physics.settings import SettingError

_CONNECTING = 10  # s
_RESUME = "Give the command again to resume."


class _SameCode(Executor):
    """Each task first checks that its worker has this code, as other code gives other results."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def submit(self, function: Callable[..., Any], /, *words: Any, **named: Any) -> Future[Any]:
        return self._executor.submit(_run, code_digest(), lambda: function(*words, **named))


def _run(digest: str, task: Callable[[], Any]) -> Any:
    if digest != code_digest():
        raise SettingError("--scheduler: a worker has another Skidpad. Install this one on each.")
    return task()


@contextlib.contextmanager
def cluster_executor(address: str) -> Iterator[Executor]:
    """The scheduler gives the tasks of a worker that dies to another."""
    try:
        import distributed
    except ImportError:
        raise SettingError("--scheduler: needs Dask. Install 'skidpad[dask]'.") from None
    dask: Any = distributed  # which has few annotations

    where = f"--scheduler: {address}"
    try:
        client = dask.Client(address, timeout=_CONNECTING, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SettingError(
            f"{where}: cannot be reached: {error}. Give the address that 'dask scheduler' prints, "
            "as tcp://HOST:8786."
        ) from None
    try:
        if not client.nthreads():
            print(f"Waiting for a worker: start 'dask worker {address}'.", file=sys.stderr)
        yield _SameCode(client.get_executor(pure=False))
    except dask.KilledWorker:
        raise SettingError(f"{where}: workers kept dying on one run. {_RESUME}") from None
    except (CancelledError, dask.comm.CommClosedError, dask.client.ClosedClientError):
        raise SettingError(f"{where}: the connection was lost. {_RESUME}") from None
    finally:
        client.close()
