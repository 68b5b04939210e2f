"""What the loop carries from one generation to the next, beside the parents and `context.state`."""

from typing import Any, NamedTuple, Self

import polars as pl

from ..evolution.problem_calls import FORBIDDEN
from ..evolution.recipe import Recipe
from ..store.readers import reading
from ..store.run import Run
from .island_records import Records, updated_records


class Carried(NamedTuple):
    islands: Records
    pool: list[int]
    """The ids of past champions, in a problem that is scored by play."""

    @classmethod
    def stored_as(cls, state: dict[str, Any]) -> Self:
        # JSON has no infinity, so a record of -inf was stored as null.
        records = state.get("islands", [])
        islands = [(FORBIDDEN if best is None else best, since) for best, since in records]
        return cls(islands, state.get("pool", []))


def carried_after(run: Run, generation: int, *, has_pool: bool) -> Carried:
    """As it stood when this generation ended.

    A part stores it for its last generation only, so the rest follow from the part before.
    """
    with reading(run.folder.parent):
        ended = [part for part in run.parts() if part.last <= generation]
        islands, pool = Carried.stored_as(ended[-1].contents().state if ended else {})
        if not (span := range(ended[-1].last + 1 if ended else 0, generation + 1)):
            return Carried(islands, pool)
        part, within = run.part(generation), pl.col("generation").is_between(span[0], span[-1])
        players = part.read("players", within).partition_by("generation")
        champions = part.read("generations", within)["champion_id"]
    for number, rows, champion in zip(span, players, champions, strict=True):
        recipe = Recipe.model_construct(**run.manifest.as_in(number).recipe)
        islands = updated_records(islands, rows, recipe, number)
        if has_pool and (number % recipe.pool_every == 0 or not pool):
            pool = [*pool, champion][-recipe.pool :] if recipe.pool else []
    return Carried(islands, pool)
