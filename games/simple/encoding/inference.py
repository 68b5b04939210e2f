"""Working a game's encoding out from its rules, by random play."""

import ast
import inspect
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from ....common.errors import InputError
from ..model import Model
from ..survey import RandomGame, random_games
from .encoding import Encoding, Position, Schema, seen_in
from .layout import Layouts, Sample, commonest

GAMES, MOVES = 3000, 10_000
"""Random play goes on until it has this many of either."""
MAX_MOVE_SAMPLES, MAX_WHOLE_MOVES, MAX_FEATURES = 20_000, 400, 200
MAX_COLUMNS = 5000


def positions_in(game: Model, played: RandomGame) -> Iterator[Position]:
    """Those in which there was more than one move."""
    for choice in played.choices:
        if choice.options > 1:
            yield Position.at(game, choice.state, choice.seat, game.moves(choice.state))


def random_positions(game: Model, seats: int, moves: int = MOVES) -> list[Position]:
    games = random_games(game, seats, GAMES, moves)
    if positions := [each for played in games for each in positions_in(game, played)]:
        return positions
    raise InputError(
        f"Random games of {game.name} never offer a choice, so there is none to learn."
    )


def encoding_of(game: Model, seats: int) -> Encoding:
    if (key := ("encoding", seats)) not in game.findings:
        game.findings[key] = inferred_encoding(game, seats, random_positions(game, seats))
    return game.findings[key]


def inferred_encoding(game: Model, seats: int, positions: Sequence[Position]) -> Encoding:
    step = sum(len(each.moves) for each in positions) // MAX_MOVE_SAMPLES + 1
    moves = [(each, move) for each in positions[::step] for move in each.moves]
    features = (
        name
        for each, move in moves * game.has_features
        for name in game.checked_features(each.state, move)
    )
    states = [Sample(seen_in(game, each), each.seat) for each in positions]
    of_states = Layouts(seats, of_moves=False, shows_all=not game.hides)
    of_moves = Layouts(seats, of_moves=True, shows_all=True)
    encoding = Encoding(
        Schema(
            seats=seats,
            state=of_states.whole("state", states, () if game.has_hide else _unpacked(game, 1)),
            move=of_moves.whole(
                "move", [Sample(move, each.seat) for each, move in moves], _unpacked(game, 2)
            ),
            moves=commonest((move for _, move in moves), MAX_WHOLE_MOVES),
            features=list(dict.fromkeys(features))[:MAX_FEATURES],
        )
    )
    if (columns := len(encoding.state_names) + len(encoding.move_names)) > MAX_COLUMNS:
        raise InputError(
            f"A state and a move of {game.name} hold {columns:,} numbers. The limit is "
            f"{MAX_COLUMNS:,}. Leave out of the state whatever cannot affect the rest of the game."
        )
    return encoding


def _unpacked(game: Model, argument: int) -> list[str]:
    """The names in a line of `apply` such as `seat, mine, theirs = state`, if it has one."""
    with suppress(OSError, TypeError, SyntaxError):  # its source may not be at hand
        source = inspect.getsource(inspect.unwrap(type(game.game).apply))
        method: Any = ast.parse(textwrap.dedent(source)).body[0]
        for line in method.body:
            match line:
                case ast.Assign([ast.Tuple(targets)], ast.Name(name)):
                    if name == method.args.args[argument].arg:
                        return list(map(ast.unparse, targets))
    return []
