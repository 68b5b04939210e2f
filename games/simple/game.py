"""SimpleGame: five methods of rules, and the rest of the Game interface made from them."""

import warnings
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property, wraps
from math import inf, isfinite
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from pydantic_core import to_jsonable_python

from ...common.errors import InputError, ProblemError, quoted
from ...common.settings import Settings, default_rules
from ...common.text import plain
from ...evolution.problem import Problem
from ..draws import in_order
from ..game import Adviser, AnyPlayer, Event, Game
from ..luck import Luck
from ..results import Result, Results
from ..teams import Teams, teams_at
from .greedy import Greedy
from .matches import play_by_policy
from .players import Perfect, PolicyPlayer, RandomPlayer, WeightsPlayer
from .policies import exact_value
from .search import Search, affordable_searches
from .set_order import label_of, may_follow_set_order, sorted_moves, with_sorted_draws
from .solution import identity_of, is_known_unsolvable, solution_if_any, solution_of
from .survey import Survey, behaviour_of, survey
from .view import SimpleView

MAX_SITUATION = 200
CUT_OFF_MARGIN = 10
"""If a game's lowest score is not known, a cut-off lies this many times the size of its scores
below the lowest in random play."""


class NoRules(Settings, frozen=True):
    """The rules of a game that declares none."""


class _Label(str):
    """A move's label from outside, which means a move only in a given state."""


def _taking_views(show: Callable[..., Any]) -> Callable[..., Any]:
    """Let the user's `show(state, seat)` also answer `show(view, names)`, as every Game does."""

    @wraps(show)
    def either(self: "SimpleGame", state: Any, seat: Any) -> Any:
        if isinstance(state, SimpleView):
            return self._lines(state, seat)
        return show(self, state, seat)

    return either


class SimpleGame(Game[Any, SimpleView, Any]):
    """A game from its rules alone: `start`, `to_move`, `legal_moves`, `apply` and `scores`.

    A state is any hashable value, and is never changed. All chance comes from `luck.roll`,
    `luck.choice` and `luck.shuffled`. Seats count from 0.
    """

    name: ClassVar[str]
    seats: int | range = 2  # pyright: ignore[reportIncompatibleVariableOverride]
    """How many play: a number, or a range."""
    rules: Any = NoRules()
    """A class `Rules(ludogen.Settings)` inside the game's gives it rules that users can set."""
    max_moves: ClassVar[int] = 2000
    """Computer players' games are cut off after this many. Between rivals, that is a tie."""
    cut_off_score: float | None = None
    """What a game with no rivals scores if it is cut off. It has to be below any final score, and
    by default Ludogen finds such a number."""
    teams: Sequence[Sequence[int]] | None = None
    """The seats that win and lose together, such as `[(0, 2), (1, 3)]`. With one team, the game is
    co-operative, and is played for its score."""
    perfect_information: ClassVar[bool] = False
    """True says that all of the state lies face up, even what was shuffled."""

    view_type = SimpleView
    move_type = object
    players: ClassVar = {
        "random": RandomPlayer,
        "greedy": Greedy,
        "search": Search,
        "perfect": Perfect,
    }
    how_to_type = "Type a move's number, or its words."
    _default_opponent = "search"
    _score_type = np.float64
    _solving_players = ("perfect",)
    _is_simple = True
    _is_vetted = False
    _hides: ClassVar[bool] = False
    _has_features: ClassVar[bool] = False
    _sorts = False
    """Whether its moves and draws are sorted, because they may come from sets."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "Rules" in vars(cls):
            cls.rules = default_rules(cls) or cls.rules
        cls.show = _taking_views(cls.show)
        cls._hides = cls.hide is not SimpleGame.hide
        cls._has_features = cls.features is not SimpleGame.features
        cls._sorts = any(map(may_follow_set_order, cls.__mro__))
        for name in ("start", "apply", "sample") if cls._sorts else ():
            if (method := getattr(cls, name)) is not getattr(SimpleGame, name):
                setattr(cls, name, with_sorted_draws(method))

    def __init__(self, rules: Any = None) -> None:
        """`rules` is a mapping or a TOML file."""
        if rules is not None:
            self.rules = type(self.rules)._load(rules, "")

    @abstractmethod
    def start(self, seats: int, luck: Luck) -> Any:
        """The first state in which someone chooses."""

    @abstractmethod
    def to_move(self, state: Any) -> int | None:
        """The seat that chooses now, or None once the game is over."""

    @abstractmethod
    def legal_moves(self, state: Any) -> Iterable[Any]:  # pyright: ignore[reportIncompatibleMethodOverride]
        """At least one move, each a hashable value. `str(move)` is its label."""

    @abstractmethod
    def apply(self, state: Any, move: Any, luck: Luck) -> Any:
        """The next state in which someone chooses, or the end. The move is a legal one."""

    @abstractmethod
    def scores(self, state: Any) -> Sequence[float]:
        """By seat. The highest wins. Before the end, give them as they stand."""

    def features(self, state: Any, move: Any) -> Mapping[str, float]:
        """Named numbers that describe a move. Evolution breeds a weight for each name, and its
        players choose the move with the highest weighted sum. A name that is left out counts as 0.
        """
        return {}

    def show(self, state: Any, seat: int) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        """The table as this seat sees it, as text."""
        is_partial = self._hides and self.to_move(state) is not None
        return str(self.hide(state, seat) if is_partial else state)

    def announce(self, state: Any, move: Any, after: Any) -> str:
        """What everyone sees happen, to follow the mover's name, such as "rolls a 4"."""
        return "moves" if self._hides else f"chooses {self._label(state, move)}"

    def hide(self, state: Any, seat: int) -> Any:
        """What this seat knows, as any hashable value. A game that has this needs `sample` too."""
        return state

    def sample(self, known: Any, seat: int, luck: Luck) -> Any:
        """A whole state that agrees with what `hide` gave, with the rest drawn from `luck`."""
        return known

    # The Game interface.

    def view(self, state: Any, seat: int | None) -> SimpleView:
        return SimpleView(self, state, seat)

    def check(self, view: SimpleView, move: Any) -> None:
        if move not in view._moves:
            raise self._illegal(move, self._labelled(view))

    def result(self, state: Any) -> Result:
        if self.to_move(state) is None:
            scores = self._final_scores(state)
        else:
            scores = self._cut_off_scores(self._seats_in(state))
        return self._teams(len(scores)).result(scores)

    def adviser(self) -> Adviser[SimpleView, Any]:
        return self._adviser_for(self._usual_seats())

    def situation(self, view: SimpleView) -> str:
        text = " / ".join(filter(None, map(str.strip, self._shown(view))))
        return text if len(text) <= MAX_SITUATION else text[:MAX_SITUATION] + "…"

    def describe(self, view: SimpleView, move: Any) -> str:
        return self._label(view.state, move)

    def menu(self, view: SimpleView) -> dict[int, Any]:
        """Moves that are labelled with numbers keep those, so that typing 3 never plays 4."""
        labelled = self._labelled(view)
        taken = {label for label in labelled if label.isascii() and label.isdigit()}
        free = (n for n in range(1, 2 * len(labelled) + 1) if n not in map(int, taken))
        return {
            int(label) if label in taken else next(free): move for label, move in labelled.items()
        }

    def read_move(self, view: SimpleView, text: str) -> Any:
        labelled = self._labelled(view)
        for tidy in (str, str.strip, _words_of, plain, _plain_words_of):
            found = [label for label in labelled if tidy(label) == tidy(text)]
            if len(found) == 1:
                return labelled[found[0]]
        if found:
            raise InputError(f"{quoted(text)} could mean {' or '.join(found)}. Type one exactly.")
        raise self._illegal(text, labelled)

    def encode(self, value: Any) -> Any:
        if not isinstance(value, SimpleView):
            return {"label": str(value)}
        return {
            "seat": value.seat,
            "to_move": value.to_move,
            "scores": list(value.scores),
            "rules": self.rules.model_dump(mode="json"),
            "state": to_jsonable_python(value.state, fallback=str, inf_nan_mode="strings"),
            "lines": self._shown(value),
        }

    def decode_view(self, data: Any) -> SimpleView:
        raise InputError(f"A state of {self.name} cannot be read back from JSON.")

    def decode_move(self, data: Any) -> Any:
        if not isinstance(data, Mapping) or not isinstance(data.get("label"), str):
            raise InputError('That is not a move in this game. Send {"label": "…"}.')
        return _Label(data["label"])

    # Ludogen's side.

    def _vet(self) -> None:
        from .checks import vet

        if not self._is_vetted:
            vet(self)
            _ = self._identity  # here, where the files that it read are known, and not on a worker
            self._is_vetted = True

    def _solve(self, seats: int) -> tuple[float, int]:
        solution = solution_of(self, seats)
        return float(solution.values[0]), len(solution.values) - 1  # the set-up is no state

    def _exact_value(self, player: AnyPlayer, seats: int) -> float:
        return exact_value(self, solution_of(self, seats), player)

    def _players_on_offer(self) -> list[str]:
        is_hopeless = is_known_unsolvable(self, self._usual_seats())
        return [name for name in self.players if not (is_hopeless and name == "perfect")]

    def _behaviour(self, seats: int) -> str:
        return behaviour_of(self, seats)

    def _as_first_read(self) -> "SimpleGame":
        unsorted = copy(self)
        vars(unsorted).update(_sorts=False, _surveys={}, _identity=None)
        return unsorted

    def _teams(self, seats: int) -> Teams:
        return teams_at(seats, tuple(map(tuple, self.teams or ())))

    def _standing(self, state: Any) -> Sequence[float]:
        return self._scores_so_far(state) or (0,) * self._seats_in(state)

    def _playtesters(self, seats: int, games: int) -> list[str]:
        names = ["greedy", *affordable_searches(self, seats, games)]
        return [*names, "perfect"] if solution_if_any(self, seats) else names

    def _problem(self) -> Problem:
        from .problem import problem_of

        return problem_of(self)

    def _weights_player(self, weights: Mapping[str, float]) -> WeightsPlayer:
        if not self._has_features:
            raise InputError(f"{self.name} has no features(), which its champions play by.")
        return WeightsPlayer(self, weights)

    def _seat_counts(self) -> range:
        return range(self.seats, self.seats + 1) if isinstance(self.seats, int) else self.seats

    def _seats_in(self, state: Any) -> int:
        counts = self._seat_counts()
        return counts[0] if len(counts) == 1 else len(self.scores(state))

    def _moves(self, state: Any) -> Sequence[Any]:
        if moves := in_order(self.legal_moves(state)):
            return sorted_moves(moves) if self._sorts else moves
        raise ProblemError(
            f"In {self.name}, seat {self.to_move(state)} is to move in the state "
            f"{quoted(state, 200)}, but legal_moves() gives none. Offer a move such as "
            '"pass", or have apply() go on to a state in which someone can choose.'
        )

    def _features(self, state: Any, move: Any) -> dict[str, float]:
        """`features`, checked. Players skip this, and notice a bad value by their sums."""
        given = self.features(state, move)
        with suppress(AttributeError, TypeError):
            if all(isinstance(name, str) and isfinite(value) for name, value in given.items()):
                return {name: float(value) for name, value in given.items()}
        raise ProblemError(
            f'{self.name}\'s features() must give finite numbers by name, such as {{"lead": 3}}. '
            f"For the move {quoted(move)} it gave {quoted(given, 200)}."
        )

    def _label(self, state: Any, move: Any) -> str:
        return self._text_of(move)

    @property
    def _text_of(self) -> Callable[[Any], str]:
        return label_of if self._sorts else str

    def _labelled(self, view: SimpleView) -> dict[str, Any]:
        return {self.describe(view, move): move for move in view._moves}

    def _illegal(self, move: Any, labels: Iterable[str]) -> InputError:
        listed = quoted(", ".join(labels), 200)
        return InputError(f"{quoted(move)} is not one of the legal moves, which are {listed}.")

    def _advance(self, state: Any, move: Any, luck: Luck) -> Any:
        view = self.view(state, self.to_move(state))
        self.check(view, move)
        luck._begin_move(view.seat or 0)
        return self.apply(state, view._moves[view._moves.index(move)], luck)

    def _is_cut_off(self, moves: int) -> bool:
        if moves >= self.max_moves:
            self._warn_of_cut_off()
        return moves >= self.max_moves

    def _warn_of_cut_off(self) -> None:
        warnings.warn(
            f"Some games of {self.name} had not ended after {self.max_moves:,} moves. Those count "
            "as ties, or with no rivals as less than any final score. Raise the game's max_moves "
            "to play on.",
            stacklevel=1,
        )

    def _cut_off_scores(self, seats: int) -> tuple[float, ...]:
        if len(self._teams(seats)) > 1:
            return (0,) * seats
        if self.cut_off_score is not None:
            return (self.cut_off_score,) * seats
        if solution := solution_if_any(self, seats):
            return (solution.payoffs.unfinished,) * seats
        seen = self._survey(seats)
        size = max(abs(seen.lowest_score), seen.score_spread, 1)
        self._guessed_cut_offs[seats] = seen.lowest_score - CUT_OFF_MARGIN * size
        return (self._guessed_cut_offs[seats],) * seats

    def _final_scores(self, state: Any) -> tuple[float, ...]:
        scores = self._checked_scores(state)
        teams = self._teams(len(scores))
        if teams.have_partners and not teams.add_up_scores:
            for team in (each for each in teams if len({scores[seat] for seat in each}) > 1):
                raise ProblemError(
                    f"{self.name}'s scores() gave {quoted(scores)} at the end of a game, but seats "
                    f"{team} are a team. Give each of them the team's score."
                )
        guessed = self._guessed_cut_offs.get(len(scores), -inf)
        cut_off = guessed if self.cut_off_score is None else self.cut_off_score
        if len(teams) == 1 and scores[0] <= cut_off:
            raise ProblemError(
                f"A game of {self.name} ended with the score {scores[0]:g}, which is no more than "
                f"the {cut_off:g} for a game that is cut off. Set its `cut_off_score` to a number "
                "below any final score."
            )
        return scores

    def _checked_scores(self, state: Any) -> tuple[float, ...]:
        given = self.scores(state)
        with suppress(TypeError, ValueError):
            scores = _as_scores(given)
            if len(scores) in self._seat_counts() and all(map(isfinite, scores)):
                return scores
        raise ProblemError(
            f"{self.name}'s scores() must give a finite number for each seat, such as (3, 5), "
            f"not {quoted(given)}."
        )

    def _scores_so_far(self, state: Any) -> tuple[float, ...] | None:
        """None if `scores` works only at the end, which is all that the rules need."""
        with suppress(Exception):
            return self._checked_scores(state)
        return None

    def _events(self, before: Any, move: Any, state: Any, seat: int | None) -> tuple[Event, ...]:
        if before is None:
            return ()
        mover = self.to_move(before) or 0
        points = 0 if self._hides else self._standing(state)[mover] - self._standing(before)[mover]
        return (Event(mover, str(self.announce(before, move, state)), points=points),)

    def _encoded_move(self, state: Any, move: Any) -> Any:
        return {"label": self._label(state, move)}

    def _resolved(self, state: Any, move: Any) -> Any:
        if not isinstance(move, _Label):
            return move
        labelled = self._labelled(self.view(state, self.to_move(state)))
        if move not in labelled:
            raise self._illegal(str(move), labelled)
        return labelled[move]

    def _shown(self, view: SimpleView) -> list[str]:
        if view._is_blind:
            return ["The hands are hidden until the game ends."]
        seat = (view.to_move or 0) if view.seat is None else view.seat
        shown = self.show(view._guess, seat)
        return (shown if isinstance(shown, str) else "\n".join(map(str, shown))).splitlines()

    def _lines(self, view: SimpleView, names: Sequence[str]) -> list[str]:
        scores = "   ".join(f"{n} {score:,g}" for n, score in zip(names, view.scores, strict=True))
        return [scores, *self._shown(view)]

    def _adviser_for(self, seats: int) -> Adviser[SimpleView, Any]:
        if solution_if_any(self, seats):
            return Perfect._for_advice(self, seats)
        return Search._for_advice(self, seats)

    def _given_to_players(self) -> Any:
        return self

    def _play_compiled(
        self, players: Sequence[AnyPlayer], lineups: np.ndarray, seeds: np.ndarray
    ) -> Results | None:
        policies = [player for player in players if isinstance(player, PolicyPlayer)]
        if len(policies) < len(players):
            return None
        results, all_ended = play_by_policy(self, policies, lineups, seeds)
        if not all_ended:
            self._warn_of_cut_off()
        return results

    @cached_property
    def _identity(self) -> str | None:
        return identity_of(self)

    @cached_property
    def _guessed_cut_offs(self) -> dict[int, float]:
        """By the number of seats, once such a score has been given."""
        return {}

    @cached_property
    def _surveys(self) -> dict[int, Survey]:
        return {}

    def _survey(self, seats: int) -> Survey:
        if seats not in self._surveys:
            self._surveys[seats] = survey(self, seats)
        return self._surveys[seats]


def _as_scores(given: Any) -> tuple[float, ...]:
    """Plain numbers, from a sequence or from a mapping by seat."""
    if isinstance(given, Mapping):
        given = [given.get(seat) for seat in range(len(given))]
    return tuple(int(score) if isinstance(score, Integral) else float(score) for score in given)


def _words_of(label: str) -> list[str]:
    """Without brackets, commas or quotes, so that `3 4` can mean `(3, 4)`."""
    return label.translate(str.maketrans("()[],'\"", " " * 7)).split()


def _plain_words_of(label: str) -> list[str]:
    return _words_of(plain(label))
