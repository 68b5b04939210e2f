"""Fitting a recipe's sizes to a budget of trials.

The result is ordinary settings, which a run stores. So these rules of thumb may change, and old
runs still resume.
"""

from bisect import bisect_right
from collections.abc import Collection
from typing import Any

from ..common.errors import InputError
from .recipe import MAX_GENERATIONS, MAX_GROWTH_GENERATIONS, MAX_TRIALS, Recipe

SIZES = (
    "population",
    "generations",
    "trials",
    "trial_growth",
    "growth_generations",
    "contender_trials",
    "holdout_trials",
    "budget",
)
"""The settings that together say how much a run plays."""

DEFAULT_GROWTH = 10
"""The growth of trials under a budget, for a recipe whose own trials do not grow."""
GROWTH_STEPS = 1000
"""Growth is fitted to one part in this many."""
ENOUGH_TRIALS = 100
"""Where a player would get fewer on average, the population and the generations shrink too."""
POPULATION_SHARE, GENERATIONS_SHARE = 0.5, 0.25
"""The powers of a change in the budget by which those two change."""
MIN_POPULATION, MIN_GENERATIONS = 20, 10
MIN_TRIALS = 2
"""A standard error needs two."""
HOLDOUT_SHARE = 0.1
"""Of an average generation's trials. They grade the champion, and are outside the budget."""


def with_budget(
    recipe: Recipe, fixed: Collection[str], max_generations: int = MAX_GENERATIONS
) -> Recipe:
    """The recipe with sizes that spend its `budget`. Those that are `fixed` stay as they are."""

    def changed(recipe: Recipe, **sizes: Any) -> Recipe:
        return recipe.model_copy(update={k: v for k, v in sizes.items() if k not in fixed})

    has_luck = recipe.trials > 1 or recipe.trial_growth > 1
    population, generations = _shape(recipe, has_luck, fixed)
    recipe = changed(recipe, population=population, generations=min(generations, max_generations))
    if has_luck:
        recipe = changed(
            recipe,
            growth_generations=min(max(recipe.generations, 2), MAX_GROWTH_GENERATIONS),
            trial_growth=DEFAULT_GROWTH if recipe.trial_growth == 1 else recipe.trial_growth,
        )
        if "trials" not in fixed:
            recipe = _with_most_trials(recipe, scales_contenders="contender_trials" not in fixed)
        recipe = changed(recipe, trial_growth=_most_growth(recipe))
    recipe = changed(recipe, generations=max(affordable_generations(recipe), 1))
    check_affordable(recipe)
    holdout = max(round(HOLDOUT_SHARE * recipe.budget / recipe.generations), MIN_TRIALS)
    return changed(recipe, holdout_trials=min(recipe.holdout_trials, holdout))


def affordable_generations(recipe: Recipe) -> int:
    """How many generations the budget pays for."""
    return bisect_right(range(1, MAX_GENERATIONS + 1), recipe.budget, key=recipe.total_trials)


def check_affordable(recipe: Recipe) -> None:
    if (needed := recipe.total_trials(recipe.generations)) > recipe.budget:
        raise InputError(
            f"A budget of {recipe.budget:,} trials is too small: population={recipe.population}, "
            f"generations={recipe.generations} and trials={recipe.trials} need {needed:,}. "
            "Raise the budget, or lower those."
        )


def _shape(recipe: Recipe, has_luck: bool, fixed: Collection[str]) -> tuple[int, int]:
    """The population and the generations: the recipe's own, unless the budget is far from its."""
    players = recipe.population * recipe.generations
    shortfall = min(recipe.budget / players / (ENOUGH_TRIALS if has_luck else 1), 1)
    surplus = 1 if "trials" in fixed else recipe.budget / recipe.total_trials(recipe.generations)
    counts = [n for n in (recipe.top, recipe.elites, recipe.contenders) if isinstance(n, int)]
    least = max(MIN_POPULATION * recipe.islands, 2 * max(counts, default=0))
    wanted = max(round(recipe.population * shortfall**POPULATION_SHARE), least)
    population = min(-(-wanted // recipe.islands) * recipe.islands, recipe.population)
    generations = round(recipe.generations * (shortfall * max(surplus, 1)) ** GENERATIONS_SHARE)
    return population, max(generations, min(MIN_GENERATIONS, recipe.generations))


def _is_over_budget(recipe: Recipe) -> bool:
    return recipe.total_trials(recipe.generations) > recipe.budget


def _with_most_trials(recipe: Recipe, scales_contenders: bool) -> Recipe:
    """The recipe with as many trials in the first generation as the budget allows."""

    def with_trials(trials: int) -> Recipe:
        extra = recipe.contender_trials
        if scales_contenders and extra:
            extra = min(max(extra * trials // recipe.trials, MIN_TRIALS), MAX_TRIALS)
        return recipe.model_copy(update={"trials": trials, "contender_trials": extra})

    choices = range(MIN_TRIALS, MAX_TRIALS + 1)
    affordable = bisect_right(choices, False, key=lambda n: _is_over_budget(with_trials(n)))
    return with_trials(choices[max(affordable - 1, 0)])


def _most_growth(recipe: Recipe) -> float:
    """The growth that spends what whole numbers of trials have left over."""

    def is_over(steps: int) -> bool:
        return _is_over_budget(recipe.model_copy(update={"trial_growth": steps / GROWTH_STEPS}))

    choices = range(GROWTH_STEPS, GROWTH_STEPS * MAX_TRIALS // recipe.trials + 1)
    return choices[max(bisect_right(choices, False, key=is_over) - 1, 0)] / GROWTH_STEPS
