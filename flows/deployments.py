"""The Prefect flows that `ludogen serve` deploys. Each takes the parameters of its request.

Deployments store entry points such as `ludogen.flows.deployments.evolve`, so these never move.
`prefect_run.py` makes the flow for a job that a command starts, and turns each node into a task.
"""

from dataclasses import replace

from prefect import Flow, flow

from ..orchestration.launched_run import this_flow_run
from ..orchestration.serving import Serving
from ..store.run import Run
from .evolve.flow import JOB as EVOLVE
from .evolve.request import EvolveRequest
from .job import named_files
from .launch_form import launch_form, run_name
from .playtest.flow import JOB as PLAYTEST
from .playtest.request import PlaytestRequest
from .prefect_run import run_in_this_flow
from .sweep.flow import JOB as SWEEP
from .sweep.plan import evolutions_of
from .sweep.request import SweepRequest
from .sweep_resuming import with_stored_options
from .tournament.flow import JOB as TOURNAMENT
from .tournament.request import TournamentRequest
from .train.flow import JOB as TRAIN
from .train.request import TrainRequest


def _flow_run_name() -> str | None:
    """The default name of a run. A flow run takes its run's name, so Retry finds the same run."""
    return run_name(this_flow_run().name)


# Parquet is the record, so Prefect keeps no result. A retry would only repeat a mistake.


@flow(persist_result=False, retries=0)
@launch_form(EvolveRequest)
def evolve(request: EvolveRequest, _: Serving) -> str:
    request = replace(request, run=request.run or _flow_run_name(), launch=str(this_flow_run().id))
    return "\n".join(run_in_this_flow(EVOLVE, EVOLVE.plan(request)).summary())


@flow(persist_result=False, retries=0)
@launch_form(SweepRequest)
def sweep(request: SweepRequest, serving: Serving) -> str:
    request = with_stored_options(replace(request, name=request.name or _flow_run_name()))
    for evolution in evolutions_of(request):  # a plan or a grid may name more files
        serving.admit(named_files(evolution))
    plan = SWEEP.plan(request)
    results = run_in_this_flow(SWEEP, plan)
    return f"Sweep {plan.name}: {results['value'].count()} of {len(results)} runs stored."


@flow(persist_result=False, retries=0)
@launch_form(TournamentRequest)
def tournament(request: TournamentRequest, _: Serving) -> str:
    plan = TOURNAMENT.plan(replace(request, run=request.run or _flow_run_name()))
    rows = run_in_this_flow(TOURNAMENT, plan).ratings.select("player", "rating").rows()
    return "\n".join(f"{rating:6.0f}  {player}" for player, rating in rows)


@flow(persist_result=False, retries=0)
@launch_form(PlaytestRequest)
def playtest(request: PlaytestRequest, _: Serving) -> str:
    name = request.run or _flow_run_name()
    if not (request.game or (name and Run(name, request.runs).exists())):
        request = replace(request, game="farkle")  # so that an empty form can be launched
    plan = PLAYTEST.plan(replace(request, run=name))
    result = run_in_this_flow(PLAYTEST, plan)
    return "\n".join([f"Playtest {result.run}, by {result.player}: {result.page}", *result.notes])


@flow(persist_result=False, retries=0)
@launch_form(TrainRequest)
def train(request: TrainRequest, _: Serving) -> str:
    plan = TRAIN.plan(replace(request, run=request.run or _flow_run_name()))
    trained = run_in_this_flow(TRAIN, plan)
    return f"{trained.player} has {trained.value:.4g} {trained.unit} in its exam."


FLOWS = [each for each in list(vars().values()) if isinstance(each, Flow)]
