"""The recipe of a run: from its file, the user's settings, a budget, and what is already stored."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...evolution.budget import SIZES, affordable_generations, check_affordable, with_budget
from ...evolution.problem import Problem
from ...evolution.recipe import DEFAULT_RECIPE, SIMPLE_GAMES, Recipe, load_recipe, recipe_layers
from ...games.abilities import FeatureProblem
from ...games.catalog import PROBLEMS
from ...store.manifest import Manifest


def _load(name: str | Path, problem: Problem, settings: Mapping[str, Any]) -> Recipe:
    if not isinstance(problem, FeatureProblem):
        return load_recipe(name, problem.name, settings, builtins=PROBLEMS)
    _, own = recipe_layers(name, problem.name, PROBLEMS)
    # Where players have to mix, self-play goes round in circles, and leaves them as exploitable as
    # a random one. So it is used only if games are asked for.
    if {"fitness", "budget", "trials"}.isdisjoint({*own, *settings}) and problem.can_breed_on_exact:
        settings = {**settings, "fitness": "exact"}
    return load_recipe(name, problem.name, settings, builtins=PROBLEMS, family=SIMPLE_GAMES)


def new_recipe(name: str | Path | None, problem: Problem, settings: Mapping[str, Any]) -> Recipe:
    """The recipe for a new run. If it has a budget of trials, its sizes are fitted to that."""
    recipe = _load(name or DEFAULT_RECIPE, problem, settings)
    if not recipe.budget:
        return recipe
    # A budget replaces the sizes in a file, unless it stands in that file beside them.
    fixed = set(settings) if "budget" in settings else chosen_sizes(name, problem.name, settings)
    return Recipe(**with_budget(recipe, fixed).model_dump())


def chosen_sizes(name: str | Path | None, problem: str, settings: Mapping[str, Any]) -> set[str]:
    """The sizes that the user has set, as settings or in a recipe of their own."""
    _, own = recipe_layers(name or DEFAULT_RECIPE, problem, PROBLEMS)
    return {*own, *settings}.intersection(SIZES)


def resumed_recipe(
    stored: Manifest, name: str | Path | None, problem: Problem, settings: Mapping[str, Any]
) -> Recipe:
    """For a run that goes on from a stored one: itself, or the original of a branch."""
    so_far = stored.recipe
    if name is None:
        recipe = Recipe(**so_far | dict(settings))
    else:
        # Dropped genomes are gone for good, so only an explicit setting changes which are kept.
        kept = {"keep_genomes": so_far.get("keep_genomes", "all")}
        kept |= {size: so_far[size] for size in SIZES} if stored.fitted else {}
        recipe = _load(name, problem, kept | dict(settings))
        # Naming the recipe again keeps the length last asked for, unless the recipe asks for more.
        if "generations" not in settings and so_far["generations"] > recipe.generations:
            recipe = recipe.model_copy(update={"generations": so_far["generations"]})
    return _with_length_and_budget_agreed(recipe, settings, so_far.get("budget", 0))


def _with_length_and_budget_agreed(
    recipe: Recipe, settings: Mapping[str, Any], old_budget: int
) -> Recipe:
    """A new budget sets the run's length, and a new length raises its budget."""
    if not recipe.budget:
        return recipe
    if recipe.budget != old_budget:
        if "generations" not in settings:
            length = max(affordable_generations(recipe), 1)
            recipe = recipe.model_copy(update={"generations": length})
        check_affordable(recipe)
    needed = recipe.total_trials(recipe.generations)
    return recipe.model_copy(update={"budget": max(recipe.budget, needed)})
