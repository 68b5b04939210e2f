"""From a sweep's plan, grid and seeds to the runs that it holds."""

from ...common.errors import InputError, quoted
from ...common.settings import with_plain_keys
from ...common.user_code import is_code
from ...evolution.recipe import DEFAULT_RECIPE
from ...games.catalog import DEFAULT_PROBLEM
from ..evolve.plan import EvolvePlan, plan_evolution
from ..evolve.request import EvolveRequest
from ..grid import expand, read_plan, sweep_name
from ..sweep_resuming import SweepPlan, with_stored_options
from .request import SweepRequest

_CHOSEN = ("problem", "recipe", "rules")
RULE_PREFIX = "rule."
"""Marks a key as one of the problem's rules, and not a setting of the recipe."""


def _workflow_name(workflow: object) -> str:
    if isinstance(workflow, str):
        return workflow.rpartition(":")[2].strip()
    return (workflow if isinstance(workflow, type) else type(workflow)).__name__


def plan_sweep(request: SweepRequest) -> SweepPlan[SweepRequest, EvolvePlan]:
    """Plan every run now, so that a mistake in the last variant does not wait until morning."""
    request = with_stored_options(request)
    requests = evolutions_of(request)
    return SweepPlan(requests[0].sweep or "", request, list(map(plan_evolution, requests)))


def evolutions_of(base: SweepRequest) -> list[EvolveRequest]:
    """A request for each run of the sweep, with one variant's settings and one seed."""
    typed = {key: getattr(base, key) for key in (*_CHOSEN, "generations")}
    typed = {key: value for key, value in typed.items() if value is not None}
    typed |= {RULE_PREFIX + key: value for key, value in with_plain_keys(base.rule or {}).items()}
    cells = expand(
        read_plan(base.plan), {**(base.settings or {}), **typed}, base.grid or {}, base.seeds
    )
    shared = {k: getattr(v, "name", v) for k, v in {**(base.settings or {}), **typed}.items()}
    if base.workflow is not None:
        shared["workflow"] = _workflow_name(base.workflow)
    name = sweep_name(base.name, base.plan, shared)
    passed_on = ("workflow", "time_limit", "threads", "dask", "runs")
    for_every_run, requests = {key: getattr(base, key) for key in passed_on}, []
    for cell in cells:
        settings = dict(cell.settings)
        chosen = {key: settings.pop(key, None) for key in _CHOSEN}
        for key, value in chosen.items():
            if value is not getattr(base, key) and not isinstance(value, str):
                raise InputError(f"{key} must be a name in quotes, not {quoted(value)}.")
        rule = {
            key.removeprefix(RULE_PREFIX): settings.pop(key)
            for key in cell.settings
            if key.startswith(RULE_PREFIX)
        }
        if "workflow" in settings:
            raise InputError("A plan or a grid never loads code. Name it with --workflow.")
        if chosen["problem"] is not base.problem and is_code(chosen["problem"]):
            raise InputError("A plan or a grid never loads code. Name your file after `sweep`.")
        # Spelled out, so that a stored run that was started differently is refused.
        chosen["problem"] = chosen["problem"] or DEFAULT_PROBLEM
        chosen["recipe"] = chosen["recipe"] or DEFAULT_RECIPE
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
