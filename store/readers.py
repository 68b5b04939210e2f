"""The readers' lock, which stops compaction from deleting a file that a query is about to read.

It is a shared lock on the store's folder. It needs no write access, and ends with its process.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..common.errors import StoreError

WAIT_SECONDS = 20


def _lock(stack: ExitStack, store: Path, *, shared: bool) -> None:
    if sys.platform != "win32":  # it has no flock, but it never moves a folder with open files
        import fcntl

        descriptor = os.open(store, os.O_RDONLY)
        stack.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def reading(store: Path) -> Iterator[None]:
    """Hold the lock, so that no part of any run in the store is deleted meanwhile."""
    with ExitStack() as stack:
        with suppress(OSError):  # some network drives have no locks
            _lock(stack, store, shared=True)
        yield


@contextmanager
def without_readers(store: Path) -> Iterator[None]:
    """Keep readers waiting, once there are none. Raise StoreError if one stays too long."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        with ExitStack() as stack:
            try:
                _lock(stack, store, shared=False)
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise StoreError(
                        f"A query is reading {store}. Try again once it ends."
                    ) from None
                time.sleep(0.01)
                continue
            except OSError:  # some network drives have no locks
                pass
            yield
            return


def has_readers(store: Path) -> bool:
    """Whether any process holds the lock."""
    with ExitStack() as stack, suppress(OSError):
        try:
            _lock(stack, store, shared=False)
        except BlockingIOError:
            return True
    return False
