"""The result of a simple game, which may have been cut off before its end."""

from typing import Any

from ..results import Result
from .model import Model
from .solution import solution_if_any
from .survey import survey_of

CUT_OFF_MARGIN = 10
"""If a game's lowest score is not known, a cut-off lies this many times the size of its scores
below the lowest in random play."""


def result_of(game: Model, state: Any) -> Result:
    if game.to_move(state) is None:
        scores = game.final_scores(state)
    else:
        scores = cut_off_scores(game, game.seats_in(state))
    return game.teams(len(scores)).result(scores)


def cut_off_scores(game: Model, seats: int) -> tuple[float, ...]:
    """A tie between rivals, and with no rivals less than any final score."""
    if len(game.teams(seats)) > 1:
        return ((game.game.cut_off_score or 0) if game.is_for_score(seats) else 0,) * seats
    if (declared := game.game.cut_off_score) is not None:
        return (declared,) * seats
    if solution := solution_if_any(game, seats):
        return (solution.payoffs.unfinished,) * seats
    seen = survey_of(game, seats)
    size = max(abs(seen.lowest_score), seen.score_spread, 1)
    game.guessed_cut_offs[seats] = seen.lowest_score - CUT_OFF_MARGIN * size
    return (game.guessed_cut_offs[seats],) * seats
