"""A simple game's abilities, which all follow from its rules."""

from collections.abc import Mapping, Sequence
from copy import copy
from operator import add, sub
from typing import Any

import numpy as np
import polars as pl

from ...common.errors import InputError
from ...common.settings import settings_from
from ..abilities import (
    Breeding,
    FastMatches,
    FeatureProblem,
    Playtesting,
    Recording,
    Refereeing,
    Solving,
    StoredPlayers,
    TakingBack,
)
from ..game import Adviser, AnyGame, AnyPlayer, Event
from ..learning.nets import Net
from ..learning.trainer import Trainer
from ..luck import Luck
from ..results import Results
from ..teams import Teams
from .checks import vet
from .derived_features import looks_derived
from .encoding.inference import encoding_of
from .equilibrium import equilibrium_of, has_equilibrium, is_far_too_large
from .lines.player import player_from_toml
from .matches import play_by_policy
from .memory import Recalled, learnt, seen_in
from .mixed_policies import policy_of
from .model import model_of
from .nets.player import NetPlayer
from .nets.policy import check_net
from .nets.trainer import SelfPlaySettings, SelfPlayTrainer
from .perfect import perfect_player
from .players import PolicyPlayer, WeightsPlayer, bred_player, unit_for
from .policies import exact_value, exploitability
from .problem import problem_of
from .search import affordable_searches, search_for_advice
from .solution import (
    identity_of,
    is_known_unsolvable,
    solution_at_hand,
    solution_if_any,
    solution_of,
)
from .survey import behaviour_of, survey_of
from .view import SimpleView, as_played


class Label(str):
    """A move's label from outside, which means a move only in a given state."""


class SimpleAbilities(
    Refereeing, Recording, FastMatches, Solving, Playtesting, Breeding, StoredPlayers, TakingBack
):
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

    def objective(self) -> str:
        return self._model.game.objective

    def start(self, seats: int, luck: Luck) -> Any:
        model = self._model
        state = model.start(seats, luck)
        if not (model.hides and seats == 2):  # only an equilibrium needs the seats' memories
            return state
        return Recalled(state, tuple(seen_in(model, state, seat) for seat in range(seats)))

    def choosers(self, state: Any) -> tuple[int, ...]:
        return self._model.turns.choosers(as_played(self._model, state))

    def to_move(self, state: Any) -> int | None:
        return self._model.to_move(as_played(self._model, state))

    def with_turn(self, state: Any, seat: int | None) -> Any:
        turned = self._model.turns.with_turn(as_played(self._model, state), seat)
        return state._replace(state=turned) if isinstance(state, Recalled) else turned

    def is_mid_round(self, state: Any) -> bool:
        return self._model.turns.is_mid_round(as_played(self._model, state))

    def advance(self, state: Any, move: Any, luck: Luck) -> Any:
        model, view, before = self._model, self._movers_view(state), as_played(self._model, state)
        self._game.check(view, move)
        luck.begin_move(view.seat or 0)
        after = model.apply(before, move := view.moves[view.moves.index(move)], luck)
        if not isinstance(state, Recalled):
            return after
        news = [learnt(model, before, move, after, seat) for seat in range(view.seats)]
        return Recalled(after, tuple(map(add, state.memories, news)))

    def is_cut_off(self, moves: int) -> bool:
        if moves >= self._model.max_moves:
            self._model.warn_of_cut_off()
        return moves >= self._model.max_moves

    def events(self, before: Any, move: Any, state: Any, seat: int | None) -> tuple[Event, ...]:
        if before is None:
            return ()
        model = self._model
        before, after = as_played(model, before), as_played(model, state)
        made, told = (
            model.turns.moves_made(before, move),
            str(model.turns.announce(before, move, after)),
        )
        gains = (
            [0] * model.seats_in(after)
            if model.has_hide
            else list(map(sub, model.standing(after), model.standing(before)))
        )
        if not model.is_simultaneous:
            return (Event(made[0][0], told, points=gains[made[0][0]]),)
        if model.has_hide or model.turns.is_mid_round(after):
            shown = [Event(model.to_move(before), "has chosen")]
        else:
            shown = [
                Event(mover, f"chooses {model.label(before, mover, own)}", points=gains[mover])
                for mover, own in made
            ]
        return (*shown, *([Event(None, told)] if told else []))

    def uncovers(self, before: Any, after: Any) -> bool:
        return self._model.hides

    def standing(self, state: Any) -> Sequence[float]:
        return self._model.standing(as_played(self._model, state))

    def score_array(self, scores: Sequence[Sequence[float]]) -> np.ndarray:
        return np.array(scores, np.float64)

    def encoded_move(self, state: Any, move: Any) -> Any:
        played = as_played(self._model, state)
        return {"label": self._model.label(played, self._model.to_move(played), move)}

    def resolved_move(self, state: Any, move: Any) -> Any:
        if not isinstance(move, Label):
            return move
        view = self._movers_view(state)
        # Stored games may have an Enum's member as Python writes it.
        labelled = {
            self._model.text_of(each): each for each in view.moves if not self._model.foreign
        }
        if move not in (labelled := labelled | view.moves_by_label()):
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

    def plays_in_kernel(self, players: Sequence[AnyPlayer], seats: int) -> bool:
        return super().plays_in_kernel(players, seats) and bool(
            solution_at_hand(self._model, seats)
        )

    def solve(self, seats: int) -> tuple[float, int]:
        if self._model.hides:
            found = equilibrium_of(self._model, seats)
            return found.tree.value(found.policy), found.tree.histories
        solution = solution_of(self._model, seats)
        return float(solution.values[0]), len(solution.values) - 1  # the set-up is no state

    def exact_value(self, player: AnyPlayer, seats: int) -> float:
        if self._model.hides:
            tree, perfect, _ = equilibrium_of(self._model, seats)
            return tree.mean_against(policy_of(self._model, tree, player), perfect)
        return exact_value(self._model, solution_of(self._model, seats), player)

    def exploitability(self, player: AnyPlayer, seats: int) -> float | None:
        if self._model.hides:
            tree = equilibrium_of(self._model, seats).tree
            return tree.exploitability(policy_of(self._model, tree, player))
        return exploitability(self._model, solution_of(self._model, seats), player)

    def is_solved(self, seats: int) -> bool:
        model = self._model
        return has_equilibrium(model, seats) if model.hides else bool(solution_if_any(model, seats))

    def players_on_offer(self) -> list[str]:
        model = self._model
        is_hopeless = is_far_too_large if model.hides else is_known_unsolvable
        left_out = ["perfect"] * is_hopeless(model, model.usual_seats())
        left_out += [] if model.can_sample else ["greedy", "search"]
        return [name for name in self._game.players if name not in left_out]

    def adviser_for(self, seats: int) -> Adviser[SimpleView, Any]:
        model, is_solved = self._model, self.is_solved(seats)
        adviser = perfect_player(self._game) if is_solved else search_for_advice(model, seats)
        adviser.unit = unit_for(model, seats)
        return adviser

    def default_opponent(self) -> str:
        return (
            "search"
            if self._model.can_sample
            else self.playtesters(self._model.usual_seats(), 0)[-1]
        )

    def playtesters(self, seats: int, games: int) -> list[str]:
        names = ["random"]
        if self._model.can_sample:
            names = ["greedy", *affordable_searches(self._model, seats, games)]
        return [*names, "perfect"] if self.is_solved(seats) else names

    def champions_can_playtest(self, seats: int) -> bool:
        # With no luck in the game, a champion would play one game over and over.
        return survey_of(self._model, seats).has_luck

    def problem(self, seats: int | None = None) -> FeatureProblem:
        return problem_of(self._model, seats)

    def weights_player(self, weights: Mapping[str, float]) -> WeightsPlayer:
        model = self._model
        if model.has_features and any(map(looks_derived, weights)):
            own = encoding_of(model, model.usual_seats()).schema.features
            if weights.keys().isdisjoint(own):
                raise InputError(
                    f"This player was bred before {model.name} had its features(). Take those out "
                    "again, or evolve a new one."
                )
        return bred_player(self._game, weights)

    def trainer(self, settings: Mapping[str, Any], seats: int) -> Trainer:
        return SelfPlayTrainer(
            self._game, settings_from(SelfPlaySettings, settings, "the settings"), seats
        )

    def player_from(self, table: pl.DataFrame, source: str) -> NetPlayer:
        check_net(self._model, net := Net.from_table(table, source), source)
        return NetPlayer(self._game, net, source)

    def player_from_lines(self, values: Mapping[str, Any], source: str) -> AnyPlayer:
        return player_from_toml(self._game, values, source)

    def _movers_view(self, state: Any) -> SimpleView:
        return SimpleView(self._model, state, self.to_move(state))
