"""How every game's kernels are compiled."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import config
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.extending import intrinsic

from ..data import FOLDER

Function = TypeVar("Function", bound=Callable[..., Any])

SHARED_SOURCES = ("compiling.py", "luck.py", "learning/nets.py")
"""The files outside a game's folder that hold compiled code."""

# Numba's options for the functions that only kernels call. Without Numba's runtime (`_nrt`), they
# cannot allocate or return an array, but they skip its atomic reference counts, which would cost
# more than the work itself.
_INNER: dict[str, Any] = {
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "_nrt": False,
}

as_int64: Callable[[Any], int] = cast(Any, np.int64)
"""Widens a number in a kernel. There, `int(x)` would keep the narrow type of `x`."""


class _Cache(FunctionCache):
    """Numba's cache, with two changes. It has no public hook for them, so a test watches these."""

    def __init__(self, function: Callable[..., Any], game_folder: Path) -> None:
        super().__init__(function)
        # Numba checks only the kernel's own file, and would miss a change to a function that is
        # inlined from another.
        self._cache_file._source_stamp = _source_checksum(game_folder)  # noqa: SLF001

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba's own first imports its whole compiler, which takes half a second."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel(function: Function) -> Function:
    """Compile once, cache on disk, and release the GIL so that threads run side by side."""
    options: dict[str, Any] = {"no_cfunc_wrapper": True, "error_model": "numpy", "_nrt": True}
    compiled: Any = numba.njit(nogil=True, **options)(function)
    if not config.DISABLE_JIT:  # pyright: ignore[reportAttributeAccessIssue]
        folder = Path(function.__code__.co_filename).parent
        compiled._cache = _Cache(function, folder.parent if folder.name == "kernels" else folder)  # noqa: SLF001
    return cast(Function, compiled)


@cache
def _source_checksum(game_folder: Path) -> int:
    """A checksum of all that a game's kernels may be compiled from.

    Numba freezes the tables that a kernel reads from its module, such as the dominoes.
    """
    shared = [Path(__file__).parent / name for name in SHARED_SOURCES]
    sources = [*shared, *sorted(FOLDER.glob("[!.]*.csv")), *sorted(game_folder.rglob("*.py"))]
    return zlib.crc32(b"".join(path.read_bytes() for path in sources))


def inline(function: Callable[..., Any]) -> Callable[..., Any]:
    """A small function that is compiled into the kernels that call it. Numba checks its types."""
    return numba.njit(forceinline=True, **_INNER)(function)


def routine(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function that only kernels call, and that is too large to be worth inlining."""
    return numba.njit(**_INNER)(function)


def instruction(function: Callable[..., Any]) -> Callable[..., Any]:
    """One machine instruction. `function` takes Numba's typing context and the arguments' types."""
    return cast(Any, intrinsic)(function)


@inline
def select(condition: bool, yes: Any, no: Any) -> Any:
    """`yes` if the condition holds, else `no`. Both are computed already, so nothing branches.

    In a vector loop, `a[i] = select(c, x, a[i])` becomes a masked store, which on some AMDs is
    several times slower than all the rest. Use `max`, or add a zero that the compiler cannot see.
    """
    return yes if condition else no
