"""A simple game's abilities, which all follow from its rules."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

import numpy as np

from ...common.errors import InputError
from ..abilities import (
    Breeding,
    FastMatches,
    FeatureProblem,
    Playtesting,
    Recording,
    Refereeing,
    Solving,
)
from ..game import Adviser, AnyGame, AnyPlayer, Event
from ..luck import Luck
from ..results import Results
from ..teams import Teams
from .checks import vet
from .matches import play_by_policy
from .model import model_of
from .perfect import Perfect
from .players import PolicyPlayer, WeightsPlayer, unit_for
from .policies import exact_value
from .problem import problem_of
from .search import affordable_searches, search_for_advice
from .solution import identity_of, is_known_unsolvable, solution_if_any, solution_of
from .survey import behaviour_of, survey_of
from .view import SimpleView


class Label(str):
    """A move's label from outside, which means a move only in a given state."""


class SimpleAbilities(Refereeing, Recording, FastMatches, Solving, Playtesting, Breeding):
    decodes_views = False
    solving_players = ("perfect",)
    has_problem = True

    def __init__(self, game: AnyGame) -> None:
        self._game, self._model = game, model_of(game)

    def vet(self) -> None:
        if not self._model.is_vetted:
            vet(self._model)
            identity_of(self._model)  # here, where the files that it read are known
            self._model.is_vetted = True

    def teams(self, seats: int) -> Teams:
        return self._model.teams(seats)

    def advance(self, state: Any, move: Any, luck: Luck) -> Any:
        view = self._movers_view(state)
        self._game.check(view, move)
        luck.begin_move(view.seat or 0)
        return self._model.apply(state, view.moves[view.moves.index(move)], luck)

    def is_cut_off(self, moves: int) -> bool:
        if moves >= self._model.max_moves:
            self._model.warn_of_cut_off()
        return moves >= self._model.max_moves

    def events(self, before: Any, move: Any, state: Any, seat: int | None) -> tuple[Event, ...]:
        if before is None:
            return ()
        mover, points = self._model.to_move(before) or 0, 0
        if not self._model.hides:
            points = self.standing(state)[mover] - self.standing(before)[mover]
        return (Event(mover, str(self._game.announce(before, move, state)), points=points),)

    def standing(self, state: Any) -> Sequence[float]:
        return self._model.standing(state)

    def score_array(self, scores: Sequence[Sequence[float]]) -> np.ndarray:
        return np.array(scores, np.float64)

    def encoded_move(self, state: Any, move: Any) -> Any:
        return {"label": self._model.label(state, move)}

    def resolved_move(self, state: Any, move: Any) -> Any:
        if not isinstance(move, Label):
            return move
        view = self._movers_view(state)
        if move not in (labelled := view.moves_by_label()):
            raise view.illegal(str(move))
        return labelled[move]

    def behaviour_digest(self, seats: int) -> str:
        return behaviour_of(self._model, seats)

    def as_version_0_1_read_it(self) -> AnyGame:
        unsorted = model_of(copy(self._game))
        unsorted.sorts, unsorted.findings["identity"] = False, None
        return unsorted.game

    def play_compiled(
        self, players: Sequence[AnyPlayer], lineups: np.ndarray, seeds: np.ndarray
    ) -> Results | None:
        policies = [player for player in players if isinstance(player, PolicyPlayer)]
        if len(policies) < len(players):
            return None
        results, all_ended = play_by_policy(self._model, policies, lineups, seeds)
        if not all_ended:
            self._model.warn_of_cut_off()
        return results

    def solve(self, seats: int) -> tuple[float, int]:
        solution = solution_of(self._model, seats)
        return float(solution.values[0]), len(solution.values) - 1  # the set-up is no state

    def exact_value(self, player: AnyPlayer, seats: int) -> float:
        return exact_value(self._model, solution_of(self._model, seats), player)

    def players_on_offer(self) -> list[str]:
        is_hopeless = is_known_unsolvable(self._model, self._model.usual_seats())
        return [name for name in self._game.players if not (is_hopeless and name == "perfect")]

    def adviser_for(self, seats: int) -> Adviser[SimpleView, Any]:
        model = self._model
        is_solved = solution_if_any(model, seats)
        adviser = Perfect(self._game) if is_solved else search_for_advice(model, seats)
        adviser.unit = unit_for(model, seats)
        return adviser

    def default_opponent(self) -> str:
        return "search"

    def playtesters(self, seats: int, games: int) -> list[str]:
        names = ["greedy", *affordable_searches(self._model, seats, games)]
        return [*names, "perfect"] if solution_if_any(self._model, seats) else names

    def champions_can_playtest(self, seats: int) -> bool:
        # With no luck in the game, a champion would play one game over and over.
        return self._model.has_features and survey_of(self._model, seats).has_luck

    def problem(self) -> FeatureProblem:
        return problem_of(self._model)

    def weights_player(self, weights: Mapping[str, float]) -> WeightsPlayer:
        if not self._model.has_features:
            raise InputError(f"{self._game.name} has no features(), which its champions play by.")
        return WeightsPlayer(self._game, weights)

    def _movers_view(self, state: Any) -> SimpleView:
        return SimpleView(self._model, state, self._model.to_move(state))
