"""The stored tables' columns, and player ids. docs/store.md says what each column means."""

from enum import IntEnum

import polars as pl

from ..evolution._genes import TRAITS

IDS_PER_GENERATION = 1_000_000
"""Player 42000017 is the 18th of generation 42. Ids never grow with the depth of a family."""


class Source(IntEnum):
    """Where a player's gene came from, as the label assigners decided."""

    PARENT_A = 0
    PARENT_B = 1
    NEW = 2


PLAYERS = pl.Schema(
    {
        "generation": pl.Int32,
        "player_id": pl.Int64,
        "parent_a": pl.Int64,
        "parent_b": pl.Int64,
        "origin": pl.String,
        "mutated_genes": pl.Int32,
        "fitness": pl.Float64,
        "fitness_se": pl.Float64,
        "trials": pl.Int64,
        "rank": pl.Int32,
        "selected": pl.Boolean,
    }
)

GENERATIONS = pl.Schema(
    {
        "generation": pl.Int32,
        "best": pl.Float64,
        "mean": pl.Float64,
        "top_mean": pl.Float64,
        "diversity": pl.Float64,
        "champion_id": pl.Int64,
        "holdout": pl.Float64,
        "holdout_se": pl.Float64,
        "exact": pl.Float64,
        "spread": pl.Float64,
        "noise": pl.Float64,
        "trials": pl.Int64,
        "seconds": pl.Float64,
    }
)

GENOMES = ("generation", "player_id", "genes", "sources")


def generation_of(player_id: int) -> int:
    return player_id // IDS_PER_GENERATION


# What each view holds when no run in scope has stored that table.
EMPTY = {
    "generations": GENERATIONS,
    "players": PLAYERS,
    "genomes": pl.Schema(
        zip(GENOMES, (pl.Int32, pl.Int64, pl.List(pl.UInt8), pl.List(pl.UInt8)), strict=True)
    ),
    "genes": pl.Schema({"gene": pl.Int32, "label": pl.String}),
    "alleles": pl.Schema({"gene": pl.Int32, "allele": pl.Int32, "label": pl.String}),
    "traits": pl.Schema({"generation": pl.Int32, **TRAITS}),
    "strategies": pl.Schema(
        {
            "generation": pl.Int32,
            "player_id": pl.Int64,
            "dice": pl.String,
            "from_total": pl.Int64,
            "keep": pl.String,
            "action": pl.String,
        }
    ),
}
