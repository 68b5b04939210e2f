"""Finding what a simple game would let players see, although it should be hidden."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from ...common.errors import ProblemError, quoted
from ..draws import QuickLuck
from .model import Model
from .plain_states import Held
from .survey import Choice
from .view import SimpleView

Step = Callable[[Any], Any]
"""The deal, or one move from one state. It takes the luck, and gives the next state."""

SPARE_SHUFFLES = 20
"""A step is tried this many more times than its shuffle has different items."""
OTHER_DEALS, OTHER_OUTCOMES, FOLLOWED_MOVES = 40, 4, 50
GUESSES, FEWEST_GUESSES, TRIED_MOVES = 16, 6, 8
_WAYS_OUT = (
    "There are three ways out. If it is hidden, add the methods hide(state, seat) and "
    "sample(known, seat, luck). If it is a deck, keep the cards that are left in sorted order, and "
    "draw each with luck.choice when it is needed. If it lies face up, add the line "
    "perfect_information = True."
)


def _shown(value: object) -> str:
    return quoted(value, 200)


class _OtherShuffles(QuickLuck):
    """Luck whose shuffles differ with the seed, while all its other draws stay the same."""

    def __init__(self, seed: int) -> None:
        super().__init__(0)
        self._shuffler, self.orders = QuickLuck(seed), list[tuple[str, ...]]()

    def shuffled(self, items: Iterable[Any]) -> tuple[Any, ...]:
        pile = self._shuffler.shuffled(items)
        self.orders.append(tuple(map(repr, pile)))
        return pile


def refuse_kept_shuffle(game: Model, step: Step) -> None:
    """Raise ProblemError if this step leaves more of a shuffle in the state than one drawn item."""
    if game.has_hide or game.game.perfect_information:
        return
    step(luck := _OtherShuffles(0))
    if not (items := max((len(set(order)) for order in luck.orders), default=0)):
        return
    tries = [_OtherShuffles(seed) for seed in range(items + SPARE_SHUFFLES)]
    states = {state for luck in tries if game.to_move(state := step(luck)) is not None}
    orders = {tuple(luck.orders) for luck in tries}
    if len(states) > items or len(states) == len(orders) > 1:
        raise ProblemError(
            f"{game.name} keeps what it has shuffled in its state, as in "
            f"{_shown(min(states, key=str))}, where every player could read it. {_WAYS_OUT}"
        )


def refuse_unshown_secrets(game: Model, seats: int, choice: Choice | None) -> None:
    """Raise ProblemError if two outcomes of a choice look alike to a seat, yet play differently.

    With no `choice`, they are outcomes of the deal.
    """
    outcomes = {}
    for move in game.moves(choice.state)[:TRIED_MOVES] if choice else [None]:
        for seed in range(OTHER_OUTCOMES if choice else OTHER_DEALS):
            luck: Any = QuickLuck(seed)
            state = game.apply(choice.state, move, luck) if choice else game.start(seats, luck)
            if game.to_move(state) is not None and not game.turns.is_mid_round(state):
                outcomes[state] = move, choice and game.turns.announce(choice.state, move, state)
            if not luck.is_drawn:
                break
    for seat in range(seats):
        by_looks: dict[str, Any] = {}
        for state, (move, news) in outcomes.items():
            own_move = move if choice and (seat == choice.seat or game.is_simultaneous) else None
            twin = by_looks.setdefault(repr((own_move, news, _looks(game, state, seat))), state)
            if twin is not state and _play_differently(game, state, twin):
                raise ProblemError(
                    f"{game.name}'s show() gives seat {seat} the same for the states "
                    f"{_shown(state)} and {_shown(twin)}, which play differently. So its state "
                    f"holds something that people cannot see, but computer players can. {_WAYS_OUT}"
                )


def _looks(game: Model, state: Any, seat: int) -> tuple[Any, ...]:
    """All that a person in this seat is shown."""
    view = SimpleView(game, state, seat)
    return view.lines(), view.scores, view.to_move, view.moves


def _play_differently(game: Model, one: Any, other: Any) -> bool:
    """Whether the same moves and the same luck soon lead to other scores, or another turn."""
    for seed in range(OTHER_OUTCOMES):
        states, chooser = (one, other), QuickLuck(seed)
        for _ in range(FOLLOWED_MOVES):
            if states[0] == states[1] or game.to_move(states[0]) is None:
                break
            if (move := chooser.choice(game.moves(states[0]))) not in game.moves(states[1]):
                return True
            shared = chooser.roll(2**32)
            states = [game.apply(each, move, QuickLuck(shared)) for each in states]  # pyright: ignore[reportArgumentType]
            if len({(game.to_move(each), game.standing(each)) for each in states}) > 1:
                return True
    return False


def refuse_telling_announcements(game: Model, seats: int, choices: Sequence[Choice]) -> None:
    """Raise ProblemError if `announce` tells a seat something that `hide` keeps from it."""
    verdicts = []
    for number, choice in enumerate(choices):
        for seat in range(seats):
            known = game.hide(choice.state, seat)
            lucks: list[Any] = [QuickLuck(number + n) for n in range(GUESSES)]
            guesses = [game.sample(known, seat, luck) for luck in lucks]
            # One thing varies at a time, since a card may be turned up as the next hand is dealt.
            by_state = [(guess, choice.move, 0) for guess in guesses]
            by_luck = [(choice.state, choice.move, seed) for seed in range(OTHER_OUTCOMES)]
            for tries in (by_state, by_luck):
                for told in _told_alike(game, seat, tries):
                    if (
                        len(told) > 1
                        and len({after for each in told.values() for after in each}) > 1
                    ):
                        raise _leak(seat, told)
            if seat != choice.seat:
                moves = [choice.move, *game.moves(choice.state)[:TRIED_MOVES]]
                by_move = [(guess, move, 0) for guess in guesses for move in dict.fromkeys(moves)]
                verdicts += [(seat, told) for told in _told_alike(game, seat, by_move)]
    # Now and then an open move lets a seat work out a hidden card. A secret move always tells.
    compared = [(seat, told) for seat, told in verdicts if len(told) > 1]
    telling = [(seat, told) for seat, told in compared if _pins_down_a_secret(told)]
    if 2 * len(telling) > len(compared):
        raise _leak(*telling[0])


def _told_alike(
    game: Model, seat: int, tries: Iterable[tuple[Any, Any, int]]
) -> list[dict[str, list[Any]]]:
    """Play each (state, move, seed). For each thing that the seat may know afterwards: the states
    that agree with it, by what was announced.
    """
    groups: dict[Any, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for state, move, seed in tries:
        if move in game.moves(state):
            after = game.apply(state, move, QuickLuck(seed))  # pyright: ignore[reportArgumentType]
            if game.to_move(after) is not None:
                groups[game.hide(after, seat)][str(game.turns.announce(state, move, after))].append(
                    after
                )
    return list(groups.values())


def _pins_down_a_secret(told: dict[str, list[Any]]) -> bool:
    """Whether some part of the state is fixed by each announcement, and differs between them."""
    fixed = [
        set.intersection(*(set(_parts_of(state)) for state in states))
        for states in told.values()
        if len(states) >= min(FEWEST_GUESSES, max(map(len, told.values())))
    ]
    values = defaultdict(set)
    for place, value in set().union(*fixed):
        values[place].add(value)
    return any(len(each) > 1 for each in values.values())


def _parts_of(value: Any, place: tuple[int, ...] = ()) -> Iterator[tuple[Any, Any]]:
    """The innermost values of a state, each with its place in it."""
    if isinstance(value, Held):
        value = value.key
    if is_dataclass(value):
        value = tuple(getattr(value, field.name) for field in fields(value))
    if not isinstance(value, tuple):
        yield place, value
        return
    for number, part in enumerate(value):
        yield from _parts_of(part, (*place, number))


def _leak(seat: int, told: dict[str, list[Any]]) -> ProblemError:
    one, other, *_ = told
    return ProblemError(
        f"announce() tells everyone {_shown(one)} or {_shown(other)}, where hide() gives seat "
        f"{seat} the same after both. Either it gives away what is hidden, or hide() loses "
        "something that everyone has seen."
    )
