"""The problem that a stored run evolved."""

from contextlib import suppress

from ..common.errors import InputError, StoreError
from ..evolution.problem import Problem
from ..games.abilities import FeatureProblem
from ..games.catalog import PROBLEMS, load_problem
from .run import Run


def builtin_problem(run: Run) -> Problem | None:
    """The run's problem under its stored rules, unless that would mean loading a user's code."""
    manifest = run.manifest
    if manifest.problem not in PROBLEMS or manifest.problem_code is not None:
        return None
    problem = load_problem(manifest.problem, manifest.rules)
    if problem.version != manifest.problem_version:
        raise InputError(
            f"Run {run.name} used version {manifest.problem_version} of {problem.name}, and this "
            f"is version {problem.version}, so its genes would be misread."
        )
    return problem


def adopt_genes(problem: Problem, run: Run) -> None:
    """Give a problem that only estimates its genes those that the run was bred with."""
    if isinstance(problem, FeatureProblem):
        with suppress(StoreError):  # a damaged file is reported when it is needed
            problem.take_genes(run.table("genes"))
