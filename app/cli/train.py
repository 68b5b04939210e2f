"""`ludogen GAME train`, which each game's commands share."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from ...common.commands import command
from ...flows.train.request import TrainRequest
from .flags import takes
from .options import Direct, Json
from .output import out, print_json

if TYPE_CHECKING:
    from ...flows.train.trained import Trained


def train_and_plot(game: str, request: TrainRequest, direct: bool) -> "Trained":
    """Run the training flow as a command does, and save the learning curve in the run's folder."""
    from ...flows.train.flow import JOB
    from ...report.report import warning_if_undrawn, write_report
    from .jobs import run_job

    plan = JOB.plan(replace(request, game=game))
    resume = command(game, "train", "--run", plan.name, runs=request.runs)
    trained = run_job(JOB, plan, direct=direct, resume=resume)
    with warning_if_undrawn(picture := plan.run.folder / "learning.png"):
        write_report(plan.name, picture, chart="learning", runs=request.runs)
    return trained


def print_trained(trained: "Trained") -> None:
    out.print(f"Run {trained.run}: {trained.status} after {trained.rounds:,} rounds")
    out.print(
        f"  Best round  {trained.best_round}, with {trained.value:.4g} {trained.unit} in its exam"
    )
    out.print(f"  Plays as    run:{trained.run}\n  Stored in   {trained.folder}")


def train_command(game: str) -> Callable[..., None]:
    """The `train` command of a game that adds no options of its own."""

    @takes(TrainRequest, leave_out=["game"])
    def train(request: TrainRequest, *, direct: Direct = False, json: Json = False) -> None:
        trained = train_and_plot(game, request, direct)
        if json:
            print_json(asdict(trained))
        else:
            print_trained(trained)

    return train
