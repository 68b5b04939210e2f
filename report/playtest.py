"""What a playtest found, read back from its run."""

from dataclasses import dataclass
from math import floor, log
from pathlib import Path
from statistics import NormalDist
from typing import Any

import duckdb
import numpy as np
import polars as pl

from ..common.notebooks import as_html
from ..games.tally import Z
from ..games.teams import Teams
from ..players.loading import stored_caveats
from ..queries.runner import connect
from ..queries.saved_questions import ask
from ..store.run import Run

MAX_NAMED_MOVES = 12
FALSE_ALARMS = 0.05
"""The most often that a playtest may make any false claim, of an edge or of a change. Each test
gets an equal share of it (Bonferroni's correction)."""
FEWEST_FOR_A_CHANGE = 30
"""With fewer games, a mean's error is too far from normal to be trusted in its tails."""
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
    """The games of self-play, for each variant."""
    variants: list[dict[str, Any]]
    """Each has variant, rules, seats, teams, seat_win_rate, seat_interval, mean_moves,
    never_chosen and always_chosen."""
    measures: pl.DataFrame
    moves: pl.DataFrame
    """The answers to the saved questions `playtest` and `playtest-moves`."""
    notes: list[str]
    page: Path | None = None

    def summary(self) -> pl.DataFrame:
        """The figures in words: a row for each measure, and a column for each variant."""
        return _side_by_side(self.measures, "value", "low", "high", sign="")

    def changes(self) -> pl.DataFrame:
        """In words: how each variant differs from the first. A star marks a clear change."""
        z = NormalDist().inv_cdf(1 - _share_of_alarms(self.measures) / 2)
        margin = z * (pl.col("change_high") - pl.col("change")) / Z
        is_clear = (pl.col("change").abs() > margin) & (pl.col("games") >= FEWEST_FOR_A_CHANGE)
        changed = self.measures.drop_nulls("change").with_columns(is_clear=is_clear)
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
        star = " *" if row.get("is_clear") else ""
        cells.setdefault(title, {})[row["variant"]] = f"{value} ({low} to {high}){star}"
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
    """A playtest's result, as far as its run has got."""
    with connect([run]) as connection:
        return read_playtest(connection, run)


def read_playtest(connection: duckdb.DuckDBPyConnection, run: Run) -> Playtest:
    measures, moves = (
        ask(connection, name).filter(run=run.name).drop("run")
        for name in ("playtest", "playtest-moves")
    )
    recipe = run.manifest.recipe
    variants = [
        each | _figures(each, *(rows.filter(variant=each["variant"]) for rows in (measures, moves)))
        for each in recipe["variants"][: run.length()]
    ]
    game, players, alarms = run.manifest.problem, [recipe["player"]], _share_of_alarms(measures)
    return Playtest(
        run=run.name,
        game=game,
        player=recipe["player"],
        games=recipe["games"],
        variants=variants,
        measures=measures,
        moves=moves,
        notes=[
            f"{each['variant']}: {note}" if len(variants) > 1 else note
            for each in variants
            for note in (
                *stored_caveats(game, each["rules"], each["seats"], players),
                *_notes(each, measures.filter(variant=each["variant"]), alarms),
            )
        ],
    )


def _figures(
    variant: dict[str, Any], measures: pl.DataFrame, moves: pl.DataFrame
) -> dict[str, Any]:
    teams = Teams(variant["seats"], variant.get("teams", ()))
    wins = measures.filter(measure="wins").select("value", "low", "high").rows() or [(1.0,) * 3]
    return {
        "teams": list(teams),
        "seat_win_rate": [wins[team][0] for team in teams.of_seat],
        "seat_interval": [wins[team][1:] for team in teams.of_seat],
        "mean_moves": measures.filter(measure="moves")["value"].item(),
        "never_chosen": moves.filter(verdict="never")["move"].to_list(),
        "always_chosen": moves.filter(verdict="always")["move"].to_list(),
    }


def _share_of_alarms(measures: pl.DataFrame) -> float:
    """Of FALSE_ALARMS, for each test in the playtest: of a seat's edge, or of a change."""
    tests = len(measures.filter(measure="wins")) + measures["change"].count()
    return FALSE_ALARMS / max(tests, 1)


def _chance_of_so_many(wins: float, games: int, share: float) -> float:
    """That a seat with this share of the wins would get at least these: the binomial's tail."""
    counts = np.arange(games + 1)
    ways = np.cumsum(np.log([1, *(games - counts[:-1]) / counts[1:]]))
    chances = np.exp(ways + counts * log(share) + (games - counts) * log(1 - share))
    return float(chances[floor(round(wins, 3)) :].sum())


def _notes(variant: dict[str, Any], measures: pl.DataFrame, alarms: float) -> list[str]:
    teams = variant["teams"]
    notes = [
        f"Seats {' and '.join(str(seat + 1) for seat in team)} are a team, and its figures stand "
        f"under seat {team[0] + 1}."
        for team in teams
        if len(team) > 1
    ]
    for seat, rate, games in measures.filter(measure="wins")["subject", "value", "games"].rows():
        if _chance_of_so_many(rate * games, games, 1 / len(teams)) < alarms:
            notes.append(f"{seat.capitalize()} wins more than its share.")
    if measures.filter(
        pl.col("measure").is_in(["moves", "score"]), pl.col("low") < pl.col("high")
    ).is_empty():
        notes.append("Every game had the same length and the same scores.")
    if len(teams) > 1 and measures.filter(measure="early leader wins").is_empty():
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
