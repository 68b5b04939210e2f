"""`ludogen match`."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from ...common.commands import command
from ...flows.match.request import MatchRequest
from .flags import takes
from .options import Json
from .output import err, out, print_json, print_table

if TYPE_CHECKING:
    from ...games.tally import MatchResult

SMALL_SCORE = 10


@takes(MatchRequest)
def match(request: MatchRequest, *, json: Json = False) -> None:
    from ...flows.match.flow import JOB
    from .progress import progress_bar

    with progress_bar():
        result = JOB.plan_and_run(request)
    if json:
        print_json(match_document(result))
        return
    print_match(result)
    if result.run:
        query = "SELECT player, seat, avg(win) FROM games GROUP BY ALL"
        err.print(f"Stored. Try: {command('sql', query, '--run', result.run, runs=request.runs)}")


def match_document(result: "MatchResult") -> dict[str, object]:
    """The result for --json, without the figures of each batch."""
    return {key: value for key, value in asdict(result).items() if not key.startswith("batch_")}


def print_match(result: "MatchResult") -> None:
    import polars as pl

    def rate(value: float | None, bounds: tuple[float, float] | None) -> str:
        if value is None or bounds is None:
            return ""
        low, high = bounds
        return f"{value:.1%} ({low:.1%}–{high:.1%})"

    took = f" in {result.seconds:.3g} s" if result.seconds else ", as stored"
    out.print(f"{result.games:,} games of {result.game}{took}\n")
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
    if result.objective == "score":  # then how often each wins says little
        spans = zip(result.mean_score, result.score_interval, strict=True)
        means = [f"{mean:,.4g} ({low:,.4g} to {high:,.4g})" for mean, (low, high) in spans]
        columns = {"player": result.players, "mean score (95% interval)": means}
    print_table(pl.DataFrame(columns))
    for note in result.notes:
        out.print(note)
