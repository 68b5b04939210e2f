"""The player that a trained net makes. It needs only NumPy."""

from collections.abc import Sequence
from math import inf, sqrt
from typing import Any

import numpy as np

from ....common.errors import InputError
from ...abilities import Estimating, SlowToStart
from ...draws import QuickLuck, place_of
from ...game import Advice, Adviser, AnyGame, best_first
from ...learning.nets import Net
from ..encoding.encoding import MoveTable, Position
from ..model import model_of
from ..players import ChoosesInBulk, unit_for
from ..survey import survey_of
from ..view import SimpleView
from .lookahead import Node, best_place, search
from .policy import design_of, log_softmax

PRIOR_TEMPERATURE = 4
"""A trained net is so sure of its moves that a search would otherwise try no others."""
LESSON_SAMPLES, HINT_SAMPLES = 8, 200
VALUE_NOISE, SAMPLE_NOISE = 0.03, 0.2
"""A review forgives this much value, on the net's own scale: in any case, and for one sample."""


class NetPlayer(Adviser[SimpleView, Any], ChoosesInBulk, Estimating, SlowToStart):
    """With hidden information it draws its move by the net's chances, and otherwise it takes the
    likeliest. In a game that has no luck either, it searches a little way ahead.
    """

    thread_safe = True

    def __init__(self, game: AnyGame, net: Net, source: str = "The net") -> None:
        self._game, self._net, self._source = model_of(game), net, source
        self._design = design_of(net)
        seats = self._design.seats
        self.unit = (
            unit_for(self._game, seats) if self._game.can_sample else "how often it is played"
        )
        self._looks_ahead = not (self._game.hides or survey_of(self._game, seats).has_luck)
        is_for_score = self._game.is_for_score(seats)
        self._win = inf if is_for_score else (1 - self._design.centre) / self._design.spread - 1e-6
        self.samples = LESSON_SAMPLES
        """How many outcomes of each move `rank` weighs."""

    def prepare(self, seats: int) -> None:
        if seats != self._design.seats:
            raise InputError(
                f"{self._source} learnt {self._game.name} for {self._design.seats} seats, and not "
                f"{seats}. Train another with --seats {seats}."
            )

    def _logits(self, positions: Sequence[Position]) -> np.ndarray:
        design = self._design
        encoded = design.encoding.encode(self._game, positions)
        outputs = self._net(design.states.inputs(encoded.states))
        return design.logits(outputs, encoded, design.moves.inputs(encoded.table))

    def _logits_in(self, view: SimpleView) -> np.ndarray:
        self.prepare(view.seats)
        return self._logits([Position.in_view(self._game, view)])[0].astype(float)

    def best_in(self, positions: Sequence[Position], seats: int) -> np.ndarray | None:
        self.prepare(seats)
        if self._looks_ahead:
            return None
        logits = self._logits(positions)
        return np.arange(logits.shape[1]) == logits.argmax(1)[:, None]

    def chances(self, view: SimpleView) -> Sequence[float] | None:
        if not self._game.hides:
            return None
        return np.exp(log_softmax(self._logits_in(view))).tolist()

    def move(self, view: SimpleView, rng: np.random.Generator) -> Any:
        if len(view.moves) == 1:
            return view.moves[0]
        if chances := self.chances(view):
            return view.moves[place_of(rng.random(), chances)[0]]
        if self._looks_ahead:
            return view.moves[best_place(self._searched(view), self._win)]
        return view.moves[int(self._logits_in(view).argmax())]

    def rank(self, view: SimpleView, rng: np.random.Generator) -> list[Advice[Any]]:
        self.prepare(view.seats)
        if not self._game.can_sample:  # so it cannot try a move, and has only its chances
            return best_first(view.moves, self.chances(view))
        if self._looks_ahead:
            values = np.array([each.values[view.seat] for each in self._searched(view).children])
        else:
            values = self._move_values(view, int(rng.integers(2**62)))
        results = self._design.centre + self._design.spread * values
        is_share = not self._game.is_for_score(view.seats)
        return best_first(view.moves, results.clip(0, 1) if is_share else results)

    def caveat(self, view: SimpleView) -> str | None:
        return f"These are estimates, by the net of {self._source[0].lower()}{self._source[1:]}."

    def noise(self, view: SimpleView) -> float:
        of_luck = 0 if self._looks_ahead else SAMPLE_NOISE / sqrt(self.samples)
        return self._design.spread * (VALUE_NOISE + of_luck)

    def _move_values(self, view: SimpleView, seed: int) -> np.ndarray:
        """The mean value of where each move leads. All moves meet the same luck."""
        game, seat, outcomes = self._game, view.seat or 0, []
        for sample in range(self.samples):
            for move in view.moves:
                luck: Any = QuickLuck(seed + sample)
                state = game.apply(game.sample(view.known, seat, luck), move, luck)
                while game.turns.is_mid_round(state):
                    state = game.apply(state, luck.choice(game.moves(state)), luck)
                outcomes.append(self._at_next_choice(state, luck))
        return self._values(outcomes)[:, seat].reshape(-1, len(view.moves)).mean(0)

    def _at_next_choice(self, state: Any, luck: Any) -> Any:
        """The net has learnt the values only of positions that offer a choice."""
        game = self._game
        for _ in range(game.max_moves):
            if game.to_move(state) is None or len(moves := game.moves(state)) > 1:
                break
            state = game.apply(state, moves[0], luck)
        return state

    def _values(self, states: Sequence[Any]) -> np.ndarray:
        """As [state, seat]."""
        game, design = self._game, self._design
        values, going_on = np.zeros((len(states), design.seats)), {}
        for number, state in enumerate(states):
            if (seat := game.to_move(state)) is None:
                values[number] = design.final_values(game, state)
            else:
                going_on[number] = Position.at(game, state, seat, ())
        if positions := list(going_on.values()):
            outputs = self._net(design.states.inputs(design.encoding.states(game, positions)))
            estimates = design.by_seat(outputs, [each.seat for each in positions])
            values[list(going_on)] = estimates
        return values

    def _searched(self, view: SimpleView) -> Node:
        self.prepare(view.seats)
        game, luck, table = self._game, QuickLuck(0), MoveTable(self._design.encoding)

        def children_of(node: Node) -> list[Node]:
            after = (game.apply(node.state, move, luck) for move in game.moves(node.state))
            return self._nodes([self._at_next_choice(each, luck) for each in after], table)

        (root,) = self._nodes([view.known], table)
        search(root, children_of, self._win)
        return root

    def _nodes(self, states: Sequence[Any], table: MoveTable) -> list[Node]:
        game, design, nodes, positions = self._game, self._design, [], []
        for state in states:
            if (seat := game.to_move(state)) is None:
                nodes.append(Node(state, None, np.array(design.final_values(game, state))))
            else:
                nodes.append(Node(state, seat, np.zeros(0)))
                positions.append(Position.at(game, state, seat, game.moves(state)))
        if positions:
            encoded = design.encoding.encode(game, positions, table)
            outputs = self._net(design.states.inputs(encoded.states))
            values = design.by_seat(outputs, [each.seat for each in positions])
            logits = design.logits(outputs, encoded, design.moves.inputs(encoded.table))
            priors = np.exp(log_softmax(logits / PRIOR_TEMPERATURE))
            going_on = (node for node in nodes if not node.is_exact)
            for node, position, own, chances in zip(
                going_on, positions, values, priors, strict=True
            ):
                node.values, node.priors = own, chances[: len(position.moves)].tolist()
        return nodes
