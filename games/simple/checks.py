"""Playing a simple game at random, to find where its methods break their contract."""

import copy
import inspect
from collections import Counter
from collections.abc import Callable
from functools import cached_property, partial
from numbers import Integral, Real
from typing import Any

from ...common.errors import ProblemError, quoted
from ...common.stray_chance import refuse_stray_chance
from ..abilities import DRAW_FROM_LUCK
from ..draws import QuickLuck
from ..game import Game
from .hidden_checks import refuse_kept_shuffle, refuse_telling_announcements, refuse_unshown_secrets
from .model import Model
from .plain_states import frozen
from .survey import SURVEY_GAMES, SURVEY_MOVES, Choice, RandomGame, feature_spreads, random_games
from .team_checks import check_declared_teams, look_for_teams
from .view import SimpleView

MAX_SEATS, MAX_MOVES = 8, 100_000
GAMES, MOVES, QUICK_GAMES = 200, 4000, 2
"""For each number of seats. A game that is merely loaded gets the quick test."""
QUICK_CHOICES, QUICK_STRIDE = 60, 4
OPTIONS, QUICK_OPTIONS = 400_000, 20_000
"""In a game with very many legal moves, fewer choices are tested: enough to offer this many."""
_FOR_USERS = {"name", "seats", "rules", "start", "to_move", "legal_moves", "apply", "show"}
_RESERVED = {name for name in (*vars(Game), *Game.__annotations__) if name[0] != "_"} - _FOR_USERS
_MIXED_STATES = "Lists, dicts and sets are fine in a state, if the first state has one too."


def _shown(value: object) -> str:
    return quoted(value, 200)


class GameTests:
    """Each test raises a ProblemError that says what is wrong."""

    def __init__(self, game: Model, *, is_quick: bool = False) -> None:
        self._game, self._is_quick = game, is_quick

    @cached_property
    def _games(self) -> list[tuple[int, RandomGame]]:
        game = self._game
        counts = [game.usual_seats()] if self._is_quick else game.seat_counts()
        games = QUICK_GAMES if self._is_quick else GAMES
        return [(n, played) for n in counts for played in random_games(game, n, games, MOVES)]

    def _choices(self) -> list[tuple[int, Choice]]:
        choices = []
        for seats, played in self._games:
            tested = _some_of(played.choices) if self._is_quick else played.choices
            choices += [(seats, choice) for choice in tested]
        options = sum(choice.options for _, choice in choices)
        return choices[:: options // (QUICK_OPTIONS if self._is_quick else OPTIONS) + 1]

    def interface(self) -> None:
        game, seats = self._game, self._game.game.seats
        is_span = isinstance(seats, int) or (isinstance(seats, range) and seats.step == 1 and seats)
        if not (is_span and game.seat_counts()[0] >= 1 and game.seat_counts()[-1] <= MAX_SEATS):
            raise ProblemError(
                f"{game.name}'s `seats` must be a number from 1 to {MAX_SEATS}, or a range such as "
                f"range(2, 5), not {quoted(seats)}."
            )
        if not (isinstance(game.max_moves, int) and 1 <= game.max_moves <= MAX_MOVES):
            raise ProblemError(f"{game.name}'s `max_moves` must be from 1 to {MAX_MOVES:,}.")
        if not isinstance(game.game.cut_off_score, Real | None):
            raise ProblemError(f"{game.name}'s `cut_off_score` must be a number.")
        if game.game.objective not in ("win", "score"):
            raise ProblemError(
                f'{game.name}\'s `objective` must be "win" or "score", not '
                f"{quoted(game.game.objective)}. If it means something else, rename it."
            )
        check_declared_teams(game)
        _check_arguments(game)
        stock = (Game.__module__, f"{__package__}.")
        own = [kind for kind in type(game.game).__mro__ if not kind.__module__.startswith(stock)]
        names = {name for each in (game.game, *own) for name in vars(each)}
        if taken := sorted(_RESERVED & names):
            raise ProblemError(
                f"{game.name} defines `{taken[0]}`, which every game has already. Rename yours."
            )
        if not game.foreign and game.has_hide != game.has_own("sample"):
            raise ProblemError(
                f"{game.name} needs both hide(state, seat) and sample(known, seat, luck), "
                "or neither."
            )
        if game.has_hide and game.game.perfect_information:
            raise ProblemError(f"{game.name} has both hide() and perfect_information. Remove one.")

    def unchanged_states(self) -> None:
        game = self._game
        luck: Any = QuickLuck(0)
        state = game.start(game.usual_seats(), luck)
        for _ in range(QUICK_CHOICES if self._is_quick else MOVES):
            if game.to_move(state) is None:
                state = game.start(game.usual_seats(), luck)
                continue
            before = frozen(value := game.turns.unwrapped(state), keeps_order=True)
            move, _ = luck.choice(game.moves(state)), game.scores_so_far(state)
            after = game.apply(state, move, luck)
            if frozen(value, keeps_order=True) != before:
                raise ProblemError(
                    f"The state {_shown(value)} was changed in place. Only apply() may do that, "
                    "and not to_move(), legal_moves() or scores()."
                )
            state = after

    def hashable_states(self) -> None:
        for _, played in self._games:
            for state in (played.last, *(choice.state for choice in played.choices)):
                _check_hashable("state", state, _MIXED_STATES, by_contents=state is played.last)

    def turns_and_moves(self) -> None:
        for seats, (state, seat, *_) in self._choices():
            if not isinstance(seat, Integral) or seat not in range(seats):
                raise ProblemError(
                    f"to_move() gave {quoted(seat)} for the state {_shown(state)}. It must give a "
                    f"seat from 0 to {seats - 1}, or None once the game is over. Where several "
                    "choose at once, subclass ludogen.SimultaneousGame."
                )
            for move in (moves := self._game.moves(state)):
                _check_hashable(
                    "move", move, "Use a number, text, a tuple, an Enum or a frozen dataclass."
                )
            labels = [self._game.label(state, seat, move) for move in moves]
            if len(set(labels)) < len(labels):
                raise ProblemError(
                    f"Two legal moves in the state {_shown(state)} have the same label, "
                    f"{quoted(Counter(labels).most_common()[0][0])}. List each move once."
                )

    def chance_from_luck(self) -> None:
        game = self._game
        refuse_stray_chance(game.game, DRAW_FROM_LUCK, may_own_generators=False)
        for number, (seats, (state, _, _, move, _)) in enumerate(self._choices()):
            _check_repeats("apply", number, lambda luck: game.apply(state, move, luck))  # noqa: B023
            _check_repeats("legal_moves", number, lambda _: list(game.moves(state)))  # noqa: B023
            if number < QUICK_CHOICES:
                _check_repeats("start", number, lambda luck: game.start(seats, luck))  # noqa: B023

    def games_end(self) -> None:
        endless = [played for _, played in self._games if not played.has_ended]
        if endless:
            raise ProblemError(
                f"{len(endless)} of {len(self._games)} random games did not end within "
                f"{self._game.max_moves:,} moves. One was then at {_shown(endless[0].last)}. "
                "to_move() must give None at the end. If games are this long, raise max_moves."
            )

    def scores(self) -> None:
        game = self._game
        for seats, played in self._games:
            states = [played.last] if played.has_ended else []
            if len(game.seat_counts()) > 1:  # they are how Ludogen tells the number of seats
                states += [choice.state for choice in played.choices[:QUICK_CHOICES]]
            for state in states:
                if len(scores := game.final_scores(state)) != seats:
                    raise ProblemError(f"scores() gave {quoted(scores)} for {seats} seats.")

    def hidden_information(self) -> None:
        game = self._game
        for number, (seats, (state, mover, *_)) in enumerate(self._choices()):
            seat, moves = number % seats, game.moves(state)
            _check_hashable("result of hide()", known := game.hide(state, seat), _MIXED_STATES)
            _check_repeats("sample", number, lambda luck: game.sample(known, seat, luck))  # noqa: B023
            guess = game.sample(known, seat, QuickLuck(number))  # pyright: ignore[reportArgumentType]
            same = {
                "hide": game.hide(guess, seat) == known,
                "to_move": game.to_move(guess) == mover,
                "legal_moves": seat != mover or set(game.moves(guess)) == set(moves),
                "show": game.turns.show(guess, seat) == game.turns.show(state, seat),
            }
            if seat == mover and same["legal_moves"] and not self._is_quick:
                same["features"] = all(
                    game.features(guess, move) == game.features(state, move) for move in moves
                )
            if differing := [method for method, is_same in same.items() if not is_same]:
                raise ProblemError(
                    f"{differing[0]}() gives seat {seat} something else for the state "
                    f"{_shown(state)} than for {_shown(guess)}, which sample() made from what that "
                    "seat knows. Either it uses what is hidden, or hide() and sample() lose "
                    "something that the seat can see."
                )

    def nothing_hidden(self) -> None:
        game = self._game
        for seats in game.seat_counts():
            refuse_kept_shuffle(game, partial(game.start, seats))
        seats = game.usual_seats()
        games = random_games(game, seats, SURVEY_GAMES, SURVEY_MOVES)
        choices = [choice for played in games for choice in played.choices]
        for choice in _some_of([each for each in choices if each.has_shuffled]):
            refuse_kept_shuffle(game, partial(game.apply, choice.state, choice.move))
        tested = _some_of(choices)
        shown = {str(game.turns.show(each.state, each.seat)) for each in tested}
        # The stock `show` gives the whole state, and one that never changes describes no table.
        if game.has_own("show") and len(shown) > 1:
            for choice in (None, *tested[:: QUICK_STRIDE if self._is_quick else 1]):
                refuse_unshown_secrets(game, seats, choice)

    def secrets_unannounced(self) -> None:
        for seats in self._game.seat_counts():
            choices = [choice for count, choice in self._choices() if count == seats]
            refuse_telling_announcements(self._game, seats, _some_of(choices))

    def teams(self) -> None:
        for seats in self._game.seat_counts():
            look_for_teams(self._game, seats)

    def features(self) -> None:
        spreads = feature_spreads(self._game, self._game.usual_seats())
        if idle := [name for name, spread in spreads.items() if not spread] or not spreads:
            what = f"The feature {idle[0]!r} was" if isinstance(idle, list) else "features() were"
            raise ProblemError(
                f"{what} the same for every move of each choice, so no weight can tell moves "
                "apart by it. Give it for some moves only, or make it depend on the move."
            )

    def show_and_announce(self) -> None:
        game = self._game
        for seats, played in self._games[:: len(self._games) // QUICK_CHOICES + 1]:
            states = [*(choice.state for choice in played.choices), played.last]
            for number, state in enumerate(states):
                game.game.encode(SimpleView(game, state, number % seats))
            for choice, after in zip(played.choices, states[1:], strict=True):
                game.turns.announce(choice.state, choice.move, after)

    def stages(self) -> list[list[Callable[[], None]]]:
        """The tests. Each group makes sense only once those before it have passed."""
        game = self._game
        play, meaning = [self.scores], [self.teams]
        if game.has_hide and game.can_sample:
            play.append(self.hidden_information)
        if not (game.has_hide or game.game.perfect_information):
            meaning.append(self.nothing_hidden)
        if not self._is_quick:
            play += [self.games_end, self.show_and_announce]
            play += [self.features] if game.has_features else []
        if game.has_hide and game.has_own("announce") and not self._is_quick:
            meaning.append(self.secrets_unannounced)
        return [
            [self.interface],
            [self.turns_and_moves],
            [] if game.foreign else [self.hashable_states, self.unchanged_states],
            [self.chance_from_luck],
            play,
            meaning,
        ]


def _some_of(choices: list[Choice]) -> list[Choice]:
    return choices[:: len(choices) // QUICK_CHOICES + 1]


def _check_arguments(game: Model) -> None:
    """Those of the two methods that differ between a game of turns and a simultaneous one."""
    seat = ["seat"] * game.is_simultaneous
    for name, wanted in {
        "legal_moves": ["state", *seat],
        "features": ["state", *seat, "move"],
    }.items():
        signature = inspect.signature(getattr(game.game, name))
        try:
            is_fit = "seat" not in list(signature.bind(*wanted).arguments)[2:]
        except TypeError:
            is_fit = False
        if not is_fit:
            raise ProblemError(f"{game.name} needs {name}(self, {', '.join(wanted)}).")


def _check_hashable(what: str, value: Any, advice: str, *, by_contents: bool = True) -> None:
    try:
        hash(value)
    except TypeError as error:
        raise ProblemError(
            f"The {what} {_shown(value)} is not hashable ({error}). {advice}"
        ) from None
    if by_contents and copy.deepcopy(value) not in {value}:
        raise ProblemError(
            f"The {what} {_shown(value)} is not hashable by its contents: a copy of it is not "
            f"equal to it. {advice}"
        )


def _check_repeats(method: str, seed: int, call: Callable[[Any], Any]) -> None:
    if (once := call(QuickLuck(seed))) != (again := call(QuickLuck(seed))):
        raise ProblemError(
            f"{method}() gave {_shown(once)} and then {_shown(again)}, from the same input and the "
            "same luck. Draw all chance from luck.roll, luck.choice or luck.shuffled, not from "
            "`random` or NumPy, and keep nothing on self."
        )


def vet(game: Model) -> None:
    """Raise ProblemError if a couple of games show a fault that would make answers wrong."""
    for stage in GameTests(game, is_quick=True).stages():
        for test in stage:
            test()
