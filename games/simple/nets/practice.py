"""Self-play: many games in step, so that the net chooses for all of them in one call."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...draws import QuickLuck
from ...game import AnyGame
from ...learning.nets import Net
from ..encoding.encoding import MoveTable, Position
from ..model import Model, model_of
from .policy import Design, design_of, log_softmax


class Examples(NamedTuple):
    """Choices that the net made, a row each. Only `table` has a row for each id instead."""

    states: Any
    ids: Any
    features: Any
    chosen: Any
    log_chances: Any
    advantages: Any
    """How much better the game then went than the net expected."""
    returns: Any
    """The targets for its values."""
    table: Any


class _Playing:
    """One game in play."""

    def __init__(self, game: Model, seats: int, luck: Any) -> None:
        self._game, self._luck, self._made = game, luck, 0
        self.state, self.examples = game.start(seats, luck), list[int]()
        self.position = self._next_choice()

    def play(self, move: Any) -> None:
        self._apply(move)
        self.position = self._next_choice()

    def _apply(self, move: Any) -> None:
        self.state, self._made = self._game.apply(self.state, move, self._luck), self._made + 1

    def _next_choice(self) -> Position | None:
        game = self._game
        while (seat := game.to_move(self.state)) is not None and self._made < game.max_moves:
            if len(moves := game.moves(self.state)) > 1:
                return Position.at(game, self.state, seat, moves)
            self._apply(moves[0])
        return None


def practise(
    own_game: AnyGame, net: Net, seed: int, choices: int, at_once: int, trace: float
) -> Examples:
    """Play whole games, `at_once` at a time, until there are this many choices."""
    game, design, rng = model_of(own_game), design_of(net), np.random.default_rng(seed)
    luck, table = QuickLuck(seed), MoveTable(design.encoding)
    games, playing, steps = list[_Playing](), list[_Playing](), []
    movers, values, move_inputs = list[int](), list[list[float]](), np.zeros(0)
    while True:
        while (
            len(movers) < choices and len(playing := [g for g in playing if g.position]) < at_once
        ):
            games.append(_Playing(game, design.seats, luck))
            playing.append(games[-1])
        if not (playing := [each for each in playing if each.position]):
            break
        positions = [each.position for each in playing if each.position]
        encoded = design.encoding.encode(game, positions, table)
        if len(move_inputs) < len(encoded.table):
            move_inputs = design.moves.inputs(encoded.table)
        outputs = net(inputs := design.states.inputs(encoded.states))
        log_chances = log_softmax(design.logits(outputs, encoded, move_inputs))
        chosen = (log_chances + rng.gumbel(size=log_chances.shape)).argmax(1)
        for each, position, place in zip(playing, positions, chosen.tolist(), strict=True):
            each.examples.append(len(movers))
            movers.append(position.seat)
            each.play(position.moves[place])
        values += design.by_seat(outputs, movers[len(values) :]).tolist()
        features = design.features.inputs(encoded.features)
        steps.append(
            (inputs, encoded.ids, features, chosen, log_chances[np.arange(len(chosen)), chosen])
        )

    returns = _returns(game, design, games, movers, values, trace)
    from_mover = (np.array(movers)[:, None] + np.arange(design.seats)) % design.seats
    advantages = np.take_along_axis(returns - values, from_mover, 1)[:, 0]
    returns = np.take_along_axis(returns, from_mover, 1)
    return Examples(*map(stacked, zip(*steps, strict=True)), advantages, returns, move_inputs)  # pyright: ignore[reportCallIssue]


def _returns(
    game: Model,
    design: Design,
    games: Sequence[_Playing],
    movers: Sequence[int],
    values: Sequence[Sequence[float]],
    trace: float,
) -> np.ndarray:
    """TD(λ) returns as [choice, seat], where λ is `trace`."""
    returns: list[Any] = [None] * len(movers)
    for played in games:
        later = design.final_values(game, played.state)
        for example in reversed(played.examples):
            returns[example] = later
            # With hidden cards, a mover cannot tell another seat's prospects as well as that seat.
            later = [
                result
                if game.has_hide and seat != movers[example]
                else trace * result + (1 - trace) * value
                for seat, (result, value) in enumerate(zip(later, values[example], strict=True))
            ]
    return np.array(returns)


def stacked(arrays: Sequence[np.ndarray], width: int = 0) -> np.ndarray:
    """The arrays end to end. Any second axis is padded with zeros to the longest, or to `width`."""
    if arrays[0].ndim == 1:
        return np.concatenate(arrays)
    width = max(width, *(each.shape[1] for each in arrays))
    whole = np.zeros((sum(map(len, arrays)), width, *arrays[0].shape[2:]), arrays[0].dtype)
    first = 0
    for each in arrays:
        whole[first : first + len(each), : each.shape[1]] = each
        first += len(each)
    return whole
