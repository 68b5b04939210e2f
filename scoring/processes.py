"""Worker processes, for plain Python that cannot share the cores by threads.

This process is one of the workers, and the others join in as they become ready. So starting them
delays nothing.
"""

import io
import pickle
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import partial
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

import cloudpickle
import numpy as np

from ..common import user_code
from ..common.children import Child, ChildDiedError
from ..common.errors import LudogenError
from ..common.threads import limiting_variables
from ..common.user_code import CodeFile
from .pickling import pickled_by_value
from .workers import Threads, Waiting

Result = TypeVar("Result")


class KnownCall(NamedTuple):
    """A call whose result another process has to repeat, before it is given any work.

    It would not, if this program had changed a module that the other imports afresh.
    """

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    result: Any


class Processes:
    def __init__(
        self,
        count: int,
        *,
        name: str,
        shared: Sequence[object],
        files: Sequence[CodeFile],
        known: KnownCall,
    ) -> None:
        """Each process gets its copy of what is `shared` once, and not with every call.

        It runs the user's `files`, if there are any. `name` is for a warning.
        """
        self._name, self._shared, self._threads = name, shared, Threads(count)
        self._children, self._failure, self._has_warned = list[Child](), "", False
        self._starts: list[Future[None]] = []
        self._idle = SimpleQueue[Child | None]()
        self._idle.put(None)  # this process
        try:
            pickled = cloudpickle.dumps(shared) if files else pickled_by_value(shared)
        except Exception as error:  # each way in which pickling fails has its own
            self._failure = str(error)
            for _ in range(count - 1):  # threads may still be of some use
                self._idle.put(None)
            return
        self._children = [Child(environment=limiting_variables(1)) for _ in range(count - 1)]
        for child in self._children:
            self._starts.append(child.submit(_start, files, pickled, self._message(known)))
            self._starts[-1].add_done_callback(partial(self._take_on, child))

    def wait_until_ready(self) -> None:
        wait(self._starts)

    def _take_on(self, child: Child, started: Future[None]) -> None:
        if error := started.exception():
            self._failure = str(error)
        else:
            self._idle.put(child)

    def count(self) -> int:
        return 1 if self._failure else 1 + len(self._children)

    def _message(self, value: object) -> bytes:
        """The value, with a number in place of each shared object in it."""
        places = {id(each): place for place, each in enumerate(self._shared)}

        class Pickler(pickle.Pickler):
            def persistent_id(self, obj: object) -> int | None:
                return places.get(id(obj))

        Pickler(buffer := io.BytesIO()).dump(value)
        return buffer.getvalue()

    def _call_anywhere(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> "_Reply":
        child = self._idle.get()
        try:
            if child is None:
                return _Reply(function(*arguments))
            return child.call(_call, self._message((function, arguments)))
        except ChildDiedError:
            raise LudogenError(
                "A process that was playing games died, perhaps for lack of memory. "
                "--threads 1 plays them in this process."
            ) from None
        finally:
            self._idle.put(child)

    def run(
        self, function: Callable[..., Result], calls: Sequence[tuple[Any, ...]], waiting: Waiting
    ) -> list[Result]:
        if self._failure and not self._has_warned:
            self._has_warned = True
            warnings.warn(f"{self._name} runs on one core. {self._failure}", stacklevel=2)
        replies = self._threads.run(self._call_anywhere, [(function, c) for c in calls], waiting)
        for reply, arguments in zip(replies, calls, strict=True):
            if reply.failure:
                function(*arguments)  # it is pure, so this raises the same with a full traceback
                raise LudogenError(f"{self._name} failed only in another process: {reply.failure}")
            for warning in reply.warnings:
                warnings.warn(warning, stacklevel=1)
        return [reply.result for reply in replies]

    def close(self) -> None:
        for child in self._children:
            child.stop()
        self._threads.close()


class _Reply(NamedTuple):
    result: Any
    warnings: Sequence[str] = ()
    failure: str | None = None


# The rest runs in the other processes.
_shared: list[object] = []


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, pid: int) -> object:
        return _shared[pid]


def _start(files: Sequence[CodeFile], pickled: bytes, message: bytes) -> None:
    warnings.simplefilter("ignore")  # the parent has given these
    for file in files:
        if user_code.fingerprint(file.reference) != file.fingerprint:  # which also runs it
            raise LudogenError(f"{file.reference} has changed since the job began.")
    _shared.extend(pickle.loads(pickled))
    known = _Unpickler(io.BytesIO(message)).load()
    try:
        np.testing.assert_equal(known.function(*known.arguments), known.result)
    except AssertionError:
        raise LudogenError("It gives other results in another process.") from None


def _call(message: bytes) -> _Reply:
    function, arguments = _Unpickler(io.BytesIO(message)).load()
    try:
        with warnings.catch_warnings(record=True, action="default", category=UserWarning) as given:
            result = function(*arguments)
    except Exception as error:
        return _Reply(None, failure=f"{type(error).__name__}: {error}")
    return _Reply(result, [str(each.message) for each in given])
