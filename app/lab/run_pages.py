"""The list of runs, and the overview of one run or several."""

from collections.abc import Sequence
from contextlib import suppress

import duckdb

from ...common.errors import InputError, StoreError
from ...queries.runner import connect, fetch, in_scope
from ...queries.saved_questions import COMPARISON, ask
from ...report.charts import PROGRESS_CHARTS, require_one_unit
from ...report.diagnosis import diagnose
from ...report.page import RUN_COLUMNS, variant_rows
from ...report.play_charts import learning
from ...report.playtest import read_playtest
from ...report.playtest_charts import playtest_charts
from ...report.progress_charts import ProgressCharts
from ...report.verdict import verdicts
from ...store.finding import stored_runs
from ...store.listing import listed
from ...store.manifest import Branch
from ...store.run import Run
from .documents import Document, figure_document, table_document
from .job_pages import nightly, run_job, sweep_job
from .lab import Lab

_SHOWN = {"kind", "problem", "unit", "optimum", "seed", "sweep", "variant", "workflow", "started"}
_GAMES = """
SELECT run, player, count(*) AS games, avg(win) AS win_rate, avg(score) AS mean_score
FROM games GROUP BY ALL ORDER BY run, win_rate DESC
"""


def _facts(run: Run) -> Document:
    manifest = run.manifest
    return manifest.model_dump(mode="json", include=_SHOWN) | {
        "run": run.name,
        "recipe": manifest.recipe_name,
        "rules": manifest.rules_name,
        "branch": manifest.branch and _branch(run, manifest.branch),
    }


def _branch(run: Run, branch: Branch) -> Document:
    original, is_stored = Run(branch.run, run.folder.parent), False
    with suppress(StoreError):
        is_stored = original.manifest.started == branch.started
    return {"run": branch.run, "generation": branch.generation, "is_stored": is_stored}


def run_list(lab: Lab) -> Document:
    rows = []
    for run in stored_runs(lab.store):
        rows.append(listed(run))
        with suppress(StoreError):  # the row has the cause
            rows[-1] |= _facts(run)
    return {"store": str(lab.store), "runs": rows}


def heading(run: Run) -> Document:
    """What each of a run's pages begins with."""
    is_genetic = run.manifest.recipe.get("search", "genetic") == "genetic"
    return _facts(run) | {
        "status": run.status(),
        "length": run.length(),
        "planned": run.current_manifest().recipe.get("generations"),
        "has_graph": bool(run.manifest.graph) or (is_genetic and not run.manifest.workflow),
    }


def overview(lab: Lab, names: Sequence[str], width: int) -> Document:
    """The overview page of some runs and sweeps, whose charts overlay."""
    runs = in_scope(names, lab.store)
    if len({run.manifest.kind for run in runs}) > 1:
        raise InputError("These runs are of different kinds, so they cannot share a page.")
    require_one_unit(runs)
    # The headings come first, so that a run which ends meanwhile is asked about once more.
    page = _jobs(lab, names, runs) | {"runs": list(map(heading, runs)), "charts": [], "tables": []}
    if not (started := [run for run in runs if run.length()]):
        return page
    with connect(started) as connection:
        match started[0].manifest.kind:
            case "evolution":
                return page | _evolutions(lab, connection, started, width, len(runs) == 1)
            case "training":
                figures = [figure_document(learning(connection, started), width)]
                tables = {"Nets": ask(connection, "compare-nets")}
            case "playtest":
                playtests = [read_playtest(connection, run) for run in started]
                charts = [
                    chart for each in playtests for chart in playtest_charts(connection, each)
                ]
                figures = [figure_document(chart, width) for chart in charts]
                tables = {f"{each.run}, by {each.player}": each.summary() for each in playtests}
            case _:
                ratings = fetch(connection, "SELECT * EXCLUDE against FROM ratings")
                figures, tables = [], {"Ratings": ratings, "Games": fetch(connection, _GAMES)}
    shown = [{"title": key} | table_document(rows) for key, rows in tables.items() if len(rows)]
    return page | {"charts": figures, "tables": shown}


def _jobs(lab: Lab, names: Sequence[str], runs: Sequence[Run]) -> Document:
    """Those of the named sweeps, and of the named run, or of the branches among several."""
    named = [run for run in runs if run.name in names and run.manifest.kind == "evolution"]
    jobs = [run_job(lab, run) for run in named if len(runs) == 1 or run.manifest.branch]
    jobs += filter(None, (sweep_job(lab, name) for name in names))
    return {"jobs": jobs, "nightly": nightly(lab) if named else None}


def _evolutions(
    lab: Lab, connection: duckdb.DuckDBPyConnection, runs: Sequence[Run], width: int, alone: bool
) -> Document:
    progress = ProgressCharts(connection, runs)
    figures = filter(None, (draw(progress) for draw in PROGRESS_CHARTS.values()))
    page: Document = {"charts": [figure_document(figure, width) for figure in figures]}
    if alone:
        findings = diagnose(connection, runs[0], lab.files.code_of(runs[0].manifest))
        return page | {"last": runs[0].summary(), "findings": [f._asdict() for f in findings]}
    comparison = ask(connection, COMPARISON)
    tables = {
        "Is the difference real? Means over seeds, with 95% intervals": variant_rows(comparison),
        "Champions": comparison.select(RUN_COLUMNS),
    }
    shown = [{"title": key} | table_document(rows) for key, rows in tables.items() if len(rows)]
    sweeps = {run.manifest.sweep for run in runs}
    is_sweep = len(sweeps) == 1 and None not in sweeps
    said = verdicts(variant_rows(comparison), runs[0].manifest.unit) if is_sweep else []
    return page | {"tables": shown, "verdicts": said}
