"""The rules that each of Farkle's kernels and solvers supports.

The referee follows every rule. Under a rule that is not listed for it here, a kernel of whole games
gives way to the referee, and any other code refuses. The compiled players' fixed policies claim no
values, and the referee checks each of their moves, so they refuse only loaded dice.
"""

from ...common.errors import InputError
from ...common.settings import Settings
from .. import fast_paths


class FastPath(fast_paths.FastPath):
    def require(self, rules: Settings) -> None:
        if "loaded" not in self.supported:
            require_fair_dice(rules, self.name)
        super().require(rules)


_SCORING = frozenset(
    {
        "single_one",
        "single_five",
        "triples",
        "of_a_kind",
        "straight",
        "three_pairs",
        "four_and_pair",
        "two_triples",
        "low_run",
        "high_run",
        "no_score",
        "sets",
        "dice",
    }
)
"""The dice and the points of each keep, which all the code reads from the move table."""
_BANKING = frozenset({"min_bank", "must_roll_hot_dice"})
_WHOLE_GAME = frozenset({"target", "opening", "final_round", "three_farkle_penalty"})

# One turn is valued for a player who is already on the board and far from the target, and without
# the penalty. So the rules of the whole game have no bearing on it.
TURN_SOLVER = FastPath("The turn solver", _SCORING | _BANKING | _WHOLE_GAME)
TURN_SIMULATOR = FastPath("The turn simulator", _SCORING | _BANKING | _WHOLE_GAME)

# These leave out the penalty, and say so in their own words: see `game_solver.why_not_exact`.
GAME_SOLVER = FastPath("The game solver", _SCORING | _BANKING | _WHOLE_GAME)
EXACT_WIN_RATE = FastPath("The exact win rate", _SCORING | _BANKING | _WHOLE_GAME)

MATCHES = FastPath("The match kernel", _SCORING | _BANKING | _WHOLE_GAME)
TRAINING = FastPath("Training", _SCORING | _BANKING | _WHOLE_GAME)

CARD = FastPath("A card", _SCORING | _BANKING | _WHOLE_GAME)
LOADED_SOLVER = FastPath(
    "The solver for loaded dice", _SCORING | _BANKING | _WHOLE_GAME | {"loaded"}
)

# Two faster kernels for special cases, which give way to the match kernel.
THRESHOLD_MATCHES = FastPath("The threshold kernel", _SCORING | {"min_bank", "target", "opening"})
HEURISTIC_MATCHES = FastPath("The generation kernel", _SCORING | _BANKING | {"target", "opening"})


def require_fair_dice(rules: Settings, what: str) -> None:
    if getattr(rules, "loaded", ()):
        raise InputError(
            f"{what} cannot tell dice apart, so it does not support the rule loaded. With loaded "
            "dice there are the players random, max-turn and perfect, and the commands solve, "
            "advise and best-dice."
        )
