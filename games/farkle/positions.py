"""A position at a real table, as someone describes it."""

import re
from collections.abc import Iterable, Sequence

from ...common.errors import InputError, quoted
from ...common.numbers import read_whole
from .kernels.move_table import move_table_of
from .rules import FARKLES_FOR_PENALTY, HIGHEST_SCORE, LOWEST_SCORE, MAX_SEATS, Rules
from .typed_rolls import read_roll
from .view import View


def position(
    rules: Rules,
    score: int,
    opponent: int | Sequence[int],
    dice: str | Iterable[int] | None = None,
    total: int = 0,
    farkles: int = 0,
    seat: int = 0,
) -> View:
    """The view of the player to move, checked. Opponents are listed as they follow in play."""
    others: list[int] = [opponent] if not isinstance(opponent, Sequence) else list(opponent)
    seats = len(others) + 1
    if not 2 <= seats <= MAX_SEATS:
        raise InputError(f"Give the scores of 1 to {MAX_SEATS - 1} opponents, not {len(others)}.")
    if seat not in range(seats):
        raise InputError(f"With {seats} players, your seat is from 0 to {seats - 1}, not {seat}.")
    rules.check_dice_are_used(seats)
    if farkles not in range(FARKLES_FOR_PENALTY):
        raise InputError(
            f"The farkles in a row are 0, 1 or 2, not {farkles}: the third starts again."
        )
    _check_points(rules, score, others, total)
    faces, kinds = ((), ()) if dice is None else read_roll(dice, rules, seat)
    if faces and len(faces) < rules.dice and not total:
        cause = (
            f"A turn starts with {'six' if rules.dice == 6 else 'five'} dice, so with {len(faces)} "
            "it has points at stake. Give the turn total so far"
        )
        raise InputError(f"{cause} (--turn).", on_page=f"{cause}.")
    in_play_order = [score, *others]
    scores = tuple(in_play_order[(each - seat) % seats] for each in range(seats))
    reached = [place for place, points in enumerate(in_play_order) if points >= rules.target]
    return View(
        rules,
        seat=seat,
        to_move=seat,
        scores=scores,
        on_board=tuple(points != 0 for points in scores),
        farkles=tuple(farkles * (each == seat) for each in range(seats)),
        dice=faces,
        kinds=kinds,
        total=total,
        rolls=int(total > 0),
        turn=seat,
        closer=(reached[0] + seat) % seats if reached else None,
    )


def _check_points(rules: Rules, score: int, others: Sequence[int], total: int) -> None:
    step, penalty = move_table_of(rules).step, rules.three_farkle_penalty
    named = [
        ("score", score),
        *(("opponent's score", each) for each in others),
        ("turn total", total),
    ]
    for name, points in named:
        penalty_applies = penalty and name != "turn total"
        if not (LOWEST_SCORE if penalty_applies else 0) <= points <= HIGHEST_SCORE:
            raise InputError(f"No {name} can be {points:,} under these rules.")
        if points % step and not (penalty_applies and penalty % step):
            raise InputError(f"No {name} can be {points:,}: these rules score in steps of {step}.")
    if score >= rules.target or (max(others) >= rules.target and not rules.final_round):
        raise InputError(f"That game is already over: the target is {rules.target:,}.")


def read_scores(text: str) -> list[int]:
    """One score such as `9,500`, or several such as `9500,8000` or `9,500; 8,000`."""
    try:
        return [read_whole(text, grouping=".,")]
    except InputError as error:
        words = re.split(
            r"\s*[;/]\s*|,?\s+|,(?=\d{4}|0\b|50\b|-)|(?<=\d{4}),|(?<=^0),", text.strip(" ,;[]")
        )
        if len(words) < 2:
            raise InputError(f"An opponent's score cannot be {quoted(text)}: {error}.") from None
    return [score for word in words for score in read_scores(word)]
