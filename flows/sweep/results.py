"""What a sweep returns."""

from pathlib import Path

import polars as pl

from ...queries.saved_questions import COMPARISON, query

RESULTS = pl.Schema(
    {
        "sweep": pl.String,
        "variant": pl.String,
        "seed": pl.Int64,
        "run": pl.String,
        "status": pl.String,
        "generations": pl.Int64,
        "value": pl.Float64,
        "optimum": pl.Float64,
    }
)
"""A sweep's result, which has a row for each run."""


BY_VARIANT = pl.Schema(
    dict.fromkeys(
        ("mean", "low", "high", "difference", "difference_low", "difference_high"), pl.Float64
    )
    | {"verdict": pl.String}
)
"""The columns of `compare-runs` that are the same for all runs of a variant."""


def with_comparison(results: pl.DataFrame, runs: str | Path | None) -> pl.DataFrame:
    """A sweep's results, with each variant's interval and its difference from the best."""
    names = results.drop_nulls("value")["run"].to_list()
    compared = pl.DataFrame(schema={"run": pl.String, **BY_VARIANT})
    if names:
        compared = query(COMPARISON, run=names, runs=runs).select(compared.columns)
    return results.join(compared.cast(BY_VARIANT), "run", "left", maintain_order="left")


def by_variant(results: pl.DataFrame) -> pl.DataFrame:
    """A row for each variant of a sweep, best first. Runs that ran out of time do not count."""
    value = pl.col("value").filter(pl.col("status") != "out of time")
    return (
        results.group_by("variant", maintain_order=True)
        .agg(
            seeds=value.count(),
            median=value.median(),
            least=value.min(),
            most=value.max(),
            optimum=pl.col("optimum").max(),
            **{name: pl.col(name).drop_nulls().first() for name in BY_VARIANT},
        )
        .sort("mean", descending=True, nulls_last=True, maintain_order=True)
    )
