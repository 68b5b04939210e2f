"""Every call of a problem's methods: what they are given, and the check on what they return."""

import math
from collections.abc import Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from ..common.errors import InputError, ProblemError, quoted
from ..common.user_code import without_exit
from .columns import check_columns
from .problem import Contest, Problem, Scores

FORBIDDEN = -math.inf
"""The score of a player that the problem does not allow."""
USABLE = "A score is finite, or -inf for a forbidden player, and its standard error is 0 or more."
USE_THE_SEED = (
    "Draw all luck from np.random.default_rng(seed), made inside score(), and keep no state "
    "between calls."
)


def genomes_for(problem: Problem, genomes: np.ndarray) -> np.ndarray:
    """The genomes in the dtype that the problem's methods are given."""
    genes, compact = problem.genes, vars(type(problem)).get("compact_genomes", False)
    return genomes.astype(genes.stored_dtype if compact else genes.wide_dtype, copy=False)


def random_genomes(problem: Problem, count: int) -> np.ndarray:
    """Random genomes that are the same every time, to try a problem's methods on."""
    genomes = problem.genes.widened().operate("sample", count, np.random.default_rng(0), count)
    return genomes_for(problem, genomes)


def call(problem: Problem, method: str, *arguments: Any) -> Any:
    """The method's result. Any array among the arguments holds genomes."""
    given = [genomes_for(problem, a) if isinstance(a, np.ndarray) else a for a in arguments]
    with without_exit():
        return getattr(problem, method)(*given)


def _wrong(problem: Problem, method: str, wanted: str, found: str) -> ProblemError:
    return ProblemError(f"{problem.name}'s {method}() must return {wanted}. It returned {found}.")


def _kind(value: object) -> str:
    return "None" if value is None else f"a {type(value).__name__}"


def checked_scores(
    problem: Problem, genomes: np.ndarray, seed: int, trials: int, rivals: np.ndarray | None = None
) -> Scores:
    """Two arrays of the right shape. Whether their numbers can be used is for `unusable` to say."""
    opponents = [rivals] if isinstance(problem, Contest) else []
    result = call(problem, "score", genomes, seed, trials, *opponents)
    try:
        mean, se = (np.asarray(values) for values in result)
        if np.iscomplexobj(mean):
            found = "complex numbers"
        elif mean.shape == se.shape == (len(genomes),):
            mean = mean.astype(float)
            return Scores(mean, np.where(mean == FORBIDDEN, 0, se.astype(float)))
        else:
            found = f"arrays of shape {mean.shape} and {se.shape}"
    except (TypeError, ValueError):
        found = _kind(result)
    wanted = (
        "two arrays, the means and their standard errors, each with one number for each of "
        f"{len(genomes)} genomes"
    )
    raise _wrong(problem, "score", wanted, found)


def unusable(scores: Scores) -> np.ndarray:
    """The rows whose mean is NaN or +inf, or whose standard error is not a number from 0 up."""
    return np.flatnonzero(~((scores.mean < math.inf) & (scores.se >= 0) & (scores.se < math.inf)))


def forbidden_by_luck(problem: Problem) -> ProblemError:
    """The error for a problem that forbids a player on some dice and not on others."""
    return ProblemError(
        f"{problem.name} gave -inf to a player that it had allowed. Forbid a player for its genes "
        "alone, never for its luck."
    )


def _number(problem: Problem, method: str, value: Any, wanted: str) -> float:
    if hasattr(value, "shape") and np.size(value) == 1:  # an array that holds one number
        value = np.asarray(value).item()
    if not isinstance(value, Real | Decimal) or not math.isfinite(value):
        raise _wrong(problem, method, wanted, quoted(value))
    return float(value)


def exact_value(problem: Problem, genome: np.ndarray) -> float | None:
    """None if the problem has no exact value, and FORBIDDEN if it forbids this genome."""
    value = call(problem, "exact", genome)
    if value is None or np.array_equal(value, FORBIDDEN):
        return None if value is None else FORBIDDEN
    return _number(problem, "exact", value, "a finite number, or None")


def exact_scores(problem: Problem, genomes: np.ndarray) -> Scores:
    values = [exact_value(problem, genome) for genome in genomes]
    if None in values:
        raise InputError(f"{problem.name} has no exact value, so it needs fitness=simulated.")
    return Scores(np.array(values, float), np.zeros(len(values)))


def optimum_of(problem: Problem) -> float | None:
    value = call(problem, "optimum")
    return None if value is None else _number(problem, "optimum", value, "a finite number, or None")


def baselines_of(problem: Problem) -> dict[str, float]:
    if not isinstance(values := call(problem, "baselines"), Mapping):
        raise _wrong(problem, "baselines", 'a dict such as {"random": 1.5}', _kind(values))
    return {
        str(name): _number(problem, "baselines", value, f"a finite number for {quoted(name)}")
        for name, value in values.items()
    }


def description_of(problem: Problem, genome: np.ndarray) -> list[str]:
    if isinstance(lines := call(problem, "describe", genome), str):
        return lines.splitlines()
    if not isinstance(lines, list | tuple):
        raise _wrong(problem, "describe", "a list of lines", _kind(lines))
    return [str(line) for line in lines]


def card_tables(problem: Problem, genome: np.ndarray) -> dict[str, pl.DataFrame]:
    card = call(problem, "card", genome)
    if not (isinstance(card, Mapping) and all(isinstance(t, pl.DataFrame) for t in card.values())):
        raise _wrong(
            problem, "card", 'a dict such as {"How to use it.": polars_table}', _kind(card)
        )
    return dict(card)


def _table(problem: Problem, method: str, genome: np.ndarray) -> pl.DataFrame | None:
    table = call(problem, method, genome)
    if table is None or isinstance(table, pl.DataFrame):
        return table
    raise _wrong(problem, method, "a Polars table or None", _kind(table))


def strategy_table(problem: Problem, genome: np.ndarray) -> pl.DataFrame | None:
    if (table := _table(problem, "strategy", genome)) is not None:
        check_columns(table, f"{problem.name}'s strategy()", taken=("generation", "player_id"))
    return table


def mistakes_table(problem: Problem, genome: np.ndarray) -> pl.DataFrame | None:
    return _table(problem, "mistakes", genome)
