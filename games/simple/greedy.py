"""A player that looks one move ahead, at the scores as they stand."""

from typing import Any

import numpy as np

from ..draws import QuickLuck
from ..game import AnyGame, Player
from .model import model_of
from .view import SimpleView

TRIES = 4
"""How often a move is tried if it involves chance, or something hidden."""


class Greedy(Player[SimpleView, Any]):
    """Chooses the move that leaves its team furthest ahead, or with the highest score if that is
    what it plays for. Ties are broken at random.
    """

    thread_safe = True

    def __init__(self, game: AnyGame) -> None:
        self._game = model_of(game)
        self._game.require_samples("greedy")

    def move(self, view: SimpleView, rng: np.random.Generator) -> Any:
        if len(view.moves) == 1:
            return view.moves[0]
        luck = QuickLuck(int(rng.integers(2**63)))
        return max(view.moves, key=lambda move: (self._mean_lead(view, move, luck), luck.random()))

    def _mean_lead(self, view: SimpleView, move: Any, luck: Any) -> float:
        game, seat, leads = self._game, view.seat or 0, []
        teams, luck.is_drawn = game.teams(view.seats), False
        while not leads or (luck.is_drawn and len(leads) < TRIES):
            after = game.apply(game.sample(view.known, seat, luck), move, luck)
            while game.turns.is_mid_round(after):
                after = game.apply(after, luck.choice(game.moves(after)), luck)
            others = teams.scores(game.scores_so_far(after) or (0,) * view.seats)
            own = others.pop(teams.of_seat[seat])
            leads.append(own if game.is_for_score(view.seats) else own - max(others))
        return sum(leads) / len(leads)
