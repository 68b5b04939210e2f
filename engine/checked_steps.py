"""What each step of a workflow has to return. A step that a user overrides is held to it."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import polars as pl

from ..common.errors import ProblemError
from ..common.stray_chance import global_chance_from
from ..evolution.problem_calls import FORBIDDEN
from ..store.tables import PLAYERS
from .added_columns import added_columns, with_storable_columns
from .checked_children import checked_children, checked_parentage
from .columns import CHILDREN, PARENTAGE, PARENTS, WORKING_COLUMNS, kind_of
from .context import Context
from .node import require_columns, tables_in
from .tables import rows_of
from .trace import Trace, current_trace, derived


class _Returned:
    """One table that a step returned."""

    def __init__(self, table: object, step: str, trace: Trace, context: Context) -> None:
        self.step, self.context, self.maker = f"the {step} step", context, trace.maker_of(table)
        if not isinstance(table, pl.DataFrame):
            advice = " Call collect() on it." if isinstance(table, pl.LazyFrame) else ""
            found = "nothing" if table is None else f"a {type(table).__name__}"
            raise self.fault(f"returned {found}, but {self.step} needs a Polars table.{advice}")
        self.table = table
        self.is_sound = trace.is_sound(table)
        """If so, its rows are true, and only their kind and their number can be wrong."""

    def fault(self, words: str) -> ProblemError:
        return ProblemError(f"{self.maker} {words}")

    def needs(self, columns: Sequence[str], rows: int | None = None, reason: str = "") -> None:
        require_columns(self.table, columns, self.maker, self.step)
        if rows not in (None, len(self.table)):
            raise self.fault(
                f"returned {len(self.table):,} rows, but {self.step} needs {rows:,}: {reason}."
            )

    def children(self, *inputs: pl.DataFrame) -> pl.DataFrame:
        if "fitness" in self.table and "player_id" not in self.table:
            raise self.fault(
                "returned children with a fitness, which they get only later. To try them out "
                "first, use context.score."
            )
        if self.is_sound and kind_of(self.table.columns) == "children":
            return self.table.drop("to_mutate") if "to_mutate" in self.table else self.table
        children = checked_children(self.table, self.context, self.maker, inputs)
        return with_storable_columns(children.drop("to_mutate", strict=False), self.maker, CHILDREN)

    def parentage(self) -> pl.DataFrame:
        parentage = checked_parentage(self.table, self.context, self.maker)
        if parentage["parent_a"].has_nulls():
            raise self.fault("returned a row of parentage with no parent.")
        return with_storable_columns(
            parentage, self.maker, [*PARENTAGE, "origin", *WORKING_COLUMNS]
        )

    def same_players(
        self, table: pl.DataFrame, players: pl.DataFrame, adding: Sequence[str] = ()
    ) -> pl.DataFrame:
        """`table`, once it is known to leave Ludogen's columns as `players` has them."""
        ids = table["player_id"]
        if (
            not ids.dtype.is_integer()
            or not ids.is_in(players["player_id"].to_list()).fill_null(False).all()
        ):
            raise self.fault(
                "returned a player_id that is not of this generation. To keep an older player, "
                "copy it in the breed step, or use elites."
            )
        own = added_columns(players)
        given = players[rows_of(ids, players)]
        for name in players.columns:
            if name in table and name not in own and not table[name].equals(given[name]):
                raise self.fault(f"changed the column {name}, which {self.step} may not.")
        return with_storable_columns(table, self.maker, [*players.columns, *adding])

    def all_players(self, players: pl.DataFrame, adding: Sequence[str] = ()) -> pl.DataFrame:
        """Each of the players once, in their order, with whatever columns were added."""
        ours = [name for name in players.columns if name not in added_columns(players)]
        self.needs(ours, len(players), "one for each player")
        table = self.same_players(self.table.sort("player_id"), players, adding)
        if table["player_id"].n_unique() < len(players):
            raise self.fault("returned a player twice.")
        return table.with_columns(players.select(ours).get_columns())


def _generation(result: _Returned, *_: pl.DataFrame) -> pl.DataFrame:
    result.needs(["genes"], result.context.recipe.population, "the population")
    children = result.children()
    if empty := set(range(result.context.recipe.islands)) - set(children["island"].to_numpy()):
        raise result.fault(f"left island {min(empty)} with no players.")
    return children


def _evaluate(result: _Returned, players: pl.DataFrame, *_: pl.DataFrame) -> pl.DataFrame:
    result.needs(["fitness"])
    defaults = {"fitness_se": None, "trials": 0}
    table = result.all_players(players, adding=["fitness", *defaults])
    table = table.with_columns(pl.lit(v).alias(k) for k, v in defaults.items() if k not in table)
    for name in ("fitness", *defaults):
        if not (table[name].dtype.is_numeric() or table[name].dtype == pl.Null):
            raise result.fault(f"returned {name} as {table[name].dtype}, not as numbers.")
    table = table.cast({name: PLAYERS[name] for name in ("fitness", *defaults)})
    if len(bad := table.filter(~(pl.col("fitness") < math.inf).fill_null(False))):
        raise result.fault(
            f"gave player {bad['player_id'][0]} the fitness {bad['fitness'][0]}. "
            "It must be finite, or -inf for a forbidden player."
        )
    return table


def _select(result: _Returned, players: pl.DataFrame) -> pl.DataFrame:
    result.needs(["player_id"])
    if "selected" in result.table:
        raise result.fault("added the column selected. Return only the rows of the parents.")
    # A selector may work on a fitness of its own, as in fitness sharing. Only its choice counts.
    parents, recipe = result.table, result.context.recipe
    if not result.is_sound:
        parents = result.same_players(parents.drop("fitness", "rank", strict=False), players)
    least = max(recipe.count("elites") // recipe.islands, 1)
    is_chosen = np.isin(players["player_id"].to_numpy(), parents["player_id"].to_numpy())
    fitness, islands = (players[name].to_numpy()[is_chosen] for name in ("fitness", "island"))
    if len(fitness) and fitness.max() == FORBIDDEN:
        raise result.fault("returned only forbidden players.")
    for island in range(recipe.islands):
        if (count := (islands == island).sum()) < least:
            where = f" from island {island}" if recipe.islands > 1 else ""
            reason = ", to copy as elites (see the setting elites)" if least > 1 else ""
            raise result.fault(
                f"returned {count} parents{where}, but {result.step} needs {least} or more{reason}."
            )
    return parents


def _pair(result: _Returned, parents: pl.DataFrame) -> pl.DataFrame:
    result.needs(PARENTS, result.context.places, "context.places, one for each child")
    table = result.parentage()
    # The splitter's rule may use any of these.
    for side in "ab":
        chosen = parents.select("rank", "fitness")[rows_of(table[f"parent_{side}"], parents)]
        table = table.with_columns(each.alias(f"{each.name}_{side}") for each in chosen)
    numbered = pl.int_range(1, pl.len() + 1).over(PARENTS)
    return table if "offspring" in table else table.with_columns(offspring=numbered)


def _split(result: _Returned, _: pl.DataFrame) -> pl.DataFrame:
    result.needs(PARENTS)
    return result.parentage()


def _vary(result: _Returned, given: pl.DataFrame, *_: pl.DataFrame) -> pl.DataFrame:
    result.needs([*PARENTS, "genes"], len(given), "one for each row that it was given")
    return result.children(given)


def _record(result: _Returned, players: pl.DataFrame) -> pl.DataFrame:
    return result.all_players(players)


def _champion(result: _Returned, players: pl.DataFrame) -> pl.DataFrame:
    result.needs(["player_id"], 1, "the champion")
    chosen = result.same_players(result.table.select("player_id"), players)
    champion = players[rows_of(chosen["player_id"], players)]
    if champion["fitness"][0] == FORBIDDEN:
        raise result.fault("returned a forbidden player as the champion.")
    return champion


CHECKS: dict[str, Callable[..., pl.DataFrame]] = {
    "initialise": _generation,
    "evaluate": _evaluate,
    "select": _select,
    "record": _record,
    "champion": _champion,
    "breed": _generation,
    "pair": _pair,
    "split": _split,
    "crossover": _vary,
    "mutate": _vary,
}


def checked_step(
    step: str,
    method: Callable[..., Any],
    signature: inspect.Signature,
    title: str,
    settings: Mapping[str, Any],
) -> Callable[..., Any]:
    """`method`, with its result checked and completed. `signature` is the stock step's.

    The check takes these `settings` in place of the recipe's.
    """

    def run(*args: Any, **kwargs: Any) -> Any:
        *arguments, context = signature.bind(*args, **kwargs).args
        trace, inputs = current_trace(), tables_in(arguments)
        assert trace, "a workflow's steps run inside the loop"

        def checked(table: Any) -> pl.DataFrame:
            returned = _Returned(table, step, trace, context.with_settings(**settings))
            return derived(CHECKS[step](returned, *inputs), table)

        outer, context.step = context.step, step
        if outer is None and step in ("select", "breed"):  # the loop's own tables
            trace.vouch_for(inputs)
        try:
            with trace.user_step(title, inputs), _seeding_libraries(step, context):
                result = method(*arguments, context)
                if step == "split":
                    return tuple(map(checked, _two_parts(result, inputs[0], trace)))
                return checked(result)
        finally:
            context.step = outer

    return run


def _seeding_libraries(step: str, context: Context) -> AbstractContextManager[None]:
    """Libraries such as Polars and SciPy draw from a global generator, unless given a seed."""
    seed = int(context.next_stream(f"libraries in {step}").integers(2**32))
    pl.set_random_seed(seed)
    return global_chance_from(seed)


def _two_parts(result: Any, parentage: pl.DataFrame, trace: Trace) -> Sequence[pl.DataFrame]:
    if not isinstance(result, tuple | list) or not len(result) == len(tables_in(result)) == 2:
        raise ProblemError(
            f"{trace.maker_of(result)} must return two Polars tables: the rows to cross, and the "
            "rows that only mutate."
        )
    if (rows := sum(map(len, result))) != len(parentage):
        raise ProblemError(
            f"{trace.maker_of(result[0])} returned {rows:,} rows in all, but the split step needs "
            f"{len(parentage):,}: each row that it was given, in one table or the other."
        )
    return result
