"""The nodes that end a generation in every workflow."""

import polars as pl

from ..engine.context import Context
from ..engine.island_records import updated_records
from ..engine.loop import Loop
from ..engine.trace import derived
from .opponents import add_to_pool
from .ranking import parents_among
from .record import grade_champion, store_generation, top_mean


def end_generation(
    players: pl.DataFrame,
    champion: pl.DataFrame,
    opponents: pl.DataFrame | None,
    loop: Loop,
    context: Context,
) -> None:
    """Hand on what the next generation needs, then grade the champion and store everything."""
    loop.parents = derived(parents_among(players), players)
    if opponents is not None:
        loop.pool = add_to_pool(champion, loop.pool, context)
    loop.island_records = updated_records(
        loop.island_records, players, context.recipe, context.generation
    )
    last = loop.ends_with(top_mean(players))
    grade = grade_champion(champion, players, opponents, context, last=last)
    loop.check_target(grade)
    store_generation(players, grade, loop, context)
