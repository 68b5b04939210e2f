"""Solved tables, kept on disk. The cache only saves time: it may be deleted, damaged or full."""

import hashlib
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from ..common.errors import StoreError
from ..common.files import replacing
from ..common.text import as_path

Tables = Mapping[str, np.ndarray]


def cache_folder() -> Path:
    return as_path(os.environ.get("LUDOGEN_CACHE") or user_cache_path("ludogen"))


def _digest(key: str, tables: Tables) -> str:
    digest = hashlib.sha256(key.encode())
    for name, table in sorted(tables.items()):
        digest.update(f"{name}{table.shape}{table.dtype}".encode() + table.tobytes())
    return digest.hexdigest()


def _path(name: str, key: str) -> Path:
    return cache_folder() / f"{name}-{_digest(key, {})[:16]}.npz"


def stored(name: str, *, version: int, inputs: str) -> Tables | None:
    """The tables that `cached` has saved, or None if they are missing or damaged."""
    key = f"{version} {inputs}"
    # A damaged archive can fail in any number of ways, and the cure is always to recompute.
    with suppress(Exception), _path(name, key).open("rb") as file:
        tables = dict(np.load(file, allow_pickle=False))
        if str(tables.pop("digest")) == _digest(key, tables):
            return tables
    return None


def cached(
    name: str,
    compute: Callable[[], Tables],
    *,
    version: int,
    inputs: str,
    is_final: Callable[[Tables], bool] = lambda _: True,
) -> Tables:
    """The tables from the cache, or else computed and saved there.

    `version` is the method's: raise it whenever the results change. `inputs` must hold all else
    that they depend on. Tables that fail `is_final`, such as a search cut short, are not saved.
    """
    if (tables := stored(name, version=version, inputs=inputs)) is not None:
        return tables
    fresh, key = compute(), f"{version} {inputs}"
    if not is_final(fresh):
        return fresh
    with suppress(StoreError), replacing(_path(name, key)) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, digest=_digest(key, fresh), **fresh)
    return fresh


def trim(name: str, most_bytes: int) -> None:
    """Delete the oldest tables of this name, until the rest fit."""
    with suppress(OSError):
        files = {path: path.stat() for path in cache_folder().glob(f"{name}-*.npz")}
        for path in sorted(files, key=lambda path: -files[path].st_mtime):
            if (most_bytes := most_bytes - files[path].st_size) < 0:
                path.unlink()
