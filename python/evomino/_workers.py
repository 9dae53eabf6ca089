"""Carries the engine's tasks to an executor or a Dask cluster, and their answers back.

The engine sizes the tasks and puts the answers in order.
"""

from __future__ import annotations

import atexit
import logging
import os
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from ._task import Interest, RefusalError, build, play

if TYPE_CHECKING:
    from distributed import Client

    from ._native import Reply
    from ._scorers import Scorers

AnyExecutor: TypeAlias = "Executor | Client"

_log = logging.getLogger("evomino")
_RECOUNT_SECONDS = 2.0
# Dask blames a task for the deaths of its workers, though on preemptible nodes it is innocent.
# The bound ends a run whose task does kill them.
_RESUBMISSIONS = 10


class Workers(ABC):
    """Somewhere that tasks run. The engine calls this from threads of its own."""

    def __init__(self) -> None:
        self._play: Callable[[bytes, Interest], bytes] = partial(play, build())

    def carrying(self, scorers: Scorers) -> Self:
        """Send these along with every task, if there are any."""
        if scorers:
            self._play = partial(play, build(), scorers=scorers)
        return self

    @abstractmethod
    def slots(self) -> int:
        """How many tasks can run at once. It never waits."""

    @abstractmethod
    def _start(self, task: bytes, interest: Interest) -> Future[bytes]: ...

    def submit(self, task: bytes, reply: Reply) -> Callable[[], None]:
        """Start a task, and return a function that withdraws it."""
        interest = Interest()
        future = self._start(task, interest)
        future.add_done_callback(partial(_pass_on, reply))

        def withdraw() -> None:
            interest.lost = True
            future.cancel()

        return withdraw


def _pass_on(reply: Reply, future: Future[bytes]) -> None:
    if future.cancelled() or isinstance(future.exception(), CancelledError):
        reply.fail("a task was cancelled: its executor has shut down, or the scheduler is gone")
    elif isinstance(error := future.exception(), RefusalError):
        reply.fail(str(error))
    elif error is not None:
        reply.fail(f"a task failed: {type(error).__name__}: {error}")
    else:
        reply.answer(future.result())


class _Pool(Workers):
    def __init__(self, executor: Executor, slots: int | None) -> None:
        super().__init__()
        self._executor = executor
        # The standard pools know their size, though the interface has no word for it.
        self._slots: int = slots or getattr(executor, "_max_workers", None) or os.cpu_count() or 1

    def slots(self) -> int:
        return self._slots

    def _start(self, task: bytes, interest: Interest) -> Future[bytes]:
        return self._executor.submit(self._play, task, interest)


class _Dask(Workers):
    """Waits on the client's own event loop, so that no slow worker holds up another's answer."""

    def __init__(self, client: Any) -> None:
        super().__init__()
        if client.status != "running" or client.asynchronous:
            raise ValueError("`executor`: the Dask client must be connected, and not asynchronous")
        self._client = client
        self._slots: int = sum(client.nthreads().values())
        self._counted = time.monotonic()
        if self._slots == 0:
            _log.warning("The Dask cluster has no workers yet. Waiting for one.")

    def slots(self) -> int:
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            self._counted = time.monotonic()
            self._on_loop(self._recount())
        return self._slots

    async def _recount(self) -> None:
        self._slots = sum((await self._client.nthreads()).values())

    def _start(self, task: bytes, interest: Interest) -> Future[bytes]:
        from distributed import KilledWorker

        # Tasks are pure, but a shared key would tie one driver's fate to another's.
        submit = partial(self._client.submit, self._play, task, interest, pure=False)

        async def outcome(future: Any) -> Any:
            try:
                return await future
            finally:
                future.release()

        async def answer(future: Any) -> Any:
            for count in range(1, _RESUBMISSIONS + 1):
                try:
                    return await outcome(future)
                except KilledWorker:
                    message = "A task's workers died, so it is submitted again (%d of %d times)."
                    _log.warning(message, count, _RESUBMISSIONS)
                    future = submit()
            return await outcome(future)

        return self._on_loop(answer(submit()))

    def _on_loop(self, coroutine: Any) -> Future[Any]:
        import asyncio

        return asyncio.run_coroutine_threadsafe(coroutine, self._client.loop.asyncio_loop)


def workers_of(executor: AnyExecutor, slots: int | None) -> Workers:
    """The workers behind a caller's `executor`."""
    if isinstance(executor, Executor):
        if slots == 0:
            raise ValueError("`threads`: 0 is too few; the nearest valid value is 1")
        return _Pool(executor, slots)
    # Whoever has a client has imported Dask, and no one else should need it.
    distributed = sys.modules.get("distributed")
    if distributed and isinstance(executor, distributed.Client):
        if slots is not None:
            raise ValueError("`threads` cannot be used with a Dask client, which counts its own")
        return _Dask(executor)
    raise TypeError(
        f"`executor` must be a concurrent.futures.Executor or a Dask client, not {executor!r}"
    )


def connect(address: str) -> Workers:
    """The workers of the scheduler that has this address, or has written this scheduler file."""
    try:
        import distributed
    except ImportError:
        raise ValueError("Dask is not installed; install evomino with the extra [dask]") from None
    open_client: Any = distributed.Client
    if os.path.isfile(address):  # noqa: PTH113 - a long address is no error here
        where = {"scheduler_file": address}
    elif address.rpartition(":")[2].isdecimal():
        where = {"address": address}
    else:
        raise ValueError(f"`{address}` is neither an address like tcp://HOST:8786 nor a file")
    try:
        client = open_client(**where, set_as_default=False)
    except OSError as cause:
        raise RuntimeError(f"cannot reach the scheduler at {address}: {cause}") from None
    atexit.register(_close, client)
    return _Dask(client)


def _close(client: Any) -> None:
    # A client that has lost its scheduler would log a traceback under the command's own error.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    client.close()
