"""`ludogen match` and `ludogen play`, for every game."""

from dataclasses import asdict
from pathlib import Path
from secrets import randbelow
from typing import TYPE_CHECKING

from ...common.commands import command
from ...common.errors import InputError
from .options import GameName, GameRules, Json, MaybeWhole, Runs, Threads, Whole
from .output import err, out, print_json, print_table

if TYPE_CHECKING:
    from ...games.tally import MatchResult

SMALL_SCORE = 10


def match(
    game: GameName,
    /,
    *player: str,
    games: Whole = 1000,
    seed: Whole = 0,
    fixed_seats: bool = False,
    house: GameRules = GameRules(),  # noqa: B008
    threads: Threads = None,
    run: str | None = None,
    plot: Path | None = None,
    runs: Runs = None,
    json: Json = False,
) -> None:
    """Play many games, and give each player's win rate with its interval.

    Parameters
    ----------
    player
        A built-in name, run:NAME, run:NAME:PLAYER_ID, an exported FILE.csv, or FILE.py:Name.
    games
        How many (default: 1,000).
    seed
        The same seed gives the same games (default: 0).
    fixed_seats
        Seat the players as listed. Otherwise they sit in every order in turn.
    run
        Store every game under this name, for the `games` view.
    plot
        Save the win rate's convergence and its histogram over batches, as .png or .svg.
    """
    from ...flows.match import match
    from ...runtime.players import game_for
    from .progress import progress_bar

    chosen_game = game_for(game, house.rules, player, runs, house.changes())
    with progress_bar():
        result = match(
            chosen_game,
            *player,
            games=games,
            seed=seed,
            fixed_seats=fixed_seats,
            threads=threads,
            run=run,
            plot=plot,
            runs=runs,
        )
    if json:
        print_json(match_document(result))
        return
    print_match(result)
    if run:
        query = "SELECT player, seat, avg(win) FROM games GROUP BY ALL"
        err.print(f"Stored. Try: {command('sql', query, '--run', result.run, runs=runs)}")


def match_document(result: "MatchResult") -> dict[str, object]:
    """The result's public fields, for --json."""
    return {key: value for key, value in asdict(result).items() if not key.startswith("_")}


def print_match(result: "MatchResult") -> None:
    import polars as pl

    def rate(value: float | None, bounds: tuple[float, float] | None) -> str:
        if value is None or bounds is None:
            return ""
        low, high = bounds
        return f"{value:.1%} ({low:.1%}–{high:.1%})"

    out.print(f"{result.games:,} games of {result.game} in {result.seconds:.3g} s\n")
    if len(result.teams) == 1:
        (low, high), mean = result.score_interval[0], result.mean_score[0]
        who = " and ".join(result.players) + (" score" if result.players[1:] else " scores")
        out.print(f"{who} {mean:,.5g} (95% interval {low:,.5g} to {high:,.5g}).")
        return
    digits = 1 if max(map(abs, result.mean_score)) >= SMALL_SCORE else 3
    columns = {
        "player": result.players,
        "wins (95% interval)": list(map(rate, result.win_rate, result.interval)),
        "mean score": [f"{score:,.{digits}f}" for score in result.mean_score],
    }
    for seat in range(len(result.players)):
        by_player = zip(result.seat_win_rate, result.seat_interval, strict=True)
        columns[f"in seat {seat + 1}"] = [rate(won[seat], span[seat]) for won, span in by_player]
    print_table(pl.DataFrame(columns))
    for note in result.notes:
        out.print(note)


def play(
    game: GameName,
    /,
    *,
    against: list[str] | None = None,
    seat: MaybeWhole = None,
    name: str = "Player",
    seed: MaybeWhole = None,
    house: GameRules = GameRules(),  # noqa: B008
    runs: Runs = None,
) -> None:
    """Play in the terminal, with hints, and a review of your mistakes at the end.

    Parameters
    ----------
    against
        An opponent, named as for match (default: evolved, or in your own game search). Repeat it
        for a larger table.
    seat
        Yours, counting from 1 (default: 1).
    name
        What to call you.
    seed
        The same seed gives the same dice or deals (default: fresh ones).
    """
    from ...common.user_code import blaming_user_code
    from ...evolution.streams import MAX_SEED
    from ...runtime.players import game_for, labels_of, load_player
    from .terminal import play_out

    chosen_game = game_for(game, house.rules, against or [], runs, house.changes())
    against = against or [chosen_game._default_opponent] * (chosen_game._usual_seats() - 1)
    chosen_game.check_seats(len(against) + 1)
    place = 0 if seat is None else seat - 1
    if not 0 <= place <= len(against):
        raise InputError(f"--seat must be from 1 to {len(against) + 1}, not {seat}.")
    if seed is None:
        seed = randbelow(MAX_SEED + 1)
    with blaming_user_code():
        others = [load_player(chosen_game, player, runs=runs) for player in against]
        for other in others:
            other._prepare(len(others) + 1)
        names = labels_of([*against[:place], name, *against[place:]])
        play_out(chosen_game, others, seat=place, names=names, seed=seed)
