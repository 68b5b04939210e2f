"""The whole game in plain Python, for two to eight players. The kernels are tested against it.

Under `final_round`, everyone else has one more turn once a player banks the target. Then the
highest score wins, and a tie is shared. The third farkle in a row costs the penalty, which may
take a score below 0, and the count starts again.
"""

from collections import Counter
from dataclasses import replace
from itertools import zip_longest

from ..game import Event, with_seat
from ..luck import Luck
from ..views import check_turn
from .dice import show_dice
from .loaded_dice import Hand
from .moves import Move
from .rules import FARKLES_FOR_PENALTY, MAX_TURNS, Rules
from .scoring import keeps_of
from .view import View

MAX_EVENTS = 50
"""How many earlier events a state keeps through a long run of farkles."""


def start(rules: Rules, seats: int, luck: Luck) -> View:
    """The state at the game's first choice."""
    zeros = (0,) * seats
    state = View(
        rules, seat=None, to_move=0, scores=zeros, on_board=(False,) * seats, farkles=zeros
    )
    return _roll(state, rules.hand_of(0), luck)


def apply(state: View, move: Move, luck: Luck) -> View:
    """The state at the next choice, or at the end. An illegal move raises InputError."""
    seat = check_turn(state.to_move)
    move = state.checked_move(move)
    total = state.total + state.points_of(move)
    then = f"banks {total:,}" if move.action == "bank" else f"rolls on with {total:,} at stake"
    kept = show_dice(tuple(sorted(state.symbols(move))))
    facts = {"total": total, "kept": _places_of(move, state), "names": list(state.kinds)}
    banked = total * (move.action == "bank")
    event = Event(seat, f"keeps {kept} and {then}", _faces(state), banked, move.action, facts)
    state = replace(state, total=total, rolls=state.rolls + 1, events=(event,))
    if move.action == "roll":
        return _roll(state, state.dice_after(move), luck)
    state = replace(
        state,
        scores=with_seat(state.scores, seat, state.score + total),
        on_board=with_seat(state.on_board, seat, True),
        farkles=with_seat(state.farkles, seat, 0),
    )
    if state.score >= state.rules.target and state.closer is None:
        if not state.rules.final_round:
            return replace(state, to_move=None, dice=(), kinds=(), total=0)
        event = Event(seat, "reaches the target, so everyone else has one last turn", kind="target")
        state = replace(state, closer=seat, events=(*state.events, event))
    state = _pass_the_dice(state)
    return _roll(state, state.rules.hand_of(state.mover), luck)


def _roll(state: View, hand: Hand, luck: Luck) -> View:
    """Roll, and go on past any farkles, until someone has a choice to make."""
    while state.to_move is not None:
        state = rolled(state, hand, luck)
        if not is_farkle(state):
            return state
        state = _pass_the_dice(_farkle(state))
        hand = state.rules.hand_of(state.mover)
    return state


def rolled(state: View, hand: Hand, luck: Luck) -> View:
    """The state with a roll of these dice on the table."""
    if not state.rules.loaded:
        return replace(state, dice=tuple(sorted(luck.dice(state.turn, state.rolls, len(hand)))))
    faces = luck.loaded_dice(state.turn, state.rolls, [kind.weights for kind in hand])
    dice, kinds = zip(*sorted(zip(faces, (kind.name for kind in hand), strict=True)), strict=True)
    return replace(state, dice=dice, kinds=kinds)


def is_farkle(state: View) -> bool:
    return not keeps_of(tuple(sorted(state.symbols())), state.rules)


def _farkle(state: View) -> View:
    """Record a farkle, and take the penalty if it is due."""
    seat, penalty = state.mover, state.rules.three_farkle_penalty
    lost = f" and loses {state.total:,}" if state.total else ""
    facts = {"total": state.total, "kept": [], "names": list(state.kinds)}
    events = [Event(seat, f"farkles{lost}", _faces(state), kind="farkle", facts=facts)]
    in_a_row = state.farkles[seat] + 1
    if in_a_row == FARKLES_FOR_PENALTY and penalty:
        text = f"pays {penalty:,} for three farkles in a row"
        events.append(Event(seat, text, points=-penalty, kind="penalty"))
        state = replace(state, scores=with_seat(state.scores, seat, state.score - penalty))
    return replace(
        state,
        farkles=with_seat(state.farkles, seat, in_a_row % FARKLES_FOR_PENALTY),
        events=(*state.events[-MAX_EVENTS:], *events),
    )


def _pass_the_dice(state: View) -> View:
    """Begin the next seat's turn, before its first roll, or end the game."""
    turn = state.turn + 1
    seat = turn % len(state.scores)
    over = seat == state.closer or turn == MAX_TURNS
    return replace(
        state, to_move=None if over else seat, turn=turn, dice=(), kinds=(), total=0, rolls=0
    )


def _places_of(move: Move, state: View) -> list[int]:
    """Where in the roll the kept dice lie."""
    roll = list(zip_longest(state.dice, state.kinds))
    kept = Counter(zip_longest(move.keep, getattr(move, "kinds", ())))
    return [place for place, die in enumerate(roll) if roll[:place].count(die) < kept[die]]


def _faces(state: View) -> tuple[str, ...]:
    return tuple(show_dice(state.symbols()))
