"""Running a workflow file: its two halves become the steps `select` and `breed`."""

from collections.abc import Mapping

import polars as pl

from ...common.errors import LudogenError, OutOfTimeError, ProblemError
from ...common.user_code import blaming_user_code
from ...engine.context import Context
from ...engine.graphs.wiring import Half, Step, Wiring
from ...engine.node import tables_in
from .workflow import Workflow


class GraphWorkflow(Workflow):
    def __init__(self, wiring: Wiring) -> None:
        self.wiring = wiring
        self.compact_genomes = wiring.is_stock()

    def select(self, players: pl.DataFrame, context: Context) -> pl.DataFrame:
        return self.run_half(self.wiring.selection, players, context)

    def breed(self, parents: pl.DataFrame, context: Context) -> pl.DataFrame:
        children = self.run_half(self.wiring.breeding, parents, context)
        if len(children) != context.recipe.population:
            raise ProblemError(
                f"{self.wiring.title(self.wiring.breeding.end)} got {len(children):,} rows, but "
                f"the population is {context.recipe.population:,}. A Row Sampling after any filter "
                "or cross join fits the rows to it."
            )
        return children

    def run_half(self, half: Half, table: pl.DataFrame, context: Context) -> pl.DataFrame:
        tables = {half.start: table}
        for step in half.steps:
            tables |= self.run_step(step, tables, context)
        assert half.result, "a workflow with a fault is never run"
        return tables[half.result]

    def run_step(
        self, step: Step, tables: Mapping[str, pl.DataFrame], context: Context
    ) -> dict[str, pl.DataFrame]:
        """The node's output tables, by wire. Any error names the node."""
        if settings := self.wiring.shared_settings() | step.recipe_settings:
            context = context.with_settings(**settings)
        given = [tables[wire] for wire in step.inputs]
        positional, named = step.node.declaration.arguments(given, context)
        title = self.wiring.title(step.name)
        try:
            with blaming_user_code():
                result = step.node(*positional, **named, **step.options)
        except OutOfTimeError:
            raise
        except (LudogenError, pl.exceptions.PolarsError) as error:
            own_title = f'The node "{step.node.name}"'
            cause = str(error) if isinstance(error, LudogenError) else str(error).splitlines()[0]
            rest = (
                cause.removeprefix(own_title)
                if cause.startswith(own_title)
                else f" failed: {cause}"
            )
            raise ProblemError(title + rest) from error
        outputs = result if isinstance(result, tuple) else (result,)
        if not len(outputs) == len(tables_in(outputs)) == len(step.outputs):
            raise ProblemError(
                f"{title} has to return a Polars table for each output, and it declares "
                f"{len(step.outputs)}."
            )
        return dict(zip(step.outputs, outputs, strict=True))
