"""The Rule of 28, a player for cant_stop.py. The rule is Michael Keller's (1986), with the weights
that Glenn and Aloi give in "A Generalized Heuristic for Can't Stop" (2009).
"""

from typing import Any

from cant_stop import TOP, climbed

import ludogen


def risk(runners: dict[int, int], saved: tuple[int, ...]) -> int:
    """Each step this turn, and each runner, counts from 1 in column 7 to 6 at the edges."""
    total = sum((height - saved[c] + 1) * (abs(7 - c) + 1) for c, height in runners.items())
    if len(runners) == 3:
        total += 2 * all(c % 2 for c in runners) - 2 * all(c % 2 == 0 for c in runners)
        total += 4 * (max(runners) <= 7 or min(runners) >= 7)
    return total


class RuleOf28(ludogen.Player):
    thread_safe = True

    def move(self, view: Any, rng: Any) -> Any:
        state = view.state

        def worth(move: Any) -> int:
            new_runners = len(climbed(state, move.columns)[0]) - len(state.runners)
            return sum(6 - abs(7 - column) for column in move.columns) - 6 * new_runners

        best = max(view.legal_moves(), key=worth)
        runners = climbed(state, best.columns)[0]
        topped = sum(height == TOP[column] for column, height in runners.items())
        wins = view.scores[view.seat] + topped >= 3
        stops = wins or (len(runners) == 3 and risk(runners, state.heights[view.seat]) >= 28)
        return best._replace(action="stop" if stops else "roll")
