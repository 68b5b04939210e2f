"""What some random games show of a simple game: its length, its luck and its features."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import fmean, pstdev
from typing import Any, NamedTuple

from ..draws import QuickLuck
from .model import Model

# The arena's stored games open only while the survey's games stay the same: see `behaviour_of`.
SURVEY_GAMES, SURVEY_MOVES = 200, 3000
FEATURE_GAMES, FEATURE_MOVES = 1000, 10_000
FEWEST_GAMES = 5
MAX_FEATURE_ROWS = 2_000_000
"""In a game with very many legal moves, this many of them are enough to measure its features."""


class Choice(NamedTuple):
    state: Any
    seat: int
    options: int
    """How many moves were legal. The moves themselves could fill the memory."""
    move: Any
    has_shuffled: bool


class RandomGame(NamedTuple):
    choices: list[Choice]
    last: Any
    has_ended: bool
    has_luck: bool


def random_games(game: Model, seats: int, games: int, moves: int) -> Iterator[RandomGame]:
    """The same games each time, until there are this many of them, or of their moves."""
    for number in range(games):
        if moves <= 0 and number >= FEWEST_GAMES:
            return
        luck: Any = QuickLuck(number)
        state, choices = game.start(seats, luck), []
        while (seat := game.to_move(state)) is not None and len(choices) < game.max_moves:
            legal = game.moves(state)
            move, luck.has_shuffled = legal[int(luck.random() * len(legal))], False
            before, state = state, game.apply(state, move, luck)
            choices.append(Choice(before, seat, len(legal), move, luck.has_shuffled))
        moves -= len(choices)
        yield RandomGame(choices, state, seat is None, luck.is_drawn)


class Survey(NamedTuple):
    mean_moves: float
    has_luck: bool
    lowest_score: float
    """The lowest score at the end of a game, or where it was cut off."""
    mean_score: float
    score_spread: float
    digest: str
    """A digest of the games, which tells apart rules that a file's fingerprint cannot."""


def survey_of(game: Model, seats: int) -> Survey:
    if (key := ("survey", seats)) not in game.findings:
        game.findings[key] = _survey(game, seats)
    return game.findings[key]


def _survey(game: Model, seats: int) -> Survey:
    games = list(random_games(game, seats, SURVEY_GAMES, SURVEY_MOVES))
    scores = _final_scores(game, games)
    standing = [score for each in games for score in game.standing(each.last)]
    moves = [(each.options, game.text_of(each.move)) for one in games for each in one.choices]
    return Survey(
        mean_moves=max(len(moves) / len(games), 1),
        has_luck=any(each.has_luck for each in games),
        lowest_score=min(standing),
        mean_score=fmean(scores or [0]),
        score_spread=pstdev(scores or [0]),
        digest=hashlib.sha256(ascii((moves, scores)).encode()).hexdigest(),
    )


def behaviour_of(game: Model, seats: int) -> str:
    """A digest of every legal move in the survey's games, and of their scores. It is stored."""
    games = list(random_games(game, seats, SURVEY_GAMES, SURVEY_MOVES))
    digest = hashlib.sha256(b"([")  # of the text of (moves, scores), made a choice at a time
    for number, choice in enumerate(choice for each in games for choice in each.choices):
        labels = list(map(game.text_of, game.moves(choice.state)))
        digest.update(f"{', ' if number else ''}{labels!a}".encode())
    digest.update(f"], {_final_scores(game, games)!a})".encode())
    return digest.hexdigest()


def _final_scores(game: Model, games: Sequence[RandomGame]) -> list[float]:
    return [score for each in games if each.has_ended for score in game.final_scores(each.last)]


def feature_spreads(game: Model, seats: int) -> dict[str, float]:
    """How much each feature differs between the moves of one choice, as a root mean square."""
    squares, count = Counter[str](), 0
    for played in random_games(game, seats, FEATURE_GAMES, FEATURE_MOVES):
        if count > MAX_FEATURE_ROWS:
            break
        for choice in played.choices:
            rows = [game.checked_features(choice.state, move) for move in game.moves(choice.state)]
            count += len(rows)
            for name in {name: None for row in rows for name in row}:
                values = [row.get(name, 0) for row in rows]
                mean = fmean(values) if len(set(values)) > 1 else values[0]
                squares[name] += sum((value - mean) ** 2 for value in values)  # pyright: ignore[reportArgumentType]
    return {name: sqrt(total / count) for name, total in squares.items()}
