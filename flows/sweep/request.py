"""The parameters of `sweep`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from .. import parameters
from ..request import Kind, Parameter


@dataclass(frozen=True, kw_only=True)
class SweepRequest(parameters.GridRequest):
    """Evolve every point of a grid with every seed.

    The grid may vary any setting, the recipe, the workflow, the rules or one rule, as rule.NAME.
    """

    problem: parameters.ProblemName = None
    plan: Annotated[
        str | Path | None,
        Parameter(
            "A TOML file of settings, variants and a grid, or a shipped one: knime-gap.",
            loads="file",
        ),
    ] = None
    recipe: parameters.RecipeName = None
    workflow: parameters.OwnWorkflow = None
    allow: parameters.Allow = None
    rules: parameters.Rules = None
    rule: parameters.Rule = None
    seats: parameters.Seats = None
    generations: Annotated[
        int | None, Parameter("How many generations each run should hold.", Kind.WHOLE)
    ] = None
    time_limit: Annotated[
        str | float | None, Parameter("Stop the whole sweep cleanly after this long, such as 8h.")
    ] = None
    dask: parameters.Dask = None
