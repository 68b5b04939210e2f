"""Recipes: every number in the workflow, read from TOML."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, field_validator

from ..common.errors import InputError
from ..common.numbers import read_real
from ..common.settings import Settings, locate, read_toml, settings_from, with_plain_keys
from ..common.text import as_key
from ..data import FOLDER
from .recipe_sections import check_sections
from .split_rule import parse_rule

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

_PERCENT = re.compile(r"(\d*[.,]?\d+)\s*%")


def _players(value: Any) -> int | str:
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


Players = Annotated[int | str, BeforeValidator(_players)]
Share = Annotated[float, BeforeValidator(_fraction), Field(ge=0, le=1)]
Trials = Annotated[int, Field(ge=1, le=MAX_TRIALS)]


class Recipe(Settings, frozen=True):
    """How a population is bred; docs/recipes.md explains each setting.

    Stored runs hold their whole recipe, so a setting added later needs a default that
    leaves those runs as they were.
    """

    search: Literal["genetic", "cma", "eda"] = "genetic"

    generations: int = Field(ge=1, le=MAX_GENERATIONS)
    budget: int = Field(default=0, ge=0, le=MAX_BUDGET)
    target: Annotated[float | None, BeforeValidator(_optional)] = None
    patience: int = Field(ge=0, le=100_000)
    min_gain: float = Field(ge=0)
    keep_genomes: Literal["all", "parents"] = "all"

    population: int = Field(ge=2, le=MAX_POPULATION)
    fitness: Literal["simulated", "exact"]
    trials: Trials
    trial_growth: float = Field(default=1, ge=1, le=MAX_TRIALS)
    growth_generations: int = Field(default=100, ge=2, le=MAX_GROWTH_GENERATIONS)
    contenders: Players
    contender_trials: int = Field(ge=0, le=MAX_TRIALS)
    holdout_trials: Trials

    selection: Literal["top", "tournament", "roulette", "rank"] = "top"
    top: Players
    tournament_size: int = Field(default=4, ge=1, le=1000)
    elites: Players = 0

    offspring: int = Field(default=1, ge=1, le=MAX_POPULATION)
    split_rule: str = "parent_a <> parent_b"
    crossover: Literal["uniform", "one-point", "two-point"] = "uniform"
    crossover_share: Share = 0.5

    mutate_all: bool = True
    mutation_rate: Share | Literal["auto"] = "auto"
    mutation_step: Share = 0.3

    initial_step: Annotated[Share, Field(gt=0)] = 0.3
    learning_rate: float = Field(default=1, gt=0, le=100)
    min_odds: Annotated[Share, Field(gt=0)] = 0.0002

    islands: int = Field(default=1, ge=1, le=1000)
    restart_after: int = Field(default=0, ge=0, le=MAX_GENERATIONS)
    migrate_every: int = Field(default=0, ge=0, le=MAX_GENERATIONS)
    migrants: int = Field(default=1, ge=1, le=MAX_POPULATION)

    rivals: int = Field(default=4, ge=0, le=1000)
    pool: int = Field(default=4, ge=0, le=1000)
    pool_every: int = Field(default=5, ge=1, le=MAX_GENERATIONS)

    @field_validator("split_rule")
    @classmethod
    def _parses(cls, rule: str) -> str:
        parse_rule(rule)
        return " ".join(rule.split())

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
