"""Noting which files users' code reads, so that a result is not reused after one has changed.

Python's audit hook reports each file that is opened through Python, by whatever function.
"""

import hashlib
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from .user_source import is_users, library_folders

MISSING = "missing"
_SYSTEM_FOLDERS = ("/dev/", "/proc/", "/sys/")
_OWN_AFFAIRS = ("ludogen", "importlib._bootstrap", "_frozen_importlib", "linecache", "numba")
"""What these modules open is no data of the user's, even if it was the user's code that called."""
_READS_FOR_USERS = "ludogen.common.text"

_opened: dict[Path, dict[str, str | None]] = defaultdict(dict)
"""By module file: each path as it was given, and its digest when first read. None if written."""
_busy = threading.local()


@cache
def watch() -> frozenset[Path]:
    """Start to take notes. Return the files of users' modules that had run before that."""
    sys.addaudithook(_on_event)
    return frozenset(
        Path(namespace["__file__"]).resolve()
        for name, module in list(sys.modules.items())
        if name != "__main__" and isinstance(namespace := getattr(module, "__dict__", None), dict)
        if namespace.get("__file__") and is_users(namespace)
    )


def digest_of(path: str | Path) -> str:
    _busy.is_set = True
    try:
        if not Path(path).is_file():
            return MISSING
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return MISSING
    finally:
        _busy.is_set = False


def note(module: Path, path: str | Path) -> None:
    """Record that the module in this file has read another."""
    if str(path) not in _opened[module]:
        _opened[module][str(path)] = digest_of(path)


def read_by(modules: Iterable[Path]) -> dict[str, str]:
    """The digest of each file that these modules have read, unless they also write to it."""
    entries = [entry for module in modules for entry in list(_opened[module].items())]
    written = {path for path, digest in entries if digest is None}
    return {path: digest for path, digest in entries if digest and path not in written}


def any_changed(modules: Iterable[Path]) -> bool:
    """Whether a file that these modules have read is no longer as it was then."""
    return any(digest_of(path) != digest for path, digest in read_by(modules).items())


def forget(modules: Iterable[Path]) -> None:
    """Drop the notes on modules that are to run afresh."""
    for module in modules:
        _opened.pop(module, None)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or isinstance(arguments[0], int) or getattr(_busy, "is_set", False):
        return
    path, flags = os.fsdecode(arguments[0]), arguments[2]
    if path.startswith(_SYSTEM_FOLDERS + library_folders()):
        return
    for module in _callers(sys._getframe().f_back):  # noqa: SLF001
        if flags & (os.O_WRONLY | os.O_RDWR):
            _opened[module][path] = None
        else:
            note(module, path)


def _callers(frame: FrameType | None) -> set[Path]:
    """The files of the users' modules on whose behalf this frame opens a file."""
    callers, is_asked_for = set[Path](), False
    while frame:
        namespace, frame = frame.f_globals, frame.f_back
        name = str(namespace.get("__name__"))
        is_asked_for |= name == _READS_FOR_USERS
        if name.startswith(_OWN_AFFAIRS) and not is_asked_for:
            break
        if name != "__main__" and namespace.get("__file__") and is_users(namespace):
            callers.add(Path(namespace["__file__"]).resolve())
    return callers
