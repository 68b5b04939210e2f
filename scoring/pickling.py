"""Pickling a problem, a game or a player together with the user's code."""

import io
from contextlib import suppress
from functools import lru_cache
from typing import Any

import cloudpickle

from ..common.errors import ProblemError
from ..common.user_folders import loaded_modules
from ..common.user_source import is_users

_CACHED_FUNCTION = type(lru_cache(len))


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        """A function under `functools.cache` would be pickled by its name alone."""
        if type(obj) is _CACHED_FUNCTION and is_users(getattr(obj.__wrapped__, "__globals__", {})):
            return _cached, (obj.__wrapped__, obj.cache_parameters())
        return super().reducer_override(obj)


def pickled_by_value(value: object) -> bytes:
    """With the user's code inside, so that whoever unpickles it needs none of their files."""
    modules, buffer = set(loaded_modules()), io.BytesIO()
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        _Pickler(buffer).dump(value)
    except Exception as error:  # each kind of object refuses in a way of its own
        raise ProblemError(
            f"Your code cannot be pickled for other processes, such as Dask's workers: {error}. "
            "Hold no files or locks in it."
        ) from None
    finally:
        for module in modules:
            with suppress(ValueError):  # it has two names, and has gone already
                cloudpickle.unregister_pickle_by_value(module)
    return buffer.getvalue()
