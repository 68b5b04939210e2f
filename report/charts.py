"""Every chart by its name: for a report, a picture, the lab and a notebook."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from ..common.errors import InputError, quoted, unknown
from ..common.text import as_name
from ..games.tally import MatchResult
from ..queries.runner import RunNames, connect, started_runs
from ..store.run import Run
from .drawing import CONFIG, Figure, Layout
from .drift_charts import drift, founders, gene_drift
from .family_chart import family
from .play_charts import learning, match_chart
from .progress_charts import ProgressCharts
from .workflow import workflow

PROGRESS_CHARTS: dict[str, Callable[[ProgressCharts], Figure | None]] = {
    "variants": ProgressCharts.variants,
    "fitness": ProgressCharts.fitness,
    "gap": ProgressCharts.gap,
    "trials": ProgressCharts.trials,
    "diversity": ProgressCharts.diversity,
}
SINGLE_RUN_CHARTS: dict[str, Callable[[duckdb.DuckDBPyConnection, Run], Figure | None]] = {
    "drift": drift,
    "founders": founders,
    "family": lambda _, run: family(run),
    "workflow": lambda _, run: workflow(run),
}
LEARNING, MATCH = "learning", "match"
_NO_PARENTS = "players with parents, and this search's players have no parents"
_NEEDS = {
    "variants": "several runs",
    "gap": "a known optimum, not yet reached",
    "trials": "a run that plays trials",
    "family": _NO_PARENTS,
    "founders": _NO_PARENTS,
}
"""What each chart needs, if it cannot always be drawn."""


def chart(
    name: str = "fitness",
    run: RunNames | MatchResult = None,
    *,
    gene: str | None = None,
    runs: str | Path | None = None,
) -> Any:
    """One of the charts of these runs or sweeps (default: the newest run), as an Altair object.

    `drift` may be given a `gene`'s label. `match` takes a `MatchResult` in place of a run.
    """
    if isinstance(run, MatchResult) != (as_name(name) == MATCH):
        raise InputError('Draw a match with chart("match", ludogen.match(…)).')
    if isinstance(run, MatchResult):
        return match_chart(run).configure(**CONFIG)
    return named_figure(name, run, gene, runs).draw(Layout(hover=True)).configure(**CONFIG)


def named_figure(name: str, run: RunNames, gene: str | None, runs: str | Path | None) -> Figure:
    """Raise InputError, with the reason, if these runs have no such chart."""
    if (name := as_name(name)) not in (known := [*PROGRESS_CHARTS, *SINGLE_RUN_CHARTS, LEARNING]):
        raise unknown("chart", name, known)
    scope = started_runs(run, runs, "training" if name == LEARNING else "evolution")
    if name in SINGLE_RUN_CHARTS and len(scope) > 1:
        raise InputError(f"The {name} chart shows one run, and {len(scope)} were named.")
    if gene is not None and name != "drift":
        raise InputError(f"Only the drift chart takes a gene, and this is {name}.")
    require_one_unit(scope)
    with connect(scope) as connection:
        if gene is not None:
            figure = gene_drift(connection, scope[0], gene_number(scope[0], gene))
        elif name == LEARNING:
            figure = learning(connection, scope)
        elif name in SINGLE_RUN_CHARTS:
            figure = SINGLE_RUN_CHARTS[name](connection, scope[0])
        else:
            figure = PROGRESS_CHARTS[name](ProgressCharts(connection, scope))
    if figure is None:
        raise InputError(f"The {name} chart needs {_NEEDS[name]}.")
    return figure


def require_one_unit(runs: Sequence[Run]) -> None:
    if len({run.manifest.unit for run in runs}) > 1:
        raise InputError("These runs count in different units, so they cannot share a chart.")


def gene_number(run: Run, label: str) -> int:
    """The gene with this label, or else the only one whose label holds this text."""
    genes, text = run.table("genes"), " ".join(label.lower().split())
    labels = pl.col("label").str.to_lowercase()
    for matches in (
        pl.col("label") == label,
        labels == text,
        labels.str.contains(text, literal=True),
    ):
        if len(found := genes.filter(matches)) == 1:
            return found["gene"][0]
    if len(found):
        examples = " or ".join(map(repr, found["label"].head(2)))
        raise InputError(f"{len(found)} genes hold {quoted(label)}. Name one, such as {examples}.")
    meant = get_close_matches(text[:100], genes["label"], n=1) or genes["label"]
    raise InputError(f"No gene's label holds {quoted(label)}. One is {meant[0]!r}.")
