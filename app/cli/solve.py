"""`ludogen solve`."""

from dataclasses import asdict

from ...flows.parameters import GameRequest
from .flags import takes
from .options import Json, MaybeWhole
from .output import out, print_json


@takes(GameRequest)
def solve(
    request: GameRequest,
    *,
    player: str | None = None,
    seats: MaybeWhole = None,
    json: Json = False,
) -> None:
    """Solve a small game for one or two seats or teams, and give its exact value.

    Parameters
    ----------
    player
        Also give the exact value and the exploitability of this player, named as for match.
    seats
        How many play (default: 2, or as near as the game allows).
    """
    from ...flows.job import requested_game
    from ...flows.solve import solve

    solved = solve(requested_game(request, [player]), player=player, seats=seats, runs=request.runs)
    if json:
        print_json(asdict(solved))
        return
    out.print(f"{solved.game} has {solved.states:,} states.")
    if len(solved.teams) == 1:
        out.print(f"Perfect play scores {solved.value:,.9g} on average.")
        if solved.player:
            out.print(f"{solved.player} scores {solved.player_value:,.9g}.")
        return
    side = "seat" if solved.seats == 2 else "team"
    is_for_score = solved.objective == "score"

    def worth(value: float | None) -> str:
        return f"scores {round(value or 0, 9) + 0:,.9g}" if is_for_score else f"wins {value:.7%}"

    rest = " on average." if is_for_score else ". A tie counts as half."
    out.print(f"With perfect play, the first {side} {worth(solved.value)}{rest}")
    if solved.player:
        out.print(f"{solved.player} {worth(solved.player_value)} against it, over both {side}s.")
    if (gain := solved.exploitability) is not None:
        gained = f"{gain:,.6f} points" if is_for_score else f"{gain:.4%} of the games"
        out.print(f"Its exploitability is {gained}: a best response to it gains that much.")
