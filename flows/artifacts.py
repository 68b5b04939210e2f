"""A job's result as artifacts in Prefect's UI."""

import json
import re
from math import ceil
from textwrap import indent

import polars as pl
import polars.selectors as cs
from prefect.artifacts import create_markdown_artifact, create_table_artifact

from ..report.playtest import Playtest
from ..store.export import as_json
from ..store.run import Run
from .evolve.outcome import Outcome
from .sweep.results import RESULTS, by_variant
from .tournament.standings import Standings
from .train.trained import Trained

MAX_ROWS = 100
SIGNIFICANT_FIGURES = 5
_STATISTICS = ("generation", "best", "mean", "top_mean", "diversity", "holdout", "exact")


def publish(title: str, result: object) -> None:
    """Create the artifacts that suit this kind of result."""
    key = re.sub(r"[^a-z0-9]+", "-", title.lower())
    if isinstance(result, Outcome):
        history = Run(result.run, result.folder.parent).history().select(_STATISTICS)
        every = ceil(len(history) / MAX_ROWS)
        # Thinned from the end, so that the last generation is shown.
        _table(f"{key}-statistics", history.reverse().gather_every(every).reverse())
        # Indented as code, so that a problem's own words stay text.
        text = indent("\n".join(result.summary()), "    ")
        create_markdown_artifact(f"# Champion\n\n{text}", key=f"{key}-champion")
    elif isinstance(result, Standings):
        _table(f"{key}-ratings", result.ratings)
    elif isinstance(result, Playtest):
        _table(f"{key}-measures", result.measures)
    elif isinstance(result, Trained):
        rounds = Run(result.run, result.folder.parent).history("training")
        _table(f"{key}-rounds", rounds.tail(MAX_ROWS))
    elif isinstance(result, pl.DataFrame):
        _table(f"{key}-results", by_variant(result) if result.schema == RESULTS else result)


def _table(key: str, frame: pl.DataFrame) -> None:
    rows = json.loads(as_json(frame.with_columns(cs.float().round_sig_figs(SIGNIFICANT_FIGURES))))
    create_table_artifact(rows, key=key)
