"""The routes that start, stop, resume, delete and prune runs."""

from dataclasses import replace
from itertools import count
from typing import Literal

from fastapi import APIRouter, Response

from ...common.errors import InputError, LudogenError
from ...common.settings import presets
from ...evolution.recipe import RECIPES
from ...flows.evolve.recipes import new_recipe
from ...flows.sweep.request import SweepRequest
from ...orchestration.served import Served
from ...store.saved_workflows import saved_workflows
from ...store.tidying import delete_runs, prune_runs, runs_named
from ..arena.routes import reply
from .forms import Change, Form, Launch, Setup, rules_of
from .job_pages import command_of, resuming_request
from .lab import Lab, TheLab, TheRun
from .launches import job_of, parameters_for, prefect

api = APIRouter(prefix="/api", include_in_schema=False)

MAX_STEM = 56
"""The most characters kept of a run's name, which leaves room for a number."""


class Tidying(Form):
    names: tuple[str, ...]
    confirmed: bool = False


def _fresh_name(lab: Lab, stem: str, first: int) -> str:
    names = (f"{stem[:MAX_STEM]}-{number}" for number in count(first))
    return next(name for name in names if not lab.launches.is_taken(name))


@api.get("/choices")
def choices(lab: TheLab) -> Response:
    """What the forms offer."""
    served = Served.of(lab.store)
    return reply(
        {
            "problems": {name: rules_of(name) for name in lab.files.problems()},
            "games": lab.files.game_names(),
            "recipes": list(presets(RECIPES)),
            "workflows": saved_workflows(lab.store),
            "prefect": served and served.ui,
        }
    )


@api.post("/usual-trials")
def usual_trials(lab: TheLab, setup: Setup) -> Response:
    """What the default recipe spends on this problem: a comparison's first budget."""
    problem, _ = lab.previews.problem_and_settings(setup)
    recipe = new_recipe(None, problem, {})
    return reply({"trials": recipe.total_trials(recipe.generations)})


@api.post("/launches/check")
def check(lab: TheLab, form: Launch) -> Response:
    """The command that the form stands for, and its runs' sizes, or else what is wrong with it."""
    try:
        request = form.request(lab.store, lab.files)
    except LudogenError as error:
        return reply({"error": error.on_page})
    checked = {"command": command_of(request, lab)}
    try:
        lab.launches.refuse_if_taken(form.name)
        plan = job_of(request).plan(request)
    except LudogenError as error:
        return reply(checked | {"error": error.on_page})
    plans = plan.plans if isinstance(request, SweepRequest) else [plan]
    sizes = [
        {
            "name": each.manifest.workflow or each.manifest.recipe_name,
            "recipe": each.manifest.recipe_name,
            "population": each.recipe.population,
            "generations": each.recipe.generations,
            "trials": each.recipe.total_trials(each.recipe.generations),
        }
        for each in plans[: len(form.searches)]
        if not (each.time_budget or each.may_shrink)
    ]
    unused = {f"{k} has no effect, as {why}." for each in plans for k, why in each.unused.items()}
    return reply(checked | {"sizes": sizes, "runs": len(plans), "notes": sorted(unused)})


@api.post("/launches")
def launch(lab: TheLab, form: Launch) -> Response:
    request = form.request(lab.store, lab.files)
    if isinstance(request, SweepRequest) and not request.name:
        request = replace(request, name=_fresh_name(lab, "compare", 1))
    return reply({"run": lab.launches.start(request)})


@api.post("/runs/{name}/branches")
def branch(lab: TheLab, run: TheRun, change: Change) -> Response:
    request = change.request(run, lab.files)
    request = replace(request, run=request.run or _fresh_name(lab, run.name, 2))
    return reply({"run": lab.launches.start(request)})


@api.post("/runs/{name}/stop")
def stop(lab: TheLab, name: str) -> Response:
    lab.launches.stop(name)
    return reply({})


@api.post("/runs/{name}/resume")
def resume(lab: TheLab, name: str) -> Response:
    return reply({"run": lab.launches.start(resuming_request(lab, name), resuming=True)})


@api.post("/runs/{name}/nightly")
def make_nightly(lab: TheLab, run: TheRun) -> Response:
    if not (served := Served.of(lab.store)):
        raise InputError("Only `ludogen serve` has a nightly run, and it is not running.")
    prefect().make_nightly(served, parameters_for(served, resuming_request(lab, run.name)))
    return reply({})


@api.post("/tidy/{action}")
def tidy(lab: TheLab, action: Literal["delete", "prune"], form: Tidying) -> Response:
    """Until it is confirmed, this only lists the runs that it would change, with their sizes."""
    runs = runs_named(form.names, lab.store)
    for name in filter(lab.launches.is_running, [*form.names, *(run.name for run in runs)]):
        raise InputError(f"{name} is running. Stop it first.")
    if not form.confirmed:
        return reply({run.name: run.size() for run in runs})
    if action == "prune":
        return reply(prune_runs(*form.names, runs=lab.store))
    freed = delete_runs(*form.names, runs=lab.store)
    for name in (*form.names, *freed):
        lab.launches.forget(name)
    return reply(freed)
