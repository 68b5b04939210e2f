"""Deleting runs, and pruning them to their parents' genomes."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from ..common.errors import InputError, StoreError, unknown
from ..common.files import rename, writing
from .compaction import Compactor
from .finding import no_runs, stored_runs
from .manifest import Manifest
from .readers import without_readers
from .run import Run
from .sweeps import forget_sweep
from .writer import BusyError, locked

_DELETED = ".deleted-"
"""A run leaves the store in one rename, to a name that begins so, before its files are deleted."""


def _manifest(run: Run) -> Manifest | None:
    with suppress(StoreError):
        return run.manifest
    return None


def runs_named(names: Sequence[str], runs: str | Path | None) -> list[Run]:
    """The runs, whole or damaged, that have these names or belong to sweeps that do."""
    if not names:
        raise InputError("Name a run or a sweep. `ludogen runs` lists them.")
    if not (stored := stored_runs(runs)):
        raise no_runs(runs)
    found: dict[str, Run] = {}
    for name in (each.strip().removeprefix("run:").rstrip("/") for each in names):
        alike = [run for run in stored if run.name.lower() == name.lower()]
        named = (
            [run for run in alike if run.name == name]
            or [run for run in stored if (it := _manifest(run)) and it.sweep == name]
            or (alike if len(alike) == 1 else [])
        )
        if not named:
            raise unknown("run", name, [run.name for run in stored])
        found |= {run.name: run for run in named}
    return list(found.values())


@contextmanager
def _idle(runs: Sequence[Run]) -> Iterator[None]:
    """Hold the lock of every run, so that one that is running stops all from being touched."""
    with ExitStack() as stack:
        for run in runs:
            try:
                if run.folder.exists():  # or else it is a link to nothing
                    with writing(run.folder):
                        stack.callback(locked(run).release)
            except BusyError:
                raise StoreError(f"Run {run.name} is running. Stop it first.") from None
        yield


def _refuse_if_needed(doomed: Sequence[Run]) -> None:
    """A branch holds its own copy of the earlier generations, once it has finished copying."""
    names = {run.name for run in doomed}
    for run in stored_runs(doomed[0].folder.parent):
        if run.name in names or not (manifest := _manifest(run)):
            continue
        length, branch = run.length(), manifest.branch
        sources = {each.partition(":")[0] for each in manifest.settlers} if not length else set()
        sources |= {branch.run} if branch and length < branch.generation else set()
        for source in sources & names:
            raise StoreError(
                f"Run {run.name} has not finished copying from {source}. Resume it first, or "
                "delete it too."
            )


def delete_runs(*names: str, runs: str | Path | None = None) -> dict[str, int]:
    """Delete these runs and sweeps for good, and return the bytes that each run held.

    If any is running, none is deleted. Their branches stay whole.
    """
    doomed = runs_named(names, runs)
    store, freed = doomed[0].folder.parent, {run.name: run.size() for run in doomed}
    sweeps = {manifest.sweep for manifest in map(_manifest, doomed) if manifest and manifest.sweep}
    with writing(store):
        with _idle(doomed):
            _refuse_if_needed(doomed)
            with without_readers(store):
                for run in doomed:
                    if run.folder.is_symlink():  # what it points to belongs to another store
                        run.folder.unlink()
                        freed[run.name] = 0
                    else:
                        rename(run.folder, store / f"{_DELETED}{token_hex(4)}")
        for folder in store.glob(f"{_DELETED}*"):
            shutil.rmtree(folder)
        for sweep in sweeps:
            forget_sweep(sweep, store)
    return freed


def prune_runs(*names: str, runs: str | Path | None = None) -> dict[str, int]:
    """Drop the genomes that `keep_genomes=parents` drops, and return the bytes freed in each run.

    Every other table stays whole, and the runs can still be extended.
    """
    chosen, freed = runs_named(names, runs), {}
    with _idle(chosen):
        for run in chosen:
            if run.manifest.kind != "evolution":
                raise InputError(f"Run {run.name} holds a {run.manifest.kind}, with no genomes.")
            run.verify(trust_cache=False)
        for run in chosen:
            before, compactor = run.size(), Compactor(run, prune=True)
            compactor.merge_rest()
            compactor.close()
            freed[run.name] = max(before - run.size(), 0)
    return freed
