"""Why a run stands where it does, in plain words, from its stored numbers alone."""

from math import hypot
from typing import Any, NamedTuple

import duckdb
import polars as pl

from ..evolution.recipe import DEFAULT_RECIPE, MAX_BUDGET
from ..queries.saved_questions import ask
from ..store.run import Run
from ..store.run_problem import builtin_problem
from .next_commands import NextCommands, OwnCode

MIN_GENERATIONS = 10
ALL_BUT_PERFECT = 0.002
"""A champion that is short of the optimum by at most this share of it."""
OF_THE_CLIMB = 0.1
"""And by at most this share of what the first generation's players were short, on average."""
STANDARD_ERRORS = 2
NO_DIVERSITY = 0.05
NO_NOISE = 1e-9
"""Below this, the noise is only rounding error."""
TO_HALVE_NOISE = 4
"""Times the trials."""
MAX_CMA_GENES = 100


class Finding(NamedTuple):
    verdict: str
    evidence: str
    command: str | None = None
    """What would help, ready to paste."""


def diagnose(
    connection: duckdb.DuckDBPyConnection, run: Run, code: OwnCode | None = None
) -> list[Finding]:
    """A verdict on the run's trend, and then any causes of a stall."""
    manifest = run.manifest
    commands = NextCommands(run, code or OwnCode())
    plateau = ask(connection, "plateau", run=run.name).row(0, named=True)
    history = run.history().head(plateau["generations"])  # a live run has grown since it was asked
    unit, value = manifest.unit, _value(history.row(-1, named=True))
    if manifest.optimum is not None:
        gap, climb = manifest.optimum - value, manifest.optimum - history["mean"][0]
        near = min(ALL_BUT_PERFECT * abs(manifest.optimum), OF_THE_CLIMB * max(climb, 0))
        # The recent champions count too, as the last alone may have been lucky.
        if max(gap, plateau["gap"]) <= near + NO_NOISE:
            short = f"is {gap:.2g} {unit} short of" if gap > NO_NOISE else "has reached"
            evidence = f"Its champion {short} the optimum. There is little left to gain."
            return [Finding("All but perfect.", evidence)]
    setback = _setback(history, unit)
    if len(history) < MIN_GENERATIONS:
        needs = f"A trend needs {MIN_GENERATIONS} generations."
        return [*setback, Finding("Too early to tell.", needs, commands.more(MIN_GENERATIONS))]
    if plateau["still_improving"]:
        gain = f"It gained {plateau['recent_gain']:.3g} {unit} over the last third of the run."
        trend = Finding("Still improving.", f"{gain} Carry on:", commands.more(len(history)))
    else:
        trend = _levelled_off(run, plateau, _spent(history), commands)
    return [*setback, trend, *_diversity(run, history, commands), *_noise(run, history, commands)]


def _value(generation: dict[str, Any]) -> float:
    """The value of a generation's champion: exact if that is known, and otherwise held out."""
    return generation["holdout"] if generation["exact"] is None else generation["exact"]


def _setback(history: pl.DataFrame, unit: str) -> list[Finding]:
    """A finding if the champion is worse than the first generation's."""
    ends = first, last = history.row(0, named=True), history.row(-1, named=True)
    if (loss := _value(first) - _value(last)) <= NO_NOISE * abs(_value(first)):
        return []
    error = hypot(*(each["holdout_se"] or 0 for each in ends if each["exact"] is None))
    is_clear = loss > STANDARD_ERRORS * error
    luck = "" if is_clear else ", a difference that may be luck"
    evidence = (
        f"Its champion has {_value(last):.4g} {unit}, and that of generation 0 had "
        f"{_value(first):.4g}{luck}."
    )
    return [Finding(f"{'Worse' if is_clear else 'No better'} than it began.", evidence)]


def _spent(history: pl.DataFrame) -> int:
    return int(history["trials"].sum())


def _search(run: Run) -> str:
    return run.manifest.recipe.get("search", "genetic")


def _gene_type(run: Run) -> str | None:
    """Runs of format 1 do not record it, and an ordering's tables look like those of choices."""
    if run.manifest.format_version > 1:
        return run.manifest.gene_type
    problem = builtin_problem(run)
    return problem and type(problem.genes).__name__


def _recipe_for(run: Run) -> str:
    """The shipped recipe that gets most from a trial on genes like these."""
    # The genetic algorithm does better where there is no luck, and where the opponents change.
    if run.manifest.recipe["trials"] == 1 or run.state().get("pool"):
        return DEFAULT_RECIPE
    kind = _gene_type(run)
    if kind == "Reals" and len(run.table("genes")) <= MAX_CMA_GENES:
        return "cma"
    return "eda" if kind == "Choices" else DEFAULT_RECIPE


def _levelled_off(run: Run, plateau: dict[str, Any], spent: int, commands: NextCommands) -> Finding:
    verdict = f"Levelled off near generation {plateau['levelled_at']:,}."
    short = "" if plateau["gap"] is None else f", {plateau['gap']:.3g} short of the optimum"
    level = f"Its champions have stayed near {plateau['level']:.4g} {run.manifest.unit}{short}."
    recipe = _recipe_for(run)
    if recipe != DEFAULT_RECIPE and _search(run) == "genetic":
        advice = f"On genes like these, {recipe} usually gets more from the same trials:"
        return Finding(verdict, f"{level} {advice}", commands.new_run(recipe, spent, warm=False))
    more = min(TO_HALVE_NOISE * spent, MAX_BUDGET)
    advice = "A fresh start with a larger budget would show whether there is a better level:"
    return Finding(verdict, f"{level} {advice}", commands.new_run(recipe, more, warm=False))


def _diversity(run: Run, history: pl.DataFrame, commands: NextCommands) -> list[Finding]:
    """A finding if diversity has fallen to nothing and stayed there. Only crossover needs it."""
    varied = history.filter(pl.col("diversity") >= NO_DIVERSITY)["generation"]
    since = varied[-1] + 1 if len(varied) else 0
    if since == len(history) or not run.has_pedigree():
        return []
    evidence = (
        f"Since generation {since:,} the players have differed by under {NO_DIVERSITY:.0%} of what "
        "random ones do, so crossover has little to mix and progress waits on mutation. "
        "Mix its champions with fresh founders, under many parents and light mutation for all:"
    )
    again = commands.new_run(DEFAULT_RECIPE, _spent(history), warm=True)
    return [Finding("Diversity is gone.", evidence, again)]


def _noise(run: Run, history: pl.DataFrame, commands: NextCommands) -> list[Finding]:
    """A finding if luck outweighs the true differences between the best players."""
    if (measured := history.drop_nulls("noise")).is_empty():  # a user's node gave the fitness
        return []
    last_third = measured.tail(max(len(measured) // 3, 1))
    spread, noise = last_third.select((pl.col("spread", "noise") ** 2).mean().sqrt()).row(0)
    # Variances add: the spread that is seen is the true spread and the noise together.
    real = max(spread**2 - noise**2, 0) ** 0.5
    if noise <= real or noise < NO_NOISE:
        return []
    evidence = (
        f"Luck moves a leader's fitness by {noise:.2g} {run.manifest.unit}, while the leaders "
        f"really differ by about {real:.2g}. So selection is largely chance. Four times the trials "
        "would about halve the noise:"
    )
    recipe = DEFAULT_RECIPE if _search(run) == "genetic" else _search(run)
    more = commands.new_run(recipe, min(TO_HALVE_NOISE * _spent(history), MAX_BUDGET), warm=True)
    return [Finding("Noise is larger than the differences.", evidence, more)]
