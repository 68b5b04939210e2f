"""Recipes: every number in the workflow, read from TOML."""

import re
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field

from ..common.errors import InputError
from ..common.numbers import read_real
from ..common.settings import (
    Settings,
    locate,
    presets,
    read_toml,
    settings_class,
    settings_from,
    with_plain_keys,
)
from ..common.text import as_key
from ..data import FOLDER
from .recipe_sections import check_sections
from .split_rule import SplitRule

RECIPES = FOLDER / "recipes"
DEFAULT_RECIPE = "refined"
MAX_GENERATIONS = 10_000_000
MAX_POPULATION = 100_000
MAX_PARENTAGE = 10_000_000
MAX_TRIALS = 1_000_000_000
MAX_BUDGET = 10**15
MAX_GROWTH_GENERATIONS = 10_000
AUTO_MUTATIONS, MAX_AUTO_RATE = 1.5, 0.5
"""`mutation_rate = "auto"` mutates this many genes in each child, up to this share of them."""
ADJUSTABLE = {"generations", "budget", "target", "patience", "min_gain", "keep_genomes"}
"""Settings that do not touch the breeding, and so may change when a run resumes."""
NODE_SETTINGS = (
    *("top", "tournament_size", "elites", "offspring", "split_rule"),
    *("crossover", "crossover_share", "line_share", "mutation_rate", "mutation_step"),
)
"""Settings for which a node of a workflow file may have a value of its own."""
WIRING_SETTINGS = ("selection", "mutate_all")
"""Settings that choose among the stock nodes and wires, which a workflow file does itself."""
SIMPLE_GAMES = "simple-game"
"""The section of a shipped recipe for every simple game."""

_PERCENT = re.compile(r"(\d*[.,]?\d+)\s*%")


def count_or_share(value: Any) -> int | str:
    """A whole number, or a share in the form `25%`. Raise ValueError for anything else."""
    if (share := _PERCENT.fullmatch(str(value))) and read_real(share[1]) <= 100:
        return f"{read_real(share[1]):g}%"
    if re.fullmatch(r"\d{1,9}(\.0)?", str(value)):
        return int(float(value))
    raise ValueError('give a number of players, or a share of the population such as "25%"')


def _fraction(value: Any) -> Any:
    share = _PERCENT.fullmatch(str(value))
    return read_real(share[1]) / 100 if share else value


def _optional(value: Any) -> Any:
    return None if str(value).lower() in ("", "none", "off") else value


Players = Annotated[int | str, BeforeValidator(count_or_share)]
Share = Annotated[float, BeforeValidator(_fraction), Field(ge=0, le=1)]
Trials = Annotated[int, Field(ge=1, le=MAX_TRIALS)]


class Recipe(Settings, frozen=True, use_attribute_docstrings=True):
    """How a population is bred; docs/recipes.md explains each setting.

    Stored runs hold their whole recipe, so a setting added later needs a default that
    leaves those runs as they were.
    """

    search: Literal["genetic", "cma", "eda"] = "genetic"

    generations: int = Field(ge=1, le=MAX_GENERATIONS)
    budget: int = Field(default=0, ge=0, le=MAX_BUDGET)
    target: Annotated[float | None, BeforeValidator(_optional)] = None
    """Stop once the champion is worth this much."""
    patience: int = Field(ge=0, le=100_000)
    """Stop after this many generations with no gain. 0 never stops."""
    min_gain: float = Field(ge=0)
    """The least rise in the parents' mean that counts as a gain."""
    keep_genomes: Literal["all", "parents"] = "all"
    """parents drops the other players' genomes, to save space."""

    population: int = Field(ge=2, le=MAX_POPULATION)
    """Players in a generation."""
    fitness: Literal["simulated", "exact"]
    """exact uses each player's expected score, with no dice."""
    trials: Trials
    """For each player, in the first generation."""
    trial_growth: float = Field(default=1, ge=1, le=MAX_TRIALS)
    """The factor by which the trials grow in all."""
    growth_generations: int = Field(default=100, ge=2, le=MAX_GROWTH_GENERATIONS)
    """The generations over which they grow."""
    contenders: Players
    """Leaders that play on: a number, or a share such as 25%."""
    contender_trials: int = Field(ge=0, le=MAX_TRIALS)
    """Their extra trials."""
    holdout_trials: Trials
    """For grading each champion."""

    selection: Literal["top", "tournament", "roulette", "rank"] = "top"
    """How the parents are chosen."""
    top: Players
    """How many parents: a number, or a share such as 25%."""
    tournament_size: int = Field(default=4, ge=1, le=1000)
    """Entrants in each tournament."""
    elites: Players = 0
    """Players that are copied unchanged: a number, or a share such as 1%."""

    offspring: int = Field(default=1, ge=1, le=MAX_POPULATION)
    """Rows of parentage for each pair."""
    split_rule: SplitRule = "parent_a <> parent_b"
    """Rows that match cross, and the rest only mutate. Use the input's ranks, fitness, parents and
    offspring, with AND, OR and NOT."""
    crossover: Literal["uniform", "one-point", "two-point"] = "uniform"
    """How genes are given to one parent or the other."""
    crossover_share: Share = 0.5
    """In uniform crossover, the share of genes from the second parent."""
    line_share: Share = 0
    """With real genes, the share of children that lie on the line through their parents instead."""

    mutate_all: bool = True
    """Also mutate the children of crossover."""
    mutation_rate: Share | Literal["auto"] = "auto"
    """The share of genes that mutate. auto is 1.5 genes a child."""
    mutation_step: Share = 0.3
    """The largest usual step, as a share of a gene's range. 0 draws afresh."""

    initial_step: Annotated[Share, Field(gt=0)] = 0.3
    """The first standard deviation, as a share of each gene's range."""
    learning_rate: float = Field(default=1, gt=0, le=100)
    """How far each generation moves the chances."""
    min_odds: Annotated[Share, Field(gt=0)] = 0.0002
    """The least odds of any choice against its gene's likeliest."""

    islands: int = Field(default=1, ge=1, le=1000)
    """Equal parts of the population that breed apart."""
    restart_after: int = Field(default=0, ge=0, le=MAX_GENERATIONS)
    """An island with no new best for this long starts afresh. 0 is never."""
    migrate_every: int = Field(default=0, ge=0, le=MAX_GENERATIONS)
    """Generations between migrations. 0 is never."""
    migrants: int = Field(default=1, ge=1, le=MAX_POPULATION)
    """How many of each island's best parents move on to the next."""

    rivals: int = Field(default=4, ge=0, le=1000)
    """Opponents from the same generation."""
    pool: int = Field(default=4, ge=0, le=1000)
    """Past champions among the opponents."""
    pool_every: int = Field(default=5, ge=1, le=MAX_GENERATIONS)
    """Generations between additions to the pool."""

    def with_settings(self, **settings: Any) -> Self:
        """This recipe with other settings for one node. Each is checked by itself."""
        if all(getattr(self, name, ...) is value for name, value in settings.items()):
            return self
        return self.model_copy(update=_single_settings()(**settings).model_dump(exclude_unset=True))

    def count(self, setting: Literal["top", "elites", "contenders"]) -> int:
        """A setting as a number of players. A share above 0% is at least one player.

        Parents and elites are rounded up, so that every island has as many.
        """
        value, islands = getattr(self, setting), 1 if setting == "contenders" else self.islands
        if isinstance(value, str):
            share = float(value.removesuffix("%")) / 100
            value = max(round(share * self.population), int(share > 0))
        return -(-value // islands) * islands

    def mutation_share(self, genes: int) -> float:
        """The chance that a gene mutates, in a genome of this many genes."""
        if self.mutation_rate == "auto":
            return min(AUTO_MUTATIONS / genes, MAX_AUTO_RATE)
        return self.mutation_rate

    @property
    def replays_contenders(self) -> bool:
        """Whether the leaders of each generation play extra trials."""
        has_trials = self.fitness == "simulated" and self.contender_trials > 0
        return has_trials and self.count("contenders") > 0

    def _grown(self, trials: int) -> np.ndarray:
        """These trials in each generation until they stop growing, by equal factors."""
        factors = self.trial_growth ** np.linspace(0, 1, self.growth_generations)
        return np.minimum(np.rint(trials * factors), MAX_TRIALS).astype(np.int64)

    def in_generation(self, generation: int) -> Self:
        """This recipe, with the `trials` and `contender_trials` of that generation."""
        if self.trial_growth == 1:
            return self
        place = min(generation, self.growth_generations - 1)
        grown = ("trials", "contender_trials")
        return self.model_copy(update={n: int(self._grown(getattr(self, n))[place]) for n in grown})

    def summed(self, trials: int, generations: int) -> int:
        """These trials as they grow, added up over the first `generations`."""
        grown = self._grown(trials)
        return int(grown[:generations].sum()) + int(grown[-1]) * max(generations - len(grown), 0)

    def total_trials(self, generations: int) -> int:
        """What the stock nodes play to measure fitness in the first `generations`."""
        contenders = self.count("contenders") if self.replays_contenders else 0
        replayed = contenders * self.summed(self.contender_trials, generations)
        return self.population * self.summed(self.trials, generations) + replayed

    def _check(self) -> None:
        if self.budget and self.fitness == "exact":
            raise ValueError("fitness=exact plays no trials, so it takes no budget of them")
        top, elites = self.count("top"), self.count("elites")
        if self.population % self.islands:
            raise ValueError(f"the population ({self.population}) must divide among the islands")
        if self.restart_after and self.islands == 1:
            raise ValueError("restart_after needs islands of 2 or more, as the best one stays")
        if self.migrate_every and self.islands == 1:
            raise ValueError("migrate_every needs islands of 2 or more")
        if not 1 <= top <= self.population:
            raise ValueError(f"top ({top}) must be from 1 to the population ({self.population})")
        if elites > min(top, self.population - 1):
            raise ValueError(f"elites ({elites}) must be at most top, and below the population")
        room = min(top, self.population - elites) // self.islands
        if self.migrate_every and self.migrants > room:
            raise ValueError(f"migrants must be at most {room}, as they are an island's parents")
        if self.count("contenders") > self.population:
            raise ValueError(f"contenders must be at most the population ({self.population})")
        if not (self.rivals or self.pool):
            raise ValueError("rivals and pool cannot both be 0")
        if self.search == "genetic" and top * top * self.offspring > MAX_PARENTAGE:
            raise ValueError(
                f"top × top × offspring makes {top * top * self.offspring:,} rows of parentage, "
                f"and the limit is {MAX_PARENTAGE:,}. Lower top or offspring"
            )


@cache
def _single_settings() -> type[Settings]:
    return settings_class(Recipe.model_fields)


def load_recipe(
    name: str | Path,
    problem: str,
    settings: Mapping[str, Any] | None = None,
    *,
    builtins: Collection[str] = (),
    family: str | None = None,
) -> Recipe:
    """A shipped recipe or a file, with its section for `problem`, then `settings`, laid on top.

    `builtins` are the built-in problems, against whose names the file's sections are checked.
    A `family` names the section that a shipped recipe has for many such problems.
    """
    shipped, own = recipe_layers(name, problem, builtins, family)
    return settings_from(
        Recipe, shipped | own | with_plain_keys(settings or {}), f"the recipe {name}"
    )


def as_changes(recipe: Recipe, name: str, problem: str) -> tuple[str, dict[str, Any]]:
    """The shipped recipe of this name, or else the default, and where `recipe` differs from it."""
    base = name if name in presets(RECIPES) else DEFAULT_RECIPE
    shipped = load_recipe(base, problem).model_dump(mode="json")
    return base, {k: v for k, v in recipe.model_dump(mode="json").items() if v != shipped[k]}


def recipe_layers(
    name: str | Path, problem: str, builtins: Collection[str], family: str | None = None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings for `problem` in the shipped recipe, and those that a user's file changes."""
    path = locate("recipe", name, RECIPES)
    values = read_toml(path)
    if path.parent == RECIPES:
        return _for_problem(values, family or problem, name), {}
    base = str(values.pop("extends", DEFAULT_RECIPE))
    if (base_path := locate("recipe", base, RECIPES)).parent != RECIPES:
        raise InputError(f'In {name}: extends must name a shipped recipe, such as "knime".')
    own = _for_problem(values, problem, name)
    check_sections(values.get("problem", {}), problem, builtins, str(name))
    return _for_problem(read_toml(base_path), family or problem, base), own


def _for_problem(values: Mapping[str, Any], problem: str, name: str | Path) -> dict[str, Any]:
    """A file's settings, with its section for `problem` laid on top."""
    general = dict(values)
    sections = general.pop("problem", {})
    if "nodes" in general:
        raise InputError(f"{name} is a workflow, and not a recipe. Give it with --workflow.")
    if stray := [key for key, value in general.items() if isinstance(value, dict)]:
        raise InputError(
            f"In {name}: [{stray[0]}] is not a section of a recipe. Write a problem's "
            f"settings under [problem.{problem}]."
        )
    if not isinstance(sections, dict) or not all(
        isinstance(section, dict) for section in sections.values()
    ):
        raise InputError(f"In {name}: write a problem's settings under [problem.{problem}].")
    return general | with_plain_keys(with_plain_keys(sections).get(as_key(problem), {}))
