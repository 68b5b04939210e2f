"""`ludogen tournament`."""

from typing import TYPE_CHECKING

from ...flows.tournament.request import TournamentRequest
from .flags import takes
from .options import Direct, Json
from .output import out, print_json, print_table

if TYPE_CHECKING:
    from ...flows.tournament.standings import Standings


@takes(TournamentRequest)
def tournament(request: TournamentRequest, *, direct: Direct = False, json: Json = False) -> None:
    from ...flows.tournament.flow import JOB
    from ...flows.tournament.standings import standings_document
    from ...players.arena_client import any_remote
    from .jobs import how_to_resume, run_job

    plan = JOB.plan(request)
    has_secret = any_remote(plan.entrants.players)
    resume = how_to_resume(request, "tournament", "--run", plan.name, has_secret=has_secret)
    standings = run_job(JOB, plan, direct=direct, resume=resume)
    if json:
        print_json(standings_document(standings))
    else:
        _print_standings(standings)


def _print_standings(standings: "Standings") -> None:
    """The ratings, with a column of win rates against each entrant."""
    import polars as pl

    def percent(rate: float | None) -> str:
        return "" if rate is None else f"{rate:.1%}"

    against = [
        pl.Series(f"v {place}", list(map(percent, rates)))
        for place, rates in enumerate(zip(*standings.win_matrix, strict=True), 1)
    ]
    rounded = pl.col("rating", "low", "high").round().cast(int)
    table = standings.ratings.drop("win_rate").with_columns(rounded, *against)
    out.print(f"Tournament {standings.run}. Rules: {standings.rules}.")
    out.print("A lead of 100 wins 64% of games; intervals are 95%.\n")
    print_table(table.with_row_index("", 1))
    for note in standings.notes:
        out.print(note)
