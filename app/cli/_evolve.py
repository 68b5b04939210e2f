"""`ludogen evolve`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from ._options import Direct, Json, MaybeWhole, Runs, Settings, Threads, read_settings
from ._output import command, out, print_json

if TYPE_CHECKING:
    from ...flows._outcome import Champion, Outcome


def evolve(
    problem: str | None = None,
    /,
    *,
    recipe: str | None = None,
    rules: str | None = None,
    generations: MaybeWhole = None,
    more: MaybeWhole = None,
    seed: MaybeWhole = None,
    run: str | None = None,
    settings: Settings = None,
    time_limit: str | None = None,
    threads: Threads = None,
    direct: Direct = False,
    runs: Runs = None,
    json: Json = False,
) -> None:
    """Breed players, store every generation, and grade the champion.

    Parameters
    ----------
    problem
        farkle-turn (the default), farkle-table, or your own FILE.py:Name.
    recipe
        refined (the default), knime, or a TOML file.
    rules
        A preset (default: standard) or a TOML file.
    generations
        How many generations the run should hold in all.
    more
        How many generations to add to the run.
    seed
        The same seed gives the same run (default: 0).
    run
        The run's name. A stored run resumes, and supplies whatever options are left out.
    time_limit
        Stop cleanly after this long, such as 8h or 30m.
    """
    from ...flows._evolve import carry_out
    from ...flows._plan import Request, make_plan, named
    from ...store._writer import busy
    from ._jobs import advising, prefect_session
    from ._progress import progress_bar

    request = Request(
        problem, recipe, rules, generations, more, seed, run, read_settings(settings),
        time_limit, threads, runs,
    )  # fmt: skip
    request = named(request)
    plan = make_plan(request)  # bad input is refused before any server starts
    if plan.run.exists() and plan.run.busy():
        raise busy(plan.run)
    again = ["evolve", *([problem] if plan.manifest.problem_code else []), "--run", plan.run.name]

    def resume() -> str | None:
        return command(*again, runs=runs) if plan.run.length() else None

    with advising(resume), progress_bar():
        if direct:
            outcome = carry_out(request)
        else:
            with prefect_session(meanwhile=plan.problem.optimum):
                from ...flows._flows import evolve_in_prefect

                outcome = evolve_in_prefect(request)
    if json:
        print_json(asdict(outcome))
    else:
        _summarise(outcome, again, runs)


def _graded(champion: "Champion", outcome: "Outcome") -> str:
    text = f"{champion.value:.5g} {outcome.unit}"
    if outcome.optimum is not None and outcome.optimum > 0:
        text += f", {champion.value / outcome.optimum:.2%} of the optimum"
    return text


def _summarise(outcome: "Outcome", again: list[str], runs: Path | None) -> None:
    champion, run = outcome.champion, outcome.run
    plural = "" if outcome.generations == 1 else "s"
    out.print(f"Run {run}: {outcome.status} after {outcome.generations:,} generation{plural}\n")
    exactly = "" if champion.exact is None else " (exact)"
    out.print(f"  Champion      {_graded(champion, outcome)}{exactly}", style="bold")
    out.print(
        f"  Held out      {champion.holdout:.5g} ± {champion.holdout_se:.2g} (standard error)"
    )
    if outcome.optimum is not None:
        out.print(f"  Optimum       {outcome.optimum:.5g}")
    out.print(f"  Generation 0  {_graded(outcome.first_champion, outcome)}")
    if champion.description:
        out.print(f"\nHow player {champion.player_id} plays:")
        out.print("\n".join(f"  {line}" for line in champion.description))
    patience = ["--set", "patience=0"] if outcome.status == "levelled off" else []
    out.print(f"\nStored in {outcome.folder}\nNext:")
    for words in (
        ["sql", "SELECT generation, best, exact FROM generations", "--run", run],
        ["export", run, "--out", "champion.csv"],
        [*again, "--more", "50", *patience],
    ):
        out.print(f"  {command(*words, runs=runs)}")
