"""The built-in players. None is ever told the order of the pile."""

import math
import time
from typing import TypeGuard

import numpy as np

from ...common.errors import InputError
from ..abilities import Estimating
from ..game import Advice, Adviser, Player, best_first
from ..learning.nets import Net
from ..views import checked_to_move
from .kernels.choosing import CHOOSING, UNAVAILABLE, PlayerKind, Policy, rate_moves, stack_policies
from .kernels.draft import after_placing, encode_draft
from .kernels.features import FEATURE_COUNT
from .kernels.kingdom import NONE, encode_move
from .kernels.playouts import PLACEMENT, PLAYOUTS, SLOT, total_leads
from .kernels.rules import KernelRules, kernel_rules
from .pieces import Move
from .view import Choice, View

NET_NAME = "kingdomino-net"
MAX_PLAYOUTS = 10_000_000
MAX_SECONDS = 60


def _encode_choice(view: View, choice: Choice) -> int:
    """The choice as kernels know it: a placement, or a slot of the offer."""
    if choice.place:
        return encode_move(Move.from_placement(*choice.place))
    return [slot.domino for slot in view.offer].index(choice.pick)


def _kernel_seed(rng: np.random.Generator) -> np.uint64:
    return np.uint64(rng.integers(2**63))


class Compiled(Player[View, Choice]):
    """A player whose choices are made in a kernel, so that whole games can be played there."""

    thread_safe = True

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def rate(
        self, draft: np.ndarray, rules: KernelRules, rng: np.random.Generator
    ) -> dict[int, float]:
        """The value of each legal move, by its code."""
        codes, values = rate_moves(stack_policies([self.policy]), draft, rules, _kernel_seed(rng))
        rated = zip(codes.tolist(), values.tolist(), strict=True)
        # A slot that is taken has the value UNAVAILABLE, give or take a tie-break.
        return {code: value for code, value in rated if not math.isclose(value, UNAVAILABLE)}

    def move(self, view: View, rng: np.random.Generator) -> Choice:
        view = checked_to_move(view, View)
        choices = view.legal_moves()
        if self.policy.kind == PlayerKind.RANDOM and CHOOSING.unsupported(view.rules):
            return choices[rng.integers(len(choices))]  # this needs no knowledge of the rules
        rules = kernel_rules(view.rules, CHOOSING, seats=len(view.scores))
        values = self.rate(encode_draft(view), rules, rng)
        by_code = {_encode_choice(view, choice): choice for choice in choices}
        return by_code[max(values, key=values.__getitem__)]


def is_compiled(player: Player[View, Choice]) -> TypeGuard[Compiled]:
    """Whether a kernel can play for it. It cannot for a subclass that overrides `move`."""
    return type(player).move is Compiled.move


RANDOM = Compiled(Policy(PlayerKind.RANDOM))
GREEDY = Compiled(Policy(PlayerKind.GREEDY))
"""The greedy player of Gedda, Lagerkvist and Butler."""


def heuristic_player(genome: np.ndarray) -> Compiled:
    """A player that rates a kingdom by its features, with the genome as their weights."""
    return Compiled(Policy(PlayerKind.HEURISTIC, genome.astype(np.float32)))


def net_player(net: Net, source: str = "It") -> Compiled:
    """A player that rates a kingdom with a value net. `source` names the net in an error."""
    return Compiled(
        Policy(PlayerKind.NET, net.checked_for(NET_NAME, FEATURE_COUNT, 1, source).packed)
    )


def _check_budget(playouts: int, seconds: float | None) -> None:
    if not 1 <= playouts <= MAX_PLAYOUTS or not (seconds is None or 0 < seconds <= MAX_SECONDS):
        raise InputError(
            f"playouts must be from 1 to {MAX_PLAYOUTS:,}, and seconds up to {MAX_SECONDS}."
        )


class MonteCarlo(Adviser[View, Choice]):
    """Flat Monte Carlo: random playouts, shared evenly among the legal moves."""

    thread_safe = True
    unit = "points ahead"
    TIMED_BATCH = 500
    """How many playouts it makes between looks at the clock, if it is given `seconds`."""

    def __init__(self, playouts: int = 5000, seconds: float | None = None) -> None:
        _check_budget(playouts, seconds)
        self._playouts, self._seconds = playouts, seconds

    def rank(self, view: View, rng: np.random.Generator) -> list[Advice[Choice]]:
        view = checked_to_move(view, View)
        rules = kernel_rules(view.rules, PLAYOUTS, seats=len(view.scores))
        choices, draft = view.legal_moves(), encode_draft(view)
        options = np.full((len(choices), 2), NONE)
        column = PLACEMENT if view.holding else SLOT
        options[:, column] = [_encode_choice(view, choice) for choice in choices]
        batch_size = self._playouts if self._seconds is None else self.TIMED_BATCH
        playouts = max(batch_size // len(choices), 1)

        def play_batch() -> np.ndarray:
            seed = _kernel_seed(rng)
            return total_leads(
                draft, rules, options, by_rules_of_thumb=False, seed=seed, playouts=playouts
            )

        batches = [play_batch()]
        if self._seconds is not None and len(choices) > 1:
            deadline = time.monotonic() + self._seconds
            while time.monotonic() < deadline:
                batches.append(play_batch())
        return best_first(choices, np.mean(batches, axis=0) / playouts)


class Expert(Adviser[View, Choice], Estimating):
    """Compiled players, its guides, propose moves, and playouts by rules of thumb choose one.

    A placement is tried together with the pick that would follow. The playouts are shared out by
    successive halving: each round drops the worse half, so most of them go to the close calls.
    """

    thread_safe = True
    unit = "points ahead"
    CANDIDATES = 16
    """How many of the guides' best proposals get playouts."""
    PRIOR_WEIGHT = 0.3
    """How much a point in the guides' rating counts, beside one from the playouts."""
    PLACEMENT_SHARE, PICK_SHARE = 0.7, 0.3
    """How a turn's playouts are split between its two moves."""
    FORCED_MOVE_PLAYOUTS = 20
    """With one legal move, playouts only have to give it a rough value."""
    NOISE = 1.5
    """Placements that mirror each other have come out up to 1.3 points apart."""
    TIE_MARGIN = 1e-6
    """What keeps the last candidate ahead of any that tie with it."""

    def __init__(self, guides: list[Compiled], playouts: int = 10_000) -> None:
        _check_budget(playouts, None)
        self._guides, self._playouts = guides, playouts

    def caveat(self, view: View) -> str:
        return "These are estimates from playouts, so they are not exact."

    def noise(self, view: View) -> float:
        return self.NOISE

    def _mean_ratings(
        self, draft: np.ndarray, rules: KernelRules, rng: np.random.Generator
    ) -> dict[int, float]:
        """The guides' mean value of each legal move, by its code."""
        ratings = [guide.rate(draft, rules, rng) for guide in self._guides]
        return {code: sum(each[code] for each in ratings) / len(ratings) for code in ratings[0]}

    def _proposals(
        self, view: View, draft: np.ndarray, rng: np.random.Generator
    ) -> dict[tuple[int, int], float]:
        """The guides' value of each way to finish the turn, by its placement and its slot."""
        rules = kernel_rules(view.rules, CHOOSING, seats=len(view.scores))
        ratings = self._mean_ratings(draft, rules, rng)
        if not view.holding:
            return {(NONE, slot): value for slot, value in ratings.items()}
        if not view.offer:
            return {(placement, NONE): value for placement, value in ratings.items()}
        proposals, seat = {}, view.seat or 0
        for choice in view.legal_moves():
            move = Move.from_placement(*choice.place or ())
            placement = encode_move(move)
            after = after_placing(draft, view.board(seat).place(move), seat, view.discards[seat])
            for slot, value in self._mean_ratings(after, rules, rng).items():
                proposals[placement, slot] = (value + ratings[placement]) / 2
        return proposals

    def turn_values(self, view: View, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Each way to finish the turn, as a row of its placement and its slot, and its value."""
        rules = kernel_rules(view.rules, PLAYOUTS, seats=len(view.scores))
        choices, draft = view.legal_moves(), encode_draft(view)
        proposals = self._proposals(view, draft, rng)
        options, priors = np.array(list(proposals)), np.array(list(proposals.values()))
        candidates = np.argsort(-priors, kind="stable")[: self.CANDIDATES]
        rounds = max(math.ceil(math.log2(len(candidates))), 1)
        share = self.PLACEMENT_SHARE if view.holding else self.PICK_SHARE
        round_budget = self._playouts * share / rounds

        # An option is valued by its gap to the best of its last round, because luck differs
        # between rounds. One that gets no playouts keeps its gap in the guides' rating.
        gaps = priors - priors.max()
        totals, played, best_lead = np.zeros(len(options)), 0, 0.0
        for _ in range(rounds):
            playouts = max(int(round_budget / len(candidates)), 1)
            if len(choices) == 1:
                playouts = self.FORCED_MOVE_PLAYOUTS
            totals[candidates] += total_leads(
                draft,
                rules,
                options[candidates],
                by_rules_of_thumb=True,
                seed=_kernel_seed(rng),
                playouts=playouts,
            )
            played += playouts
            mean_leads = totals[candidates] / played
            merits = mean_leads + self.PRIOR_WEIGHT * priors[candidates]
            gaps[candidates] = (merits - merits.max()) / (1 + self.PRIOR_WEIGHT)
            best_lead = mean_leads[merits.argmax()]
            better_half = np.argsort(-merits, kind="stable")[: math.ceil(len(candidates) / 2)]
            candidates = candidates[better_half]
        gaps -= self.TIE_MARGIN
        gaps[candidates[0]] = 0
        return options, best_lead + gaps

    def rank(self, view: View, rng: np.random.Generator) -> list[Advice[Choice]]:
        view = checked_to_move(view, View)
        choices, (options, values) = view.legal_moves(), self.turn_values(view, rng)
        # A choice is as good as the best option that begins with it.
        codes = options[:, PLACEMENT if view.holding else SLOT]
        return best_first(
            choices, [values[codes == _encode_choice(view, each)].max() for each in choices]
        )

    def move(self, view: View, rng: np.random.Generator) -> Choice:
        view = checked_to_move(view, View)
        choices = view.legal_moves()
        return choices[0] if len(choices) == 1 else self.rank(view, rng)[0].move
