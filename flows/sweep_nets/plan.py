"""Turning a grid of cribbage nets into training runs, and checking each before any starts."""

from ...common.errors import InputError
from ...common.threads import thread_count
from ...store.run import store_folder
from ..grid import expand, read_plan, sweep_name
from ..sweep_resuming import SweepPlan, with_stored_options
from ..train.plan import TrainingPlan, plan_training
from ..train.request import TrainRequest
from .request import NetSweepRequest

DEFAULT_PLAN = "cribbage-nets"

NetSweepPlan = SweepPlan[NetSweepRequest, TrainingPlan]


def plan_net_sweep(request: NetSweepRequest) -> NetSweepPlan:
    request = with_stored_options(request)
    thread_count(request.threads)
    plan, grid, settings = request.plan, request.grid or {}, request.settings or {}
    values = read_plan(plan or DEFAULT_PLAN)
    if grid and not plan:  # the grid replaces the default plan's variants, and keeps its settings
        del values["variants"]
    name = sweep_name(request.name, plan or ("nets" if grid else DEFAULT_PLAN), settings)
    plans = []
    for cell in expand(values, settings, grid, request.seeds):
        training = TrainRequest(
            game="cribbage",
            settings=cell.settings,
            seed=cell.seed,
            run=cell.run_name(name),
            runs=store_folder(request.runs),
            sweep=name,
            variant=cell.variant,
        )
        try:
            plans.append(plan_training(training))
        except InputError as error:
            raise InputError(f"For {cell.variant}: {error}") from None
    return SweepPlan(name, request, plans)
