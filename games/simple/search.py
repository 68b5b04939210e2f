"""Monte Carlo tree search, for any simple game.

Each simulation draws its own chance, and its own guess at whatever is hidden. A node stands for
what its mover knows. All those guesses agree with what the searcher knows, so another seat that
learnt from them would come to play as if it knew that too. Such a seat learns from guesses of its
own instead (re-determinisation). Seats that choose at the same time each have a node of their own,
which knows nothing of the others' choices (decoupled UCT).
"""

import time
from collections.abc import Sequence
from math import inf, log, sqrt
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ..abilities import Estimating
from ..draws import QuickLuck
from ..game import Advice, Adviser, AnyGame, best_first
from .model import Model, model_of
from .players import unit_for
from .scoring import result_of
from .survey import survey_of
from .view import SimpleView

DEFAULT_SIMULATIONS, MAX_SIMULATIONS, MAX_SECONDS = 200, 1_000_000, 3600
EXPLORATION = 0.8
"""UCB1's constant, for results from 0 to 1."""
ADVICE_MOVES, FEWEST_FOR_ADVICE = 40_000, 100
"""A hint plays about this many moves in all, and at least that many simulations."""
STANDARD_ERRORS = 2
PLAYTEST_SIMULATIONS, PLAYTEST_MOVES = (10, 30, 100, 300, 1000), 12_000_000
"""A playtest's searches play up to this many moves in all. It is a count and not a time, so that
a seed gives the same playtest on any machine."""

Rewards = Sequence[float]
"""By seat: its team's share of the win, or its score if it plays for that."""


class _Node:
    __slots__ = ("certain", "moves", "proven", "seat", "totals", "visits")

    def __init__(self, seat: int, moves: list[Any]) -> None:
        self.seat, self.moves = seat, moves
        self.visits, self.totals = [0] * len(moves), [0.0] * len(moves)
        self.certain: list[Rewards | None] = [None] * len(moves)
        """By move: its result under best play, once that is known for sure."""
        self.proven: Rewards | None = None

    def value(self, place: int) -> float:
        certain = self.certain[place]
        return certain[self.seat] if certain else self.totals[place] / self.visits[place]


def _knows_the_same(game: Model, view: SimpleView, seat: int) -> bool:
    return not game.foreign and game.hide(view.guess, seat) == view.known


class _Tree:
    def __init__(self, game: Model, view: SimpleView, seed: int) -> None:
        self._game, self._view = game, view
        self._is_for_wins = not game.is_for_score(view.seats)
        self._position_of = game.position_of if game.foreign else game.hide
        self._luck: Any = QuickLuck(seed)
        self._lowest, self._highest = (0.0, 1.0) if self._is_for_wins else (inf, -inf)
        self.root = self._new_node(view.seat or 0, view.moves)
        position = view.known if game.hides else self._position_of(view.known, self.root.seat)
        self._nodes = {(self.root.seat, position): self.root}
        self._knows_the_same = [
            seat == view.seat or not game.has_hide or _knows_the_same(game, view, seat)
            for seat in range(view.seats)
        ]
        """By seat: whether it knows just what the searcher does."""

    def _new_node(self, seat: int, moves: Sequence[Any]) -> _Node:
        # In random order, so that neither untried moves nor ties favour the rules' own.
        return _Node(seat, sorted(moves, key=lambda _: self._luck.random()))

    def simulate(self, place: int | None = None) -> None:
        """Play one game on from the root, with its move at `place` if that is given."""
        game, luck, node = self._game, self._luck, self.root
        state = game.sample(self._view.known, node.seat, luck)
        path: dict[_Node, tuple[int, bool]] = {}
        while True:
            place = self._select(node) if place is None else place
            luck.is_drawn = False
            state = game.apply(state, node.moves[place], luck)
            path[node], place = (place, not (luck.is_drawn or game.hides)), None
            if (seat := game.to_move(state)) is None:
                return self._back_up(path, self._rewards(state), is_certain=True)
            if (known := self._nodes.get(key := (seat, self._position_of(state, seat)))) is None:
                self._nodes[key] = self._new_node(seat, game.moves(state))
            if known is None or known in path:
                return self._back_up(path, self._play_out(state), is_certain=False)
            if known.proven:
                return self._back_up(path, known.proven, is_certain=True)
            node = known
            if not self._knows_the_same[seat]:
                self._learn_from_own_guess(node, key[1])
                # Not its favourite of the moment, which among equal moves is only noise.
                place = luck.choice(range(len(node.moves)), node.visits)

    def _learn_from_own_guess(self, node: _Node, known: Any) -> None:
        """Try one of the node's moves in a state that is drawn from what its mover knows.

        The rest is played at random, because the tree below is shaped by what the searcher knows.
        """
        game, luck, place = self._game, self._luck, self._select(node)
        state = game.apply(game.sample(known, node.seat, luck), node.moves[place], luck)
        node.visits[place] += 1
        node.totals[place] += self._play_out(state)[node.seat]

    def _select(self, node: _Node) -> int:
        if 0 in node.visits:
            return node.visits.index(0)
        reach = EXPLORATION * (self._highest - self._lowest or 1) * sqrt(log(sum(node.visits)))
        bounds = [
            certain[node.seat] if certain else total / visits + reach / sqrt(visits)
            for total, visits, certain in zip(node.totals, node.visits, node.certain, strict=True)
        ]
        return bounds.index(max(bounds))

    def _play_out(self, state: Any) -> Rewards:
        game, luck, random = self._game, self._luck, self._luck.random
        for _ in range(game.max_moves):
            if game.to_move(state) is None:
                break
            moves = game.moves(state)
            state = game.apply(state, moves[int(random() * len(moves))], luck)
        return self._rewards(state)

    def _rewards(self, state: Any) -> Rewards:
        result = result_of(self._game, state)
        if self._is_for_wins:
            return result.wins
        teams = self._game.teams(len(result.scores))
        by_team = teams.scores(result.scores)
        self._lowest = min(self._lowest, *result.scores)
        self._highest = max(self._highest, *result.scores)
        return [by_team[team] for team in teams.of_seat]

    def _back_up(
        self, path: dict[_Node, tuple[int, bool]], rewards: Rewards, *, is_certain: bool
    ) -> None:
        for node, (place, is_free_of_luck) in reversed(path.items()):
            if is_certain and is_free_of_luck:
                node.certain[place] = rewards
                node.proven = self._proven(node)
                rewards = node.proven or rewards
            is_certain = is_certain and is_free_of_luck and node.proven is not None
            if self._knows_the_same[node.seat]:
                node.visits[place] += 1
                node.totals[place] += (node.certain[place] or rewards)[node.seat]

    def _proven(self, node: _Node) -> Rewards | None:
        """The node's result, if its mover has a sure win or every move's result is known."""
        known = [rewards for rewards in node.certain if rewards]
        best = max(known, key=lambda rewards: rewards[node.seat])
        is_won = self._is_for_wins and best[node.seat] == 1
        return best if is_won or len(known) == len(node.moves) else None

    def best_move(self) -> Any:
        """The one that was tried most, unless it is sure that another is at least as good."""
        root = self.root
        tried = [place for place, visits in enumerate(root.visits) if visits]
        sure = [place for place in tried if root.certain[place]]
        unsure = [place for place in tried if not root.certain[place]]
        if not (root.proven and sure):
            most_tried = sorted(unsure, key=lambda place: (root.visits[place], root.value(place)))
            sure = [*most_tried[-1:], *sure]
        return root.moves[max(sure, key=root.value)]


class Search(Adviser[SimpleView, Any], Estimating):
    """Searches for this many simulations a move, or seconds, whichever ends first."""

    def __init__(
        self,
        game: AnyGame,
        simulations: Annotated[int, Field(ge=1, le=MAX_SIMULATIONS)] | None = None,
        seconds: Annotated[float, Field(gt=0, le=MAX_SECONDS)] | None = None,
    ) -> None:
        self._game, self._seconds = model_of(game), seconds or inf
        self._game.require_samples("search")
        self._simulations = simulations or (MAX_SIMULATIONS if seconds else DEFAULT_SIMULATIONS)
        self.unit = unit_for(self._game, self._game.usual_seats())

    def move(self, view: SimpleView, rng: np.random.Generator) -> Any:
        if len(view.moves) == 1:
            return view.moves[0]
        tree, deadline = self._begin(view, rng)
        for _ in range(self._simulations):
            tree.simulate()
            if tree.root.proven or time.monotonic() > deadline:
                break
        return tree.best_move()

    def rank(self, view: SimpleView, rng: np.random.Generator) -> list[Advice[Any]]:
        """Every move gets the same number of simulations, so that poor ones have fair values."""
        tree, deadline = self._begin(view, rng)
        places = range(len(view.moves))
        for _ in range(self._rounds(view)):
            for place in places:
                tree.simulate(place)
            if time.monotonic() > deadline:
                break
        return best_first(tree.root.moves, map(tree.root.value, places))

    def caveat(self, view: SimpleView) -> str | None:
        return "These are estimates, from a search that plays games on at random."

    def noise(self, view: SimpleView) -> float:
        is_for_score = self._game.is_for_score(view.seats)
        spread = survey_of(self._game, view.seats).score_spread if is_for_score else 0.5
        return STANDARD_ERRORS * spread * sqrt(2 / self._rounds(view))

    def _rounds(self, view: SimpleView) -> int:
        return max(self._simulations // len(view.moves), 1)

    def _begin(self, view: SimpleView, rng: np.random.Generator) -> tuple[_Tree, float]:
        return _Tree(self._game, view, int(rng.integers(2**63))), time.monotonic() + self._seconds


def search_for_advice(game: Model, seats: int) -> Search:
    """A search that is as deep as a person will wait for."""
    simulations = round(ADVICE_MOVES / survey_of(game, seats).mean_moves)
    return Search(game.game, max(simulations, FEWEST_FOR_ADVICE))


def affordable_searches(game: Model, seats: int, games: int) -> list[str]:
    """The names of the searches that could play this many games of a playtest, weakest first."""
    moves = survey_of(game, seats).mean_moves
    cost = games * moves * moves / 2  # on average, a simulation plays half a game
    return [f"search:simulations={n}" for n in PLAYTEST_SIMULATIONS if n * cost <= PLAYTEST_MOVES]
