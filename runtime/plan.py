"""From what was asked for, and what is already stored, to a checked plan for a run."""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..common import user_code
from ..common.dependencies import Dependencies
from ..common.errors import InputError, StoreError
from ..common.fingerprints import is_unchanged
from ..common.settings import with_plain_keys
from ..common.stray_chance import refuse_stray_chance
from ..common.text import as_name, as_seconds
from ..evolution.problem import Contest, Problem
from ..evolution.problem_calls import USE_THE_SEED
from ..evolution.recipe import ADJUSTABLE, DEFAULT_RECIPE, Recipe
from ..evolution.streams import check_seed
from ..games.catalog import DEFAULT_PROBLEM, PROBLEMS, ProblemLike, is_builtin, load_problem
from ..games.own_games import installed_games
from ..store.manifest import Manifest
from ..store.run import Run, fresh_name
from .branching import Fork, as_branch, fork_of
from .context import Context
from .own_workflow import load_workflow, settings_fingerprint
from .recipe_plan import chosen_sizes, new_recipe, resumed_recipe
from .resuming import (
    known_code,
    refuse_changed_data,
    refuse_changes,
    rules_name,
    short_name,
    stored_manifest,
)
from .warm_start import warm_start_genomes, warm_start_players
from .workers import check_workers

MAX_GENES = 200_000_000
"""In a whole generation."""
MAX_LAUNCHES = 1000
"""A run remembers this many of its latest launches, in case one is retried."""


@dataclass(frozen=True, kw_only=True)
class Request:
    """The arguments of `evolve`. None takes the stored run's value, or else the default."""

    problem: ProblemLike | None = None
    recipe: str | Path | None = None
    workflow: Any = None
    rules: Any = None
    generations: int | None = None
    more: int | None = None
    seed: int | None = None
    run: str | None = None
    settings: Mapping[str, Any] | None = None
    time_limit: str | float | None = None
    threads: int | None = None
    dask: str | None = None
    runs: str | Path | None = None
    report: bool = True
    start_from: str | Path | Sequence[str | Path] | None = None
    allow_changed_code: bool = False
    budget: str | float | None = None
    rule: Mapping[str, Any] | None = None
    branch: str | None = None
    sweep: str | None = None
    variant: str | None = None
    launch: str | None = None
    """The id of the flow run that asks. Each of its attempts adds `more` to the same length."""


@dataclass(frozen=True)
class Plan:
    run: Run
    problem: Problem
    recipe: Recipe
    manifest: Manifest
    deadline: float | None
    workflow: Any
    warm_start: np.ndarray | None
    """Genomes from other runs, for generation 0."""
    problem_code: str | None
    workflow_code: str | None
    """The fingerprints of the user's files as they are now."""
    problem_file: user_code.CodeFile | None
    code: dict[str, Dependencies]
    follows: Run | None
    """The run whose scores this one's have to compare with: itself, or the one it branches from."""
    launches: dict[str, int]
    began: float
    fixed: set[str]
    """The settings that the user gave, which no budget may change."""
    time_budget: float | None
    """The seconds that a new run is to be fitted to."""
    may_shrink: bool
    """Whether the run is fitted to a default budget, if it would take too long."""
    finish_by: float | None = None
    """When a run that has been fitted to a time should end, whatever its planned length."""


def named(request: Request) -> Request:
    """The request with its run's name settled."""
    if request.run is not None:
        return request
    problem = request.problem or DEFAULT_PROBLEM
    title = problem if isinstance(problem, str) else getattr(problem, "name", "run")
    return replace(request, run=fresh_name(title.rpartition(":")[2], request.runs))


def make_plan(request: Request, workflow_of: Callable[[str], type]) -> Plan:
    """`workflow_of` gives each search's stock workflow. The genetic one is the base of all."""
    limit, began = request.time_limit, time.monotonic()
    deadline = None if limit is None else began + as_seconds(limit)
    check_workers(request.threads, request.dask)
    run = Run(named(request).run or "", request.runs)
    stored = stored_manifest(run, "evolution")
    fork = fork_of(request.branch, run, request.runs)
    # Whatever the request leaves out comes from the run that it resumes, or branches from.
    source = fork.run if fork else run
    given = fork.manifest() if fork else run.current_manifest() if stored else None
    problem = _problem(request, source, given)
    refuse_stray_chance(problem, USE_THE_SEED)
    is_continued = bool(fork.generation if fork else run.length())
    if given and given.game and is_continued:
        with suppress(StoreError):  # a damaged file is reported later
            problem._take_genes(source.table("genes"))
    launches = run.progress().launches
    length = launches.get(request.launch or "", fork.generation if fork else run.length())
    if request.launch and request.more:
        launches = dict([*launches.items(), (request.launch, length)][-MAX_LAUNCHES:])
    settings = _settings(request, length)
    time_budget = _time_budget(request, settings)
    if given:
        recipe = resumed_recipe(given, request.recipe, problem, settings)
    else:
        recipe = new_recipe(request.recipe, problem, settings)
    _check_fit(recipe, problem)
    if time_budget and (fork or (stored and not stored.fitted)):
        raise InputError(
            f"--budget chooses the sizes of a new run, and {source.name} has its own. To add to it "
            "for a length of time, use --time-limit with --more."
        )
    base, stock_workflow = workflow_of("genetic"), workflow_of(recipe.search)
    workflow = _workflow(request, source, given, base, stock_workflow)
    with user_code.blaming_user_code():
        workflow.validate(Context(problem, recipe=recipe))
    workflow_code = _fingerprint(request.workflow) or settings_fingerprint(workflow)
    is_stock = type(workflow) is stock_workflow
    seed = request.seed if request.seed is not None else given.seed if given else 0
    warm_start = warm_start_players(request.start_from, given, source, recipe.population)
    own_game = problem._simple_game()
    file_code = _fingerprint(request.problem)
    its_game = getattr(problem, "game", None) if own_game or is_builtin(problem) else None
    parts = {
        "the problem": user_code.dependencies(request.problem)
        or (its_game and its_game._dependencies),
        "the workflow": user_code.dependencies(request.workflow),
    }
    code = file_code or (None if is_builtin(problem) else (own_game and own_game._source) or "")
    game = PROBLEMS[problem.name][0] if code is None else ""
    manifest = Manifest(
        problem=problem.name,
        problem_version=problem.version,
        problem_code=code,
        game=own_game and own_game.name,
        workflow=None if is_stock else type(workflow).__name__,
        workflow_version=workflow.version,
        workflow_code=None if is_stock else workflow_code,
        gene_type=type(problem.genes).__name__,
        rules_name=_rules_name(request, problem, game, given),
        rules=problem.rules.model_dump(mode="json") if problem.rules else None,
        recipe_name=short_name(request.recipe or (given and given.recipe_name) or DEFAULT_RECIPE),
        recipe=recipe.model_dump(mode="json"),
        seed=check_seed(seed),
        sweep=request.sweep,
        variant=request.variant,
        unit=problem.unit,
        settlers=warm_start,
        fitted=bool(recipe.budget),
    )
    if fork:
        manifest = as_branch(manifest, fork, recipe)
        if not request.allow_changed_code:
            _refuse_changed_code_in_branch(fork, manifest, parts)
    if stored:
        refuse_changes(run, manifest, rules=problem.rules, settings=recipe, adjustable=ADJUSTABLE)
        if not request.allow_changed_code:
            _refuse_changed_code(run, manifest, parts)
    return Plan(
        run=run,
        problem=problem,
        recipe=recipe,
        manifest=stored or manifest,
        deadline=deadline,
        workflow=workflow,
        warm_start=None
        if run.length() or ((branch := (stored or manifest).branch) and branch.generation)
        else warm_start_genomes(warm_start, request.start_from, problem, run),
        problem_code=manifest.problem_code,
        workflow_code=manifest.workflow_code,
        problem_file=user_code.CodeFile(str(request.problem), file_code) if file_code else None,
        code=known_code(parts),
        follows=source if is_continued and not request.allow_changed_code else None,
        launches=launches,
        began=began,
        fixed=set(settings),
        time_budget=None if stored else time_budget,
        # The shipped recipes are sized for the built-in problems, a sweep's runs have to compare,
        # and a workflow's own way to evaluate cannot be timed.
        may_shrink=not (given or is_builtin(problem) or request.sweep)
        and type(workflow).evaluate is base.evaluate
        and not chosen_sizes(request.recipe, problem.name, settings),
    )


def _rules_name(
    request: Request, problem: Problem, game: str, given: Manifest | None
) -> str | None:
    if given and request.rules is None and not request.rule:
        return given.rules_name
    typed = None if request.rule else request.rules
    return rules_name(problem.rules, game, typed) if problem.rules else None


def _check_fit(recipe: Recipe, problem: Problem) -> None:
    if recipe.population * len(problem.genes) > MAX_GENES:
        raise InputError(f"A generation holds at most {MAX_GENES:,} genes. Lower the population.")
    if recipe.fitness == "exact" and type(problem).exact is Problem.exact:
        raise InputError(f"{problem.name} has no exact value, so it needs fitness=simulated.")
    if recipe.fitness == "exact" and isinstance(problem, Contest):
        raise InputError(f"{problem.name} is scored by play, so it needs fitness=simulated.")


def advice_on_changes(run: Run) -> str:
    return (
        "Add --allow-changed-code to resume anyway, or begin a new run with "
        f"--start-from {run.name}."
    )


def _refuse_changed_code(
    run: Run, asked: Manifest, parts: Mapping[str, Dependencies | None]
) -> None:
    stored, progress = run.manifest, run.progress()
    for what, last, now in (
        ("problem", progress.problem_code or stored.problem_code, asked.problem_code),
        ("workflow", progress.workflow_code or stored.workflow_code, asked.workflow_code),
    ):
        if last and now and not is_unchanged(last, now):
            raise InputError(
                f"The {what}'s file has changed since run {run.name} last used it, or a module "
                "that it imports or an argument has, so old and new generations may not "
                f"compare. {advice_on_changes(run)}"
            )
    refuse_changed_data(run, known_code(parts), advice_on_changes(run))


def _refuse_changed_code_in_branch(
    fork: Fork, asked: Manifest, parts: Mapping[str, Dependencies | None]
) -> None:
    """A branch may well have another workflow, but its scores have to mean the same."""
    if fork.generation:
        without_workflow = asked.model_copy(update={"workflow_code": None})
        _refuse_changed_code(fork.run, without_workflow, {**parts, "the workflow": None})


def _fingerprint(source: object) -> str:
    """Of the file in `file.py:Name`. It is empty for a class or an object, which has no file."""
    if isinstance(source, str) and user_code.is_code(source):
        return user_code.fingerprint(source)
    return ""


def _workflow(request: Request, run: Run, stored: Manifest | None, base: type, stock: type) -> Any:
    if stored and stored.workflow and request.workflow is None:
        raise InputError(
            f"Run {run.name} uses your own workflow, and code is never loaded from a run. "
            f"Name it again: --workflow FILE.py:{stored.workflow}"
        )
    workflow = load_workflow(stock if request.workflow is None else request.workflow, base)
    if stock is not base and type(workflow).breed is base.breed:
        raise InputError(
            f"{type(workflow).__name__} breeds as the genetic algorithm does, but this recipe is "
            f"another search. Subclass ludogen.{stock.__name__}, or use --recipe {DEFAULT_RECIPE}."
        )
    return workflow


def _problem(request: Request, run: Run, stored: Manifest | None) -> Problem:
    flag = "--branch" if request.branch else "--run"
    if stored and request.problem is None and as_name(stored.game or "") in installed_games():
        request = replace(request, problem=stored.game)
    if stored and request.problem is None and stored.problem_code is not None:
        raise InputError(
            f"Run {run.name} evolves your own problem, {stored.problem}, and code is never loaded "
            f"from a run. Name it again: ludogen evolve FILE.py:Name {flag} {run.name}"
        )
    if stored and request.problem is None and stored.problem not in PROBLEMS:
        raise InputError(f"Run {run.name} needs {stored.problem}, which this Ludogen lacks.")
    source = request.problem or (stored.problem if stored else DEFAULT_PROBLEM)
    inherits = request.rules is None and not (request.sweep or isinstance(source, Problem))
    rules = request.rules
    if stored and inherits and stored.rules and stored.problem == load_problem(source).name:
        rules = stored.rules
    return load_problem(source, rules, request.rule or {})


def _settings(request: Request, length: int) -> dict[str, Any]:
    """The request's settings, with its length among them. The run holds `length` already."""
    settings = with_plain_keys(request.settings or {})
    if request.more is not None:
        if request.generations is not None or "generations" in settings:
            raise InputError("Give either generations (in all) or more (on top), not both.")
        if request.more < 1:
            raise InputError(f"more must be at least 1, not {request.more}.")
        settings["generations"] = length + request.more
    elif request.generations is not None:
        settings["generations"] = request.generations
    return settings


def _time_budget(request: Request, settings: Mapping[str, Any]) -> float | None:
    """`--budget` in seconds."""
    if request.budget is None:
        return None
    if "budget" in settings:
        raise InputError("Give a budget of time (--budget) or of trials (--set budget), not both.")
    if isinstance(request.budget, str) and re.fullmatch(r"[\d\s.,_'e+]+", request.budget.lower()):
        raise InputError(
            f"--budget is a length of time with its unit, such as 5m. For a number of trials, "
            f"use --set budget={request.budget.strip()}."
        )
    return as_seconds(request.budget)
