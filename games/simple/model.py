"""A user's simple game, with every answer of its methods checked. The rest of `simple/` uses it."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from inspect import unwrap
from math import inf, isfinite
from numbers import Integral
from typing import Any

from ...common.errors import InputError, ProblemError, quoted
from ..draws import in_order
from ..game import seat_counts, usual_seats
from ..teams import Teams, teams_at
from .in_turn import InTurn
from .labels import with_enums_named
from .plain_states import PlainStates, has_plain_states
from .set_order import label_of, may_follow_set_order, sorted_moves
from .turns import Turns


class ForeignGame(ABC):
    """A simple game that stands for another library's, and so says what Ludogen would find out."""

    has_hide: bool
    can_sample: bool

    @abstractmethod
    def label(self, state: Any, seat: int, move: Any) -> str:
        """A move's words, which it has only in a given state."""

    @abstractmethod
    def observation(self, known: Any, seat: int) -> Any:
        """What a seat knows, as plain values or as an array."""

    @abstractmethod
    def history(self, state: Any) -> Hashable:
        """What tells a position from any that looks like it."""


class Simultaneous:
    """Marks a game whose `to_move` gives several seats."""


def _of_turns(name: str) -> Any:
    """One of the game's methods. After the first call, nothing stands between it and its caller."""
    return cached_property(lambda model: getattr(model.turns, name))


class Model:
    start, to_move, apply = _of_turns("start"), _of_turns("to_move"), _of_turns("apply")
    hide, sample, features = _of_turns("hide"), _of_turns("sample"), _of_turns("features")
    _legal_moves = _of_turns("legal_moves")

    def __init__(self, game: Any) -> None:
        self.game, self.name = game, game.name
        self.foreign = game if isinstance(game, ForeignGame) else None
        self.is_simultaneous = isinstance(game, Simultaneous)
        self.has_hide = self.foreign.has_hide if self.foreign else self.has_own("hide")
        self.hides = self.has_hide or self.is_simultaneous
        self.can_sample = not self.foreign or self.foreign.can_sample
        self.has_features = self.has_own("features")
        self.sorts = any(map(may_follow_set_order, type(game).__mro__))
        """Whether its moves and draws are sorted, because they may come from sets."""
        self.is_vetted = False
        self.findings: dict[Any, Any] = {}
        """What has been worked out about the game, such as its survey for some number of seats."""
        self.guessed_cut_offs: dict[int, float] = {}
        """By the number of seats: the score of a game that is cut off, once one has been given."""

    @cached_property
    def turns(self) -> Turns:
        def taking_turns(methods: Turns) -> Turns:
            return InTurn(methods) if self.is_simultaneous else methods

        as_written = taking_turns(Turns(self.game))
        if self.foreign or not has_plain_states(as_written, self.usual_seats()):
            return as_written
        return taking_turns(PlainStates(self.game, has_hide=self.has_hide))

    def has_own(self, method: str) -> bool:
        """Whether the user has written this optional method."""
        module = getattr(unwrap(getattr(type(self.game), method)), "__module__", None) or ""
        return not module.startswith(f"{__package__}.")

    @property
    def max_moves(self) -> int:
        return self.game.max_moves

    def seat_counts(self) -> range:
        return seat_counts(self.game)

    def usual_seats(self) -> int:
        return usual_seats(self.game)

    def teams(self, seats: int) -> Teams:
        return teams_at(seats, tuple(map(tuple, self.game.teams or ())))

    def is_for_score(self, seats: int) -> bool:
        """Whether each team plays for its mean score, and not to win."""
        return self.game.objective == "score" or len(self.teams(seats)) == 1

    def standing(self, state: Any) -> Sequence[float]:
        """The scores in a game that goes on. They are all 0 where they cannot be told yet."""
        return self.scores_so_far(state) or (0,) * self.seats_in(state)

    def seats_in(self, state: Any) -> int:
        counts = self.seat_counts()
        return counts[0] if len(counts) == 1 else len(self.turns.scores(state))

    def moves(self, state: Any) -> Sequence[Any]:
        """The legal moves, in an order that is the same in every process."""
        if moves := in_order(self._legal_moves(state)):
            return sorted_moves(moves) if self.sorts else moves
        raise ProblemError(
            f"In {self.name}, seat {self.to_move(state)} is to move in the state "
            f"{quoted(state, 200)}, but legal_moves() gives none. Offer a move such as "
            '"pass", or have apply() go on to a state in which someone can choose.'
        )

    def checked_features(self, state: Any, move: Any) -> dict[str, float]:
        """`features`, checked. Players skip this, and notice a bad value by their sums."""
        given = self.features(state, move)
        with suppress(AttributeError, TypeError):
            if all(isinstance(name, str) and isfinite(value) for name, value in given.items()):
                return {name: float(value) for name, value in given.items()}
        raise ProblemError(
            f'{self.name}\'s features() must give finite numbers by name, such as {{"lead": 3}}. '
            f"For the move {quoted(move)} it gave {quoted(given, 200)}."
        )

    def label(self, state: Any, seat: int, move: Any) -> str:
        if self.foreign:
            return self.foreign.label(self.turns.unwrapped(state), seat, move)
        return with_enums_named(move, self.text_of(move))

    @property
    def text_of(self) -> Callable[[Any], str]:
        """A move's text for digests, which are stored, and so cannot follow its label."""
        return label_of if self.sorts else str

    def require_samples(self, player: str) -> None:
        if not self.can_sample:
            raise InputError(
                f"{self.name} cannot guess at what is hidden, which the player `{player}` needs, "
                "as do hints in a game that cannot be solved."
            )

    def position_of(self, state: Any, seat: int) -> Hashable:
        """What a search knows this state by: all that the seat knows of it."""
        if self.foreign and not self.hides:
            return self.foreign.history(state)
        return self.hide(state, seat)

    def warn_of_cut_off(self) -> None:
        warnings.warn(
            f"Some games of {self.name} had not ended after {self.max_moves:,} moves. Those count "
            "as ties, or with no rivals as less than any final score. Raise the game's max_moves "
            "to play on.",
            stacklevel=1,
        )

    def final_scores(self, state: Any) -> tuple[float, ...]:
        scores = self._checked_scores(state)
        teams = self.teams(len(scores))
        if teams.have_partners and not teams.add_up_scores:
            for team in (each for each in teams if len({scores[seat] for seat in each}) > 1):
                raise ProblemError(
                    f"{self.name}'s scores() gave {quoted(scores)} at the end of a game, but seats "
                    f"{team} are a team. Give each of them the team's score."
                )
        guessed = self.guessed_cut_offs.get(len(scores), -inf)
        cut_off = guessed if self.game.cut_off_score is None else self.game.cut_off_score
        if len(teams) == 1 and scores[0] <= cut_off:
            raise ProblemError(
                f"A game of {self.name} ended with the score {scores[0]:g}, which is no more than "
                f"the {cut_off:g} for a game that is cut off. Set its `cut_off_score` to a number "
                "below any final score."
            )
        return scores

    def _checked_scores(self, state: Any) -> tuple[float, ...]:
        given = self.turns.scores(state)
        with suppress(TypeError, ValueError):
            scores = _as_scores(given)
            if len(scores) in self.seat_counts() and all(map(isfinite, scores)):
                return scores
        raise ProblemError(
            f"{self.name}'s scores() must give a finite number for each seat, such as (3, 5), "
            f"not {quoted(given)}."
        )

    def scores_so_far(self, state: Any) -> tuple[float, ...] | None:
        """None if `scores` works only at the end, which is all that the rules need."""
        with suppress(Exception):
            return self._checked_scores(state)
        return None


def model_of(game: Any) -> Model:
    """A game has one model, which remembers what is found out about it. A copy gets its own."""
    model = vars(game).get("_ludogen_model")
    if model is None or model.game is not game:
        model = vars(game)["_ludogen_model"] = Model(game)
    return model


def _as_scores(given: Any) -> tuple[float, ...]:
    """Plain numbers, from a sequence or from a mapping by seat."""
    if isinstance(given, Mapping):
        given = [given.get(seat) for seat in range(len(given))]
    return tuple(int(score) if isinstance(score, Integral) else float(score) for score in given)
