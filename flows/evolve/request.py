"""The parameters of `evolve`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from .. import parameters
from ..request import Kind, Parameter, Request


@dataclass(frozen=True, kw_only=True)
class EvolveRequest(Request):
    """Breed players, store every generation, and grade the champion."""

    problem: parameters.ProblemName = None
    recipe: parameters.RecipeName = None
    workflow: parameters.OwnWorkflow = None
    allow: parameters.Allow = None
    rules: parameters.Rules = None
    rule: parameters.Rule = None
    seats: parameters.Seats = None
    budget: Annotated[
        str | float | None,
        Parameter(
            "Choose sizes for a run of this long, such as 5m. For a number of trials, use the "
            "setting budget=N."
        ),
    ] = None
    generations: Annotated[
        int | None, Parameter("How many generations the run should hold in all.", Kind.WHOLE)
    ] = None
    more: Annotated[
        int | None, Parameter("How many generations to add to the run.", Kind.WHOLE)
    ] = None
    seed: parameters.Seed = None
    run: parameters.RunName = None
    settings: parameters.Settings = None
    time_limit: parameters.TimeLimit = None
    threads: parameters.Threads = None
    dask: parameters.Dask = None
    report: Annotated[
        bool, Parameter("Write report.html in the run's folder (default: yes).", Kind.SWITCH)
    ] = True
    start_from: Annotated[
        str | Path | Sequence[str | Path] | None,
        Parameter(
            "A warm start: put a run's champions, or a strategy file, among the founders.",
            Kind.NAMES,
            loads="file",
        ),
    ] = None
    branch: Annotated[
        str | None,
        Parameter("RUN@GENERATION: copy that run's earlier generations, and go on with changes."),
    ] = None
    allow_changed_code: Annotated[
        bool,
        Parameter(
            "Resume although your problem or workflow, or a file that it reads, has changed.",
            Kind.SWITCH,
        ),
    ] = False

    sweep: str | None = None
    variant: str | None = None
    launch: str | None = None
    """The id of the flow run that asks. Each of its attempts adds `more` to the same length."""
