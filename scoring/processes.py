"""Worker processes for one problem whose plain Python cannot share the cores by threads."""

import pickle
from collections.abc import Callable, Sequence
from functools import cache
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

import cloudpickle

from ..common import user_code
from ..common.children import ONE_THREAD, Child, ChildDiedError
from ..common.errors import LudogenError
from ..common.user_code import CodeFile
from .workers import Threads, Waiting

Result = TypeVar("Result")


class Processes:
    """Each call's first argument is the problem or the game, of which every process has a copy."""

    def __init__(self, problem: object, file: CodeFile | None, count: int) -> None:
        # A process that runs the user's file itself can use what cannot be pickled by value, such
        # as a function under `functools.cache`.
        pickled = cloudpickle.dumps(problem) if file else user_code.pickled_by_value(problem)
        self._children, self._threads = (
            [Child(environment=ONE_THREAD) for _ in range(count)],
            Threads(count),
        )
        self._idle = SimpleQueue[Child]()
        for child in self._children:
            received = child.submit(_receive, file, pickled)
            received.add_done_callback(lambda _, child=child: self._idle.put(child))

    def count(self) -> int:
        return len(self._children)

    def _call_in_child(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        child = self._idle.get()
        try:
            return child.call(_call, function, arguments)
        except ChildDiedError:
            raise LudogenError(
                "A process that was scoring players died, perhaps for lack of memory. "
                "--threads 1 scores them in this process."
            ) from None
        finally:
            self._idle.put(child)

    def run(
        self, function: Callable[..., Result], calls: Sequence[tuple[Any, ...]], waiting: Waiting
    ) -> list[Result]:
        sent = [(function, arguments[1:]) for arguments in calls]
        results = self._threads.run(self._call_in_child, sent, waiting)
        for result, arguments in zip(results, calls, strict=True):
            if isinstance(result, _Failure):
                function(*arguments)  # it is pure, so this raises the same with a full traceback
                raise LudogenError(f"The problem failed, but only in another process: {result[0]}")
        return results

    def close(self) -> None:
        for child in self._children:
            child.stop()
        self._threads.close()


class _Failure(NamedTuple):
    message: str


# The rest runs in the workers.
_given: dict[str, Any] = {}


def _receive(file: CodeFile | None, pickled: bytes) -> None:
    _given.update(file=file, pickled=pickled)


@cache
def _problem() -> object:
    file = _given["file"]
    if file and user_code.fingerprint(file.reference) != file.fingerprint:  # which also runs it
        raise LudogenError("its file has changed since the run began")
    return pickle.loads(_given["pickled"])


def _call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        return function(_problem(), *arguments)
    except Exception as error:
        return _Failure(f"{type(error).__name__}: {error}")
