"""`ludogen train GAME`, which is also among each built-in game's own commands."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from ...flows.train.request import TrainRequest
from .flags import takes
from .options import Direct, Json
from .output import out, print_json

if TYPE_CHECKING:
    from ...flows.train.trained import Trained


def train_and_plot(request: TrainRequest, direct: bool) -> "Trained":
    """Run the training flow as a command does, and save the learning curve in the run's folder."""
    from ...flows.train.flow import JOB
    from ...report.report import warning_if_undrawn, write_report
    from .jobs import how_to_resume, run_job

    plan = JOB.plan(request)
    resume = how_to_resume(request, "train", "--run", plan.name)
    trained = run_job(JOB, plan, direct=direct, resume=resume)
    with warning_if_undrawn(picture := plan.run.folder / "learning.png"):
        write_report(plan.name, picture, chart="learning", runs=request.runs)
    return trained


def print_trained(trained: "Trained") -> None:
    out.print(f"Run {trained.run}: {trained.status} after {trained.rounds:,} rounds")
    out.print(
        f"  Its net     Round {trained.best_round}: {trained.value:.4g} {trained.unit} in its exam"
    )
    out.print(f"  Plays as    run:{trained.run}\n  Stored in   {trained.folder}")


@takes(TrainRequest)
def train(request: TrainRequest, *, direct: Direct = False, json: Json = False) -> None:
    _train_and_print(request, direct, json)


def _train_and_print(request: TrainRequest, direct: bool, json: bool) -> None:
    trained = train_and_plot(request, direct)
    if json:
        print_json(asdict(trained))
    else:
        print_trained(trained)


def train_command(game: str) -> Callable[..., None]:
    """The `train` command of a game that adds no options of its own."""

    @takes(TrainRequest, leave_out=["game", "seats"])
    def train(request: TrainRequest, *, direct: Direct = False, json: Json = False) -> None:
        _train_and_print(replace(request, game=game), direct, json)

    return train
