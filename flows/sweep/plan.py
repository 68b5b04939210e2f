"""From a sweep's plan, grid and seeds to the runs that it holds."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...common.errors import InputError, quoted
from ...common.settings import with_plain_keys
from ...common.user_code import is_code
from ...games.catalog import DEFAULT_PROBLEM
from ..evolve.plan import EvolvePlan, plan_evolution
from ..evolve.request import EvolveRequest
from ..evolve.workflow_files import graph_named, shipped_recipe
from ..grid import expand, read_plan, sweep_name
from ..sweep_resuming import SweepPlan, with_stored_options
from .request import SweepRequest

_CHOSEN = ("problem", "recipe", "rules", "workflow")
RULE_PREFIX = "rule."
"""Marks a key as one of the problem's rules, and not a setting of the recipe."""
_NO_CODE = {
    "problem": "A plan or a grid never loads code. Name your file after `sweep`.",
    "workflow": "A plan never loads code. Name it with --workflow, or with --grid workflow=….",
}


def workflow_label(workflow: Any) -> str:
    """A workflow's name among a sweep's variants: its file's, with no folder."""
    if isinstance(workflow, Mapping):
        return f"{workflow.get('name')}.toml"
    if isinstance(workflow, str | Path):
        return Path(str(workflow).strip()).name
    return (workflow if isinstance(workflow, type) else type(workflow)).__name__


def plan_sweep(request: SweepRequest) -> SweepPlan[SweepRequest, EvolvePlan]:
    """Plan every run now, so that a mistake in the last variant does not wait until morning."""
    request = _with_graphs_read(with_stored_options(request))
    requests = evolutions_of(request)
    return SweepPlan(requests[0].sweep or "", request, list(map(plan_evolution, requests)))


def _with_graphs_read(request: SweepRequest) -> SweepRequest:
    """Workflow files as their data, which is stored with the sweep, so that it resumes by name."""

    def read(workflow: Any) -> Any:
        graph = None if shipped_recipe(workflow) else graph_named(workflow, request.runs)
        return graph.as_data() if graph else workflow

    grid = with_plain_keys(request.grid or {})
    if isinstance(grid.get("workflow"), list | tuple):
        grid["workflow"] = list(map(read, grid["workflow"]))
    return replace(request, workflow=read(request.workflow), grid=grid or None)


def evolutions_of(base: SweepRequest) -> list[EvolveRequest]:
    """A request for each run of the sweep, with one variant's settings and one seed."""
    typed = {key: getattr(base, key) for key in (*_CHOSEN, "generations")}
    typed = {key: value for key, value in typed.items() if value is not None}
    typed |= {RULE_PREFIX + key: value for key, value in with_plain_keys(base.rule or {}).items()}
    plan, settings = read_plan(base.plan), {**(base.settings or {}), **typed}
    cells = expand(plan, settings, base.grid or {}, base.seeds, {"workflow": workflow_label})
    shared = {k: getattr(v, "name", v) for k, v in {**(base.settings or {}), **typed}.items()}
    if base.workflow is not None:
        shared["workflow"] = workflow_label(base.workflow).rpartition(":")[2].strip()
    shared |= {"seats": base.seats} if base.seats else {}
    name = sweep_name(base.name, base.plan, shared)
    passed_on = ("seats", "allow", "time_limit", "threads", "dask", "runs")
    for_every_run, requests = {key: getattr(base, key) for key in passed_on}, []
    own_workflows = [base.workflow, *with_plain_keys(base.grid or {}).get("workflow", ())]
    for cell in cells:
        settings = dict(cell.settings)
        chosen = {key: settings.pop(key, None) for key in _CHOSEN}
        for key, value in chosen.items():
            is_own = value in own_workflows if key == "workflow" else value is getattr(base, key)
            if not (is_own or isinstance(value, str)):
                raise InputError(f"{key} must be a name in quotes, not {quoted(value)}.")
            if not is_own and is_code(value):
                raise InputError(_NO_CODE.get(key, f"{key} cannot be code."))
        rule = {
            key.removeprefix(RULE_PREFIX): settings.pop(key)
            for key in cell.settings
            if key.startswith(RULE_PREFIX)
        }
        # Spelled out, so that a stored run that was started differently is refused.
        chosen["problem"] = chosen["problem"] or DEFAULT_PROBLEM
        requests.append(
            EvolveRequest(
                **for_every_run,
                **chosen,
                settings=settings,
                rule=rule,
                seed=cell.seed,
                run=cell.run_name(name),
                sweep=name,
                variant=cell.variant,
                report=False,
            )
        )
    if len({request.run for request in requests}) < len(requests):
        raise InputError("Two variants would share a run's name. Make their names differ more.")
    return requests
