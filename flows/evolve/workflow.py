"""The genetic algorithm's steps, in the order of the KNIME canvas, and the loop that runs them."""

import polars as pl

from ... import tasks
from ...engine.context import Context
from ...engine.loop import Loop
from ...tasks.loop_end import end_generation
from ...tasks.loop_start import as_players, opponents_of, previous_parents
from ...tasks.ranking import fittest, with_ranks, with_selected
from ...tasks.select import SELECTORS


class Workflow:
    """A genetic algorithm, with a method for each step. Subclass it, and override any of them.

    Each step takes Polars tables and the `Context`, and returns a table that nodes have made.
    Whatever has to outlive a generation belongs in `context.state`, never on `self`.
    """

    version: int = 1
    """Raise it when the search changes its meaning: old runs then refuse to resume."""
    default_recipe: str | None = None
    """The shipped recipe for a new run of it, unless another is named."""
    compact_genomes: bool = True
    """True keeps whole-number genes in one or two bytes, which is quicker, but arithmetic on them
    wraps. This is not inherited: a subclass has them in 64 bits unless it says so itself."""

    def validate(self, context: Context) -> None:
        """Raise `InputError` if the search does not fit the problem or the recipe. Nothing has
        been stored yet.
        """

    def initialise(self, context: Context) -> pl.DataFrame:
        """Generation 0: a row with `genes` for each place in the population."""
        return tasks.random_players(context)

    def evaluate(
        self, players: pl.DataFrame, opponents: pl.DataFrame | None, context: Context
    ) -> pl.DataFrame:
        """The players with their `fitness`. There are `opponents` only in a `Contest`."""
        players = tasks.measure_fitness(players, opponents, context)
        if context.recipe.replays_contenders:
            players = tasks.replay_contenders(players, opponents, context)
        return players

    def select(self, players: pl.DataFrame, context: Context) -> pl.DataFrame:
        """The rows of the players, who now have a `rank`, that become parents."""
        return SELECTORS[context.recipe.selection](players, context)

    def record(self, players: pl.DataFrame, context: Context) -> pl.DataFrame:
        """The players, now marked as `selected` or not, with any more columns to store."""
        return players

    def champion(self, players: pl.DataFrame, context: Context) -> pl.DataFrame:
        """The row of the one player that is graded, and stands for the generation."""
        return fittest(players)

    def breed(self, parents: pl.DataFrame, context: Context) -> pl.DataFrame:
        """Each later generation: a row with `genes` for each place in the population."""
        parentage = self.pair(parents, context)
        to_cross, to_mutate = self.split(parentage, context)
        crossed = self.crossover(to_cross, parents, context)
        copied = tasks.join_parent(to_mutate, parents)
        elites = [tasks.copy_elites(parents, context)] if context.recipe.count("elites") else []
        if context.recipe.mutate_all:
            return tasks.concatenate(*elites, self.mutate(tasks.stacked(crossed, copied), context))
        return tasks.concatenate(*elites, crossed, self.mutate(copied, context))

    def pair(self, parents: pl.DataFrame, context: Context) -> pl.DataFrame:
        """The parentage: `parent_a` and `parent_b` for each of `context.places` children."""
        pairs = tasks.cross_join_parents(parents)
        parentage = tasks.cross_join_offspring(pairs, context)
        if len(parentage) != context.places:
            parentage = tasks.sample_rows(parentage, context)
        return parentage

    def split(self, parentage: pl.DataFrame, context: Context) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The rows of parentage that cross, and those that only mutate."""
        return tasks.split_rows(parentage, context)

    def crossover(
        self, parentage: pl.DataFrame, parents: pl.DataFrame, context: Context
    ) -> pl.DataFrame:
        """The parentage, with each child's `genes`."""
        labelled = tasks.label_parents(parentage, context)
        return tasks.cross_genes(labelled, parents, context)

    def mutate(self, children: pl.DataFrame, context: Context) -> pl.DataFrame:
        """The children, with some of their `genes` changed."""
        labelled = tasks.label_mutations(children, context)
        return tasks.mutate_genes(labelled, context)


def run_loop(workflow: Workflow, loop: Loop) -> None:
    """The only loop: Prefect, direct, resumed and replayed runs all go through it."""
    while not loop.ending:
        with loop.generation() as context:
            if context.generation == 0:
                children = workflow.initialise(context)
            else:
                children = workflow.breed(previous_parents(loop, context), context)
            players = as_players(children, loop, context)
            opponents = opponents_of(players, loop, context)
            players = with_ranks(workflow.evaluate(players, opponents, context))
            players = with_selected(players, workflow.select(players, context))
            players = workflow.record(players, context)
            champion = workflow.champion(players, context)
            end_generation(players, champion, opponents, loop, context)
