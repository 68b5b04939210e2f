"""The store at a glance."""

import warnings
from pathlib import Path
from typing import Any

import polars as pl

from ..common.errors import StoreError
from .finding import stored_runs
from .run import Run

_COLUMNS = pl.Schema(
    {
        "run": pl.String,
        "kind": pl.String,
        "problem": pl.String,
        "status": pl.String,
        "generations": pl.Int64,
        "best": pl.Float64,
        "optimum": pl.Float64,
        "bytes": pl.Int64,
    }
)


def listed(run: Run) -> dict[str, Any]:
    """The run's row. If it is unreadable, the `cause` is in it too."""
    row: dict[str, Any] = {"run": run.name, "bytes": 0}
    try:
        row["bytes"] = run.size()
        manifest = run.manifest
        row |= {"kind": manifest.kind, "problem": manifest.problem, "optimum": manifest.optimum}
        run.verify()
        if manifest.kind == "evolution":
            row["generations"] = run.length()
            if row["generations"]:
                last = run.summary()
                row["best"] = last["holdout"] if last["exact"] is None else last["exact"]
        elif manifest.kind == "training" and run.length():
            row["best"] = run.history("training")["value"].max()
        return row | {"status": run.status()}
    except StoreError as error:
        return row | {"status": "unreadable", "cause": str(error)}


def list_runs(*, runs: str | Path | None = None) -> pl.DataFrame:
    """Each stored run's status and size. `best` is its champion's exact or held-out value."""
    rows = [listed(run) for run in stored_runs(runs)]
    for row in rows:
        if cause := row.pop("cause", None):
            warnings.warn(f"Run {row['run']} is unreadable. {cause}", stacklevel=2)
    return pl.DataFrame(rows, _COLUMNS)
