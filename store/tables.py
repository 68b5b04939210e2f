"""The stored tables' columns, and player ids. docs/sql.md says what each column means."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ..evolution.genes import TRAITS
from ..games.results import Results

IDS_PER_GENERATION = 1_000_000
"""Player 42000017 is the 18th of generation 42. Ids never grow with the depth of a family."""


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
        "island": pl.Int32,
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

RECOMBINATIONS = pl.Schema(
    {"generation": pl.Int32, "player_id": pl.Int64, "genes": pl.List(pl.Int32)}
)

STATES = pl.Schema(
    {
        "generation": pl.Int32,
        "name": pl.String,
        "kind": pl.String,
        "value": pl.String,
        "data": pl.Binary,
    }
)

NODES = pl.Schema(
    {
        "generation": pl.Int32,
        "step": pl.Int32,
        "node": pl.String,
        "inputs": pl.List(pl.Struct({"node": pl.String, "rows": pl.Int64})),
        "seconds": pl.Float64,
    }
)


GAMES = pl.Schema(
    {
        "game": pl.Int64,
        "seat": pl.Int32,
        "player": pl.String,
        "score": pl.Int32,
        "win": pl.Float64,
        "forfeit": pl.Boolean,
    }
)

PLAYTEST_GAMES = pl.Schema(
    {
        "variant": pl.String,
        "variant_number": pl.Int32,
        "series": pl.String,
        "game": pl.Int64,
        "seat": pl.Int32,
        "player": pl.String,
        "score": pl.Float64,
        "win": pl.Float64,
        "moves": pl.Int32,
        "early_score": pl.Float64,
        "finished": pl.Boolean,
    }
)

PLAYTEST_MOVES = pl.Schema(
    {
        "variant": pl.String,
        "variant_number": pl.Int32,
        "move": pl.String,
        "offered": pl.Int64,
        "chosen": pl.Int64,
    }
)

TRAINING = pl.Schema(
    {
        "round": pl.Int32,
        "loss": pl.Float64,
        "value": pl.Float64,
        "baseline": pl.Float64,
        "learning_seconds": pl.Float64,
        "seconds": pl.Float64,
        "bytes": pl.Int64,
    }
)


def game_rows(
    first: int,
    names: Sequence[str],
    lineups: np.ndarray,
    results: Results,
    seats: Sequence[int] | None = None,
) -> pl.DataFrame:
    """Rows of `games`, numbered from `first`. `lineups` says which of `names` took each seat.

    If its columns are teams, `seats` has the seat that stands for each.
    """
    game, seat = np.indices(lineups.shape).reshape(2, -1)
    columns = {
        "game": first + game,
        "seat": seat if seats is None else np.take(seats, seat),
        "player": pl.Series(names).gather(lineups.ravel()),
        "score": results.scores.ravel(),
        "win": results.wins.ravel(),
    }
    # A simple game's scores may have fractions.
    types = GAMES | {"score": pl.Float64} if results.scores.dtype.kind == "f" else GAMES
    return pl.DataFrame(columns).with_columns(forfeit=False).cast(pl.Schema(types))


def generation_of(player_id: int) -> int:
    return player_id // IDS_PER_GENERATION


# What each view holds when no run in scope has stored that table.
EMPTY = {
    "generations": GENERATIONS,
    "players": PLAYERS,
    "recombinations": RECOMBINATIONS,
    "states": STATES,
    "nodes": NODES,
    "games": GAMES,
    "playtest_games": PLAYTEST_GAMES,
    "playtest_moves": PLAYTEST_MOVES,
    "training": TRAINING,
    "ratings": pl.Schema(
        {"player": pl.String}
        | dict.fromkeys(("rating", "low", "high", "win_rate"), pl.Float64)
        | {"games": pl.Int64, "forfeits": pl.Int64, "against": pl.List(pl.Float64)}
    ),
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
