"""Child processes. Each is a fresh interpreter that runs one function, and ends with its parent.

`multiprocessing` would run the user's main script again in every child, or fork a process that has
threads. A child here imports only what its function needs.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from importlib import import_module
from queue import SimpleQueue
from typing import IO, Any

from .errors import LudogenError

NEW_OBJECTS_PER_COLLECTION = 50_000
"""Imports make so many objects that Python's usual 700 would slow the start of every process."""


class ChildDiedError(LudogenError):
    """A child process ended before it had answered a call."""


class Child:
    """A process that makes the calls that it is sent, one at a time."""

    NO_LOG = subprocess.DEVNULL

    def __init__(
        self, *, environment: Mapping[str, str] = {}, log: IO[bytes] | int | None = None
    ) -> None:
        """What it prints goes to `log`, or else to this process's standard error."""
        # In a session of its own it misses Ctrl-C, which is for the parent to act on.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env=os.environ | environment,
            start_new_session=True,
        )
        self._lock = threading.Lock()
        self._path = [each for each in sys.path if isinstance(each, str)]

    def is_alive(self) -> bool:
        return self.process.poll() is None

    def call(self, function: Callable[..., Any] | str, *arguments: Any) -> Any:
        """What the function returns there. It may be named as `module:function`.

        An error there is raised here. One that is not Ludogen's own comes as a LudogenError.
        """
        assert self.process.stdin and self.process.stdout
        message = self._path, pickle.dumps((function, arguments))
        with self._lock:
            try:
                pickle.dump(message, self.process.stdin)
                self.process.stdin.flush()
                result, error = pickle.load(self.process.stdout)
            except (OSError, ValueError, EOFError, pickle.UnpicklingError):
                self.process.kill()
                self.process.wait()
                raise ChildDiedError("Its process ended before it could answer.") from None
            except BaseException:
                self.process.kill()  # or the next call would read this one's reply
                raise
        if error:
            raise error
        return result

    def submit(self, function: Callable[..., Any] | str, *arguments: Any) -> Future[Any]:
        """Start a `call`, without waiting for it."""
        future = Future[Any]()
        call = partial(self.call, function, *arguments)
        threading.Thread(target=fulfil, args=(future, call), daemon=True).start()
        return future

    def stop(self, seconds: float = 0) -> None:
        """End the process. It has this long to act on SIGTERM, before it is killed."""
        if seconds:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(seconds)
        self.process.kill()
        with self._lock, suppress(OSError), self.process:
            pass  # leaving the block closes the pipes, and waits


def fulfil(future: Future[Any], call: Callable[[], Any]) -> None:
    """Make the call and give the future its outcome, unless the future was cancelled."""
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)


def _answer_calls() -> None:
    # The pipes are kept from the code that runs here, which may print or read its input.
    calls, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting = SimpleQueue[tuple[list[str], bytes]]()

    def listen() -> None:
        try:
            while True:
                waiting.put(pickle.load(calls))
        finally:
            os._exit(0)  # the pipe has closed, so the parent is gone

    threading.Thread(target=listen, daemon=True).start()
    while True:
        path, call = waiting.get()
        sys.path += [each for each in path if each not in sys.path]
        replies.write(_reply_to(call))
        replies.flush()


def _reply_to(call: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(call)
        if isinstance(function, str):
            module, name = function.split(":")
            function = getattr(import_module(module), name)
        return pickle.dumps((function(*arguments), None))
    except Exception as error:  # only Ludogen's own errors are sure to survive pickling
        is_ours = isinstance(error, LudogenError)
        sent = error if is_ours else LudogenError(f"{type(error).__name__}: {error}")
        return pickle.dumps((None, sent))


if __name__ == "__main__":
    gc.set_threshold(NEW_OBJECTS_PER_COLLECTION)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no sessions
    try:
        _answer_calls()
    finally:
        os._exit(1)  # an orderly exit would wait for any thread that is inside a kernel
