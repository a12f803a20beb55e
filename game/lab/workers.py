"""Runs tasks in this process, in several, or on a Dask cluster, with the same outcomes.

with Workers(jobs=4) as workers:
    outcomes = workers.run(tasks)
"""

import contextlib
import itertools
import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, ProcessPoolExecutor, wait
from concurrent.futures import Future as Promise
from pathlib import Path
from types import TracebackType
from typing import Any, Self, TypeVar

from game.lab.compiling import compile_with_progress
from game.lab.dask_cluster import cluster_executor
from game.lab.saved_runs import SavedRuns
from physics.settings import SettingError

Outcome = TypeVar("Outcome")

_LEAST_FOR_PROCESSES = 4  # tasks; a process takes about as long to start as two take to run
_MOST_IN_FLIGHT = 512  # tasks; a scheduler holds a copy of each, with its level
_GLANCE = 0.5  # s; Windows notices Ctrl-C only between waits


class Workers:
    """A task is a callable that pickles, needs none of the user's files, and makes its own world.

    With `resume`, each outcome is saved as it comes, until the `with` block ends without an error.
    """

    def __init__(self, jobs: int = 1, scheduler: str | None = None, resume: bool = False) -> None:
        self._jobs, self._scheduler = jobs, scheduler
        self._saved = SavedRuns() if resume else None
        self._executor: Executor | None = None
        self._stack = contextlib.ExitStack()
        self._has_compiled = False

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self._stack.__exit__(kind, error, None)
        if self._saved and not error:
            self._saved.discard()

    def has_saved(self, task: Callable[[], object]) -> bool:
        return bool(self._saved and self._saved.path_of(task).exists())

    def run(
        self,
        tasks: Sequence[Callable[[], Outcome]],
        on_done: Callable[[int, Outcome], Outcome] = lambda index, outcome: outcome,
    ) -> list[Outcome]:
        """The outcomes, in order. `on_done` gets each as it comes, and returns what to keep."""
        outcomes: dict[int, Outcome] = {}
        paths: list[Path] = [self._saved.path_of(task) for task in tasks] if self._saved else []
        for index, path in enumerate(paths):
            if self._saved and (outcome := self._saved.load(path)) is not None:
                outcomes[index] = on_done(index, outcome)
        left = {index: task for index, task in enumerate(tasks) if index not in outcomes}
        for index, outcome in self._as_completed(left):
            if self._saved:
                self._saved.save(paths[index], outcome)
            outcomes[index] = on_done(index, outcome)
        return [outcomes[index] for index in range(len(tasks))]

    def _as_completed(self, tasks: dict[int, Callable[[], Any]]) -> Iterator[tuple[int, Any]]:
        executor = self._executor_for(len(tasks)) if tasks else None
        if executor is None:
            yield from ((index, task()) for index, task in tasks.items())
            return
        waiting = iter(tasks.items())
        running: dict[Promise[Any], int] = {}
        while True:
            for index, task in itertools.islice(waiting, _MOST_IN_FLIGHT - len(running)):
                running[executor.submit(task)] = index
            if not running:
                return
            for future in wait(running, _GLANCE, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    def _executor_for(self, count: int) -> Executor | None:
        """None while this process is the quickest."""
        if self._executor is None and self._scheduler is not None:
            self._executor = self._stack.enter_context(cluster_executor(self._scheduler))
        if self._executor is None:
            if not self._has_compiled:
                compile_with_progress()
                self._has_compiled = True
            if self._jobs > 1 and count >= _LEAST_FOR_PROCESSES:
                self._executor = self._stack.enter_context(_processes(self._jobs))
        return self._executor


class _DeafPool(ProcessPoolExecutor):
    """Its workers never see Ctrl-C, even as they start: it is for this process to end them."""

    def __init__(self, count: int) -> None:
        ignore = signal.SIGINT, signal.SIG_IGN
        super().__init__(count, multiprocessing.get_context("spawn"), signal.signal, ignore)
        self._unstarted = count  # each submission can start one

    def submit(self, function: Callable[..., Any], /, *words: Any, **named: Any) -> Promise[Any]:
        may_start = self._unstarted > 0 and threading.current_thread() is threading.main_thread()
        self._unstarted -= 1
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if may_start else None
        try:
            return super().submit(function, *words, **named)
        finally:
            if handler is not None:
                signal.signal(signal.SIGINT, handler)


@contextlib.contextmanager
def _processes(count: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    pool = _DeafPool(min(count, 61) if sys.platform == "win32" else count)  # Windows' own limit
    try:
        yield pool
    except BaseException as error:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        if isinstance(error, BrokenExecutor):
            raise SettingError(
                "a worker process was ended, perhaps for lack of memory. Give the command again, "
                "with fewer --jobs, to resume."
            ) from None
        raise
    finally:
        pool.shutdown(cancel_futures=True)
