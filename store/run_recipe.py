"""A stored run's recipe as a shipped one with changes, which is how a command can ask for it."""

from typing import Any

from ..evolution.recipe import SIMPLE_GAMES, Recipe, as_changes
from .manifest import Manifest


def recipe_changes(manifest: Manifest) -> tuple[str, dict[str, Any]]:
    """The shipped recipe's name, and the settings in which the run's differs from it."""
    section = SIMPLE_GAMES if manifest.game else manifest.problem
    recipe = Recipe(**manifest.recipe)
    name, changes = as_changes(recipe, manifest.recipe_name or "", section)
    if manifest.game and manifest.optimum is not None:  # its default depends on the game
        changes["fitness"] = recipe.fitness
    return name, changes
