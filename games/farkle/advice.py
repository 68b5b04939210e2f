"""Questions that a person or a program asks about one position or one player."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ...common.errors import InputError
from ...evolution.streams import check_seed, stream
from ..abilities import Solving
from ..game import Player
from ..luck import Luck
from ..playing import ask, game_seeds
from ..review import Ranking, ranking
from . import fast_paths
from .advisers import table_chances
from .compiled_player import is_compiled
from .dice import ALL_DICE
from .game import Farkle
from .kernels.matches import first_turns
from .kernels.move_table import DICE_AXIS, decode_moves, encode_moves, move_table_of
from .kernels.seating import PlayerKind
from .moves import Move
from .positions import position
from .referee import is_farkle, rolled
from .rules import RulesLike, load_rules
from .strategy import Strategy
from .view import View

NEGLIGIBLE = 1e-10
"""A player is not asked about a position that its turns reach less often than this."""
SAMPLED_SCORES = 20
"""How many scores `turn_scores` tries, from 0 up to the target."""
PYTHON_SLOWDOWN = 200
"""`turn_scores` gives a player that is not compiled this many times fewer turns."""


def win_probability(
    score: int = 0, opponent: int = 0, rules: RulesLike = "standard", *, seat: int = 0
) -> float:
    """The chance of the player about to start a turn, if both play perfectly.

    It leaves out the three-farkle penalty. `seat` says whose loaded dice the player has.
    """
    view = position(load_rules(rules), score, opponent, seat=seat)
    _, if_rolled = table_chances(view)
    return float(if_rolled[0, -1])


def advise(
    dice: str | Iterable[int],
    turn: int = 0,
    score: int = 0,
    opponent: int | Sequence[int] = 0,
    rules: RulesLike = "standard",
    *,
    farkles: int = 0,
    seat: int = 0,
) -> Ranking[Move]:
    """The moves for a roll, best first, with `turn` points at stake before it. A farkle has none.

    A value is the chance of winning, or mean points where the rules are too large to solve.
    Several opponents are listed as they follow in play. `farkles` are the player's own, in a row.
    """
    game = Farkle(rules)
    view = position(game.rules, score, opponent, dice, total=turn, farkles=farkles, seat=seat)
    return ranking(Solving.of(game).adviser_for(len(view.scores)), view)


@dataclass(frozen=True)
class Turn:
    """One turn as it was played."""

    points: int
    """Banked; 0 after a farkle."""
    rolls: tuple[tuple[tuple[int, ...], Move | None], ...]
    """Each roll with its move. A farkle has None."""


def play_turn(
    player: str | Player[View, Move],
    *,
    score: int = 0,
    advantage: int = 0,
    rules: RulesLike = "standard",
    seed: int = 0,
) -> Turn:
    """One turn of a player, or a built-in's name, that has `score` and leads by `advantage`."""
    game = Farkle(rules)
    (fast_paths.LOADED_SOLVER if game.rules.loaded else fast_paths.TURN_SIMULATOR).require(
        game.rules
    )
    player = game.player(player) if isinstance(player, str) else player
    view, luck = position(game.rules, score, score - advantage), Luck(check_seed(seed))
    hand, rolls, rng = view.rules.hand_of(0), [], stream(seed, 0, "player")
    while not is_farkle(view := rolled(view, hand, luck)):
        move = _ask_checked(player, view, rng)
        rolls.append((view.dice, move))
        total, hand = view.total + view.points_of(move), view.dice_after(move)
        if move.action == "bank":
            return Turn(total, tuple(rolls))
        view = replace(view, total=total, rolls=view.rolls + 1)
    return Turn(0, (*rolls, (view.dice, None)))


def as_strategy(player: Player[View, Move], rules: RulesLike = "standard") -> Strategy:
    """How a player plays a turn at level scores, early in a game, as a table.

    It is asked once about each position that it can reach, so its choices must not be by chance.
    A player that counts rolls is asked with the fewest that lead there.
    """
    rules = load_rules(rules)
    fast_paths.TURN_SOLVER.require(rules)
    move_table, rng = move_table_of(rules), np.random.default_rng(0)
    packed = player.pack(move_table) if is_compiled(player) else None
    if packed and packed.kind == PlayerKind.TABLE:
        return Strategy(move_table, packed.moves)
    if packed and packed.kind == PlayerKind.RANDOM:
        raise InputError("random plays by chance, so it has no table. Play a match instead.")

    arrays = move_table.arrays
    start = View(rules, seat=0, to_move=0, scores=(0, 0), on_board=(True, True), farkles=(0, 0))
    # In the positions that the player never reaches, the table banks the most points.
    moves = np.tile(encode_moves(arrays.top_keep, True), (move_table.horizon, 1))
    # [total, dice to roll]: the chance that a turn gets there, and the fewest rolls that it takes.
    reach = np.zeros((move_table.horizon + arrays.gain.max(), DICE_AXIS))
    fewest_rolls = np.full(reach.shape, len(reach))
    reach[0, ALL_DICE], fewest_rolls[0, ALL_DICE] = 1.0, 0
    for total, dice in np.ndindex(move_table.horizon, DICE_AXIS):
        if reach[total, dice] <= NEGLIGIBLE:
            continue
        view = replace(start, total=total * move_table.step, rolls=int(fewest_rolls[total, dice]))
        rolls = np.flatnonzero(arrays.dice == dice)
        moves[total, rolls] = _move_codes(player, view, rolls, rng)
        keeps, banks = decode_moves(moves[total, rolls])
        rolls, keeps = rolls[~banks], keeps[~banks]
        after = total + arrays.gain[rolls, keeps], arrays.dice_left[rolls, keeps]
        np.add.at(reach, after, reach[total, dice] * arrays.chance[rolls])
        np.minimum.at(fewest_rolls, after, view.rolls + 1)
    return Strategy(move_table, moves)


def _ask_checked(player: Player[View, Move], view: View, rng: np.random.Generator) -> Move:
    """The player's move. An illegal one raises InputError."""
    return view.checked_move(ask(player, view, rng, Move))


def _move_codes(
    player: Player[View, Move], view: View, rolls: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The code of the move that a player would make for each of `rolls`, in this position."""
    if is_compiled(player):
        return player.move_codes(view, rolls, rng)
    move_table, codes = move_table_of(view.rules), []
    for roll in rolls:
        move = _ask_checked(player, replace(view, dice=move_table.rolls[roll]), rng)
        codes.append(move_table.code(roll, move))
    return np.array(codes, int)


def turn_scores(
    players: Mapping[str, Player[View, Move]], rules: RulesLike, turns: int = 200_000
) -> pl.DataFrame:
    """Each player's mean turn, with its standard error, at level scores from 0 to the target."""
    move_table, rows = move_table_of(load_rules(rules)), []
    goal, seeds = move_table.steps(move_table.rules.target), game_seeds(0, "turns", 0, turns)
    scores = np.unique(goal * np.arange(SAMPLED_SCORES) // SAMPLED_SCORES) * move_table.step
    few_seeds = seeds[: turns // PYTHON_SLOWDOWN + 2].tolist()  # a standard error needs two
    for name, player in players.items():
        for score in scores.tolist():
            if is_compiled(player):
                points = first_turns(move_table, player.pack(move_table), score, seeds)
            else:
                played = (
                    play_turn(player, score=score, rules=rules, seed=seed) for seed in few_seeds
                )
                points = np.array([turn.points for turn in played])
            rows.append((name, score, points.mean(), points.std() / np.sqrt(len(points))))
    return pl.DataFrame(rows, ["player", "score", "turn_score", "se"], orient="row")
