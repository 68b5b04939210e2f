"""What a tournament, a training run and a sweep return."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from ..common.notebooks import as_html
from ..queries.saved_questions import COMPARISON, query
from ..store.run import Run
from .players import stored_caveats


@dataclass(frozen=True)
class Standings:
    """A tournament's result."""

    run: str
    game: str
    ratings: pl.DataFrame
    """Best first: player, rating, low, high, win_rate, games, forfeits."""
    win_matrix: list[list[float | None]]
    """Row against column, in the order of `ratings`."""
    notes: list[str] = field(default_factory=list)

    def _repr_html_(self) -> str:
        note = "A lead of 100 wins 64% of games. Intervals are 95%."
        return as_html(f"Tournament {self.run}, of {self.game}", self.ratings, note, *self.notes)


def standings_of(run: Run) -> Standings:
    """The standings of a finished tournament."""
    ratings, manifest = run.table("ratings"), run.manifest
    return Standings(
        run=run.name,
        game=manifest.problem,
        ratings=ratings.drop("against"),
        win_matrix=ratings["against"].to_list(),
        notes=stored_caveats(manifest.problem, manifest.rules, 2, manifest.recipe["entrants"]),
    )


def standings_document(standings: Standings) -> dict[str, Any]:
    """The standings as JSON data."""
    return asdict(standings) | {"ratings": standings.ratings.to_dicts()}


@dataclass(frozen=True)
class Trained:
    """A training run. `player` names its best round's net, which evaluated to `value`."""

    run: str
    status: str
    rounds: int
    best_round: int
    value: float
    baseline: float
    unit: str
    player: str
    folder: Path

    def _repr_html_(self) -> str:
        row = {name: getattr(self, name) for name in ("player", "value", "baseline", "unit")}
        return as_html(
            f"Run {self.run}: {self.status} after {self.rounds} rounds", pl.DataFrame([row])
        )


def trained_of(run: Run) -> Trained:
    """A training run as it stands, with its best round."""
    best = run.read("training", run.round(), key="round").row(0, named=True)
    return Trained(
        run=run.name,
        status=run.status(),
        rounds=run.length(),
        best_round=best["round"],
        value=best["value"],
        baseline=best["baseline"],
        unit=run.manifest.unit,
        player=f"run:{run.name}:{best['round']}",
        folder=run.folder,
    )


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
