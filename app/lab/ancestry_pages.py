"""A player's page, and the page of a run's drift."""

from dataclasses import asdict

import numpy as np
import polars as pl

from ...common.errors import InputError, LudogenError
from ...common.user_code import blaming_user_code
from ...evolution.problem_calls import card_tables, description_of
from ...players.loading import game_of_run, holds_players
from ...queries.family import LATER_GENERATIONS, Relative, family_of
from ...queries.runner import connect, fetch
from ...queries.saved_questions import script
from ...report.charts import gene_number
from ...report.drift_charts import drift, founder_generations, founders, gene_drift
from ...report.family_chart import ancestry_sql, lifetime
from ...store.export import gene_table
from ...store.run import Run
from ...store.tables import generation_of
from .documents import Document, figure_document, table_document
from .lab import Lab

TRACED_GENERATIONS = 100
"""How far back genes are followed at first. Going further costs time in proportion."""


def player_page(lab: Lab, run: Run, player_id: int, *, births: int, to_founders: bool) -> Document:
    player = run.read("players", generation_of(player_id), player_id=player_id)
    family = family_of(run, player_id, births, with_children=True)
    page = {
        "player": dict(zip(player.columns, table_document(player)["rows"][0], strict=True)),
        "birth": family.birth(),
        "family": {
            "focus": family.first.player_id,
            "relatives": [_relative(each) for each in family.relatives.values()],
            "links": family.links,
            "children": family.children,
            "within": LATER_GENERATIONS,
            "sql": ancestry_sql(run, family),
        },
    }
    try:
        genome = run.genome(player_id)
    except InputError as error:
        return page | {"dropped": str(error)}
    return page | {
        "strategy": _strategy(lab, run, player_id, genome),
        "differences": [_differences(run, genome, parent) for parent in family.first.parents],
        "origins": _origins(run, player_id, to_founders),
        "opponent": _opponent(run, player_id),
    }


def _relative(relative: Relative) -> Document:
    shown = {key: value for key, value in asdict(relative).items() if key != "fitness"}
    return shown | {"lifetime": lifetime(relative)}


def _strategy(lab: Lab, run: Run, player_id: int, genome: np.ndarray) -> Document:
    """A player's strategy in the game's words, as far as the problem has any."""
    try:
        with blaming_user_code():
            problem = lab.files.problem_of(run)
            words, tables, note = (
                description_of(problem, genome),
                card_tables(problem, genome),
                None,
            )
    except LudogenError as error:
        stored = run.strategy(player_id)
        words, tables, note = [], {} if stored is None else {"Its strategy.": stored}, str(error)
    if not (words or tables):
        tables = {"Its genes.": gene_table(run, genome)}
    shown = [{"title": title} | table_document(table) for title, table in tables.items()]
    return {"words": words, "tables": shown, "note": note}


def _differences(run: Run, genome: np.ndarray, parent: int) -> Document:
    """The genes in which a player differs from one of its parents."""
    own, theirs = gene_table(run, genome), gene_table(run, run.genome(parent))
    value = pl.col("value")
    if "choice" in own:
        value = pl.coalesce("choice", value.round_sig_figs(6).cast(pl.String))
    both = own.select("gene", "label", its_own=value).hstack(theirs.select(the_parents=value))
    differing = both.filter(own["value"] != theirs["value"])
    differing = differing.rename({"its_own": "its own", "the_parents": "the parent's"})
    return {"parent": parent, "genes": len(own)} | table_document(differing)


def _origins(run: Run, player_id: int, to_founders: bool) -> Document:
    """Where each gene arose."""
    generation = generation_of(player_id)
    oldest = 0 if to_founders else max(generation - TRACED_GENERATIONS, 0)
    depth = {"depth": generation - oldest} if oldest else {}
    sql = script("gene-origin", run=run.name, player=player_id, **depth)
    with connect([run], range(oldest, generation + 1)) as connection:
        origins = fetch(connection, sql)
    counts = dict(origins["origin"].value_counts(sort=True).iter_rows())
    origins = origins.drop("choice") if not origins["choice"].count() else origins
    return table_document(origins) | {"counts": counts, "oldest": oldest, "sql": sql}


def _opponent(run: Run, player_id: int) -> Document | None:
    """What the arena needs to seat this player, if it plays a game."""
    manifest = run.manifest
    if not holds_players(manifest):
        return None
    game, player = game_of_run(manifest), f"run:{run.name}:{player_id}"
    return {"game": game, "rules": manifest.rules, "player": player}


def drift_page(run: Run, gene: str | None, since: int, width: int) -> Document:
    labels = run.table("genes")["label"]
    number = 1 if gene is None else gene_number(run, gene)
    with connect([run], founder_generations(run.generation(since))) as connection:
        shares = founders(connection, run, since)
    with connect([run]) as connection:
        figures = {"gene": gene_drift(connection, run, number), "genes": drift(connection, run)}
    return {
        "labels": labels.to_list(),
        "label": labels[number - 1],
        "founders": shares and figure_document(shares, width),
    } | {name: figure_document(figure, width) for name, figure in figures.items()}
