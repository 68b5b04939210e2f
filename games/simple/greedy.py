"""A player that looks one move ahead, at the scores as they stand."""

from typing import Any

import numpy as np

from ..game import AnyGame, Player
from .model import model_of
from .survey import QuickLuck
from .view import SimpleView

TRIES = 4
"""How often a move is tried if it involves chance, or something hidden."""


class Greedy(Player[SimpleView, Any]):
    """Chooses the move that leaves its team furthest ahead. Ties are broken at random."""

    thread_safe = True

    def __init__(self, game: AnyGame) -> None:
        self._game = model_of(game)

    def move(self, view: SimpleView, rng: np.random.Generator) -> Any:
        if len(view.moves) == 1:
            return view.moves[0]
        luck = QuickLuck(int(rng.integers(2**63)))
        return max(view.moves, key=lambda move: (self._mean_lead(view, move, luck), luck.random()))

    def _mean_lead(self, view: SimpleView, move: Any, luck: Any) -> float:
        game, seat, leads = self._game, view.seat or 0, []
        teams, luck.is_drawn = game.teams(view.seats), False
        while not leads or (luck.is_drawn and len(leads) < TRIES):
            after = game.apply(game.sample(view.state, seat, luck), move, luck)
            others = teams.scores(game.scores_so_far(after) or (0,) * view.seats)
            leads.append(others.pop(teams.of_seat[seat]) - max(others, default=0))
        return sum(leads) / len(leads)
