"""Finding the runs in a store, and a name for a new one."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from ..common.errors import InputError, StoreError, quoted, unknown
from .run import RUN_NAME, RUN_NAME_RULE, Run, store_folder


def stored_runs(runs: str | Path | None = None) -> list[Run]:
    """Every run in the store, whole or damaged. Warn of any folder that cannot be opened as one."""
    root = store_folder(runs)
    try:
        paths = sorted(root.iterdir()) if root.is_dir() else []
    except OSError as error:
        raise StoreError(f"Cannot read {root}: {error.strerror}.") from None
    found = []
    for path in paths:
        if RUN_NAME.fullmatch(path.name):
            try:
                if (run := Run(path.name, root)).exists():
                    found.append(run)
            except StoreError as error:
                warn_of_skipping(path.name, error)
        elif not path.name.startswith(".") and os.path.lexists(path / "manifest.json"):
            warn_of_skipping(quoted(path.name), f"Rename its folder in {root}. {RUN_NAME_RULE}")
    return found


def warn_of_skipping(name: str, cause: object) -> None:
    warnings.warn(f"Skipping run {name}. {cause}", stacklevel=2)


def with_manifests(runs: Iterable[Run]) -> Iterator[Run]:
    """The runs whose manifests can be read, with a warning for each of the others."""
    for run in runs:
        try:
            _ = run.manifest
        except StoreError as error:
            warn_of_skipping(run.name, error)
        else:
            yield run


def undamaged(runs: Iterable[Run]) -> Iterator[Run]:
    """The runs that pass `verify`, with a warning for each of the others."""
    for run in runs:
        try:
            run.verify()
        except StoreError as error:
            warn_of_skipping(run.name, error)
        else:
            yield run


def fresh_name(title: str, runs: str | Path | None = None) -> str:
    """A name such as `farkle-turn-20261225-071500-9f2c` that no run has."""
    stem = re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")[:40] or "run"
    name = f"{stem}-{datetime.now():%Y%m%d-%H%M%S}"
    # The suffix keeps two commands that start in the same second apart.
    while (store_folder(runs) / (unique := f"{name}-{token_hex(2)}")).exists():
        pass
    return unique


def no_runs(runs: str | Path | None) -> InputError:
    return InputError(
        f"There are no runs in {store_folder(runs)}. Start one with `ludogen evolve`, or point "
        "--runs at another folder."
    )


def open_run(name: str, runs: str | Path | None = None, kind: str | None = "evolution") -> Run:
    """An existing run, verified. Its name may be typed in any case."""
    run = Run(name.strip().removeprefix("run:").rstrip("/"), runs)
    if not run.exists():
        if not (stored := stored_runs(runs)):
            raise no_runs(runs)
        alike = [other for other in stored if other.name.lower() == run.name.lower()]
        if len(alike) != 1:
            raise unknown("run", run.name, [other.name for other in stored])
        run = alike[0]
    if kind and run.manifest.kind != kind:
        raise InputError(
            f"Run {run.name} holds a {run.manifest.kind}, but this works only on {kind} runs."
        )
    run.verify()
    return run
