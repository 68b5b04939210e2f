"""Each island's best fitness so far, which decides when it restarts."""

import numpy as np
import polars as pl

from ..evolution.recipe import Recipe

Records = list[tuple[float, int]]
"""For each island, its best fitness since it was founded, and the generation that set it."""


def stalled_islands(records: Records, recipe: Recipe, generation: int) -> list[int]:
    """Those that restart in this generation. The leading one never does, so the best lives on."""
    leader = max(range(len(records)), key=lambda island: records[island][0], default=0)
    return [
        island
        for island, (_, since) in enumerate(records)
        if island != leader and 0 < recipe.restart_after < generation - since
    ]


def updated_records(
    records: Records, players: pl.DataFrame, recipe: Recipe, generation: int
) -> Records:
    """The islands' records once this generation's players are counted."""
    if not recipe.restart_after:
        return []
    restarted, best = stalled_islands(records, recipe, generation), np.full(recipe.islands, -np.inf)
    np.maximum.at(best, players["island"].to_numpy(), players["fitness"].to_numpy())
    return [
        (fitness, generation)
        if not records or island in restarted or fitness > records[island][0]
        else records[island]
        for island, fitness in enumerate(best.tolist())
    ]
