"""One pass through a workflow outside any run: from a first generation to its children.

The editor shows it for real players. Planning makes it with made-up scores, so that a workflow
whose rows do not add up is refused before anything is stored.
"""

from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from math import ceil

import polars as pl

from ... import tasks
from ...common.errors import InputError, LudogenError
from ...common.user_code import blaming_user_code
from ...engine.added_columns import is_added
from ...engine.checked_children import review_node_output
from ...engine.context import Context
from ...engine.graphs.shapes import columns_named
from ...engine.graphs.wiring import Half, Wiring
from ...engine.own_workflow import load_workflow
from ...engine.trace import tracing
from ...evolution.problem import Contest, Problem
from ...evolution.recipe import Recipe
from ...scoring.pools import open_workers
from ...scoring.scorer import Scorer
from ...tasks.loop_start import assign_ids
from ...tasks.opponents import pick_opponents
from ...tasks.ranking import parents_among, with_ranks, with_selected
from .graph_workflow import GraphWorkflow
from .workflow import Workflow

SCORING_SECONDS = 3.0
"""A first generation that would take longer is scored on fewer trials."""
_SCORES = ("fitness", "trials")


class _NoResultError(Exception):
    """A fault has kept a half's table from reaching its end."""


class Preview(GraphWorkflow):
    """Runs every node that can run, and keeps each table and each error."""

    def __init__(
        self, wiring: Wiring, players: pl.DataFrame, problem: Problem, recipe: Recipe
    ) -> None:
        super().__init__(wiring)
        self.tables: dict[str, pl.DataFrame] = {}
        """By wire."""
        self.errors = {name: f"{wiring.title(name)} {it}" for name, it in wiring.faults.items()}
        """By node."""
        checked = load_workflow(self, Workflow, wiring.graph.name)
        selecting, breeding = (Context(problem, recipe=recipe, generation=n) for n in (0, 1))
        with suppress(_NoResultError):
            chosen = self._pass(checked.select, wiring.selection, players, selecting)
            breeding.parents = parents_among(with_selected(players, chosen))
            children = self._pass(checked.breed, wiring.breeding, breeding.parents, breeding)
            self.tables[wiring.breeding.end] = children

    def _pass(
        self,
        step: Callable[[pl.DataFrame, Context], pl.DataFrame],
        half: Half,
        table: pl.DataFrame,
        context: Context,
    ) -> pl.DataFrame:
        with tracing("preview") as trace:
            trace.review = partial(review_node_output, context)
            try:
                return step(table, context)
            except LudogenError as error:
                self.errors[half.end] = str(error)
                raise _NoResultError from None

    def run_half(self, half: Half, table: pl.DataFrame, context: Context) -> pl.DataFrame:
        self.tables[half.start] = table
        for step in half.steps:
            if self.tables.keys() >= set(step.inputs):
                try:
                    self.tables.update(self.run_step(step, self.tables, context))
                except LudogenError as error:
                    self.errors[step.name] = str(error)
        if half.result not in self.tables:
            raise _NoResultError
        return self.tables[half.result]


def _founders(context: Context) -> pl.DataFrame:
    return assign_ids(tasks.random_players(context), context)


def first_generation(problem: Problem, recipe: Recipe) -> pl.DataFrame:
    """Generation 0 of a run with seed 0, scored and ranked."""
    with (
        blaming_user_code(),
        open_workers(None) as workers,
        closing(Scorer(problem, recipe, workers)) as scorer,
    ):
        seconds = scorer.timer.run_cost().seconds_scoring(recipe, 0, 1)
        if (share := SCORING_SECONDS / max(seconds, SCORING_SECONDS)) < 1:
            fewer = {name: getattr(recipe, name) for name in ("trials", "contender_trials")}
            recipe = recipe.with_settings(**{k: ceil(share * v) for k, v in fewer.items()})
        context = Context(problem, recipe=recipe)
        context.scorer = scorer
        players = _founders(context)
        opponents = pick_opponents(players, None, context) if isinstance(problem, Contest) else None
        return with_ranks(Workflow().evaluate(players, opponents, context))


def rehearse(wiring: Wiring, problem: Problem, recipe: Recipe) -> None:
    """Raise InputError if the workflow fails on players with made-up scores.

    That proves nothing where a user's node, or a rule on the scores, may tell them from real ones.
    """
    named = [
        column
        for step in wiring.steps.values()
        for column in columns_named(step.node.declaration, wiring.all_settings(step))
    ]
    if not wiring.is_stock() or any(is_added(each) or each.startswith(_SCORES) for each in named):
        return
    context = Context(problem, recipe=recipe)
    scores = context.stream("made-up scores").random(recipe.population)
    with blaming_user_code():
        players = _founders(context).with_columns(fitness=scores, fitness_se=0.0, trials=0)
    for error in Preview(wiring, with_ranks(players), problem, recipe).errors.values():
        raise InputError(f"In the workflow {wiring.graph.name}: {error}")
