"""What some random games show of a simple game: its length, its luck and its features."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import fmean, pstdev
from typing import TYPE_CHECKING, Any, NamedTuple

from ..draws import Draws, place_of

if TYPE_CHECKING:
    from .game import SimpleGame

# Stored runs of a game with features resume only while these games stay the same, since the genes'
# order and bounds come from them.
SURVEY_GAMES, SURVEY_MOVES = 200, 3000
FEATURE_GAMES, FEATURE_MOVES = 1000, 10_000
FEWEST_GAMES = 5


class QuickLuck(Draws):
    """Luck for games that nobody replays, such as those in a search."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed).random
        self.is_drawn = False
        """Set by every draw."""

    def _pick(self, count: int) -> int:
        self.is_drawn = True
        return int(self.random() * count)

    def _pick_by(self, chances: Sequence[float]) -> int:
        self.is_drawn = True
        return place_of(self.random(), chances)[0]


class Choice(NamedTuple):
    state: Any
    seat: int
    moves: Sequence[Any]
    move: Any


class RandomGame(NamedTuple):
    choices: list[Choice]
    last: Any
    has_ended: bool
    has_luck: bool


def random_games(game: "SimpleGame", seats: int, games: int, moves: int) -> Iterator[RandomGame]:
    """The same games each time, until there are this many of them, or of their moves."""
    for number in range(games):
        if moves <= 0 and number >= FEWEST_GAMES:
            return
        luck: Any = QuickLuck(number)
        state, choices = game.start(seats, luck), []
        while (seat := game.to_move(state)) is not None and len(choices) < game.max_moves:
            legal = game._moves(state)
            choices.append(Choice(state, seat, legal, legal[int(luck.random() * len(legal))]))
            state = game.apply(state, choices[-1].move, luck)
        moves -= len(choices)
        yield RandomGame(choices, state, seat is None, luck.is_drawn)


class Survey(NamedTuple):
    mean_moves: float
    has_luck: bool
    lowest_score: float
    score_spread: float
    digest: str
    """Of the games, which tells apart rules that a file's fingerprint cannot."""


def survey(game: "SimpleGame", seats: int) -> Survey:
    games = list(random_games(game, seats, SURVEY_GAMES, SURVEY_MOVES))
    scores = [score for each in games if each.has_ended for score in game._final_scores(each.last)]
    moves = [[str(move) for move in choice.moves] for each in games for choice in each.choices]
    return Survey(
        mean_moves=max(len(moves) / len(games), 1),
        has_luck=any(each.has_luck for each in games),
        lowest_score=min(scores, default=0),
        score_spread=pstdev(scores or [0]),
        digest=hashlib.sha256(ascii((moves, scores)).encode()).hexdigest(),
    )


def feature_spreads(game: "SimpleGame", seats: int) -> dict[str, float]:
    """How much each feature differs between the moves of one choice, as a root mean square."""
    squares, count = Counter[str](), 0
    for played in random_games(game, seats, FEATURE_GAMES, FEATURE_MOVES):
        for state, _, moves, _ in played.choices:
            rows = [game._features(state, move) for move in moves]
            count += len(rows)
            for name in {name: None for row in rows for name in row}:
                values = [row.get(name, 0) for row in rows]
                mean = fmean(values) if len(set(values)) > 1 else values[0]
                squares[name] += sum((value - mean) ** 2 for value in values)  # pyright: ignore[reportArgumentType]
    return {name: sqrt(total / count) for name, total in squares.items()}
