"""How long a problem's `score` takes, from a few small calls, and so how long a run will."""

from collections.abc import Callable
from typing import NamedTuple

from ..evolution.recipe import Recipe

FEW_TRIALS = 2
GROWTH = 8
"""How many times the trials or the players grow from one timed call to the next."""
ALONE_SECONDS, CROWD_SECONDS = 0.01, 0.08
"""Calls grow until one player takes this long, and then until many do."""
SLOW_CALL_SECONDS = 1.0
"""A smallest call that takes longer is not followed by larger ones."""
LOOP_SECONDS, GENE_SECONDS = 0.025, 1.5e-7
"""Roughly what breeding and storing take: for a generation, and for each gene in it."""
NOISE_EVERY = 10
"""Generations between measurements of noise."""
NOISE_SAMPLE = 16
"""How many of the leaders play twice more to measure it."""


class ScoreCost(NamedTuple):
    """The parts of one call's seconds."""

    per_call: float = 0
    per_player: float = 0
    per_trial: float = 0
    """Shared by all players in the call, such as for rolling their dice."""
    per_player_trial: float = 0

    def shared(self, trials: float) -> float:
        """The seconds that a call takes however few its players are."""
        return self.per_call + self.per_trial * trials

    def seconds(self, players: float, trials: float) -> float:
        return self.shared(trials) + players * (self.per_player + self.per_player_trial * trials)

    def most_trials(self, players: int, seconds: float, limit: int) -> int:
        """How many trials, up to `limit`, a call can play in this time."""
        each = self.per_trial + self.per_player_trial * players
        affordable = (seconds - self.seconds(players, 0)) / each if each else limit
        return int(min(max(affordable, FEW_TRIALS), limit))


def measure_cost(time_call: Callable[[int, int], float], players: int, trials: int) -> ScoreCost:
    """Fit the cost of calls up to this size. `time_call(players, trials)` makes and times one."""
    few = min(FEW_TRIALS, trials)
    # The first call may also compile a kernel, or fill a table.
    alone_few = min(time_call(1, few), time_call(1, few))
    if alone_few > SLOW_CALL_SECONDS:
        return ScoreCost(per_player_trial=alone_few / few)
    many, alone_many = _grow(lambda n: time_call(1, n), few, alone_few, trials, ALONE_SECONDS)
    crowd, crowd_many = _grow(lambda n: time_call(n, many), 1, alone_many, players, CROWD_SECONDS)
    crowd_few = time_call(crowd, few)

    def slope(low: float, high: float, run: int) -> float:
        return max(high - low, 0) / run if run else 0

    each_few = slope(alone_few, crowd_few, crowd - 1) if crowd > 1 else alone_few
    each_many = slope(alone_many, crowd_many, crowd - 1) if crowd > 1 else alone_many
    per_player_trial = slope(each_few, each_many, many - few)
    per_trial = slope(alone_few - each_few, alone_many - each_many, many - few)
    return ScoreCost(
        per_call=max(alone_few - each_few - per_trial * few, 0),
        per_player=max(each_few - per_player_trial * few, 0),
        per_trial=per_trial,
        per_player_trial=per_player_trial,
    )


def _grow(
    time_call: Callable[[int], float], size: int, seconds: float, limit: int, enough: float
) -> tuple[int, float]:
    """A larger size, at which a call takes `enough` seconds or is at its limit, and its seconds."""
    first = size
    while size < limit and (size == first or seconds < enough):
        size = min(size * (GROWTH if seconds < CROWD_SECONDS else 2), limit)
        seconds = time_call(size)
    return size, seconds


class RunCost(NamedTuple):
    """What a run's time follows from, beside its recipe."""

    fitness: ScoreCost
    holdout: ScoreCost
    cores: int
    genes: int
    grading: float = 0
    """The seconds that exact values take, on average, in a generation."""

    def overhead(self, recipe: Recipe) -> float:
        """A generation's seconds outside `score`."""
        return LOOP_SECONDS + GENE_SECONDS * recipe.population * self.genes + self.grading

    def seconds(self, recipe: Recipe, first: int, stop: int) -> float:
        """The seconds that the generations from `first` up to `stop` should take."""
        return self.seconds_scoring(recipe, first, stop) + self.overhead(recipe) * (stop - first)

    def seconds_scoring(self, recipe: Recipe, first: int, stop: int) -> float:
        if stop <= first:
            return 0

        def playing(players: int, trials: int) -> float:
            mean = (recipe.summed(trials, stop) - recipe.summed(trials, first)) / (stop - first)
            return self.fitness.seconds(-(-players // self.cores), mean)

        each = playing(recipe.population, recipe.trials)
        each += self.holdout.seconds(1, recipe.holdout_trials)
        if recipe.replays_contenders:
            each += playing(recipe.count("contenders"), recipe.contender_trials)
        if recipe.fitness == "simulated":
            each += 2 * playing(NOISE_SAMPLE, recipe.trials) / NOISE_EVERY
        return each * (stop - first)
