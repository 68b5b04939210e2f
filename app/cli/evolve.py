"""`ludogen evolve`."""

from dataclasses import asdict
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, cast

from ...common.commands import command
from ...common.key_values import read_settings
from ...common.user_code import is_code
from .options import (
    Dask,
    Direct,
    Json,
    MaybeWhole,
    OwnWorkflow,
    Rule,
    Runs,
    Settings,
    Threads,
)
from .output import err, out, print_json

if TYPE_CHECKING:
    from ...runtime.outcome import Outcome
    from ...runtime.plan import Request


def evolve(
    problem: str | None = None,
    /,
    *,
    recipe: str | None = None,
    workflow: OwnWorkflow = None,
    rules: str | None = None,
    rule: Rule = None,
    budget: str | None = None,
    generations: MaybeWhole = None,
    more: MaybeWhole = None,
    seed: MaybeWhole = None,
    run: str | None = None,
    settings: Settings = None,
    time_limit: str | None = None,
    threads: Threads = None,
    dask: Dask = None,
    direct: Direct = False,
    no_report: bool = False,
    start_from: list[str] | None = None,
    branch: str | None = None,
    allow_changed_code: bool = False,
    runs: Runs = None,
    json: Json = False,
) -> None:
    """Breed players, store every generation, and grade the champion.

    Parameters
    ----------
    problem
        farkle-turn (the default), farkle-table, farkle-match, cribbage-discard, cribbage-table,
        cribbage-net, cribbage-game, kingdomino-board, kingdomino-draft, or your own FILE.py:Name.
    recipe
        refined (the default), knime, cma (for reals), eda (for choices), or a TOML file.
    rules
        A preset (default: standard) or a TOML file.
    budget
        Choose sizes for a run of this long, such as 5m. For a number of trials, --set budget=N.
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
    no_report
        Do not write report.html in the run's folder.
    start_from
        Begin with a run's champions, or a strategy file, among the founders. May be repeated.
    branch
        RUN@GENERATION: copy that run's earlier generations, and go on from there with any changes.
    allow_changed_code
        Resume although your problem or workflow, or a file that it reads, has changed.
    """
    from ...flows.evolve import plan_evolution, run_evolution
    from ...queries.runner import connect
    from ...report.diagnosis import diagnose
    from ...report.next_commands import OwnCode
    from ...runtime.plan import Request, named
    from ...store.writer import busy
    from .jobs import run_job

    request = Request(
        problem=problem,
        recipe=recipe,
        workflow=workflow,
        rules=rules,
        generations=generations,
        more=more,
        seed=seed,
        run=run,
        settings=read_settings(settings),
        time_limit=time_limit,
        threads=threads,
        dask=dask,
        runs=runs,
        report=not no_report,
        start_from=start_from,
        allow_changed_code=allow_changed_code,
        budget=budget,
        rule=read_settings(rule),
        branch=branch,
    )
    request = named(request)
    plan = plan_evolution(request)  # bad input is refused before any server starts
    is_new = not plan.run.exists()
    if plan.run.exists() and plan.run.busy():
        raise busy(plan.run)
    own_problem = [problem] if problem and plan.manifest.problem_code else []
    again = ["evolve", *own_problem, "--run", plan.run.name]
    if workflow:
        again += ["--workflow", workflow]

    def resume() -> str | None:
        return command(*again, runs=runs) if plan.run.length() else None

    outcome = run_job(
        "evolve",
        plan.run.name,
        lambda: run_evolution(request),
        direct=direct,
        resume=resume,
    )
    with connect([plan.run]) as connection:
        findings = diagnose(connection, plan.run, OwnCode.of(problem, workflow))
    if json:
        print_json(asdict(outcome) | {"diagnosis": [each._asdict() for each in findings]})
    else:
        out.print("\n".join([*outcome.summary(), ""]))
        for verdict, evidence, remedy in findings:
            out.print(f"{verdict} {evidence}" + (f"\n  {remedy}" if remedy else ""))
        _print_next_steps(outcome, again, runs, not no_report, plan.recipe.search == "genetic")
    if is_new and not branch and outcome.sizes and "budget" not in plan.fixed:
        (err if json else out).print(f"\nTo repeat this run:\n  {_repeat(request, outcome)}")


def _repeat(request: "Request", outcome: "Outcome") -> str:
    """The command with the sizes that a budget of time led to, which no clock then changes."""
    words = ["evolve", request.problem or outcome.problem]
    for flag in ("recipe", "workflow", "rules", "seed"):
        if (value := getattr(request, flag)) is not None:
            words += [f"--{flag}", value]
    for source in cast(list[str], request.start_from or []):
        words += ["--start-from", source]
    settings = {**(request.settings or {}), **outcome.sizes}
    for flag, values in (("--rule", request.rule or {}), ("--set", settings)):
        words += [word for key, value in values.items() for word in (flag, f"{key}={value}")]
    return command(*words, runs=cast(Path | None, request.runs))


def _print_next_steps(
    outcome: "Outcome", again: list[str], runs: Path | None, reported: bool, has_parents: bool
) -> None:
    from ...report.next_commands import flags_for_more

    run = outcome.run
    out.print(f"\nStored in {outcome.folder}")
    if reported and (report := outcome.folder / "report.html").exists():
        out.print(f"Report: {report.as_uri()}")
    out.print("Next:")
    own = [word for word in again if is_code(word)]
    for words in (
        ["lab", *(word for reference in own for word in ("--allow", reference))],
        ["query", "ancestry", "--run", run, "--depth", "3"]
        if has_parents
        else ["query", "trait-drift", "--run", run],
        ["sql", "SELECT generation, best, exact FROM generations", "--run", run],
        ["export", run, "--out", "champion.csv"],
        [*again, *flags_for_more(50, outcome.status)],
    ):
        out.print(f"  {command(*words, runs=runs)}")


def check(problem: str, /, *, rules: str | None = None, json: Json = False) -> int:
    """Test a game or a problem of your own, and explain each fault. It then exits with 1.

    Parameters
    ----------
    problem
        FILE.py:Name.
    rules
        Rules to give it, if it takes any.
    """
    from ...runtime.check import check

    findings = check(problem, rules=rules)
    passed = all(finding.ok for finding in findings)
    if json:
        print_json({"ok": passed, "checks": list(map(asdict, findings))})
    else:
        for finding in findings:
            out.print(f"{'ok  ' if finding.ok else 'FAIL'}  {finding.name}")
            if finding.detail:
                out.print(indent(finding.detail, "      "))
    return int(not passed)
