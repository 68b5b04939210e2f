"""From what was asked for, and what is already stored, to a checked plan for a run."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...common import user_code
from ...common.dependencies import Dependencies, known_code
from ...common.errors import InputError
from ...common.fingerprints import is_unchanged
from ...common.settings import with_plain_keys
from ...common.stray_chance import refuse_stray_chance
from ...common.text import as_name, as_seconds
from ...evolution.problem import Contest, Problem
from ...evolution.problem_calls import USE_THE_SEED
from ...evolution.recipe import ADJUSTABLE, DEFAULT_RECIPE, Recipe
from ...evolution.streams import check_seed
from ...games.abilities import FeatureProblem
from ...games.catalog import DEFAULT_PROBLEM, GAMES, PROBLEMS, is_builtin, load_problem
from ...games.game import usual_seats
from ...games.origin import origin_of
from ...games.own_games import installed_games
from ...scoring.pools import check_workers
from ...store.manifest import Manifest
from ...store.run import Run
from ...store.run_problem import adopt_genes
from ..resuming import (
    RunPlan,
    changed_data,
    find_run,
    refuse_changes,
    rules_name,
    short_name,
)
from .branching import Fork, as_branch, fork_of
from .chosen_workflow import choose_workflow
from .recipes import chosen_sizes, new_recipe, resumed_recipe
from .request import EvolveRequest
from .warm_start import warm_start_genomes, warm_start_players
from .workflow import Workflow
from .workflow_files import shipped_recipe

MAX_GENES = 200_000_000
"""The most genes in a whole generation."""
MAX_LAUNCHES = 1000
"""A run remembers this many of its latest launches, in case one is retried."""


@dataclass(frozen=True, kw_only=True)
class EvolvePlan(RunPlan):
    request: EvolveRequest
    """The request, with its run's name settled."""
    stored_length: int | None
    """How many generations the run held when this was planned. None if it was not stored."""
    problem: Problem
    recipe: Recipe
    time_limit: float | None
    workflow: Workflow
    warm_start: np.ndarray | None
    """Genomes from other runs, for generation 0."""
    problem_code: str | None
    workflow_code: str | None
    """The fingerprints of the user's files as they are now."""
    problem_files: list[user_code.CodeFile]
    follows: Run | None
    """The run whose scores this one's have to compare with: itself, or the one it branches from."""
    launches: dict[str, int]
    fixed: set[str]
    """The settings that the user gave, which no budget may change."""
    unused: dict[str, str]
    """Those of them that have no effect, each with the reason."""
    time_budget: float | None
    """The seconds that a new run is to be fitted to."""
    may_shrink: bool
    """Whether the run is fitted to a default budget, if it would take too long."""
    finish_by: float | None = None
    """When a run that has been fitted to a time should end, whatever its planned length."""
    began: float = 0
    """When the work began. Both times are on the clock of `time.monotonic`."""

    @property
    def deadline(self) -> float | None:
        return None if self.time_limit is None else self.began + self.time_limit

    def is_out_of_date(self) -> bool:
        """Whether another process has written to the run since this was planned."""
        return self.stored_length != _stored_length(self.run)


def _stored_length(run: Run) -> int | None:
    return run.length() if run.exists() else None


def plan_evolution(request: EvolveRequest) -> EvolvePlan:
    time_limit = None if request.time_limit is None else as_seconds(request.time_limit)
    check_workers(request.threads, request.dask)
    run, stored = find_run(request.run, request.runs, "evolution", _title(request))
    request, stored_length = replace(request, run=run.name), _stored_length(run)
    fork = fork_of(request.branch, run, request.runs)
    # Whatever the request leaves out comes from the run that it resumes, or branches from.
    source = fork.run if fork else run
    given = fork.manifest() if fork else run.current_manifest() if stored else None
    whole = request.filled_from(_stored_request(request, source, given) if given else {})
    problem = load_problem(
        whole.problem or DEFAULT_PROBLEM, whole.rules, whole.rule or {}, whole.seats
    )
    refuse_stray_chance(problem, USE_THE_SEED)
    is_continued = bool(fork.generation if fork else run.length())
    if is_continued:
        adopt_genes(problem, source)
    launches = run.progress().launches
    length = launches.get(request.launch or "", fork.generation if fork else run.length())
    if request.launch and request.more:
        launches = dict([*launches.items(), (request.launch, length)][-MAX_LAUNCHES:])
    settings = _settings(request, length)
    time_budget = _time_budget(request, settings)
    choice = choose_workflow(whole.workflow, request.allow or (), request.runs)
    recipe_name = _recipe_name(request, choice.default_recipe, is_new=not given)
    if given:
        recipe = resumed_recipe(given, recipe_name, problem, settings)
    else:
        recipe = new_recipe(recipe_name, problem, settings)
    _check_fit(recipe, problem)
    if time_budget and (fork or (stored and not stored.fitted)):
        raise InputError(
            f"--budget chooses the sizes of a new run, and {source.name} has its own. To add to it "
            "for a length of time, use --time-limit with --more."
        )
    workflow = choice.workflow(recipe)
    choice.validate(problem, recipe)
    warm_start = warm_start_players(request.start_from, given, source, recipe.population)
    own_game = problem.game if isinstance(problem, FeatureProblem) else None
    file_code = _fingerprint(request.problem)
    its_game = getattr(problem, "game", None) if own_game or is_builtin(problem) else None
    of_problem = {
        "the problem": user_code.dependencies(request.problem) or origin_of(its_game).dependencies
    }
    parts = of_problem | choice.dependencies
    code = file_code or (None if is_builtin(problem) else origin_of(own_game).source or "")
    game = PROBLEMS[problem.name][0] if code is None else ""
    manifest = Manifest(
        problem=problem.name,
        problem_version=problem.version,
        problem_code=code,
        game=own_game and own_game.name,
        seats=whole.seats if own_game and whole.seats != usual_seats(own_game) else None,
        **choice.for_manifest(recipe),
        gene_type=type(problem.genes).__name__,
        rules_name=_rules_name(request, problem, game, given),
        rules=problem.rules.model_dump(mode="json") if problem.rules else None,
        recipe_name=short_name(recipe_name or (given and given.recipe_name) or DEFAULT_RECIPE),
        recipe=recipe.model_dump(mode="json"),
        seed=check_seed(0 if whole.seed is None else whole.seed),
        sweep=request.sweep,
        variant=request.variant,
        unit=problem.unit,
        settlers=warm_start,
        fitted=bool(recipe.budget),
    )
    if fork:
        manifest = as_branch(manifest, fork, recipe)
        if not request.allow_changed_code:
            _refuse_changed_code_in_branch(fork, manifest, of_problem)
    if stored:
        refuse_changes(run, manifest, rules=problem.rules, settings=recipe, adjustable=ADJUSTABLE)
        if not request.allow_changed_code:
            _refuse_changed_code(run, manifest, parts)
    return EvolvePlan(
        request=request,
        stored_length=stored_length,
        run=run,
        problem=problem,
        recipe=recipe,
        manifest=stored or manifest,
        time_limit=time_limit,
        workflow=workflow,
        warm_start=None
        if run.length() or ((branch := (stored or manifest).branch) and branch.generation)
        else warm_start_genomes(warm_start, request.start_from, problem, run),
        problem_code=manifest.problem_code,
        workflow_code=manifest.workflow_code,
        problem_files=[user_code.CodeFile(str(request.problem), file_code)] if file_code else [],
        code=known_code(parts),
        follows=source if is_continued and not request.allow_changed_code else None,
        launches=launches,
        fixed=set(settings),
        unused={k: why for k, why in choice.unused_settings(recipe).items() if k in settings},
        time_budget=None if stored else time_budget,
        # The shipped recipes are sized for the built-in problems, a sweep's runs have to compare,
        # and a workflow's own way to evaluate cannot be timed.
        may_shrink=not (given or is_builtin(problem) or request.sweep)
        and type(workflow).evaluate is Workflow.evaluate
        and not chosen_sizes(recipe_name, problem.name, settings),
    )


def _rules_name(
    request: EvolveRequest, problem: Problem, game: str, given: Manifest | None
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
    is_played = recipe.fitness == "exact" and isinstance(problem, Contest)
    if is_played and not (isinstance(problem, FeatureProblem) and problem.can_breed_on_exact):
        raise InputError(f"{problem.name} is scored by play, so it needs fitness=simulated.")


def code_has_changed(cause: str, run: Run) -> InputError:
    return InputError(
        f"{cause} Add --allow-changed-code to resume anyway, or begin a new run with "
        f"--start-from {run.name}.",
        on_page=f"{cause} Start a new run from scratch.",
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
            raise code_has_changed(
                f"The {what}'s file has changed since run {run.name} last used it, or a module "
                "that it imports or an argument has, so old and new generations may not compare.",
                run,
            )
    if cause := changed_data(run, known_code(parts)):
        raise code_has_changed(cause, run)


def _refuse_changed_code_in_branch(
    fork: Fork, asked: Manifest, parts: Mapping[str, Dependencies | None]
) -> None:
    """A branch may well have another workflow, but its scores have to mean the same."""
    if fork.generation:
        without_workflow = asked.model_copy(update={"workflow_code": None})
        _refuse_changed_code(fork.run, without_workflow, parts)


def _fingerprint(source: object) -> str:
    """Of the file in `file.py:Name`. It is empty for a class or an object, which has no file."""
    if isinstance(source, str) and user_code.is_code(source):
        return user_code.fingerprint(source)
    return ""


def _recipe_name(request: EvolveRequest, default: str | None, is_new: bool) -> str | Path | None:
    """The recipe that is asked for, or else the workflow's. None leaves a stored run its own."""
    if named := shipped_recipe(request.workflow):
        if request.recipe is not None and shipped_recipe(request.recipe) != named:
            raise InputError(f"The workflow {named} is a recipe, so name no other recipe with it.")
        return named
    # A sweep's run always names one, so that a stored run that was started differently is refused.
    return request.recipe or (default or DEFAULT_RECIPE if is_new or request.sweep else None)


def _title(request: EvolveRequest) -> str:
    """The start of a new run's name."""
    problem = request.problem or DEFAULT_PROBLEM
    name = problem if isinstance(problem, str) else getattr(problem, "name", "run")
    return name.rpartition(":")[2]


def _stored_request(request: EvolveRequest, run: Run, stored: Manifest) -> dict[str, Any]:
    """The parameters that a stored run supplies. Its recipe is merged setting by setting."""
    values: dict[str, Any] = {"problem": stored.problem, "seed": stored.seed}
    values |= {} if request.sweep else {"seats": stored.seats}
    if as_name(stored.game or "") in (*GAMES, *installed_games()):
        values["problem"] = stored.game
    elif stored.problem_code is not None:
        flag = "--branch" if request.branch else "--run"
        values["problem"] = InputError(
            f"Run {run.name} evolves your own problem, {stored.problem}, and code is never loaded "
            f"from a run. Name it again: ludogen evolve FILE.py:Name {flag} {run.name}"
        )
    elif stored.problem not in PROBLEMS:
        lacking = f"Run {run.name} needs {stored.problem}, which this Ludogen lacks."
        values["problem"] = InputError(lacking)
    if stored.graph:
        values["workflow"] = stored.graph
    elif stored.workflow:
        values["workflow"] = InputError(
            f"Run {run.name} uses your own workflow, and code is never loaded from a run. "
            f"Name it again: --workflow FILE.py:{stored.workflow}"
        )
    # A sweep's run takes no rules, so that one that was started differently is refused.
    asked = request.problem
    takes_rules = stored.rules and not (request.sweep or isinstance(asked, Problem))
    if takes_rules and (asked is None or load_problem(asked).name == stored.problem):
        values["rules"] = stored.rules
    return values


def _settings(request: EvolveRequest, length: int) -> dict[str, Any]:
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


def _time_budget(request: EvolveRequest, settings: Mapping[str, Any]) -> float | None:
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
