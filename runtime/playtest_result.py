"""What a playtest found, read back from its run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from ..common.notebooks import as_html
from ..queries.runner import connect
from ..queries.saved_questions import ask
from ..store.run import Run

MAX_NAMED_MOVES = 12
_TITLES = {
    "wins": "{} wins",
    "score": "{} scores",
    "moves": "moves in a game",
    "unfinished": "games cut off",
    "ties": "games tied",
    "margin": "winning margin",
    "early leader wins": "early leader wins",
    "skill": "{}",
}


@dataclass(frozen=True)
class Playtest:
    """Intervals are 95%, and a tie splits the win."""

    run: str
    game: str
    player: str
    games: int
    """Of self-play, for each variant."""
    variants: list[dict[str, Any]]
    """Each has variant, rules, seats, seat_win_rate, seat_interval, mean_moves, never_chosen and
    always_chosen."""
    measures: pl.DataFrame
    moves: pl.DataFrame
    """The answers to the saved questions `playtest` and `playtest-moves`."""
    notes: list[str]
    page: Path | None = None

    def summary(self) -> pl.DataFrame:
        """In words: a row for each measure, and a column for each variant."""
        return _side_by_side(self.measures, "value", "low", "high", sign="")

    def changes(self) -> pl.DataFrame:
        """In words: how each variant differs from the first."""
        changed = self.measures.drop_nulls("change")
        return _side_by_side(changed, "change", "change_low", "change_high", sign="+")

    def _repr_html_(self) -> str:
        title = f"Playtest of {self.game}, {self.games:,} games by {self.player}"
        return as_html(title, self.summary(), *self.notes)


def _side_by_side(measures: pl.DataFrame, *columns: str, sign: str) -> pl.DataFrame:
    is_cut_off = pl.col("value").max().over("measure") > 0
    cells: dict[str, dict[str, str]] = {}
    for row in measures.filter((pl.col("measure") != "unfinished") | is_cut_off).iter_rows(
        named=True
    ):
        value, low, high = (_number(row[name], row["is_rate"], sign) for name in columns)
        title = _TITLES[row["measure"]].format(row["subject"])
        cells.setdefault(title, {})[row["variant"]] = f"{value} ({low} to {high})"
    order = [
        _TITLES[measure].format(subject)
        for measure in _TITLES
        for subject in measures.filter(measure=measure)["subject"].unique().sort()
    ]
    titles = [title for title in order if title in cells]
    variants = measures["variant"].unique(maintain_order=True)
    by_variant = {name: [cells[title].get(name, "") for title in titles] for name in variants}
    return pl.DataFrame({" ": titles} | by_variant)


def _number(value: float | None, is_rate: bool, sign: str) -> str:
    if value is None:
        return "?"
    if is_rate:
        return f"{value:{sign}.1%}"
    return f"{value:{sign},.0f}" if abs(value) >= 1000 else f"{value:{sign}.3g}"


def playtest_of(run: Run) -> Playtest:
    """As far as the run has got."""
    with connect([run]) as connection:
        return read_playtest(connection, run)


def read_playtest(connection: duckdb.DuckDBPyConnection, run: Run) -> Playtest:
    measures, moves = (
        ask(connection, name).filter(run=run.name).drop("run")
        for name in ("playtest", "playtest-moves")
    )
    recipe = run.manifest.recipe
    variants = [
        each
        | _figures(measures.filter(variant=each["variant"]), moves.filter(variant=each["variant"]))
        for each in recipe["variants"][: run.length()]
    ]
    return Playtest(
        run=run.name,
        game=run.manifest.problem,
        player=recipe["player"],
        games=recipe["games"],
        variants=variants,
        measures=measures,
        moves=moves,
        notes=[
            f"{each['variant']}: {note}" if len(variants) > 1 else note
            for each in variants
            for note in _notes(each, measures.filter(variant=each["variant"]))
        ],
    )


def _figures(measures: pl.DataFrame, moves: pl.DataFrame) -> dict[str, Any]:
    wins = measures.filter(measure="wins")
    return {
        "seat_win_rate": wins["value"].to_list() or [1.0],
        "seat_interval": wins.select("low", "high").rows() or [(1.0, 1.0)],
        "mean_moves": measures.filter(measure="moves")["value"].item(),
        "never_chosen": moves.filter(verdict="never")["move"].to_list(),
        "always_chosen": moves.filter(verdict="always")["move"].to_list(),
    }


def _notes(variant: dict[str, Any], measures: pl.DataFrame) -> list[str]:
    notes, fair = [], 1 / variant["seats"]
    for seat, (low, _) in enumerate(variant["seat_interval"], 1):
        if low > fair:
            notes.append(f"Seat {seat} wins more than its share.")
    if measures.filter(
        pl.col("measure").is_in(["moves", "score"]), pl.col("low") < pl.col("high")
    ).is_empty():
        notes.append("Every game had the same length and the same scores.")
    if variant["seats"] > 1 and measures.filter(measure="early leader wins").is_empty():
        notes.append("Nobody led on points a third of the way through any game.")
    for words, key in (("Never chosen", "never_chosen"), ("Always chosen", "always_chosen")):
        if moves := variant[key]:
            more = f", and {len(moves) - MAX_NAMED_MOVES} more" if moves[MAX_NAMED_MOVES:] else ""
            notes.append(f"{words}: {'; '.join(moves[:MAX_NAMED_MOVES])}{more}.")
    return notes


def playtest_document(playtest: Playtest) -> dict[str, Any]:
    """The playtest as JSON data, with each variant's measures inside it."""
    variants = [
        each
        | {"measures": playtest.measures.filter(variant=each["variant"]).drop("variant").to_dicts()}
        for each in playtest.variants
    ]
    shown = ("run", "game", "player", "games", "notes", "page")
    return {name: getattr(playtest, name) for name in shown} | {"variants": variants}
