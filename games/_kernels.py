"""What every game's compiled kernels share: how they are compiled, and their luck."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile once, cache on disk, and release the GIL so that threads run side by side."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """A small function that is compiled into the kernels that call it. Numba checks its types."""
    options: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(forceinline=True, error_model="numpy", **options)(function)


@helper
def luck(seed: np.uint64, index: int) -> np.uint64:
    """The 64 random bits at `index` of SplitMix64's sequence for `seed`.

    Any index can be read at any time, so results do not depend on how work is divided.
    """
    bits = np.uint64(seed) + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
