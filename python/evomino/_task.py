"""What a worker does with a task."""

import functools
import sys
from dataclasses import dataclass

from . import _native
from ._scorers import Scorers


class RefusalError(RuntimeError):
    """The worker is another build than the driver, and might give other results."""


@dataclass
class Interest:
    """Whether a task's answer is still wanted. Only a worker in the same process sees it end."""

    lost: bool = False


@functools.cache
def build() -> str:
    """What the driver and its workers must agree on."""
    return f"evomino {_native.VERSION} with signature {_native.signature()}"


# Every version must keep this function's name, place and first argument, to be able to refuse.
def play(driver: str, task: bytes, interest: Interest, scorers: Scorers | None = None) -> bytes:
    """Answer a task. A game can last days, so give up once no one waits for it."""
    if driver != build():
        raise RefusalError(
            f"a worker is refused: it has {build()}, and the driver has {driver}; "
            "install the same build on every machine"
        )

    def watch(*_status: object) -> None:
        if interest.lost or _is_cancelled_by_dask():
            raise RuntimeError("the task was withdrawn")

    return _native.Call(1, None, watch, None, scorers).work(task)


def _is_cancelled_by_dask() -> bool:
    """Dask cannot stop a running task. It only marks it, and has no public way to ask."""
    distributed = sys.modules.get("distributed")
    try:
        worker = distributed and distributed.get_worker()
        return bool(worker and worker.state.tasks[worker.get_current_task()].state == "cancelled")
    except (AttributeError, KeyError, ValueError):
        return False
